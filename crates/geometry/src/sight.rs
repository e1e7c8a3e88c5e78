//! Line of sight between walls.

use crate::{AreaId, AreaKind, Map, Segment};
use glam::{DVec2, DVec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

/// A point on a wall is looked at from this far in front of it, so that the wall does not hide itself.
const STAND_OFF_M: f64 = 0.05;

/// One edge of a walled area.
#[derive(Clone, Debug)]
struct Face {
    segment: Segment,
    level: i32,
    top_z: f64,
    is_door: bool,
    building: Option<AreaId>,
}

pub struct Sight {
    faces: RTree<GeomWithData<Line<[f64; 2]>, Face>>,
}

impl Sight {
    pub fn new(map: &Map) -> Self {
        let faces = map.areas.iter().filter(|area| area.kind.has_walls()).flat_map(|area| {
            area.edges().map(|edge| {
                let face = Face {
                    segment: edge.segment,
                    level: area.level,
                    top_z: area.floor_z + area.height,
                    is_door: edge.neighbour.is_some(),
                    building: (area.kind == AreaKind::Building).then_some(area.id),
                };
                GeomWithData::new(Line::new(edge.segment.from.into(), edge.segment.to.into()), face)
            })
        });
        Self { faces: RTree::bulk_load(faces.collect()) }
    }

    /// What can be seen from `eye`, on its own level.
    pub fn view(&self, eye: DVec3, level: i32, range_m: f64) -> View<'_> {
        let near = self.faces.locate_within_distance(eye.truncate().into(), range_m * range_m);
        View {
            eye,
            range_m,
            faces: near.map(|face| &face.data).filter(|face| face.level == level).collect(),
        }
    }
}

pub struct View<'a> {
    eye: DVec3,
    range_m: f64,
    faces: Vec<&'a Face>,
}

impl View<'_> {
    /// Whether `target` is in range, with no wall in between that reaches up to the line.
    pub fn shows(&self, target: DVec3) -> bool {
        let line = Segment { from: self.eye.truncate(), to: target.truncate() };
        let blocks = |face: &&Face| {
            let is_below_top =
                |share: f64| self.eye.z + (target.z - self.eye.z) * share <= face.top_z;
            !face.is_door && line.crossing(&face.segment).is_some_and(is_below_top)
        };
        self.eye.distance_squared(target) <= self.range_m * self.range_m
            && !self.faces.iter().any(blocks)
    }

    /// In order of id, the buildings that show a wall or a door at a point which `is_clear` accepts.
    pub fn buildings(&self, is_clear: impl Fn(DVec3) -> bool) -> Vec<AreaId> {
        let mut seen = Vec::new();
        for face in &self.faces {
            let Some(building) = face.building.filter(|id| !seen.contains(id)) else { continue };
            let Segment { from, to } = face.segment;
            let points =
                [face.segment.nearest_to(self.eye.truncate()), from.midpoint(to), from, to];
            let in_front = |point: DVec2| {
                point
                    .move_towards(self.eye.truncate(), STAND_OFF_M)
                    .extend(self.eye.z.min(face.top_z))
            };
            if points.into_iter().map(in_front).any(|point| self.shows(point) && is_clear(point)) {
                seen.push(building);
            }
        }
        seen.sort();
        seen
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
        Sight::new(&Map { areas, ..Map::default() })
    }

    #[test]
    fn walls_block_sight_but_doors_and_kerbs_do_not() {
        let sight = street();
        let view = sight.view(dvec3(2.0, 2.0, 1.5), 0, 30.0);
        assert!(view.shows(dvec3(6.0, 2.0, 1.5)), "through the door");
        assert!(view.shows(dvec3(-20.0, 2.0, 1.5)), "over the kerb");
        assert!(!view.shows(dvec3(9.0, 2.0, 1.5)), "through the back wall");
        assert!(!view.shows(dvec3(-29.0, 2.0, 1.5)), "out of range");
        assert_eq!(view.buildings(|_| true), [AreaId(2)]);
        assert_eq!(view.buildings(|_| false), []);
    }

    #[test]
    fn walls_end_at_their_height_and_keep_to_their_level() {
        let (sight, behind) = (street(), dvec3(9.0, 2.0, 1.5));
        assert!(sight.view(dvec3(2.0, 2.0, 20.0), 0, 30.0).shows(behind));
        assert!(sight.view(dvec3(2.0, 2.0, 1.5), -1, 30.0).shows(behind));
    }
}
