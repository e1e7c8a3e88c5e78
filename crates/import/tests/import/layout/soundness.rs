//! What holds of every map that is laid out.

use rescuesim_geometry::overlay::{intersection, on_grid};
use rescuesim_geometry::{AreaKind, Boxes, Map, Polygon};
use std::collections::BTreeSet;

#[track_caller]
pub fn check(map: &Map) {
    let boxes = Boxes::new(map.areas.iter().map(|area| area.shape.bounds()));
    for area in &map.areas {
        let at = area.shape.rings[0][0];
        assert_eq!(area.neighbours.len(), area.shape.edges().count());
        if area.kind == AreaKind::Road {
            let corners: BTreeSet<_> = area.shape.rings[0].iter().map(|&it| on_grid(it)).collect();
            assert_eq!(corners.len(), area.neighbours.len(), "the road at {at} is not simple");
        }
        for edge in area.edges() {
            let Some(other) = edge.neighbour.map(|id| map.area(id).unwrap()) else { continue };
            let (own, back) = (edge.segment, edge.segment.reversed());
            let is_mutual =
                other.edges().any(|it| it.segment == back && it.neighbour == Some(area.id));
            assert!(is_mutual, "{own:?} is not shared");
            let is_door = [area.kind, other.kind] != [AreaKind::Road; 2];
            assert!(own.length() > if is_door { 1.199 } else { 1.0 }, "{own:?} is narrow");
            let step_m = area.floor_at(own.from) - other.floor_at(own.from);
            assert!(step_m.abs() < 0.01, "{own:?} is a step of {step_m} m");
        }
        let others = boxes.meeting(area.shape.bounds()).into_iter().map(|index| &map.areas[index]);
        for other in others.filter(|other| other.id < area.id && other.level == area.level) {
            let shared = intersection(&area.shape, &other.shape);
            let thickness_m = |it: &Polygon| it.area_m2() / it.bounds().size().length();
            let overlap = shared.iter().find(|shape| thickness_m(shape) > 0.02);
            assert_eq!(overlap, None, "a {:?} overlaps a {:?}", area.kind, other.kind);
        }
    }
}
