//! The navigation mesh: convex cells that cover every area, and the ways through them.
//!
//! A walker keeps track of its cell by the sides that it crosses, never by its position alone, so
//! areas may lie over one another, on one level or on several.

mod convex;
mod field;
mod funnel;
mod link;
mod locate;
#[cfg(test)]
mod tests;
mod walls;

pub use field::{Field, Target, Way};
pub use funnel::{Bend, Gap, first_bend};
pub use walls::Walk;

use crate::{AreaId, Map, Segment};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Counts from 0, area after area.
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
    /// If walls jut out at the side's start, the free width beside that corner; otherwise 0.
    room_m: f64,
}

impl Side {
    /// Positive on the cell's side of the line.
    #[inline]
    fn depth_of(&self, point: DVec2) -> f64 {
        (self.segment.to - self.segment.from).perp_dot(point - self.segment.from)
    }
}

#[derive(Clone, Debug)]
struct Cell {
    area: AreaId,
    level: i32,
    sides: Range<u32>,
    component: u32,
}

#[derive(Clone, Debug)]
pub struct NavMesh {
    cells: Vec<Cell>,
    sides: Vec<Side>,
    boxes: locate::Boxes,
    /// For each side, the number of its first gate; and then the number of gates.
    first_gates: Vec<u32>,
}

impl NavMesh {
    pub fn new(map: &Map) -> Result<Self, NavError> {
        let mut outlines = Vec::new();
        for area in &map.areas {
            let cut = convex::cut(area, outlines.len());
            outlines.extend(cut.map_err(|problem| NavError { area: area.id, problem })?);
        }
        let (cells, sides) = link::join(&outlines);
        let (boxes, first_gates) = (locate::boxes(&outlines), field::first_gates(&sides));
        let mut mesh = Self { cells, sides, boxes, first_gates };
        mesh.number_components();
        mesh.measure_corners();
        Ok(mesh)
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

    fn number_components(&mut self) {
        let mut numbers = vec![None; self.cells.len()];
        let mut count = 0;
        for first in self.cells() {
            let mut open = vec![first];
            let is_new = numbers[first.0 as usize].is_none();
            while let Some(cell) = open.pop() {
                if numbers[cell.0 as usize].is_none() {
                    numbers[cell.0 as usize] = Some(count);
                    self.cells[cell.0 as usize].component = count;
                    open.extend(self.sides_of(cell).iter().filter_map(|side| self.beyond(side)));
                }
            }
            count += u32::from(is_new);
        }
    }
}
