//! How each substance is published.

use crate::grid::Grid;
use rescuesim_sim_sdk::proto::LayerSpec;
use rescuesim_sim_sdk::settings::{SOOT, Settings};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;
use rescuesim_sim_sdk::{Result, Setup, part_layers};

pub const UNIT: &str = "mg/m3";
/// The smoke of a flame takes away 8,700 m2/kg of light (Mulholland and Croarkin 2000).
const SOOT_EXTINCTION: f64 = 8700e-6;
/// Our own guesses, mg/m3: sight is down to 7 m at the first, and to 350 m at the second.
const SOOT_HARMFUL: f64 = 50.0;
const SOOT_SMELL: f64 = 1.0;
const SMOKE_HEIGHTS_M: [f64; 6] = [HEAD_HEIGHT_M, 8.0, 20.0, 50.0, 120.0, 300.0];
/// For a gas that does no harm, mg/m3.
const DEFAULT_CUT_OFF: f64 = 0.001;

pub struct Species {
    /// Of the mean over the cycle.
    pub layer: LayerSpec,
    /// The names of the layers for the parts of a long cycle.
    pub parts: Vec<String>,
    pub grid: Grid,
    pub half_life_s: f64,
}

impl Species {
    pub fn new(name: String, setup: &Setup) -> Result<Self> {
        let (settings, map) = (&setup.settings, setup.map.bounds());
        let (gas, leaks) = (settings.gas(&name), name != SOOT && settings.is_released(&name));
        let of_fires = !leaks && !settings.substances.iter().any(|own| own.name == name);
        let cell_m = settings.air.cell_m(map.size())? * if of_fires { 2.0 } else { 1.0 };
        let mut layer = LayerSpec { name, unit: UNIT.into(), cell_m, ..LayerSpec::default() };
        if let Some(gas) = &gas {
            let per_ppm = settings.weather.gas_density(gas.molar_mass);
            layer.heights_m = vec![HEAD_HEIGHT_M];
            layer.harmful_above = gas.harmful_ppm.unwrap_or(0.0) * per_ppm;
            layer.smell_threshold =
                gas.smell_ppm.map_or(layer.harmful_above / 10.0, |ppm| ppm * per_ppm);
        } else {
            layer.heights_m = SMOKE_HEIGHTS_M.into();
            (layer.harmful_above, layer.smell_threshold) = (SOOT_HARMFUL, SOOT_SMELL);
            layer.extinction = SOOT_EXTINCTION;
        }
        let poisons = leaks && gas.as_ref().is_some_and(|gas| gas.probit.is_some());
        let parts = match poisons && has_people(settings) {
            true => part_layers(&layer.name, settings.cycle.0),
            false => Vec::new(),
        };
        let half_life_s = gas.and_then(|gas| gas.half_life).map_or(f64::INFINITY, |time| time.0);
        let cut_off = cut_off(&layer, if of_fires { 1e-3 } else { 1e-4 });
        let grid = Grid { cell_m, heights_m: layer.heights_m.clone(), cut_off, map };
        Ok(Self { layer, parts, grid, half_life_s })
    }

    pub fn layer_specs(&self) -> impl Iterator<Item = LayerSpec> {
        // Agents perceive the whole cycle only.
        let unnoticed =
            LayerSpec { smell_threshold: 0.0, harmful_above: 0.0, ..self.layer.clone() };
        let parts = self
            .parts
            .iter()
            .map(move |name| LayerSpec { name: name.clone(), ..unnoticed.clone() });
        [self.layer.clone()].into_iter().chain(parts)
    }
}

/// Far below harm, and below what agents smell.
fn cut_off(layer: &LayerSpec, share_of_harmful: f64) -> f64 {
    let positive = |level: f64| Some(level).filter(|&level| level > 0.0);
    let harmless = positive(layer.harmful_above * share_of_harmful).unwrap_or(DEFAULT_CUT_OFF);
    positive(layer.smell_threshold / 10.0).map_or(harmless, |unsmelt| unsmelt.min(harmless))
}

fn has_people(settings: &Settings) -> bool {
    !settings.groups.is_empty() || !settings.agents.is_empty() || settings.map.league.is_some()
}
