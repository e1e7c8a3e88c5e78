//! From the command line's SCENARIO to the scene that the kernel starts from.

use crate::args::{RunOptions, Source};
use crate::catalog::{self, Contents};
use anstream::eprintln;
use anyhow::{Context, Result};
use rescuesim_proto::{Scene, Setup};
use rescuesim_scenario::Scenario;
use rescuesim_wire::encode_map;
use rescuesim_world::standard::BODIES;
use std::fs;

pub fn load(source: &Source, more_overrides: &[String]) -> Result<Scenario> {
    let seed = source.seed.map(|seed| format!("seed={seed}"));
    let overrides = [&source.overrides, seed.as_slice(), more_overrides].concat();
    let scenario = rescuesim_scenario::load(&source.scenario, &overrides)?;
    scenario.notes.iter().for_each(|note| eprintln!("note: {note}"));
    Ok(scenario)
}

/// With the scenery, and the simulators that the command line splits or adds.
pub fn scene_for_run(scenario: &Scenario, options: &RunOptions) -> Result<Scene> {
    let mut scene = scene_of(scenario)?;
    if let Some(path) = &scenario.scenery {
        let mesh = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        scene.scenery = mesh.into();
    }
    if options.split_air {
        catalog::split_air(&mut scene.simulators, &scenario.settings);
    }
    scene.simulators.extend(options.awaited_simulators.iter().cloned());
    scene.simulators.sort();
    scene.simulators.dedup();
    Ok(scene)
}

pub fn scene_of(scenario: &Scenario) -> Result<Scene> {
    let settings = &scenario.settings;
    let has_bodies =
        scenario.world.tables.iter().any(|part| part.table == BODIES && !part.added_ids.is_empty());
    let setup = Setup {
        map: Some(encode_map(&scenario.map)),
        scenario_json: serde_json::to_string(settings)?,
        seed: settings.seed,
        cycle_s: settings.cycle.0,
        last_cycle: settings.cycles(),
    };
    Ok(Scene {
        setup: Some(setup),
        schema: Some(scenario.schema.clone()),
        world: Some(scenario.world.clone()),
        simulators: catalog::needed(&Contents {
            settings,
            has_bodies,
            has_agents: !scenario.teams.is_empty(),
        }),
        teams: scenario.teams.clone(),
        name: scenario.name.clone(),
        credit: scenario.credit.clone(),
        ..Scene::default()
    })
}
