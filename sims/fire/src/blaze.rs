//! The fire inside one building.

use crate::clock::{TICK_S, spans};
use crate::district::Building;
use rescuesim_sim_sdk::settings::{BurningSettings, Fire};
use serde::{Deserialize, Serialize};
use std::{f64::consts::PI, ops::Range};

/// The share of the fuel that is left when a fire begins to die down. Our own choice.
const DECAY_SHARE: f64 = 0.3;

/// A circle of burning floor that widens evenly, so heat release grows with the square of time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Blaze {
    growth_s: f64,
    peak_w: f64,
    fuel_j: f64,
    left_j: f64,
    /// The circle's radius as a share of the one that covers every floor; `None` without flames.
    extent: Option<f64>,
}

impl Blaze {
    /// Not yet lit. What the scenario's `fire` gives replaces the defaults.
    pub fn new(building: &Building, burning: &BurningSettings, fire: Option<&Fire>) -> Self {
        let (material, floor_m2) = (building.area.material, building.floor_m2());
        let growth = fire.and_then(|fire| fire.growth);
        let peak = fire.and_then(|fire| fire.peak).unwrap_or(*burning.peak.of(material));
        let fuel = fire.and_then(|fire| fire.fuel).unwrap_or(*burning.fuel.of(material));
        Self {
            growth_s: growth.map_or((floor_m2 / PI).sqrt() / burning.speed, |time| time.0),
            peak_w: peak * floor_m2,
            fuel_j: fuel * floor_m2,
            left_j: fuel * floor_m2,
            extent: None,
        }
    }

    pub fn burns(&self) -> bool {
        self.extent.is_some()
    }

    /// Returns false if it burns already, or has no fuel.
    pub fn light(&mut self) -> bool {
        let catches = !self.burns() && self.left_j > 0.0;
        self.extent = self.extent.or(catches.then_some(0.0));
        catches
    }

    pub fn engulf(&mut self) {
        self.extent = self.extent.map(|_| 1.0);
    }

    pub fn released_j(&self) -> f64 {
        self.fuel_j - self.left_j
    }

    /// The share of the fuel.
    pub fn burnt(&self) -> f64 {
        self.released_j() / self.fuel_j
    }

    /// The heat release as a share of the peak.
    pub fn intensity(&self) -> f64 {
        self.heat_w() / self.peak_w
    }

    /// Until the next tick.
    pub fn heat_w(&self) -> f64 {
        self.tick_heat_j() / TICK_S
    }

    fn tick_heat_j(&self) -> f64 {
        let Some(extent) = self.extent else { return 0.0 };
        let extent = (extent + TICK_S / 2.0 / self.growth_s).min(1.0);
        // The root of what is left falls evenly with time.
        let vigour = (self.left_j / (DECAY_SHARE * self.fuel_j)).min(1.0).sqrt();
        (self.peak_w * extent * extent * vigour * TICK_S).min(self.left_j)
    }

    pub fn tick(&mut self) {
        self.left_j -= self.tick_heat_j();
        let wider = self.extent.map(|extent| (extent + TICK_S / self.growth_s).min(1.0));
        self.extent = wider.filter(|_| self.left_j > 0.0);
    }

    /// Puts out this share of the building's floor, and returns what was not needed of it.
    pub fn quench(&mut self, share: f64) -> f64 {
        let still_burning = self.extent.map_or(0.0, |extent| extent * extent) - share;
        self.extent = (still_burning > 0.0).then(|| still_burning.sqrt());
        (-still_burning).max(0.0)
    }

    /// What it will give off in this time, which begins now, if it is left alone.
    pub fn forecast_j(mut self, times_s: Range<f64>) -> f64 {
        let mut heat_j = 0.0;
        for span in spans(times_s) {
            heat_j += self.heat_w() * span.length_s;
            self.tick();
        }
        heat_j
    }
}
