//! Makes a guess at the wind keep its mass, with the least change (Sherman 1978).
//!
//! Only the level part of the result is kept. Each step works out the rising and sinking air from
//! it, so mass is kept exactly however roughly this converges, and also where two tiles meet.

use super::cells::{middle_m, thickness_m};
use super::layout::{Layout, WINDOW, WINDOW_CELLS, Window};
use std::{array, ops::Range};

/// How much more readily air goes round a thing than over it. Our own choice.
const SIDEWAYS: f64 = 2.0;
const SWEEPS: usize = 20;
const OVER_RELAXATION: f32 = 1.7;
const STRIDES: [usize; 2] = [1, WINDOW];
/// Without the first row and the last.
const INNER: Range<usize> = WINDOW..WINDOW_CELLS - WINDOW;

/// One level: along x through each column's west face, and along y through its south face.
pub type Winds = [Window<f32>; 2];

/// One level of the equations, in which each column is solved at once.
struct Level {
    /// 1 for an open face.
    open: Winds,
    thickness: f32,
    /// The conductance to the level above, and the factors of the column's elimination.
    up: Window<f32>,
    inverse: Window<f32>,
    /// The air that the guess makes out of nothing.
    surplus: Window<f32>,
}

/// Shuts the walls of `guess` and balances it. What `free` itself lacks is due to the terrain, and
/// stays.
pub fn balance(layout: &Layout, guess: &mut [Winds], free: &[Winds]) {
    let mut levels: Vec<Level> = Vec::new();
    for (level, (guess, free)) in guess.iter_mut().zip(free).enumerate() {
        levels.push(Level::new(layout, level, guess, free, levels.last()));
    }
    let potential = solve(&levels);
    for ((guess, level), potential) in guess.iter_mut().zip(&levels).zip(&potential) {
        for (axis, stride) in STRIDES.into_iter().enumerate() {
            for face in INNER {
                guess[axis][face] +=
                    level.open[axis][face] * (potential[face] - potential[face - stride]);
            }
        }
    }
}

impl Level {
    fn new(
        layout: &Layout,
        level: usize,
        guess: &mut Winds,
        free: &Winds,
        below: Option<&Self>,
    ) -> Self {
        let is_open = |lowest: u8| f32::from(usize::from(lowest) <= level);
        let open = layout.walls.each_ref().map(|walls| walls.map(is_open));
        for (wind, open) in guess.as_flattened_mut().iter_mut().zip(open.as_flattened()) {
            *wind *= open;
        }
        let thickness = thickness_m(level) as f32;
        let gap_m = middle_m((level + 1).min(layout.levels - 1)) - middle_m(level);
        let gap_m = gap_m.max(thickness_m(level) / 2.0);
        let conductance = (layout.cell_m * layout.cell_m / gap_m / SIDEWAYS) as f32;
        let up = layout.floors.map(|floor| conductance * is_open(floor));
        let (mut inverse, mut surplus) = ([0.0; WINDOW_CELLS], [0.0; WINDOW_CELLS]);
        for cell in INNER.filter(|&cell| up[cell] > 0.0) {
            let both = |[x, y]: &Winds, sign: f32| {
                x[cell + 1] + y[cell + WINDOW] + sign * (x[cell] + y[cell])
            };
            let down = below
                .map_or(0.0, |below| below.up[cell] * (1.0 - below.up[cell] * below.inverse[cell]));
            inverse[cell] = (thickness * both(&open, 1.0) + up[cell] + down).recip();
            surplus[cell] = thickness * (both(guess, -1.0) - both(free, -1.0));
        }
        Self { open, thickness, up, inverse, surplus }
    }
}

/// Over-relaxation of whole columns, in a chequerboard. The potential is 0 round the window.
fn solve(levels: &[Level]) -> Vec<Window<f32>> {
    let weights = [0, 1].map(|colour| -> Window<f32> {
        array::from_fn(|cell| {
            let (x, y) = (cell % WINDOW, cell / WINDOW);
            OVER_RELAXATION * f32::from((x + y) % 2 == colour && (1..WINDOW - 1).contains(&x))
        })
    });
    let mut potential = vec![[0.0; WINDOW_CELLS]; levels.len()];
    let mut partial = potential.clone();
    for weights in weights.iter().cycle().take(2 * SWEEPS) {
        let mut carried = [0.0; WINDOW_CELLS];
        for ((level, old), partial) in levels.iter().zip(&potential).zip(&mut partial) {
            let [x, y] = &level.open;
            for cell in INNER {
                let beside = x[cell] * old[cell - 1]
                    + x[cell + 1] * old[cell + 1]
                    + y[cell] * old[cell - WINDOW]
                    + y[cell + WINDOW] * old[cell + WINDOW];
                let known = level.surplus[cell] + level.thickness * beside + carried[cell];
                partial[cell] = known * level.inverse[cell];
                carried[cell] = level.up[cell] * partial[cell];
            }
        }
        let mut above = [0.0; WINDOW_CELLS];
        for ((level, old), partial) in levels.iter().zip(&mut potential).zip(&partial).rev() {
            for cell in INNER {
                above[cell] = partial[cell] + level.up[cell] * level.inverse[cell] * above[cell];
                old[cell] += weights[cell] * (above[cell] - old[cell]);
            }
        }
    }
    potential
}
