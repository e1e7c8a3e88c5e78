//! Pressure and viscosity, which are the crowd paper's equations 12 and 13 as van Toll et al., "SPH
//! crowds" (2021) have them, and contact. The constants are our own.

use super::Own;
use crate::model::{Model, SMOOTHING_M};
use crate::walker::THINNEST_M;
use rescuesim_sph::{Kernels, Lanes, Simd};

/// How much nearer than touching two people get for each unit of opposition, by turning their
/// shoulders. Opposition is 0 towards somebody who walks the same way, 1 if they stand or cross, and
/// 2 if they are oncoming.
pub const SHOULDER_TURN_M: f32 = 0.07;
/// The share of an oncoming person's push that people slip past, as far as it holds them back.
pub const SLIP: f32 = 0.7;
/// A solid is so many times stiffer than a person, and nobody presses further into it than this.
pub const HARDNESS: f32 = 1.5;
pub const SOLID_GIVE_M: f32 = 0.1;
/// Somebody this near to a solid is at it.
pub const ARMS_LENGTH_M: f32 = 0.3;

impl<V: Copy, const D: usize> Own<'_, V, D> {
    /// The acceleration by pressure, contact and viscosity, and how it is wedged, with a third value
    /// that is positive if it is at a solid.
    #[inline(always)]
    pub fn pushes<S: Simd>(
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
}
