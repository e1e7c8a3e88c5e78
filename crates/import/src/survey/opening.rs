//! The opening of a grid of heights: the highest that a level square can be pushed up under it.

use super::grid::Grid;
use rayon::prelude::*;

/// The square reaches so many cells from its middle, which stays on cells that are not NaN.
pub fn open(grid: &Grid, heights: &[f32], reach: usize) -> Vec<f32> {
    let masked =
        |values: Vec<f32>| grid.map(|it| if heights[it].is_nan() { f32::NAN } else { values[it] });
    let eroded = masked(over_square(grid, heights, reach, f32::min));
    masked(over_square(grid, &eroded, reach, f32::max))
}

/// From the lowest to the highest within such a square.
pub fn range(grid: &Grid, heights: &[f32], reach: usize) -> Vec<f32> {
    let [low, high] = [f32::min, f32::max].map(|best| over_square(grid, heights, reach, best));
    grid.map(|cell| high[cell] - low[cell])
}

fn over_square(
    grid: &Grid,
    heights: &[f32],
    reach: usize,
    best: impl Fn(f32, f32) -> f32 + Sync + Copy,
) -> Vec<f32> {
    let turned = along_rows(heights, grid.size.x as usize, reach, best);
    along_rows(&turned, grid.size.y as usize, reach, best)
}

/// The best within reach along each row, in a time that does not grow with the reach (van Herk
/// 1992). The rows come back as columns.
fn along_rows(
    heights: &[f32],
    length: usize,
    reach: usize,
    best: impl Fn(f32, f32) -> f32 + Sync,
) -> Vec<f32> {
    let width = 2 * reach + 1;
    let slide = |row: &[f32]| {
        let margin = vec![f32::NAN; reach];
        let mut so_far = [&margin, row, &margin].concat();
        let mut to_come = so_far.clone();
        for (so_far, to_come) in so_far.chunks_mut(width).zip(to_come.chunks_mut(width)) {
            let last = so_far.len() - 1;
            for step in 1..=last {
                so_far[step] = best(so_far[step], so_far[step - 1]);
                to_come[last - step] = best(to_come[last - step], to_come[last - step + 1]);
            }
        }
        Vec::from_iter((0..length).map(|x| best(to_come[x], so_far[x + width - 1])))
    };
    let rows: Vec<_> = heights.par_chunks(length).map(slide).collect();
    let mut turned = vec![0.0; heights.len()];
    turned.par_chunks_mut(rows.len()).enumerate().for_each(|(x, column)| {
        column.iter_mut().zip(&rows).for_each(|(height, row)| *height = row[x]);
    });
    turned
}
