//! Where a way is open, but narrow.

use super::{CellId, NavMesh, SideId};
use crate::Segment;

impl NavMesh {
    /// Each gap under `width_m` from a jutting corner to a wall. One between two corners comes twice.
    pub fn narrows(&self, width_m: f64) -> impl Iterator<Item = (CellId, Segment)> {
        let sides = self.cells.iter().flat_map(|cell| cell.sides.clone()).map(SideId);
        sides.filter(|&id| self.side(id).twin.is_none()).filter_map(move |id| {
            let side = self.side(id);
            let wall = self.wall_facing(id, 0.0, width_m).filter(|_| self.juts_out(id))?;
            let to = wall.nearest_to(side.segment.from);
            Some((side.cell, Segment { from: side.segment.from, to }))
        })
    }
}
