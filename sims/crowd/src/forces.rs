//! What each body feels of its neighbours, with one body in each lane.
//!
//! Pressure and viscosity are the crowd paper's equations 12 and 13, as van Toll et al., "SPH crowds"
//! (2021) have them. The headway follows Tordeux, Chraibi and Seyfried's collision-free speed model
//! (2016), with a lane whose edges are soft. The swerve and all constants here are our own.

use crate::model::{Model, REACH_M, SMOOTHING_M};
use crate::walker::{ADULT_RADIUS_M, THINNEST_M, Walker};
use glam::{Vec2, Vec3, vec2, vec3};
use rescuesim_sph::{
    Block, CHUNK, Columns, Kernels, LaneWork, Lanes, Neighbours, Places, Select, Simd, load,
};
use std::f32::consts::PI;

/// How much nearer than touching two people get for each unit of opposition, by turning their
/// shoulders. Opposition is 0 towards somebody who walks the same way, 1 if they stand or cross, and
/// 2 if they are oncoming.
const SHOULDER_TURN_M: f32 = 0.07;
/// The share of an oncoming person's push that people slip past, as far as it holds them back.
const SLIP: f32 = 0.7;
/// A solid is so many times stiffer than a person, and nobody presses further into it than this.
const HARDNESS: f32 = 1.5;
const SOLID_GIVE_M: f32 = 0.1;
/// Somebody this near to a solid is at it.
const ARMS_LENGTH_M: f32 = 0.3;
/// Somebody this far to the side counts as a metre further ahead; that grows as the fourth power.
const LANE_M: f32 = 0.18;
/// The headway that each unit of opposition adds: one queues behind a leader, but passes the rest.
const PASSING_ROOM_M: f32 = 0.3;
/// Somebody ahead who is further to the side than this is no reason to swerve.
const SWERVE_LANE_M: f32 = 1.5;
/// The tangent of the swerve for each unit of opposition, and for each m/s by which the other is
/// slower than one would like to be.
const SWERVE_TO_PASS: f32 = 0.15;
const SWERVE_TO_OVERTAKE: f32 = 0.35;
/// From this density on nobody tries to overtake, 1/m2.
const HOPELESS_DENSITY: f32 = 1.7;
/// How far to the right somebody oncoming may be and still be passed on the right. For those who
/// stand or cross there is no such habit, which would make a walker in a crowd drift sideways.
const KEEP_RIGHT_M: f32 = 0.15;
/// How far others judge somebody's course by where their way leads, and not by where they face.
const INTENT_SHARE: f32 = 0.6;

/// As [`motion_of`] lists them.
pub type Motions = Columns<7>;
/// The area or the volume that each body has to itself, and its pressure.
pub type Pressures = Columns<2>;

#[inline]
pub fn motion_of(walker: &Walker) -> [f32; 7] {
    let (course, Walker { velocity, rise, build, .. }) =
        (walker.facing.lerp(walker.heading, INTENT_SHARE), walker);
    [velocity.x, velocity.y, *rise, course.x, course.y, build.radius_m, build.is_solid.into()]
}

/// The tangent of its swerve for each m/s by which the one ahead is too slow.
#[inline]
fn eagerness(walker: &Walker) -> f32 {
    SWERVE_TO_OVERTAKE * (HOPELESS_DENSITY - walker.density).clamp(0.0, 1.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Felt {
    /// Of pressure, viscosity and contact, m/s2.
    pub acceleration: Vec3,
    /// Points out of the solids that it is too deep in, by as many metres.
    pub wedged: Vec2,
    pub is_at_solid: bool,
    /// To the nearest who is in the way, as if both were average adults.
    pub headway_m: f32,
    /// The tangent of the turn to the left that gets round those ahead.
    pub swerve: f32,
    /// Of those within reach ahead, 1/m2.
    pub density_ahead: f32,
}

impl Felt {
    pub const NOBODY: Self = Self {
        acceleration: Vec3::ZERO,
        wedged: Vec2::ZERO,
        is_at_solid: false,
        headway_m: f32::INFINITY,
        swerve: 0.0,
        density_ahead: 0.0,
    };
}

/// In `D` dimensions. Only those on a floor look ahead.
pub struct Forces<'a, const D: usize> {
    pub model: &'a Model,
    pub kernels: Kernels,
    pub count: usize,
    pub places: &'a Places,
    pub motions: &'a Motions,
    pub pressures: &'a Pressures,
    /// The chunk's first slot, its bodies, their neighbours, and room for the results.
    pub first: usize,
    pub walkers: &'a [Walker],
    pub neighbours: &'a Neighbours,
    pub felt: &'a mut [Felt],
}

impl<const D: usize> LaneWork for Forces<'_, D> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let (places, model) = (self.places.slices(self.count), self.model);
        let (motions, pressures) =
            (self.motions.slices(self.count), self.pressures.slices(self.count));
        let mut stances = [[0.0; CHUNK]; 5];
        for (slot, walker) in self.walkers.iter().enumerate() {
            let Walker { facing, pace, .. } = *walker;
            let stance =
                [facing.x, facing.y, pace, eagerness(walker), model.breed(walker).viscosity];
            stances.iter_mut().zip(stance).for_each(|(column, value)| column[slot] = value);
        }
        let stances = stances.each_ref().map(|column| &column[..]);
        let blocks = self.neighbours.by_block().zip(self.felt.chunks_mut(V::LEN));
        for ((near, felt), first) in blocks.zip((self.first..).step_by(V::LEN)) {
            let own = Own::<V, D> {
                block: Block::new(simd, places, first),
                motion: load(simd, motions, first),
                pressure: load(simd, pressures, first),
                stance: load(simd, stances, first - self.first),
            };
            let ([x, y, z], [wedged_x, wedged_y, nearest]) =
                own.pushes(simd, (model, self.kernels), near.within_kernel, motions, pressures);
            let ahead = if D == 2 { near.within_reach } else { &[] };
            let [headway, swerve, density] = own.look_ahead(simd, ahead, motions);
            for (lane, felt) in felt.iter_mut().enumerate() {
                *felt = Felt {
                    acceleration: vec3(x[lane], y[lane], z[lane]),
                    wedged: vec2(wedged_x[lane], wedged_y[lane]),
                    is_at_solid: nearest[lane] > 0.0,
                    headway_m: headway[lane],
                    swerve: swerve[lane],
                    density_ahead: density[lane],
                };
            }
        }
    }
}

