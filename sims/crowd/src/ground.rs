//! The map as walkers need it: cells, and the exits and refuges that go with each.

use crate::buildings::Buildings;
use crate::walker::Walker;
use crate::ways::memo::TollMemo;
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::{bail, ensure};
use rescuesim_sim_sdk::geometry::{
    Area, AreaId, Bounds, CellId, Exit, Map, Mesher, NavMesh, Segment, Target, Travel,
};
use rescuesim_sim_sdk::settings::Moves;
use rescuesim_sim_sdk::world::standard::shape_of;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// No step is longer, so a step can only enter the exits that are listed for its first cell.
pub const LONGEST_STEP_M: f32 = 10.0;
/// Beyond this, a published position could be rounded into a wall.
const MAX_EXTENT_M: f64 = 100_000.0;
const MAX_HEIGHT_M: f64 = 10_000.0;
/// Somebody this near to an exit's edge is in it.
const ON_EDGE_M: f64 = 1e-4;
/// How far into a refuge people aim.
const THRESHOLD_M: f64 = 0.3;
/// Somebody who is no deeper in an obstacle steps out of it.
pub const WRIGGLE_M: f64 = 0.3;

/// Their outlines, by area.
pub type Obstacles = BTreeMap<AreaId, Vec<Vec<Vec2>>>;

pub struct Ground {
    pub map: Map,
    pub bounds: Bounds,
    buildings: Buildings,
    /// What the obstacles leave, and the same without them.
    pub mesh: Arc<NavMesh>,
    pub clear_mesh: Arc<NavMesh>,
    mesher: Mesher,
    obstacles: Obstacles,
    floors: Vec<Floor>,
    /// As goals they are numbered on from the exits.
    pub refuges: Vec<AreaId>,
    pub hill_tolls: TollMemo,
}

/// What goes with one cell.
pub struct Floor {
    /// Of the floor's plane at the origin.
    z_m: f64,
    pub slope: DVec2,
    pub lies_on_terrain: bool,
    pub height_m: f32,
    /// What its weight adds to each metre, beyond the lightest area of the map.
    pub surcharge: f64,
    pub one_way: Option<DVec2>,
    /// The row in the table `buildings` of the one that it is in.
    pub building: Option<u32>,
    /// The number of its refuge as a goal, or 0.
    refuge: u32,
    /// The indices of the exits within a step of it.
    exits: Vec<u32>,
}

impl Floor {
    pub fn z_at(&self, point: DVec2) -> f32 {
        (self.z_m + self.slope.dot(point)) as f32
    }

    pub fn is_sloping(&self) -> bool {
        self.slope != DVec2::ZERO
    }
}

impl Ground {
    pub fn new(map: Map, travel: Travel) -> Result<Self> {
        let bounds @ Bounds { min, max } = map.bounds();
        ensure!(
            map.areas.is_empty() || min.abs().max(max.abs()).max_element() <= MAX_EXTENT_M,
            "the map reaches more than {MAX_EXTENT_M} m from its origin: use a part of it"
        );
        if let Some(area) = map.areas.iter().find(|area| area.floor_z.abs() > MAX_HEIGHT_M) {
            let (id, z_m) = (area.id.0, area.floor_z);
            bail!(
                "area {id} is at a height of {z_m} m: keep within {MAX_HEIGHT_M} m of the ground"
            );
        }
        let mut mesher = Mesher::for_travel(&map, travel)?;
        let mesh = Arc::new(mesher.mesh());
        let refuges =
            Vec::from_iter(map.areas.iter().filter(|area| area.refuge).map(|area| area.id));
        let buildings = Buildings::of(&map);
        let (floors, obstacles) = (floors(&map, &mesh, &refuges, &buildings), BTreeMap::new());
        Ok(Self {
            clear_mesh: mesh.clone(),
            mesh,
            map,
            bounds,
            buildings,
            mesher,
            floors,
            obstacles,
            refuges,
            hill_tolls: TollMemo::default(),
        })
    }

    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    /// Returns the mesh that the new obstacles have replaced, if they differ from the old ones.
    pub fn obstruct(&mut self, obstacles: Obstacles) -> Option<Arc<NavMesh>> {
        let before = std::mem::replace(&mut self.obstacles, obstacles);
        let ids = before.keys().chain(self.obstacles.keys());
        let changed: BTreeSet<_> =
            ids.filter(|id| before.get(id) != self.obstacles.get(id)).collect();
        for area in changed.iter().filter_map(|&&id| self.map.area(id)) {
            let outlines = self.obstacles.get(&area.id).into_iter().flatten();
            self.mesher.obstruct(area, &Vec::from_iter(outlines.map(|ring| shape_of(ring))));
        }
        (!changed.is_empty()).then(|| {
            let mesh = Arc::new(self.mesher.mesh());
            self.floors = floors(&self.map, &mesh, &self.refuges, &self.buildings);
            std::mem::replace(&mut self.mesh, mesh)
        })
    }

    /// Where a body at this point of an area stands; `None` if it is caught in an obstacle.
    pub fn footing(&self, point: DVec2, area: AreaId) -> Option<(CellId, DVec2)> {
        self.mesh.nearest_in(point, area, WRIGGLE_M)
    }

    /// Puts a body on a spot. A swimmer keeps its depth.
    #[inline]
    pub fn place(&self, walker: &mut Walker, (cell, position): (CellId, DVec2)) {
        let floor = self.floor(cell);
        (walker.cell, walker.position, walker.is_on_slope) = (cell, position, floor.is_sloping());
        if walker.build.moves != Moves::Swims {
            walker.z_m = floor.z_at(position);
        }
    }

    pub fn area(&self, cell: CellId) -> &Area {
        self.map.area(self.mesh.area_of(cell)).expect("the mesh is the map's")
    }

