//! What stands in the way of the air: buildings, and the walled holes in the ground.

use crate::{Area, AreaId, AreaKind, Bounds, Boxes, Map, Polygon, Segment, overlay};
use glam::{DVec2, DVec3};

/// Less is what rounding leaves between a hole and the building in it, m2.
const SLIVER_M2: f64 = 0.05;

/// Solid from the ground to its flat roof.
pub struct Solid {
    pub shape: Polygon,
    pub roof_m: f64,
    /// The longer side of its bounds.
    pub width_m: f64,
    /// `None` for a wall or a block, which has no inside.
    pub building: Option<AreaId>,
}

pub struct Solids {
    /// The buildings come first, in the order of their ids.
    pub all: Vec<Solid>,
    boxes: Boxes,
}

impl Solids {
    pub fn of(map: &Map) -> Self {
        let solid = |area: &Area, shape: Polygon, building| Solid {
            width_m: shape.bounds().size().max_element(),
            shape,
            roof_m: area.floor_z + area.height,
            building,
        };
        let of_kind = |kind| map.areas.iter().filter(move |area| area.kind == kind);
        let areas = Boxes::new(map.areas.iter().map(|area| area.shape.bounds()));
        // A hole that a stair has cut into a building is no courtyard.
        let is_open = |ring: &&Vec<DVec2>| {
            let hole = Polygon { rings: vec![ring.to_vec()] };
            let mut near = areas.meeting_unsorted(hole.bounds()).map(|index| &map.areas[index]);
            !near.any(|area| area.kind == AreaKind::Stair && hole.contains(area.shape.centroid()))
        };
        let building = |area: &Area| {
            let rings =
                area.shape.rings[..1].iter().chain(area.shape.rings[1..].iter().filter(is_open));
            solid(area, Polygon { rings: rings.cloned().collect() }, Some(area.id))
        };
        let mut all: Vec<_> = of_kind(AreaKind::Building).map(building).collect();
        for ground in of_kind(AreaKind::Ground).filter(|area| area.level == 0) {
            for ring in &ground.shape.rings[1..] {
                let hole = Polygon { rings: vec![ring.clone()] };
                let near = areas.meeting(hole.bounds()).into_iter().map(|index| &map.areas[index]);
                let others = near.filter(|area| area.id != ground.id && area.level <= 0);
                let others: Vec<_> = others.map(|area| area.shape.clone()).collect();
                let unfilled = overlay::difference(&[hole], &others).into_iter();
                let blocks = unfilled.filter(|shape| shape.area_m2() > SLIVER_M2);
                all.extend(blocks.map(|shape| solid(ground, shape, None)));
            }
        }
        Self { boxes: Boxes::new(all.iter().map(|solid| solid.shape.bounds())), all }
    }

    /// Those whose bounds meet these, in no particular order.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Solid> {
        self.indices_near(bounds).map(|index| &self.all[index])
    }

    pub fn indices_near(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.boxes.meeting_unsorted(bounds)
    }

    /// The index of the one that a point is in.
    pub fn at(&self, point: DVec3) -> Option<usize> {
        let holds = |&index: &usize| {
            point.z < self.all[index].roof_m && self.all[index].shape.contains(point.truncate())
        };
        self.indices_near(Bounds::around([point.truncate()])).filter(holds).min()
    }

    /// The building that a point is in: its index in `all`, which is its row in `buildings`.
    pub fn building_at(&self, point: DVec3) -> Option<usize> {
        self.at(point).filter(|&index| self.all[index].building.is_some())
    }

    /// The height that a straight line must have to pass over everything between two points.
    pub fn barrier_m(&self, from: DVec2, to: DVec2) -> f64 {
        let line = Segment { from, to };
        let blocks = |solid: &&Solid| {
            solid.shape.contains(from)
                || solid.shape.edges().any(|edge| line.crossing(&edge).is_some())
        };
        let near = self.near(Bounds::around([from, to]));
        near.filter(blocks).map(|solid| solid.roof_m).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{dvec2, dvec3};

    #[test]
    fn a_hole_in_the_ground_is_a_block_unless_an_area_fills_it() {
        let square = |x: f64| Polygon::rectangle(dvec2(x, 10.0), dvec2(x + 10.0, 20.0));
        let mut ground = Polygon::rectangle(DVec2::ZERO, dvec2(100.0, 30.0));
        ground.rings.extend([10.0, 40.0, 70.0].map(|x| square(x).rings.remove(0)));
        let (mut house, stair) =
            (square(10.0), Polygon::rectangle(dvec2(14.0, 12.0), dvec2(16.0, 18.0)));
        house.rings.extend(stair.rings.clone());
        let areas = vec![
            Area { height: 9.0, ..Area::new(AreaId(1), AreaKind::Building, house) },
            Area::new(AreaId(2), AreaKind::Water, square(40.0)),
            Area::new(AreaId(3), AreaKind::Ground, ground),
            Area::new(AreaId(4), AreaKind::Stair, stair),
        ];
        let solids = Solids::of(&Map { areas, ..Map::default() });
        let across = |x: f64| solids.barrier_m(dvec2(x, 0.0), dvec2(x, 30.0));
        assert_eq!([5.0, 15.0, 45.0, 75.0].map(across), [0.0, 9.0, 0.0, 3.0]);
        let places = [dvec3(15.0, 15.0, 8.0), dvec3(15.0, 15.0, 10.0), dvec3(75.0, 15.0, 1.0)];
        assert_eq!(places.map(|place| solids.building_at(place)), [Some(0), None, None]);
    }
}
