//! One puff between the ground and the lid.

use crate::weather::GRASS_M;
use glam::{DVec2, DVec3};
use libm::{erf, exp};
use rescuesim_sim_sdk::geometry::Bounds;
use serde::{Deserialize, Serialize};
use std::f64::consts::{SQRT_2, TAU};

/// In sigmas. Beyond it a puff holds two parts in a hundred million of its peak, and counts as 0.
pub const REACH: f64 = 6.0;
/// The mean distance from the middle of a Gaussian, in sigmas.
pub const DEPTH_PER_SIGMA: f64 = 0.797_884_560_8;

/// How a puff thins above and below its middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Gaussian,
    /// With the power 1.5 in place of 2, as near the ground (van Ulden 1978).
    Surface,
}

impl Shape {
    /// The class curves were fitted with the wind at about 1 m.
    pub fn lowest_wind_m(self) -> f64 {
        if self == Self::Gaussian { 1.0 } else { GRASS_M }
    }

    /// In depths, with the same trace beyond it as beyond [`REACH`].
    fn reach(self) -> f64 {
        if self == Self::Gaussian { REACH / DEPTH_PER_SIGMA } else { 10.4 }
    }

    /// The share of the mass in one depth, at this many depths from the middle.
    fn density(self, depths: f64) -> f64 {
        match self {
            Self::Gaussian => {
                let sigmas = DEPTH_PER_SIGMA * depths;
                DEPTH_PER_SIGMA * exp(-sigmas * sigmas / 2.0) / TAU.sqrt()
            }
            Self::Surface => {
                // The ratios of gamma functions that give it a mass of 1 and a mean distance of 1.
                let scaled = 0.659_454_753 * depths;
                0.365_249_622 * exp(-scaled * scaled.sqrt())
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Puff {
    pub mass_kg: f64,
    pub centre: DVec3,
    /// Along and across the wind alike, so that the puff is separable along the map's axes.
    pub sigma_m: f64,
    /// The mean distance of its mass from the height of its centre, before any is reflected.
    pub depth_m: f64,
    pub lid_m: f64,
    pub shape: Shape,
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
        let (depth, lid, reach) = (self.depth_m, self.lid_m, self.shape.reach());
        if height_m > lid {
            return 0.0;
        }
        // By now the images add up to an even mix, to within half a percent.
        if depth > 2.0 * lid {
            return self.mass_kg / lid;
        }
        let bounces = (reach * depth / (2.0 * lid)).ceil() as i32;
        let images = (-bounces..=bounces).flat_map(|bounce| {
            [self.centre.z, -self.centre.z].map(|z| z + 2.0 * lid * f64::from(bounce))
        });
        let near = images.map(|z| (height_m - z).abs() / depth).filter(|&depths| depths < reach);
        self.mass_kg * near.fold(0.0, |sum, depths| sum + self.shape.density(depths)) / depth
    }

    /// The share of its mass that is over a box.
    pub fn share_over(&self, bounds: Bounds) -> f64 {
        let up_to = |corner: DVec2| {
            ((corner - self.centre.truncate()) / (SQRT_2 * self.sigma_m)).map(erf) / 2.0
        };
        (up_to(bounds.max) - up_to(bounds.min)).element_product()
    }

    /// Whether more than a trace of it is over a box.
    pub fn reaches(&self, bounds: Bounds) -> bool {
        bounds.grown(5.0 * self.sigma_m).contains(self.centre.truncate())
    }

    /// Whether its centre is downwind of all of a box.
    pub fn leaves(&self, bounds: Bounds, downwind: DVec2) -> bool {
        let last_corner = DVec2::select(downwind.cmpgt(DVec2::ZERO), bounds.max, bounds.min);
        (self.centre.truncate() - last_corner).dot(downwind) > 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_the_mass_stays_between_the_ground_and_the_lid() {
        let sizes = [(0.0, 2.0), (30.0, 25.0), (100.0, 9.0), (5.0, 150.0), (5.0, 900.0)];
        for shape in [Shape::Gaussian, Shape::Surface] {
            for (height_m, depth_m) in sizes {
                let centre = DVec3::Z * height_m;
                let puff =
                    Puff { mass_kg: 3.0, centre, sigma_m: 1.0, depth_m, lid_m: 100.0, shape };
                let slices =
                    (0..20_000).map(|slice| puff.mass_per_height(f64::from(slice) / 100.0 + 0.005));
                assert!((slices.sum::<f64>() / 100.0 - 3.0).abs() < 1e-6, "{puff:?}");
            }
        }
    }
}
