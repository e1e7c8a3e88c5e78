//! Finds cells by place.

use super::{CellId, NavMesh};
use crate::{AreaId, Bounds, Polygon, Segment};
use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Less than this is rounding.
const HAIR_M: f64 = 1e-7;

pub type Boxes<T> = RTree<GeomWithData<Rectangle<[f64; 2]>, T>>;

pub fn envelope(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners((bounds.min - HAIR_M).to_array(), (bounds.max + HAIR_M).to_array())
}

pub fn boxed<T>(bounds: Bounds, data: T) -> GeomWithData<Rectangle<[f64; 2]>, T> {
    GeomWithData::new(Rectangle::from_aabb(envelope(bounds)), data)
}

impl NavMesh {
    /// Where cells meet or overlap, the first of them.
    pub fn locate(&self, point: DVec2, level: i32) -> Option<CellId> {
        self.cells_at(point).filter(|&cell| self.level_of(cell) == level).min()
    }

    pub fn locate_in(&self, point: DVec2, area: AreaId) -> Option<CellId> {
        let near = self.cells_in(area, Bounds { min: point, max: point });
        near.filter(|&cell| self.contains(cell, point)).min()
    }

    /// The point and its cell, or else the nearest place just inside the area, within `reach_m`.
    pub fn nearest_in(&self, point: DVec2, area: AreaId, reach_m: f64) -> Option<(CellId, DVec2)> {
        self.locate_in(point, area).map(|cell| (cell, point)).or_else(|| {
            let near = self.cells_in(area, Bounds { min: point, max: point }.grown(reach_m));
            let (cell, spot) = self.nearest_among(near, point)?;
            let inside = spot.move_towards(self.middle(cell), 0.02);
            (spot.distance(point) <= reach_m).then_some((cell, inside))
        })
    }

    /// The nearest point on a side of any of these cells.
    pub fn nearest_among(
        &self,
        cells: impl Iterator<Item = CellId>,
        point: DVec2,
    ) -> Option<(CellId, DVec2)> {
        let sides = cells.flat_map(|cell| self.sides_of(cell));
        let spots = sides.map(|side| (side.cell, side.segment.nearest_to(point)));
        // The bits of a distance sort as it does.
        spots.min_by_key(|&(cell, spot)| (spot.distance_squared(point).to_bits(), cell))
    }

    /// In no particular order.
    pub fn cells_of(&self, area: AreaId) -> impl Iterator<Item = CellId> {
        self.cells_in(area, Bounds { min: DVec2::MIN, max: DVec2::MAX })
    }

    fn cells_in(&self, area: AreaId, bounds: Bounds) -> impl Iterator<Item = CellId> {
        let patch = self.patches.binary_search_by_key(&area, |patch| patch.area).ok();
        let patch = patch.filter(|_| bounds.min.is_finite() && bounds.max.is_finite());
        patch.into_iter().flat_map(move |patch| self.cells_of_patch(patch, bounds))
    }

    fn cells_of_patch(&self, patch: usize, bounds: Bounds) -> impl Iterator<Item = CellId> {
        let near = self.patches[patch].cells.locate_in_envelope_intersecting(envelope(bounds));
        near.flat_map(move |found| {
            let cell = CellId((self.first_cells[patch] + found.data) as u32);
            std::iter::successors(Some(cell), |&cell| self.cell(cell).offcut)
        })
    }

    /// On every level, in no particular order.
    pub fn cells_at(&self, point: DVec2) -> impl Iterator<Item = CellId> {
        let near = self.cells_near(Bounds { min: point, max: point });
        near.filter(move |&cell| self.contains(cell, point))
    }

    /// The cells that meet `bounds`, and some more, on every level, in no particular order.
    pub fn cells_near(&self, bounds: Bounds) -> impl Iterator<Item = CellId> {
        let is_sound = bounds.min.is_finite() && bounds.max.is_finite();
        let near = is_sound.then(|| self.areas.locate_in_envelope_intersecting(envelope(bounds)));
        near.into_iter().flatten().flat_map(move |found| self.cells_of_patch(found.data, bounds))
    }

    /// The outline counts as inside.
    pub fn contains(&self, cell: CellId, point: DVec2) -> bool {
        self.sides_of(cell).iter().all(|side| {
            let depth = side.depth_of(point);
            depth >= 0.0 || depth >= -HAIR_M * side.segment.length()
        })
    }

    /// The cells that share some ground with `shape`, in ascending order.
    pub fn cells_touching(&self, shape: &Polygon, level: i32) -> Vec<CellId> {
        let shares_ground = |&cell: &CellId| {
            self.level_of(cell) == level
                && (shape.contains(self.middle(cell))
                    || shape.edges().any(|edge| self.clip(cell, edge, HAIR_M).is_some()))
        };
        let mut cells: Vec<_> = self.cells_near(shape.bounds()).filter(shares_ground).collect();
        cells.sort();
        cells
    }

    /// The mean of the corners, which is inside.
    pub fn middle(&self, cell: CellId) -> DVec2 {
        let sides = self.sides_of(cell);
        sides.iter().map(|side| side.segment.from).sum::<DVec2>() / sides.len() as f64
    }

    /// The part of `segment` that is at least `margin_m` inside the cell.
    pub fn clip(&self, cell: CellId, segment: Segment, margin_m: f64) -> Option<Segment> {
        let (mut start, mut end) = (0.0_f64, 1.0_f64);
        for side in self.sides_of(cell) {
            let margin = margin_m * side.segment.length();
            let [first, last] = [segment.from, segment.to].map(|end| side.depth_of(end) - margin);
            match (first < 0.0, last < 0.0) {
                (true, true) => return None,
                (true, false) => start = start.max(first / (first - last)),
                (false, true) => end = end.min(first / (first - last)),
                (false, false) => {}
            }
        }
        let [from, to] = [start, end].map(|share| segment.from.lerp(segment.to, share));
        (start < end).then_some(Segment { from, to })
    }
}
