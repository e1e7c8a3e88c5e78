//! Toxic loads, and the load that each person can bear.

use libm::{exp, pow};
use rescuesim_sim_sdk::settings::{Damage, Probit, Settings};
use rescuesim_sim_sdk::world::standard::{BODIES, FULL_HIT_POINTS};
use rescuesim_sim_sdk::world::{Column, Id, World, random};
use rescuesim_sim_sdk::{
    Breathers, Cloud, DEADLY_STAY_MIN, Glimpses, Inhaled, Look, Output, Result, Step, Warning,
    required,
};
use std::collections::BTreeMap;

const PURE_GAS_PPM: f64 = 1e6;
/// Our own guesses: how far beyond its harmful part a cloud is smelt, and what share of the deadly
/// level is harmful if the gas does not say.
const SMELT_M: f32 = 10.0;
const HARMFUL_SHARE: f64 = 0.01;
/// By default linear damage agrees with the probit on the level that kills in this time.
const AGREED_MIN: f64 = 30.0;

/// How a load, the integral of ppm to a `power` over minutes, turns into harm.
#[derive(Clone, Copy)]
struct Response {
    power: f64,
    /// The logarithm of the load that kills half, and its deviation from person to person.
    log_lethal: f64,
    scatter: f64,
}

impl Response {
    fn of_probit(Probit { a, b, n }: Probit) -> Self {
        Self { power: n, log_lethal: (5.0 - a) / b, scatter: 1.0 / b }
    }

    /// The paper's formula 4, with `toxicity` in hit points a minute for each ppm.
    fn linear(toxicity: f64) -> Self {
        Self {
            power: 1.0,
            log_lethal: libm::log(f64::from(FULL_HIT_POINTS) / toxicity),
            scatter: 0.0,
        }
    }

    /// For a person whose tolerance is so many deviations above the mean.
    fn lethal_load(&self, tolerance: f64) -> f64 {
        exp(self.log_lethal + self.scatter * tolerance)
    }

    /// What kills half in this time.
    fn lethal_ppm(&self, minutes: f64) -> f64 {
        pow(self.lethal_load(0.0) / minutes, 1.0 / self.power)
            .clamp(1.0 / PURE_GAS_PPM, PURE_GAS_PPM)
    }
}

pub struct Poison {
    pub name: String,
    pub glimpses: Glimpses,
    response: Response,
    mg_m3_per_ppm: f64,
    harmful_ppm: Option<f64>,
    smell_ppm: Option<f64>,
    column_name: String,
    unit: String,
}

impl Poison {
    /// `None` for a substance that harms nobody.
    pub fn new(name: &str, settings: &Settings) -> Option<Self> {
        let gas = settings.gas(name)?;
        let probit = gas.probit.map(Response::of_probit);
        let like =
            |it: Response| f64::from(FULL_HIT_POINTS) / (it.lethal_ppm(AGREED_MIN) * AGREED_MIN);
        let response = match probit {
            Some(probit) if settings.gas.damage == Damage::Probit => probit,
            _ => Response::linear(gas.toxicity.or(probit.map(like))?),
        };
        Some(Self {
            glimpses: Glimpses::new(name, settings.cycle.0),
            response,
            mg_m3_per_ppm: settings.weather.gas_density(gas.molar_mass),
            harmful_ppm: gas.harmful_ppm,
            smell_ppm: gas.smell_ppm,
            column_name: format!("toxic_load.{name}"),
            unit: format!("ppm^{} min", response.power),
            name: gas.name,
        })
    }

    pub fn load_column(&self) -> Column<'_, f32> {
        Column::new(BODIES, &self.column_name, &self.unit).felt()
    }

    /// Adds this cycle's loads, and returns each as a share of the load that kills that person.
    pub fn add_loads(
        &self,
        step: &Step,
        breathers: &Breathers,
        tolerances: &mut Tolerances,
        out: &mut Output,
    ) -> Result<Vec<(Id, f64)>> {
        let mut injuries = Vec::new();
        let Some(gas) = Inhaled::of(step.world, breathers, &self.name, step.cycle_s) else {
            return Ok(injuries);
        };
        let per_minute =
            |mg_m3: f64| pow((mg_m3 / self.mg_m3_per_ppm).min(PURE_GAS_PPM), self.response.power);
        let mut loads = required(step.world, self.load_column())?.to_vec();
        for body in breathers.all_in(step.world)? {
            let load = gas.mean(&body, per_minute) * step.cycle_s / 60.0;
            if load > 0.0 {
                let lethal = self.response.lethal_load(tolerances.of(body.id));
                loads[body.row] += load.min(lethal * body.vitality) as f32;
                injuries.push((body.id, load / lethal));
            }
        }
        out.write(self.load_column(), &loads);
        Ok(injuries)
    }

    /// A gas without a smell is noticed only by those who are in it.
    pub fn warnings(&self, world: &World, look: &Look, breathers: &Breathers) -> Vec<Warning> {
        let deadly_ppm = self.response.lethal_ppm(DEADLY_STAY_MIN);
        let harmful_ppm = self.harmful_ppm.unwrap_or(HARMFUL_SHARE * deadly_ppm);
        let [harmful, deadly] = [harmful_ppm, deadly_ppm].map(|ppm| ppm * self.mg_m3_per_ppm);
        let smelt = self.smell_ppm.map(|ppm| ppm * self.mg_m3_per_ppm);
        let noticed_m = smelt.map_or(0.0, |_| SMELT_M);
        Cloud { smelt, harmful, deadly, noticed_m }.warnings(world, &self.name, look, breathers)
    }
}

/// A standard normal number for each person, the same for every gas.
pub struct Tolerances {
    seed: u64,
    drawn: BTreeMap<Id, f64>,
}

impl Tolerances {
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: BTreeMap::new() }
    }

    fn of(&mut self, id: Id) -> f64 {
        let draw = || random::normal(&mut random::stream(self.seed, "gas tolerance", id.0.into()));
        *self.drawn.entry(id).or_insert_with(draw)
    }
}
