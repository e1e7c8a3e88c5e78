//! One Gaussian puff between the ground and the lid.

use glam::{DVec2, DVec3};
use libm::{erf, exp};
use rescuesim_sim_sdk::geometry::Bounds;
use std::f64::consts::{SQRT_2, TAU};

/// In sigmas. Beyond it a puff holds two parts in a hundred million of its peak, and counts as 0.
pub const REACH: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Puff {
    pub mass_kg: f64,
    pub centre: DVec3,
    /// Along and across the wind alike, so that the puff is separable along the map's axes.
    pub sigma_m: f64,
    pub sigma_z_m: f64,
    pub lid_m: f64,
}

impl Puff {
    /// kg/m3.
    pub fn concentration(&self, point: DVec3) -> f64 {
        let variance = self.sigma_m * self.sigma_m;
        let sigmas_squared = point.truncate().distance_squared(self.centre.truncate()) / variance;
        if sigmas_squared > REACH * REACH {
            return 0.0;
        }
        self.mass_per_height(point.z) * exp(-sigmas_squared / 2.0) / (TAU * variance)
    }

    /// In a thin level slice, kg/m. The ground and the lid reflect.
    pub fn mass_per_height(&self, height_m: f64) -> f64 {
        let (sigma, lid) = (self.sigma_z_m, self.lid_m);
        if height_m > lid {
            return 0.0;
        }
        // By now the images add up to an even mix, to within a hundred-thousandth.
        if sigma > 1.6 * lid {
            return self.mass_kg / lid;
        }
        let bounces = (REACH * sigma / (2.0 * lid)).ceil() as i32;
        let images = (-bounces..=bounces).flat_map(|bounce| {
            [self.centre.z, -self.centre.z].map(|z| z + 2.0 * lid * f64::from(bounce))
        });
        let near = images.map(|z| (height_m - z) / sigma).filter(|sigmas| sigmas.abs() < REACH);
        let sum = near.fold(0.0, |sum, sigmas| sum + exp(-sigmas * sigmas / 2.0));
        self.mass_kg * sum / (TAU.sqrt() * sigma)
    }

    /// The share of its mass that is over a box.
    pub fn share_over(&self, bounds: Bounds) -> f64 {
        let up_to = |corner: DVec2| {
            ((corner - self.centre.truncate()) / (SQRT_2 * self.sigma_m)).map(erf) / 2.0
        };
        (up_to(bounds.max) - up_to(bounds.min)).element_product()
    }

    /// Whether all but a trace of it is downwind of a box.
    pub fn has_passed(&self, bounds: Bounds, downwind: DVec2) -> bool {
        let last_corner = DVec2::select(downwind.cmpgt(DVec2::ZERO), bounds.max, bounds.min);
        (self.centre.truncate() - last_corner).dot(downwind) > 5.0 * self.sigma_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_the_mass_stays_between_the_ground_and_the_lid() {
        for (height_m, sigma_z_m) in
            [(0.0, 2.0), (30.0, 25.0), (100.0, 9.0), (5.0, 150.0), (5.0, 900.0)]
        {
            let centre = DVec3::Z * height_m;
            let puff = Puff { mass_kg: 3.0, centre, sigma_m: 1.0, sigma_z_m, lid_m: 100.0 };
            let slices =
                (0..2000).map(|slice| puff.mass_per_height(f64::from(slice) / 10.0 + 0.05));
            assert!((slices.sum::<f64>() / 10.0 - 3.0).abs() < 1e-6, "{puff:?}");
        }
    }
}
