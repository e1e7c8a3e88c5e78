//! Moves one body through one step. The constants are our own guesses.

use crate::forces::Felt;
use crate::ground::LONGEST_STEP_M;
use crate::model::Model;
use crate::navigate::Navigator;
use crate::walker::{Task, Walker};
use crate::walls::{self, NearWall};
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::{Segment, Walk};
use std::ops::Range;

/// The headway at which people stop.
const STANDSTILL_M: f32 = 0.38;
/// For each person per m2 above the first value, people stop sooner by the second. Otherwise the
/// pushes of a deep crowd would add up without bound.
const TIGHT_DENSITY: f32 = 4.0;
const RELUCTANCE_M: f32 = 0.3;
/// How long people take to reach the velocity that they want, and to face a new way.
const RELAXATION_S: f32 = 0.5;
const TURNING_S: f32 = 0.2;
/// The tangent of the sharpest swerve.
const SHARPEST_SWERVE: f32 = 1.5;
/// Nobody is pushed along faster than this, m/s, unless they walk faster anyway.
pub const SHOVED_SPEED: f32 = 0.8;
/// Somebody who stands resists a push of this much, m/s2, and stops from this speed, m/s.
const FOOTHOLD: f32 = 0.3;
const CREEP: f32 = 0.02;
/// Somebody who has been thwarted for the first time forces a way past until the second, and feels
/// only this share of others' pushes. Otherwise two who meet in a gap would stand for ever.
const FORCING_S: Range<f32> = 4.0..6.0;
const FORCING_SHARE: f32 = 0.05;

pub struct Strider<'a> {
    pub model: &'a Model,
    pub navigator: Navigator<'a>,
}

