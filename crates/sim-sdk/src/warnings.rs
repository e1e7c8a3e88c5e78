//! Tells the crowd where not to go. Each warning makes it search its ways again, so they are few
//! and seldom.

use crate::{Output, Step, Warning};
use glam::{IVec2, ivec2};
use rescuesim_world::standard::AVOID;
use rescuesim_world::{Layer, TILE_SIDE};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const INTERVAL_S: f64 = 5.0;
/// A change of less than this share, of a radius and of the ground of each danger, waits for [`PATIENCE_S`].
const MARKED_SHARE: f32 = 0.25;
const PATIENCE_S: f64 = 60.0;
/// A moment on the border of two cycles belongs to the earlier one, however the times are rounded.
const SLACK_S: f64 = 1e-6;
/// From a harmful level to a deadly one, in steps of equal ratio. Our own choice.
const DANGERS: [f32; 4] = [0.125, 0.25, 0.5, 1.0];
/// What `avoid` accepts.
const MOST_RADIUS_M: f32 = 10_000.0;

/// For each danger of one cause.
pub const MOST_WARNINGS: usize = 64;
/// A danger of 1 is what kills in this time.
pub const DEADLY_STAY_MIN: f64 = 10.0;

/// What has been said of one cause.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Warner {
    sent: Vec<Warning>,
    sent_s: f64,
}

impl Warner {
    /// A simulator that sleeps before this holds leaves its warnings standing.
    pub fn is_all_clear(&self) -> bool {
        self.sent.is_empty()
    }

    /// Call it once in a cycle. It calls `find` only when that is due and somebody listens.
    pub fn warn(
        &mut self,
        cause: &str,
        step: &Step,
        out: &mut Output,
        find: impl FnOnce() -> Vec<Warning>,
    ) {
        let now_s = step.time_s + step.cycle_s;
        let intervals = |time_s: f64| ((time_s + SLACK_S) / INTERVAL_S).floor();
        if intervals(now_s) == intervals(step.time_s) || !out.is_accepted(AVOID) {
            return;
        }
        let (found, has_waited) = (find(), now_s + SLACK_S >= self.sent_s + PATIENCE_S);
        if found != self.sent && (has_waited || differ_markedly(&self.sent, &found)) {
            out.avoid(cause, &found);
            *self = Self { sent: found, sent_s: now_s };
        }
    }
}

fn differ_markedly(old: &[Warning], new: &[Warning]) -> bool {
    let ground = |all: &[Warning], danger: f32, but: &[Warning]| -> f32 {
        let chosen = all
            .iter()
            .filter(|it| it.danger == danger && !but.iter().any(|other| it.is_like(other)));
        chosen.map(|it| it.radius_m * it.radius_m).sum()
    };
    let dangers: BTreeSet<_> = old.iter().chain(new).map(|it| it.danger.to_bits()).collect();
    dangers.into_iter().map(f32::from_bits).any(|danger| {
        ground(old, danger, new) + ground(new, danger, old)
            > MARKED_SHARE * ground(old, danger, &[])
    })
}

impl Warning {
    /// Round where a layer's lowest height reaches `harmful`, with dangers up to 1 at `deadly`.
    pub fn of_cloud(layer: &Layer, harmful: f64, deadly: f64, noticed_m: f32) -> Vec<Self> {
        let of_step = |(step, danger): (usize, f32)| {
            let share = step as f64 / (DANGERS.len() - 1) as f64;
            let level = deadly * libm::pow((harmful / deadly).min(1.0), 1.0 - share);
            let like = Self { danger, noticed_m, ..Self::default() };
            like.over_cells(cells_from(layer, level as f32), layer.spec.cell_m as f32)
        };
        DANGERS.into_iter().enumerate().flat_map(of_step).collect()
    }

    /// Copies of it that cover cells of a grid and reach its own radius beyond them. Each lies round
    /// the cells of one square, and the squares double until [`MOST_WARNINGS`] will do.
    pub fn over_cells(self, cells: Vec<IVec2>, cell_m: f32) -> Vec<Self> {
        // A square, and the first and last corner of the cells in it.
        let mut squares: Vec<_> = cells.into_iter().map(|cell| (cell, cell, cell + 1)).collect();
        while squares.len() > MOST_WARNINGS {
            squares.iter_mut().for_each(|(square, ..)| *square >>= 1);
            squares.sort_unstable_by_key(|(square, ..)| (square.y, square.x));
            squares.dedup_by(|next, kept| {
                let is_same = next.0 == kept.0;
                if is_same {
                    (kept.1, kept.2) = (kept.1.min(next.1), kept.2.max(next.2));
                }
                is_same
            });
        }
        let circle = |(_, min, max): (IVec2, IVec2, IVec2)| {
            let [min, max] = [min, max].map(|corner| corner.as_vec2() * cell_m);
            let radius_m = (self.radius_m + min.distance(max) / 2.0).min(MOST_RADIUS_M);
            Self { position: min.midpoint(max), radius_m, ..self }
        };
        squares.into_iter().map(circle).collect()
    }

    /// Whether no part of the rim has moved markedly.
    fn is_like(&self, other: &Self) -> bool {
        let moved_m =
            self.position.distance(other.position) + (self.radius_m - other.radius_m).abs();
        self.danger == other.danger && moved_m <= MARKED_SHARE * self.radius_m
    }
}

fn cells_from(layer: &Layer, level: f32) -> Vec<IVec2> {
    let mut cells = Vec::new();
    for (key, tile) in layer.tiles().iter().take_while(|(key, _)| key.z == 0) {
        let corner = ivec2(key.x, key.y) * TILE_SIDE as i32;
        for (y, row) in (0..).zip(tile.iter()) {
            let high = (0..).zip(row).filter(|&(_, &value)| value >= level);
            cells.extend(high.map(|(x, _)| corner + ivec2(x, y)));
        }
    }
    cells
}
