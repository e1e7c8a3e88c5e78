//! What one agent knows: the map, what it has perceived so far, and how to get anywhere.

use crate::Perception;
use crate::rows::{Memory, Row};
use glam::DVec2;
use rescuesim_geometry::{CellId, Map, NavMesh};
use rescuesim_proto::Schema;
use rescuesim_world::{Id, random};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What every agent of a team is told before the run.
pub struct Common {
    pub map: Map,
    pub mesh: NavMesh,
    /// What agents can perceive and command.
    pub schema: Schema,
    pub cycle_s: f64,
    pub sight_range_m: f64,
    pub(crate) seed: u64,
}

pub struct WorldModel {
    pub id: Id,
    pub common: Arc<Common>,
    position: DVec2,
    cell: Option<CellId>,
    memories: BTreeMap<String, Memory>,
}

impl WorldModel {
    pub(crate) fn new(id: Id, common: Arc<Common>) -> Self {
        Self { id, common, position: DVec2::ZERO, cell: None, memories: BTreeMap::new() }
    }

    pub(crate) fn take_in(&mut self, now: &Perception) {
        self.position = now.position();
        self.cell = self.common.mesh.locate_in(self.position, now.area()).or(self.cell);
        for (table, rows) in now.sightings() {
            let memory = self.memories.entry(table.into()).or_default();
            rows.for_each(|row| memory.note(row));
        }
    }

    /// Every row of a table that the agent has ever seen, as it last saw it, in order of id.
    pub fn remembered(&self, table: &str) -> impl Iterator<Item = Row<'_>> {
        self.memories.get(table).into_iter().flat_map(Memory::rows)
    }

    /// The agent's own random numbers. They follow from the run's seed, so that runs repeat.
    pub fn random_stream(&self) -> random::Stream {
        random::stream(self.common.seed, "agent", self.id.0.into())
    }

    /// The cell of the navigation mesh that the agent stands in.
    pub fn cell(&self) -> Option<CellId> {
        self.cell
    }

    /// The points of the shortest way to a point on the agent's level; `None` if there is no way.
    pub fn path_to(&self, target: DVec2) -> Option<Vec<DVec2>> {
        self.cheapest_path_to(target, |_| 1.0)
    }

    /// A metre in a cell counts as `cost_factor` metres: at least 1, and infinite to keep out of it.
    pub fn cheapest_path_to(
        &self,
        target: DVec2,
        cost_factor: impl Fn(CellId) -> f64,
    ) -> Option<Vec<DVec2>> {
        let (mesh, here) = (&self.common.mesh, self.cell?);
        mesh.path(
            (here, self.position),
            (mesh.locate(target, mesh.level_of(here))?, target),
            cost_factor,
        )
    }
}
