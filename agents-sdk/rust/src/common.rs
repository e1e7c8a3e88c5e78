//! What every agent of a team knows from the start.

use crate::rows::{Row, Seen};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, Bounds, CellId, Map, NavMesh};
use rescuesim_proto::{Briefing, Schema};
use rescuesim_wire::decode_map;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// How far from an area to look for a street.
const STREET_M: f64 = 100.0;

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
    streets: BTreeMap<AreaId, OnceLock<Option<(DVec2, f64)>>>,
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
        let streets = map.areas.iter().map(|area| (area.id, OnceLock::new())).collect();
        Ok(Self { map, mesh, schema, roster, briefing, hearts, streets })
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

    /// The place on open ground that is nearest to an area's centroid, and how far that is.
    pub fn street_near(&self, area: AreaId) -> Option<(DVec2, f64)> {
        *self.streets.get(&area)?.get_or_init(|| {
            let middle = self.map.area(area)?.shape.centroid();
            let place = self.open_ground_near(middle, STREET_M)?;
            Some((place, place.distance(middle)))
        })
    }

    /// The point itself if it is on open ground, or else a step into the nearest open ground that
    /// lies about `reach_m` away at most.
    pub fn open_ground_near(&self, point: DVec2, reach_m: f64) -> Option<DVec2> {
        let is_open = |&cell: &CellId| {
            self.map.area(self.mesh.area_of(cell)).is_some_and(|a| a.kind.is_open_ground())
        };
        if self.mesh.cells_at(point).any(|cell| is_open(&cell)) {
            return Some(point);
        }
        let near = self.mesh.cells_near(Bounds { min: point, max: point }.grown(reach_m));
        let (cell, edge) = self.mesh.nearest_among(near.filter(is_open), point)?;
        Some(edge.move_towards(self.mesh.middle(cell), 1.0))
    }

    /// Whether the run has a gas or a pheromone of that name which this team can smell.
    pub fn can_smell(&self, layer: &str) -> bool {
        self.schema.layers.iter().any(|spec| spec.name == layer)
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
