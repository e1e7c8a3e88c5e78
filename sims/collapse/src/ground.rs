//! Which areas lie under a shape.

use crate::outlines::{self, Boxed, LEAST_RUBBLE_M2, Outline, boxed, envelope};
use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::geometry::{Area, AreaId, Bounds, Map, Polygon, encloses, overlay};
use rescuesim_sim_sdk::settings::floor_under;
use rstar::RTree;

/// How far the chords of a rounded corner may stray from its arc.
const FLATNESS_M: f64 = 0.1;
/// Of what must leave no gap, only slivers under this size vanish.
const LEAST_SEAL_M2: f64 = 0.001;

pub struct Ground {
    pub map: Map,
    /// Each ring, as the index of its area in the map and its own in the area. A square may have
    /// thousands of holes, of which a building's debris meets a few.
    rings: RTree<Boxed<(usize, usize)>>,
}

impl Ground {
    pub fn new(map: Map) -> Self {
        let rings = map.areas.iter().enumerate().flat_map(|(index, area)| {
            let bounds = area.shape.rings.iter().map(|ring| Bounds::around(ring.iter().copied()));
            bounds.enumerate().map(move |(ring, bounds)| boxed(bounds, (index, ring)))
        });
        Self { rings: RTree::bulk_load(rings.collect()), map }
    }

    /// The pieces of open ground within reach of a building's walls.
    pub fn debris(&self, building: &Area, reach_m: f64) -> Vec<(AreaId, Outline)> {
        let is_open = |area: &Area| area.kind.is_open_ground() && area.level == building.level;
        let spills = overlay::widened(&building.shape, reach_m, FLATNESS_M);
        let covered = spills.iter().flat_map(|spill| self.under(spill, is_open));
        outlined(covered, LEAST_RUBBLE_M2)
    }

    /// All the ground of a level that a shape covers.
    pub fn cover(&self, shape: &Polygon, level: i32) -> Vec<(AreaId, Outline)> {
        outlined(self.under(shape, |area| area.level == level), LEAST_SEAL_M2)
    }

    /// Likewise, of the open ground at street level.
    pub fn cover_outdoors(&self, shape: &Polygon) -> Vec<(AreaId, Outline)> {
        let is_open = |area: &Area| area.kind.is_open_ground() && area.level == 0;
        outlined(self.under(shape, is_open), LEAST_SEAL_M2)
    }

    /// The chosen areas near a shape, in order, each with what the shape covers of it.
    fn under(
        &self,
        shape: &Polygon,
        is_chosen: impl Fn(&Area) -> bool,
    ) -> Vec<(AreaId, Vec<Polygon>)> {
        let mut near: Vec<_> = self.rings_near(shape.bounds()).collect();
        near.sort_unstable();
        let areas =
            near.chunk_by(|a, b| a.0 == b.0).map(|rings| (&self.map.areas[rings[0].0], rings));
        let covered = areas.filter(|(area, _)| is_chosen(area)).map(|(area, rings)| {
            let rings = rings.iter().map(|&(_, ring)| area.shape.rings[ring].clone()).collect();
            (area.id, overlay::intersection(&Polygon { rings }, shape))
        });
        covered.collect()
    }

    /// Where something that falls from this point lands.
    pub fn floor_under(&self, point: DVec3) -> Option<&Area> {
        floor_under(point, self.areas_near(Bounds::around([point.truncate()]).grown(FLATNESS_M)))
    }

    pub fn open_ground_at(&self, point: DVec2, level: i32) -> Option<&Area> {
        let areas = &self.map.areas;
        let mut round =
            Vec::from_iter(self.rings_near(Bounds::around([point])).filter(|&(area, ring)| {
                let area = &areas[area];
                area.kind.is_open_ground()
                    && area.level == level
                    && encloses(&area.shape.rings[ring], point)
            }));
        round.sort_unstable();
        // Where a hole is round the point too, its area has two rings here.
        let mut by_area = round.chunk_by(|a, b| a.0 == b.0);
        by_area.find(|rings| rings.len() == 1).map(|rings| &areas[rings[0].0])
    }

    pub fn areas_near(&self, bounds: Bounds) -> impl Iterator<Item = &Area> {
        let outlines = self.rings_near(bounds).filter(|&(_, ring)| ring == 0);
        outlines.map(|(area, _)| &self.map.areas[area])
    }

    fn rings_near(&self, bounds: Bounds) -> impl Iterator<Item = (usize, usize)> {
        self.rings.locate_in_envelope_intersecting(envelope(bounds)).map(|found| found.data)
    }
}

fn outlined(
    covered: impl IntoIterator<Item = (AreaId, Vec<Polygon>)>,
    least_m2: f64,
) -> Vec<(AreaId, Outline)> {
    let pieces = covered.into_iter().flat_map(|(area, pieces)| {
        outlines::of(pieces, least_m2).into_iter().map(move |outline| (area, outline))
    });
    pieces.collect()
}
