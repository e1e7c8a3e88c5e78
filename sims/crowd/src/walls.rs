//! Keeps bodies clear of walls, by taking away the part of their velocity that would bring them too
//! near. The constants are our own guesses.

use crate::walker::{THINNEST_M, Walker};
use glam::Vec2;
use rescuesim_sim_sdk::geometry::NavMesh;
use rescuesim_sim_sdk::settings::Moves;

/// Nobody ever gets nearer to a wall, however hard they are pushed.
const MARGIN_M: f32 = 0.08;
/// People close the gap to a wall no faster than in this time.
const APPROACH_S: f32 = 0.2;
/// The furthest that one search looks. A longer one costs more, and lasts for more steps.
pub const LOOKOUT_M: f64 = 4.0;
/// How fast somebody makes themselves thin when the walls leave no way on, and recovers, m/s.
const SQUEEZING: f32 = 0.25;
const RECOVERING: f32 = 0.1;
/// The speed of a first step from rest, and of feeling one's way along a wall, m/s.
const SETTING_OFF: f32 = 0.2;
const SIDLING: f32 = 0.4;
/// Walkers shy from a wall at their side from this far, by up to this much, m/s2, and by this for
/// each m2/s2 of pressure, which a wall pushes back against.
const SHYNESS_M: f32 = 0.56;
const SHYNESS: f32 = 0.5;
const WALL_PRESSURE: f32 = 0.06;
/// A solid sticks fast in a passage that is narrower than this share of it.
const STICKING_SHARE: f32 = 0.9;

pub struct NearWall {
    /// The unit vector from its nearest point to the body.
    away: Vec2,
    distance_m: f32,
}

/// The velocity that the walls allow for the coming step.
#[inline]
pub fn keep_clear(
    mesh: &NavMesh,
    walker: &mut Walker,
    mut velocity: Vec2,
    step_s: f32,
    walls: &mut Vec<NearWall>,
) -> Vec2 {
    let approach_s = APPROACH_S.max(step_s);
    let radius_m = walker.build.radius_m.max(THINNEST_M);
    let reach_m = radius_m + velocity.length() * approach_s;
    let reach_m = reach_m.max(SHYNESS_M);
    if walker.slack.walls_m > reach_m {
        (walker.clearance_m, walker.hemmed) = (radius_m, 0.0);
        return velocity;
    }
    find(mesh, walker, reach_m, walls);
    if walker.build.is_solid && half_width_m(walls) < STICKING_SHARE * radius_m {
        return Vec2::ZERO;
    }
    // Agents keep the pace that they are promised, however narrow the way.
    if walker.build.moves == Moves::Walks && !walker.is_agent() {
        velocity += shy(walker, walls, step_s);
    }
    let is_stopped = !walker.build.is_solid && is_stopped(walker, walls);
    if is_stopped {
        // It may have overshot the opening that its heading was for, and must not do so again.
        (walker.slack.heading_m, velocity) = (0.0, velocity.clamp_length_max(SIDLING));
    }
    fit_radius(walker, walls, is_stopped, step_s);
    let deflected = deflect(velocity, walls, walker.clearance_m, approach_s);
    // Where two walls push against each other, the body goes on between them.
    // The nearest has the last word, or the others could pin the body against it.
    walls.sort_by(|a, b| b.distance_m.total_cmp(&a.distance_m));
    let deflected = deflect(deflected, walls, 1.05 * MARGIN_M, approach_s);
    // Somebody who slides along a wall looks along it, or would not see who is in the way.
    let along =
        deflect(walker.facing, walls, walker.clearance_m.min(walker.slack.walls_m), approach_s);
    if along.length_squared() > 0.1 && walker.facing != Vec2::ZERO {
        walker.facing = along.normalize();
    }

    // In a sharp corner, sliding along one wall leads into the other.
    let allowed_share = |wall: &NearWall| {
        let closing_m = -deflected.dot(wall.away) * step_s;
        if closing_m > 1e-7 { (wall.distance_m - MARGIN_M).max(0.0) / closing_m } else { 1.0 }
    };
    let longest = (reach_m - MARGIN_M) / step_s / deflected.length();
    deflected * walls.iter().map(allowed_share).fold(longest.min(1.0), f32::min)
}

