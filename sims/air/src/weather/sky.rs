//! How the air moves and mixes at one moment.

use super::classes::Class;
use libm::{atan, cbrt, log, pow};
use rescuesim_sim_sdk::world::standard::GRAVITY;
use std::f64::consts::FRAC_PI_2;

const KARMAN: f64 = 0.4;
/// Eddies grow from this many roughness lengths up, and not from the ground. Our own choice.
const DISPLACEMENT: f64 = 8.0;
/// Nothing moves with a lower wind than that at this height.
pub const GRASS_M: f64 = 0.3;

/// The logarithmic wind profile, with Businger and Dyer's correction for stability.
#[derive(Clone, Copy, PartialEq)]
pub struct Profile {
    pub roughness_m: f64,
    pub inverse_obukhov: f64,
}

impl Profile {
    /// The wind at this height, in units of the friction velocity.
    pub fn at(&self, height_m: f64) -> f64 {
        // The law fails among the obstacles themselves, where we take the wind to be even.
        let height_m = height_m.max(5.0 * self.roughness_m);
        let correction = self.psi(height_m) - self.psi(self.roughness_m);
        (log(height_m / self.roughness_m) - correction) / KARMAN
    }

    fn psi(&self, height_m: f64) -> f64 {
        let stability = height_m * self.inverse_obukhov;
        if stability >= 0.0 {
            // The linear law holds up to one Obukhov length.
            return -5.0 * stability.min(1.0);
        }
        let a = (1.0 - 16.0 * stability).sqrt().sqrt();
        2.0 * log((1.0 + a) / 2.0) + log((1.0 + a * a) / 2.0) - 2.0 * atan(a) + FRAC_PI_2
    }
}

#[derive(Clone, Copy)]
pub struct Sky {
    pub class: &'static Class,
    pub profile: Profile,
    /// The profile at the height of the measured wind.
    pub measured: f64,
    /// The measured wind, but never below that of a calm, m/s.
    pub speed: f64,
    /// The given friction velocity over the one that the wind implies. Spread follows it.
    pub turbulence: f64,
    pub lid_m: f64,
    /// Whether the Obukhov length is known, and not just typical of the class.
    pub has_obukhov: bool,
    pub is_urban: bool,
    pub temperature_k: f64,
}

impl Sky {
    /// The wind at this height over the measured wind.
    pub fn wind_share(&self, height_m: f64) -> f64 {
        self.profile.at(height_m) / self.measured
    }

    /// The friction velocity, m/s.
    pub fn friction(&self) -> f64 {
        self.turbulence * self.speed / self.measured
    }

    /// How many times slower than in neutral air things mix up and down (Businger and Dyer).
    pub fn damping(&self, height_m: f64) -> f64 {
        let stability = height_m * self.profile.inverse_obukhov;
        if stability >= 0.0 {
            1.0 + 5.0 * stability
        } else {
            (1.0 - 16.0 * stability).sqrt().recip()
        }
    }

    /// How fast a cloud deepens, m/s, if stability counts to this power. On the ground this is
    /// van Ulden's (1978) law.
    pub fn deepening(&self, height_m: f64, depth_m: f64, power: f64) -> f64 {
        let wind = |share: f64| self.profile.at(height_m.max(share * depth_m).max(GRASS_M));
        // Above the ground it meets larger eddies, up to the full strength of the gusts.
        let eddies = (1.0 + 0.64 * height_m / depth_m.max(1e-3)).min(2.5);
        let damping = pow(self.damping(1.55 * depth_m.max(height_m)), power);
        KARMAN * self.friction() * eddies * wind(0.6) / wind(1.55) / damping
    }

    /// Up and down, m2/s. It dies out towards the lid (Troen and Mahrt 1986).
    pub fn diffusivity(&self, height_m: f64) -> f64 {
        let room = (1.0 - height_m / self.lid_m).max(0.0);
        let clear_m = (height_m - DISPLACEMENT * self.profile.roughness_m).max(height_m / 2.0);
        KARMAN * self.friction() * clear_m / self.damping(clear_m) * room * room
    }

    /// The standard deviation of the wind across its mean, m/s (Hanna 1982).
    pub fn gusts(&self) -> f64 {
        let convection = -0.5 * self.lid_m * self.profile.inverse_obukhov;
        self.friction() * if convection > 0.0 { cbrt(12.0 + convection) } else { 1.3 }
    }

    /// Sigma y of a plume from this height after a time, in AERMOD's form.
    pub fn plume_width_m(&self, travel_s: f64, source_m: f64) -> f64 {
        let straight_m = self.gusts() * travel_s;
        let nearness = (78.0 * 0.46 / source_m).clamp(0.7, 78.0);
        straight_m / pow(1.0 + nearness * straight_m / self.lid_m, 0.3)
    }

    /// Briggs's rise of a plume with a buoyancy flux in m4/s3, m.
    pub fn rise_m(&self, flux: f64, travel_m: f64, speed: f64) -> f64 {
        let final_rise = match self.class.gradient {
            None if flux < 55.0 => 21.425 * pow(flux, 0.75) / speed,
            None => 38.71 * pow(flux, 0.6) / speed,
            Some(gradient) => {
                let stability = GRAVITY / self.temperature_k * gradient;
                let in_calm = 4.0 * pow(flux, 0.25) * pow(stability, -0.375);
                in_calm.min(2.6 * cbrt(flux / (speed * stability)))
            }
        };
        final_rise.min(1.6 * cbrt(flux * travel_m * travel_m) / speed)
    }
}