    pub fn floor(&self, cell: CellId) -> &Floor {
        &self.floors[cell.0 as usize]
    }

    pub fn building_count(&self) -> usize {
        self.buildings.ids.len()
    }

    pub fn building(&self, row: usize) -> &Area {
        self.map.area(self.buildings.ids[row]).expect("they are the map's")
    }

    pub fn exit_count(&self) -> usize {
        self.map.exits.len()
    }

    /// Where to walk to for the number of an exit or a refuge, or for 0, which is any.
    pub fn targets(&self, goal: u32) -> Vec<Target> {
        let mut targets = Vec::new();
        for (exit, _) in self.map.exits.iter().zip(1..).filter(|&(_, number)| serves(number, goal))
        {
            for cell in self.mesh.cells_touching(&exit.shape, exit.level) {
                let edges = exit.shape.edges().filter_map(|edge| self.mesh.clip(cell, edge, 1e-7));
                let before = targets.len();
                targets.extend(edges.map(|segment| Target { cell, segment }));
                if targets.len() == before {
                    targets.extend(self.thresholds(cell, |_| true));
                    targets.push(Target::point(cell, self.mesh.middle(cell)));
                }
            }
        }
        for cell in self.mesh.cells().filter(|&cell| self.is_refuge(cell, goal)) {
            targets.extend(self.thresholds(cell, |outside| !self.is_refuge(outside, goal)));
        }
        targets
    }

    fn is_refuge(&self, cell: CellId, goal: u32) -> bool {
        self.floor(cell).refuge != 0 && serves(self.floor(cell).refuge, goal)
    }

    /// Lines just inside a cell, at its openings to some others.
    fn thresholds(
        &self,
        cell: CellId,
        to: impl Fn(CellId) -> bool,
    ) -> impl Iterator<Item = Target> {
        let middle = self.mesh.middle(cell);
        let sides = self.mesh.sides_of(cell).iter();
        sides.filter(move |side| self.mesh.beyond(side).is_some_and(&to)).map(move |side| {
            let share = (THRESHOLD_M / side.segment.nearest_to(middle).distance(middle)).min(0.5);
            let [from, to] =
                [side.segment.from, side.segment.to].map(|end| end.lerp(middle, share));
            Target { cell, segment: Segment { from, to } }
        })
    }

    fn exits_near(&self, cell: CellId, goal: u32) -> impl Iterator<Item = &Exit> {
        let indices = self.floor(cell).exits.iter().filter(move |&&index| serves(index + 1, goal));
        indices.map(|&index| &self.map.exits[index as usize])
    }

    pub fn is_at_goal(&self, cell: CellId, point: DVec2, goal: u32) -> bool {
        let is_in = |exit: &Exit| {
            exit.level == self.mesh.level_of(cell)
                && (exit.shape.contains(point) || distance_to_edge_m(exit, point) < ON_EDGE_M)
        };
        self.is_refuge(cell, goal) || self.exits_near(cell, goal).any(is_in)
    }

    /// The point at which a step between two cells first crosses into an exit of the goal.
    pub fn entry(&self, cells: [CellId; 2], step: Segment, goal: u32) -> Option<DVec2> {
        let levels = cells.map(|cell| self.mesh.level_of(cell));
        let exits = self.exits_near(cells[0], goal).filter(|exit| levels.contains(&exit.level));
        let shares = exits.flat_map(|exit| exit.shape.edges()).filter_map(|e| step.crossing(&e));
        shares.min_by(f64::total_cmp).map(|share| step.from.lerp(step.to, share))
    }

    /// How far one can go from a point without leaving the cell or crossing an exit's edge.
    pub fn slack_m(&self, cell: CellId, point: DVec2, goal: u32) -> f32 {
        let sides = self.mesh.sides_of(cell).iter();
        let squares = sides.map(|side| side.segment.nearest_to(point).distance_squared(point));
        let to_exits = self.exits_near(cell, goal).map(|exit| distance_to_edge_m(exit, point));
        // A little less, for the rounding of the steps that are taken off it.
        to_exits.fold(squares.fold(f64::INFINITY, f64::min).sqrt(), f64::min) as f32 * 0.99
    }
}

fn floors(map: &Map, mesh: &NavMesh, refuges: &[AreaId], buildings: &Buildings) -> Vec<Floor> {
    let lightest = map.areas.iter().map(|area| area.weight).fold(f64::INFINITY, f64::min);
    let number = |index: usize| (map.exits.len() + 1 + index) as u32;
    let floor = |(cell, area): (CellId, &Area)| Floor {
        building: buildings.row_at(area, || mesh.middle(cell)),
        z_m: area.floor_at(DVec2::ZERO),
        slope: area.slope,
        lies_on_terrain: area.lies_on_terrain(),
        height_m: area.height as f32,
        surcharge: area.weight / lightest - 1.0,
        one_way: area.one_way,
        refuge: if area.refuge { refuges.binary_search(&area.id).map_or(0, number) } else { 0 },
        exits: Vec::new(),
    };
    let areas = mesh.cells().filter_map(|cell| Some((cell, map.area(mesh.area_of(cell))?)));
    let mut floors: Vec<Floor> = areas.map(floor).collect();
    for (exit, index) in map.exits.iter().zip(0..) {
        let near = mesh.cells_near(exit.shape.bounds().grown(LONGEST_STEP_M.into()));
        near.for_each(|cell| floors[cell.0 as usize].exits.push(index));
    }
    floors
}

fn serves(number: u32, goal: u32) -> bool {
    goal == 0 || goal == number
}

fn distance_to_edge_m(exit: &Exit, point: DVec2) -> f64 {
    exit.shape.nearest_on_edge(point).distance(point)
}
