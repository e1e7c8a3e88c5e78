//! The way between two points.

use super::{CellId, Field, NavMesh, SideId, Target, Tolls};
use crate::{AreaId, Segment};
use glam::DVec2;

/// A factor on the length in each cell, beside the toll of cliffs.
struct Factors<'a, F>(F, &'a NavMesh);

impl<F: Fn(CellId) -> f64> Tolls for Factors<'_, F> {
    fn along(&self, cell: CellId, line: Segment) -> f64 {
        (self.0(cell).max(1.0) - 1.0) * line.length() + self.1.cliff_toll_m(cell, line)
    }
}

impl NavMesh {
    /// Those on the shortest way between two points, the first and the last included.
    pub fn areas_between(&self, from: (CellId, DVec2), to: (CellId, DVec2)) -> Option<Vec<AreaId>> {
        let left = self.corridor(from, to, |_| 1.0)?.into_iter().map(|side| self.side(side).cell);
        let mut areas: Vec<_> = left.chain([to.0]).map(|cell| self.area_of(cell)).collect();
        areas.dedup();
        Some(areas)
    }

    /// The sides to cross on the cheapest way between two points, as for [`Self::path`].
    pub fn corridor(
        &self,
        from: (CellId, DVec2),
        to: (CellId, DVec2),
        cost_factor: impl Fn(CellId) -> f64,
    ) -> Option<Vec<SideId>> {
        if self.component(from.0) != self.component(to.0) {
            return None;
        }
        let tolls = Factors(|cell| if cell == from.0 { 1.0 } else { cost_factor(cell) }, self);
        let field = Field::search(self, vec![Target::point(to.0, to.1)], Some(from), &tolls);
        let way = field.way_from(self, from, &tolls, |_| 0.0)?;
        Some(field.crossings(way).map(|(side, _)| side).collect())
    }
}
