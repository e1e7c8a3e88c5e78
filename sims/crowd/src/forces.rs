//! What each body feels of its neighbours, with one body in each lane.

mod outlook;
mod pushes;

use crate::model::Model;
use crate::walker::Walker;
use glam::{Vec2, Vec3, vec2, vec3};
use outlook::eagerness;
use rescuesim_sph::{
    Block, CHUNK, Columns, Kernels, LaneWork, Lanes, Neighbours, Places, Simd, load,
};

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

#[cfg(test)]
mod tests;
