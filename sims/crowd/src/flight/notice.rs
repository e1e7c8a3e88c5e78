//! Who notices a danger: by their own senses, or from others who flee it.

use super::Alarm;
use super::threats::Threats;
use crate::ground::Ground;
use crate::walker::Walker;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Bounds, CellId, Side};

/// Somebody indoors senses the street from this near to a door.
const DOORWAY_M: f64 = 1.5;
/// Somebody who flees alarms those within this distance.
const SIGHT_M: f64 = 10.0;

pub struct Senses<'a> {
    ground: &'a Ground,
    threats: &'a Threats,
    time_s: f32,
    /// By square: somebody near it who flees. Empty if nobody does.
    runners: Vec<Option<(CellId, DVec2)>>,
}

impl<'a> Senses<'a> {
    pub fn new<'b>(
        (ground, threats): (&'a Ground, &'a Threats),
        time_s: f32,
        awake: impl Iterator<Item = &'b Walker>,
    ) -> Self {
        let (frame, mut runners) = (threats.frame, Vec::new());
        let mut is_marked = vec![false; frame.count()];
        let is_running = |walker: &&Walker| {
            matches!(walker.alarm, Alarm::Fleeing(_) | Alarm::Leaving)
                && threats.at(walker.position).clearance_m == 0.0
        };
        for walker in awake.filter(is_running) {
            let Some(own) = frame.index_at(walker.position) else { continue };
            if !std::mem::replace(&mut is_marked[own], true) {
                runners.resize(frame.count(), None);
                let near = frame.squares_in(Bounds::around([walker.position]).grown(SIGHT_M));
                near.for_each(|(index, _)| runners[index] = Some((walker.cell, walker.position)));
            }
        }
        Self { ground, threats, time_s, runners }
    }

    #[inline]
    pub fn alarm(&self, walker: &Walker) -> bool {
        let Some(index) = self.threats.frame.index_at(walker.position) else { return false };
        let is_in_street = self.threats.at(walker.position).noticed_s <= self.time_s;
        let is_sensed = match self.threats.indoors(self.ground, walker.cell) {
            Some(indoors) => indoors.is_noticed || is_in_street && is_at_door(self.ground, walker),
            None => is_in_street,
        };
        is_sensed
            || self.runners.get(index).copied().flatten().is_some_and(|at| self.sees(walker, at))
    }

    fn sees(&self, walker: &Walker, (cell, point): (CellId, DVec2)) -> bool {
        point.distance(walker.position) <= SIGHT_M
            && self.ground.mesh.walk(walker.cell, walker.position, point).cell == cell
    }
}

/// Of somebody indoors.
pub fn is_at_door(ground: &Ground, walker: &Walker) -> bool {
    let is_near_door = |side: &Side| {
        ground.mesh.beyond(side).is_some_and(|next| ground.floor(next).building.is_none())
            && side.segment.distance_to(walker.position) < DOORWAY_M
    };
    ground.mesh.sides_of(walker.cell).iter().any(is_near_door)
}
