//! Reads the sums of a nest: as tiles at given heights, and at sensors.

use super::cells::*;
use super::nest::Nest;
use super::town::Town;
use glam::{DVec3, IVec2};
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile, TileKey, Tiles};

/// The columns that a point reads in one nest, each with its weight.
pub struct Tap {
    columns: [(IVec2, f64); 4],
    height_m: f64,
}

impl Tap {
    /// It reads only those that no wall hides, if there are any.
    pub fn new(point: DVec3, nest: usize, town: &Town) -> Self {
        let mut columns = corners(point.truncate(), CELLS_M[nest]);
        let barriers_m = columns.map(|(cell, _)| {
            town.solids.barrier_m(point.truncate(), centre(cell, CELLS_M[nest])).max(point.z)
        });
        let lowest_m = barriers_m.into_iter().fold(f64::INFINITY, f64::min);
        for ((_, weight), barrier_m) in columns.iter_mut().zip(barriers_m) {
            *weight = if barrier_m > lowest_m { 0.0 } else { weight.max(1e-9) };
        }
        let total: f64 = columns.iter().map(|column| column.1).sum();
        Self { columns: columns.map(|(cell, weight)| (cell, weight / total)), height_m: point.z }
    }

    /// mg s/m3.
    pub fn read(&self, nest: &Nest) -> f64 {
        let in_column = |&(cell, weight): &(IVec2, f64)| {
            let (key, index) = Key::of(cell);
            let patch = nest.patches.get(&key)?;
            let at = |(level, share): (usize, f32)| {
                share * own_value(&patch.sums, level.max(patch.layout.floor(index)), index)
            };
            Some(
                weight
                    * f64::from(
                        levels_at(self.height_m, patch.sums.len())?.map(at).iter().sum::<f32>(),
                    ),
            )
        };
        self.columns.iter().filter_map(in_column).sum()
    }
}

fn own_value(tiles: &[Tile], level: usize, index: usize) -> f32 {
    tiles[level][index / WIDTH - RIM][index % WIDTH - RIM]
}

/// The two levels that a height is blended from, unless it is above them all.
fn levels_at(height_m: f64, levels: usize) -> Option<[(usize, f32); 2]> {
    let above = (1..levels).find(|&level| middle_m(level) >= height_m).unwrap_or(levels - 1);
    let share = (height_m - middle_m(above - 1)) / (middle_m(above) - middle_m(above - 1));
    let share = share.clamp(0.0, 1.0) as f32;
    (height_m <= TOPS_M[levels - 1]).then_some([(above - 1, 1.0 - share), (above, share)])
}

/// The sums at each height, times a factor. A solid cell gets the air that is next to it, so
/// that a reader who interpolates finds no less gas beside a wall.
pub fn sums(nest: &Nest, heights_m: &[f64], factor: f64) -> Tiles {
    let mut tiles = Tiles::new();
    for (&key, patch) in &nest.patches {
        let beside = |side| nest.patches.get(&key.beside(side)).map(|other| other.sums.as_slice());
        let around = Around { own: &patch.sums, sides: SIDES.map(beside) };
        for (z, &height_m) in (0..).zip(heights_m) {
            let levels = levels_at(height_m, patch.sums.len()).into_iter().flatten();
            for (level, share) in levels.filter(|level| level.1 > 0.0) {
                let (plane, share) = (around.plane(level), share * factor as f32);
                let is_open = |&cell: &usize| patch.layout.floor(cell) <= level;
                let filled = |cell: usize| {
                    let open = [cell - 1, cell + 1, cell - WIDTH, cell + WIDTH]
                        .into_iter()
                        .filter(is_open);
                    match open
                        .fold((0.0, 0.0), |(sum, count), other| (sum + plane[other], count + 1.0))
                    {
                        (_, 0.0) => own_value(&patch.sums, patch.layout.floor(cell), cell),
                        (sum, count) => sum / count,
                    }
                };
                let tile = tiles.entry(TileKey { z, y: key.y, x: key.x }).or_default();
                for (at, value) in tile.as_flattened_mut().iter_mut().enumerate() {
                    let cell = index(at % TILE_SIDE, at / TILE_SIDE);
                    *value += share * if is_open(&cell) { plane[cell] } else { filled(cell) };
                }
            }
        }
    }
    tiles
}

impl Nest {
    /// `counted` is the share of a column that counts.
    pub fn mass_mg(&self, counted: impl Fn(IVec2) -> f64) -> f64 {
        let in_tile = |(key, tiles): (&Key, &Vec<Tile>)| {
            let mut columns = [0.0; TILE_SIDE * TILE_SIDE];
            for (level, tile) in tiles.iter().enumerate() {
                let thickness_m = thickness_m(level);
                for (sum, &value) in columns.iter_mut().zip(tile.as_flattened()) {
                    *sum += f64::from(value) * thickness_m;
                }
            }
            let cell = |at: usize| key.cell(index(at % TILE_SIDE, at / TILE_SIDE));
            columns.iter().enumerate().map(|(at, mass)| mass * counted(cell(at))).sum::<f64>()
        };
        self.contents.gas.iter().map(in_tile).sum::<f64>()
            * CELLS_M[self.index]
            * CELLS_M[self.index]
    }
}
