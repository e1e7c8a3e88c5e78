//! One step of one tile: explicit and of second order sideways, implicit up and down.
//!
//! The loops run over whole planes, mostly local ones that cannot overlap, so that the compiler uses
//! vectors. No sum crosses cells, so every width of vector gives the same bits.

use super::cells::*;
use super::gravity::{self, Weight};
use super::patch::{Faces, Patch};
use rescuesim_sim_sdk::world::TILE_SIDE;
use rescuesim_sph::{LaneWork, Lanes, Simd};

/// Less is taken for 0, since numbers near the end of their range are slow, mg/m3.
const NOTHING: f32 = 1e-24;

/// 0 in the rim.
const IS_OWN: Plane = {
    let (mut plane, mut cell) = ([0.0; CELLS], 0);
    while cell < TILE_SIDE * TILE_SIDE {
        plane[index(cell % TILE_SIDE, cell / TILE_SIDE)] = 1.0;
        cell += 1;
    }
    plane
};

/// The same for all tiles of a nest.
pub struct Pace<'a> {
    pub step_s: f32,
    /// For each level, the share of its gas that a full sponge takes in a second.
    pub soaking: &'a [f32],
    pub weight: Option<Weight>,
}

pub struct Stride<'a> {
    pub patch: &'a mut Patch,
    pub around: Around<'a>,
    pub pace: &'a Pace<'a>,
    /// For each level: the elimination's result, and its factor for the level above.
    pub scratch: &'a mut [[Plane; 2]],
}

/// The face under a level.
struct Floor {
    /// The air that rises through it, m/s.
    rising: Plane,
    /// What passes up for each unit below, and down for each unit above, m/s.
    up: Plane,
    down: Plane,
    /// The elimination's result for the level below, and its factor for this one.
    result: Plane,
    factor: Plane,
}

impl LaneWork for Stride<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(mut self, _: S) {
        let loads = match &self.pace.weight {
            Some(weight) => gravity::accelerate(self.patch, self.around, weight, self.pace.step_s),
            None => Vec::new(),
        };
        let none = [0.0; CELLS];
        let mut floor = Floor { rising: none, up: none, down: none, result: none, factor: none };
        for level in 0..self.patch.faces.len() {
            self.sweep_up(level, loads.get(level), &mut floor);
        }
        self.sweep_down();
    }
}

