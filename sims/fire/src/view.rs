//! How much of a building its neighbours see, past those in between.

use crate::district::{Building, District};
use glam::DVec2;
use rescuesim_sim_sdk::geometry::Segment;

/// Odd, so that one runs straight ahead.
const RAYS: u32 = 25;
/// Buildings that are closer than this touch, and count as this far apart.
const LEAST_GAP_M: f64 = 0.5;
/// Flames warm nothing further from their walls than this, or than four of their building's radii.
const LEAST_RANGE_M: f64 = 40.0;
const MOST_RANGE_M: f64 = 150.0;

/// A burning building as it is seen from the middle of the nearest wall of another.
pub struct View {
    /// The row of that other building.
    pub target: usize,
    /// Towards the target, of length 1.
    pub direction: DVec2,
    pub gap_m: f64,
    /// Of the roof above the point of view.
    pub roof_m: f64,
    /// The share of the wall's view that it would fill if it were endlessly high.
    pub width: f64,
    /// The part of that width in which no other building stands.
    pub open_width: f64,
    /// The mean sine of the elevation below which it is hidden, or ends.
    pub horizon: f64,
}

/// In order of target.
pub fn views_of(district: &District, source: usize) -> Vec<View> {
    let burning = &district.buildings[source];
    let bounds = burning.area.shape.bounds();
    let range_m = (4.0 * burning.radius_m()).clamp(LEAST_RANGE_M, MOST_RANGE_M);
    let near = district.index.touching(bounds.min - range_m, bounds.max + range_m);
    let targets = near.filter(|&row| row != source && district.buildings[row].can_burn());
    let mut views: Vec<_> =
        targets.filter_map(|target| view(district, source, target, range_m)).collect();
    views.sort_by_key(|view| view.target);
    views
}

fn view(district: &District, source: usize, target: usize, range_m: f64) -> Option<View> {
    let [burning, exposed] = [source, target].map(|row| &district.buildings[row]);
    // Coming from the centroid finds the middle of facing walls, where any corner is as near.
    let eye = exposed.nearest_to(burning.nearest_to(exposed.nearest_to(burning.centroid)));
    let eye_z = exposed.area.floor_z + exposed.area.height.min(burning.area.height) / 2.0;
    let (ahead, distance_m) = (burning.nearest_to(eye) - eye).normalize_and_length();
    let gap_m = distance_m.max(LEAST_GAP_M);
    let foot = sine(burning.area.floor_z - eye_z, gap_m);
    let roof_m = burning.top_z() - eye_z;
    let mut view = View {
        target,
        direction: -ahead,
        gap_m,
        roof_m,
        width: 1.0,
        open_width: 1.0,
        horizon: foot,
    };
    if distance_m < LEAST_GAP_M {
        view.direction = (exposed.centroid - burning.centroid).normalize_or_zero();
        return Some(view);
    }
    (gap_m <= range_m).then_some(())?;

    let (mut hits, mut open, mut horizons) = (0.0, 0.0, 0.0);
    for ray in 0..RAYS {
        // Rays that are even in the sine of their angle each carry the same share of the view.
        let across = f64::from(2 * ray + 1) / f64::from(RAYS) - 1.0;
        let along = (1.0 - across * across).sqrt();
        let heading = ahead * along + ahead.perp() * across;
        let far = Segment { from: eye, to: eye + heading * (range_m + burning.perimeter_m) };
        let Some(length_m) = distance_to(burning, &far) else { continue };
        let ray = Segment { from: eye, to: eye + heading * length_m };
        let others = district.index.touching(ray.from, ray.to);
        let screens = others.filter(|&row| row != source && row != target).filter_map(|row| {
            let screen = &district.buildings[row];
            Some(sine(screen.top_z() - eye_z, distance_to(screen, &ray)? * along))
        });
        let horizon = screens.fold(foot, f64::max);
        (hits, horizons) = (hits + 1.0, horizons + horizon);
        open += f64::from(horizon <= 0.0);
    }
    [view.width, view.open_width] = [hits, open].map(|rays| rays / f64::from(RAYS));
    view.horizon = horizons / hits;
    (hits > 0.0).then_some(view)
}

fn distance_to(building: &Building, ray: &Segment) -> Option<f64> {
    let shares = building.area.shape.edges().filter_map(|wall| ray.crossing(&wall));
    Some(shares.min_by(f64::total_cmp)? * ray.length())
}

/// Of the elevation of a point this far up and ahead. One that is overhead or behind gives 1.
pub fn sine(up_m: f64, ahead_m: f64) -> f64 {
    let ahead_m = ahead_m.max(1e-6);
    up_m / (up_m * up_m + ahead_m * ahead_m).sqrt()
}
