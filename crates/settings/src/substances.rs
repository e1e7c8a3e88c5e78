//! What the air can carry: the built-in gases, soot, and a scenario's own gases.

use crate::*;
use crate::{check_count, check_given, check_layer_names, check_time};
use serde::{Deserialize, Serialize};

pub const SOOT: &str = "soot";
pub const CARBON_MONOXIDE: &str = "carbon-monoxide";
const MAX_SUBSTANCES: usize = 32;

/// A gas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        half_life: None,
        probit: Some(Probit { a, b, n }),
        harmful_ppm: Some(harmful_ppm),
        smell_ppm,
    };
    let methane = Substance {
        name: "methane".into(),
        molar_mass: 0.01604,
        half_life: None,
        probit: None,
        harmful_ppm: None,
        // A tenth of the level at which it burns.
        smell_ppm: Some(5000.0),
    };
    vec![
        toxic("chlorine", 0.07091, Some(0.5), 2.0, [-8.29, 0.92, 2.0]),
        toxic("ammonia", 0.01703, Some(30.0), 160.0, [-35.9, 1.85, 2.0]),
        toxic("hydrogen-sulphide", 0.03408, Some(0.51), 27.0, [-31.42, 3.008, 1.43]),
        toxic("sulphur-dioxide", 0.06406, Some(0.2), 0.75, [-15.67, 2.1, 1.0]),
        toxic(CARBON_MONOXIDE, 0.02801, None, 83.0, [-37.98, 3.7, 1.0]),
        toxic("hydrogen-cyanide", 0.02703, Some(2.0), 7.1, [-29.42, 3.008, 1.43]),
        toxic("phosgene", 0.09892, None, 0.3, [-19.27, 3.686, 1.0]),
        methane,
    ]
}

impl Settings {
    /// A built-in gas or one of the scenario's own. Soot is no gas.
    pub fn gas(&self, name: &str) -> Option<Substance> {
        built_in_gases().iter().chain(&self.substances).find(|gas| gas.name == name).cloned()
    }

    /// Whether a `release` lets this substance out.
    pub fn is_released(&self, name: &str) -> bool {
        self.releases.iter().any(|release| release.substance == name)
    }

    /// The substances that have a layer: those released, those of fires, and the scenario's own.
    pub fn airborne(&self) -> Vec<String> {
        let in_use = |name: &String| {
            self.is_released(name)
                || self.substances.iter().any(|own| own.name == *name)
                || (!self.fires.is_empty() && [SOOT, CARBON_MONOXIDE].contains(&name.as_str()))
        };
        self.substance_names().into_iter().filter(in_use).collect()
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
