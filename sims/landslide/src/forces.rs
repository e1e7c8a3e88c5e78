//! What neighbours do to each particle.
//!
//! The pressure of a shallow flow is g h2 / 2, so the symmetric form of SPH needs no thickness: each
//! neighbour pushes by its mass times the kernel's slope. There are two viscosities. One acts between
//! particles that close in on each other, as in a bore, and not in a flow that stretches. The other
//! stands for the eddies of Voellmy's turbulent term, and keeps a fast flow together in a gully.

use rescuesim_sph::{Block, Kernels, LaneWork, Lanes, Neighbours, Simd, load, store};

/// A bore's signal speed is this share of the speed of waves, plus the closing speed. Our own choice.
const WAVE_SHARE: f32 = 0.5;
/// Gives an eddy viscosity of about 3 friction velocities times the kernels' radius. It was fitted
/// to AvaFrame's footprint on the Kot avalanche path.
const MIXING: f32 = 12.0;
/// Keeps a particle's distance from itself out of a division.
const LEAST_DISTANCE_M: f32 = 1e-4;

/// For the chunk from `first` on. All the columns are those of every particle.
pub struct Forces<'a> {
    pub kernels: Kernels,
    pub places: [&'a [f32]; 6],
    /// The velocity along x, y and z, the friction velocity, and the thickness.
    pub motions: [&'a [f32]; 5],
    pub first: usize,
    pub neighbours: &'a Neighbours,
    pub wave_speed: f32,
    pub time_s: f32,
    /// The thickness's fall for each metre along x and y, and what viscosity adds to the velocity.
    pub results: [&'a mut [f32]; 5],
}

impl LaneWork for Forces<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(mut self, simd: S) {
        let Self { kernels, places, motions, wave_speed, time_s, .. } = self;
        let [all_x, all_y, all_z, shears, thicknesses] = motions;
        for (number, near) in self.neighbours.by_block().enumerate() {
            let first = self.first + number * V::LEN;
            let block = Block::<V, 2>::new(simd, places, first);
            let [own_x, own_y, own_z, shear, thickness]: [V; 5] = load(simd, motions, first);
            let [mut fall_x, mut fall_y, mut drag_x, mut drag_y, mut drag_z, mut rate] =
                [V::splat(simd, 0.0); 6];
            for &other in near.within_kernel {
                let other = other as usize;
                let ([x, y, _], distance_squared) = block.away_from(simd, other);
                let distance = distance_squared.sqrt().max(LEAST_DISTANCE_M);
                let both_m = thickness + thicknesses[other];
                // One division serves for both.
                let inverse = V::splat(simd, 1.0) / (distance * both_m);
                let (way_x, way_y) = (x * inverse * both_m, y * inverse * both_m);
                let push = kernels.slope(distance) * block.mass_of(other);
                fall_x += way_x * push;
                fall_y += way_y * push;

                let (lag_x, lag_y) = (-own_x + all_x[other], -own_y + all_y[other]);
                let closing = (way_x * lag_x + way_y * lag_y).max(0.0);
                let contact = push * inverse * distance;
                let bore = contact * (closing + WAVE_SHARE * wave_speed);
                let eddies = contact * (shear + shears[other]) * MIXING;
                drag_x += way_x * closing * bore + lag_x * eddies;
                drag_y += way_y * closing * bore + lag_y * eddies;
                drag_z += (-own_z + all_z[other]) * eddies;
                rate += bore + eddies;
            }
            // A step takes a particle no further than to its neighbours' mean velocity.
            let span_s = V::splat(simd, time_s) / (rate * time_s).max(1.0);
            let found = [fall_x, fall_y, drag_x * span_s, drag_y * span_s, drag_z * span_s];
            for (lanes, column) in found.into_iter().zip(&mut self.results) {
                store(lanes, column, number * V::LEN);
            }
        }
    }
}
