//! What is paved on each level, and the water that is left beside it.

use super::access::Access;
use super::blocks::Block;
use super::doors::{WallId, apron};
use super::lines::Lines;
use super::ramps::Ramp;
use super::shapes::{sound, thinned, thinned_line};
use crate::features::Street;
use rayon::prelude::*;
use rescuesim_geometry::{Bounds, Polygon, overlay};
use std::collections::BTreeMap;

/// A narrower verge between two streets is paved, as between a road and its pavement.
const WIDEST_VERGE_M: f64 = 2.0;
const FLATNESS_M: f64 = 0.1;
const PATH_M: f64 = 2.4;
const SMALLEST_WATER_M2: f64 = 2.0;

pub struct Sheets {
    /// By level. It still runs under buildings and ramps.
    paved: BTreeMap<i32, Vec<Polygon>>,
    pub waters: Vec<Polygon>,
    window: Bounds,
}

impl Sheets {
    pub fn new(
        streets: &[Street],
        grounds: &[Polygon],
        waters: &[Polygon],
        ramps: &[Ramp],
        blocks: &[Block],
        window: Bounds,
    ) -> Self {
        let inside = |all: &[Polygon]| Vec::from_iter(all.iter().flat_map(|it| sound(it, window)));
        let mut by_level = BTreeMap::from([(0, Vec::new())]);
        streets.iter().for_each(|it| by_level.entry(it.level).or_default().push(it));
        let pave = |(level, streets): (i32, Vec<&Street>)| (level, inside(&surface(&streets)));
        let mut paved: BTreeMap<_, _> = by_level.into_iter().map(pave).collect();
        for (level, end) in ramps.iter().flat_map(Ramp::ends) {
            paved.entry(level).or_default().extend(sound(&apron(end), window));
        }

        // Streets win over water, as piers and fords do, and water wins over parks and squares.
        let (waters, ground) = (inside(waters), paved.entry(0).or_default());
        let dry = [&ground[..], &solids(0, blocks, ramps)].concat();
        ground.extend(overlay::difference(&inside(grounds), &waters));
        let mut waters = overlay::difference(&waters, &dry);
        waters.retain(|water| water.area_m2() >= SMALLEST_WATER_M2);
        Self { paved, waters, window }
    }

    pub fn levels(&self) -> impl Iterator<Item = i32> {
        self.paved.keys().copied()
    }

    /// The ground that people can stand on, to the left of its edges.
    pub fn open(&self, level: i32, blocks: &[Block], ramps: &[Ramp]) -> Vec<Polygon> {
        let mut obstacles = solids(level, blocks, ramps);
        obstacles.extend(self.waters.iter().filter(|_| level == 0).cloned());
        // In one step, an edge that is paved over would still put a corner into a door.
        overlay::difference(&overlay::union(&self.paved[&level]), &obstacles)
    }

    /// All that a path must not cross. The walls of blocks say which they are.
    pub fn walls(&self, blocks: &[Block], ramps: &[Ramp]) -> Lines<Option<WallId>> {
        let own = blocks.iter().enumerate().flat_map(|(block, Block { area, .. })| {
            let edges = area.shape.edges().enumerate();
            edges.map(move |(edge, wall)| (wall, Some(WallId { block, edge })))
        });
        let mut others = solids(0, &[], ramps);
        others.push(Polygon::rectangle(self.window.min, self.window.max));
        let others = others.iter().chain(&self.waters).flat_map(Polygon::edges);
        Lines::new(own.chain(others.map(|wall| (wall, None))))
    }

    pub fn pave(&mut self, access: &Access) {
        let paths = access.paths.iter().flat_map(|path| overlay::stroke(path, PATH_M));
        let outer_doors = access.doors.iter().filter(|door| door.beyond.is_none());
        let shapes = paths.chain(outer_doors.map(|door| apron(door.opening)));
        self.paved.entry(0).or_default().extend(shapes.flat_map(|it| sound(&it, self.window)));
    }
}

fn surface(streets: &[&Street]) -> Vec<Polygon> {
    let band = |it: &&Street| {
        overlay::stroke(&thinned_line(&it.line, FLATNESS_M), it.width_m + WIDEST_VERGE_M)
    };
    let widened = overlay::union(&streets.par_iter().flat_map_iter(band).collect::<Vec<_>>());
    let surface = overlay::offset(&widened, -WIDEST_VERGE_M / 2.0);
    surface.iter().map(|shape| thinned(shape, FLATNESS_M)).collect()
}

fn solids(level: i32, blocks: &[Block], ramps: &[Ramp]) -> Vec<Polygon> {
    let blocks = blocks.iter().filter(|_| level == 0).map(|block| block.area.shape.clone());
    let ramps = ramps.iter().filter(|ramp| ramp.levels.contains(&level));
    blocks.chain(ramps.map(|ramp| ramp.strip.shape())).collect()
}
