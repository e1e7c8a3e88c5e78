//! Where the mass of a substance has gone.

use rescuesim_sim_sdk::Output;
use serde::{Deserialize, Serialize};
use std::ops::Add;

/// The last three are counted apart from the first, and add up to it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Budget {
    pub released_kg: f64,
    /// Over the map, indoors and out.
    pub airborne_kg: f64,
    pub decayed_kg: f64,
    pub left_map_kg: f64,
}

impl Budget {
    pub fn report(&self, substance: &str, out: &mut Output) {
        out.report(format!("{substance}.released_kg"), self.released_kg);
        out.report(format!("{substance}.airborne_kg"), self.airborne_kg);
        out.report(format!("{substance}.decayed_kg"), self.decayed_kg);
        out.report(format!("{substance}.left_map_kg"), self.left_map_kg);
    }
}

impl Add for Budget {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            released_kg: self.released_kg + other.released_kg,
            airborne_kg: self.airborne_kg + other.airborne_kg,
            decayed_kg: self.decayed_kg + other.decayed_kg,
            left_map_kg: self.left_map_kg + other.left_map_kg,
        }
    }
}