/// Notes how hemmed in it is after a long step.
pub fn look_aside(mesh: &NavMesh, walker: &mut Walker, walls: &mut Vec<NearWall>) {
    if walker.slack.walls_m < SHYNESS_M && !walker.is_agent() {
        find(mesh, walker, SHYNESS_M, walls);
        feel_sides(walker, walls);
    }
}

/// Notes how hemmed in it is, and returns a vector away from the nearer side.
fn feel_sides(walker: &mut Walker, walls: &[NearWall]) -> Vec2 {
    let to_left = walker.facing.perp();
    let [left, right] = [-to_left, to_left].map(|away| {
        let nearness =
            |wall: &NearWall| (1.0 - wall.distance_m / SHYNESS_M).max(0.0) * wall.away.dot(away);
        walls.iter().map(nearness).fold(0.0, f32::max)
    });
    walker.hemmed = left.min(right);
    to_left * (right - left)
}

/// The change in its velocity.
fn shy(walker: &mut Walker, walls: &[NearWall], step_s: f32) -> Vec2 {
    // Any more would overshoot within the step.
    let most = 0.3 * SHYNESS_M / (step_s * step_s);
    feel_sides(walker, walls) * (SHYNESS + WALL_PRESSURE * walker.pressure).min(most) * step_s
}

fn find(mesh: &NavMesh, walker: &mut Walker, reach_m: f32, walls: &mut Vec<NearWall>) {
    let (position, reach_m) = (walker.position, f64::from(reach_m));
    let mut nearest_m = LOOKOUT_M.max(reach_m);
    walls.clear();
    mesh.visit_walls(walker.cell, position, nearest_m, |wall, distance_m| {
        if distance_m < reach_m {
            let away = if distance_m > 1e-5 {
                (position - wall.nearest_to(position)) / distance_m
            } else {
                (wall.to - wall.from).perp().normalize()
            };
            walls.push(NearWall { away: away.as_vec2(), distance_m: distance_m as f32 });
        }
        nearest_m = nearest_m.min(distance_m);
        nearest_m.max(reach_m)
    });
    walker.slack.walls_m = nearest_m as f32;
}

/// Whether the walls alone keep it from setting off on its heading.
fn is_stopped(walker: &Walker, walls: &[NearWall]) -> bool {
    let first_step = deflect(walker.heading * SETTING_OFF, walls, walker.clearance_m, APPROACH_S);
    walker.heading != Vec2::ZERO && first_step.dot(walker.heading) < 0.6 * SETTING_OFF
}

/// Whoever is stopped turns sideways.
fn fit_radius(walker: &mut Walker, walls: &[NearWall], is_stopped: bool, step_s: f32) {
    let radius_m = if walker.build.is_solid {
        walker.build.radius_m
    } else if walker.heading == Vec2::ZERO {
        walker.clearance_m.min(walker.slack.walls_m)
    } else {
        walker.clearance_m + step_s * if is_stopped { -SQUEEZING } else { RECOVERING }
    };
    walker.clearance_m =
        radius_m.min(walker.build.radius_m).max(THINNEST_M).min(half_width_m(walls));
}

/// Of the narrowest passage between the walls. In there, each would push a wider body into another.
fn half_width_m(walls: &[NearWall]) -> f32 {
    let pairs = walls.iter().flat_map(|one| walls.iter().map(move |other| (one, other)));
    let facing = pairs.filter(|(one, other)| one.away.dot(other.away) < -0.5);
    facing.map(|(one, other)| one.distance_m.midpoint(other.distance_m)).fold(f32::MAX, f32::min)
}

fn deflect(velocity: Vec2, walls: &[NearWall], radius_m: f32, approach_s: f32) -> Vec2 {
    walls.iter().fold(velocity, |velocity, wall| {
        let least_outwards = (radius_m - wall.distance_m) / approach_s;
        velocity + wall.away * (least_outwards - velocity.dot(wall.away)).max(0.0)
    })
}
