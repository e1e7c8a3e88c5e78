//! The buildings of the map, and how to find them.

use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::geometry::{Area, AreaKind, Facility, Polygon};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::f64::consts::PI;

/// Finds shapes by the boxes round them.
pub struct Index(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Index {
    pub fn new<'a>(shapes: impl Iterator<Item = &'a Polygon>) -> Self {
        let boxes = shapes.map(Polygon::bounds).enumerate().map(|(index, bounds)| {
            GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), index)
        });
        Self(RTree::bulk_load(boxes.collect()))
    }

    pub fn touching(&self, corner: DVec2, opposite: DVec2) -> impl Iterator<Item = usize> {
        let window = AABB::from_corners(corner.into(), opposite.into());
        self.0.locate_in_envelope_intersecting(window).map(|found| found.data)
    }
}

pub struct Building {
    pub area: Area,
    pub centroid: DVec2,
    pub ground_m2: f64,
    pub perimeter_m: f64,
}

impl Building {
    fn new(area: Area) -> Self {
        let (centroid, ground_m2) = (area.shape.centroid(), area.shape.area_m2());
        let perimeter_m = area.shape.edges().map(|edge| edge.length()).sum();
        Self { area, centroid, ground_m2, perimeter_m }
    }

    pub fn can_burn(&self) -> bool {
        !self.area.refuge && self.area.facility != Some(Facility::Centre)
    }

    pub fn floor_m2(&self) -> f64 {
        self.ground_m2 * f64::from(self.area.floors.max(1))
    }

    /// Of a circle with the same ground area.
    pub fn radius_m(&self) -> f64 {
        (self.ground_m2 / PI).sqrt()
    }

    pub fn top_z(&self) -> f64 {
        self.area.floor_z + self.area.height
    }

    /// What faces a fire: a quarter of the walls and the roof. Our own guess.
    pub fn exposed_m2(&self) -> f64 {
        (self.perimeter_m * self.area.height + self.ground_m2) / 4.0
    }

    /// On its outline.
    pub fn nearest_to(&self, point: DVec2) -> DVec2 {
        let on_walls = self.area.shape.edges().map(|edge| edge.nearest_to(point));
        let away = |spot: &DVec2| spot.distance_squared(point);
        on_walls.min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(self.centroid)
    }
}

pub fn holds(area: &Area, point: DVec3) -> bool {
    (area.floor_z..=area.floor_z + area.height).contains(&point.z)
        && area.shape.contains(point.truncate())
}

/// A building's place in the list is its row in the table `buildings`.
pub struct District {
    pub buildings: Vec<Building>,
    pub index: Index,
}

impl District {
    pub fn new(areas: Vec<Area>) -> Self {
        let areas = areas.into_iter().filter(|area| area.kind == AreaKind::Building);
        let buildings: Vec<_> = areas.map(Building::new).collect();
        Self { index: Index::new(buildings.iter().map(|building| &building.area.shape)), buildings }
    }

    pub fn row_of(&self, id: u32) -> Option<usize> {
        self.buildings.binary_search_by_key(&id, |building| building.area.id.0).ok()
    }

    /// The building that a point is in.
    pub fn around(&self, point: DVec3) -> Option<usize> {
        let near = self.index.touching(point.truncate(), point.truncate());
        near.filter(|&row| holds(&self.buildings[row].area, point)).min()
    }

    /// The building that something falling here lands on.
    pub fn under(&self, point: DVec2) -> Option<usize> {
        let near = self.index.touching(point, point);
        near.filter(|&row| self.buildings[row].area.shape.contains(point)).min()
    }

    /// The buildings with a wall in range, in order.
    pub fn within(&self, point: DVec2, range_m: f64) -> Vec<usize> {
        let mut rows: Vec<_> = self.index.touching(point - range_m, point + range_m).collect();
        rows.retain(|&row| self.buildings[row].nearest_to(point).distance(point) <= range_m);
        rows.sort_unstable();
        rows
    }
}
