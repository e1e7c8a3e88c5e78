//! Square cells on every level, named by keys that sort row by row.

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const AXIS_BITS: u32 = 24;
const HALF_AXIS: f64 = (1 << (AXIS_BITS - 1)) as f64;

/// The level, the row and the column of a cell, from the high bits to the low ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(u64);

impl Key {
    /// Of a particle that is to be dropped.
    pub const GONE: Self = Self(u64::MAX);

    /// In each of three rows, the keys of the cells round those from `self` to `last`.
    #[inline]
    pub fn rows_around(self, last: Self) -> [RangeInclusive<Self>; 3] {
        let row = |shift: i64| {
            let moved =
                |key: Self, columns| key.0.wrapping_add_signed((shift << AXIS_BITS) + columns);
            Self(moved(self, -1))..=Self(moved(last, 1))
        };
        [row(-1), row(0), row(1)]
    }

    /// Whether no column lies between the cells round `self` and those round a later key.
    #[inline]
    pub(crate) fn runs_on_to(self, later: Self) -> bool {
        later.0 - self.0 <= 3
    }
}

/// Reaches eight million cells from the origin, on the levels of an `i16`.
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

    #[inline]
    pub fn key(&self, position: DVec2, level: i16) -> Key {
        let cell = self.cell(position);
        let level = u64::from(level.cast_unsigned() ^ 0x8000);
        Key(level << (2 * AXIS_BITS) | u64::from(cell.y) << AXIS_BITS | u64::from(cell.x))
    }

    #[inline]
    fn cell(&self, position: DVec2) -> UVec2 {
        (position * self.cells_per_m + HALF_AXIS).as_uvec2()
    }

    /// A particle's row of [`crate::Places`]: its cell's corner, its offset from that, and its
    /// level. Differences of such places are as fine far from the origin as near it.
    #[inline]
    pub fn place(&self, position: DVec2, level: i16) -> [f32; 5] {
        let corner = self.cell(position).as_dvec2() - HALF_AXIS;
        let corner = (corner * self.cell_m).as_vec2();
        let offset = (position - corner.as_dvec2()).as_vec2();
        [corner.x, corner.y, offset.x, offset.y, f32::from(level)]
    }
}
