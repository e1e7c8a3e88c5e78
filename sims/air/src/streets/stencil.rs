//! One step of one tile: explicit and of second order sideways, implicit up and down.
//!
//! The loops run over whole planes so that the compiler can use vectors. No sum crosses cells, so
//! every width of vector gives the same bits.

use super::cells::*;
use super::gravity::{self, Weight};
use super::patch::{Faces, Patch};
use rescuesim_sim_sdk::world::TILE_SIDE;
use rescuesim_sph::{LaneWork, Lanes, Simd};

/// Less is taken for 0, since numbers near the end of their range are slow, mg/m3.
const NOTHING: f32 = 1e-24;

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
}

impl LaneWork for Stride<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(mut self, _: S) {
        let loads = match &self.pace.weight {
            Some(weight) => gravity::accelerate(self.patch, self.around, weight, self.pace.step_s),
            None => Vec::new(),
        };
        let mut floor = Floor { rising: [0.0; CELLS], up: [0.0; CELLS], down: [0.0; CELLS] };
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
        let (under, own) = self.scratch.split_at_mut(level);
        let [result, factor] = &mut own[0];
        let [result_below, factor_below] = under.last().unwrap_or(&[[0.0; CELLS]; 2]);
        let per_m = step_s / thickness;
        for cell in ROWS {
            let lost = flux_x[cell + 1] - flux_x[cell] + flux_y[cell + WIDTH] - flux_y[cell];
            let parting = wind_x[cell + 1] - wind_x[cell] + wind_y[cell + WIDTH] - wind_y[cell];
            let rising = (floor.rising[cell] - thickness * parting) * has_above;
            // Central where diffusion keeps that smooth, and upwind where it does not.
            let down = larger(larger(upward_mixing[cell] - rising / 2.0, -rising), 0.0);
            let (up, from_below) = (down + rising, per_m * floor.up[cell]);
            let own = 1.0 + per_m * (up + floor.down[cell]) - from_below * factor_below[cell];
            let inverse = own.recip();
            result[cell] = (gas[cell] - step_s * lost + from_below * result_below[cell]) * inverse;
            factor[cell] = per_m * down * inverse;
            (floor.rising[cell], floor.up[cell], floor.down[cell]) = (rising, up, down);
        }
    }

    #[inline(always)]
    fn sweep_down(&mut self) {
        let (patch, step_s) = (&mut *self.patch, self.pace.step_s);
        let (mut above, mut peaks) = ([0.0; CELLS], [0.0; CELLS]);
        for level in (0..patch.faces.len()).rev() {
            let [result, factor] = &mut self.scratch[level];
            for cell in ROWS {
                above[cell] = result[cell] + factor[cell] * above[cell];
                result[cell] = if above[cell] < NOTHING { 0.0 } else { above[cell] };
            }
            // The top level is all sponge, in place of a top that gas could leave through.
            let is_top = level + 1 == patch.faces.len();
            let sponge = if is_top { Some(&[1.0; CELLS]) } else { patch.sponge.as_deref() };
            let share = (step_s * self.pace.soaking[level]).min(1.0);
            for row in 0..TILE_SIDE {
                let cells = index(0, row)..index(TILE_SIDE, row);
                if let Some(sponge) = sponge {
                    let shed = &mut patch.shed[level];
                    for cell in cells.clone() {
                        let soaked = share * sponge[cell] * result[cell];
                        (result[cell], shed[cell]) = (result[cell] - soaked, shed[cell] + soaked);
                    }
                }
                let (next, sums) = (&mut patch.next[level][row], &mut patch.sums[level][row]);
                for (column, cell) in cells.enumerate() {
                    next[column] = result[cell];
                    sums[column] += step_s * result[cell];
                    peaks[cell] = larger(peaks[cell], result[cell]);
                }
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
