//! How the terrain slows those who walk on it.

use crate::ground::Ground;
use crate::walker::Walker;
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::{CellId, Relief, Segment};

/// Tobler's hiking function (1993): the speed goes with exp(-3.5 |gradient + 0.05|).
const STEEPNESS: f64 = 3.5;
const EASIEST_GRADIENT: f64 = -0.05;
/// People scramble over a cliff at this share of their speed. The rest are our own guesses.
const SCRAMBLING: f64 = 0.02;
/// The gradient under somebody is that over a step of this length.
const STEP_M: f64 = 0.5;
/// A line's toll is summed over no more parts than this.
const MOST_PARTS: f64 = 16.0;

/// Of the speed on the level. Tobler's is a fifth more on a gentle descent, where ours stays at 1:
/// people have a top speed, and no way may cost less than its length.
fn hiking_share(gradient: f64) -> f64 {
    let effort = (gradient - EASIEST_GRADIENT).abs() - EASIEST_GRADIENT.abs();
    if effort > 0.0 { libm::exp(-STEEPNESS * effort).max(SCRAMBLING) } else { 1.0 }
}

impl Ground {
    /// Floors, bridges and the insides of buildings are level, whatever lies under them.
    #[inline]
    fn relief_under(&self, cell: CellId) -> Option<&Relief> {
        self.map.relief.as_ref().filter(|_| self.floor(cell).is_open_ground)
    }

    /// The share of its pace that a walker keeps in a direction, which is a unit vector or zero.
    #[inline]
    pub fn hill_share(&self, walker: &Walker, way: Vec2) -> f32 {
        self.relief_under(walker.cell).map_or(1.0, |relief| {
            let height =
                |ahead_m: f64| relief.height_at(walker.position + way.as_dvec2() * ahead_m);
            hiking_share((height(STEP_M / 2.0) - height(-STEP_M / 2.0)) / STEP_M) as f32
        })
    }

    /// How much further one would get on the level, in the time that this line takes.
    #[inline]
    pub fn hill_toll_m(&self, cell: CellId, line: Segment) -> f64 {
        let Some(relief) = self.relief_under(cell).filter(|_| line.from != line.to) else {
            return 0.0;
        };
        let parts = (line.length() / relief.cell_m).ceil().min(MOST_PARTS);
        let (part_m, mut last_m) = (line.length() / parts, relief.height_at(line.from));
        let toll_m = |part: u32| {
            let height_m =
                relief.height_at(DVec2::lerp(line.from, line.to, f64::from(part) / parts));
            let rise_m = height_m - std::mem::replace(&mut last_m, height_m);
            part_m * (1.0 / hiking_share(rise_m / part_m) - 1.0)
        };
        (1..=parts as u32).map(toll_m).sum()
    }
}
