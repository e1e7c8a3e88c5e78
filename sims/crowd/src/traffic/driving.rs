//! How a vehicle steers and brakes. The constants are our own guesses.

use super::{Roads, Traffic, Vehicle, extent_of};
use crate::model::Model;
use crate::stride::Strider;
use crate::throng::Throng;
use crate::walker::Walker;
use crate::ways::navigate::Navigator;
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::settings::Moves;
use rescuesim_sph::SAME_FLOOR_M;

/// m/s2: how it gathers speed, how it likes to brake, and how it can.
const ACCELERATION: f32 = 2.0;
const BRAKING: f64 = 3.0;
const HARD_BRAKING: f32 = 9.0;
/// What it leaves free ahead of it at a stand, and how far a body may reach into its lane. Other
/// vehicles must keep as far out of it.
const GAP_AHEAD_M: f64 = 0.6;
const BRUSHING_M: f64 = 0.1;
/// It turns no faster than this, rad/s, and slows towards this speed for a sharp turn, m/s.
const TURN_RATE: f32 = 1.5;
const TURNING_SPEED: f32 = 1.0;
/// It keeps to the right half of a road up to this wide, turning by this for each metre that it is off.
const WIDEST_ROAD_M: f64 = 20.0;
const LANE_KEEPING: f64 = 0.15;
const SHARPEST_LANE_CHANGE: f64 = 0.4;
/// After standing for between these times, it edges past vehicles that cross its way or meet it, and
/// nudges things, and people who are trying to get by, out of its way.
const PATIENCE_S: (f32, f32) = (3.0, 8.0);
const EDGING_SPEED: f32 = 1.5;
const NUDGING_SPEED: f32 = 0.3;

pub fn stopping_m(speed: f64) -> f64 {
    speed * speed / (2.0 * BRAKING) + GAP_AHEAD_M + 1.0
}

impl Roads {
    pub(super) fn navigator<'a>(&'a self, model: &'a Model) -> Navigator<'a> {
        Navigator { model, ground: &self.ground, goals: &self.goals, errands: &[] }
    }

    /// Along the longest side of its cell.
    pub(super) fn direction_at(&self, body: &Walker) -> Vec2 {
        let sides = self.ground.mesh.sides_of(body.cell).iter().map(|side| side.segment);
        let longest = sides.max_by_key(|side| side.length().to_bits());
        longest.map_or(Vec2::X, |side| (side.to - side.from).normalize().as_vec2())
    }

    /// The tangent of the turn to the left that leads to the middle of the right half of the road.
    fn keep_right(&self, body: &Walker) -> f32 {
        let left = body.heading.perp().as_dvec2();
        let [left_m, right_m] = [left, -left].map(|way| {
            let walk = self.ground.mesh.walk(
                body.cell,
                body.position,
                body.position + way * WIDEST_ROAD_M,
            );
            walk.point.distance(body.position)
        });
        let width_m = left_m + right_m;
        let lane_m = (width_m / 4.0).max(f64::from(body.build.radius_m) + 0.2).min(width_m / 2.0);
        let turn = if width_m < WIDEST_ROAD_M { (lane_m - right_m) * LANE_KEEPING } else { 0.0 };
        turn.clamp(-SHARPEST_LANE_CHANGE, SHARPEST_LANE_CHANGE) as f32
    }
}

/// The sorted bodies on foot, and the vehicles' parts.
pub struct Street<'a> {
    pub throng: &'a Throng<2>,
    pub bodies: &'a [Walker],
}

impl Street<'_> {
    /// Each body in the vehicle's lane within a distance of its nose, and how far ahead of that it is.
    fn ahead(
        &self,
        body: &Walker,
        extent: DVec2,
        reach_m: f64,
    ) -> impl Iterator<Item = (&Walker, f64)> {
        let (axis, here, row, z_m) = (body.facing.as_dvec2(), body.position, body.row, body.z_m);
        let lane = Bounds::around([here, here + axis * (extent.x / 2.0 + reach_m)]);
        let near = self.throng.within(lane.grown(extent.y), z_m).map(|slot| &self.bodies[slot]);
        near.filter(move |other| other.row != row).filter_map(move |other| {
            let (offset, radius_m) = (other.position - here, f64::from(other.build.radius_m));
            let gap_m = offset.dot(axis) - extent.x / 2.0 - radius_m;
            let brushing_m =
                if other.build.moves == Moves::Drives { -BRUSHING_M } else { BRUSHING_M };
            let is_in_lane = offset.perp_dot(axis).abs() < extent.y / 2.0 + radius_m - brushing_m;
            let is_ahead = offset.dot(axis) > extent.x / 2.0 && gap_m < reach_m;
            (is_in_lane && is_ahead && (other.z_m - z_m).abs() < SAME_FLOOR_M)
                .then_some((other, gap_m))
        })
    }
}

