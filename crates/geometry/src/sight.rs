//! Line of sight between walls.

use crate::{AreaId, AreaKind, Map, Segment};
use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};
use std::f64::consts::{FRAC_PI_2, TAU};

/// A point on a wall is looked at from this far in front of it, so that the wall does not hide itself.
const STAND_OFF_M: f64 = 0.05;
/// Edges that are nearer to each other along a ray are one.
const SAME_EDGE_M: f64 = 0.003;

/// One edge of an area.
#[derive(Clone, Debug)]
struct Face {
    segment: Segment,
    area: AreaId,
    level: i32,
    /// Of the wall; for a kerb or a door, of whatever stands on the area.
    top_z: f64,
    is_wall: bool,
    is_building: bool,
}

pub struct Sight {
    faces: RTree<GeomWithData<Line<[f64; 2]>, Face>>,
    /// Each with its [`bearing`], in order of that.
    rays: Vec<(f64, DVec2)>,
}

impl Sight {
    /// Areas are looked for along `rays` evenly spaced lines, one of which points north.
    pub fn new(map: &Map, rays: u32) -> Self {
        let faces = map.areas.iter().flat_map(|area| {
            area.edges().map(|edge| {
                let face = Face {
                    segment: edge.segment,
                    area: area.id,
                    level: area.level,
                    top_z: area.floor_z + area.height,
                    is_wall: area.kind.has_walls() && edge.neighbour.is_none(),
                    is_building: area.kind == AreaKind::Building,
                };
                GeomWithData::new(Line::new(edge.segment.from.into(), edge.segment.to.into()), face)
            })
        });
        let angles = (0..rays).map(|ray| FRAC_PI_2 + TAU * f64::from(ray) / f64::from(rays));
        let mut rays: Vec<_> =
            angles.map(DVec2::from_angle).map(|ray| (bearing(ray), ray)).collect();
        rays.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { faces: RTree::bulk_load(faces.collect()), rays }
    }

    /// What can be seen from `eye` on its own level, within a range that is measured over the ground.
    pub fn view(&self, eye: DVec3, level: i32, range_m: f64) -> View<'_> {
        let [min, max] = [-range_m, range_m].map(|reach_m| (eye.truncate() + reach_m).to_array());
        let near = self.faces.locate_in_envelope_intersecting(AABB::from_corners(min, max));
        let near = near.map(|face| &face.data).filter(|face| face.level == level);
        let (walls, others) = near.partition(|face| face.is_wall);
        View { eye, range_m, walls, others, rays: &self.rays }
    }
}

/// Rises with the angle from east, from 0 to 4, and is far cheaper.
fn bearing(direction: DVec2) -> f64 {
    let eastness = direction.x / direction.abs().element_sum().max(f64::MIN_POSITIVE);
    if direction.y >= 0.0 { 1.0 - eastness } else { 3.0 + eastness }
}

pub struct View<'a> {
    eye: DVec3,
    range_m: f64,
    walls: Vec<&'a Face>,
    others: Vec<&'a Face>,
    rays: &'a [(f64, DVec2)],
}

