//! The built-in simulators and team. Nothing else in the program names one.

use rescuesim_agents::{SampleAgent, Team};
use rescuesim_crowd::{Crowd, SimdLevel};
use rescuesim_landslide::Landslides;
use rescuesim_settings::{SOOT, Settings, suggest};
use rescuesim_sim_sdk::Host;
use rescuesim_wire::Participant;

const AIR: &str = "air";

/// What decides which simulators a run needs.
pub struct Contents<'a> {
    pub settings: &'a Settings,
    pub has_bodies: bool,
    pub has_agents: bool,
}

impl Contents<'_> {
    fn has_fires(&self) -> bool {
        !self.settings.fires.is_empty()
    }

    fn has_slides(&self) -> bool {
        !self.settings.landslides.is_empty()
    }

    fn has_leaks(&self) -> bool {
        !self.settings.releases.is_empty() || self.settings.vessels().next().is_some()
    }

    fn has_poisons(&self) -> bool {
        self.settings.airborne().iter().any(|name| self.settings.is_poison(name))
    }
}

struct BuiltIn {
    name: &'static str,
    is_needed: fn(&Contents) -> bool,
    host: fn(SimdLevel) -> Host,
}

const SIMULATORS: [BuiltIn; 9] = [
    BuiltIn {
        name: AIR,
        is_needed: |run| !run.settings.airborne().is_empty() || !run.settings.sensors.is_empty(),
        host: |simd| air(None, simd),
    },
    BuiltIn {
        name: "collapse",
        is_needed: |run| {
            !run.settings.quakes.is_empty() || run.settings.has_events() || run.has_slides()
        },
        host: |_| Host::new(rescuesim_collapse::Collapse::new),
    },
    BuiltIn {
        name: "crowd",
        is_needed: |run| run.has_bodies,
        host: |simd| Host::new(move |setup| Crowd::new(setup, simd)),
    },
    BuiltIn {
        name: "fire",
        is_needed: |run| run.has_fires(),
        host: |_| Host::new(rescuesim_fire::Fire::new),
    },
    BuiltIn {
        name: "gas",
        is_needed: |run| run.has_leaks() || run.has_poisons(),
        host: |_| Host::new(rescuesim_gas::Gas::new),
    },
    BuiltIn {
        name: "health",
        is_needed: |run| run.has_bodies,
        host: |_| Host::new(rescuesim_health::Health::new),
    },
    BuiltIn {
        name: "landslide",
        is_needed: |run| run.has_slides(),
        host: |simd| Host::new(move |setup| Ok(Landslides::new(setup)?.with_simd(simd))),
    },
    BuiltIn {
        name: "pheromone",
        is_needed: |run| run.has_agents && !run.settings.pheromones.is_empty(),
        host: |_| Host::new(rescuesim_pheromone::Pheromone::new),
    },
    BuiltIn {
        name: "smoke",
        is_needed: |run| run.has_fires() || (run.has_bodies && run.settings.is_released(SOOT)),
        host: |_| Host::new(rescuesim_smoke::Smoke::new),
    },
];

fn built_in(name: &str) -> Result<&'static BuiltIn, String> {
    SIMULATORS.iter().find(|simulator| simulator.name == name).ok_or_else(|| {
        let nearest = suggest(name, SIMULATORS.iter().map(|simulator| simulator.name));
        format!("no built-in simulator is named `{name}`: {nearest}")
    })
}

/// The substance of an air that carries only one, as `air.chlorine` does.
fn substance_of(name: &str) -> Option<&str> {
    name.strip_prefix(AIR)?.strip_prefix('.')
}

/// `air` for any part of a split air, and otherwise the name itself.
pub fn whole_of(name: &str) -> &str {
    substance_of(name).map_or(name, |_| AIR)
}

pub fn check_name(name: &str) -> Result<String, String> {
    built_in(whole_of(name)).map(|_| name.into())
}

/// Replaces the air with one for each substance, if there are any.
pub fn split_air(simulators: &mut Vec<String>, settings: &Settings) {
    let parts = Vec::from_iter(settings.airborne().iter().map(|name| format!("{AIR}.{name}")));
    simulators.retain(|name| name != AIR || parts.is_empty());
    simulators.extend(parts);
}

pub fn needed(contents: &Contents) -> Vec<String> {
    SIMULATORS
        .iter()
        .filter(|simulator| (simulator.is_needed)(contents))
        .map(|simulator| simulator.name.into())
        .collect()
}

pub fn simulator(name: &str, simd: SimdLevel) -> anyhow::Result<Box<dyn Participant>> {
    Ok(Box::new(match substance_of(name).map(String::from) {
        only @ Some(_) => air(only, simd),
        None => (built_in(name).map_err(anyhow::Error::msg)?.host)(simd),
    }))
}

fn air(only: Option<String>, simd: SimdLevel) -> Host {
    Host::new(move |setup| Ok(rescuesim_air::Air::serving(setup, only.as_deref())?.with_simd(simd)))
}

pub fn sample_team() -> Box<dyn Participant> {
    Box::new(Team::new(SampleAgent::new))
}
