//! Draws puffs into sparse tiles.

use super::stamp::{SIDE, Shares, Stamp, Strip, largest};
use crate::open::{Puff, REACH};
use glam::IVec2;
use libm::log;
use rayon::prelude::*;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::world::{Tile, TileKey, Tiles};
use std::{collections::BTreeMap, f64::consts::TAU};

pub const MG_PER_KG: f64 = 1e6;
/// A puff is drawn out to where it adds this share of the cut-off, since many may overlap.
const FAINTEST_SHARE: f64 = 0.01;
/// Bounds the memory that stamps take.
const PUFFS_AT_ONCE: usize = 2048;
/// The variance of an even spread over one cell, in cells squared.
pub const CELL_MEAN: f64 = 1.0 / 12.0;
/// Above the lowest height smoke only dims sight, and would with more fill most of a recording.
const ALOFT_BITS: u32 = 5;

#[derive(Clone)]
pub struct Grid {
    pub cell_m: f64,
    /// What the grid adds to the variance of every puff, in cells squared.
    pub widening: f64,
    pub heights_m: Vec<f64>,
    /// The significant bits of a value at the lowest height.
    pub bits: u32,
    /// Lower values are published as 0, mg/m3.
    pub cut_off: f64,
    /// Tiles that touch it are drawn.
    pub map: Bounds,
}

impl Grid {
    /// The sigma that the grid adds to every puff.
    pub fn blur_m(&self) -> f64 {
        self.cell_m * self.widening.max(0.0).sqrt()
    }

    /// The first and the last tile that are drawn.
    pub fn tile_range(&self) -> [IVec2; 2] {
        [self.map.min, self.map.max]
            .map(|corner| (corner / self.cell_m).floor().as_ivec2().div_euclid(IVec2::splat(SIDE)))
    }

    /// What adds less than this is left out, mg/m3.
    pub fn faintest(&self) -> f32 {
        (self.cut_off * FAINTEST_SHARE) as f32
    }

    /// Neither rounded nor cut off.
    pub fn sum(&self, puffs: &[Puff]) -> Tiles {
        self.add(Tiles::new(), puffs)
    }

    pub fn add(&self, tiles: Tiles, puffs: &[Puff]) -> Tiles {
        if puffs.is_empty() {
            return tiles;
        }
        let mut strips: BTreeMap<(u32, i32), Strip> = BTreeMap::new();
        for (key, tile) in tiles {
            strips.entry((key.z, key.y)).or_default().insert(key.x, tile);
        }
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
            strips.par_iter_mut().for_each(|(&(z, y), strip)| {
                stamps.iter().for_each(|stamp| stamp.add_to(strip, z, y, self.faintest()));
            });
        }
        let tiles = strips.into_iter().flat_map(|((z, y), strip)| {
            strip.into_iter().map(move |(x, tile)| (TileKey { z, y, x }, tile))
        });
        tiles.collect()
    }

    /// `None` if the puff is off the map or too faint.
    fn stamp(&self, puff: &Puff) -> Option<Stamp> {
        let sigma = puff.sigma_m / self.cell_m;
        let sigma = (sigma * sigma + self.widening).max(CELL_MEAN).sqrt();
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
        let [first, last] = self.tile_range();
        let centre = puff.centre.truncate() / self.cell_m - 0.5;
        let x = Shares::new(centre.x, sigma, reach, first.x, last.x)?;
        let y = Shares::new(centre.y, sigma, reach, first.y, last.y)?;
        Some(Stamp { x, y, amounts })
    }

    /// Keeps few bits, so that tiles compress and a steady plume's stay the same, and only the
    /// tiles with something above the cut-off.
    pub fn rounded(&self, mut tiles: Tiles) -> Tiles {
        tiles.retain(|key, tile| {
            round(tile, if key.z == 0 { self.bits } else { ALOFT_BITS }, self.cut_off as f32)
        });
        tiles
    }
}

/// Whether anything is left.
fn round(tile: &mut Tile, kept_bits: u32, cut_off: f32) -> bool {
    let mut any_bits = 0;
    for value in tile.as_flattened_mut() {
        *value = if *value < cut_off { 0.0 } else { rounded_to(kept_bits, *value) };
        any_bits |= value.to_bits();
    }
    any_bits != 0
}

pub fn rounded_to(kept_bits: u32, value: f32) -> f32 {
    let dropped_bits = f32::MANTISSA_DIGITS - kept_bits;
    f32::from_bits((value.to_bits() + (1 << (dropped_bits - 1))) & (!0 << dropped_bits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::open::Shape;
    use glam::{DVec2, dvec3};

    #[test]
    fn cells_hold_the_mass_of_a_puff_of_any_width_wherever_it_is() {
        let map = Bounds { min: DVec2::splat(-300.0), max: DVec2::splat(300.0) };
        let grid = Grid {
            cell_m: 4.0,
            widening: CELL_MEAN,
            heights_m: vec![1.5],
            bits: 9,
            cut_off: 1e-6,
            map,
        };
        for sigma_m in [0.1, 1.0, 3.0, 4.5, 40.0] {
            for x in [0.0, 0.7, 2.0, -63.1] {
                let centre = dvec3(x, x / 2.0, 1.0);
                let puff = Puff {
                    mass_kg: 2.0,
                    centre,
                    sigma_m,
                    depth_m: 3.0,
                    lid_m: 500.0,
                    shape: Shape::Gaussian,
                };
                let tiles = grid.rounded(grid.sum(&[puff]));
                let cells = tiles.values().flat_map(|tile| tile.as_flattened());
                let kg_per_m = cells.map(|&value| f64::from(value) * 16.0 / MG_PER_KG).sum::<f64>();
                assert!((kg_per_m / puff.mass_per_height(1.5) - 1.0).abs() < 0.002, "{puff:?}");
            }
        }
    }
}
