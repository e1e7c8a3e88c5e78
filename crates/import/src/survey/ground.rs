//! Finds the bare ground.
//!
//! A progressive morphological filter (Zhang et al. 2003; Pingel et al. 2013) marks what sticks out.
//! It misses very large halls and takes the tops off hills, so each smooth patch is then judged by
//! how it ends (Sithole and Vosselman 2005): a roof ends in walls, and a hilltop runs on into ground.

use super::grid::{Grid, SIDES};
use super::opening::open;
use super::regions;
use super::surface::Surface;
use super::voxels::Source;
use glam::{DVec2, IVec2, ivec2};
use rescuesim_raster::Raster;

/// What sticks out of a window by more than this, and `SLOPE` times its reach, is no ground.
const ROUGHNESS_M: f32 = 0.2;
const SLOPE: f32 = 0.15;
const WIDEST_REACH_M: f64 = 24.0;
/// The lowest that a building's wall is.
const STOREY_M: f32 = 2.5;
/// Loose earth rests at less than 45 degrees.
const STEEPEST: f32 = 1.0;
/// A smaller hump is a bush or a car.
const SMALLEST_HILL_M2: f64 = 50.0;
/// The share of a hilltop's rim that runs on into ground. A quarry's edge has half, and a roof that
/// leans on a hillside a quarter.
const LEAST_JOINED: f64 = 0.4;
/// How many cells past a patch's rim its drop is looked for, across shadows and parapets.
const LOOK: i32 = 3;
/// Of the raster that simulators get.
const FINEST_RASTER_M: f64 = 1.0;

/// Its height in every cell, m. `None` if there is no ground at all.
pub fn find(surface: &Surface) -> Option<Vec<f32>> {
    let Surface { grid, columns, .. } = surface;
    let by_class = |cell: usize| columns[cell].source == Source::ClassifiedCloud;
    let relief = Lowest { grid, heights: grid.map(|cell| columns[cell].low) };
    let by_shape = (0..grid.count()).any(|cell| columns[cell].is_surveyed() && !by_class(cell));
    let objects = if by_shape { relief.objects() } else { vec![true; grid.count()] };
    let heights = grid.map(|cell| match by_class(cell) {
        true => columns[cell].classed_ground,
        false if objects[cell] => f32::NAN,
        false => columns[cell].low,
    });
    let any = heights.iter().any(|height| !height.is_nan());
    any.then(|| to_raster(grid, heights).into_relief(DVec2::ZERO).heights)
}

/// With holes where nothing was surveyed.
pub fn raster(grid: &Grid, ground: &[f32], surveyed: &[bool]) -> Raster {
    if grid.cell_m >= FINEST_RASTER_M {
        return to_raster(grid, grid.map(|it| if surveyed[it] { ground[it] } else { f32::NAN }));
    }
    let coarse = grid.coarser();
    let mean = |cell| {
        let first = 2 * coarse.place(cell);
        let parts = (0..4).filter_map(|nth| grid.cell(first + ivec2(nth % 2, nth / 2)));
        let known = parts.filter(|&part| surveyed[part]);
        let (sum, count) =
            known.fold((0.0, 0.0), |(sum, count), it| (sum + ground[it], count + 1.0));
        sum / count
    };
    to_raster(&coarse, coarse.map(mean))
}

fn to_raster(grid: &Grid, heights: Vec<f32>) -> Raster {
    let cell_m = DVec2::splat(grid.cell_m);
    Raster { corner: grid.corner, cell_m, columns: grid.size.x as u32, heights }
}

/// The lowest surface in each cell.
struct Lowest<'a> {
    grid: &'a Grid,
    heights: Vec<f32>,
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
    fn objects(&self) -> Vec<bool> {
        let mut objects = self.sticking_out();
        let is_surveyed = |cell: usize| !self.heights[cell].is_nan();
        for (patch, rim) in self.patches(is_surveyed) {
            if 2 * rim.walls > rim.all {
                patch.into_iter().for_each(|cell| objects[cell] = true);
            }
        }
        // A scrap that lies apart has nothing to be compared with, and is mostly a treetop.
        let parts = Vec::from_iter(regions::of(self.grid, is_surveyed));
        let is_scrap = |part: &&Vec<usize>| self.grid.area_m2(part.len()) < SMALLEST_HILL_M2;
        if !parts.iter().all(|part| is_scrap(&part)) {
            parts.iter().filter(is_scrap).flatten().for_each(|&cell| objects[cell] = true);
        }
        let is_hilltop = |(patch, rim): &(Vec<usize>, Rim)| {
            self.grid.area_m2(patch.len()) >= SMALLEST_HILL_M2
                && rim.joined as f64 > LEAST_JOINED * (rim.joined + rim.drops) as f64
        };
        let hilltops = Vec::from_iter(self.patches(|cell| objects[cell]).filter(is_hilltop));
        hilltops.into_iter().flat_map(|(patch, _)| patch).for_each(|cell| objects[cell] = false);
        objects
    }

    fn sticking_out(&self) -> Vec<bool> {
        let mut objects = vec![false; self.grid.count()];
        let (mut last, mut reach) = (self.heights.clone(), 1);
        while reach <= self.grid.span(WIDEST_REACH_M) as usize {
            let opened = open(self.grid, &last, reach);
            let limit_m =
                STOREY_M.min(ROUGHNESS_M + SLOPE * reach as f32 * self.grid.cell_m as f32);
            for (object, (before, after)) in objects.iter_mut().zip(last.iter().zip(&opened)) {
                *object |= before - after > limit_m;
            }
            // 1, 2, 3, 4, 6, 8, 12 and so on.
            (last, reach) = (opened, reach + (1 << reach.ilog2().saturating_sub(1)));
        }
        objects
    }

    fn is_smooth(&self, from: usize, to: usize) -> bool {
        (self.heights[from] - self.heights[to]).abs() <= STEEPEST * self.grid.cell_m as f32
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
        let cell_m = self.grid.cell_m as f32;
        rim.drops += usize::from(depth_m > STEEPEST * cell_m);
        // A rock face of 75 degrees falls by less than four cells in one.
        rim.walls += usize::from(depth_m > STOREY_M && steepest_m > 4.0 * cell_m);
    }
}
