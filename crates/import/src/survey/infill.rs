//! The ground where it was not seen: under roofs and crowns, and in gaps.

use super::grid::{Grid, SIDES};
use glam::DVec2;

/// Enough for a plane to come out under a hall some 200 cells wide.
const SWEEPS: usize = 200;
const OVER_RELAXATION: f32 = 1.9;

/// Gives each NaN a height. Where `is_wanted`, that settles at the mean of its neighbours'.
pub fn fill(grid: &Grid, heights: Vec<f32>, is_wanted: impl Fn(usize) -> bool) -> Vec<f32> {
    let holes = (0..grid.count()).filter(|&cell| heights[cell].is_nan() && is_wanted(cell));
    let with_sides =
        |cell: usize| (cell, SIDES.map(|side| grid.beside(cell, side).unwrap_or(cell) as u32));
    let holes = Vec::from_iter(holes.map(with_sides));
    // This first guess is a few decimetres off under a large roof.
    let mut heights = grid.raster(heights).into_relief(DVec2::ZERO).heights;
    for (cell, sides) in std::iter::repeat_n(&holes, SWEEPS).flatten() {
        let rise: f32 = sides.iter().map(|&side| heights[side as usize] - heights[*cell]).sum();
        heights[*cell] += OVER_RELAXATION * rise / 4.0;
    }
    heights
}
