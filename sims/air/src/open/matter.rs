//! How dense a gas is once it has mixed with air, warmed up, and lost its droplets.

use crate::weather::{AIR_HEAT_CAPACITY, AIR_MOLAR_MASS};
use libm::exp;
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::settings::{GAS_CONSTANT, Substance, Weather};

/// Trouton's rule: the latent heat of a mole over its boiling point, J/(mol K).
const TROUTON: f64 = 88.0;
/// Our own guess for a liquefied gas that does not say, K.
const USUAL_BOILING_K: f64 = 240.0;
const COLDEST_K: f64 = 4.0;
const BISECTIONS: usize = 20;
/// Its boiling point is the one that gives the true vapour pressure at 0 degrees Celsius.
const WATER: Volatile = Volatile { molar_mass: 0.018, boiling_k: 367.9, latent_heat: 2.5e6 };

#[derive(Clone, Copy)]
struct Volatile {
    molar_mass: f64,
    boiling_k: f64,
    /// J/kg.
    latent_heat: f64,
}

impl Volatile {
    /// The most vapour that the air holds, kg/m3 (Clausius and Clapeyron).
    fn saturation(&self, temperature_k: f64) -> f64 {
        let per_mole = self.molar_mass / GAS_CONSTANT;
        let coolness = temperature_k.recip() - self.boiling_k.recip();
        101_325.0 * exp(-self.latent_heat * per_mole * coolness) * per_mole / temperature_k
    }
}

/// What the air needs to know of a substance.
#[derive(Clone, Copy)]
pub struct Matter {
    vapour: Volatile,
    heat_capacity: f64,
    pub is_neutral: bool,
    /// How many times as fast as other gases it spreads.
    pub spread: f64,
    /// Infinite for a substance that lasts.
    pub half_life_s: f64,
}

/// Gas in air.
#[derive(Clone, Copy)]
pub struct Mixture {
    pub temperature_k: f64,
    /// With any droplets, kg/m3.
    pub density: f64,
}

impl Matter {
    /// Without a gas it is dust, which goes with the air.
    pub fn new(gas: Option<&Substance>) -> Self {
        let dust = Substance { molar_mass: AIR_MOLAR_MASS, neutral: true, ..Substance::default() };
        let gas @ &Substance { molar_mass, .. } = gas.unwrap_or(&dust);
        let boiling_k = gas.boiling_point.unwrap_or(USUAL_BOILING_K);
        let latent_heat = gas.latent_heat.unwrap_or(TROUTON * boiling_k / molar_mass);
        Self {
            vapour: Volatile { molar_mass, boiling_k, latent_heat },
            heat_capacity: gas.heat_capacity.unwrap_or(3.5 * GAS_CONSTANT / molar_mass),
            is_neutral: gas.neutral,
            spread: gas.spread.unwrap_or(1.0),
            half_life_s: gas.half_life.map_or(f64::INFINITY, |time| time.0),
        }
    }

    /// The share that decay leaves.
    pub fn left_after(&self, time_s: f64) -> f64 {
        libm::exp2(-time_s / self.half_life_s)
    }

    /// Of the pure gas at the air's temperature, kg/m3.
    pub fn density(&self, weather: &Weather) -> f64 {
        weather.gas_density(self.vapour.molar_mass)
    }

    /// The density of what a source lets out, and the heat that would turn a kg of it into gas at
    /// the air's temperature.
    pub fn at_source(&self, emission: &Emission, weather: &Weather) -> (f64, f64) {
        let liquid = f64::from(emission.liquid_fraction);
        let usual_k = if liquid > 0.0 { self.vapour.boiling_k } else { weather.temperature };
        let given_k = Some(f64::from(emission.temperature_k)).filter(|&kelvin| kelvin > 0.0);
        let temperature_k = given_k.unwrap_or(usual_k).max(COLDEST_K);
        let vapour = self.density(weather) * weather.temperature / temperature_k;
        let chill = self.heat_capacity * (weather.temperature - temperature_k);
        (vapour / (1.0 - liquid).max(0.01), chill + liquid * self.vapour.latent_heat)
    }

    /// What a kg adds to the mass of the air that it is thinly mixed with, kg.
    pub fn dilute_excess(&self, chill: f64, weather: &Weather) -> f64 {
        let by_cooling = chill / (AIR_HEAT_CAPACITY * weather.temperature);
        if self.is_neutral {
            0.0
        } else {
            1.0 - AIR_MOLAR_MASS / self.vapour.molar_mass + by_cooling
        }
    }

    /// At a concentration in kg/m3. The air pays for the `chill` by cooling and by shedding fog.
    pub fn mixed(&self, concentration: f64, chill: f64, weather: &Weather) -> Mixture {
        let air_k = weather.temperature;
        let water_per_kg =
            weather.humidity * WATER.saturation(air_k) / weather.gas_density(AIR_MOLAR_MASS);
        let at = |temperature_k: f64| {
            let vapour = concentration.min(self.vapour.saturation(temperature_k));
            let moles = weather.pressure / (GAS_CONSTANT * temperature_k);
            let air = (moles - vapour / self.vapour.molar_mass).max(0.0) * AIR_MOLAR_MASS;
            let fog = (water_per_kg * air - WATER.saturation(temperature_k)).max(0.0);
            let capacity = concentration * self.heat_capacity + air * AIR_HEAT_CAPACITY;
            let paid = capacity * (air_k - temperature_k)
                + fog * WATER.latent_heat
                + (concentration - vapour) * self.vapour.latent_heat;
            (paid, Mixture { temperature_k, density: concentration + air })
        };
        if chill == 0.0 {
            return at(air_k).1;
        }
        let (mut colder_k, mut warmer_k) = match chill > 0.0 {
            true => (COLDEST_K, air_k),
            false => (air_k, air_k - chill / self.heat_capacity),
        };
        for _ in 0..BISECTIONS {
            let middle_k = colder_k.midpoint(warmer_k);
            let is_too_cold = at(middle_k).0 > concentration * chill;
            *if is_too_cold { &mut colder_k } else { &mut warmer_k } = middle_k;
        }
        // The end that is nearer to the air's temperature, so that a trace has no false weight.
        at(air_k.clamp(colder_k, warmer_k)).1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_sim_sdk::settings::Settings;

    #[test]
    fn ammonia_is_light_as_a_gas_and_heavy_with_droplets_most_of_all_in_dry_air() {
        let ammonia = Matter::new(Settings::default().gas("ammonia").as_ref());
        let density = |liquid_fraction, humidity| {
            let weather = Weather { humidity, ..Weather::default() };
            let emission = Emission { liquid_fraction, ..Emission::default() };
            let (_, chill) = ammonia.at_source(&emission, &weather);
            ammonia.mixed(0.02, chill, &weather).density / weather.gas_density(AIR_MOLAR_MASS)
        };
        assert!(density(0.0, 0.5) < 0.99);
        assert!(1.01 < density(0.8, 0.9) && density(0.8, 0.9) < density(0.8, 0.0));
    }
}
