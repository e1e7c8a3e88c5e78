//! Carries substances on the wind as Gaussian puffs.

mod atmosphere;
mod cloud;
mod grid;
mod history;
mod puff;
mod source;
mod species;
mod wind;

use atmosphere::Atmosphere;
use cloud::{Budget, Cloud};
use glam::DVec3;
use grid::MG_PER_KG;
use rayon::prelude::*;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, TableSpec};
use rescuesim_sim_sdk::world::standard::{SENSORS, emit_spec};
use rescuesim_sim_sdk::world::{Column, Id, World};
use rescuesim_sim_sdk::{Emission, Output, Result, Setup, Simulator, Step};
use rescuesim_sim_sdk::{decode_state, encode_state};
use source::{Detail, Transport};
use species::{Species, UNIT};
use std::ops::Range;

const GRID_SPACING_SIGMAS: f64 = 1.0;
const SENSOR_DETAIL: Detail = Detail { spacing_sigmas: 0.5, blur_m: 0.0 };

pub struct Air {
    atmosphere: Atmosphere,
    species: Vec<Species>,
    /// One for each species.
    clouds: Vec<Cloud>,
    sensors: Vec<DVec3>,
    /// Round the map and the sensors.
    watched: Bounds,
}

impl Air {
    pub fn new(setup: Setup) -> Result<Self> {
        let (settings, map) = (&setup.settings, setup.map.bounds());
        let species = settings.airborne().into_iter().map(|name| Species::new(name, &setup));
        let species = species.collect::<Result<Vec<_>>>()?;
        let sensors: Vec<DVec3> =
            settings.sensors.iter().map(|sensor| sensor.at.local(setup.map.origin)).collect();
        let watched = sensors.iter().map(|point| point.truncate()).chain([map.min, map.max]);
        Ok(Self {
            atmosphere: Atmosphere::new(&setup),
            clouds: vec![Cloud::default(); species.len()],
            species,
            watched: Bounds::around(watched),
            sensors,
        })
    }

    fn take_emissions(&mut self, step: &Step) -> Result<()> {
        for batch in step.contributions {
            let index = self.species.iter().position(|kind| kind.layer.name == batch.subject);
            let index = index.with_context(|| format!("`{}` has no layer", batch.subject))?;
            for emission in Emission::all_in(batch) {
                self.clouds[index].add(&emission, step.time_s);
            }
        }
        Ok(())
    }
}

impl Simulator for Air {
    fn register(&self) -> Registration {
        let names = self.species.iter().map(|species| species.layer.name.clone());
        let schema = Schema {
            tables: vec![TableSpec::new(SENSORS)],
            columns: self.species.iter().map(|species| readings(species).spec()).collect(),
            layers: self.species.iter().flat_map(Species::layer_specs).collect(),
            contributions: vec![emit_spec(names.collect())],
            ..Schema::default()
        };
        Registration {
            schema: Some(schema),
            stages: vec![Stage::Motion.into()],
            subscription: None,
        }
    }

    fn start(&mut self, _: &World, out: &mut Output) -> Result<()> {
        let ids: Vec<Id> = (1..).map(Id).take(self.sensors.len()).collect();
        out.change_rows(SENSORS, &[], &ids);
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        self.take_emissions(step)?;
        // The step that finds the air empty clears the layers and the sensors.
        if self.clouds.iter().all(Cloud::is_empty) {
            out.sleep_until(f64::INFINITY);
        }
        let times_s = step.time_s..step.time_s + step.cycle_s;
        for (species, cloud) in self.species.iter().zip(&mut self.clouds) {
            let air = Transport { atmosphere: &self.atmosphere, half_life_s: species.half_life_s };
            draw_layers(species, cloud, air, &times_s, out);
            if !self.sensors.is_empty() {
                out.write(readings(species), &measure(&self.sensors, cloud, air, &times_s));
            }
            let budget = cloud.settle(times_s.end, air, species.grid.map, self.watched);
            report(&species.layer.name, budget, out);
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&self.clouds)
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        self.clouds = decode_state(state)?;
        Ok(())
    }
}

fn readings(species: &Species) -> Column<'_, f32> {
    Column::new(SENSORS, &species.layer.name, UNIT)
}

fn draw_layers(
    species: &Species,
    cloud: &Cloud,
    air: Transport,
    times_s: &Range<f64>,
    out: &mut Output,
) {
    let detail = Detail { spacing_sigmas: GRID_SPACING_SIGMAS, blur_m: species.grid.blur_m() };
    let mut draw = |layer: &str, times_s: &Range<f64>| {
        out.write_layer(layer, &species.grid.draw(&cloud.mean_puffs(times_s, air, detail)));
    };
    draw(&species.layer.name, times_s);
    for (index, layer) in species.parts.iter().enumerate() {
        let part_s = (times_s.end - times_s.start) / species.parts.len() as f64;
        let from_s = times_s.start + part_s * index as f64;
        draw(layer, &(from_s..from_s + part_s));
    }
}

fn measure(sensors: &[DVec3], cloud: &Cloud, air: Transport, times_s: &Range<f64>) -> Vec<f32> {
    let puffs = cloud.mean_puffs(times_s, air, SENSOR_DETAIL);
    let reading = |&point: &DVec3| {
        let kg_m3 = puffs.iter().fold(0.0, |sum, puff| sum + puff.concentration(point));
        ((kg_m3 * MG_PER_KG) as f32).min(f32::MAX)
    };
    sensors.par_iter().with_min_len(64).map(reading).collect()
}

fn report(name: &str, budget: Budget, out: &mut Output) {
    out.report(format!("{name}.released_kg"), budget.released_kg);
    out.report(format!("{name}.airborne_kg"), budget.airborne_kg);
    out.report(format!("{name}.decayed_kg"), budget.decayed_kg);
    out.report(format!("{name}.left_map_kg"), budget.left_map_kg);
}
