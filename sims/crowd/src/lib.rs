//! Moves people and agents: SPH with a speed-headway law. `docs/crowd.md` describes the model.
//!
//! [`Crowd`] keeps the contract with the kernel, and `solver` does the work. In each round the
//! `population` is split into sleepers, lone walkers and the `throng`, whose `forces` are
//! vectorised. Then each body takes its `stride`, with a heading from `navigate`, clear of `walls`.

mod arrivals;
mod bodies;
mod clock;
mod errand;
mod forces;
mod goals;
mod ground;
mod model;
mod navigate;
mod orders;
mod population;
mod shown;
mod solver;
mod stride;
mod throng;
mod walker;
mod walls;

pub use rescuesim_sph::SimdLevel;

use arrivals::Arrivals;
use glam::Vec2;
use goals::Goals;
use ground::Ground;
use orders::{Orders, Reply};
use population::Population;
use rescuesim_sim_sdk::proto::{Command, Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::Settings;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{
    Output, Result, Setup, Simulator, Step, decode_state, encode_state, required,
};
use shown::Shown;
use solver::{Solver, State};
use std::collections::BTreeSet;

pub struct Crowd {
    settings: Settings,
    solver: Solver,
}

impl Crowd {
    pub fn new(setup: Setup, simd: SimdLevel) -> Result<Self> {
        let solver = Solver::new(Ground::new(setup.map)?, &setup.settings, simd);
        Ok(Self { settings: setup.settings, solver })
    }

    /// How many times a body has been advanced so far. Sleep and long steps keep it low.
    pub fn strides(&self) -> u64 {
        self.solver.state.strides
    }

    fn find_ways(&mut self, world: &World) -> Result<()> {
        let bodies = required(world, KIND)?.iter().zip(required(world, GOAL)?);
        let mut exits = BTreeSet::new();
        exits.extend(bodies.filter(|(kind, _)| **kind == CIVILIAN).map(|(_, &goal)| goal));
        self.solver.goals = Goals::new(&self.solver.ground, &self.settings.groups, exits)?;
        Ok(())
    }

    fn take_orders(&mut self, step: &Step) -> Result<Vec<Reply>> {
        let Solver { state: State { population, orders, .. }, ground, shown, .. } =
            &mut self.solver;
        let kinds = required(step.world, KIND)?;
        let row_of = |command: &Command| {
            let row = step.world.row_of(BODIES, Id(command.agent))?;
            (kinds[row] != CIVILIAN).then_some(row as u32)
        };
        let mut rows = orders.note_slowing(step.world, step.contributions);
        rows.extend(step.commands.iter().filter_map(row_of));
        let mut walkers = population.take(&rows);
        walkers.values_mut().for_each(|walker| orders.set_speed(walker));
        let obey = |command| {
            orders.obey(command, row_of(command).and_then(|row| walkers.get_mut(&row)), ground)
        };
        let replies = step.commands.iter().map(obey).collect();
        for walker in walkers.into_values() {
            shown.show(&walker, ground);
            population.add(walker);
        }
        Ok(replies)
    }

    /// Returns the track, which is empty unless somebody reads it.
    fn run_cycle(&mut self, step: &Step) -> Vec<Vec2> {
        let (clock, columns) = (self.solver.clock, &step.world.schema().columns);
        let is_read =
            columns.iter().any(|c| c.table == BODIES && c.name == TRACK.name && c.subscribed);
        let samples = if is_read { clock.track_samples as usize } else { 0 };
        let mut track = vec![Vec2::ZERO; samples * step.world.ids(BODIES).len()];
        for round in 0..clock.rounds {
            self.solver.run_round(step.time_s + f64::from(round) * clock.round_s);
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
        columns.extend([VELOCITY.spec(), PRESSURE.spec()]);
        let samples = self.solver.clock.track_samples as usize;
        columns.extend((samples > 0).then(|| TRACK.spec_repeated(samples)));
        let (commands, contributions) = (
            vec![move_spec(self.settings.crowd.agent_speed * self.settings.cycle.0), stop_spec()],
            vec![slow_spec()],
        );
        let read =
            vec![KIND.full_name(), GROUP.full_name(), GOAL.full_name(), APPEAR_S.full_name()];
        Registration {
            schema: Some(Schema { columns, commands, contributions, ..Schema::default() }),
            stages: vec![Stage::Motion.into()],
            subscription: Some(Subscription { columns: read, ..Subscription::default() }),
        }
    }

    fn start(&mut self, world: &World, _out: &mut Output) -> Result<()> {
        let mut walkers = bodies::walkers(world, &self.settings, &self.solver.ground)?;
        self.find_ways(world)?;
        let (statuses, due_s) = (required(world, STATUS)?, required(world, APPEAR_S)?);
        let orders = Orders::new(walkers.iter().map(|walker| walker.speed).collect());
        let waiting = walkers.iter().filter(|walker| statuses[walker.row as usize] == WAITING);
        let arrivals = Arrivals::new(waiting.map(|w| (due_s[w.row as usize], *w)).collect());
        walkers.retain(|walker| statuses[walker.row as usize] == PRESENT);
        let population = Population::new(statuses.len(), walkers);
        self.solver.state = State { population, arrivals, orders, strides: 0 };
        self.solver.shown = Shown::read(world, &[])?;
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let replies = self.take_orders(step)?;
        let stirs_s = self.solver.next_stir_s();
        let track = self.run_cycle(step);

        self.solver.shown.publish(out);
        if !track.is_empty() {
            out.write(TRACK, &track);
        }
        replies.into_iter().for_each(|reply| out.answer(self.solver.state.orders.outcome(reply)));
        // Only a whole cycle of rest leaves a track that holds for the next ones.
        if stirs_s > step.time_s + step.cycle_s {
            out.sleep_until((stirs_s - self.solver.clock.substep_s()).max(0.0));
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&(&self.solver.state, self.solver.shown.trapped().collect::<Vec<_>>()))
    }

    fn restore(&mut self, world: &World, state: &[u8]) -> Result<()> {
        let (state, trapped): (State, Vec<u32>) = decode_state(state)?;
        (self.solver.state, self.solver.shown) = (state, Shown::read(world, &trapped)?);
        self.find_ways(world)
    }
}
