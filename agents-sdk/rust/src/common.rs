//! What every agent of a team knows from the start.

use crate::Places;
use crate::rows::{Row, Seen};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, CellId, Map, NavMesh};
use rescuesim_proto::{Briefing, Schema};
use rescuesim_wire::decode_map;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// How far from an area to look for a street.
const STREET_M: f64 = 100.0;
const NEAR_STREET_M: f64 = 20.0;

pub struct Common {
    pub map: Map,
    pub mesh: NavMesh,
    /// What agents can perceive and command.
    pub schema: Schema,
    /// Each agent of the team as it was then, in the order of `briefing.agents`.
    pub roster: Seen,
    /// The rest: the cycle's length, sight, channels and deadlines.
    pub briefing: Briefing,
    /// Each by its [heart](Self::heart_of).
    pub buildings: Places,
    pub refuges: Places,
    hearts: BTreeMap<AreaId, (CellId, DVec2)>,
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
            Some((area.id, (cell, if is_roomy { centroid } else { mesh.middle(cell) })))
        };
        let hearts = BTreeMap::from_iter(map.areas.iter().filter_map(heart));
        let places = |is_wanted: fn(&&Area) -> bool| {
            let wanted = map.areas.iter().filter(is_wanted);
            wanted.filter_map(|area| Some((area.id, hearts.get(&area.id)?.1))).collect()
        };
        let (buildings, refuges) = (places(|a| a.kind == AreaKind::Building), places(|a| a.refuge));
        let streets = map.areas.iter().map(|area| (area.id, OnceLock::new())).collect();
        Ok(Self { map, mesh, schema, roster, briefing, buildings, refuges, hearts, streets })
    }

    /// A place to walk to in an area: its centroid, unless that is outside or at a wall.
    pub fn heart_of(&self, area: AreaId) -> Option<DVec2> {
        self.hearts.get(&area).map(|&(_, heart)| heart)
    }

    /// Whether walls leave a way from a cell to an area's heart.
    pub(crate) fn is_joined(&self, cell: CellId, area: AreaId) -> bool {
        let heart = self.hearts.get(&area);
        heart.is_some_and(|&(end, _)| self.mesh.component(end) == self.mesh.component(cell))
    }

    /// The cell that `move` takes a point to mean: of those that can be reached from `start`, the
    /// one nearest to its level.
    pub(crate) fn locate_from(&self, start: CellId, point: DVec2) -> Option<CellId> {
        let mesh = &self.mesh;
        let joined = mesh.cells_at(point).filter(|&c| mesh.component(c) == mesh.component(start));
        joined.min_by_key(|&cell| (mesh.level_of(cell).abs_diff(mesh.level_of(start)), cell))
    }

    /// The shortest way between two points in or near the street's level, if there were no obstacles.
    pub fn path_between(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        let mesh = &self.mesh;
        let start = mesh.cells_at(from).min_by_key(|&cell| (mesh.level_of(cell).abs(), cell))?;
        mesh.path((start, from), (self.locate_from(start, to)?, to), |_| 1.0)
    }

    /// The place on open ground that is nearest to an area's centroid, and how far that is.
    pub fn street_near(&self, area: AreaId) -> Option<(DVec2, f64)> {
        *self.streets.get(&area)?.get_or_init(|| {
            let middle = self.map.area(area)?.shape.centroid();
            // Looking far is dear, and most streets are near.
            let near = self.open_ground_near(middle, NEAR_STREET_M);
            let near = near.filter(|place| place.distance(middle) < NEAR_STREET_M - 1.0);
            let place = near.or_else(|| self.open_ground_near(middle, STREET_M))?;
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
