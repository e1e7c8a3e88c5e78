//! What the air can carry: the built-in gases, soot, and a scenario's own gases.

use crate::*;
use crate::{check_count, check_given, check_layer_names, check_time};
use serde::{Deserialize, Serialize};

pub const SOOT: &str = "soot";
pub const CARBON_MONOXIDE: &str = "carbon-monoxide";
const MAX_SUBSTANCES: usize = 32;

/// A gas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Substance {
    pub name: String,
    /// kg/mol.
    pub molar_mass: f64,
    /// Default: it lasts.
    pub half_life: Option<Seconds>,
    /// Default: it harms nobody.
    pub probit: Option<Probit>,
    /// The level that agents are told to keep out of.
    pub harmful_ppm: Option<f64>,
    /// The level from which agents notice it. Default: a tenth of `harmful_ppm`, our own guess.
    pub smell_ppm: Option<f64>,
    /// How many times as fast as other gases the air spreads it. Default 1.
    pub spread: Option<f64>,
    /// Whether it neither sinks nor rises, whatever its molar mass and temperature.
    #[serde(default)]
    pub neutral: bool,
    /// Of the gas at constant pressure, J/(kg K). Default: that of an ideal gas of two atoms.
    pub heat_capacity: Option<f64>,
    /// At one atmosphere, K.
    pub boiling_point: Option<f64>,
    /// Of evaporation at the boiling point, J/kg.
    pub latent_heat: Option<f64>,
    /// If positive, the number of the only team that smells it.
    #[serde(skip)]
    pub team: u32,
}

/// The share who die is the normal distribution at `a + b ln(load) - 5`, where the load is the
/// integral of ppm to the power `n` over minutes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probit {
    pub a: f64,
    pub b: f64,
    pub n: f64,
}

/// Levels are the US EPA's for 60 minutes: AEGL-1 for smell, where there is one, and AEGL-2 for
/// harm. Probits are Lees's, as in UK HSE SPC/Tech/OSD/30.
pub fn built_in_gases() -> Vec<Substance> {
    let toxic = |name: &str, molar_mass, smell_ppm, harmful_ppm, [a, b, n]: [f64; 3]| Substance {
        name: name.into(),
        molar_mass,
        probit: Some(Probit { a, b, n }),
        harmful_ppm: Some(harmful_ppm),
        smell_ppm,
        ..Substance::default()
    };
    let methane = Substance {
        name: "methane".into(),
        molar_mass: 0.01604,
        // A tenth of the level at which it burns.
        smell_ppm: Some(5000.0),
        ..Substance::default()
    };
    let with_heats =
        |(gas, [heat_capacity, boiling_point, latent_heat]): (_, [f64; 3])| Substance {
            heat_capacity: Some(heat_capacity),
            boiling_point: Some(boiling_point),
            latent_heat: Some(latent_heat),
            ..gas
        };
    let heats = [
        [479.0, 239.2, 288e3],
        [2100.0, 239.8, 1370e3],
        [1004.0, 212.9, 548e3],
        [622.0, 263.1, 389e3],
        [1040.0, 81.6, 216e3],
        [1327.0, 298.8, 933e3],
        [583.0, 280.7, 247e3],
        [2200.0, 111.7, 510e3],
    ];
    let gases = [
        toxic("chlorine", 0.07091, Some(0.5), 2.0, [-8.29, 0.92, 2.0]),
        toxic("ammonia", 0.01703, Some(30.0), 160.0, [-35.9, 1.85, 2.0]),
        toxic("hydrogen-sulphide", 0.03408, Some(0.51), 27.0, [-31.42, 3.008, 1.43]),
        toxic("sulphur-dioxide", 0.06406, Some(0.2), 0.75, [-15.67, 2.1, 1.0]),
        toxic(CARBON_MONOXIDE, 0.02801, None, 83.0, [-37.98, 3.7, 1.0]),
        toxic("hydrogen-cyanide", 0.02703, Some(2.0), 7.1, [-29.42, 3.008, 1.43]),
        toxic("phosgene", 0.09892, None, 0.3, [-19.27, 3.686, 1.0]),
        methane,
    ];
    gases.into_iter().zip(heats).map(with_heats).collect()
}

impl Settings {
    /// A built-in gas or one of the scenario's own. Soot is no gas.
    pub fn gas(&self, name: &str) -> Option<Substance> {
        let own = self.substances.iter().cloned().chain(self.airborne_pheromones());
        built_in_gases().into_iter().chain(own).find(|gas| gas.name == name)
    }

    /// Whether a `release` lets this substance out.
    pub fn is_released(&self, name: &str) -> bool {
        self.releases.iter().any(|release| release.substance == name)
    }

    /// Whether the gas simulator keeps a toxic load of it, so that the air must draw dose layers.
    /// Any simulator may emit a scenario's own gas, so that needs no `release`.
    pub fn is_poison(&self, name: &str) -> bool {
        let is_own = self.substances.iter().any(|own| own.name == name);
        (is_own || self.is_released(name)) && self.gas(name).is_some_and(|gas| gas.probit.is_some())
    }

    /// The substances that have a layer: those released, those of fires, and the scenario's own.
    pub fn airborne(&self) -> Vec<String> {
        let in_use = |name: &String| {
            self.is_released(name)
                || self.substances.iter().any(|own| own.name == *name)
                || (!self.fires.is_empty() && [SOOT, CARBON_MONOXIDE].contains(&name.as_str()))
        };
        let pheromones = self.airborne_pheromones().map(|gas| gas.name);
        self.substance_names().into_iter().filter(in_use).chain(pheromones).collect()
    }

    pub(crate) fn substance_names(&self) -> Vec<String> {
        let own = self.substances.iter().map(|gas| gas.name.clone());
        built_in_names().into_iter().chain(own).collect()
    }
}

fn built_in_names() -> Vec<String> {
    built_in_gases().into_iter().map(|gas| gas.name).chain([SOOT.into()]).collect()
}

pub(crate) fn check(substances: &[Substance]) -> Result<(), Fault> {
    check_count("substance", substances.len(), MAX_SUBSTANCES)?;
    check_layer_names("substance", substances.iter().map(|gas| &gas.name), built_in_names())?;
    for (index, gas) in substances.iter().enumerate() {
        let key = |name| format!("substance.{index}.{name}");
        check_time(key("half_life"), gas.half_life, 0.1)?;
        let ranges = [
            ("molar_mass", Some(gas.molar_mass), 0.001..=1.0, "kg/mol"),
            ("harmful_ppm", gas.harmful_ppm, 1e-6..=1e6, "ppm"),
            ("smell_ppm", gas.smell_ppm, 1e-6..=1e6, "ppm"),
            ("spread", gas.spread, 0.1..=10.0, ""),
            ("heat_capacity", gas.heat_capacity, 50.0..=20_000.0, "J/(kg K)"),
            ("boiling_point", gas.boiling_point, 4.0..=1000.0, "K"),
            ("latent_heat", gas.latent_heat, 1e4..=5e6, "J/kg"),
            ("probit.a", gas.probit.map(|probit| probit.a), -100.0..=50.0, ""),
            ("probit.b", gas.probit.map(|probit| probit.b), 0.2..=20.0, ""),
            ("probit.n", gas.probit.map(|probit| probit.n), 0.3..=4.0, ""),
        ];
        for (name, value, range, unit) in ranges {
            check_given(key(name), value, range, unit)?;
        }
    }
    Ok(())
}
