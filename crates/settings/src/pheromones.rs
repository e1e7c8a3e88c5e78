//! The kinds of pheromone that agents may deposit.

use crate::*;
use serde::{Deserialize, Serialize};

const MAX_PHEROMONES: usize = 1000;
const MAX_AIRBORNE: usize = 32;
/// The default levels are our own choice, mg/m2 and mg/m3.
const SMELL_ON_GROUND: f64 = 0.1;
const SMELL_IN_AIR: f64 = 0.001;
/// Agents are told to keep out of what takes this many hit points in a minute. Our own choice.
const HARMFUL_HIT_POINTS: f64 = 100.0;
/// It only turns mg/m3 into ppm, since pheromone neither sinks nor rises. kg/mol.
const MOLAR_MASS: f64 = 0.029;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Stays where it is laid.
    Solid,
    /// Evaporates from where it is laid.
    Liquid,
    /// Goes straight into the air.
    Gas,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pheromone {
    /// Default "trail".
    pub name: String,
    pub form: Form,
    /// Of its decay, on the ground and in the air. Default 5 min.
    pub half_life: Seconds,
    /// In which half of a liquid would evaporate if none decayed. Default: `half_life`.
    pub evaporation: Option<Seconds>,
    /// The side of a cell on the ground, and the least distance between its sources of gas, m.
    pub cell: f64,
    /// Whether a deposit drips evenly along the way that the agent takes in that cycle.
    pub along_track: bool,
    /// What each agent has for the whole run, kg. Default: no end of it.
    pub budget: Option<f64>,
    /// Hit points a minute for each mg/m2 underfoot and each mg/m3 breathed.
    pub toxicity: f64,
    /// The least that agents notice, mg/m2 and mg/m3.
    pub smell_on_ground: Option<f64>,
    pub smell_in_air: Option<f64>,
    /// The only team that knows of it.
    pub team: Option<String>,
    /// That team's number, or 0. It is filled in when the scenario is loaded.
    pub team_number: u32,
}

impl Default for Pheromone {
    fn default() -> Self {
        Self {
            name: "trail".into(),
            form: Form::Solid,
            half_life: Seconds(300.0),
            evaporation: None,
            cell: 4.0,
            along_track: false,
            budget: None,
            toxicity: 0.0,
            smell_on_ground: None,
            smell_in_air: None,
            team: None,
            team_number: 0,
        }
    }
}

impl Pheromone {
    /// The name of its layer on the ground, if it has one.
    pub fn ground_layer(&self) -> Option<&str> {
        (self.form != Form::Gas).then_some(&self.name)
    }

    /// The name of its substance, and so of its layer in the air, if it has one.
    pub fn air_layer(&self) -> Option<String> {
        match self.form {
            Form::Solid => None,
            Form::Liquid => Some(format!("{}-vapour", self.name)),
            Form::Gas => Some(self.name.clone()),
        }
    }

    pub fn least_smelt_on_ground(&self) -> f64 {
        self.smell_on_ground.unwrap_or(SMELL_ON_GROUND)
    }

    /// In the unit of either layer.
    pub fn harmful_level(&self) -> Option<f64> {
        (self.toxicity > 0.0).then(|| HARMFUL_HIT_POINTS / self.toxicity)
    }
}

impl Settings {
    pub(crate) fn airborne_pheromones(&self) -> impl Iterator<Item = Substance> {
        let mg_m3_per_ppm = self.weather.gas_density(MOLAR_MASS);
        self.pheromones.iter().filter_map(move |kind| {
            Some(Substance {
                name: kind.air_layer()?,
                molar_mass: MOLAR_MASS,
                neutral: true,
                half_life: Some(kind.half_life),
                harmful_ppm: kind.harmful_level().map(|level| level / mg_m3_per_ppm),
                smell_ppm: Some(kind.smell_in_air.unwrap_or(SMELL_IN_AIR) / mg_m3_per_ppm),
                team: kind.team_number,
                ..Substance::default()
            })
        })
    }

    /// Gives each private pheromone the number of its team, counting `teams` from 1.
    pub fn number_pheromone_teams(&mut self, teams: &[String]) -> Result<(), Fault> {
        for (index, kind) in self.pheromones.iter_mut().enumerate() {
            if kind.team_number != 0 {
                let (key, remedy) = (format!("pheromone.{index}.team_number"), "name it in `team`");
                return Err(Fault::new(
                    key,
                    "a team's number is not for a scenario to give",
                    remedy,
                ));
            }
            let Some(name) = &kind.team else { continue };
            let place = teams.iter().position(|team| team == name).ok_or_else(|| {
                let nearest = suggest(name, teams.iter().map(String::as_str));
                let remedy = format!("{nearest} (an [[agent]] names its team)");
                Fault::new(
                    format!("pheromone.{index}.team"),
                    format!("there is no team `{name}`"),
                    remedy,
                )
            })?;
            kind.team_number = place as u32 + 1;
        }
        Ok(())
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    let (kinds, substances) = (&settings.pheromones, settings.substance_names());
    check_count("pheromone", kinds.len(), MAX_PHEROMONES)?;
    check_layer_names("pheromone", kinds.iter().map(|kind| &kind.name), substances.clone())?;
    let liquids = kinds.iter().filter(|kind| kind.form == Form::Liquid);
    let taken = liquids.map(|kind| kind.name.clone()).chain(substances).collect();
    let or_vapour = |kind: &Pheromone| kind.air_layer().unwrap_or_else(|| kind.name.clone());
    check_layer_names("pheromone", Vec::from_iter(kinds.iter().map(or_vapour)).iter(), taken)?;
    let mut airborne = kinds.iter().enumerate().filter(|(_, kind)| kind.form != Form::Solid);
    if let Some((index, _)) = airborne.nth(MAX_AIRBORNE) {
        let (key, problem) =
            (format!("pheromone.{index}.form"), "too many pheromones get into the air");
        return Err(Fault::new(
            key,
            problem,
            format!("give at most {MAX_AIRBORNE} liquids and gases"),
        ));
    }
    let check = |(index, kind)| check_kind(kind, |name| format!("pheromone.{index}.{name}"));
    kinds.iter().enumerate().try_for_each(check)
}

fn check_kind(kind: &Pheromone, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    check_time(key("half_life"), Some(kind.half_life), 0.1)?;
    check_time(key("evaporation"), kind.evaporation, 0.1)?;
    let ranges = [
        ("cell", Some(kind.cell), 0.25..=100.0, "m"),
        ("budget", kind.budget, 0.0..=1e6, "kg"),
        ("toxicity", Some(kind.toxicity), 0.0..=1e6, "hit points a minute"),
        ("smell_on_ground", kind.smell_on_ground, 1e-6..=1e6, "mg/m2"),
        ("smell_in_air", kind.smell_in_air, 1e-6..=1e6, "mg/m3"),
    ];
    for (name, value, range, unit) in ranges {
        check_given(key(name), value, range, unit)?;
    }
    let idle = [
        ("evaporation", kind.evaporation.is_some() && kind.form != Form::Liquid),
        ("smell_on_ground", kind.smell_on_ground.is_some() && kind.form == Form::Gas),
        ("smell_in_air", kind.smell_in_air.is_some() && kind.form == Form::Solid),
    ];
    idle.iter().find(|(_, is_idle)| *is_idle).map_or(Ok(()), |(name, _)| {
        let problem = format!("`{name}` has no effect on this form of pheromone");
        Err(Fault::new(key(name), problem, "remove it, or change `form`"))
    })
}
