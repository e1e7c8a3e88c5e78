//! What each body feels of its neighbours, with one body in each lane.
//!
//! Pressure and viscosity follow van Toll et al., "SPH crowds" (2021). The headway follows Tordeux,
//! Chraibi and Seyfried's collision-free speed model (2016), with a lane whose edges are soft. The
//! swerve and all constants here are our own.

use crate::model::{Model, REACH_M, SMOOTHING_M};
use glam::{Vec2, vec2};
use rescuesim_sph::{
    Block, Columns, Kernels, LaneWork, Lanes, Neighbours, Places, Select, Simd, load,
};

/// Between the middles of two bodies that touch.
const CONTACT_M: f32 = 0.4;
/// How much nearer they get for each unit of opposition, by turning their shoulders. Opposition is
/// 0 towards somebody who walks the same way, 1 if they stand or cross, and 2 if they are oncoming.
const SHOULDER_TURN_M: f32 = 0.07;
/// Somebody this far to the side counts as a metre further ahead; that grows as the fourth power.
const LANE_M: f32 = 0.25;
/// The headway that each unit of opposition adds: one queues behind a leader, but passes the rest.
const PASSING_ROOM_M: f32 = 0.45;
/// Somebody ahead who is further to the side than this is no reason to swerve.
const SWERVE_LANE_M: f32 = 1.3;
/// The tangent of the swerve for each unit of opposition, and for each m/s by which the other is
/// slower than one would like to be.
const SWERVE_TO_PASS: f32 = 0.4;
const SWERVE_TO_OVERTAKE: f32 = 0.1;
/// How far to the right somebody oncoming may be and still be passed on the right. For those who
/// stand or cross there is no such habit, which would make a walker in a crowd drift sideways.
const KEEP_RIGHT_M: f32 = 0.5;

/// Velocity, facing and pace.
pub type Motions = Columns<5>;
/// The area that each body has to itself, and its pressure.
pub type Pressures = Columns<2>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Felt {
    /// Of pressure, viscosity and contact, m/s2.
    pub acceleration: Vec2,
    /// To the nearest who is in the way.
    pub headway_m: f32,
    /// The tangent of the turn to the left that gets round those ahead.
    pub swerve: f32,
}

impl Felt {
    pub const NOBODY: Self =
        Self { acceleration: Vec2::ZERO, headway_m: f32::INFINITY, swerve: 0.0 };
}

pub struct Forces<'a> {
    pub model: &'a Model,
    pub count: usize,
    pub places: &'a Places,
    pub motions: &'a Motions,
    pub pressures: &'a Pressures,
    /// The chunk's first body, its neighbours, and room for the results.
    pub first: usize,
    pub neighbours: &'a Neighbours,
    pub felt: &'a mut [Felt],
}

impl LaneWork for Forces<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let places = self.places.slices(self.count);
        let (motions, pressures) =
            (self.motions.slices(self.count), self.pressures.slices(self.count));
        let blocks = self.neighbours.by_block().zip(self.felt.chunks_mut(V::LEN));
        for ((near, felt), first) in blocks.zip((self.first..).step_by(V::LEN)) {
            let block = Block::<V>::new(simd, places, first);
            let own = Own { block, motion: load(simd, motions, first), first };
            let [x, y] = own.pushes(simd, self.model, near.within_kernel, motions, pressures);
            let (headway, swerve) = own.look_ahead(simd, near.within_reach, motions);
            for (lane, felt) in felt.iter_mut().enumerate() {
                let acceleration = vec2(x[lane], y[lane]);
                *felt = Felt { acceleration, headway_m: headway[lane], swerve: swerve[lane] };
            }
        }
    }
}

/// The bodies in the lanes.
struct Own<'a, V> {
    block: Block<'a, V>,
    motion: [V; 5],
    first: usize,
}

impl<V> Own<'_, V> {
    /// The acceleration by pressure, contact and viscosity.
    #[inline(always)]
    fn pushes<S: Simd>(
        &self,
        simd: S,
        model: &Model,
        others: &[u32],
        [velocities_x, velocities_y, facings_x, facings_y, _]: [&[f32]; 5],
        [areas, pressures]: [&[f32]; 2],
    ) -> [V; 2]
    where
        V: Lanes<S>,
    {
        let [velocity_x, velocity_y, facing_x, facing_y, _] = self.motion;
        let [area, pressure]: [V; 2] = load(simd, [areas, pressures], self.first);
        let (kernels, mut sum) = (Kernels::new(SMOOTHING_M), [V::splat(simd, 0.0); 2]);
        for &other in others {
            let other = other as usize;
            let (x, y, distance_squared) = self.block.away_from(simd, other);
            let (distance, both_areas) = (distance_squared.sqrt(), area * areas[other]);
            let pressed =
                both_areas * (pressure + pressures[other]) * 0.5 * kernels.slope(distance);

            let opposition = -(facing_x * facings_x[other] + facing_y * facings_y[other]) + 1.0;
            let overlap = (-opposition * SHOULDER_TURN_M + CONTACT_M - distance).max(0.0);
            let apart = (pressed + overlap * model.contact_stiffness) / distance.max(1e-9);

            let drag = both_areas * kernels.laplacian(distance) * model.viscosity;
            sum[0] += apart * x - drag * (velocity_x - velocities_x[other]);
            sum[1] += apart * y - drag * (velocity_y - velocities_y[other]);
        }
        sum
    }

    /// The headway and the swerve.
    #[inline(always)]
    fn look_ahead<S: Simd>(
        &self,
        simd: S,
        others: &[u32],
        [velocities_x, velocities_y, facings_x, facings_y, _]: [&[f32]; 5],
    ) -> (V, V)
    where
        V: Lanes<S>,
    {
        let [_, _, facing_x, facing_y, pace] = self.motion;
        let (zero, far) = (V::splat(simd, 0.0), V::splat(simd, Felt::NOBODY.headway_m));
        let (mut headway, mut swerve) = (far, zero);
        for &other in others {
            let other = other as usize;
            let (x, y, distance_squared) = self.block.away_from(simd, other);
            let (behind, right) = (facing_x * x + facing_y * y, facing_x * y - facing_y * x);
            let nearness = distance_squared * (-1.0 / (REACH_M * REACH_M)) + 1.0;
            let is_seen = behind.simd_lt(0.0) & nearness.simd_gt(0.0);
            let opposition = -(facing_x * facings_x[other] + facing_y * facings_y[other]) + 1.0;

            let off_lane = right * right * (1.0 / (LANE_M * LANE_M));
            let room = off_lane * off_lane + opposition * PASSING_ROOM_M - behind;
            headway = headway.min(is_seen.select(room, far));

            let their_pace = facing_x * velocities_x[other] + facing_y * velocities_y[other];
            let urge =
                opposition * SWERVE_TO_PASS + (pace - their_pace).max(0.0) * SWERVE_TO_OVERTAKE;
            let in_lane = (right.abs() * (-1.0 / SWERVE_LANE_M) + 1.0).max(0.0);
            let oncoming = (opposition - 1.0).max(0.0);
            let turn = (urge * in_lane * nearness).copysign(right - oncoming * KEEP_RIGHT_M);
            swerve += is_seen.select(turn, zero);
        }
        (headway, swerve)
    }
}

#[cfg(test)]
mod tests;
