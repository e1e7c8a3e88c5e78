//! Finds areas by how near they are.

use glam::DVec2;
use rescuesim_geometry::AreaId;
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// Areas, each with one point.
#[derive(Default)]
pub struct Places(RTree<GeomWithData<[f64; 2], AreaId>>);

impl FromIterator<(AreaId, DVec2)> for Places {
    fn from_iter<I: IntoIterator<Item = (AreaId, DVec2)>>(places: I) -> Self {
        let entries = places.into_iter().map(|(id, place)| GeomWithData::new(place.into(), id));
        Self(RTree::bulk_load(entries.collect()))
    }
}

impl Places {
    pub fn nearest_first(&self, point: DVec2) -> impl Iterator<Item = (AreaId, DVec2)> {
        self.0.nearest_neighbor_iter(point.into()).map(|found| (found.data, (*found.geom()).into()))
    }

    /// The nearest first.
    pub fn within(&self, reach_m: f64, point: DVec2) -> impl Iterator<Item = (AreaId, DVec2)> {
        self.nearest_first(point).take_while(move |(_, place)| place.distance(point) < reach_m)
    }

    /// In no particular order.
    pub fn all(&self) -> impl Iterator<Item = (AreaId, DVec2)> {
        self.0.iter().map(|found| (found.data, (*found.geom()).into()))
    }
}
