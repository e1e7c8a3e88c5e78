//! Quakes, the debris that they throw, and its clearing. `docs/rescue.md` has the rules.

mod clearing;
mod ground;
mod occupants;
mod outlines;
mod quakes;
mod rubble;
mod strip;

use clearing::Clearing;
use ground::Ground;
use quakes::{Progress, Quakes};
use rescuesim_sim_sdk::anyhow::ensure;
use rescuesim_sim_sdk::geometry::{AreaKind, Map};
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription, TableSpec};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, decode_state, encode_state};
use rubble::Rubble;
use serde::{Deserialize, Serialize};

pub struct Collapse {
    map: Map,
    ground: Ground,
    quakes: Quakes,
    clearing: Clearing,
    cycle_s: f64,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    /// The quakes that have hit the buildings.
    shaken: Progress,
    /// Those that have hit the people inside.
    felt: Progress,
    /// The share of each building's height that has come down.
    fallen: Vec<f64>,
    rubble: Rubble,
}

impl Collapse {
    pub fn new(Setup { map, settings }: Setup) -> Result<Self> {
        let buildings = map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let quakes = Quakes::new(buildings.cloned().collect(), &settings);
        let (rows, cycle_s) = (quakes.buildings.len(), settings.cycle.0);
        let state = State {
            shaken: Progress::new(rows),
            felt: Progress::new(rows),
            fallen: vec![0.0; rows],
            rubble: Rubble::default(),
        };
        let clearing = Clearing::new(&settings.clearing, cycle_s);
        Ok(Self { ground: Ground::new(&map), map, quakes, clearing, cycle_s, state })
    }

    fn shake_buildings(&mut self, cycle: u32, out: &mut Output) {
        let State { shaken, fallen, rubble, .. } = &mut self.state;
        let before = shaken.quakes;
        while self.quakes.next_s(shaken) < f64::from(cycle) * self.cycle_s {
            let quake = self.quakes.strike(shaken);
            for (building, reach_m) in self.quakes.throws(quake, &shaken.brokenness, fallen) {
                for (area, outline) in self.ground.debris(&self.map, building, reach_m) {
                    rubble.pile(area, outline);
                }
            }
        }
        if shaken.quakes > before {
            out.write(BROKENNESS, &shaken.brokenness);
            let broken = shaken.brokenness.iter().filter(|&&percent| percent > 0);
            out.report("broken_buildings", broken.count() as f64);
        }
    }

    /// For what is due in the cycle after this one. Health then gets it in that cycle's first stage,
    /// and holds the buried before the crowd can walk them out.
    fn hit_occupants(&mut self, cycle: u32, world: &World, out: &mut Output) -> Result<()> {
        while self.next_hit_s() < f64::from(cycle) * self.cycle_s {
            let before = self.state.felt.brokenness.clone();
            let quake = self.quakes.strike(&mut self.state.felt);
            occupants::hit(
                &self.quakes,
                quake,
                [&before, &self.state.felt.brokenness],
                world,
                out,
            )?;
        }
        Ok(())
    }

    fn next_hit_s(&self) -> f64 {
        self.quakes.next_s(&self.state.felt) + self.quakes.settings.delay.0 - self.cycle_s
    }

    fn sleep(&self, out: &mut Output) {
        out.sleep_until(self.quakes.next_s(&self.state.shaken).min(self.next_hit_s()).max(0.0));
    }
}

impl Simulator for Collapse {
    fn register(&self) -> Registration {
        let obstacles =
            [OUTLINE.spec(), OBSTACLE_POSITION.spec(), OBSTACLE_AREA.spec(), RUBBLE.spec()];
        let schema = Schema {
            tables: vec![TableSpec::new(OBSTACLES)],
            columns: obstacles.into_iter().chain([BROKENNESS.spec()]).collect(),
            commands: self.clearing.command_specs(),
            ..Schema::default()
        };
        let reads = [KIND.full_name(), STATUS.full_name(), POSITION.full_name(), AREA.full_name()];
        Registration {
            schema: Some(schema),
            stages: vec![Stage::Sources.into(), Stage::Health.into()],
            subscription: Some(Subscription { columns: reads.into(), ..Subscription::default() }),
        }
    }

    fn start(&mut self, world: &World, out: &mut Output) -> Result<()> {
        let of_map = self.quakes.buildings.iter().map(|building| building.id.0);
        let of_table = world.ids(BUILDINGS).iter().map(|id| id.0);
        ensure!(of_map.eq(of_table), "the table `buildings` does not match the map");
        out.report("broken_buildings", 0.0);
        self.state.rubble.publish(world, out);
        self.hit_occupants(0, world, out)?;
        self.sleep(out);
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        if step.stage == Stage::Sources {
            self.clearing.obey(step, &self.map, &mut self.state.rubble, out);
            self.shake_buildings(step.cycle, out);
            self.state.rubble.publish(step.world, out);
        } else {
            self.hit_occupants(step.cycle, step.world, out)?;
        }
        self.sleep(out);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&self.state)
    }

    fn restore(&mut self, world: &World, state: &[u8]) -> Result<()> {
        self.state = decode_state(state)?;
        self.state.rubble.recall_outlines(world)
    }
}
