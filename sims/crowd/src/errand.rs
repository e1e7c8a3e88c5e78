//! An agent's `move`: points to pass in turn, and the way to the next one.

use crate::ground::Ground;
use crate::itinerary::{Aim, Itinerary};
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{AreaId, CellId, NavMesh, SideId};
use rescuesim_sim_sdk::proto::Outcome;
use rescuesim_sim_sdk::world::standard::BLOCKED;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Police change the mesh in every cycle. To search a whole town each time is dear, so an agent
/// looks for a short cut only after this many changes, or when its own way is closed.
const TRUST: u8 = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Errand {
    pub itinerary: Itinerary,
    /// The index of the point to make for; past the end on arrival.
    next: usize,
    aim: Option<Aim>,
    /// The sides yet to cross on the way there, the last one first.
    corridor: Vec<SideId>,
    /// The areas of the last way that it found, and how many more times it will look there first.
    known_areas: BTreeSet<AreaId>,
    trust: u8,
    /// Whether it has got as near to the point as the obstacles allow.
    pub is_waiting: bool,
}

impl Errand {
    pub fn new(itinerary: Itinerary) -> Self {
        Self { itinerary, ..Self::default() }
    }

    pub fn is_done(&self) -> bool {
        self.next == self.itinerary.stops.len()
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.next + 1 == self.itinerary.stops.len()
    }

    pub fn pass_point(&mut self) {
        (self.next, self.trust) = (self.next + 1, 0);
        self.forget_way();
    }

    pub fn forget_way(&mut self) {
        (self.aim, self.is_waiting) = (None, false);
        self.corridor.clear();
    }

    /// It tells of no obstacle that the agent has not come up to.
    pub fn outcome(&self) -> Outcome {
        let point = format!("point {} of {}", self.next + 1, self.itinerary.stops.len());
        if self.is_done() {
            Outcome::done()
        } else if self.is_waiting {
            Outcome::partial(format!("{BLOCKED}: it waits at the obstacles before {point}"))
        } else {
            Outcome::partial(format!("on its way to {point}"))
        }
    }

    /// `None` on arrival.
    pub fn aim(&mut self, ground: &Ground, here: (CellId, DVec2)) -> Option<Aim> {
        if self.aim.is_none() && !self.is_done() {
            self.aim = Some(self.itinerary.aim(ground, here, self.next));
        }
        self.aim
    }

    /// The sides to cross from here to the aim.
    pub fn way_to(
        &mut self,
        aim: Aim,
        mesh: &NavMesh,
        here: (CellId, DVec2),
    ) -> impl Iterator<Item = SideId> + Clone {
        let starts_here = |&side: &SideId| mesh.side(side).cell == here.0;
        if here.0 == aim.cell {
            self.corridor.clear();
        } else if let Some(index) = self.corridor.iter().rposition(starts_here) {
            self.corridor.truncate(index + 1);
        } else if let Some((index, back)) = self.step_back(mesh, here.0) {
            self.corridor.truncate(index + 1);
            self.corridor.push(back);
        } else {
            self.corridor = self.search(mesh, here, (aim.cell, aim.point));
            self.corridor.reverse();
        }
        self.corridor.iter().rev().copied()
    }

    fn search(
        &mut self,
        mesh: &NavMesh,
        here: (CellId, DVec2),
        end: (CellId, DVec2),
    ) -> Vec<SideId> {
        let within = |is_allowed: &dyn Fn(AreaId) -> bool| {
            mesh.corridor(here, end, |cell| {
                if is_allowed(mesh.area_of(cell)) { 1.0 } else { f64::INFINITY }
            })
        };
        if self.trust > 0
            && let Some(known) = within(&|area| self.known_areas.contains(&area))
        {
            self.trust -= 1;
            return known;
        }
        let sides = within(&|area| self.itinerary.allows(area, mesh.area_of(here.0)));
        // Somebody who was pushed far off its areas may have to cross others.
        let sides = sides.or_else(|| within(&|_| true)).unwrap_or_default();
        let cells = sides.iter().map(|&side| mesh.side(side).cell).chain([end.0]);
        (self.known_areas, self.trust) = (cells.map(|cell| mesh.area_of(cell)).collect(), TRUST);
        sides
    }

    /// For somebody who was pushed into a cell beside the corridor: where and how to rejoin it.
    fn step_back(&self, mesh: &NavMesh, cell: CellId) -> Option<(usize, SideId)> {
        let mut cells = self.corridor.iter().map(|&side| mesh.side(side).cell).enumerate();
        cells.find_map(|(index, other)| Some((index, mesh.side_between(cell, other)?)))
    }
}
