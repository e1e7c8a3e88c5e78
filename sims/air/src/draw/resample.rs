//! Adds tiles to a grid whose cells have another width.

use super::grid::Grid;
use super::stamp::{SIDE, largest};
use glam::{IVec2, ivec2};
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile, TileKey, Tiles};
use std::array;

/// For each cell of one tile that counts along an axis, its weights in the cells of another.
type Weights = Vec<(usize, [f32; TILE_SIDE])>;

/// Wider cells are interpolated, and narrower ones averaged.
pub fn add_resampled(sums: &mut Tiles, grid: &Grid, tiles: &Tiles, cell_m: f64) {
    let ratio = cell_m / grid.cell_m;
    let [first, last] = grid.tile_range();
    for (key, tile) in tiles {
        let place = ivec2(key.x, key.y);
        let tile_at = |cells: f64| {
            (((place * SIDE).as_dvec2() + cells) * ratio / f64::from(SIDE)).floor().as_ivec2()
        };
        let (from, to): (IVec2, IVec2) =
            (tile_at(-0.5).max(first), tile_at(f64::from(SIDE) + 0.5).min(last));
        let columns: Vec<_> = (from.x..=to.x).map(|x| (x, weights(place.x, x, ratio))).collect();
        for y in from.y..=to.y {
            let rows = weights(place.y, y, ratio);
            for (x, columns) in &columns {
                let used = rows.iter().map(|&(row, _)| {
                    columns
                        .first()
                        .zip(columns.last())
                        .map_or(0.0, |(first, last)| largest(&tile[row][first.0..=last.0]))
                });
                if used.fold(0.0, f32::max) > grid.faintest() {
                    add(
                        sums.entry(TileKey { x: *x, y, ..*key }).or_default(),
                        tile,
                        columns,
                        &rows,
                    );
                }
            }
        }
    }
}

/// `ratio` is the width of the cells that are read over that of those that are written.
fn weights(from_tile: i32, to_tile: i32, ratio: f64) -> Weights {
    let of_cell = |cell: usize| {
        let middle =
            (f64::from(from_tile * SIDE) + cell as f64 + 0.5) * ratio - f64::from(to_tile * SIDE);
        let weight = |to: usize| {
            let gap = (to as f64 + 0.5 - middle).abs();
            let share = if ratio > 1.0 {
                1.0 - gap / ratio
            } else {
                ((1.0 + ratio) / 2.0 - gap).min(ratio)
            };
            share.max(0.0) as f32
        };
        let is_near = (-ratio - 0.5..f64::from(SIDE) + ratio + 0.5).contains(&middle);
        is_near.then(|| (cell, array::from_fn(weight)))
    };
    (0..TILE_SIDE).filter_map(of_cell).collect()
}

fn add(sums: &mut Tile, tile: &Tile, columns: &Weights, rows: &Weights) {
    for (row, row_weights) in rows {
        let mut stretched = [0.0; TILE_SIDE];
        for (column, weights) in columns {
            stretched
                .iter_mut()
                .zip(weights)
                .for_each(|(sum, weight)| *sum += weight * tile[*row][*column]);
        }
        for (sums, &weight) in sums.iter_mut().zip(row_weights).filter(|(_, weight)| **weight > 0.0)
        {
            sums.iter_mut().zip(stretched).for_each(|(sum, value)| *sum += weight * value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec2;
    use rescuesim_sim_sdk::geometry::Bounds;

    #[test]
    fn the_mass_is_kept_on_cells_of_any_width() {
        let tile: Tile = array::from_fn(|y| array::from_fn(|x| (1 + x + 3 * y) as f32));
        let tiles = Tiles::from([(TileKey { z: 0, y: -1, x: 2 }, Box::new(tile))]);
        let mass = |tiles: &Tiles, cell_m: f64| {
            let values = tiles.values().flat_map(|tile| tile.as_flattened());
            values.map(|&value| f64::from(value)).sum::<f64>() * cell_m * cell_m
        };
        for cell_m in [0.5, 3.0, 8.0, 11.0, 200.0] {
            let map = Bounds { min: DVec2::splat(-500.0), max: DVec2::splat(500.0) };
            let grid =
                Grid { cell_m, widening: 0.0, heights_m: vec![1.5], bits: 9, cut_off: 1e-6, map };
            let mut sums = Tiles::new();
            add_resampled(&mut sums, &grid, &tiles, 8.0);
            assert!((mass(&sums, cell_m) / mass(&tiles, 8.0) - 1.0).abs() < 0.005, "{cell_m}");
        }
    }
}
