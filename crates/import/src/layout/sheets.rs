//! What is paved on each level, and the water that is left beside it.

use super::access::Access;
use super::blocks::Block;
use super::doors::{WallId, Walls, apron};
use super::lines::Lines;
use super::ramps::Ramp;
use super::shapes::{segments, sound, thinned, thinned_line};
use crate::features::Street;
use rayon::prelude::*;
use rescuesim_geometry::{AreaKind, Bounds, Boxes, Polygon, overlay};
use std::collections::BTreeMap;
use std::slice::from_ref;

/// A narrower verge is paved, between a street and another street, a square or a facade.
const WIDEST_VERGE_M: f64 = 2.5;
const FLATNESS_M: f64 = 0.1;
const WALL_M: f64 = 3.0 * FLATNESS_M;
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
        let waters = inside(waters);
        let grounds = overlay::difference(&inside(grounds), &waters);
        let buildings = blocks.iter().filter(|block| block.area.kind == AreaKind::Building);
        // A little inside the walls, so that rounding leaves no crack along them.
        let facades = buildings.flat_map(|it| overlay::offset(from_ref(&it.area.shape), -WALL_M));
        let beside: Vec<_> = facades.chain(grounds.iter().cloned()).collect();
        let pave = |(level, streets): (i32, Vec<&Street>)| {
            (level, inside(&surface(&streets, if level == 0 { &beside } else { &[] }, window)))
        };
        let mut paved: BTreeMap<_, _> = by_level.into_par_iter().map(pave).collect();
        for (level, end) in ramps.iter().flat_map(Ramp::ends) {
            paved.entry(level).or_default().extend(sound(&apron(end), window));
        }

        // Streets win over water, as piers and fords do, and water wins over parks and squares.
        let ground = paved.entry(0).or_default();
        let dry = [&ground[..], &solids(0, blocks, ramps)].concat();
        ground.extend(grounds);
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

    pub fn walls(&self, blocks: &[Block], ramps: &[Ramp]) -> Walls {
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
        // A stroke cracks open at a bend that is all but straight.
        let paths = access.paths.iter().map(|path| thinned_line(path, FLATNESS_M / 2.0));
        let paths = paths.flat_map(|path| overlay::stroke(&path, PATH_M));
        let outer_doors = access.doors.iter().filter(|door| door.beyond.is_none());
        let shapes = paths.chain(outer_doors.map(|door| apron(door.opening)));
        self.paved.entry(0).or_default().extend(shapes.flat_map(|it| sound(&it, self.window)));
    }
}

/// The streets with their verges.
fn surface(streets: &[&Street], beside: &[Polygon], window: Bounds) -> Vec<Polygon> {
    let bands = |margin_m: f64| {
        let band = |it: &&Street| {
            overlay::stroke(&thinned_line(&it.line, FLATNESS_M), it.width_m + 2.0 * margin_m)
        };
        streets.par_iter().flat_map_iter(band).collect::<Vec<_>>()
    };
    let reaches = streets.iter().flat_map(|street| {
        let margin_m = street.width_m / 2.0 + WIDEST_VERGE_M;
        segments(&street.line).map(move |it| Bounds::around([it.from, it.to]).grown(margin_m))
    });
    let reaches = Boxes::new(reaches);
    let near =
        beside.par_iter().filter(|it| reaches.meeting_unsorted(it.bounds()).next().is_some());

    // Widened by half a verge and then narrowed again, they stay joined across it.
    let half_m = WIDEST_VERGE_M / 2.0;
    let mut widened = bands(half_m);
    widened.par_extend(near.flat_map_iter(|shape| overlay::offset(from_ref(shape), half_m)));
    let all = window.grown(WIDEST_VERGE_M);
    let (closed, far) = rayon::join(
        || overlay::offset(&overlay::union(&widened), -half_m),
        || overlay::difference(&[Polygon::rectangle(all.min, all.max)], &bands(WIDEST_VERGE_M)),
    );
    overlay::difference(&closed, &far).iter().map(|shape| thinned(shape, FLATNESS_M)).collect()
}

fn solids(level: i32, blocks: &[Block], ramps: &[Ramp]) -> Vec<Polygon> {
    let blocks = blocks.iter().filter(|_| level == 0).map(|block| block.area.shape.clone());
    let ramps = ramps.iter().filter(|ramp| ramp.passes(level));
    blocks.chain(ramps.map(|ramp| ramp.strip.shape())).collect()
}
