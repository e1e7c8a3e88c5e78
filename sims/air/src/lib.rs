//! Carries every substance on the wind: as puffs in the open, on cells among buildings, and into
//! the buildings themselves.

mod budget;
mod cloud;
mod damage;
mod draw;
mod houses;
mod indoors;
mod open;
mod parts;
mod sensors;
mod species;
mod streets;
mod weather;

use cloud::Cloud;
use damage::{Damage, Wear};
use houses::Houses;
use open::Matter;
use rescuesim_sim_sdk::anyhow::ensure;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription, TableSpec};
use rescuesim_sim_sdk::world::standard::{BROKENNESS, BUILDINGS, FIERYNESS, SENSORS, emit_spec};
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Emission, Output, Result, Row, Setup, Simulator, Step};
use rescuesim_sim_sdk::{decode_state, encode_state};
use rescuesim_sph::SimdLevel;
use sensors::Sensor;
use species::Species;
use streets::{Flows, Town};
use weather::{Atmosphere, Hills};

/// The ground that the air moves over.
struct Terrain {
    map: Bounds,
    /// Round the map and the sensors.
    watched: Bounds,
    hills: Option<Hills>,
    town: Option<Town>,
}

/// What moves and thins one substance.
#[derive(Clone, Copy)]
struct Transport<'a> {
    atmosphere: &'a Atmosphere,
    terrain: &'a Terrain,
    matter: Matter,
}

/// All that is the same for every substance.
struct Scene {
    atmosphere: Atmosphere,
    terrain: Terrain,
    houses: Houses,
    damage: Damage,
    sensors: Vec<Sensor>,
    simd: SimdLevel,
}

impl Scene {
    fn new(setup: &Setup) -> Self {
        let points = setup.settings.sensors.iter().map(|sensor| sensor.at.local(setup.map.origin));
        let (map, town) = (setup.map.bounds(), Town::of(&setup.map));
        let watched =
            Bounds::around(points.clone().map(|at| at.truncate()).chain([map.min, map.max]));
        let hills = setup.map.relief.as_ref().map(|relief| Hills::new(relief, map));
        Self {
            atmosphere: Atmosphere::new(setup),
            houses: Houses::new(setup),
            damage: Damage::new(setup),
            sensors: points.map(|point| Sensor::new(point, town.as_ref())).collect(),
            terrain: Terrain { map, watched, hills, town },
            simd: SimdLevel::default(),
        }
    }

    fn transport(&self, matter: Matter) -> Transport<'_> {
        Transport { atmosphere: &self.atmosphere, terrain: &self.terrain, matter }
    }
}

pub struct Air {
    scene: Scene,
    clouds: Vec<Cloud>,
    flows: Flows,
    owns_sensors: bool,
}

impl Air {
    pub fn new(setup: Setup) -> Result<Self> {
        Self::serving(setup, None)
    }

    /// Carries one substance, or all. The one that carries the first also owns the table `sensors`.
    pub fn serving(setup: Setup, substance: Option<&str>) -> Result<Self> {
        let all = setup.settings.airborne();
        let is_served = |name: &&String| substance.is_none_or(|only| only == *name);
        let species = all.iter().filter(is_served).map(|name| Species::new(name.clone(), &setup));
        let clouds = species.map(|species| species.map(Cloud::new)).collect::<Result<Vec<_>>>()?;
        if let Some(name) = substance {
            ensure!(!clouds.is_empty(), "the scenario puts no `{name}` into the air");
        }
        let owns_sensors = all.first().is_none_or(|first| is_served(&first));
        Ok(Self { scene: Scene::new(&setup), clouds, flows: Flows::default(), owns_sensors })
    }

    /// Every level gives the same results.
    pub fn with_simd(mut self, simd: SimdLevel) -> Self {
        self.scene.simd = simd;
        self
    }
}

impl Simulator for Air {
    fn register(&self) -> Registration {
        let species = self.clouds.iter().map(|cloud| &cloud.species);
        let housed = species.clone().filter(|_| !self.scene.houses.all.is_empty());
        let levels =
            species.clone().map(Species::readings).chain(housed.clone().map(Species::indoors));
        let in_parts =
            housed.filter_map(|kind| Some(kind.indoor_parts()?.spec_repeated(kind.part_count())));
        let schema = Schema {
            tables: Vec::from_iter(self.owns_sensors.then(|| TableSpec::new(SENSORS))),
            columns: levels.map(|column| column.spec()).chain(in_parts).collect(),
            layers: species.clone().flat_map(Species::layer_specs).collect(),
            contributions: vec![emit_spec(species.map(|kind| kind.layer.name.clone()).collect())],
            ..Schema::default()
        };
        let columns = vec![BROKENNESS.full_name(), FIERYNESS.full_name()];
        // It must know what damage there was before the cycle in which gas next comes.
        let waking_tables = vec![BUILDINGS.into()];
        // Otherwise it steps beside the crowd, which is quicker.
        let is_awaited = self.clouds.iter().any(|cloud| cloud.species.glimpses.stage().is_some());
        Registration {
            schema: Some(schema),
            stages: vec![if is_awaited { Stage::Spread } else { Stage::Motion }.into()],
            subscription: Some(Subscription { columns, waking_tables, ..Subscription::default() }),
        }
    }

    fn start(&mut self, _: &World, out: &mut Output) -> Result<()> {
        if self.owns_sensors {
            let ids: Vec<Id> = (1..).map(Id).take(self.scene.sensors.len()).collect();
            out.change_rows(SENSORS, &[], &ids);
        }
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let mut is_clean = true;
        for cloud in &mut self.clouds {
            let batches =
                step.contributions.iter().filter(|batch| batch.subject == cloud.species.layer.name);
            let emissions: Vec<_> = batches.flat_map(Emission::all_in).collect();
            // The step that finds the air empty clears the layers and the sensors.
            is_clean &= emissions.is_empty() && cloud.is_empty();
            cloud.step(&emissions, step, &self.scene, &mut self.flows, out);
        }
        self.scene.damage.before = Wear::of(step.world);
        if is_clean {
            out.sleep_until(f64::INFINITY);
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&(
            Vec::from_iter(self.clouds.iter().map(Cloud::saved)),
            &self.scene.damage.before,
        ))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        let clouds: Vec<_>;
        (clouds, self.scene.damage.before) = decode_state(state)?;
        for (cloud, saved) in self.clouds.iter_mut().zip(clouds) {
            cloud.restore(saved, &self.scene, &mut self.flows);
        }
        Ok(())
    }
}
