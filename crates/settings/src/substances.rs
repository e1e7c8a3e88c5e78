//! What the air can carry: the built-in gases, soot, and a scenario's own gases.

use crate::*;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub const SOOT: &str = "soot";
pub const CARBON_MONOXIDE: &str = "carbon-monoxide";
const MAX_SUBSTANCES: usize = 32;

/// The times of exposure that an [`Aegl`] has a level for.
pub const AEGL_MINUTES: [u32; 3] = [10, 30, 60];
/// One of the US EPA's acute exposure guideline levels, ppm.
pub type Aegl = [f64; AEGL_MINUTES.len()];

/// A gas. With the name of a built-in one, and no molar mass, it changes that one's keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Substance {
    pub name: String,
    /// kg/mol.
    #[serde(default)]
    pub molar_mass: f64,
    /// Default: it lasts.
    pub half_life: Option<Seconds>,
    /// Without this and `toxicity` it harms nobody.
    pub probit: Option<Probit>,
    /// For linear damage: hit points a minute for each ppm. Default: by the probit.
    pub toxicity: Option<f64>,
    /// Discomfort, lasting harm, and a threat to life.
    pub aegl_1: Option<Aegl>,
    pub aegl_2: Option<Aegl>,
    pub aegl_3: Option<Aegl>,
    /// The level that agents are told to keep out of. Default: AEGL-2 for an hour.
    pub harmful_ppm: Option<f64>,
    /// The level from which agents notice it. Default: AEGL-1 for an hour, or else a tenth of
    /// `harmful_ppm`, our own guess.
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
    /// Above it no pressure makes it liquid, K.
    pub critical_temperature: Option<f64>,
    /// kg/m3, and J/(kg K).
    pub liquid_density: Option<f64>,
    pub liquid_heat_capacity: Option<f64>,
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

static BUILT_IN: LazyLock<Vec<Substance>> = LazyLock::new(|| {
    let library: Settings = toml::from_str(include_str!("gases.toml")).expect("we wrote it");
    library.substances
});

impl Substance {
    /// Takes what it leaves out from `base`.
    fn over(self, base: &Self) -> Self {
        macro_rules! filled {
            ($($key:ident),*) => { Self { $($key: self.$key.or(base.$key),)* ..self } };
        }
        let mut gas = filled! {
            half_life, probit, toxicity, aegl_1, aegl_2, aegl_3, harmful_ppm, smell_ppm, spread,
            heat_capacity, boiling_point, critical_temperature, latent_heat, liquid_density,
            liquid_heat_capacity
        };
        gas.molar_mass = base.molar_mass;
        gas
    }

    fn with_default_levels(self) -> Self {
        let for_an_hour = |aegl: Option<Aegl>| aegl.map(|[.., ppm]| ppm);
        Self {
            smell_ppm: self.smell_ppm.or(for_an_hour(self.aegl_1)),
            harmful_ppm: self.harmful_ppm.or(for_an_hour(self.aegl_2)),
            ..self
        }
    }
}

impl Settings {
    /// A built-in gas or one of the scenario's own. Soot is no gas.
    pub fn gas(&self, name: &str) -> Option<Substance> {
        let gas = match (self.own_gases().find(|gas| gas.name == name), built_in(name)) {
            (Some(own), Some(base)) => own.over(base),
            (own, base) => own.or(base.cloned())?,
        };
        Some(gas.with_default_levels())
    }

    /// Any simulator may emit these.
    fn own_gases(&self) -> impl Iterator<Item = Substance> {
        self.substances.iter().cloned().chain(self.airborne_pheromones())
    }

    pub fn is_own_gas(&self, name: &str) -> bool {
        self.own_gases().any(|own| own.name == name)
    }

    /// Whether a `release`, a `tank` or a `pipe` may let this substance out.
    pub fn is_released(&self, name: &str) -> bool {
        self.releases.iter().any(|release| release.substance == name)
            || self.vessels().any(|(.., vessel)| vessel.substance == name)
    }

    /// Whether the gas simulator keeps a toxic load of it, so that the air must draw dose layers.
    pub fn is_poison(&self, name: &str) -> bool {
        let harms = |gas: Substance| gas.probit.is_some() || gas.toxicity.is_some();
        (self.is_own_gas(name) || self.is_released(name)) && self.gas(name).is_some_and(harms)
    }

