//! Heavy gas among buildings. Its weight drives a flow of its own, towards where there is less of
//! it and downhill, and damps the mixing above it.

use super::cells::*;
use super::patch::{Patch, SLOPE_ALLOWANCE};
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

    /// What it can add to [`Patch::fastest_loss`].
    pub fn fastest_loss(&self) -> f32 {
        4.0 * SLOPE_ALLOWANCE * self.fastest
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
        let (mut winds, mut mixing) = (*winds, *upward_mixing);
        for (wind, slump) in winds.as_flattened_mut().iter_mut().zip(slump.as_flattened()) {
            *wind += slump;
        }
        for (mixing, load) in mixing.iter_mut().zip(load) {
            *mixing /= 1.0 + self.damping * load;
        }
        (winds, mixing)
    }
}

/// Steps the flow. Returns for each level the weight of the gas above its middle, m2/s2.
#[inline(always)]
pub fn accelerate(patch: &mut Patch, around: Around, weight: &Weight, step_s: f32) -> Vec<Plane> {
    let mut loads = vec![[0.0; CELLS]; HEAVY_LEVELS];
    let (mut above, ground_m) = ([0.0; CELLS], &patch.layout.ground_m);
    let per_cell = step_s / (weight.cell_m * weight.cell_m);
    for (level, load) in loads.iter_mut().enumerate().rev() {
        let (mut gravity, thickness) = (around.plane(level), thickness_m(level) as f32);
        for cell in 0..CELLS {
            gravity[cell] = smaller(weight.gravity * gravity[cell], HEAVIEST);
            load[cell] = above[cell] + gravity[cell] * thickness / 2.0;
            above[cell] += gravity[cell] * thickness;
        }
        for (axis, stride) in STRIDES.into_iter().enumerate() {
            let (slump, open) = (&mut patch.slump[level][axis], &patch.faces[level].mixing[axis]);
            for face in ROWS.start..ROWS.end + stride {
                let (before, speed) = (face - stride, slump[face]);
                let uphill =
                    (gravity[before] + gravity[face]) / 2.0 * (ground_m[face] - ground_m[before]);
                let pushed = speed - per_cell * (load[face] - load[before] + uphill);
                let drag = DRAG_PER_S + DRAG_PER_M * weight.cell_m * speed.abs();
                let speed = smaller(
                    larger(pushed / (1.0 + step_s * drag), -weight.fastest),
                    weight.fastest,
                );
                slump[face] = if open[face] > 0.0 && speed.abs() > 1e-9 { speed } else { 0.0 };
            }
        }
    }
    patch.load = largest(&above);
    loads
}
