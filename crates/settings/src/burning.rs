//! How fires spread, and what fire brigades have against them.

use crate::*;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Of wood, J/kg (NIST FDS Validation Guide).
pub const HEAT_OF_COMBUSTION: f64 = 17.7e6;
/// The share of a fire's heat that radiates; the rest lifts the smoke. Our own choice.
pub const RADIANT_SHARE: f64 = 0.3;

pub(crate) const PEAKS: RangeInclusive<f64> = 1e3..=1e7;
pub(crate) const FUELS: RangeInclusive<f64> = 1e6..=1e11;

/// The defaults are our own guesses, but for the range of an explosion, which is the league's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BurningSettings {
    /// Buildings that catch fire by themselves in a second, on average, if the scenario has a fire.
    pub ignitions: f64,
    /// A gas station that catches fire ignites the buildings within this, m.
    pub explosion_range: f64,
    /// J for each m2 of floor.
    pub fuel: ByMaterial<f64>,
    /// Heat release of a m2 of burning floor, W.
    pub peak: ByMaterial<f64>,
    /// The least heat on a whole wall that ignites it in the end, W/m2.
    pub critical_flux: ByMaterial<f64>,
    /// At which a fire widens inside a building, m/s.
    pub speed: f64,
    /// Those that can start a fire, for each m2 of floor burnt.
    pub firebrands: f64,
    /// The water that puts out a m2 of burning floor, kg.
    pub quenching: f64,
}

impl Default for BurningSettings {
    fn default() -> Self {
        Self {
            ignitions: 0.0,
            explosion_range: 50.0,
            fuel: ByMaterial { wood: 500e6, steel: 400e6, concrete: 400e6 },
            peak: ByMaterial { wood: 250e3, steel: 200e3, concrete: 150e3 },
            critical_flux: ByMaterial { wood: 12.5e3, steel: 20e3, concrete: 30e3 },
            speed: 0.015,
            firebrands: 0.0005,
            quenching: 15.0,
        }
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
    /// The share of the harm of fire and of smoke that gets through a brigade's gear.
    pub exposure: f64,
}

impl Default for BrigadeSettings {
    fn default() -> Self {
        let (refuge_refill, hydrant_refill) = (25.0, 400.0 / 60.0);
        Self {
            tank: 15_000.0,
            flow: 50.0,
            reach: 50.0,
            refuge_refill,
            hydrant_refill,
            exposure: 0.2,
        }
    }
}

pub(crate) fn check(Settings { burning, brigade, .. }: &Settings) -> Result<(), Fault> {
    Fault::unless_within("burning.ignitions", burning.ignitions, 0.0..=1.0, "a second")?;
    Fault::unless_within("burning.explosion_range", burning.explosion_range, 0.0..=1000.0, "m")?;
    let within = |range: RangeInclusive<f64>, unit| {
        move |key, value: &f64| Fault::unless_within(key, *value, range.clone(), unit)
    };
    burning.fuel.check("burning.fuel", within(FUELS, "J/m2"))?;
    burning.peak.check("burning.peak", within(PEAKS, "W/m2"))?;
    burning.critical_flux.check("burning.critical_flux", within(5e3..=1e9, "W/m2"))?;
    Fault::unless_within("burning.speed", burning.speed, 0.001..=10.0, "m/s")?;
    Fault::unless_within("burning.firebrands", burning.firebrands, 0.0..=0.1, "for each m2")?;
    Fault::unless_within("burning.quenching", burning.quenching, 0.1..=1e4, "kg/m2")?;
    Fault::unless_within("brigade.exposure", brigade.exposure, 0.0..=1.0, "")?;
    Fault::unless_within("brigade.tank", brigade.tank, 0.0..=1e7, "kg")?;
    Fault::unless_within("brigade.reach", brigade.reach, 0.0..=1000.0, "m")?;
    Fault::unless_within("brigade.flow", brigade.flow, 0.0..=1e5, "kg/s")?;
    Fault::unless_within("brigade.refuge_refill", brigade.refuge_refill, 0.0..=1e5, "kg/s")?;
    Fault::unless_within("brigade.hydrant_refill", brigade.hydrant_refill, 0.0..=1e5, "kg/s")
}
