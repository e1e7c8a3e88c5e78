//! What a burning building puts into the air.

use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::geometry::Area;
use rescuesim_sim_sdk::settings::{CARBON_MONOXIDE, SOOT};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;
use std::f64::consts::PI;

/// kg for each kg burnt. Our own guesses for mixed contents, between wood and plastics.
pub const YIELDS: [(&str, f64); 2] = [(SOOT, 0.04), (CARBON_MONOXIDE, 0.04)];
/// Of wood, J/kg (NIST FDS Validation Guide).
const HEAT_OF_COMBUSTION: f64 = 17.7e6;
/// The share of the heat that lifts the smoke; the rest radiates. Our own choice.
const CONVECTIVE_SHARE: f64 = 0.7;
/// The share of the smoke that seeps out cool, at street level. Our own guess.
const LOW_SHARE: f64 = 0.15;

/// The two ways out of a building: the street-level openings, and the roof.
pub struct Outlets {
    low: Emission,
    roof: Emission,
}

impl Outlets {
    pub fn of(building: &Area) -> Self {
        let at_height = |height_m: f64| Emission {
            position: building.shape.centroid().extend(height_m.max(0.0)).as_vec3(),
            radius_m: (building.shape.area_m2() / PI).sqrt() as f32,
            ..Emission::default()
        };
        let floor_z = building.floor_z;
        Self { low: at_height(floor_z + HEAD_HEIGHT_M), roof: at_height(floor_z + building.height) }
    }

    pub fn emissions(&self, heat_w: f64, kg_per_kg: f64, cycle_s: f64) -> [Emission; 2] {
        let mass_kg = kg_per_kg * heat_w * cycle_s / HEAT_OF_COMBUSTION;
        let through = |outlet: Emission, share: f64, heat_w: f64| Emission {
            mass_kg: (share * mass_kg) as f32,
            duration_s: cycle_s as f32,
            heat_w: heat_w as f32,
            ..outlet
        };
        [
            through(self.low, LOW_SHARE, 0.0),
            through(self.roof, 1.0 - LOW_SHARE, CONVECTIVE_SHARE * heat_w),
        ]
    }
}
