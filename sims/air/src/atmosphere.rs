//! How fast the air carries a puff, how widely it spreads it, and how far heat lifts it.

use crate::wind::{CALM_M_S, Wind};
use libm::{atan, cbrt, log, pow};
use rescuesim_sim_sdk::Setup;
use rescuesim_sim_sdk::geometry::AreaKind;
use rescuesim_sim_sdk::settings::{Stability, Terrain, Weather};
use std::f64::consts::{FRAC_PI_2, PI};

const GRAVITY: f64 = 9.81;
const KARMAN: f64 = 0.4;

/// `a x (1 + b x)^c` after x metres, as `[a, b, c]`.
type Curve = [f64; 3];

struct Class {
    /// Briggs (1973): sigma y, then sigma z.
    rural_plume: [Curve; 2],
    urban_plume: [Curve; 2],
    /// CCPS (1999): `a x^b` for sigma y, then for sigma z.
    puff: [[f64; 2]; 2],
    /// The typical Obukhov length is `a z0^b`.
    obukhov: [f64; 2],
    /// Our own guess.
    mixing_height_m: f64,
    /// Of potential temperature in stable air, K/m.
    gradient: Option<f64>,
}

/// In the order of [`Stability`].
const CLASSES: [Class; 6] = [
    Class {
        rural_plume: [[0.22, 0.0001, -0.5], [0.20, 0.0, 0.0]],
        urban_plume: [[0.32, 0.0004, -0.5], [0.24, 0.001, 0.5]],
        puff: [[0.18, 0.92], [0.60, 0.75]],
        obukhov: [-11.4, 0.10],
        mixing_height_m: 1500.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.16, 0.0001, -0.5], [0.12, 0.0, 0.0]],
        urban_plume: [[0.32, 0.0004, -0.5], [0.24, 0.001, 0.5]],
        puff: [[0.14, 0.92], [0.53, 0.73]],
        obukhov: [-26.0, 0.17],
        mixing_height_m: 1200.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.11, 0.0001, -0.5], [0.08, 0.0002, -0.5]],
        urban_plume: [[0.22, 0.0004, -0.5], [0.20, 0.0, 0.0]],
        puff: [[0.10, 0.92], [0.34, 0.71]],
        obukhov: [-123.0, 0.30],
        mixing_height_m: 1000.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.08, 0.0001, -0.5], [0.06, 0.0015, -0.5]],
        urban_plume: [[0.16, 0.0004, -0.5], [0.14, 0.0003, -0.5]],
        puff: [[0.06, 0.92], [0.15, 0.70]],
        obukhov: [f64::INFINITY, 0.0],
        mixing_height_m: 800.0,
        gradient: None,
    },
    Class {
        rural_plume: [[0.06, 0.0001, -0.5], [0.03, 0.0003, -1.0]],
        urban_plume: [[0.11, 0.0004, -0.5], [0.08, 0.0015, -0.5]],
        puff: [[0.04, 0.92], [0.10, 0.65]],
        obukhov: [123.0, 0.30],
        mixing_height_m: 400.0,
        gradient: Some(0.020),
    },
    Class {
        rural_plume: [[0.04, 0.0001, -0.5], [0.016, 0.0003, -1.0]],
        urban_plume: [[0.11, 0.0004, -0.5], [0.08, 0.0015, -0.5]],
        puff: [[0.02, 0.89], [0.05, 0.61]],
        obukhov: [26.0, 0.17],
        mixing_height_m: 200.0,
        gradient: Some(0.035),
    },
];

impl Class {
    fn inverse_obukhov(&self, roughness_m: f64) -> f64 {
        1.0 / (self.obukhov[0] * pow(roughness_m, self.obukhov[1]))
    }

    fn of(weather: &Weather, roughness_m: f64) -> &'static Self {
        let nearest = weather.obukhov_length.and_then(|length| {
            let gap = |class: &Self| (class.inverse_obukhov(roughness_m) - 1.0 / length).abs();
            CLASSES.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
        });
        nearest.unwrap_or(&CLASSES[weather.stability.unwrap_or(Stability::D) as usize])
    }
}

