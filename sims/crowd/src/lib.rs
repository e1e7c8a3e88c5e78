//! Moves every body: SPH with a speed-headway law. `docs/crowd.md` describes the model.
//!
//! [`Crowd`] keeps the contract with the kernel, and `solver` does the work. In each round the
//! `population` is split into sleepers, lone walkers and the `throng`, whose `forces` are
//! vectorised. Then each body takes its `stride`, with a heading from `ways` or from its
//! `tactics`, clear of `walls`. `traffic` and `events` reach the throng through `alarms`, and gas,
//! smoke and fire put people to `flight`. Moving earth takes them in its `sweep`.

mod alarms;
mod arrivals;
mod balls;
mod bodies;
mod buildings;
mod clock;
mod drift;
mod drones;
mod errand;
mod events;
mod extrusion;
mod flight;
mod forces;
mod gait;
mod ground;
mod harms;
mod haze;
mod hills;
mod itinerary;
mod mail;
mod model;
mod orders;
mod population;
mod shown;
mod sidelined;
mod solver;
mod stride;
mod sweep;
mod tactics;
mod throng;
mod traffic;
mod walker;
mod walls;
mod ways;

pub use rescuesim_sph::SimdLevel;

use arrivals::Arrivals;
use drones::Drones;
use flight::{escapes::Escapes, watch::Watch};
use glam::Vec2;
use ground::{Ground, Obstacles};
use orders::Orders;
use population::Population;
use rescuesim_sim_sdk::geometry::Travel;
use rescuesim_sim_sdk::proto::{ColumnName, Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::{Moves, Response, Settings};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{
    Output, Result, Setup, Simulator, Step, decode_state, encode_state, required,
};
use shown::Shown;
use solver::{Solver, State};
use std::collections::BTreeSet;
use traffic::Traffic;
use walker::Walker;

pub struct Crowd {
    settings: Settings,
    solver: Solver,
}

impl Crowd {
    pub fn new(setup: Setup, simd: SimdLevel) -> Result<Self> {
        let solver = Solver::new(Ground::new(setup.map, Travel::OnFoot)?, &setup.settings, simd)?;
        Ok(Self { settings: setup.settings, solver })
    }

    /// How many times a body has been advanced so far. Sleep and long steps keep it low.
    pub fn strides(&self) -> u64 {
        self.solver.state.strides
    }

    fn heeds_warnings(&self) -> bool {
        let heeds =
            |breed: &model::Breed| breed.heeds_hindrances() || breed.response != Response::None;
        self.solver.model.breeds.iter().any(heeds) || !self.solver.plans.is_empty()
    }

    /// Takes the vehicles out of the walkers.
    fn start_traffic(&self, world: &World, walkers: &mut Vec<Walker>) -> Result<Traffic> {
        let Solver { roads: Some(roads), model, ground, .. } = &self.solver else {
            return Ok(Traffic::default());
        };
        let (statuses, due_s) = (required(world, STATUS)?, required(world, APPEAR_S)?);
        let bodies =
            walkers.extract_if(.., |walker| walker.build.moves == Moves::Drives).map(|body| {
                let row = body.row as usize;
                (
                    body,
                    ground.mesh.area_of(body.cell),
                    (statuses[row] == WAITING).then(|| due_s[row]),
                )
            });
        Traffic::new(roads, model, bodies.collect())
    }

    fn publish_carriers(&self, world: &World, out: &mut Output) -> Result<()> {
        let (ids, carriers) = (world.ids(BODIES), &self.solver.state.sidelined.carriers);
        let mut column = vec![0; required(world, CARRIER)?.len()];
        carriers.iter().for_each(|(&row, &by)| column[row as usize] = ids[by as usize].0);
        out.write(CARRIER, &column);
        Ok(())
    }

    /// Returns the track, which is empty unless somebody reads it.
    fn run_cycle(&mut self, step: &Step) -> Vec<Vec2> {
        let (clock, columns) = (self.solver.clock, &step.world.schema().columns);
        let is_read =
            columns.iter().any(|c| c.table == BODIES && c.name == TRACK.name && c.subscribed);
        let samples = if is_read { clock.track_samples() } else { 0 };
        let mut track = vec![Vec2::ZERO; samples * step.world.ids(BODIES).len()];
        let mut before = Vec::from_iter(self.solver.shown.positions().take(track.len()));
        for round in 0..clock.rounds {
            self.solver.run_round(step.world, step.time_s + f64::from(round) * clock.round_s);
            if !track.is_empty() {
                self.solver.show_awake();
                let slots = track[round as usize..].iter_mut().step_by(samples);
                slots.zip(self.solver.shown.halfway(&mut before)).for_each(|(slot, at)| *slot = at);
            }
        }
        self.solver.show_awake();
        self.solver.show_shut_in(step.time_s + step.cycle_s);
        track
    }
}

impl Simulator for Crowd {
    fn register(&self) -> Registration {
        let mut columns = vec![STATUS.spec(), POSITION.spec(), Z.spec(), AREA.spec()];
        columns.extend([VELOCITY.spec(), PRESSURE.spec(), CARRIER.spec(), TRAPPED.spec()]);
        let samples = self.solver.clock.track_samples();
        columns.extend((samples > 0).then(|| TRACK.spec_repeated(samples)));
        let (commands, mut contributions) = (
            vec![move_spec(self.settings.crowd.agent_speed * self.settings.cycle.0), stop_spec()],
            vec![slow_spec(), hinder_spec(), carry_spec()],
        );
        contributions.extend(self.solver.model.has_furniture().then(shake_spec));
        contributions.extend(self.heeds_warnings().then(avoid_spec));
        contributions.extend((!self.settings.landslides.is_empty()).then(sweep_spec));
        let mut read =
            vec![KIND.full_name(), GROUP.full_name(), GOAL.full_name(), APPEAR_S.full_name()];
        let timing = [BLOCKS_FROM_S.spec(), BLOCKS_UNTIL_S.spec()];
        let obstacles = [OUTLINE.spec(), OBSTACLE_AREA.spec()].into_iter().chain(timing);
        let events = obstacles.chain(Fall::columns()).chain(Front::columns());
        read.extend(events.map(|spec| ColumnName { table: spec.table, column: spec.name }));
        let waking_tables = [OBSTACLES, FALLING, FRONTS].map(String::from).into();
        Registration {
            schema: Some(Schema { columns, commands, contributions, ..Schema::default() }),
            stages: vec![Stage::Motion.into()],
            subscription: Some(Subscription {
                columns: read,
                waking_tables,
                ..Subscription::default()
            }),
        }
    }

    fn start(&mut self, world: &World, _out: &mut Output) -> Result<()> {
        let Solver { model, ground, .. } = &self.solver;
        let mut walkers = bodies::walkers(world, &self.settings, model, ground)?;
        let (statuses, due_s) = (required(world, STATUS)?, required(world, APPEAR_S)?);
        let orders = Orders::new(walkers.iter().map(|walker| walker.speed).collect());
        let traffic = self.start_traffic(world, &mut walkers)?;
        let varies = |walker: &&Walker| model.breed(walker).heeds_hindrances();
        let mut goals = BTreeSet::new();
        goals.extend(walkers.iter().filter(varies).map(|walker| walker.exit));
        let waiting = walkers.iter().filter(|walker| statuses[walker.row as usize] == WAITING);
        let arrivals = Arrivals::new(waiting.map(|w| (due_s[w.row as usize], *w)).collect());
        let flying = walkers.iter().filter(|walker| statuses[walker.row as usize] == FLYING);
        let (speed, bounds) = (self.settings.crowd.drone_speed, self.solver.ground.bounds);
        let drones = Drones::new(speed, bounds, flying.map(|drone| (drone.row, drone.position)));
        let watch = Watch::over(&walkers);
        walkers.retain(|walker| statuses[walker.row as usize] == PRESENT);
        let population = Population::new(statuses.len(), walkers);
        self.solver.state =
            State { population, arrivals, orders, drones, traffic, watch, ..State::default() };
        self.solver.state.review.goals_in_use = goals.len();
        self.solver.shown = Shown::read(world)?;
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let replies = self.solver.take_mail(step)?;
        let Solver { state, ground, shown, .. } = &mut self.solver;
        let has_flown = state.drones.fly(step.cycle_s, ground, shown);
        let stirs_s = if has_flown { 0.0 } else { self.solver.next_stir_s() };
        let stirs_s = stirs_s.min(self.solver.state.events.obstacles_change_s);
        let track = self.run_cycle(step);

        self.solver.shown.publish(out);
        self.solver.harms.publish(step.world, out);
        self.solver.state.sweeping.toll.publish(step.world, out);
        if step.contributions.iter().any(|contribution| contribution.name == CARRY) {
            self.publish_carriers(step.world, out)?;
        }
        if !track.is_empty() {
            out.write(TRACK, &track);
        }
        replies.into_iter().for_each(|reply| out.answer(self.solver.outcome(reply)));
        // Only a whole cycle of rest leaves a track that holds for the next ones.
        if stirs_s > step.time_s + step.cycle_s {
            out.sleep_until((stirs_s - self.solver.clock.substep_s()).max(0.0));
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&(&self.solver.state, self.solver.ground.obstacles()))
    }

    fn restore(&mut self, world: &World, state: &[u8]) -> Result<()> {
        let (saved, obstacles): (State, Obstacles) = decode_state(state)?;
        let Solver { state, shown, ground, goals, roads, .. } = &mut self.solver;
        (*state, *shown) = (saved, Shown::read(world)?);
        roads.iter_mut().for_each(|roads| roads.obstruct(&obstacles));
        ground.obstruct(obstacles);
        goals.forget_ways(&state.review.news, ground);
        goals.escapes = Escapes::new(&state.watch.forecast, ground, None);
        Ok(())
    }
}
