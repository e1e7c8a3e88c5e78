//! The bare ground, from classes where there are any and from shape elsewhere.

use super::grid::Grid;
use super::surface::Surface;
use super::voxels::Source;
use super::{infill, objects};
use glam::ivec2;
use rescuesim_raster::Raster;

/// Of the raster that simulators get.
const FINEST_RASTER_M: f64 = 1.0;

/// Its height in every cell, m. `None` if there is no ground at all.
pub fn find(surface: &Surface) -> Option<Vec<f32>> {
    let Surface { grid, columns, .. } = surface;
    let by_class = |cell: usize| {
        columns[cell].source == Source::ClassifiedCloud || !columns[cell].classed_ground.is_nan()
    };
    let objects = match (0..grid.count()).any(|it| columns[it].is_surveyed() && !by_class(it)) {
        true => objects::find(grid, &grid.map(|cell| columns[cell].low)),
        false => vec![true; grid.count()],
    };
    let heights = grid.map(|cell| match by_class(cell) {
        true => columns[cell].classed_ground,
        false if objects[cell] => f32::NAN,
        false => columns[cell].low,
    });
    let any = heights.iter().any(|height| !height.is_nan());
    any.then(|| infill::fill(grid, heights, |cell| columns[cell].is_surveyed()))
}

/// With holes where nothing was surveyed.
pub fn raster(grid: &Grid, ground: &[f32], surveyed: &[bool]) -> Raster {
    if grid.cell_m >= FINEST_RASTER_M {
        return grid.raster(grid.map(|it| if surveyed[it] { ground[it] } else { f32::NAN }));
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
    coarse.raster(coarse.map(mean))
}
