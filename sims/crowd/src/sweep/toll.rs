//! What moving earth does to those in it. The constants are our own guesses.

use crate::walker::{Role, Walker};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BODIES, FULL_HIT_POINTS, LANDSLIDE, WOUND_CAUSES};
use rescuesim_sim_sdk::{Output, Sweep};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Slower earth is at rest, m/s.
const RESTING_SPEED: f32 = 0.1;
/// The wound of somebody who is buried, in hit points a minute for each minute of digging.
const DAMAGE_SHARE: f32 = 0.5;

/// By row.
#[derive(Default, Serialize, Deserialize)]
pub struct Toll {
    /// Everybody who has ever been in the earth.
    victims: BTreeMap<u32, Victim>,
    /// In this cycle: hit points, and minutes of digging.
    #[serde(skip)]
    fresh: BTreeMap<u32, [f32; 2]>,
}

/// Since the earth began to move. One who is dropped and caught again does not suffer twice.
#[derive(Default, Serialize, Deserialize)]
struct Victim {
    harm: f32,
    buriedness: f32,
    /// Whoever only walks into earth that rests is not buried in it.
    is_struck: bool,
}

impl Toll {
    /// Returns whether the body is now dead or buried.
    pub fn suffer(&mut self, walker: &Walker, earth: &Sweep) -> bool {
        let victim = self.victims.entry(walker.row).or_default();
        let (before, rests) =
            ([victim.harm, victim.buriedness], earth.velocity.length() < RESTING_SPEED);
        victim.is_struck |= !rests;
        victim.harm = victim.harm.max(earth.harm);
        if rests && victim.is_struck {
            victim.buriedness = victim.buriedness.max(earth.buriedness);
        }
        if walker.build.role != Role::Thing {
            let [harm, buriedness] = self.fresh.entry(walker.row).or_default();
            *harm += victim.harm - before[0];
            *buriedness += victim.buriedness - before[1];
            if victim.harm >= FULL_HIT_POINTS && before[0] < FULL_HIT_POINTS {
                // The last blow takes all, so that rounding never leaves anybody a sliver.
                *harm = FULL_HIT_POINTS;
            }
        }
        victim.harm >= FULL_HIT_POINTS || victim.buriedness > 0.0
    }

    /// The next slide harms anew.
    pub fn close(&mut self) {
        self.victims.values_mut().for_each(|victim| *victim = Victim::default());
    }

    pub fn publish(&mut self, world: &World, out: &mut Output) {
        let (ids, fresh) = (world.ids(BODIES), std::mem::take(&mut self.fresh));
        let amounts = |index: usize, share: f32| {
            let rows = fresh.iter().filter(|(_, amounts)| amounts[index] > 0.0);
            Vec::from_iter(rows.map(|(&row, amounts)| (ids[row as usize], share * amounts[index])))
        };
        out.harm(LANDSLIDE, &amounts(0, 1.0));
        out.bury(&amounts(1, 1.0));
        out.wound(WOUND_CAUSES[1], &amounts(1, DAMAGE_SHARE));
        if !self.victims.is_empty() {
            out.report("swept", self.victims.len() as f64);
        }
    }
}
