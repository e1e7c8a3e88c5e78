//! Moves people and agents: SPH with a speed-headway law. `docs/crowd.md` describes the model.
//!
//! [`Crowd`] keeps the contract with the kernel, and `solver` does the work. In each round the
//! `population` is split into sleepers, lone walkers and the `throng`, whose `forces` are
//! vectorised. Then each body takes its `stride`, with a heading from `navigate`, clear of `walls`.

mod arrivals;
mod bodies;
mod clock;
mod crush;
mod drones;
mod errand;
mod forces;
mod goals;
mod ground;
mod itinerary;
mod mail;
mod model;
mod navigate;
mod orders;
mod population;
mod shown;
mod sidelined;
mod solver;
mod stride;
mod throng;
mod walker;
mod walls;

pub use rescuesim_sph::SimdLevel;

use arrivals::Arrivals;
use crush::Crush;
use drones::Drones;
use glam::Vec2;
use ground::{Ground, Obstacles};
use orders::Orders;
use population::Population;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::Settings;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{
    Output, Result, Setup, Simulator, Step, decode_state, encode_state, required,
};
use shown::Shown;
use solver::{Solver, State};

pub struct Crowd {
    settings: Settings,
    solver: Solver,
}

impl Crowd {
    pub fn new(setup: Setup, simd: SimdLevel) -> Result<Self> {
        let solver = Solver::new(Ground::new(setup.map)?, &setup.settings, simd)?;
        Ok(Self { settings: setup.settings, solver })
    }

    /// How many times a body has been advanced so far. Sleep and long steps keep it low.
    pub fn strides(&self) -> u64 {
        self.solver.state.strides
    }

    fn publish_carriers(&self, world: &World, out: &mut Output) -> Result<()> {
        let (ids, carriers) = (world.ids(BODIES), &self.solver.state.sidelined.carriers);
        let mut column = vec![0; required(world, CARRIER)?.len()];
        carriers.iter().for_each(|(&row, &by)| column[row as usize] = ids[by as usize].0);
        out.write(CARRIER, &column);
        Ok(())
    }

    /// Returns the track, which is empty unless somebody reads it.
    fn run_cycle(&mut self, step: &Step, crush: &mut Crush) -> Vec<Vec2> {
        let (clock, columns) = (self.solver.clock, &step.world.schema().columns);
        let is_read =
            columns.iter().any(|c| c.table == BODIES && c.name == TRACK.name && c.subscribed);
        let samples = if is_read { clock.track_samples as usize } else { 0 };
        let mut track = vec![Vec2::ZERO; samples * step.world.ids(BODIES).len()];
        for round in 0..clock.rounds {
            self.solver.run_round(step.time_s + f64::from(round) * clock.round_s);
            crush.add(&self.solver.state.population.thronged, clock.round_s);
            if !track.is_empty() && round % 2 == 0 {
                self.solver.show_awake();
                let slots = track[round as usize / 2..].iter_mut().step_by(samples);
                slots.zip(self.solver.shown.positions()).for_each(|(slot, here)| *slot = here);
            }
        }
        self.solver.show_awake();
        track
    }
}

impl Simulator for Crowd {
    fn register(&self) -> Registration {
        let mut columns = vec![STATUS.spec(), POSITION.spec(), Z.spec(), AREA.spec()];
        columns.extend([VELOCITY.spec(), PRESSURE.spec(), CARRIER.spec()]);
        let samples = self.solver.clock.track_samples as usize;
        columns.extend((samples > 0).then(|| TRACK.spec_repeated(samples)));
        let (commands, contributions) = (
            vec![move_spec(self.settings.crowd.agent_speed * self.settings.cycle.0), stop_spec()],
            vec![slow_spec(), carry_spec()],
        );
        let mut read =
            vec![KIND.full_name(), GROUP.full_name(), GOAL.full_name(), APPEAR_S.full_name()];
        read.extend([OUTLINE.0.full_name(), OBSTACLE_AREA.full_name()]);
        let waking_tables = vec![OBSTACLES.into()];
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
        let mut walkers = bodies::walkers(world, &self.settings, &self.solver.ground)?;
        let (statuses, due_s) = (required(world, STATUS)?, required(world, APPEAR_S)?);
        let orders = Orders::new(walkers.iter().map(|walker| walker.speed).collect());
        let waiting = walkers.iter().filter(|walker| statuses[walker.row as usize] == WAITING);
        let arrivals = Arrivals::new(waiting.map(|w| (due_s[w.row as usize], *w)).collect());
        let flying = walkers.iter().filter(|walker| statuses[walker.row as usize] == FLYING);
        let (speed, bounds) = (self.settings.crowd.drone_speed, self.solver.ground.map.bounds());
        let drones = Drones::new(speed, bounds, flying.map(|drone| (drone.row, drone.position)));
        walkers.retain(|walker| statuses[walker.row as usize] == PRESENT);
        let population = Population::new(statuses.len(), walkers);
        self.solver.state = State { population, arrivals, orders, drones, ..State::default() };
        self.solver.shown = Shown::read(world, &[])?;
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let replies = self.solver.take_mail(step)?;
        let Solver { state, ground, shown, .. } = &mut self.solver;
        let has_flown = state.drones.fly(step.cycle_s, ground, shown);
        let stirs_s = if has_flown { 0.0 } else { self.solver.next_stir_s() };
        let mut crush = Crush::new(self.settings.crowd.crush_pressure);
        let track = self.run_cycle(step, &mut crush);

        self.solver.shown.publish(out);
        crush.publish(step.world, out);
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
        let Solver { state, shown, ground, .. } = &self.solver;
        encode_state(&(state, Vec::from_iter(shown.trapped()), ground.obstacles()))
    }

    fn restore(&mut self, world: &World, state: &[u8]) -> Result<()> {
        let (state, trapped, obstacles): (State, Vec<u32>, Obstacles) = decode_state(state)?;
        (self.solver.state, self.solver.shown) = (state, Shown::read(world, &trapped)?);
        self.solver.ground.obstruct(obstacles);
        self.solver.goals.forget_ways();
        Ok(())
    }
}
