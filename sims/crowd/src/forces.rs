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
const SHOULDER_TURN_M: f32 = 0.05;
/// Somebody ahead who is further to the side than this is not in the way.
const LANE_M: f32 = 0.3;
/// The headway that each unit of opposition adds: one queues behind a leader, but passes the rest.
const PASSING_ROOM_M: f32 = 0.7;
/// Somebody ahead who is further to the side than this is no reason to swerve.
const SWERVE_LANE_M: f32 = 1.1;
/// The tangent of the swerve for each unit of opposition, and for each m/s by which the other is
/// slower than one would like to be.
const SWERVE_TO_PASS: f32 = 1.0;
const SWERVE_TO_OVERTAKE: f32 = 0.1;
/// People who meet head on both go right.
const KEEP_RIGHT_M: f32 = 0.12;

/// Velocity, facing and pace.
pub type Motions = Columns<5>;
/// The area that each body has to itself, and its pressure.
pub type Pressures = Columns<2>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Felt {
    /// Of pressure, viscosity and contact, m/s2.
    pub acceleration: Vec2,
    /// One over the headway; 0 if nobody is in the way.
    pub closeness: f32,
    /// The tangent of the turn to the left that gets round those ahead.
    pub swerve: f32,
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

/// Bodies' values: a lane for each of a block, or the same in every lane for a neighbour.
#[derive(Clone, Copy)]
struct Bodies<V> {
    velocity: [V; 2],
    facing: [V; 2],
    pace: V,
    area: V,
    pressure: V,
}

/// From a neighbour to each body of a block.
#[derive(Clone, Copy)]
struct Pair<V> {
    away: [V; 2],
    distance: V,
    opposition: V,
}

impl LaneWork for Forces<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let (model, kernels) = (*self.model, Kernels::new(SMOOTHING_M));
        let places = self.places.slices(self.count);
        let [velocity_x, velocity_y, facing_x, facing_y, pace] = self.motions.slices(self.count);
        let [area, pressure] = self.pressures.slices(self.count);
        // A closure would not be sure to be inlined.
        macro_rules! bodies {
            ($column:ident => $lanes:expr) => {
                Bodies::<V> {
                    velocity: [
                        {
                            let $column = velocity_x;
                            $lanes
                        },
                        {
                            let $column = velocity_y;
                            $lanes
                        },
                    ],
                    facing: [
                        {
                            let $column = facing_x;
                            $lanes
                        },
                        {
                            let $column = facing_y;
                            $lanes
                        },
                    ],
                    pace: {
                        let $column = pace;
                        $lanes
                    },
                    area: {
                        let $column = area;
                        $lanes
                    },
                    pressure: {
                        let $column = pressure;
                        $lanes
                    },
                }
            };
        }
        let blocks = self.neighbours.by_block().zip(self.felt.chunks_mut(V::LEN));
        for ((others, felt), first) in blocks.zip((self.first..).step_by(V::LEN)) {
            let block = Block::<V>::new(simd, places, first);
            let own = bodies!(column => load(simd, column, first));
            let zero = V::splat(simd, 0.0);
            let (mut acceleration, mut closeness, mut swerve) = ([zero; 2], zero, zero);
            for &index in others {
                let (x, y, distance_squared) = block.away_from(simd, index as usize);
                let other = bodies!(column => V::splat(simd, column[index as usize]));
                let opposition = -dot(own.facing, other.facing) + 1.0;
                let pair = Pair { away: [x, y], distance: distance_squared.sqrt(), opposition };
                let [push_x, push_y] = push(&model, &kernels, own, other, pair);
                acceleration = [acceleration[0] + push_x, acceleration[1] + push_y];
                let ahead =
                    dot(pair.away, own.facing).simd_lt(0.0) & pair.distance.simd_lt(REACH_M);
                let to_the_right = own.facing[0] * y - own.facing[1] * x;
                closeness = closeness.max(ahead.select(closeness_of(pair, to_the_right), zero));
                swerve += ahead.select(swerve_from(own, other, pair, to_the_right), zero);
            }
            for (lane, felt) in felt.iter_mut().enumerate() {
                let acceleration = vec2(acceleration[0][lane], acceleration[1][lane]);
                // Adding zero turns -0, which `max` may or may not give, into 0.
                *felt =
                    Felt { acceleration, closeness: closeness[lane] + 0.0, swerve: swerve[lane] };
            }
        }
    }
}

#[inline(always)]
fn dot<S: Simd, V: Lanes<S>>(a: [V; 2], b: [V; 2]) -> V {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
fn push<S: Simd, V: Lanes<S>>(
    model: &Model,
    kernels: &Kernels,
    own: Bodies<V>,
    other: Bodies<V>,
    pair: Pair<V>,
) -> [V; 2] {
    let areas = own.area * other.area;
    let pressure = areas * (own.pressure + other.pressure) * 0.5 * kernels.slope(pair.distance);
    let overlap = (-pair.opposition * SHOULDER_TURN_M + CONTACT_M - pair.distance).max(0.0);
    let apart = (pressure + overlap * model.contact_stiffness) / pair.distance.max(1e-9);
    let drag = areas * kernels.laplacian(pair.distance) * model.viscosity;
    [
        apart * pair.away[0] + drag * (other.velocity[0] - own.velocity[0]),
        apart * pair.away[1] + drag * (other.velocity[1] - own.velocity[1]),
    ]
}

#[inline(always)]
fn closeness_of<S: Simd, V: Lanes<S>>(pair: Pair<V>, to_the_right: V) -> V {
    let off_lane = to_the_right * to_the_right * (1.0 / (LANE_M * LANE_M));
    let in_the_way = (-off_lane * off_lane + 1.0).max(0.0);
    in_the_way / (pair.distance + pair.opposition * PASSING_ROOM_M).max(0.01)
}

#[inline(always)]
fn swerve_from<S: Simd, V: Lanes<S>>(
    own: Bodies<V>,
    other: Bodies<V>,
    pair: Pair<V>,
    to_the_right: V,
) -> V {
    let slower_by = (own.pace - dot(other.velocity, own.facing)).max(0.0);
    let urge = pair.opposition * SWERVE_TO_PASS + slower_by * SWERVE_TO_OVERTAKE;
    let in_lane = (to_the_right.abs() * (-1.0 / SWERVE_LANE_M) + 1.0).max(0.0);
    let nearness = pair.distance * (-1.0 / REACH_M) + 1.0;
    (urge * in_lane * nearness).copysign(to_the_right - pair.opposition * KEEP_RIGHT_M)
}