    /// The substances that have a layer: those released, those of fires, and the scenario's own.
    pub fn airborne(&self) -> Vec<String> {
        let in_use = |name: &String| {
            self.is_released(name)
                || (!self.fires.is_empty() && [SOOT, CARBON_MONOXIDE].contains(&name.as_str()))
                || self.is_own_gas(name)
        };
        with_built_in_names(self.own_gases()).into_iter().filter(in_use).collect()
    }

    /// What a scenario may release.
    pub(crate) fn substance_names(&self) -> Vec<String> {
        with_built_in_names(self.substances.iter().cloned())
    }

    /// `key` is that of the table whose `substance` it is.
    pub(crate) fn check_substance(&self, key: &str, name: &str) -> Result<(), Fault> {
        let names = self.substance_names();
        if names.iter().any(|known| known == name) {
            return Ok(());
        }
        let nearest = suggest(name, names.iter().map(String::as_str));
        let remedy = format!("{nearest} (a [[substance]] defines one of your own)");
        Err(Fault::new(
            format!("{key}.substance"),
            format!("there is no substance `{name}`"),
            remedy,
        ))
    }
}

fn built_in(name: &str) -> Option<&'static Substance> {
    BUILT_IN.iter().find(|gas| gas.name == name)
}

fn with_built_in_names(own: impl Iterator<Item = Substance>) -> Vec<String> {
    let new = own.map(|gas| gas.name).filter(|name| built_in(name).is_none());
    BUILT_IN.iter().map(|gas| gas.name.clone()).chain([SOOT.into()]).chain(new).collect()
}

pub(crate) fn check(substances: &[Substance]) -> Result<(), Fault> {
    check_count("substance", substances.len(), MAX_SUBSTANCES)?;
    check_layer_names("substance", substances.iter().map(|gas| &gas.name), vec![SOOT.into()])?;
    for (index, gas) in substances.iter().enumerate() {
        let (key, name) = (|name: &str| format!("substance.{index}.{name}"), &gas.name);
        let molar_mass = Some(gas.molar_mass).filter(|&mass| mass != 0.0);
        if molar_mass.is_some() && built_in(name).is_some() {
            let problem = format!("there is already a substance named `{name}`");
            let remedy = "choose another name, or leave `molar_mass` out to change its other keys";
            return Err(Fault::new(key("name"), problem, remedy));
        } else if molar_mass.is_none() && built_in(name).is_none() {
            let nearest = suggest(name, BUILT_IN.iter().map(|gas| gas.name.as_str()));
            let remedy = format!("give `molar_mass` in kg/mol; for a built-in gas, {nearest}");
            return Err(Fault::new(
                key("molar_mass"),
                format!("`{name}` has no molar mass"),
                remedy,
            ));
        }
        check_given(key("molar_mass"), molar_mass, 0.001..=1.0, "kg/mol")?;
        check_values(gas, key)?;
    }
    Ok(())
}

fn check_values(gas: &Substance, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    check_time(key("half_life"), gas.half_life, 0.1)?;
    let ranges = [
        ("harmful_ppm", gas.harmful_ppm, 1e-6..=1e6, "ppm"),
        ("smell_ppm", gas.smell_ppm, 1e-6..=1e6, "ppm"),
        ("spread", gas.spread, 0.1..=10.0, ""),
        ("heat_capacity", gas.heat_capacity, 50.0..=20_000.0, "J/(kg K)"),
        ("boiling_point", gas.boiling_point, 4.0..=1000.0, "K"),
        ("critical_temperature", gas.critical_temperature, 4.0..=2000.0, "K"),
        ("latent_heat", gas.latent_heat, 1e4..=5e6, "J/kg"),
        ("liquid_density", gas.liquid_density, 50.0..=20_000.0, "kg/m3"),
        ("liquid_heat_capacity", gas.liquid_heat_capacity, 50.0..=20_000.0, "J/(kg K)"),
        ("toxicity", gas.toxicity, 1e-9..=1e9, "hit points a minute for each ppm"),
        ("probit.a", gas.probit.map(|probit| probit.a), -100.0..=50.0, ""),
        ("probit.b", gas.probit.map(|probit| probit.b), 0.2..=20.0, ""),
        ("probit.n", gas.probit.map(|probit| probit.n), 0.3..=4.0, ""),
    ];
    for (name, value, range, unit) in ranges {
        check_given(key(name), value, range, unit)?;
    }
    for (name, levels) in [("aegl_1", gas.aegl_1), ("aegl_2", gas.aegl_2), ("aegl_3", gas.aegl_3)] {
        check_each(key(name), levels.as_slice().as_flattened(), 1e-6..=1e6, "ppm")?;
    }
    Ok(())
}
