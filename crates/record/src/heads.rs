//! How many stand in each cell of a grid, frame after frame.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

#[derive(Clone, Copy, Default)]
pub struct HeadCount {
    /// Over all frames.
    pub sum: u64,
    pub peak: u32,
    /// The last frame in which somebody was there, and how many were.
    frame: u32,
    now: u32,
}

/// Keeps only the cells that somebody has been in, since a map may have a billion.
#[derive(Default)]
pub struct HeadCounts<Cell> {
    cells: HashMap<Cell, HeadCount>,
    pub frames: u32,
}

impl<Cell: Hash + Ord> HeadCounts<Cell> {
    /// Takes the cell of each head. Returns the most in any one.
    pub fn add_frame(&mut self, heads: impl Iterator<Item = Cell>) -> u32 {
        self.frames += 1;
        let count = |cell| {
            let count = self.cells.entry(cell).or_default();
            let now = if count.frame == self.frames { count.now + 1 } else { 1 };
            let (sum, peak) = (count.sum + 1, count.peak.max(now));
            *count = HeadCount { sum, peak, frame: self.frames, now };
            now
        };
        heads.map(count).max().unwrap_or(0)
    }

    pub fn in_order(self) -> BTreeMap<Cell, HeadCount> {
        self.cells.into_iter().collect()
    }
}