impl Strider<'_> {
    /// One sub-step from `time_s`. `walls` is only working space.
    #[inline]
    pub fn stride(&self, walker: &mut Walker, felt: Felt, time_s: f64, walls: &mut Vec<NearWall>) {
        let step_s = self.model.substep_s;
        let standstill_m = STANDSTILL_M + RELUCTANCE_M * (walker.density - TIGHT_DENSITY).max(0.0);
        let room_speed = (felt.headway_m - standstill_m).max(0.0) / self.model.time_gap_s;
        let is_held_up = room_speed < 0.5 * walker.speed
            && walker.velocity.dot(walker.heading) < 0.25 * walker.speed;
        self.keep_heading(walker, time_s, is_held_up);
        let shoulders = walker.thwarted_s >= FORCING_S.start && !walker.is_civilian();
        let room_speed = if shoulders { room_speed.max(walker.pace / 2.0) } else { room_speed };
        let wish = self.face(walker, felt.swerve) * walker.pace.min(room_speed);
        let change = (wish - walker.velocity) * (step_s / RELAXATION_S).min(1.0);
        let pushes = felt.acceleration * lose_patience(walker, wish, step_s);
        let mut velocity = walker.velocity + change + pushes * step_s;
        velocity = velocity.clamp_length_max(walker.speed.max(SHOVED_SPEED));

        walker.is_still = !walker.is_on_map()
            || walker.heading == Vec2::ZERO
                && walker.velocity.length_squared() < CREEP * CREEP
                && felt.acceleration.length_squared() < FOOTHOLD * FOOTHOLD;
        if walker.is_still {
            walker.velocity = Vec2::ZERO;
            return;
        }
        let mesh = &self.navigator.ground.mesh;
        walker.velocity = walls::keep_clear(mesh, walker, velocity, step_s, walls);
        let step = walker.velocity * step_s;
        let (to, length_m) = (walker.position + step.as_dvec2(), step.length());
        if length_m < walker.slack.cell_m {
            advance(walker, to, length_m);
        } else {
            self.cross(walker, mesh.walk(walker.cell, walker.position, to), length_m);
        }
    }

    /// Several sub-steps from `time_s` for a body that meets nobody, in as few strides as will do.
    /// Returns how many that were.
    pub fn stride_alone(&self, walker: &mut Walker, time_s: f64, substeps: u32) -> u32 {
        let (mut done, mut strides, mut walls) = (0, 0, Vec::new());
        (walker.density, walker.pressure) = (0.0, 0.0);
        while done < substeps && walker.is_on_map() {
            let now_s = time_s + f64::from(done) * f64::from(self.model.substep_s);
            self.keep_heading(walker, now_s, false);
            done += self.cruise(walker, substeps - done).unwrap_or_else(|| {
                self.stride(walker, Felt::NOBODY, now_s, &mut walls);
                1
            });
            strides += 1;
        }
        strides
    }

    /// Goes straight on for as many sub-steps as the heading holds, if that is as good as taking
    /// them one by one: at full pace, on course and clear of walls.
    fn cruise(&self, walker: &mut Walker, most_substeps: u32) -> Option<u32> {
        let (mesh, velocity) = (&self.navigator.ground.mesh, walker.heading * walker.pace);
        let substep_m = walker.pace * self.model.substep_s;
        let holds_m = walker.slack.heading_m.min(LONGEST_STEP_M / 2.0);
        let substeps = most_substeps.min((holds_m / substep_m).ceil() as u32);
        let is_on_course = velocity.distance(walker.velocity) < 0.1 * walker.pace;
        if substeps < 2 || !is_on_course || walker.heading == Vec2::ZERO {
            return None;
        }
        let length_m = substep_m * substeps as f32;
        let to = walker.position + (walker.heading * length_m).as_dvec2();
        let walk = mesh.walk(walker.cell, walker.position, to);
        if walker.slack.walls_m < length_m + walker.radius_m {
            let clearance_m = mesh.wall_clearance(walk.cell, walk.point, walls::LOOKOUT_M) as f32;
            if clearance_m < walker.radius_m {
                return None;
            }
            walker.slack.walls_m = clearance_m + length_m;
        }
        (walker.velocity, walker.facing, walker.thwarted_s) = (velocity, walker.heading, 0.0);
        self.cross(walker, walk, length_m);
        Some(substeps)
    }

    #[inline]
    pub fn keep_heading(&self, walker: &mut Walker, time_s: f64, is_held_up: bool) {
        if walker.slack.heading_m <= 0.0 && walker.walks_at(time_s) {
            self.navigator.set_heading(walker, is_held_up);
        }
    }

    #[inline]
    fn face(&self, walker: &mut Walker, swerve: f32) -> Vec2 {
        let swerve = swerve.clamp(-SHARPEST_SWERVE, SHARPEST_SWERVE);
        let wanted = walker.heading + walker.heading.perp() * swerve;
        // Somebody who has to turn right round does so on the spot.
        let turns_round = walker.facing.dot(walker.heading) <= 0.0;
        let share = if turns_round { 1.0 } else { (self.model.substep_s / TURNING_S).min(1.0) };
        walker.facing = walker.facing.lerp(wanted, share).normalize_or_zero();
        walker.facing
    }

    /// A step that may lead into another cell, an exit or a refuge.
    fn cross(&self, walker: &mut Walker, mut walk: Walk, length_m: f32) {
        let (ground, from) = (self.navigator.ground, walker.position);
        if walk.wall.is_some() {
            walker.velocity = Vec2::ZERO;
            walker.slack = Default::default();
            return;
        }
        if walker.task == Task::Leave && walker.heading != Vec2::ZERO {
            let step = Segment { from, to: walk.point };
            let entry = ground.entry([walker.cell, walk.cell], step, walker.exit);
            if entry.is_some() || ground.is_at_goal(walk.cell, walk.point, walker.exit) {
                let inside =
                    entry.filter(|_| !ground.is_at_goal(walk.cell, walk.point, walker.exit));
                walk = inside.map_or(walk, |entry| ground.mesh.walk(walker.cell, from, entry));
                walker.take_up(Task::Evacuated);
            }
        }
        advance(walker, walk.point, length_m);
        (walker.cell, walker.level) = (walk.cell, ground.floor(walk.cell).level);
        walker.slack.cell_m = ground.slack_m(walk.cell, walk.point, walker.exit);
    }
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
        walker.thwarted_s = if is_forcing { FORCING_S.start / 2.0 } else { 0.0 };
    } else if is_forcing {
        walker.slack.heading_m = 0.0;
    }
    if is_forcing { FORCING_SHARE } else { 1.0 }
}

#[inline]
fn advance(walker: &mut Walker, to: DVec2, length_m: f32) {
    walker.position = to;
    walker.slack.cell_m -= length_m;
    walker.slack.walls_m -= length_m;
    // Somebody who is held fast must also think again now and then.
    walker.slack.heading_m -= length_m.max(0.005);
}
