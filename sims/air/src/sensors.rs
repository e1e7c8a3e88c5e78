//! The points at which a scenario measures the air.

use crate::draw::MG_PER_KG;
use crate::open::{Detail, Puff};
use crate::streets::{CELLS_M, Streets, Tap, Town};
use glam::DVec3;
use rayon::prelude::*;

pub const SENSOR_DETAIL: Detail = Detail { spacing_sigmas: 0.5, blur_m: 0.0 };

pub struct Sensor {
    point: DVec3,
    /// The index of the solid that it is in.
    inside: Option<usize>,
    /// One for each nest.
    taps: Vec<Tap>,
}

impl Sensor {
    pub fn new(point: DVec3, town: Option<&Town>) -> Self {
        let taps = |town| (0..CELLS_M.len()).map(|nest| Tap::new(point, nest, town)).collect();
        Self {
            point,
            inside: town.and_then(|town| town.solids.at(point)),
            taps: town.map_or(Vec::new(), taps),
        }
    }
}

/// For each sensor, the mean outdoors over a cycle, mg/m3.
pub struct Readings<'a> {
    sensors: &'a [Sensor],
    levels: Vec<f64>,
}

impl<'a> Readings<'a> {
    pub fn new(sensors: &'a [Sensor]) -> Self {
        Self { sensors, levels: vec![0.0; sensors.len()] }
    }

    /// For a `share` of the cycle.
    pub fn add_puffs(&mut self, share: f64, puffs: impl FnOnce() -> Vec<Puff>) {
        let puffs = if self.sensors.is_empty() { return } else { puffs() };
        let pairs = self.levels.par_iter_mut().zip(self.sensors).with_min_len(64);
        pairs.for_each(|(level, sensor)| {
            let kg_m3 = puffs.iter().fold(0.0, |sum, puff| sum + puff.concentration(sensor.point));
            *level += share * MG_PER_KG * kg_m3;
        });
    }

    pub fn add_streets(&mut self, streets: &Streets, cycle_s: f64) {
        for (level, sensor) in self.levels.iter_mut().zip(self.sensors) {
            *level += streets.sum_at(&sensor.taps) / cycle_s;
        }
    }

    /// `indoors` is by row of `buildings`.
    pub fn finish(self, indoors: &[f32]) -> Vec<f32> {
        let read = |(sensor, outdoors): (&Sensor, f64)| match sensor.inside {
            Some(solid) => indoors.get(solid).copied().unwrap_or(0.0),
            None => (outdoors as f32).min(f32::MAX),
        };
        self.sensors.iter().zip(self.levels).map(read).collect()
    }
}
