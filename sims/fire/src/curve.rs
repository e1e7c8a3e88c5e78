//! The heat that one fire gives off over time.

use rescuesim_sim_sdk::settings::Fire;
use std::ops::Range;

/// The share of the fuel that is left when a fire begins to die down. Our own choice.
const DECAY_SHARE: f64 = 0.3;

/// Heat release grows with the square of time, holds its peak, and falls evenly to nothing.
pub struct Curve {
    start_s: f64,
    growth_s: f64,
    steady_s: f64,
    decay_s: f64,
    peak_w: f64,
    fuel_j: f64,
}

impl Curve {
    pub fn new(fire: &Fire, floor_area_m2: f64) -> Self {
        let before_decay = (1.0 - DECAY_SHARE) * fire.fuel;
        // A fire with little fuel turns to decay before it has reached its peak.
        let grown = libm::cbrt(3.0 * before_decay / (fire.peak * fire.growth.0)).min(1.0);
        let (growth_s, peak) = (fire.growth.0 * grown, fire.peak * grown * grown);
        Self {
            start_s: fire.start.0,
            growth_s,
            steady_s: (before_decay / peak - growth_s / 3.0).max(0.0),
            decay_s: 2.0 * DECAY_SHARE * fire.fuel / peak,
            peak_w: peak * floor_area_m2,
            fuel_j: fire.fuel * floor_area_m2,
        }
    }

    pub fn times_s(&self) -> Range<f64> {
        self.start_s..self.start_s + self.growth_s + self.steady_s + self.decay_s
    }

    pub fn mean_heat_w(&self, from_s: f64, length_s: f64) -> f64 {
        ((self.released_j(from_s + length_s) - self.released_j(from_s)) / length_s).max(0.0)
    }

    pub fn burnt(&self, time_s: f64) -> f64 {
        self.released_j(time_s) / self.fuel_j
    }

    pub fn released_j(&self, time_s: f64) -> f64 {
        let age_s = time_s - self.start_s;
        let grown = (age_s / self.growth_s).clamp(0.0, 1.0);
        let steady_s = (age_s - self.growth_s).clamp(0.0, self.steady_s);
        let decayed = ((age_s - self.growth_s - self.steady_s) / self.decay_s).clamp(0.0, 1.0);
        let growth_s = self.growth_s * grown * grown * grown / 3.0;
        self.peak_w * (growth_s + steady_s + self.decay_s * decayed * (1.0 - decayed / 2.0))
    }
}
