//! The kinds of pheromone that agents may deposit.

use crate::*;
use serde::{Deserialize, Serialize};

const MAX_PHEROMONES: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pheromone {
    /// Default "trail".
    pub name: String,
    /// Default 5 min.
    pub half_life: Seconds,
    /// The side of a cell of its layer, m. Default 4.
    pub cell: f64,
}

impl Default for Pheromone {
    fn default() -> Self {
        Self { name: "trail".into(), half_life: Seconds(300.0), cell: 4.0 }
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    let kinds = &settings.pheromones;
    check_count("pheromone", kinds.len(), MAX_PHEROMONES)?;
    let names = kinds.iter().map(|kind| &kind.name);
    check_layer_names("pheromone", names, settings.substance_names())?;
    kinds.iter().enumerate().try_for_each(|(index, kind)| {
        check_time(format!("pheromone.{index}.half_life"), Some(kind.half_life), 0.1)?;
        Fault::unless_within(format!("pheromone.{index}.cell"), kind.cell, 0.25..=100.0, "m")
    })
}
