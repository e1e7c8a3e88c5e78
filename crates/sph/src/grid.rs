//! Square cells in layers, named by keys that sort row by row.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const AXIS_BITS: u32 = 24;
const HALF_AXIS: f64 = (1 << (AXIS_BITS - 1)) as f64;
const HALF_HEIGHT: f64 = 32_768.0;

/// The layer, the row and the column of a cell, from the high bits to the low ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(u64);

impl Key {
    /// Of a particle that is to be dropped.
    pub const GONE: Self = Self(u64::MAX);

    #[inline]
    pub(crate) fn moved(self, layers: i64, rows: i64, columns: i64) -> Self {
        Self(self.0.wrapping_add_signed((((layers << AXIS_BITS) + rows) << AXIS_BITS) + columns))
    }

    #[inline]
    pub(crate) fn layer(self) -> i64 {
        (self.0 >> (2 * AXIS_BITS)) as i64
    }

    /// In each of three rows of its layer, the keys of the cells round those from `self` to `last`.
    #[inline]
    pub fn rows_around(self, last: Self) -> [RangeInclusive<Self>; 3] {
        [-1, 0, 1].map(|rows| self.moved(0, rows, -1)..=last.moved(0, rows, 1))
    }

    /// The first key from `self` on that can lie in the box between two corners.
    #[inline]
    pub(crate) fn next_within(self, least: Self, most: Self) -> Self {
        let parts = |key: Self| {
            [AXIS_BITS, 0].map(|shift| (key.0 >> shift) as i64 & ((1 << AXIS_BITS) - 1))
        };
        let [[row, column], [first_row, first_column], [last_row, last_column]] =
            [self, least, most].map(parts);
        if !(first_row..=last_row).contains(&row) {
            self.moved((row > last_row).into(), first_row - row, first_column - column)
        } else if !(first_column..=last_column).contains(&column) {
            self.moved(0, (column > last_column).into(), first_column - column)
        } else {
            self
        }
    }

    /// Whether no column lies between the cells round `self` and those round a later key.
    #[inline]
    pub(crate) fn runs_on_to(self, later: Self) -> bool {
        later.0 - self.0 <= 3
    }
}

/// Reaches eight million cells from the origin, and thirty thousand up and down.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    cell_m: f64,
    cells_per_m: f64,
}

impl Grid {
    /// Particles that are nearer than `cell_m` are in the same cell or in touching ones.
    pub fn new(cell_m: f64) -> Self {
        Self { cell_m, cells_per_m: 1.0 / cell_m }
    }

    pub fn cell_m(&self) -> f64 {
        self.cell_m
    }

    #[inline]
    pub fn key(&self, position: DVec2, z_m: f32) -> Key {
        let cell = self.cell(position);
        // Halfway up a layer, so that nearly level ground has only one.
        let layers = (f64::from(z_m) * self.cells_per_m + 0.5).clamp(-30_000.0, 30_000.0);
        let layer = (layers + HALF_HEIGHT) as u32;
        Key(u64::from(layer) << (2 * AXIS_BITS)
            | u64::from(cell.y) << AXIS_BITS
            | u64::from(cell.x))
    }

    #[inline]
    fn cell(&self, position: DVec2) -> UVec2 {
        (position * self.cells_per_m + HALF_AXIS).as_uvec2()
    }

    /// A particle's row of [`crate::Places`]: its cell's corner, its offset from that, its height
    /// and its mass. Differences of such places are as fine far from the origin as near it.
    #[inline]
    pub fn place(&self, position: DVec2, z_m: f32, mass: f32) -> [f32; 6] {
        let corner = self.cell(position).as_dvec2() - HALF_AXIS;
        let corner = (corner * self.cell_m).as_vec2();
        let offset = (position - corner.as_dvec2()).as_vec2();
        [corner.x, corner.y, offset.x, offset.y, z_m, mass]
    }
}
