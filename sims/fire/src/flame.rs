//! The flames over a burning building, and the heat that they throw.

use crate::district::Building;
use crate::view::{View, sine};
use glam::DVec2;
use rescuesim_sim_sdk::settings::{HEAT_OF_COMBUSTION, RADIANT_SHARE};

const GRAVITY: f64 = 9.81;
const AIR_DENSITY: f64 = 1.2;
/// What a black body gives off at 1,200 K, W/m2.
const MOST_EMISSION: f64 = 120e3;
/// From hot gas to a wall that the flames lean right over, W/m2. Our own guess.
const HOT_GAS_FLUX: f64 = 15e3;

/// A sheet that rises from the foot of the walls, and leans downwind above the roof.
pub struct Flame {
    /// W/m2.
    emission: f64,
    /// Of its tip, from the roof.
    height_m: f64,
    lean: DVec2,
}

impl Flame {
    pub fn new(building: &Building, heat_w: f64, wind: DVec2) -> Self {
        let diameter_m = 2.0 * building.radius_m();
        // The speed of the fuel's vapour if it were as dense as air.
        let outflow = heat_w / (HEAT_OF_COMBUSTION * building.ground_m2 * AIR_DENSITY);
        // Thomas's correlation for wood cribs.
        let length_m = 42.0 * diameter_m * libm::pow(outflow / (GRAVITY * diameter_m).sqrt(), 0.61);
        // The American Gas Association's for the tilt.
        let updraught = libm::cbrt(GRAVITY * outflow * diameter_m);
        let upright = (updraught / wind.length()).min(1.0).sqrt();
        let surface_m2 = building.perimeter_m * (building.area.height + length_m);
        Self {
            emission: (RADIANT_SHARE * heat_w / surface_m2).min(MOST_EMISSION),
            height_m: length_m * upright,
            lean: wind.normalize_or_zero() * length_m * (1.0 - upright * upright).sqrt(),
        }
    }

    /// On the wall that has this view of it, W/m2.
    pub fn flux(&self, view: &View) -> f64 {
        let lean_m = self.lean.dot(view.direction);
        let tip = sine(view.roof_m + self.height_m, view.gap_m - lean_m);
        let top = tip.max(sine(view.roof_m, view.gap_m));
        let view_factor = view.width * (top - view.horizon).max(0.0) / 2.0;
        let over = sine(lean_m.max(0.0), view.gap_m);
        self.emission * view_factor + HOT_GAS_FLUX * view.open_width * over * over
    }
}
