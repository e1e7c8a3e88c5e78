//! The buildings and walls of a map, as the air meets them.

use super::cells::{CELLS_M, TOPS_M, centre, corners, middle_m};
use crate::open::Puff;
use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::geometry::{Bounds, Map, Solid, Solids};

/// How far a building disturbs the wind, in its height or its width, whichever is less, and at most.
const WAKE_SIZES: f64 = 1.5;
const LONGEST_WAKE_M: f64 = 30.0;
/// The edge of a puff, in sigmas and at most.
const EDGE_SIGMAS: f64 = 2.5;
const FARTHEST_EDGE_M: f64 = 40.0;
/// A puff whose sigma is this many widths of a building no longer feels it as more than roughness.
const DWARFING_WIDTHS: f64 = 3.0;
/// Buildings that are mostly narrower need the finest cells.
const SMALL_M: f64 = 6.0;

pub struct Town {
    pub solids: Solids,
    pub tallest_m: f64,
    widest_m: f64,
    /// The index of the finest of [`CELLS_M`] that it needs.
    finest: usize,
}

impl Town {
    /// `None` in open country.
    pub fn of(map: &Map) -> Option<Self> {
        let solids = Solids::of(map);
        let mut widths_m: Vec<f64> = solids.all.iter().map(|solid| solid.width_m).collect();
        widths_m.sort_by(f64::total_cmp);
        let buildings = solids.all.iter().filter(|solid| solid.building.is_some());
        let small = buildings.clone().filter(|solid| solid.width_m < SMALL_M).count();
        Some(Self {
            widest_m: *widths_m.last()?,
            tallest_m: solids.all.iter().map(|solid| solid.roof_m).fold(0.0, f64::max),
            finest: CELLS_M.len() - if 2 * small > buildings.count() { 1 } else { 2 },
            solids,
        })
    }

    /// The highest roof that would turn a puff on its next step, and the highest one under it.
    /// What a building lets out at `vent` already has the size of that building's wake.
    pub fn roof_met_m(&self, puff: &Puff, step_m: f64, vent: Option<DVec2>) -> Option<(f64, f64)> {
        let underside_m = puff.centre.z - 2.5 * puff.depth_m;
        let matters = |roof_m: f64, width_m: f64| {
            underside_m < 1.25 * roof_m
                && puff.depth_m < roof_m
                && puff.sigma_m < DWARFING_WIDTHS * width_m
        };
        matters(self.tallest_m, self.widest_m).then_some(())?;
        let point = puff.centre.truncate();
        let edge_m = (EDGE_SIGMAS * puff.sigma_m).min(FARTHEST_EDGE_M) + step_m;
        let near = self.solids.near(Bounds::around([point]).grown(edge_m + LONGEST_WAKE_M));
        let met = |solid: &Solid| {
            matters(solid.roof_m, solid.width_m).then_some(())?;
            vent.is_none_or(|vent| !solid.shape.contains(vent)).then_some(())?;
            let wake_m = (WAKE_SIZES * solid.roof_m.min(solid.width_m)).min(LONGEST_WAKE_M);
            let gap_m = solid.shape.distance_to(point);
            let under_m = if gap_m < step_m { solid.roof_m } else { 0.0 };
            (gap_m < edge_m + wake_m).then_some((solid.roof_m, under_m))
        };
        near.filter_map(met).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
    }

    /// The finest nest for a source. In an alley that the town's cells miss, it is the finest of all.
    pub fn finest_at(&self, point: DVec3) -> usize {
        let (place, cell_m) = (point.truncate(), CELLS_M[self.finest]);
        let is_seen = |(cell, _)| self.solids.barrier_m(place, centre(cell, cell_m)) <= point.z;
        let is_met =
            self.solids.at(point).is_some() || corners(place, cell_m).into_iter().any(is_seen);
        if is_met { self.finest } else { CELLS_M.len() - 1 }
    }

    /// How many levels a nest has: enough to clear every roof, and the cloud as long as it is there.
    pub fn levels(&self, nest: usize) -> usize {
        let top_m = (15.0 * CELLS_M[nest].max(1.0)).max(1.5 * self.tallest_m);
        (TOPS_M.partition_point(|&top| top < top_m) + 1).min(TOPS_M.len())
    }

    /// The lowest level at which air passes straight between two points. The top one is always free.
    pub fn clear_level(&self, from: DVec2, to: DVec2, levels: usize) -> u8 {
        let barrier_m = self.solids.barrier_m(from, to);
        (0..levels - 1).take_while(|&level| middle_m(level) < barrier_m).count() as u8
    }
}
