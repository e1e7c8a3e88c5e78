//! The navigation mesh: convex cells that cover every area, and the ways through them.
//!
//! A walker keeps track of its cell by the sides that it crosses, never by its position alone, so
//! areas may lie over one another, on one level or on several.

pub mod convex;
mod corridor;
mod field;
mod funnel;
mod link;
mod locate;
mod mesher;
mod narrows;
mod patch;
mod seal;
mod steeps;
#[cfg(test)]
mod tests;
mod walls;

pub use field::{Field, Target, Way};
pub use funnel::{Bend, Gap, first_bend};
pub use mesher::Mesher;
pub use seal::LEAST_GAP_M;
pub use walls::{Room, Walk};

use crate::{AreaId, Map, Segment, Surface};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Counts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CellId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SideId(u32);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("area {} {problem}", area.0)]
pub struct NavError {
    pub area: AreaId,
    /// Reads on from the area's name.
    pub problem: String,
}

/// A side of a cell, which lies to its left. It is either all wall or all open.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub segment: Segment,
    pub cell: CellId,
    /// The same side as the cell beyond has it. `None` for a wall or a kerb.
    twin: Option<SideId>,
}

impl Side {
    /// Positive on the cell's side of the line.
    #[inline]
    fn depth_of(&self, point: DVec2) -> f64 {
        (self.segment.to - self.segment.from).perp_dot(point - self.segment.from)
    }
}

/// What a way costs beyond its length, in metres. Nothing, unless a method says otherwise.
pub trait Tolls {
    /// For walking straight through a cell.
    fn along(&self, _cell: CellId, _line: Segment) -> f64 {
        0.0
    }

    /// For leaving a cell by this side.
    fn across(&self, _side: SideId) -> f64 {
        0.0
    }
}

impl Tolls for () {}

#[derive(Clone, Debug)]
struct Cell {
    area: AreaId,
    level: i32,
    surface: Surface,
    sides: Range<u32>,
    component: u32,
    /// The next of the cells that sealing has cut off this one.
    offcut: Option<CellId>,
}

#[derive(Clone, Default)]
pub struct NavMesh {
    cells: Vec<Cell>,
    /// Sealing leaves some that no cell has.
    sides: Vec<Side>,
    patches: Vec<Arc<patch::Patch>>,
    /// By patch.
    first_cells: Vec<usize>,
    areas: Arc<locate::Boxes<usize>>,
    sealed_gaps: Vec<Segment>,
    /// By side, once it has been asked for: see [`Self::room`].
    rooms: Vec<OnceLock<Option<Room>>>,
    /// For each side, the number of its first gate; and then the number of gates.
    first_gates: Vec<u32>,
}

impl NavMesh {
    pub fn new(map: &Map) -> Result<Self, NavError> {
        Ok(Mesher::new(map)?.mesh())
    }

    /// Where walls come nearer than [`LEAST_GAP_M`], so that the mesh has a wall between them.
    pub fn sealed_gaps(&self) -> &[Segment] {
        &self.sealed_gaps
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = CellId> + use<> {
        (0..self.cells.len() as u32).map(CellId)
    }

    pub fn area_of(&self, cell: CellId) -> AreaId {
        self.cell(cell).area
    }

    pub fn level_of(&self, cell: CellId) -> i32 {
        self.cell(cell).level
    }

    /// Equal for two cells if one can walk between them.
    pub fn component(&self, cell: CellId) -> u32 {
        self.cell(cell).component
    }

    /// The convex outline, anticlockwise. Three corners may be in line.
    pub fn corners(&self, cell: CellId) -> Vec<DVec2> {
        self.sides_of(cell).iter().map(|side| side.segment.from).collect()
    }

    pub fn sides_of(&self, cell: CellId) -> &[Side] {
        let sides = &self.cell(cell).sides;
        &self.sides[sides.start as usize..sides.end as usize]
    }

    pub fn side(&self, side: SideId) -> &Side {
        &self.sides[side.0 as usize]
    }

    /// `None` for a wall or a kerb.
    pub fn beyond(&self, side: &Side) -> Option<CellId> {
        side.twin.map(|twin| self.side(twin).cell)
    }

    /// The sides of other cells that lead into this one.
    pub fn entries(&self, cell: CellId) -> impl Iterator<Item = SideId> {
        self.sides_of(cell).iter().filter_map(|side| side.twin)
    }

    /// A side of `cell` that leads straight into `other`.
    pub fn side_between(&self, cell: CellId, other: CellId) -> Option<SideId> {
        let mut sides = self.cell(cell).sides.clone().map(SideId);
        sides.find(|&side| self.beyond(self.side(side)) == Some(other))
    }

    fn cell(&self, cell: CellId) -> &Cell {
        &self.cells[cell.0 as usize]
    }

    /// The side `steps` further anticlockwise round the same cell.
    fn side_after(&self, side: SideId, steps: i32) -> SideId {
        let sides = &self.cell(self.side(side).cell).sides;
        let index = ((side.0 - sides.start) as i32 + steps).rem_euclid(sides.len() as i32);
        SideId(sides.start + index as u32)
    }

    /// By cell, a number that those share which hang together by openings that `joins` allows.
    fn parts(&self, joins: impl Fn(CellId, CellId) -> bool) -> Vec<u32> {
        let (mut numbers, mut open, mut count) = (vec![u32::MAX; self.cells.len()], Vec::new(), 0);
        for first in self.cells() {
            count += u32::from(numbers[first.0 as usize] == u32::MAX);
            open.push(first);
            while let Some(cell) = open.pop() {
                if numbers[cell.0 as usize] == u32::MAX {
                    numbers[cell.0 as usize] = count - 1;
                    let next = self.sides_of(cell).iter().filter_map(|side| self.beyond(side));
                    open.extend(next.filter(|&next| joins(cell, next)));
                }
            }
        }
        numbers
    }
}
