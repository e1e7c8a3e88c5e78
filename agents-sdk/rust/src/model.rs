//! What one agent knows: the map, what it has perceived so far, and how to get anywhere.

use crate::rows::{Memory, Row};
use crate::{Common, Perception};
use glam::{DVec2, Vec2};
use rescuesim_geometry::{AreaId, AreaKind, CellId};
use rescuesim_world::standard::{AREAS, OBSTACLE_AREA, OBSTACLE_POSITION, OBSTACLES};
use rescuesim_world::{Id, random};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct WorldModel {
    pub id: Id,
    pub common: Arc<Common>,
    position: DVec2,
    cell: Option<CellId>,
    memories: BTreeMap<String, Memory>,
    /// Where those that it remembers are.
    obstacles: BTreeMap<AreaId, BTreeMap<Id, Vec2>>,
}

impl WorldModel {
    pub(crate) fn new(id: Id, common: Arc<Common>) -> Self {
        let (memories, obstacles) = Default::default();
        Self { id, common, position: DVec2::ZERO, cell: None, memories, obstacles }
    }

    pub(crate) fn take_in(&mut self, now: &Perception) {
        self.position = now.position();
        self.cell = self.common.mesh.locate_in(self.position, now.area()).or(self.cell);
        for (table, rows) in now.sightings() {
            let memory = self.memories.entry(table.into()).or_default();
            rows.for_each(|row| memory.note(row));
        }
        self.forget_cleared_obstacles(now);
    }

    /// Those that would be in sight if they were still there.
    fn forget_cleared_obstacles(&mut self, now: &Perception) {
        let Some(memory) = self.memories.get_mut(OBSTACLES) else { return };
        for obstacle in now.seen(OBSTACLES) {
            let place = obstacle.value(OBSTACLE_POSITION);
            let area = AreaId(obstacle.value(OBSTACLE_AREA));
            self.obstacles.entry(area).or_default().insert(obstacle.id(), place);
        }
        let near_m = self.common.briefing.sight_range_m / 2.0;
        for area in now.seen(AREAS).filter_map(|row| self.common.map.area(AreaId(row.id().0))) {
            let Some(known) = self.obstacles.get_mut(&area.id) else { continue };
            known.retain(|&id, place| {
                let is_near = place.as_dvec2().distance(self.position) < near_m;
                !((area.kind == AreaKind::Road || is_near)
                    && memory.forget_if_before(id, now.time_s))
            });
        }
    }

    /// Every row of a table that the agent has ever seen, as it last saw it, in order of id, but for
    /// obstacles that it has found gone.
    pub fn remembered(&self, table: &str) -> impl Iterator<Item = Row<'_>> {
        self.memories.get(table).into_iter().flat_map(Memory::rows)
    }

    /// The agent's own random numbers. They follow from the run's seed, so that runs repeat.
    pub fn random_stream(&self) -> random::Stream {
        random::stream(self.common.briefing.seed, "agent", self.id.0.into())
    }

    /// The cell of the navigation mesh that the agent stands in.
    pub fn cell(&self) -> Option<CellId> {
        self.cell
    }

    /// Whether it could walk into an area if there were no obstacles.
    pub fn can_reach(&self, area: AreaId) -> bool {
        self.cell.is_some_and(|here| self.common.is_joined(here, area))
    }

    /// The points of the shortest way to a point, if there were no obstacles; `None` if there is
    /// no way. Where areas lie over one another, it leads to the one nearest to the agent's level.
    pub fn path_to(&self, target: DVec2) -> Option<Vec<DVec2>> {
        self.cheapest_path_to(target, |_| 1.0)
    }

    /// The areas along that way, for [`command::move_through`](crate::command::move_through).
    pub fn areas_to(&self, target: DVec2) -> Option<Vec<AreaId>> {
        let (mesh, here) = (&self.common.mesh, self.cell?);
        let end = self.common.locate_from(here, target)?;
        mesh.areas_between((here, self.position), (end, target))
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
            (self.common.locate_from(here, target)?, target),
            cost_factor,
        )
    }
}
