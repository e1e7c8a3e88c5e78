//! How the terrain slows those who walk on it.

use crate::ground::Ground;
use crate::walker::Walker;
use glam::{DVec2, FloatExt, UVec2, Vec2};
use rescuesim_sim_sdk::geometry::{CellId, Relief, Segment, Surface};

/// Tobler's hiking function (1993): the speed goes with exp(-3.5 |gradient + 0.05|).
const STEEPNESS: f64 = 3.5;
const EASIEST_GRADIENT: f64 = -0.05;
/// Between these gradients ground becomes a cliff, over which people scramble at this share of their
/// speed whichever way they go. These and the rest are our own guesses.
const CLIFF: [f64; 2] = [0.7, 1.1];
const SCRAMBLING: f64 = 0.02;
/// A road is graded, so anything steeper on it is the bank beside it, in a coarse grid.
const STEEPEST_ROAD: f64 = 0.5;
/// A line's toll is summed over no more parts than this.
const MOST_PARTS: u32 = 8;

struct Hillside<'a> {
    relief: &'a Relief,
    /// Its last column and row.
    last: UVec2,
    is_road: bool,
}

impl Hillside<'_> {
    /// The height at a point and the gradient there, from one look at the grid. Ways ask so often that
    /// the five looks of `Relief::height_at` and `Relief::slope` would double the crowd's time.
    #[inline]
    fn at(&self, point: DVec2) -> (f64, DVec2) {
        let (Relief { first, cell_m, columns, heights }, last) = (self.relief, self.last);
        let unbounded = (point - first) / cell_m;
        let place = unbounded.clamp(DVec2::ZERO, last.as_dvec2());
        let (low, high) = (place.as_uvec2(), (place.as_uvec2() + 1).min(last));
        let height = |x: u32, y: u32| f64::from(heights[(y * columns + x) as usize]);
        let (south, north) = (
            [height(low.x, low.y), height(high.x, low.y)],
            [height(low.x, high.y), height(high.x, high.y)],
        );
        let share = place - low.as_dvec2();
        let [south_m, north_m] = [south, north].map(|[west, east]| west.lerp(east, share.x));
        let rise =
            DVec2::new((south[1] - south[0]).lerp(north[1] - north[0], share.y), north_m - south_m);
        let gradient = DVec2::select(place.cmpeq(unbounded), rise / cell_m, DVec2::ZERO);
        (south_m.lerp(north_m, share.y), gradient)
    }

    /// Of the speed on the level, for a way with the gradient `along`. Tobler's is a fifth more on a gentle
    /// descent, where ours stays at 1: people have a top speed, and no way may cost less than its length.
    #[inline]
    fn share(&self, along: f64, gradient: DVec2) -> f64 {
        let (along, cliff) = match self.is_road {
            true => (along.clamp(-STEEPEST_ROAD, STEEPEST_ROAD), 0.0),
            false => (along, f64::inverse_lerp(CLIFF[0], CLIFF[1], gradient.length()).max(0.0)),
        };
        let effort = (along - EASIEST_GRADIENT).abs() - EASIEST_GRADIENT.abs();
        let hiking = if effort > 0.0 && cliff < 1.0 { libm::exp(-STEEPNESS * effort) } else { 1.0 };
        hiking.min(1.0 - cliff).max(SCRAMBLING)
    }

    fn toll_m(&self, Segment { from, to }: Segment) -> f64 {
        let parts = ((from.distance(to) / self.relief.cell_m) as u32 + 1).min(MOST_PARTS);
        let (step, mut last_m) = ((to - from) / f64::from(parts), self.at(from).0);
        let step_m = step.length();
        let toll_m = |part: u32| {
            let (height_m, gradient) = self.at(from + step * f64::from(part));
            let rise_m = height_m - std::mem::replace(&mut last_m, height_m);
            step_m * (1.0 / self.share(rise_m / step_m, gradient) - 1.0)
        };
        (1..=parts).map(toll_m).sum()
    }
}

impl Ground {
    /// Floors, bridges and the insides of buildings are level, whatever lies under them.
    #[inline]
    fn hillside(&self, cell: CellId) -> Option<Hillside<'_>> {
        let relief = self.map.relief.as_ref().filter(|_| self.floor(cell).lies_on_terrain)?;
        Some(Hillside {
            relief,
            last: relief.size() - 1,
            is_road: self.mesh.surface(cell) == Surface::Made,
        })
    }

    /// The share of its pace that a walker keeps in a direction, which is a unit vector or zero.
    #[inline]
    pub fn hill_share(&self, walker: &Walker, way: Vec2) -> f32 {
        self.hillside(walker.cell).map_or(1.0, |hillside| {
            let (_, gradient) = hillside.at(walker.position);
            hillside.share(gradient.dot(way.as_dvec2()), gradient) as f32
        })
    }

    /// How much further one would get on the level, in the time that this line takes; and far more on a cliff.
    #[inline]
    pub fn hill_toll_m(&self, cell: CellId, line: Segment) -> f64 {
        let Some(hillside) = self.hillside(cell).filter(|_| line.from != line.to) else {
            return 0.0;
        };
        let toll_m = self.hill_tolls.get_or((line, hillside.is_road), || hillside.toll_m(line));
        toll_m + self.mesh.cliff_toll_m(cell, line)
    }
}
