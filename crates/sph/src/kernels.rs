//! The smoothing kernels of Müller, Charypar and Gross (2003): in space, which are the crowd paper's
//! equations 9, 11 and 14, and in the plane, as van Toll et al. (2021) have them. All are zero beyond the radius.

use crate::{Lanes, Simd};
use std::f32::consts::PI;

#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    radius_m: f32,
    weight_scale: f32,
    slope_scale: f32,
    laplacian_scale: f32,
}

impl Kernels {
    pub fn in_plane(radius_m: f32) -> Self {
        let fourth = radius_m * radius_m * radius_m * radius_m;
        Self {
            radius_m,
            weight_scale: 4.0 / (PI * fourth * fourth),
            slope_scale: 30.0 / (PI * fourth * radius_m),
            laplacian_scale: 360.0 / (29.0 * PI * fourth * radius_m),
        }
    }

    /// Their values have one more 1/m in their units.
    pub fn in_space(radius_m: f32) -> Self {
        let third = radius_m * radius_m * radius_m;
        let slope_scale = 45.0 / (PI * third * third);
        let weight_scale = 315.0 / (64.0 * PI * third * third * third);
        Self { radius_m, weight_scale, slope_scale, laplacian_scale: slope_scale }
    }

    pub fn radius_m(&self) -> f32 {
        self.radius_m
    }

    /// The density that a unit mass gives at a distance, 1/m2.
    #[inline(always)]
    pub fn weight<S: Simd, V: Lanes<S>>(&self, distance_squared: V) -> V {
        let within = (-distance_squared + self.radius_m * self.radius_m).max(0.0);
        within * within * within * self.weight_scale
    }

    /// How steeply the pressure kernel falls, 1/m3. It stays steep at zero, so nothing clumps.
    #[inline(always)]
    pub fn slope<S: Simd, V: Lanes<S>>(&self, distance: V) -> V {
        let within = self.within(distance);
        within * within * self.slope_scale
    }

    /// The Laplacian of the viscosity kernel, 1/m4.
    #[inline(always)]
    pub fn laplacian<S: Simd, V: Lanes<S>>(&self, distance: V) -> V {
        self.within(distance) * self.laplacian_scale
    }

    #[inline(always)]
    fn within<S: Simd, V: Lanes<S>>(&self, distance: V) -> V {
        (-distance + self.radius_m).max(0.0)
    }
}
