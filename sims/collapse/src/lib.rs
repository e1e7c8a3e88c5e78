//! Quakes, the debris that they throw, and its clearing; doors, falling objects, and spaces that
//! cave in. `docs/rescue.md` and `docs/events.md` have the rules.

mod band;
mod clearing;
mod debris;
mod doors;
mod extrusions;
mod falls;
mod ground;
mod occupants;
mod outlines;
mod quakes;
mod rubble;
mod shedding;
mod strip;
mod timetable;

use clearing::Clearing;
use debris::Debris;
use doors::Doors;
use extrusions::Extrusions;
use falls::Falls;
use ground::Ground;
use quakes::{Progress, Quakes};
use rescuesim_sim_sdk::anyhow::ensure;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription, TableSpec};
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, decode_state, encode_state};
use rubble::Rubble;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use timetable::Cycle;

/// It wakes this much before an event, however the kernel rounds the end of a cycle.
const EARLY_S: f64 = 1e-6;

pub struct Collapse {
    ground: Ground,
    quakes: Quakes,
    doors: Doors,
    falls: Falls,
    extrusions: Extrusions,
    clearing: Clearing,
    takes_debris: bool,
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
    debris: Debris,
    /// Whom a front has buried.
    overtaken: BTreeSet<Id>,
    /// How many objects have come loose.
    falls: u32,
}

impl Collapse {
    pub fn new(Setup { map, settings }: Setup) -> Result<Self> {
        let ground = Ground::new(map);
        let quakes = Quakes::new(&ground, &settings);
        let (rows, cycle_s) = (quakes.buildings.len(), settings.cycle.0);
        let state = State {
            shaken: Progress::new(rows),
            felt: Progress::new(rows),
            fallen: vec![0.0; rows],
            rubble: Rubble::default(),
            debris: Debris::default(),
            overtaken: BTreeSet::new(),
            falls: 0,
        };
        Ok(Self {
            doors: Doors::new(&settings.doors, &ground),
            falls: Falls::new(&settings.falling, &ground, rows)?,
            extrusions: Extrusions::new(&settings, ground.map.origin)?,
            clearing: Clearing::new(&settings.clearing, cycle_s),
            takes_debris: !settings.landslides.is_empty(),
            ground,
            quakes,
            cycle_s,
            state,
        })
    }

    fn shake_buildings(&mut self, cycle: Cycle, out: &mut Output) {
        let State { shaken, fallen, rubble, .. } = &mut self.state;
        let before = shaken.quakes;
        while self.quakes.next_s(shaken) < cycle.end_s {
            let quake = self.quakes.strike(shaken);
            out.shake(self.quakes.shake(quake, cycle.start_s).as_slice());
            for (building, reach_m) in self.quakes.throws(quake, &shaken.brokenness, fallen) {
                for (area, outline) in self.ground.debris(building, reach_m) {
                    rubble.pile(area, outline, 0.0);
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

    /// Publishes what will happen within the cycle, for the crowd to meet at the right moment.
    fn announce(&mut self, cycle: Cycle, world: &World, out: &mut Output) {
        self.doors.shut(cycle, &mut self.state.rubble);
        self.falls.publish(cycle, &mut self.state.falls, &self.ground.map, world, out);
        if self.state.falls > 0 {
            out.report("fallen_objects", self.state.falls.into());
        }
        self.extrusions.publish(cycle, out);
        self.extrusions.pile(cycle, &self.ground, &mut self.state.rubble);
        self.state.debris.pile(cycle, &self.ground, &mut self.state.rubble);
    }

    /// Until the next quake, or the first event from this time on.
    fn sleep(&self, cycle: Cycle, from_s: f64, world: &World, out: &mut Output) {
        let events_s = [
            self.doors.next_s(from_s),
            self.state.rubble.next_opening_s(),
            self.falls.next_s(cycle, world),
            self.extrusions.next_s(from_s),
            self.state.debris.next_s(),
        ];
        let quake_s = self.quakes.next_s(&self.state.shaken).min(self.next_hit_s());
        out.sleep_until(events_s.into_iter().fold(quake_s, |a, b| a.min(b - EARLY_S)).max(0.0));
    }
}

impl Simulator for Collapse {
    fn register(&self) -> Registration {
        let obstacles =
            [OUTLINE.spec(), OBSTACLE_POSITION.spec(), OBSTACLE_AREA.spec(), RUBBLE.spec()];
        let mut schema = Schema {
            tables: vec![TableSpec::new(OBSTACLES)],
            columns: obstacles.into_iter().chain([BROKENNESS.spec()]).collect(),
            commands: self.clearing.command_specs(),
            contributions: self.takes_debris.then(debris_spec).into_iter().collect(),
            ..Schema::default()
        };
        if self.takes_debris || !(self.doors.is_empty() && self.extrusions.is_empty()) {
            schema.columns.extend([BLOCKS_FROM_S.spec(), BLOCKS_UNTIL_S.spec()]);
        }
        if self.falls.lists_any() || self.quakes.sheds() {
            schema.tables.push(TableSpec::new(FALLING));
            schema.columns.extend(Fall::columns());
        }
        if !self.extrusions.is_empty() {
            schema.tables.push(TableSpec::new(FRONTS));
            schema.columns.extend(Front::columns());
        }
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
        let cycle = Cycle::new(0, self.cycle_s);
        self.doors.shut(cycle, &mut self.state.rubble);
        self.state.rubble.publish(world, out);
        self.hit_occupants(0, world, out)?;
        self.sleep(cycle, cycle.end_s, world, out);
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let (cycle, world) = (Cycle::new(step.cycle, self.cycle_s), step.world);
        self.falls.shedding.catch_up(cycle, &self.quakes, &self.ground);
        self.state.debris.expect(step.contributions);
        if step.stage == Stage::Sources {
            self.clearing.obey(step, &self.ground.map, &mut self.state.rubble, out);
            self.shake_buildings(cycle, out);
            self.announce(cycle, world, out);
            self.sleep(cycle, cycle.start_s, world, out);
        } else {
            self.hit_occupants(step.cycle, world, out)?;
            self.extrusions.bury(cycle, &self.ground.map, world, &mut self.state.overtaken, out)?;
            // Now, so that agents never see a door that has opened.
            self.state.rubble.open_doors(cycle.end_s);
            self.sleep(cycle, cycle.end_s, world, out);
        }
        self.state.rubble.publish(world, out);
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
