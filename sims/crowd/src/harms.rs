//! The harm that pressure and falling objects do.

use crate::walker::{Role, Walker};
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BODIES, FALLING, FULL_HIT_POINTS};
use std::collections::BTreeMap;

/// Twice the bearable pressure kills in this time. Our own guess.
const LETHAL_S: f32 = 60.0;

/// Over one cycle: hit points by row.
pub struct Harms {
    bearable_pressure: f32,
    crushed: BTreeMap<u32, f32>,
    struck: BTreeMap<u32, f32>,
}

impl Harms {
    pub fn new(bearable_pressure: f64) -> Self {
        let (crushed, struck) = Default::default();
        Self { bearable_pressure: bearable_pressure as f32, crushed, struck }
    }

    pub fn crush(&mut self, walkers: &[Walker], time_s: f64) {
        let pressed = walkers.iter().filter(|walker| walker.pressure > self.bearable_pressure);
        for walker in pressed.filter(|walker| can_be_harmed(walker)) {
            let excess = walker.pressure / self.bearable_pressure - 1.0;
            *self.crushed.entry(walker.row).or_default() +=
                excess * FULL_HIT_POINTS * time_s as f32 / LETHAL_S;
        }
    }

    pub fn strike(&mut self, walker: &Walker, hit_points: f32) {
        if can_be_harmed(walker) {
            *self.struck.entry(walker.row).or_default() += hit_points;
        }
    }

    pub fn publish(&mut self, world: &World, out: &mut Output) {
        let ids = world.ids(BODIES);
        for (cause, harms) in [("crush", &mut self.crushed), (FALLING, &mut self.struck)] {
            let harms =
                std::mem::take(harms).into_iter().map(|(row, harm)| (ids[row as usize], harm));
            out.harm(cause, &Vec::from_iter(harms));
        }
    }
}

fn can_be_harmed(walker: &Walker) -> bool {
    walker.is_on_map() && walker.build.role != Role::Thing
}
