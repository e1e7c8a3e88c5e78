//! Finds the things in a list whose bounds meet a place.

use crate::Bounds;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

pub struct Boxes(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Boxes {
    pub fn new(all: impl Iterator<Item = Bounds>) -> Self {
        let boxed = |(index, bounds)| GeomWithData::new(envelope(bounds).into(), index);
        Self(RTree::bulk_load(all.enumerate().map(boxed).collect()))
    }

    /// Their indices, ascending.
    pub fn meeting(&self, bounds: Bounds) -> Vec<usize> {
        let mut indices: Vec<_> = self.meeting_unsorted(bounds).collect();
        indices.sort_unstable();
        indices
    }

    pub fn meeting_unsorted(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(bounds)).map(|found| found.data)
    }
}

fn envelope(Bounds { min, max }: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners(min.into(), max.into())
}
