//! The places that fires make people keep out of.

use crate::district::Building;
use rescuesim_sim_sdk::settings::RADIANT_SHARE;
use rescuesim_sim_sdk::{MOST_WARNINGS, Warning};
use std::f64::consts::PI;

/// Flames are seen from this far, m. Our own guess, like the next three.
const NOTICED_M: f32 = 200.0;
/// The radiation that people shrink from, W/m2.
const PAINFUL_FLUX: f64 = 2500.0;
const HEAT_DANGER: f32 = 0.25;
/// The reach of the heat grows in steps of this, so that a growing fire seldom changes it.
const STEP_M: f64 = 5.0;
const MOST_REACH_M: f64 = 1000.0;
/// Too many fires share circles on a grid of at least this.
const CELL_M: f32 = 16.0;

/// Each fire is a building and its heat release, W.
pub fn of(fires: &[(&Building, f64)]) -> Vec<Warning> {
    let circles = |danger, radius_m: fn(&Building, f64) -> f64| {
        let circle = |&(building, heat_w): &(&Building, f64)| Warning {
            position: building.centroid.as_vec2(),
            radius_m: radius_m(building, heat_w).min(MOST_REACH_M) as f32,
            danger,
            noticed_m: NOTICED_M,
            ..Warning::default()
        };
        thinned(fires.iter().map(circle).collect())
    };
    [circles(1.0, |building, _| building.radius_m()), circles(HEAT_DANGER, heat_reach_m)].concat()
}

/// From the flames as a point, and at least a step beyond the walls.
fn heat_reach_m(building: &Building, heat_w: f64) -> f64 {
    let reach_m = (RADIANT_SHARE * heat_w / (4.0 * PI * PAINFUL_FLUX)).sqrt();
    (reach_m.max(building.radius_m() + STEP_M) / STEP_M).ceil() * STEP_M
}

fn thinned(mut circles: Vec<Warning>) -> Vec<Warning> {
    if circles.len() <= MOST_WARNINGS {
        return circles;
    }
    let cells = circles.iter().map(|it| (it.position / CELL_M).floor().as_ivec2()).collect();
    circles.sort_by(|a, b| a.radius_m.total_cmp(&b.radius_m));
    circles[circles.len() / 2].over_cells(cells, CELL_M)
}
