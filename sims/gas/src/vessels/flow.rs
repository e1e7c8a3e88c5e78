//! Flow through a hole, and what becomes of it in the open.

use libm::pow;
use rescuesim_sim_sdk::settings::Fluid;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

const GRAVITY: f64 = 9.806_65;
/// A liquid that is this much above its boiling point shatters into droplets that all stay aloft.
/// With less, that share of it does. Our own guess.
const SHATTERING_K: f64 = 30.0;

/// The paper's formula 1, for each m2 of `Cd A`: kg/(m2 s).
pub fn liquid_flux(density: f64, overpressure_pa: f64, head_m: f64) -> f64 {
    density * (2.0 * overpressure_pa / density + 2.0 * GRAVITY * head_m).sqrt()
}

/// Likewise for an ideal gas whose heat capacities have the ratio `k` (CCPS 1999).
pub fn gas_flux(density: f64, pressure_pa: f64, air_pa: f64, k: f64) -> f64 {
    let choked = pow(2.0 / (k + 1.0), k / (k - 1.0));
    let r = (air_pa / pressure_pa).clamp(choked, 1.0);
    let expansion = (pow(r, 2.0 / k) - pow(r, (k + 1.0) / k)).max(0.0);
    (density * pressure_pa * 2.0 * k / (k - 1.0) * expansion).sqrt()
}

/// Of such a gas once it has expanded to the air's pressure, m/s.
pub fn gas_speed(density: f64, pressure_pa: f64, air_pa: f64, k: f64) -> f64 {
    let spent = 1.0 - pow(air_pa / pressure_pa, (k - 1.0) / k);
    (2.0 * k / (k - 1.0) * pressure_pa / density * spent.max(0.0)).sqrt()
}

/// The share of a liquid that its own heat turns into vapour.
pub fn flashed_share(heat_capacity: f64, superheat_k: f64, latent_heat: f64) -> f64 {
    (heat_capacity * superheat_k / latent_heat).clamp(0.0, 1.0)
}

/// What leaves a vessel in one tick, or at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Efflux {
    pub liquid_kg: f64,
    pub gas_kg: f64,
    pub temperature_k: f64,
    /// Of the jet: its speed times the length of the tick. Infinite for a burst.
    pub length_m: f64,
}

/// What gets into the air, at the air's pressure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vapour {
    /// With the droplets.
    pub mass_kg: f64,
    pub radius_m: f64,
    pub temperature_k: f64,
    pub liquid_fraction: f64,
}

impl Efflux {
    /// The part that stays aloft, and the kg that fall to the ground at the same temperature.
    pub fn expand(&self, fluid: &Fluid, air_pa: f64) -> (Vapour, f64) {
        let mut temperature_k = self.temperature_k;
        let (mut flashed_kg, mut aloft_kg) = (0.0, 0.0);
        if let Some(liquid) = fluid.liquid.filter(|_| self.liquid_kg > 0.0) {
            temperature_k = temperature_k.min(liquid.boiling_point_k(air_pa));
            let superheat_k = self.temperature_k - temperature_k;
            let share = flashed_share(liquid.heat_capacity, superheat_k, liquid.latent_heat);
            flashed_kg = share * self.liquid_kg;
            aloft_kg = (superheat_k / SHATTERING_K).clamp(share, 1.0) * self.liquid_kg;
        }
        let mut vapour =
            Vapour { mass_kg: self.gas_kg + aloft_kg, temperature_k, ..Vapour::default() };
        if vapour.mass_kg > 0.0 {
            let volume_m3 = (self.gas_kg + flashed_kg) / fluid.gas_density(air_pa, temperature_k);
            vapour.radius_m = (volume_m3 / (PI * self.length_m)).sqrt();
            vapour.liquid_fraction = (aloft_kg - flashed_kg) / vapour.mass_kg;
        }
        (vapour, self.liquid_kg - aloft_kg)
    }
}

impl Vapour {
    /// With the form of the one before, unless that has changed markedly: each new form costs the
    /// air a new piece of plume.
    pub fn steadied(self, before: Self) -> Self {
        let is_like = (self.radius_m - before.radius_m).abs() <= 0.1 * before.radius_m
            && (self.temperature_k - before.temperature_k).abs() <= 3.0
            && (self.liquid_fraction - before.liquid_fraction).abs() <= 0.02;
        if is_like { Self { mass_kg: self.mass_kg, ..before } } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opening_m2(coefficient: f64, diameter_m: f64) -> f64 {
        coefficient * PI / 4.0 * diameter_m * diameter_m
    }

    #[test]
    fn liquid_flow_is_that_of_the_yellow_book() {
        assert!((opening_m2(0.62, 0.1) * liquid_flux(812.5, 0.0, 11.12) - 58.43).abs() < 0.005);
    }

    #[test]
    fn choked_gas_flow_is_that_of_ccps() {
        let flow = |air_pa| opening_m2(0.85, 0.01) * gas_flux(8.90, 501e3, air_pa, 1.15);
        assert!((flow(101_325.0) - 0.090_028).abs() < 1e-6);
        assert_eq!(flow(200e3), flow(101_325.0));
    }

    #[test]
    fn a_slight_overpressure_drives_gas_as_it_would_a_liquid() {
        let as_liquid = liquid_flux(1.2, 100.0, 0.0);
        assert!((gas_flux(1.2, 100_100.0, 100e3, 1.4) / as_liquid - 1.0).abs() < 1e-3);
        assert!((1.2 * gas_speed(1.2, 100_100.0, 100e3, 1.4) / as_liquid - 1.0).abs() < 1e-3);
        assert_eq!(gas_flux(1.2, 90e3, 100e3, 1.4), 0.0);
    }

    #[test]
    fn ammonia_flashes_as_at_desert_tortoise() {
        assert!((flashed_share(4490.0, 297.3 - 239.7, 1.37e6) - 0.189).abs() < 5e-4);
    }
}
