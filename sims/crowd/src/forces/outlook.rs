//! What a walker sees ahead. The headway follows Tordeux, Chraibi and Seyfried's collision-free speed
//! model (2016), with a lane whose edges are soft. The swerve and the constants are our own.

use super::{Felt, Own};
use crate::model::REACH_M;
use crate::walker::{ADULT_RADIUS_M, Walker};
use rescuesim_sph::{Lanes, Select, Simd};
use std::f32::consts::PI;

/// Somebody this far to the side counts as a metre further ahead; that grows as the fourth power.
pub const LANE_M: f32 = 0.18;
/// The headway that each unit of opposition adds: one queues behind a leader, but passes the rest.
pub const PASSING_ROOM_M: f32 = 0.3;
/// Somebody ahead who is further to the side than this is no reason to swerve.
pub const SWERVE_LANE_M: f32 = 1.5;
/// The tangent of the swerve for each unit of opposition, and for each m/s by which the other is
/// slower than one would like to be.
pub const SWERVE_TO_PASS: f32 = 0.15;
pub const SWERVE_TO_OVERTAKE: f32 = 0.35;
/// From this density on nobody tries to overtake, 1/m2.
pub const HOPELESS_DENSITY: f32 = 1.7;
/// How far to the right somebody oncoming may be and still be passed on the right. For those who
/// stand or cross there is no such habit, which would make a walker in a crowd drift sideways.
pub const KEEP_RIGHT_M: f32 = 0.15;

/// The tangent of its swerve for each m/s by which the one ahead is too slow.
#[inline]
pub fn eagerness(walker: &Walker) -> f32 {
    SWERVE_TO_OVERTAKE * (HOPELESS_DENSITY - walker.density).clamp(0.0, 1.0)
}

impl<V: Copy, const D: usize> Own<'_, V, D> {
    /// The headway, the swerve and the density ahead.
    #[inline(always)]
    pub fn look_ahead<S: Simd>(
        &self,
        simd: S,
        others: &[u32],
        [velocities_x, velocities_y, _, courses_x, courses_y, radii, _]: [&[f32]; 7],
    ) -> [V; 3]
    where
        V: Lanes<S>,
    {
        let [facing_x, facing_y, pace, eagerness, _] = self.stance;
        let [.., course_x, course_y, radius, _] = self.motion;
        let (zero, far) = (V::splat(simd, 0.0), V::splat(simd, Felt::NOBODY.headway_m));
        let (mut headway, mut swerve, mut seen) = (far, zero, zero);
        for &other in others {
            let other = other as usize;
            let ([x, y, _], distance_squared) = self.block.away_from(simd, other);
            let (behind, right) = (facing_x * x + facing_y * y, facing_x * y - facing_y * x);
            let nearness = distance_squared * (-1.0 / (REACH_M * REACH_M)) + 1.0;
            let is_seen = behind.simd_lt(0.0) & nearness.simd_gt(0.0);
            let opposition = -(course_x * courses_x[other] + course_y * courses_y[other]) + 1.0;

            let off_lane = right * right * (1.0 / (LANE_M * LANE_M));
            let room = off_lane * off_lane + opposition * PASSING_ROOM_M - behind - radii[other];
            headway = headway.min(is_seen.select(room, far));

            let their_pace = facing_x * velocities_x[other] + facing_y * velocities_y[other];
            let urge = opposition * SWERVE_TO_PASS + (pace - their_pace).max(0.0) * eagerness;
            let in_lane = (right.abs() * (-1.0 / SWERVE_LANE_M) + 1.0).max(0.0);
            let oncoming = (opposition - 1.0).max(0.0);
            let weight = is_seen.select(nearness, zero);
            swerve += (urge * in_lane * weight).copysign(right - oncoming * KEEP_RIGHT_M);
            seen += weight;
        }
        // The weights of a half disc add up to a quarter of the disc's area.
        [headway - radius + 2.0 * ADULT_RADIUS_M, swerve, seen * (4.0 / (PI * REACH_M * REACH_M))]
    }
}
