//! Balls, or points, that can be searched by place.

use glam::DVec3;
use rstar::{AABB, PointDistance, RTree, RTreeObject};

#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub middle: DVec3,
    pub radius_m: f64,
    /// What it stands for, to its owner.
    pub value: f32,
}

impl Ball {
    pub fn point(middle: DVec3) -> Self {
        Self { middle, radius_m: 0.0, value: 0.0 }
    }

    /// 0 inside.
    pub fn distance_m(&self, point: DVec3) -> f64 {
        (self.middle.distance(point) - self.radius_m).max(0.0)
    }
}

impl RTreeObject for Ball {
    type Envelope = AABB<[f64; 3]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(
            (self.middle - self.radius_m).into(),
            (self.middle + self.radius_m).into(),
        )
    }
}

impl PointDistance for Ball {
    fn distance_2(&self, point: &[f64; 3]) -> f64 {
        let distance_m = self.distance_m(DVec3::from(*point));
        distance_m * distance_m
    }
}

#[derive(Default)]
pub struct Balls(RTree<Ball>);

impl FromIterator<Ball> for Balls {
    fn from_iter<T: IntoIterator<Item = Ball>>(balls: T) -> Self {
        Self(RTree::bulk_load(balls.into_iter().collect()))
    }
}

impl Balls {
    pub fn nearest(&self, point: DVec3) -> Option<&Ball> {
        self.0.nearest_neighbor(point.into())
    }

    /// Those whose boxes meet the box between two corners.
    pub fn between(&self, one: DVec3, other: DVec3) -> impl Iterator<Item = &Ball> {
        self.0.locate_in_envelope_intersecting(AABB::from_corners(one.into(), other.into()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ball> {
        self.0.iter()
    }
}
