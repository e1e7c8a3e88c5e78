//! Where debris comes to lie.

use crate::outlines::{self, Boxed, Outline, boxed, envelope};
use rescuesim_sim_sdk::geometry::{Area, AreaId, Bounds, Map, Polygon, overlay};
use rstar::RTree;

/// How far the chords of a rounded corner may stray from its arc.
const FLATNESS_M: f64 = 0.1;

/// Each ring of the open ground, as the index of its area in the map and its own in the area. A
/// square may have thousands of holes, of which a building's debris meets a few.
pub struct Ground(RTree<Boxed<(usize, usize)>>);

impl Ground {
    pub fn new(map: &Map) -> Self {
        let open = map.areas.iter().enumerate().filter(|(_, area)| area.kind.is_open_ground());
        let rings = open.flat_map(|(index, area)| {
            let bounds = area.shape.rings.iter().map(|ring| Bounds::around(ring.iter().copied()));
            bounds.enumerate().map(move |(ring, bounds)| boxed(bounds, (index, ring)))
        });
        Self(RTree::bulk_load(rings.collect()))
    }

    /// The pieces of open ground within reach of a building's walls.
    pub fn debris(&self, map: &Map, building: &Area, reach_m: f64) -> Vec<(AreaId, Outline)> {
        let mut pieces = Vec::new();
        for spill in overlay::widened(&building.shape, reach_m, FLATNESS_M) {
            let near = self.0.locate_in_envelope_intersecting(envelope(spill.bounds()));
            let mut near: Vec<_> = near.map(|found| found.data).collect();
            near.sort_unstable();
            for rings in near.chunk_by(|a, b| a.0 == b.0) {
                let area = &map.areas[rings[0].0];
                if area.level == building.level {
                    let rings = rings.iter().map(|&(_, ring)| area.shape.rings[ring].clone());
                    let covered =
                        overlay::intersection(&Polygon { rings: rings.collect() }, &spill);
                    pieces.extend(outlines::of(covered).into_iter().map(|piece| (area.id, piece)));
                }
            }
        }
        pieces
    }
}
