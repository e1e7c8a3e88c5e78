//! Draws puffs into sparse tiles.

use crate::puff::{Puff, REACH};
use glam::IVec2;
use libm::{exp, log};
use rayon::prelude::*;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile, TileKey, Tiles};
use std::{collections::BTreeMap, f64::consts::TAU};

pub const MG_PER_KG: f64 = 1e6;
const SIDE: i32 = TILE_SIDE as i32;
/// A puff is drawn out to where it adds this share of the cut-off, since many may overlap.
const FAINTEST_SHARE: f64 = 0.01;
/// Bounds the memory that stamps take.
const PUFFS_AT_ONCE: usize = 2048;

pub struct Grid {
    pub cell_m: f64,
    pub heights_m: Vec<f64>,
    /// Lower values are published as 0, mg/m3.
    pub cut_off: f64,
    /// Tiles that touch it are drawn.
    pub map: Bounds,
}

/// A puff's share in each cell along one axis, tile by tile.
struct Shares {
    first_tile: i32,
    tiles: Vec<[f32; TILE_SIDE]>,
    /// The largest share in each tile.
    peaks: Vec<f32>,
}

/// A puff on the grid: a cell's value is its two shares times the amount for its height.
struct Stamp {
    x: Shares,
    y: Shares,
    amounts: Vec<f32>,
}

/// The tiles of one height and one y, by x.
type Strip = BTreeMap<i32, Box<Tile>>;

impl Grid {
    /// The sigma of an even spread over one cell, which averaging over cells adds to every puff.
    pub fn blur_m(&self) -> f64 {
        self.cell_m / 12.0_f64.sqrt()
    }

    pub fn draw(&self, puffs: &[Puff]) -> Tiles {
        let mut strips: BTreeMap<(u32, i32), Strip> = BTreeMap::new();
        for puffs in puffs.chunks(PUFFS_AT_ONCE) {
            let stamps: Vec<Stamp> = puffs.iter().filter_map(|puff| self.stamp(puff)).collect();
            for stamp in &stamps {
                for (z, _) in (0..).zip(&stamp.amounts).filter(|(_, amount)| **amount > 0.0) {
                    for y in (stamp.y.first_tile..).take(stamp.y.tiles.len()) {
                        strips.entry((z, y)).or_default();
                    }
                }
            }
            // Each strip adds the stamps in their order, whichever thread it is on.
            let faintest = (self.cut_off * FAINTEST_SHARE) as f32;
            strips.par_iter_mut().for_each(|(&(z, y), strip)| {
                stamps.iter().for_each(|stamp| stamp.add_to(strip, z, y, faintest));
            });
        }
        let tiles = strips.into_iter().flat_map(|((z, y), strip)| {
            strip.into_iter().map(move |(x, tile)| (TileKey { z, y, x }, tile))
        });
        tiles.filter_map(|(key, tile)| Some((key, self.rounded(tile)?))).collect()
    }

    /// `None` if the puff is off the map or too faint.
    fn stamp(&self, puff: &Puff) -> Option<Stamp> {
        let variance_m2 = puff.sigma_m * puff.sigma_m + self.blur_m() * self.blur_m();
        let sigma = variance_m2.sqrt() / self.cell_m;
        let amount = |&height_m: &f64| {
            let amount = puff.mass_per_height(height_m) * MG_PER_KG / (self.cell_m * self.cell_m);
            // Far above any real value, and far enough below the largest f32 for sums to be finite.
            amount.min(1e24) as f32
        };
        let amounts: Vec<f32> = self.heights_m.iter().map(amount).collect();
        let peak = f64::from(largest(&amounts)) / (TAU * sigma * sigma);
        let above_faintest = peak / (self.cut_off * FAINTEST_SHARE);
        if above_faintest <= 1.0 {
            return None;
        }
        let reach = sigma * (2.0 * log(above_faintest)).sqrt().min(REACH) + 1.0;
        let [first, last] = [self.map.min, self.map.max]
            .map(|corner| (corner / self.cell_m).floor().as_ivec2().div_euclid(IVec2::splat(SIDE)));
        let centre = puff.centre.truncate() / self.cell_m - 0.5;
        let x = Shares::new(centre.x, sigma, reach, first.x, last.x)?;
        let y = Shares::new(centre.y, sigma, reach, first.y, last.y)?;
        Some(Stamp { x, y, amounts })
    }

    /// Keeps nine bits, nearly three digits, so that tiles compress and a steady plume's stay the
    /// same. `None` if nothing is above the cut-off.
    fn rounded(&self, mut tile: Box<Tile>) -> Option<Box<Tile>> {
        const DROPPED_BITS: u32 = f32::MANTISSA_DIGITS - 9;
        let (cut_off, mut any_bits) = (self.cut_off as f32, 0);
        for value in tile.as_flattened_mut() {
            let nearest = (value.to_bits() + (1 << (DROPPED_BITS - 1))) & (!0 << DROPPED_BITS);
            let bits = if *value < cut_off { 0 } else { nearest };
            *value = f32::from_bits(bits);
            any_bits |= bits;
        }
        (any_bits != 0).then_some(tile)
    }
}

impl Shares {
    /// Lengths are in cells, from the centre of cell 0. `None` if it misses the given tiles.
    fn new(centre: f64, sigma: f64, reach: f64, first_tile: i32, last_tile: i32) -> Option<Self> {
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
    fn add_to(&self, strip: &mut Strip, z: u32, y: i32, faintest: f32) {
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

fn largest(values: &[f32]) -> f32 {
    values.iter().copied().fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{DVec2, dvec3};

    #[test]
    fn cells_hold_the_mass_of_a_puff_of_any_width_wherever_it_is() {
        let map = Bounds { min: DVec2::splat(-300.0), max: DVec2::splat(300.0) };
        let grid = Grid { cell_m: 4.0, heights_m: vec![1.5], cut_off: 1e-6, map };
        for sigma_m in [0.1, 1.0, 3.0, 4.5, 40.0] {
            for x in [0.0, 0.7, 2.0, -63.1] {
                let centre = dvec3(x, x / 2.0, 1.0);
                let puff = Puff { mass_kg: 2.0, centre, sigma_m, sigma_z_m: 3.0, lid_m: 500.0 };
                let tiles = grid.draw(&[puff]);
                let cells = tiles.values().flat_map(|tile| tile.as_flattened());
                let kg_per_m = cells.map(|&value| f64::from(value) * 16.0 / MG_PER_KG).sum::<f64>();
                assert!((kg_per_m / puff.mass_per_height(1.5) - 1.0).abs() < 0.002, "{puff:?}");
            }
        }
    }
}
