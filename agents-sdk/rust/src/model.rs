//! What one agent knows: the map, what it has perceived so far, and how to get anywhere.

use crate::Perception;
use crate::rows::{Memory, Row, Seen};
use glam::{DVec2, Vec2};
use rescuesim_geometry::{Area, AreaId, AreaKind, CellId, Map, NavMesh};
use rescuesim_proto::{Briefing, Schema};
use rescuesim_wire::decode_map;
use rescuesim_world::standard::{AREAS, OBSTACLE_AREA, OBSTACLE_POSITION, OBSTACLES};
use rescuesim_world::{Id, random};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What every agent of a team is told before the run.
pub struct Common {
    pub map: Map,
    pub mesh: NavMesh,
    /// What agents can perceive and command.
    pub schema: Schema,
    /// Each agent of the team as it was then, in the order of `briefing.agents`.
    pub roster: Seen,
    /// The rest: the cycle's length, sight, channels and deadlines.
    pub briefing: Briefing,
    hearts: BTreeMap<AreaId, DVec2>,
}

impl Common {
    pub fn new(mut briefing: Briefing) -> anyhow::Result<Self> {
        let map = decode_map(briefing.map.take().as_ref())?;
        let (mesh, schema) = (NavMesh::new(&map)?, briefing.schema.take().unwrap_or_default());
        let roster = Seen::new(briefing.own.take().unwrap_or_default(), &schema, 0.0);
        let heart = |area: &Area| {
            let centroid = area.shape.centroid();
            let (cell, _) =
                mesh.nearest_in(centroid, area.id, area.shape.bounds().size().length())?;
            let is_roomy =
                mesh.contains(cell, centroid) && mesh.wall_clearance(cell, centroid, 1.0) > 0.5;
            Some((area.id, if is_roomy { centroid } else { mesh.middle(cell) }))
        };
        let hearts = map.areas.iter().filter_map(heart).collect();
        Ok(Self { map, mesh, schema, roster, briefing, hearts })
    }

    /// A place to walk to in an area: its centroid, unless that is outside or at a wall.
    pub fn heart_of(&self, area: AreaId) -> Option<DVec2> {
        self.hearts.get(&area).copied()
    }

    /// The shortest way between two points in the street, if there were no obstacles.
    pub fn path_between(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        let [from, to] = [from, to].map(|point| Some((self.mesh.locate(point, 0)?, point)));
        self.mesh.path(from?, to?, |_| 1.0)
    }

    /// A place just outside an area's first door.
    pub fn doorstep_of(&self, area: AreaId) -> Option<DVec2> {
        let door = self.map.area(area)?.edges().find(|edge| edge.neighbour.is_some())?;
        let middle = door.segment.from.midpoint(door.segment.to);
        let (cell, spot) = self.mesh.nearest_in(middle, door.neighbour?, 1.0)?;
        Some(spot.move_towards(self.mesh.middle(cell), 3.0))
    }

    /// The team's agents as they were at the start, in order of id.
    pub fn teammates(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.briefing.agents.len()).flat_map(|agent| self.roster.by(agent))
    }

    /// One of a command's limits that `standard.proto` names; `None` if the run lacks the command.
    pub fn limit(&self, command: &str, name: &str) -> Option<f64> {
        self.schema.commands.iter().find(|spec| spec.name == command)?.limits.get(name).copied()
    }
}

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

    /// The points of the shortest way to a point on the agent's level, if there were no
    /// obstacles; `None` if there is no way.
    pub fn path_to(&self, target: DVec2) -> Option<Vec<DVec2>> {
        self.cheapest_path_to(target, |_| 1.0)
    }

    /// The areas along that way, for [`command::move_through`](crate::command::move_through).
    pub fn areas_to(&self, target: DVec2) -> Option<Vec<AreaId>> {
        let (mesh, here) = (&self.common.mesh, self.cell?);
        let end = mesh.locate(target, mesh.level_of(here))?;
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
            (mesh.locate(target, mesh.level_of(here))?, target),
            cost_factor,
        )
    }
}
