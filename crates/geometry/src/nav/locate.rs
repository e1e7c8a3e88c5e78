//! Finds cells by place.

use super::convex::Outline;
use super::{CellId, NavMesh};
use crate::{AreaId, Bounds, Polygon, Segment};
use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Less than this is rounding.
const HAIR_M: f64 = 1e-7;

pub type Boxes = RTree<GeomWithData<Rectangle<[f64; 2]>, CellId>>;

fn envelope(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners((bounds.min - HAIR_M).to_array(), (bounds.max + HAIR_M).to_array())
}

pub fn boxes(outlines: &[Outline]) -> Boxes {
    let boxed = |(index, outline): (usize, &Outline)| {
        let bounds = Bounds::around(outline.sides.iter().map(|(segment, _)| segment.from));
        GeomWithData::new(Rectangle::from_aabb(envelope(bounds)), CellId(index as u32))
    };
    RTree::bulk_load(outlines.iter().enumerate().map(boxed).collect())
}

impl NavMesh {
    /// Where cells meet or overlap, the first of them.
    pub fn locate(&self, point: DVec2, level: i32) -> Option<CellId> {
        self.cells_at(point).filter(|&cell| self.level_of(cell) == level).min()
    }

    pub fn locate_in(&self, point: DVec2, area: AreaId) -> Option<CellId> {
        self.cells_at(point).filter(|&cell| self.area_of(cell) == area).min()
    }

    /// On every level, in no particular order.
    pub fn cells_at(&self, point: DVec2) -> impl Iterator<Item = CellId> {
        let near = self.cells_near(Bounds { min: point, max: point });
        near.filter(move |&cell| self.contains(cell, point))
    }

    /// The cells whose boxes meet `bounds`, on every level, in no particular order.
    pub fn cells_near(&self, bounds: Bounds) -> impl Iterator<Item = CellId> {
        let is_sound = bounds.min.is_finite() && bounds.max.is_finite();
        let near = is_sound.then(|| self.boxes.locate_in_envelope_intersecting(envelope(bounds)));
        near.into_iter().flatten().map(|found| found.data)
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