impl Traffic {
    /// One sub-step from `time_s`.
    pub fn drive(&mut self, roads: &Roads, model: &Model, street: &Street, time_s: f64) {
        let (strider, mut walls) =
            (Strider { model, navigator: roads.navigator(model), shaking: 0.0 }, Vec::new());
        self.admit(model, time_s);
        for vehicle in self.vehicles.iter_mut().filter(|vehicle| vehicle.drives_at(time_s)) {
            let facing = vehicle.body.facing;
            strider.keep_heading(&mut vehicle.body, time_s, false);
            vehicle.body.facing = facing;
            if vehicle.body.heading != Vec2::ZERO {
                let pace = steer(&mut vehicle.body, roads, model.substep_s)
                    * strider.slope_share(&vehicle.body);
                let speed = vehicle.accelerate(pace, model, street);
                let (facing, body) = (vehicle.body.facing, &mut vehicle.body);
                strider.travel(body, facing * speed, &mut walls);
                body.facing = body.facing.normalize_or(facing);
                vehicle.area = roads.ground.mesh.area_of(body.cell);
            }
        }
    }

    /// One that is due appears once no other is on its spot.
    fn admit(&mut self, model: &Model, time_s: f64) {
        for index in 0..self.vehicles.len() {
            let Vehicle { body, due_s, .. } = self.vehicles[index];
            let room_m = extent_of(&body, &model.breed(&body).kind).x + GAP_AHEAD_M;
            if due_s.is_some_and(|due_s| f64::from(due_s) <= time_s)
                && self.vehicles().all(|other| other.point().distance(body.point()) > room_m)
            {
                self.vehicles[index].due_s = None;
            }
        }
    }
}

/// Turns it, and returns the speed that the turn allows.
fn steer(body: &mut Walker, roads: &Roads, step_s: f32) -> f32 {
    let wanted = (body.heading + body.heading.perp() * roads.keep_right(body)).normalize();
    let angle = libm::atan2f(body.facing.perp_dot(wanted), body.facing.dot(wanted));
    let turn = angle.clamp(-TURN_RATE * step_s, TURN_RATE * step_s);
    body.facing = Vec2::from_angle(turn).rotate(body.facing).normalize();
    let straightness = (1.0 - angle.abs()).max(0.0);
    let slowest = TURNING_SPEED.min(body.pace) * body.facing.dot(wanted).max(0.0);
    (body.pace * straightness * straightness).max(slowest)
}

impl Vehicle {
    /// Its speed for the coming sub-step.
    fn accelerate(&mut self, pace: f32, model: &Model, street: &Street) -> f32 {
        let (body, step_s) = (&self.body, model.substep_s);
        let (speed, extent) = (body.velocity.length(), extent_of(body, &model.breed(body).kind));
        let is_edging = self.waited_s > PATIENCE_S.0 + (PATIENCE_S.1 - PATIENCE_S.0) * body.quirk();
        let (mut wish, mut is_crossed) = (pace, false);
        for (other, gap_m) in street.ahead(body, extent, stopping_m(speed.into())) {
            let edging_speed = match other.build.moves {
                Moves::Drives if other.facing.dot(body.facing) < 0.9 => EDGING_SPEED,
                Moves::Never => NUDGING_SPEED,
                Moves::Walks if other.heading != Vec2::ZERO => NUDGING_SPEED,
                _ => 0.0,
            };
            let safe = (2.0 * BRAKING * (gap_m - GAP_AHEAD_M).max(0.0)).sqrt() as f32;
            wish = wish.min(if is_edging { safe.max(edging_speed) } else { safe });
            is_crossed |= safe < edging_speed;
        }
        self.waited_s = if is_crossed { self.waited_s + step_s } else { 0.0 };
        wish.clamp(speed - HARD_BRAKING * step_s, speed + ACCELERATION * step_s)
    }
}