/// The bodies in the lanes.
struct Own<'a, V, const D: usize> {
    block: Block<'a, V, D>,
    motion: [V; 7],
    pressure: [V; 2],
    /// Facing, pace, eagerness and viscosity, which no other body asks for.
    stance: [V; 5],
}

impl<V: Copy, const D: usize> Own<'_, V, D> {
    /// The acceleration by pressure, contact and viscosity, and how it is wedged, with a third value
    /// that is positive if it is at a solid.
    #[inline(always)]
    fn pushes<S: Simd>(
        &self,
        simd: S,
        (model, kernels): (&Model, Kernels),
        others: &[u32],
        motions: [&[f32]; 7],
        [rooms, pressures]: [&[f32]; 2],
    ) -> ([V; 3], [V; 3])
    where
        V: Lanes<S>,
    {
        let [.., courses_x, courses_y, radii, solids] = motions;
        let ([.., course_x, course_y, radius, solid], [room, pressure]) =
            (self.motion, self.pressure);
        let (zero, mass) = (V::splat(simd, 0.0), self.block.masses());
        let (thinness, turn_m) = (room / mass, (-solid + 1.0) * SHOULDER_TURN_M);
        let (half_thinness, drag_share) = (thinness * 0.5, thinness * self.stance[4]);
        // Half a step more, or a fast one could leap into a narrow gap.
        let speed = (self.motion[0] * self.motion[0] + self.motion[1] * self.motion[1]).sqrt();
        let core_m = (radius - SOLID_GIVE_M).max(THINNEST_M) + speed * (model.substep_s / 2.0);
        let (mut sum, mut wedged, mut met, mut nearest) = ([zero; 3], [zero; 2], zero, zero);
        for &other in others {
            let other = other as usize;
            let (away, distance_squared) = self.block.away_from(simd, other);
            let distance = distance_squared.sqrt().max(1e-9);
            let against = -(course_x * courses_x[other] + course_y * courses_y[other]);
            // Nothing reaches past the kernels, since lanes differ in whom they meet out there.
            let overlap = (radius + radii[other]).min(SMOOTHING_M) - distance;
            let mut spring = (overlap - (against + 1.0) * turn_m).max(0.0);
            if model.is_mixed {
                if solids[other] == 0.0 {
                    spring *= solid * (HARDNESS - 1.0) + 1.0;
                } else {
                    let depth =
                        ((core_m + radii[other]).min(SMOOTHING_M) - distance).max(0.0) / distance;
                    nearest = nearest.max(
                        ((radius + radii[other] + ARMS_LENGTH_M).min(SMOOTHING_M) - distance)
                            .max(0.0),
                    );
                    wedged = [wedged[0] + depth * away[0], wedged[1] + depth * away[1]];
                    spring = overlap.max(0.0) * HARDNESS;
                }
                // The lighter of two gives way more.
                let its_mass = self.block.mass_of(other);
                spring = spring * (2.0 * its_mass) / (mass + its_mass);
            }
            let pressed = half_thinness * rooms[other] * (pressure + pressures[other]);
            let apart =
                (pressed * kernels.slope(distance) + spring * model.contact_stiffness) / distance;
            met += apart * against.max(0.0) * (course_x * away[0] + course_y * away[1]);

            let drag = drag_share * rooms[other] * kernels.laplacian(distance);
            for axis in 0..D {
                sum[axis] += apart * away[axis] - drag * (self.motion[axis] - motions[axis][other]);
            }
        }
        let slipped = met.min(0.0) * SLIP;
        (
            [sum[0] - slipped * course_x, sum[1] - slipped * course_y, sum[2]],
            [wedged[0], wedged[1], nearest],
        )
    }

    /// The headway, the swerve and the density ahead.
    #[inline(always)]
    fn look_ahead<S: Simd>(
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

#[cfg(test)]
mod tests;
