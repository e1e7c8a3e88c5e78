//! Fills the holes of a grid smoothly, in a time that grows as the grid does.

use crate::cells;
use glam::{IVec2, UVec2};
use rescuesim_geometry::Relief;

/// At each coarseness. The coarser grid has already given a wide hole its shape.
const SWEEPS: usize = 8;

/// A hole takes its height from a grid half as fine, and then settles at the mean of its neighbours.
pub fn fill(grid: &mut Relief) {
    let size = grid.size();
    let index = |cell: UVec2| (cell.y * size.x + cell.x) as usize;
    let holes = Vec::from_iter(cells(size).filter(|&cell| grid.heights[index(cell)].is_nan()));
    if holes.is_empty() || size == UVec2::ONE {
        return;
    }
    let half = (size + 1) / 2;
    let square = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
    let mut coarse = Relief {
        first: grid.first + grid.cell_m / 2.0,
        cell_m: 2.0 * grid.cell_m,
        columns: half.x,
        heights: cells(half).map(|cell| mean_beside(grid, 2 * cell, square)).collect(),
    };
    fill(&mut coarse);
    for &hole in &holes {
        let point = grid.first + hole.as_dvec2() * grid.cell_m;
        grid.heights[index(hole)] = coarse.height_at(point) as f32;
    }
    for &hole in std::iter::repeat_n(&holes, SWEEPS).flatten() {
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        grid.heights[index(hole)] = mean_beside(grid, hole, sides);
    }
}

/// Of those cells at these offsets that have a height; NaN if none has.
fn mean_beside(grid: &Relief, cell: UVec2, offsets: [IVec2; 4]) -> f32 {
    let height = |offset: IVec2| {
        let cell = cell.checked_add_signed(offset).filter(|cell| cell.x < grid.columns)?;
        grid.heights.get((cell.y * grid.columns + cell.x) as usize).filter(|it| !it.is_nan())
    };
    let known = offsets.into_iter().filter_map(height);
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
    sum / count
}