/// The logarithmic wind profile, with Businger and Dyer's correction for stability.
struct Profile {
    roughness_m: f64,
    inverse_obukhov: f64,
}

impl Profile {
    /// The wind at this height, in units of the friction velocity.
    fn at(&self, height_m: f64) -> f64 {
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

pub struct Atmosphere {
    pub wind: Wind,
    pub mixing_height_m: f64,
    class: &'static Class,
    plume: [Curve; 2],
    profile: Profile,
    measured_at_m: f64,
    /// The given friction velocity over the one that the wind implies. Spread follows it.
    turbulence: f64,
    temperature_k: f64,
    /// Buoyancy flux for each watt, m4/s3.
    buoyancy_per_w: f64,
}

impl Atmosphere {
    pub fn new(setup: &Setup) -> Self {
        const AIR_MOLAR_MASS: f64 = 0.028_96;
        const AIR_HEAT_CAPACITY: f64 = 1005.0;
        let weather = &setup.settings.weather;
        let urban = is_urban(setup);
        let roughness_m = weather.roughness.unwrap_or(if urban { 1.0 } else { 0.03 });
        let class = Class::of(weather, roughness_m);
        let inverse_obukhov =
            weather.obukhov_length.map_or(class.inverse_obukhov(roughness_m), f64::recip);
        let profile = Profile { roughness_m, inverse_obukhov };
        let implied = weather.wind_speed.max(CALM_M_S) / profile.at(weather.wind_height);
        let turbulence = weather.friction_velocity.map_or(1.0, |given| given / implied);
        let heat_per_m3 =
            AIR_HEAT_CAPACITY * weather.gas_density(AIR_MOLAR_MASS) * weather.temperature;
        Self {
            wind: Wind::new(weather),
            mixing_height_m: weather.mixing_height.unwrap_or(class.mixing_height_m),
            class,
            plume: if urban { class.urban_plume } else { class.rural_plume },
            profile,
            measured_at_m: weather.wind_height,
            turbulence: turbulence.clamp(0.2, 5.0),
            temperature_k: weather.temperature,
            buoyancy_per_w: GRAVITY / (PI * heat_per_m3),
        }
    }

    /// The wind that carries what is let out at this height, over the measured wind. A cloud on the
    /// ground soon deepens, so it gets the wind at 1 m.
    pub fn wind_share(&self, height_m: f64) -> f64 {
        self.profile.at(height_m.max(1.0)) / self.profile.at(self.measured_at_m)
    }

    /// Sigma y and sigma z of a continuous release.
    pub fn plume_sigmas(&self, travel_m: f64) -> [f64; 2] {
        self.plume.map(|[a, b, c]| self.turbulence * a * travel_m * power(1.0 + b * travel_m, c))
    }

    /// Sigma y and sigma z of a sudden release.
    pub fn puff_sigmas(&self, travel_m: f64) -> [f64; 2] {
        self.class.puff.map(|[a, b]| self.turbulence * a * pow(travel_m, b))
    }

    /// Briggs's rise of a buoyant plume, m.
    pub fn rise_m(&self, heat_w: f64, travel_m: f64, speed: f64) -> f64 {
        if heat_w == 0.0 {
            return 0.0;
        }
        let flux = heat_w * self.buoyancy_per_w;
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

/// A root is many times quicker than `pow`, and most of Briggs's curves need no more.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        -1.0 => base.recip(),
        -0.5 => base.sqrt().recip(),
        _ => pow(base, exponent),
    }
}

fn is_urban(setup: &Setup) -> bool {
    /// Our own choice: about that of low, scattered houses.
    const LEAST_URBAN_ROUGHNESS_M: f64 = 0.4;
    match (setup.settings.weather.terrain, setup.settings.weather.roughness) {
        (Some(terrain), _) => terrain == Terrain::Urban,
        (None, Some(roughness_m)) => roughness_m >= LEAST_URBAN_ROUGHNESS_M,
        (None, None) => setup.map.areas.iter().any(|area| area.kind == AreaKind::Building),
    }
}