impl Stride<'_> {
    #[inline(always)]
    fn sweep_up(&mut self, level: usize, load: Option<&Plane>, floor: &mut Floor) {
        let (step_s, is_top) = (self.pace.step_s, level + 1 == self.patch.faces.len());
        let Faces { winds, mixing, upward_mixing } = &self.patch.faces[level];
        let heavy;
        let ([wind_x, wind_y], upward_mixing) = match (load, &self.pace.weight) {
            (Some(load), Some(weight)) => {
                heavy = weight.weigh_down(winds, &self.patch.slump[level], upward_mixing, load);
                (&heavy.0, &heavy.1)
            }
            _ => (winds, upward_mixing),
        };
        let gas = self.around.plane(level);
        let flux_x = fluxes::<1>(&gas, wind_x, &mixing[0], step_s);
        let flux_y = fluxes::<WIDTH>(&gas, wind_y, &mixing[1], step_s);
        for side in (0..4).filter(|&side| self.around.sides[side].is_none()) {
            let (flux, stride) = ([&flux_x, &flux_y][side / 2], STRIDES[side / 2]);
            for cell in edge(side) {
                let (beyond, outwards) = match side % 2 {
                    0 => (cell - stride, -flux[cell]),
                    _ => (cell + stride, flux[cell + stride]),
                };
                self.patch.shed[level][beyond] += step_s * outwards;
            }
        }

        let (thickness, has_above) = (thickness_m(level) as f32, f32::from(!is_top));
        let per_m = step_s / thickness;
        let mut parting = [0.0; CELLS];
        for cell in ROWS {
            parting[cell] = wind_x[cell + 1] - wind_x[cell] + wind_y[cell + WIDTH] - wind_y[cell];
        }
        let upward_mixing = *upward_mixing;
        for cell in ROWS {
            let lost = flux_x[cell + 1] - flux_x[cell] + flux_y[cell + WIDTH] - flux_y[cell];
            let rising = (floor.rising[cell] - thickness * parting[cell]) * has_above;
            // Central where diffusion keeps that smooth, and upwind where it does not.
            let down = larger(larger(upward_mixing[cell] - rising / 2.0, -rising), 0.0);
            let (up, from_below) = (down + rising, per_m * floor.up[cell]);
            let own = 1.0 + per_m * (up + floor.down[cell]) - from_below * floor.factor[cell];
            let (known, inverse) = (gas[cell] - step_s * lost, own.recip());
            floor.result[cell] = (known + from_below * floor.result[cell]) * inverse;
            floor.factor[cell] = per_m * down * inverse;
            (floor.rising[cell], floor.up[cell], floor.down[cell]) = (rising, up, down);
        }
        self.scratch[level][0] = floor.result;
        self.scratch[level][1] = floor.factor;
    }

    #[inline(always)]
    fn sweep_down(&mut self) {
        let (patch, step_s) = (&mut *self.patch, self.pace.step_s);
        let (mut above, mut peaks, mut kept) = ([0.0; CELLS], [0.0; CELLS], [0.0; CELLS]);
        let sponge = patch.sponge.as_deref().map_or([0.0; CELLS], |sponge| *sponge);
        for level in (0..patch.faces.len()).rev() {
            let ([result, factor], shed) = (&self.scratch[level], &mut patch.shed[level]);
            for cell in ROWS {
                let value = result[cell] + factor[cell] * above[cell];
                above[cell] = if value < NOTHING { 0.0 } else { value };
            }
            // The top level is all sponge, in place of a top that gas could leave through.
            let least = f32::from(level + 1 == patch.faces.len());
            let share = (step_s * self.pace.soaking[level]).min(1.0);
            for cell in ROWS {
                let value = above[cell] * IS_OWN[cell];
                let soaked = share * larger(sponge[cell], least) * value;
                (kept[cell], shed[cell]) = (value - soaked, shed[cell] + soaked);
                peaks[cell] = larger(peaks[cell], kept[cell]);
            }
            let (next, sums) = (&mut patch.next[level], &mut patch.sums[level]);
            for (row, (next, sums)) in next.iter_mut().zip(sums).enumerate() {
                let values = &kept[index(0, row)..][..TILE_SIDE];
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += step_s * value);
                next.copy_from_slice(values);
            }
        }
        patch.peaks = peaks;
    }
}

/// Through each face across one axis, in mg/m3 of a cell each second.
#[inline(always)]
fn fluxes<const STRIDE: usize>(gas: &Plane, wind: &Plane, mixing: &Plane, step_s: f32) -> Plane {
    let (mut rises, mut slopes, mut fluxes) = ([0.0; CELLS], [0.0; CELLS], [0.0; CELLS]);
    for face in ROWS.start - STRIDE..ROWS.end + 2 * STRIDE {
        let rise = gas[face] - gas[face - STRIDE];
        rises[face] = if mixing[face] > 0.0 { rise } else { 0.0 };
    }
    for cell in ROWS.start - STRIDE..ROWS.end + STRIDE {
        // The mean of the two rises, but no new peak (van Leer 1977).
        let (before, after) = (rises[cell], rises[cell + STRIDE]);
        let least = smaller(1.5 * larger(before, after), 0.0);
        let most = larger(1.5 * smaller(before, after), 0.0);
        slopes[cell] = smaller(larger((before + after) / 2.0, least), most);
    }
    for face in ROWS.start..ROWS.end + STRIDE {
        let reach = (1.0 - wind[face].abs() * step_s) / 2.0;
        let forwards = gas[face - STRIDE] + reach * slopes[face - STRIDE];
        let backwards = gas[face] - reach * slopes[face];
        let carried = if wind[face] > 0.0 { forwards } else { backwards };
        fluxes[face] = wind[face] * carried - mixing[face] * rises[face];
    }
    fluxes
}

/// Unlike `f32::max` it is one instruction, and the same for signed zeros everywhere.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
