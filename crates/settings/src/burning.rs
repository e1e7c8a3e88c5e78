//! How fires spread, and what fire brigades have against them.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BurningSettings {
    /// Buildings that catch fire by themselves in a second, on average, if the scenario has a fire.
    pub ignitions: f64,
    /// A gas station that catches fire ignites the buildings within this, m.
    pub explosion_range: f64,
}

impl Default for BurningSettings {
    fn default() -> Self {
        Self { ignitions: 0.0, explosion_range: 50.0 }
    }
}

/// The defaults are those of the league's Kobe map, with a litre for its unit of water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrigadeSettings {
    /// kg.
    pub tank: f64,
    /// From the hose, kg/s.
    pub flow: f64,
    /// To a building's centroid, m.
    pub reach: f64,
    /// kg/s.
    pub refuge_refill: f64,
    pub hydrant_refill: f64,
}

impl Default for BrigadeSettings {
    fn default() -> Self {
        let (refuge_refill, hydrant_refill) = (25.0, 400.0 / 60.0);
        Self { tank: 15_000.0, flow: 50.0, reach: 50.0, refuge_refill, hydrant_refill }
    }
}

pub(crate) fn check(Settings { burning, brigade, .. }: &Settings) -> Result<(), Fault> {
    Fault::unless_within("burning.ignitions", burning.ignitions, 0.0..=1.0, "a second")?;
    Fault::unless_within("burning.explosion_range", burning.explosion_range, 0.0..=1000.0, "m")?;
    Fault::unless_within("brigade.tank", brigade.tank, 0.0..=1e7, "kg")?;
    Fault::unless_within("brigade.reach", brigade.reach, 0.0..=1000.0, "m")?;
    Fault::unless_within("brigade.flow", brigade.flow, 0.0..=1e5, "kg/s")?;
    Fault::unless_within("brigade.refuge_refill", brigade.refuge_refill, 0.0..=1e5, "kg/s")?;
    Fault::unless_within("brigade.hydrant_refill", brigade.hydrant_refill, 0.0..=1e5, "kg/s")
}
