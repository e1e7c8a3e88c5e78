//! What others ask of the crowd: agents' commands, and the contribution `slow`.

use crate::errand::Errand;
use crate::ground::Ground;
use crate::itinerary::Itinerary;
use crate::walker::{Task, Walker};
use crate::ways::navigate::CROWDED_ARRIVAL_M;
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::proto::{Command, Contribution, Outcome};
use rescuesim_sim_sdk::targeted;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{BODIES, SLOW, STOP};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

#[derive(Default, Serialize, Deserialize)]
pub struct Orders {
    pub errands: Vec<Mutex<Errand>>,
    /// By row.
    errand_numbers: BTreeMap<u32, u32>,
    free_speeds: Vec<f32>,
    /// By sender and cause, and then by row: the factors below 1.
    factors: BTreeMap<(String, String), BTreeMap<u32, f32>>,
    /// By row: likewise, for where they walk.
    hindered: BTreeMap<u32, f32>,
}

/// A command's outcome, which for a `move` is known only at the end of the cycle.
pub enum Reply {
    Now(Outcome),
    Errand(u32),
    /// With the drone's row.
    Flight(u32),
}

impl Reply {
    pub fn refused(reason: impl Into<String>) -> Self {
        Self::Now(Outcome::refused(reason))
    }
}

impl Orders {
    pub fn new(free_speeds: Vec<f32>) -> Self {
        Self { free_speeds, ..Self::default() }
    }

    /// Returns the rows whose speed may have changed.
    pub fn note_slowing(&mut self, world: &World, contributions: &[Contribution]) -> BTreeSet<u32> {
        let mut changed = Vec::new();
        for slow in contributions.iter().filter(|contribution| contribution.name == SLOW) {
            let factors =
                self.factors.entry((slow.sender.clone(), slow.subject.clone())).or_default();
            for (id, factor) in targeted(slow, "factor") {
                let Some(row) = world.row_of(BODIES, id).map(|row| row as u32) else { continue };
                let old =
                    if factor < 1.0 { factors.insert(row, factor) } else { factors.remove(&row) };
                changed.extend((old.unwrap_or(1.0) != factor).then_some(row));
            }
        }
        changed.into_iter().collect()
    }

    pub fn is_anybody_hindered(&self) -> bool {
        !self.hindered.is_empty()
    }

    pub fn hinder(&mut self, walker: &mut Walker, factor: f32) {
        let (all, row) = (&mut self.hindered, walker.row);
        let old = if factor < 1.0 { all.insert(row, factor) } else { all.remove(&row) };
        if old.unwrap_or(1.0) != factor {
            self.set_speed(walker);
        }
    }

    pub fn set_speed(&self, walker: &mut Walker) {
        let factors =
            self.factors.values().chain([&self.hindered]).filter_map(|all| all.get(&walker.row));
        let speed = factors.product::<f32>() * self.free_speeds[walker.row as usize];
        if speed != walker.speed {
            (walker.speed, walker.slack.heading_m, walker.is_still) = (speed, 0.0, false);
        }
        if walker.lies() {
            (walker.velocity, walker.pressure) = (Vec2::ZERO, 0.0);
        }
    }

    /// A refused command changes nothing.
    pub fn obey(&mut self, command: &Command, walker: &mut Walker, ground: &Ground) -> Reply {
        if command.name == STOP {
            walker.take_up(Task::Stand);
            return Reply::Now(Outcome::done());
        }
        self.send(walker, command, ground).map_or_else(Reply::refused, Reply::Errand)
    }

    fn send(
        &mut self,
        walker: &mut Walker,
        command: &Command,
        ground: &Ground,
    ) -> Result<u32, String> {
        let itinerary = Itinerary::new(command, ground, (walker.cell, walker.position))?;
        if walker.speed == 0.0 {
            return Err(format!("it cannot walk, because of {}", self.causes_of_lying(walker.row)));
        }
        let number = *self.errand_numbers.entry(walker.row).or_insert_with(|| {
            self.errands.push(Mutex::default());
            self.errands.len() as u32 - 1
        });
        let errand = self.errands[number as usize].get_mut().expect("nobody panics");
        let is_there = |&(_, end): &(_, DVec2)| end.distance(walker.position) < CROWDED_ARRIVAL_M;
        let has_arrived = errand.is_done() && itinerary.stops.last().is_some_and(is_there);
        let is_on_it = [Task::Errand(number), Task::Blocked(number)].contains(&walker.task);
        if !(errand.itinerary.goes_on_as(&itinerary) && (is_on_it || has_arrived)) {
            *errand = Errand::new(itinerary);
            walker.take_up(Task::Errand(number));
        }
        Ok(number)
    }

    fn causes_of_lying(&self, row: u32) -> String {
        let causes = self.factors.iter().filter(|(_, factors)| factors.get(&row) == Some(&0.0));
        causes.map(|((_, cause), _)| format!("`{cause}`")).collect::<Vec<_>>().join(" and ")
    }

    /// For when the mesh has changed.
    pub fn forget_ways(&mut self) {
        for errand in &mut self.errands {
            errand.get_mut().expect("nobody panics").forget_way();
        }
    }

    pub fn outcome(&self, errand: u32) -> Outcome {
        self.errands[errand as usize].lock().expect("nobody panics").outcome()
    }
}