impl View<'_> {
    /// Whether `target` is in range, with no wall in between that reaches up to the line.
    pub fn shows(&self, target: DVec3) -> bool {
        let line = Segment { from: self.eye.truncate(), to: target.truncate() };
        let blocks = |face: &&Face| {
            let is_below_top =
                |share: f64| self.eye.z + (target.z - self.eye.z) * share <= face.top_z;
            line.crossing(&face.segment).is_some_and(is_below_top)
        };
        line.from.distance_squared(line.to) <= self.range_m * self.range_m
            && !self.walls.iter().any(blocks)
    }

    /// Where to look at a point that may lie on a wall.
    pub fn in_front_of(&self, point: DVec2) -> DVec2 {
        point.move_towards(self.eye.truncate(), STAND_OFF_M)
    }

    /// In order of id, the areas with an edge that a ray reaches, each with the nearest such point.
    /// `indoors` is the building that the eye is in.
    pub fn areas(&self, indoors: Option<AreaId>) -> Vec<(AreaId, DVec3)> {
        let mut depths_m = vec![self.range_m; self.rays.len()];
        for wall in self.walls.iter().filter(|wall| wall.top_z >= self.eye.z) {
            // From inside, a wall hides whatever is built against it.
            let margin_m = if Some(wall.area) == indoors { -SAME_EDGE_M } else { SAME_EDGE_M };
            self.cast(wall, |ray, away_m| depths_m[ray] = depths_m[ray].min(away_m + margin_m));
        }
        let mut hits = Vec::new();
        for face in self.walls.iter().chain(&self.others) {
            let mut nearest = (f64::INFINITY, 0);
            self.cast(face, |ray, away_m| {
                if away_m <= depths_m[ray] && away_m < nearest.0 {
                    nearest = (away_m, ray);
                }
            });
            hits.extend(nearest.0.is_finite().then_some((nearest, face)));
        }
        hits.sort_unstable_by_key(|&((away_m, ray), face)| (face.area, away_m.to_bits(), ray));
        hits.dedup_by_key(|(_, face)| face.area);
        let point = |((away_m, ray), face): ((f64, usize), &&Face)| {
            let top_z = if face.is_building { face.top_z } else { face.top_z.min(1.5) };
            (
                face.area,
                (self.eye.truncate() + self.rays[ray].1 * away_m).extend(self.eye.z.min(top_z)),
            )
        };
        hits.into_iter().map(point).collect()
    }

    /// Calls `hit` with each ray that meets the face, and the distance.
    #[inline]
    fn cast(&self, face: &Face, mut hit: impl FnMut(usize, f64)) {
        let mut ends = [face.segment.from, face.segment.to].map(|end| end - self.eye.truncate());
        if ends[0].perp_dot(ends[1]) < 0.0 {
            ends.reverse();
        }
        let [first, last] = ends.map(bearing);
        let start = self.rays.partition_point(|ray| ray.0 < first);
        let end = self.rays.partition_point(|ray| ray.0 <= last);
        let spans =
            if first <= last { [start..end, 0..0] } else { [start..self.rays.len(), 0..end] };
        let (along, spread) = (ends[1] - ends[0], ends[0].perp_dot(ends[1]));
        for ray in spans.into_iter().flatten().filter(|_| spread > 1e-9) {
            hit(ray, spread / self.rays[ray].1.perp_dot(along));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Area, Polygon};
    use glam::{dvec2, dvec3};

    /// A road, a house east of it whose west side is a door, and a second house behind the first.
    fn street() -> Sight {
        let area = |id, kind, x: f64| {
            Area::new(AreaId(id), kind, Polygon::rectangle(dvec2(x, 0.0), dvec2(x + 4.0, 4.0)))
        };
        let mut house = area(2, AreaKind::Building, 4.0);
        house.neighbours[3] = Some(AreaId(1));
        let areas = vec![area(1, AreaKind::Road, 0.0), house, area(3, AreaKind::Building, 10.0)];
        Sight::new(&Map { areas, ..Map::default() }, 72)
    }

    #[test]
    fn walls_block_sight_but_doors_and_kerbs_do_not() {
        let sight = street();
        let view = sight.view(dvec3(2.0, 2.0, 1.5), 0, 30.0);
        assert!(view.shows(dvec3(6.0, 2.0, 1.5)), "through the door");
        assert!(view.shows(dvec3(-20.0, 2.0, 1.5)), "over the kerb");
        assert!(!view.shows(dvec3(9.0, 2.0, 1.5)), "through the back wall");
        assert!(!view.shows(dvec3(-29.0, 2.0, 1.5)), "out of range");
        let ids =
            |view: View, indoors| view.areas(indoors).iter().map(|a| a.0.0).collect::<Vec<_>>();
        assert_eq!(ids(view, None), [1, 2]);
        assert_eq!(ids(sight.view(dvec3(12.0, 2.0, 1.5), 0, 30.0), Some(AreaId(3))), [0; 0]);
        assert_eq!(ids(sight.view(dvec3(2.0, 2.0, 20.0), 0, 30.0), None), [1, 2, 3]);
        assert_eq!(ids(sight.view(dvec3(2.0, 2.0, 20.0), 0, 7.0), None), [1, 2]);
    }

    #[test]
    fn walls_end_at_their_height_and_keep_to_their_level() {
        let (sight, behind) = (street(), dvec3(9.0, 2.0, 1.5));
        assert!(sight.view(dvec3(2.0, 2.0, 20.0), 0, 30.0).shows(behind));
        assert!(sight.view(dvec3(2.0, 2.0, 1.5), -1, 30.0).shows(behind));
    }
}
