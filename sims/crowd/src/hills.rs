//! How the terrain slows those who walk on it.

use crate::ground::Ground;
use crate::walker::Walker;
use glam::{DVec2, FloatExt, Vec2};
use rescuesim_sim_sdk::geometry::{AreaKind, CellId, Relief, Segment};

/// Tobler's hiking function (1993): the speed goes with exp(-3.5 |gradient + 0.05|).
const STEEPNESS: f64 = 3.5;
const EASIEST_GRADIENT: f64 = -0.05;
/// Between these gradients ground becomes a cliff, over which people scramble at this share of their
/// speed whichever way they go. These and the rest are our own guesses.
const CLIFF: [f64; 2] = [0.7, 1.1];
const SCRAMBLING: f64 = 0.02;
/// A road is graded, so anything steeper on it is the bank beside it, in a coarse grid.
const STEEPEST_ROAD: f64 = 0.5;
/// The gradient under somebody is that over a step of this length.
const STEP_M: f64 = 0.5;
/// A line's toll is summed over no more parts than this.
const MOST_PARTS: f64 = 8.0;

struct Hillside<'a> {
    relief: &'a Relief,
    is_road: bool,
}

impl Hillside<'_> {
    /// Of the speed on the level, over a stretch round a point. Tobler's is a fifth more on a gentle
    /// descent, where ours stays at 1: people have a top speed, and no way may cost less than its length.
    fn share(&self, middle: DVec2, way: DVec2, length_m: f64) -> f64 {
        let gradient = |way: DVec2, length_m: f64| {
            let height = |ahead_m: f64| self.relief.height_at(middle + way * ahead_m);
            (height(length_m / 2.0) - height(-length_m / 2.0)) / length_m
        };
        let (along, cliff) = match gradient(way, length_m) {
            along if self.is_road => (along.clamp(-STEEPEST_ROAD, STEEPEST_ROAD), 0.0),
            along => {
                let steepest = DVec2::new(along, gradient(way.perp(), STEP_M)).length();
                (along, f64::inverse_lerp(CLIFF[0], CLIFF[1], steepest).max(0.0))
            }
        };
        let effort = (along - EASIEST_GRADIENT).abs() - EASIEST_GRADIENT.abs();
        let hiking = if effort > 0.0 { libm::exp(-STEEPNESS * effort) } else { 1.0 };
        hiking.min(1.0 - cliff).max(SCRAMBLING)
    }
}

impl Ground {
    /// Floors, bridges and the insides of buildings are level, whatever lies under them.
    #[inline]
    fn hillside(&self, cell: CellId) -> Option<Hillside<'_>> {
        let relief = self.map.relief.as_ref()?;
        Some(Hillside { relief, is_road: self.floor(cell).open_ground? == AreaKind::Road })
    }

    /// The share of its pace that a walker keeps in a direction, which is a unit vector or zero.
    #[inline]
    pub fn hill_share(&self, walker: &Walker, way: Vec2) -> f32 {
        let hillside = self.hillside(walker.cell).filter(|_| way != Vec2::ZERO);
        hillside.map_or(1.0, |it| it.share(walker.position, way.as_dvec2(), STEP_M) as f32)
    }

    /// How much further one would get on the level, in the time that this line takes.
    #[inline]
    pub fn hill_toll_m(&self, cell: CellId, Segment { from, to }: Segment) -> f64 {
        let Some(hillside) = self.hillside(cell).filter(|_| from != to) else { return 0.0 };
        let (way, length_m) = (to - from).normalize_and_length();
        let parts = (length_m / hillside.relief.cell_m).ceil().min(MOST_PARTS);
        let toll_m = |part: u32| {
            let (middle, part_m) =
                (from.lerp(to, (f64::from(part) + 0.5) / parts), length_m / parts);
            part_m * (1.0 / hillside.share(middle, way, part_m) - 1.0)
        };
        (0..parts as u32).map(toll_m).sum()
    }
}
