//! Finds straight lines by place.

use super::shapes::Strip;
use glam::DVec2;
use rescuesim_geometry::{Bounds, Segment};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

type Entry<T> = GeomWithData<Line<[f64; 2]>, T>;

/// Each comes with what it belongs to.
pub struct Lines<T>(RTree<Entry<T>>);

impl<T: Copy> Lines<T> {
    pub fn new(all: impl Iterator<Item = (Segment, T)>) -> Self {
        let entry = |(line, owner): (Segment, T)| {
            Entry::new(Line::new(line.from.into(), line.to.into()), owner)
        };
        Self(RTree::bulk_load(all.filter(|(line, _)| line.from != line.to).map(entry).collect()))
    }

    /// Those whose bounds meet these.
    pub fn near(&self, Bounds { min, max }: Bounds) -> impl Iterator<Item = (Segment, T)> {
        let envelope = AABB::from_corners(min.into(), max.into());
        self.0.locate_in_envelope_intersecting(envelope).map(opened)
    }

    pub fn meeting(&self, strip: Strip) -> impl Iterator<Item = (Segment, T)> {
        self.near(strip.bounds()).filter(move |&(line, _)| strip.meets(line))
    }

    pub fn nearest(&self, point: DVec2) -> Option<(Segment, T)> {
        self.0.nearest_neighbor(point.into()).map(opened)
    }
}

fn opened<T: Copy>(entry: &Entry<T>) -> (Segment, T) {
    (Segment { from: entry.geom().from.into(), to: entry.geom().to.into() }, entry.data)
}
