//! The built-in simulators and team. Nothing else in the program names one.

use rescuesim_agents::{SampleAgent, Team};
use rescuesim_crowd::{Crowd, SimdLevel};
use rescuesim_settings::Settings;
use rescuesim_sim_sdk::Host;
use rescuesim_wire::Participant;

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

    fn has_hazards(&self) -> bool {
        self.has_fires() || !self.settings.releases.is_empty()
    }
}

struct BuiltIn {
    name: &'static str,
    is_needed: fn(&Contents) -> bool,
    host: fn(SimdLevel) -> Host,
}

const SIMULATORS: [BuiltIn; 8] = [
    BuiltIn {
        name: "air",
        is_needed: |run| run.has_hazards() || !run.settings.sensors.is_empty(),
        host: |_| Host::new(rescuesim_air::Air::new),
    },
    BuiltIn {
        name: "collapse",
        is_needed: |run| !run.settings.quakes.is_empty() || run.settings.has_events(),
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
        is_needed: |run| !run.settings.releases.is_empty(),
        host: |_| Host::new(rescuesim_gas::Gas::new),
    },
    BuiltIn {
        name: "health",
        is_needed: |run| run.has_bodies,
        host: |_| Host::new(rescuesim_health::Health::new),
    },
    BuiltIn {
        name: "pheromone",
        is_needed: |run| run.has_agents && !run.settings.pheromones.is_empty(),
        host: |_| Host::new(rescuesim_pheromone::Pheromone::new),
    },
    BuiltIn {
        name: "smoke",
        is_needed: |run| run.has_fires(),
        host: |_| Host::new(rescuesim_smoke::Smoke::new),
    },
];

pub fn names() -> impl Iterator<Item = &'static str> {
    SIMULATORS.iter().map(|simulator| simulator.name)
}

pub fn needed(contents: &Contents) -> Vec<String> {
    SIMULATORS
        .iter()
        .filter(|simulator| (simulator.is_needed)(contents))
        .map(|simulator| simulator.name.into())
        .collect()
}

pub fn simulator(name: &str, simd: SimdLevel) -> anyhow::Result<Box<dyn Participant>> {
    let built_in = SIMULATORS.iter().find(|simulator| simulator.name == name);
    Ok(Box::new((built_in
        .ok_or_else(|| anyhow::anyhow!("no built-in simulator is named `{name}`"))?
        .host)(simd)))
}

pub fn sample_team() -> Box<dyn Participant> {
    Box::new(Team::new(SampleAgent::new))
}
