//! Heavy gas among buildings. Its weight drives a flow of its own, towards where there is less of
//! it and downhill, and damps the mixing above it.

use super::cells::*;
use super::patch::Patch;
use super::stencil::{larger, smaller};
use crate::draw::largest;
use crate::open::STRATIFICATION;

/// Its weight counts up to 9 m.
pub const HEAVY_LEVELS: usize = 5;
/// The flow is braked by this share of its speed for each metre and each second. Our own guesses.
const DRAG_PER_M: f32 = 0.1;
const DRAG_PER_S: f32 = 0.1;
/// A faster front, or a heavier gas, would need shorter steps; m/s and m/s2.
const FASTEST: f32 = 1.5;
const HEAVIEST: f32 = 5.0;
/// Less is taken for 0, cells/s.
const STILL: f32 = 1e-9;
/// The gusts in a street, in friction velocities. Our own guess.
const GUSTS: f32 = 2.0;

pub struct Weight {
    /// The reduced gravity of each mg/m3, m/s2.
    gravity: f32,
    cell_m: f32,
    /// Of the flow, cells/s.
    fastest: f32,
    /// How much each unit of load damps mixing.
    damping: f32,
}

impl Weight {
    /// `load` is the largest so far.
    pub fn new(gravity: f64, load: f32, cell_m: f64, friction: f64) -> Self {
        let (cell_m, gusts) = (cell_m as f32, GUSTS * friction as f32);
        Self {
            gravity: gravity as f32,
            cell_m,
            fastest: (1.5 * load.sqrt()).min(FASTEST) / cell_m,
            damping: STRATIFICATION as f32 / (gusts * gusts),
        }
    }

    /// What it can add to [`Patch::fastest_loss`]. It leaves a cell on all sides only at a peak,
    /// which has no slope.
    pub fn fastest_loss(&self) -> f32 {
        4.0 * self.fastest
    }

    /// The winds and the upward mixing of one level, with the gas in it.
    #[inline(always)]
    pub fn weigh_down(
        &self,
        winds: &[Plane; 2],
        slump: &[Plane; 2],
        upward_mixing: &Plane,
        load: &Plane,
    ) -> ([Plane; 2], Plane) {
        let (mut winds, mut mixing, damping) = (*winds, *upward_mixing, self.damping);
        for (wind, slump) in winds.as_flattened_mut().iter_mut().zip(slump.as_flattened()) {
            *wind += slump;
        }
        for (mixing, load) in mixing.iter_mut().zip(load) {
            *mixing /= 1.0 + damping * load;
        }
        (winds, mixing)
    }
}

/// Steps the flow. Returns for each level the weight of the gas above its middle, m2/s2.
#[inline(always)]
pub fn accelerate(patch: &mut Patch, around: Around, weight: &Weight, step_s: f32) -> Vec<Plane> {
    let &Weight { gravity: per_mg, cell_m, fastest, .. } = weight;
    let (mut loads, mut above, mut load) = (Vec::new(), [0.0; CELLS], [0.0; CELLS]);
    let (ground_m, per_cell) = (patch.layout.ground_m, step_s / (cell_m * cell_m));
    for level in (0..HEAVY_LEVELS).rev() {
        let (mut gravity, thickness) = (around.plane(level), thickness_m(level) as f32);
        for cell in 0..CELLS {
            gravity[cell] = smaller(per_mg * gravity[cell], HEAVIEST);
            load[cell] = above[cell] + gravity[cell] * thickness / 2.0;
            above[cell] += gravity[cell] * thickness;
        }
        for (axis, stride) in STRIDES.into_iter().enumerate() {
            let (slump, open) = (&mut patch.slump[level][axis], &patch.faces[level].mixing[axis]);
            for face in ROWS.start..ROWS.end + WIDTH {
                let (before, speed) = (face - stride, slump[face]);
                let rise_m = ground_m[face] - ground_m[before];
                let uphill = (gravity[before] + gravity[face]) / 2.0 * rise_m;
                let pushed = speed - per_cell * (load[face] - load[before] + uphill);
                let drag = DRAG_PER_S + DRAG_PER_M * cell_m * speed.abs();
                let speed = smaller(larger(pushed / (1.0 + step_s * drag), -fastest), fastest);
                slump[face] = if (open[face] > 0.0) & (speed.abs() > STILL) { speed } else { 0.0 };
            }
        }
        loads.push(load);
    }
    loads.reverse();
    patch.load = largest(&above);
    loads
}
