//! The velocity that a walker has after a sub-step, walls aside. The constants are our own, fitted
//! to experiments as `docs/crowd.md` says.

use crate::forces::Felt;
use crate::model::slope_share;
use crate::stride::Strider;
use crate::tactics::detour;
use crate::walker::{Task, Walker};
use glam::Vec2;
use std::ops::Range;

/// The headway at which people stop.
const STANDSTILL_M: f32 = 0.46;
/// They do not stop dead there, but shuffle on as if they had half of this to spare.
const SHUFFLE_M: f32 = 0.1;
/// For each person per m2 above the first value, people stop sooner by the second. Otherwise the
/// pushes of a deep crowd would add up without bound.
const TIGHT_DENSITY: f32 = 3.25;
const RELUCTANCE_M: f32 = 0.34;
/// Those who cannot step aside keep a longer time gap: by this share for each person per m2 ahead of
/// them, up to so many, and by the last between walls.
const CROWDED_GAP: f32 = 0.11;
const CROWDED_DENSITY: f32 = 2.2;
const HEMMED_GAP: f32 = 4.4;
/// The share of their pace that they give up between walls.
const HEMMED_EASING: f32 = 0.55;
/// How long a crowd is remembered.
const IMPRESSION_S: f32 = 5.0;
/// How long people take to reach the velocity that they want, and to face a new way.
pub const RELAXATION_S: f32 = 0.5;
const TURNING_S: f32 = 0.3;
/// Somebody with nobody ahead sheds what is off course in this time, or could swing past a door for ever.
const SKID_S: f32 = 0.25;
/// The tangent of the sharpest swerve.
const SHARPEST_SWERVE: f32 = 1.35;
/// Those who shuffle rock from foot to foot, by this share of the speed that they lack and once in
/// this time.
const SWAY: f32 = 0.5;
const STRIDE_S: f64 = 2.0;
/// Nobody is pushed along faster than this, m/s, unless they walk faster anyway.
pub const SHOVED_SPEED: f32 = 0.8;
/// Somebody who has been thwarted for the first time forces a way past until the second, and feels
/// only this share of others' pushes. Otherwise two who meet in a gap would stand for ever.
const FORCING_S: Range<f32> = 4.0..6.0;
const FORCING_SHARE: f32 = 0.05;

impl Strider<'_> {
    #[inline]
    pub fn walk(&self, walker: &mut Walker, felt: &Felt, time_s: f64) -> Vec2 {
        let (step_s, room_speed) = (self.model.substep_s, self.room_speed(walker, felt));
        walker.crowding += (felt.density_ahead - walker.crowding) * step_s * (1.0 / IMPRESSION_S);
        let is_held_up = room_speed < 0.5 * walker.speed
            && walker.velocity.dot(walker.heading) < 0.25 * walker.speed;
        self.keep_heading(walker, time_s, is_held_up);
        detour::consider(walker, felt, time_s, step_s);
        face(walker, felt.swerve, step_s);

        let hill_share = self.navigator.ground.hill_share(walker, walker.facing);
        let pace = walker.pace * self.slope_share(walker) * hill_share;
        let ease = 1.0 - HEMMED_EASING * walker.hemmed;
        let shoulders = walker.thwarted_s >= FORCING_S.start && walker.is_agent();
        let room_speed = if shoulders { room_speed.max(pace / 2.0) } else { room_speed };
        let wish = walker.facing * room_speed.min(pace * ease);
        let sway =
            walker.facing.perp() * SWAY * (pace - room_speed).max(0.0) * rock(walker, time_s);

        let relaxing = (step_s / RELAXATION_S).min(1.0);
        let mut change = (wish + sway - walker.velocity) * relaxing;
        if felt.density_ahead == 0.0 && walker.heading != Vec2::ZERO {
            let skid = walker.velocity.reject_from_normalized(walker.heading);
            change -= skid * (step_s / SKID_S).min(1.0 - relaxing);
        }
        let pushes = felt.acceleration.truncate() * lose_patience(walker, wish, step_s);
        let velocity = walker.velocity + change + pushes * step_s;
        velocity.clamp_length_max(walker.speed.max(walker.pace).max(SHOVED_SPEED))
    }

    /// The speed that those ahead leave room for.
    #[inline]
    fn room_speed(&self, walker: &Walker, felt: &Felt) -> f32 {
        let standstill_m = STANDSTILL_M + RELUCTANCE_M * (walker.density - TIGHT_DENSITY).max(0.0);
        let crowded = CROWDED_GAP * felt.density_ahead.min(CROWDED_DENSITY);
        let gap_s = self.model.time_gap_s * (1.0 + crowded + HEMMED_GAP * walker.hemmed);
        let spare_m = felt.headway_m - standstill_m;
        spare_m.midpoint((spare_m * spare_m + SHUFFLE_M * SHUFFLE_M).sqrt()) / gap_s
    }

    #[inline]
    pub fn slope_share(&self, walker: &Walker) -> f32 {
        if !walker.is_on_slope {
            return 1.0;
        }
        let gradient = self.navigator.ground.floor(walker.cell).slope.dot(walker.facing.as_dvec2());
        slope_share(&self.model.breed(walker).kind, gradient) as f32
    }
}

#[inline]
fn face(walker: &mut Walker, swerve: f32, step_s: f32) {
    let swerve = swerve.clamp(-SHARPEST_SWERVE, SHARPEST_SWERVE);
    let wanted = walker.heading + walker.heading.perp() * swerve;
    // Somebody who has to turn right round does so on the spot.
    let turns_round = walker.facing.dot(walker.heading) <= 0.0;
    let share = if turns_round { 1.0 } else { (step_s / TURNING_S).min(1.0) };
    walker.facing = walker.facing.lerp(wanted, share).normalize_or_zero();
}

/// Goes from -1 to 1 and back, at a phase of the walker's own.
#[inline]
fn rock(walker: &Walker, time_s: f64) -> f32 {
    let strides = time_s * (1.0 / STRIDE_S) + f64::from(walker.quirk());
    4.0 * ((strides - strides as i64 as f64) as f32 - 0.5).abs() - 1.0
}

/// Returns the share of others' pushes that it gives way to.
#[inline]
fn lose_patience(walker: &mut Walker, wish: Vec2, step_s: f32) -> f32 {
    let (wish_squared, is_forcing) = (wish.length_squared(), walker.thwarted_s >= FORCING_S.start);
    // Civilians queue patiently where they have no room. Agents do not.
    let is_thwarted = if let Task::Errand(_) = walker.task {
        walker.velocity.dot(walker.heading) < 0.1 * walker.pace
    } else {
        wish_squared > 0.1 * walker.pace * walker.pace
            && walker.velocity.dot(wish) < 0.1 * wish_squared
    };
    walker.thwarted_s += if is_thwarted || is_forcing { step_s } else { -step_s };
    if !(0.0..FORCING_S.end).contains(&walker.thwarted_s) {
        // The pause is shorter than the forcing, or two could take turns for ever.
        walker.thwarted_s = if is_forcing { FORCING_S.start - 1.0 } else { 0.0 };
    } else if is_forcing {
        walker.slack.heading_m = 0.0;
    }
    if is_forcing { FORCING_SHARE } else { 1.0 }
}
