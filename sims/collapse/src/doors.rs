//! Doors, which are obstacles for as long as they are shut.

use crate::ground::Ground;
use crate::outlines::Outline;
use crate::rubble::Rubble;
use crate::timetable::{Cycle, Timetable};
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_sim_sdk::settings::TimedDoor;
use std::ops::Range;

/// Puts a door that is shut from the start before cycle 1, so that agents see it at once.
const BEFORE_THE_START_S: f64 = -1e-6;

pub struct Doors {
    /// Of each door, a piece in every area that it lies in.
    leaves: Vec<Vec<(AreaId, Outline)>>,
    /// A door, and a time for which it is shut.
    spells: Timetable<(usize, Range<f64>)>,
}

impl Doors {
    pub fn new(doors: &[TimedDoor], ground: &Ground) -> Self {
        let leaf = |door: &TimedDoor| ground.cover(&door.leaf(ground.map.origin), door.level);
        let spells = doors.iter().enumerate().flat_map(|(index, door)| {
            door.spells_s().into_iter().map(move |spell| {
                (if spell.start > 0.0 { spell.start } else { BEFORE_THE_START_S }, (index, spell))
            })
        });
        Self { leaves: doors.iter().map(leaf).collect(), spells: spells.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    pub fn shut(&self, cycle: Cycle, rubble: &mut Rubble) {
        for (_, (door, spell_s)) in self.spells.due(cycle) {
            for (area, outline) in &self.leaves[*door] {
                rubble.shut(*area, outline.clone(), spell_s);
            }
        }
    }

    pub fn next_s(&self, from_s: f64) -> f64 {
        self.spells.next_s(from_s)
    }
}
