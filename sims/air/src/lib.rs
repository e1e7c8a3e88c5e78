//! Carries substances on the wind as Gaussian puffs.

mod atmosphere;
mod cloud;
mod flight;
mod grid;
mod history;
mod puff;
mod scales;
mod source;
mod species;
mod stamp;
mod wind;

use atmosphere::Atmosphere;
use cloud::{Budget, Cloud};
use flight::{Detail, Transport};
use glam::DVec3;
use grid::{Grid, MG_PER_KG};
use rayon::prelude::*;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, TableSpec};
use rescuesim_sim_sdk::world::standard::{SENSORS, emit_spec};
use rescuesim_sim_sdk::world::{Column, Id, World};
use rescuesim_sim_sdk::{Emission, Output, Result, Row, Setup, Simulator, Step};
use rescuesim_sim_sdk::{decode_state, encode_state};
use species::{Species, UNIT};
use std::ops::Range;

const GRID_SPACING_SIGMAS: f64 = 1.0;
/// A row of puffs then ripples by 0.03 %.
const SMOKE_SPACING_SIGMAS: f64 = 1.5;
const SENSOR_DETAIL: Detail = Detail { spacing_sigmas: 0.5, blur_m: 0.0 };

pub struct Air {
    atmosphere: Atmosphere,
    species: Vec<Species>,
    /// One for each species.
    clouds: Vec<Cloud>,
    sensors: Vec<DVec3>,
    owns_sensors: bool,
    /// Round the map and the sensors.
    watched: Bounds,
}

impl Air {
    pub fn new(setup: Setup) -> Result<Self> {
        Self::serving(setup, None)
    }

    /// With a name, it carries that substance alone.
    pub fn serving(setup: Setup, only: Option<&str>) -> Result<Self> {
        let (settings, map) = (&setup.settings, setup.map.bounds());
        let mut names = settings.airborne();
        let owns_sensors = only.is_none() || only == names.first().map(String::as_str);
        names.retain(|name| only.is_none_or(|only| only == name));
        let species = names.into_iter().map(|name| Species::new(name, &setup));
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
            owns_sensors,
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
            tables: Vec::from_iter(self.owns_sensors.then(|| TableSpec::new(SENSORS))),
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
        if self.owns_sensors {
            out.change_rows(SENSORS, &[], &ids);
        }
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
            draw_whole(species, cloud, air, &times_s, out);
            draw_parts(species, cloud, air, &times_s, out);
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

fn detail_for(species: &Species, grid: &Grid) -> Detail {
    let spacing_sigmas = if species.of_fires { SMOKE_SPACING_SIGMAS } else { GRID_SPACING_SIGMAS };
    Detail { spacing_sigmas, blur_m: grid.blur_m() }
}

fn draw_whole(
    species: &Species,
    cloud: &Cloud,
    air: Transport,
    times_s: &Range<f64>,
    out: &mut Output,
) {
    let puffs = cloud.mean_puffs(times_s, air, detail_for(species, &species.grid));
    let tiles = match species.of_fires {
        true => scales::draw_roughly(&species.grid, puffs),
        false => species.grid.draw(&puffs),
    };
    out.write_layer(&species.layer.name, &tiles);
}

fn draw_parts(
    species: &Species,
    cloud: &Cloud,
    air: Transport,
    times_s: &Range<f64>,
    out: &mut Output,
) {
    let Some(finest) = species.scales.last() else { return };
    let parts = species.parts.len();
    let puffs = cloud.steady_and_parts(times_s, parts, air, detail_for(species, finest));
    for ((names, puffs), ration) in species.dose_layers().zip(puffs).zip(species.rations()) {
        let sorted = scales::sort(puffs, &species.scales, ration);
        let drawn = sorted.par_iter().zip(&species.scales).map(|(puffs, grid)| grid.draw(puffs));
        for (name, tiles) in names.iter().zip(drawn.collect::<Vec<_>>()) {
            out.write_layer(name, &tiles);
        }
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
