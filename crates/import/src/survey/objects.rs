//! Finds what stands on the ground.
//!
//! A progressive morphological filter (Zhang et al. 2003; Pingel et al. 2013) marks what sticks out.
//! It misses very large halls and takes the tops off hills, so each smooth patch is then judged by
//! how it ends (Sithole and Vosselman 2005): a roof ends in walls, and a hilltop runs on into ground.

use super::grid::{Grid, SIDES};
use super::{opening, regions};
use glam::IVec2;

/// What sticks out of a window by more than this, and `SLOPE` times its reach, is no ground.
const ROUGHNESS_M: f32 = 0.2;
const SLOPE: f32 = 0.15;
const WIDEST_REACH_M: f64 = 24.0;
/// The lowest that a building's wall is.
const STOREY_M: f32 = 2.5;
/// Loose earth rests at less than 45 degrees.
const STEEPEST: f32 = 1.0;
/// 76 degrees. The faces of quarries are less steep.
const WALL: f32 = 4.0;
/// A smaller hump is a bush or a car.
const SMALLEST_HILL_M2: f64 = 50.0;
/// The share of a hilltop's rim that runs on into ground. A quarry's edge has half, and a roof that
/// leans on a hillside a quarter.
const LEAST_JOINED: f64 = 0.4;
/// How many cells past a patch's rim its drop is looked for, across shadows and parapets.
const LOOK: i32 = 3;

/// Whether the lowest surface in each cell is something else than ground.
pub fn find(grid: &Grid, heights: &[f32]) -> Vec<bool> {
    let (mut objects, opened) = sticking_out(grid, heights);
    let reach = 2 * grid.span(WIDEST_REACH_M);
    let ranges = opening::range(grid, &opened, reach as usize);
    let cell_m = grid.cell_m as f32;
    let step = |cell: usize| (STEEPEST * cell_m + ranges[cell] / reach as f32).min(WALL * cell_m);
    let lowest = Lowest { grid, heights, steps_m: grid.map(step) };
    lowest.mark_halls(&mut objects);
    lowest.mark_scraps(&mut objects);
    lowest.spare_hilltops(&mut objects);
    grid.map(|cell| objects[cell] || lowest.is_pit(cell, &objects))
}

/// And the surface that is left without it.
fn sticking_out(grid: &Grid, heights: &[f32]) -> (Vec<bool>, Vec<f32>) {
    let mut objects = vec![false; grid.count()];
    let (mut last, mut reach) = (heights.to_vec(), 1);
    while reach <= grid.span(WIDEST_REACH_M) as usize {
        let opened = opening::open(grid, &last, reach);
        let limit_m = STOREY_M.min(ROUGHNESS_M + SLOPE * reach as f32 * grid.cell_m as f32);
        for (object, (before, after)) in objects.iter_mut().zip(last.iter().zip(&opened)) {
            *object |= before - after > limit_m;
        }
        // 1, 2, 3, 4, 6, 8, 12 and so on.
        (last, reach) = (opened, reach + (1 << reach.ilog2().saturating_sub(1)));
    }
    (objects, last)
}

struct Lowest<'a> {
    grid: &'a Grid,
    heights: &'a [f32],
    /// The most that ground rises from each cell to the next. It is more among mountains.
    steps_m: Vec<f32>,
}

/// How many sides of cells along a patch's rim there are of each kind.
#[derive(Default)]
struct Rim {
    all: usize,
    joined: usize,
    drops: usize,
    walls: usize,
}

impl Lowest<'_> {
    fn is_surveyed(&self, cell: usize) -> bool {
        !self.heights[cell].is_nan()
    }

    fn is_small(&self, cells: &[usize]) -> bool {
        self.grid.area_m2(cells.len()) < SMALLEST_HILL_M2
    }

    fn mark_halls(&self, objects: &mut [bool]) {
        let mut halls = vec![false; objects.len()];
        for (patch, rim) in self.patches(|cell| self.is_surveyed(cell)) {
            if 2 * rim.walls > rim.all && patch.iter().any(|&cell| !objects[cell]) {
                patch.into_iter().for_each(|cell| halls[cell] = true);
            }
        }
        // Cells that lie halfway up its walls are no ground either.
        regions::spread(self.grid, &mut halls, f64::from(LOOK) * self.grid.cell_m, |_| true);
        objects.iter_mut().zip(halls).for_each(|(object, is_hall)| *object |= is_hall);
    }

    /// A scrap that lies apart has nothing to be compared with, and is mostly a treetop.
    fn mark_scraps(&self, objects: &mut [bool]) {
        let parts = regions::of(self.grid, |cell| self.is_surveyed(cell));
        let (scraps, others): (Vec<_>, Vec<_>) = parts.partition(|part| self.is_small(part));
        if !others.is_empty() {
            scraps.into_iter().flatten().for_each(|cell| objects[cell] = true);
        }
    }

    fn spare_hilltops(&self, objects: &mut [bool]) {
        let is_hilltop = |(patch, rim): &(Vec<usize>, Rim)| {
            !self.is_small(patch)
                && rim.joined as f64 > LEAST_JOINED * (rim.joined + rim.drops) as f64
        };
        let hilltops = Vec::from_iter(self.patches(|cell| objects[cell]).filter(is_hilltop));
        hilltops.into_iter().flat_map(|(patch, _)| patch).for_each(|cell| objects[cell] = false);
    }

    /// One cell well below the open ground all round it is a false echo.
    fn is_pit(&self, cell: usize, objects: &[bool]) -> bool {
        let is_above = |&near: &usize| self.heights[near] - self.heights[cell] > self.steps_m[cell];
        self.grid.around(cell).filter(|&near| !objects[near]).filter(is_above).count() >= 7
    }

    fn is_smooth(&self, from: usize, to: usize) -> bool {
        (self.heights[from] - self.heights[to]).abs() <= self.steps_m[from].min(self.steps_m[to])
    }

    /// The members, in sets without a step inside.
    fn patches(&self, member: impl Fn(usize) -> bool) -> impl Iterator<Item = (Vec<usize>, Rim)> {
        let mut inside = vec![false; self.grid.count()];
        regions::split(self.grid, member, |from, to| self.is_smooth(from, to)).map(move |patch| {
            patch.iter().for_each(|&cell| inside[cell] = true);
            let mut rim = Rim::default();
            for (cell, side) in patch.iter().flat_map(|&cell| SIDES.map(|side| (cell, side))) {
                if !self.grid.beside(cell, side).is_some_and(|next| inside[next]) {
                    self.count_side(cell, side, &mut rim);
                }
            }
            patch.iter().for_each(|&cell| inside[cell] = false);
            (patch, rim)
        })
    }

    fn count_side(&self, cell: usize, side: IVec2, rim: &mut Rim) {
        rim.all += 1;
        if self.grid.beside(cell, side).is_some_and(|next| self.is_smooth(cell, next)) {
            rim.joined += 1;
            return;
        }
        let beyond = (1..=LOOK).filter_map(|steps| self.grid.beside(cell, steps * side));
        let (mut last, mut steepest_m) = (self.heights[cell], 0.0_f32);
        let mut depth_m = 0.0_f32;
        for height in beyond.map(|next| self.heights[next]).filter(|it| !it.is_nan()) {
            depth_m = depth_m.max(self.heights[cell] - height);
            (steepest_m, last) = (steepest_m.max(last - height), height);
        }
        rim.drops += usize::from(depth_m > self.steps_m[cell]);
        rim.walls += usize::from(depth_m > STOREY_M && steepest_m > WALL * self.grid.cell_m as f32);
    }
}
