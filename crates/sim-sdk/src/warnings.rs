//! Tells the crowd where not to go. Each warning makes it search its ways again, so they are few
//! and seldom.

use crate::{Output, SLACK_S, Warning};
use glam::Vec2;
use rescuesim_world::standard::AVOID;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub(crate) const INTERVAL_S: f64 = 5.0;
/// A change of less than this share, of the ground of each danger and of the buildings, waits for
/// [`WARNING_PATIENCE_S`].
const MARKED_SHARE: f32 = 0.25;
/// Points that each stand for an eighth of the unit circle's ground.
const SAMPLES: [[f32; 2]; 8] = [
    [0.35, 0.35],
    [-0.35, 0.35],
    [0.35, -0.35],
    [-0.35, -0.35],
    [0.87, 0.0],
    [-0.87, 0.0],
    [0.0, 0.87],
    [0.0, -0.87],
];

/// A warning that stands is at most this far out of date.
pub const WARNING_PATIENCE_S: f64 = 60.0;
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

    /// For a time that the crowd has yet to reach. It calls `find` only if somebody listens.
    pub fn warn_from(
        &mut self,
        time_s: f64,
        cause: &str,
        out: &mut Output,
        find: impl FnOnce() -> Vec<Warning>,
    ) {
        if out.is_accepted(AVOID) && self.take_up(find(), time_s) {
            out.avoid_from(time_s as f32, cause, &self.sent);
        }
    }

    /// Returns whether they are worth sending.
    fn take_up(&mut self, found: Vec<Warning>, now_s: f64) -> bool {
        let has_waited = now_s + SLACK_S >= self.sent_s + WARNING_PATIENCE_S;
        let is_news = found != self.sent && (has_waited || differ_markedly(&self.sent, &found));
        if is_news {
            *self = Self { sent: found, sent_s: now_s };
        }
        is_news
    }
}

fn differ_markedly(old: &[Warning], new: &[Warning]) -> bool {
    let circles = |all: &[Warning]| Vec::from_iter(all.iter().copied().filter(Warning::is_circle));
    let buildings = |all: &[Warning]| {
        BTreeSet::from_iter(
            all.iter().filter_map(|it| Some((it.building_row()?, it.danger.to_bits()))),
        )
    };
    let (before, after) = (buildings(old), buildings(new));
    before.symmetric_difference(&after).count() as f32 > MARKED_SHARE * before.len() as f32
        || have_moved(&circles(old), &circles(new))
}

fn have_moved(old: &[Warning], new: &[Warning]) -> bool {
    let dangers: BTreeSet<_> = old.iter().chain(new).map(|it| it.danger.to_bits()).collect();
    dangers.into_iter().map(f32::from_bits).any(|danger| {
        let [old, new] = [old, new]
            .map(|all| Vec::from_iter(all.iter().copied().filter(|it| it.danger == danger)));
        ground(&old, &new) + ground(&new, &old) > MARKED_SHARE * ground(&old, &[])
    })
}

/// A measure of what some circles cover and others do not, however each set divides it up.
fn ground(circles: &[Warning], but: &[Warning]) -> f32 {
    let is_left = |point: &Vec2| {
        but.iter().all(|it| it.position.distance_squared(*point) > it.radius_m * it.radius_m)
    };
    let left = |it: &Warning| {
        let points = SAMPLES.iter().map(|&sample| it.position + it.radius_m * Vec2::from(sample));
        points.filter(is_left).count() as f32 * it.radius_m * it.radius_m
    };
    circles.iter().map(left).sum()
}

impl Warning {
    /// Whether it is neither about a building, nor the row that ends a warning.
    pub fn is_circle(&self) -> bool {
        self.building_row().is_none() && (self.radius_m > 0.0 || self.danger > 0.0)
    }

    /// In the table `buildings`, if it is about the air indoors.
    pub fn building_row(&self) -> Option<usize> {
        (self.building as usize).checked_sub(1)
    }
}
