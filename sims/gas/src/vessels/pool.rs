//! Spilt liquid, which the ground and the wind evaporate.

use super::flow::Vapour;
use super::{TICK_S, root_between};
use libm::pow;
use rescuesim_sim_sdk::settings::Fluid;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// It spreads until it is this deep. Our own guess.
const DEPTH_M: f64 = 0.01;
/// Concrete's conductivity over the root of its diffusivity, W s^0.5/(m2 K), as in pyELDQM.
const GROUND_EFFUSIVITY: f64 = 4281.0;
/// Of air, J/(m3 K), and of a vapour in it.
const AIR_HEAT_CAPACITY: f64 = 1200.0;
const SCHMIDT_NUMBER: f64 = 0.8;
/// Still air is stirred as much as by this wind, m/s. Our own guess.
const LEAST_WIND: f64 = 0.5;

/// The air over a pool. The ground has its temperature.
pub struct Surroundings {
    pub temperature_k: f64,
    pub pressure_pa: f64,
    /// At 10 m, m/s.
    pub wind_speed: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pool {
    pub mass_kg: f64,
    temperature_k: f64,
    /// It does not shrink.
    area_m2: f64,
    /// How long its ground has been wet, on average.
    age_s: f64,
}

impl Pool {
    pub fn add(&mut self, mass_kg: f64, temperature_k: f64, fluid: &Fluid, bund_m2: f64) {
        let Some(liquid) = fluid.liquid.filter(|_| mass_kg > 0.0) else { return };
        self.mass_kg += mass_kg;
        self.temperature_k += (temperature_k - self.temperature_k) * mass_kg / self.mass_kg;
        let area_m2 = (self.mass_kg / liquid.density / DEPTH_M).min(bund_m2).max(self.area_m2);
        self.age_s *= self.area_m2 / area_m2;
        self.area_m2 = area_m2;
    }

    /// For one tick.
    pub fn evaporate(&mut self, fluid: &Fluid, air: &Surroundings) -> Vapour {
        let Some(liquid) = fluid.liquid.filter(|_| self.mass_kg > 0.0) else {
            return Vapour::default();
        };
        let radius_m = (self.area_m2 / PI).sqrt();
        let transfer = mass_transfer(air.wind_speed.max(LEAST_WIND), 2.0 * radius_m);
        // Conduction from a half-space falls with the root of time.
        let root_s = (self.age_s + TICK_S).sqrt() - self.age_s.sqrt();
        let warming_j_k = self.area_m2
            * (2.0 * GROUND_EFFUSIVITY * root_s / PI.sqrt()
                + AIR_HEAT_CAPACITY * transfer * TICK_S);
        let swept_kg = |at_k: f64| {
            let saturated = fluid.gas_density(liquid.vapour_pressure_pa(at_k), at_k);
            saturated * transfer * self.area_m2 * TICK_S
        };
        // What the heat would evaporate if the pool ended at a temperature.
        let heated_kg = |at_k: f64| {
            let cooling_j = self.mass_kg * liquid.heat_capacity * (self.temperature_k - at_k);
            (cooling_j + warming_j_k * (air.temperature_k - at_k)) / liquid.latent_heat
        };
        // It cannot get warmer than its boiling point, where any further heat boils it.
        let warmest_k = self.temperature_k.max(air.temperature_k);
        let most_k = warmest_k.min(liquid.boiling_point_k(air.pressure_pa));
        let temperature_k = root_between(1.0, most_k, |at_k| swept_kg(at_k) - heated_kg(at_k));
        let mass_kg = heated_kg(temperature_k).clamp(0.0, self.mass_kg);
        self.mass_kg -= mass_kg;
        (self.temperature_k, self.age_s) = (temperature_k, self.age_s + TICK_S);
        Vapour { mass_kg, radius_m, temperature_k, liquid_fraction: 0.0 }
    }
}

/// Mackay and Matsugu's, as in the Yellow Book, m/s.
fn mass_transfer(wind_speed: f64, diameter_m: f64) -> f64 {
    0.004_786 * pow(wind_speed, 0.78) * pow(diameter_m, -0.11) * pow(SCHMIDT_NUMBER, -0.67)
}
