//! Keeps ways off the cells that are cliffs.

use super::walls::MAX_CELLS_AT_A_CORNER;
use super::{CellId, NavMesh, SideId};
use crate::{Segment, Surface};
use glam::DVec2;

/// What a metre of cliff counts for, so that it is a last resort.
const CLIFF_FACTOR: f64 = 5000.0;

impl NavMesh {
    #[inline]
    pub fn surface(&self, cell: CellId) -> Surface {
        self.cell(cell).surface
    }

    #[inline]
    pub fn is_cliff(&self, cell: CellId) -> bool {
        self.surface(cell) == Surface::Cliff
    }

    /// For a line within the cell.
    #[inline]
    pub fn cliff_toll_m(&self, cell: CellId, line: Segment) -> f64 {
        if self.is_cliff(cell) { CLIFF_FACTOR * line.length() } else { 0.0 }
    }

    /// By cell, a number that two share if no cliff and no wall parts them.
    pub fn terraces(&self) -> Vec<u32> {
        self.parts(|one, other| !self.is_cliff(one) && !self.is_cliff(other))
    }

    /// Whether a straight line from a point of the cell meets neither a wall nor a cliff.
    pub fn is_passable(&self, cell: CellId, from: DVec2, to: DVec2) -> bool {
        self.walk_over(cell, from, to, |next| !self.is_cliff(next)).wall.is_none()
    }

    /// Whether a side of natural ground starts at the corner of a cliff.
    pub(super) fn starts_at_cliff(&self, side: SideId) -> bool {
        let turn =
            |&it: &SideId| Some(self.side_after(self.side(it).twin?, 1)).filter(|&it| it != side);
        let mut round = std::iter::successors(Some(side), turn).take(MAX_CELLS_AT_A_CORNER);
        self.surface(self.side(side).cell) == Surface::Natural
            && round.any(|it| self.is_cliff(self.side(it).cell))
    }
}
