//! How a substance behaves in a tank: as an ideal gas, and as a liquid that cannot be compressed.

use crate::Substance;

/// J/(mol K).
pub const GAS_CONSTANT: f64 = 8.314_462_618;
const ATMOSPHERE_PA: f64 = 101_325.0;

#[derive(Clone, Copy, Debug)]
pub struct Fluid {
    /// J/(kg K), as is the gas's heat capacity at constant volume.
    pub gas_constant: f64,
    pub gas_heat_capacity: f64,
    /// `None` if it is too warm to condense, or if the substance does not say how it would.
    pub liquid: Option<Liquid>,
}

#[derive(Clone, Copy, Debug)]
pub struct Liquid {
    /// kg/m3.
    pub density: f64,
    /// J/(kg K).
    pub heat_capacity: f64,
    /// J/kg.
    pub latent_heat: f64,
    /// At one atmosphere.
    boiling_k: f64,
    /// The latent heat over the gas constant.
    volatility_k: f64,
}

impl Substance {
    /// When it is stored at this temperature.
    pub fn fluid(&self, temperature_k: f64) -> Fluid {
        let gas_constant = GAS_CONSTANT / self.molar_mass;
        let at_constant_pressure = self.heat_capacity.unwrap_or(3.5 * gas_constant);
        let liquid = || {
            Some(Liquid {
                density: self.liquid_density?,
                heat_capacity: self.liquid_heat_capacity?,
                latent_heat: self.latent_heat?,
                boiling_k: self.boiling_point?,
                volatility_k: self.latent_heat? / gas_constant,
            })
        };
        let can_condense = self.critical_temperature.is_none_or(|most_k| temperature_k < most_k);
        Fluid {
            gas_constant,
            // No gas holds less heat than one of single atoms.
            gas_heat_capacity: (at_constant_pressure - gas_constant).max(1.5 * gas_constant),
            liquid: liquid().filter(|_| can_condense),
        }
    }
}

impl Fluid {
    pub fn heat_capacity_ratio(&self) -> f64 {
        1.0 + self.gas_constant / self.gas_heat_capacity
    }

    pub fn gas_density(&self, pressure_pa: f64, temperature_k: f64) -> f64 {
        pressure_pa / (self.gas_constant * temperature_k)
    }

    /// How much is liquid of a mass that is shut in a volume.
    pub fn liquid_kg(&self, mass_kg: f64, volume_m3: f64, temperature_k: f64) -> f64 {
        let Some(liquid) = &self.liquid else { return 0.0 };
        let vapour = self.gas_density(liquid.vapour_pressure_pa(temperature_k), temperature_k);
        match mass_kg > vapour * volume_m3 {
            true => (mass_kg - vapour * volume_m3) / (1.0 - vapour / liquid.density),
            false => 0.0,
        }
    }

    /// Of that same mass.
    pub fn pressure_pa(&self, mass_kg: f64, volume_m3: f64, temperature_k: f64) -> f64 {
        let as_gas = mass_kg * self.gas_constant * temperature_k / volume_m3;
        self.liquid.map_or(as_gas, |liquid| as_gas.min(liquid.vapour_pressure_pa(temperature_k)))
    }
}

impl Liquid {
    /// Clausius and Clapeyron's equation, with the latent heat of the boiling point.
    pub fn vapour_pressure_pa(&self, temperature_k: f64) -> f64 {
        ATMOSPHERE_PA * libm::exp(self.volatility_k * (1.0 / self.boiling_k - 1.0 / temperature_k))
    }

    /// Infinite if no heat would make it boil.
    pub fn boiling_point_k(&self, pressure_pa: f64) -> f64 {
        let fall = libm::log(pressure_pa / ATMOSPHERE_PA) / self.volatility_k;
        1.0 / (1.0 / self.boiling_k - fall).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use crate::Settings;

    #[test]
    fn vapour_pressures_at_15_celsius_are_within_3_percent_of_those_of_the_chemicals_package() {
        for (name, pressure_pa) in [
            ("chlorine", 585_505.0),
            ("ammonia", 728_185.0),
            ("hydrogen-sulphide", 1_565_466.0),
            ("sulphur-dioxide", 276_947.0),
            ("hydrogen-cyanide", 66_941.0),
            ("phosgene", 134_055.0),
        ] {
            let liquid = Settings::default().gas(name).unwrap().fluid(288.15).liquid.unwrap();
            assert!((liquid.vapour_pressure_pa(288.15) / pressure_pa - 1.0).abs() < 0.03, "{name}");
        }
        assert!(Settings::default().gas("methane").unwrap().fluid(288.15).liquid.is_none());
    }
}
