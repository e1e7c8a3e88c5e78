//! The harm that pressure does.

use crate::walker::Walker;
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BODIES, FULL_HIT_POINTS};
use std::collections::BTreeMap;

/// Twice the bearable pressure kills in this time. Our own guess.
const LETHAL_S: f32 = 60.0;

/// Over one cycle.
pub struct Crush {
    bearable_pressure: f32,
    /// Hit points by row.
    harms: BTreeMap<u32, f32>,
}

impl Crush {
    pub fn new(bearable_pressure: f64) -> Self {
        Self { bearable_pressure: bearable_pressure as f32, harms: BTreeMap::new() }
    }

    pub fn add(&mut self, walkers: &[Walker], time_s: f64) {
        let pressed = walkers.iter().filter(|walker| walker.pressure > self.bearable_pressure);
        for walker in pressed.filter(|walker| walker.is_on_map()) {
            let excess = walker.pressure / self.bearable_pressure - 1.0;
            *self.harms.entry(walker.row).or_default() +=
                excess * FULL_HIT_POINTS * time_s as f32 / LETHAL_S;
        }
    }

    pub fn publish(self, world: &World, out: &mut Output) {
        let ids = world.ids(BODIES);
        let harms = self.harms.into_iter().map(|(row, harm)| (ids[row as usize], harm));
        out.harm("crush", &Vec::from_iter(harms));
    }
}
