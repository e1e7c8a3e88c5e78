//! What neighbours do to each particle.
//!
//! The pressure of a shallow flow is g h2 / 2, so the symmetric form of SPH needs no thickness: each
//! neighbour pushes by its mass times the kernel's slope. Viscosity acts only between particles that
//! close in on each other, as in a bore, and not in a flow that stretches.

use rescuesim_sph::{Block, Kernels, LaneWork, Lanes, Neighbours, Simd, load, store};

/// The viscosity's signal speed is this share of the speed of waves, plus the closing speed.
const WAVE_SHARE: f32 = 0.5;
/// Keeps a particle's distance from itself out of a division.
const LEAST_DISTANCE_M: f32 = 1e-4;

/// For the chunk from `first` on. All the columns are those of every particle.
pub struct Forces<'a> {
    pub kernels: Kernels,
    pub places: [&'a [f32]; 6],
    /// The velocity along x and y, and the thickness.
    pub motions: [&'a [f32]; 3],
    pub first: usize,
    pub neighbours: &'a Neighbours,
    pub wave_speed: f32,
    pub time_s: f32,
    /// The thickness's fall for each metre along x and y, and what viscosity adds to the velocity.
    pub results: [&'a mut [f32]; 4],
}

impl LaneWork for Forces<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(mut self, simd: S) {
        let Self { kernels, places, motions, wave_speed, time_s, .. } = self;
        for (number, near) in self.neighbours.by_block().enumerate() {
            let first = self.first + number * V::LEN;
            let block = Block::<V, 2>::new(simd, places, first);
            let own: [V; 3] = load(simd, motions, first);
            let [mut fall_x, mut fall_y, mut drag_x, mut drag_y, mut rate] =
                [V::splat(simd, 0.0); 5];
            for &other in near.within_kernel {
                let other = other as usize;
                let ([x, y, _], distance_squared) = block.away_from(simd, other);
                let distance = distance_squared.sqrt().max(LEAST_DISTANCE_M);
                let thicknesses = own[2] + motions[2][other];
                // One division serves for both.
                let inverse = V::splat(simd, 1.0) / (distance * thicknesses);
                let (way_x, way_y) = (x * inverse * thicknesses, y * inverse * thicknesses);
                let push = kernels.slope(distance) * block.mass_of(other);
                fall_x += way_x * push;
                fall_y += way_y * push;

                let parting =
                    way_x * (own[0] - motions[0][other]) + way_y * (own[1] - motions[1][other]);
                let closing = (-parting).max(0.0);
                let coupling = push * (closing + WAVE_SHARE * wave_speed) * inverse * distance;
                drag_x += way_x * coupling * closing;
                drag_y += way_y * coupling * closing;
                rate += coupling;
            }
            // However hard they meet, a step takes no more than their closing speed.
            let span_s = V::splat(simd, time_s) / (rate * time_s).max(1.0);
            let found = [fall_x, fall_y, drag_x * span_s, drag_y * span_s];
            for (lanes, column) in found.into_iter().zip(&mut self.results) {
                store(lanes, column, number * V::LEN);
            }
        }
    }
}
