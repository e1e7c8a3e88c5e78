//! An agent's `move`: points to pass in turn, and the way to the next one.

use glam::DVec2;
use rescuesim_sim_sdk::geometry::{CellId, NavMesh, SideId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Errand {
    pub points: Vec<(CellId, DVec2)>,
    /// The index of the point to make for; past the end on arrival.
    pub next: usize,
    /// The sides yet to cross on the way there, the last one first.
    corridor: Vec<SideId>,
}

impl Errand {
    pub fn new(points: Vec<(CellId, DVec2)>) -> Self {
        Self { points, next: 0, corridor: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.next == self.points.len()
    }

    pub fn pass_point(&mut self) {
        self.next += 1;
        self.corridor.clear();
    }

    /// The sides to cross from here to the next point, which can be reached.
    pub fn way_from(
        &mut self,
        mesh: &NavMesh,
        here: (CellId, DVec2),
    ) -> impl Iterator<Item = SideId> {
        let target = self.points[self.next];
        let starts_here = |&side: &SideId| mesh.side(side).cell == here.0;
        if here.0 == target.0 {
            self.corridor.clear();
        } else if let Some(index) = self.corridor.iter().rposition(starts_here) {
            self.corridor.truncate(index + 1);
        } else if let Some((index, back)) = self.step_back(mesh, here.0) {
            self.corridor.truncate(index + 1);
            self.corridor.push(back);
        } else {
            self.corridor = mesh.corridor(here, target, |_| 1.0).unwrap_or_default();
            self.corridor.reverse();
        }
        self.corridor.iter().rev().copied()
    }

    /// For somebody who was pushed into a cell beside the corridor: where and how to rejoin it.
    fn step_back(&self, mesh: &NavMesh, cell: CellId) -> Option<(usize, SideId)> {
        let mut cells = self.corridor.iter().map(|&side| mesh.side(side).cell).enumerate();
        cells.find_map(|(index, other)| Some((index, mesh.side_between(cell, other)?)))
    }
}
