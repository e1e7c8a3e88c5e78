//! One puff on a grid, as the product of a bell along x and a bell along y.

use libm::exp;
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile};
use std::{collections::BTreeMap, f64::consts::TAU};

pub const SIDE: i32 = TILE_SIDE as i32;

/// A puff's share in each cell along one axis, tile by tile.
pub struct Shares {
    pub first_tile: i32,
    pub tiles: Vec<[f32; TILE_SIDE]>,
    /// The largest share in each tile.
    peaks: Vec<f32>,
}

/// A puff on the grid: a cell's value is its two shares times the amount for its height.
pub struct Stamp {
    pub x: Shares,
    pub y: Shares,
    pub amounts: Vec<f32>,
}

/// The tiles of one height and one y, by x.
pub type Strip = BTreeMap<i32, Box<Tile>>;

impl Shares {
    /// Lengths are in cells, from the centre of cell 0. `None` if it misses the given tiles.
    pub fn new(
        centre: f64,
        sigma: f64,
        reach: f64,
        first_tile: i32,
        last_tile: i32,
    ) -> Option<Self> {
        let first = ((centre - reach).ceil() as i32).max(first_tile * SIDE);
        let last = ((centre + reach).floor() as i32).min(last_tile * SIDE + SIDE - 1);
        if first > last {
            return None;
        }
        let falloff = -0.5 / (sigma * sigma);
        let bell = |offset: f64| exp(falloff * offset * offset);
        // A narrow bell is scaled by its own sum, so that the cells hold exactly its mass.
        let total = match sigma < 1.0 {
            true => (-6..=6).map(|cell| bell(centre.round() + f64::from(cell) - centre)).sum(),
            false => TAU.sqrt() * sigma,
        };
        let first_tile = first.div_euclid(SIDE);
        let mut tiles = vec![[0.0; TILE_SIDE]; (last.div_euclid(SIDE) - first_tile + 1) as usize];
        let cells = &mut tiles.as_flattened_mut()[first.rem_euclid(SIDE) as usize..];
        // The ratio of neighbours on a bell changes by a constant factor, which saves an exp a cell.
        let offset = f64::from(first) - centre;
        let (mut share, mut ratio) = (bell(offset) / total, exp(falloff * (2.0 * offset + 1.0)));
        let narrowing = exp(2.0 * falloff);
        for cell in &mut cells[..=(last - first) as usize] {
            *cell = share as f32;
            (share, ratio) = (share * ratio, ratio * narrowing);
        }
        Some(Self { first_tile, peaks: tiles.iter().map(|tile| largest(tile)).collect(), tiles })
    }
}

impl Stamp {
    pub fn add_to(&self, strip: &mut Strip, z: u32, y: i32, faintest: f32) {
        let row = (y - self.y.first_tile) as usize;
        let Some(y_shares) = self.y.tiles.get(row) else { return };
        let amount = self.amounts[z as usize];
        let (y_amounts, y_peak) =
            (y_shares.map(|share| share * amount), self.y.peaks[row] * amount);
        for ((x, x_shares), x_peak) in (self.x.first_tile..).zip(&self.x.tiles).zip(&self.x.peaks) {
            if x_peak * y_peak >= faintest {
                add_product(strip.entry(x).or_default(), *x_shares, y_amounts);
            }
        }
    }
}

fn add_product(tile: &mut Tile, x: [f32; TILE_SIDE], y: [f32; TILE_SIDE]) {
    for (row, y) in tile.iter_mut().zip(y) {
        for (cell, x) in row.iter_mut().zip(x) {
            *cell += x * y;
        }
    }
}

/// Of numbers that are not negative, whose bits sort as they do.
#[inline(always)]
pub fn largest(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().fold(0, |most, value| most.max(value.to_bits() as i32)) as u32)
}
