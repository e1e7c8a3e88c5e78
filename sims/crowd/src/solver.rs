//! Advances everybody by a round.

use crate::arrivals::Arrivals;
use crate::bodies;
use crate::clock::Clock;
use crate::drones::Drones;
use crate::goals::Goals;
use crate::ground::Ground;
use crate::model::{Model, REACH_M};
use crate::navigate::Navigator;
use crate::orders::Orders;
use crate::population::Population;
use crate::shown::Shown;
use crate::sidelined::Sidelined;
use crate::stride::{SHOVED_SPEED, Strider};
use crate::throng::Throng;
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::settings::Settings;
use rescuesim_sph::{CHUNK, Grid, SimdLevel, for_each_job};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// All that changes, beside what is published.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub population: Population,
    pub arrivals: Arrivals,
    pub orders: Orders,
    pub sidelined: Sidelined,
    pub drones: Drones,
    /// How many times a body has been advanced: a measure of the work done.
    pub strides: u64,
}

pub struct Solver {
    pub ground: Ground,
    pub goals: Goals,
    pub clock: Clock,
    pub state: State,
    pub shown: Shown,
    model: Model,
    tiles: Grid,
    throng: Throng,
}

impl Solver {
    /// With nobody on the map.
    pub fn new(ground: Ground, settings: &Settings, simd: SimdLevel) -> Result<Self> {
        let clock = Clock::new(settings.cycle.0, settings.crowd.substep.0);
        let round_m = bodies::top_speed(settings).max(f64::from(SHOVED_SPEED)) * clock.round_s;
        Ok(Self {
            goals: Goals::new(&ground, &settings.groups)?,
            ground,
            clock,
            state: State::default(),
            shown: Shown::default(),
            model: Model::new(&settings.crowd, clock.substep_s() as f32),
            tiles: Grid::new(f64::from(REACH_M) + 2.0 * round_m),
            throng: Throng::new(simd),
        })
    }

    /// When anybody next has to move or appear.
    pub fn next_stir_s(&self) -> f64 {
        self.state.population.next_stir_s().min(self.state.arrivals.next_due_s())
    }

    /// Searches are dear and independent, so they are shared out first, one by one. Otherwise the few
    /// bodies of a match would all fall to one thread.
    pub fn find_ways(&mut self, time_s: f64) {
        let State { population, orders, .. } = &mut self.state;
        let strider = strider(&self.model, &self.ground, &self.goals, orders);
        let (agents, mut civilians): (Vec<_>, Vec<_>) =
            population.thronged.iter_mut().partition(|walker| !walker.is_civilian());
        // Civilians share their searches, so a few will do.
        civilians.retain(|walker| walker.walks_at(time_s));
        civilians.truncate(CHUNK);
        let jobs = [civilians].into_iter().chain(agents.into_iter().map(|agent| vec![agent]));
        for_each_job(jobs, |walkers| {
            walkers.into_iter().for_each(|walker| strider.keep_heading(walker, time_s, false));
        });
    }

    pub fn run_round(&mut self, time_s: f64) {
        let end_s = time_s + self.clock.round_s;
        if self.next_stir_s() > end_s {
            return;
        }
        self.regroup(end_s);
        // Whatever is due by the middle of a sub-step happens at its start.
        let middle_s = time_s + self.clock.substep_s() / 2.0;
        self.advance_lone(middle_s);
        for substep in 0..self.clock.substeps {
            let middle_s = middle_s + f64::from(substep) * self.clock.substep_s();
            if !self.state.population.thronged.is_empty() || self.next_stir_s() <= middle_s {
                self.sort_throng();
                self.admit_arrivals(middle_s);
                self.advance_throng(middle_s);
            }
        }
    }

    pub fn show_awake(&mut self) {
        self.state.population.awake().for_each(|walker| self.shown.show(walker, &self.ground));
        for (&row, &carrier) in &self.state.sidelined.carriers {
            self.shown.show_carried(row, carrier);
        }
    }

    fn regroup(&mut self, end_s: f64) {
        let due = self.state.arrivals.due_by(end_s);
        let entries: Vec<_> = due.map(|due| self.tiles.key(due.position, due.level)).collect();
        let retire = |walker: &_| self.shown.show(walker, &self.ground);
        self.state.population.regroup(self.tiles, &entries, end_s, retire);
        self.throng.forget_keys();
    }

    fn advance_lone(&mut self, time_s: f64) {
        let strider = strider(&self.model, &self.ground, &self.goals, &self.state.orders);
        let (substeps, strides) = (self.clock.substeps, AtomicU64::new(0));
        for_each_job(self.state.population.lone.chunks_mut(CHUNK), |walkers| {
            let counts =
                walkers.iter_mut().map(|lone| strider.stride_alone(lone, time_s, substeps));
            strides.fetch_add(counts.map(u64::from).sum(), Relaxed);
        });
        self.state.strides += strides.into_inner();
    }

    fn sort_throng(&mut self) {
        for evacuated in self.throng.sort(&mut self.state.population.thronged) {
            self.shown.show(&evacuated, &self.ground);
        }
    }

    fn admit_arrivals(&mut self, time_s: f64) {
        let State { population, arrivals, orders, .. } = &mut self.state;
        let admitted = arrivals.admit(time_s, &self.ground, &self.throng, &population.thronged);
        if admitted.is_empty() {
            return;
        }
        let strider = strider(&self.model, &self.ground, &self.goals, orders);
        let start_s = time_s - self.clock.substep_s() / 2.0;
        for mut walker in admitted {
            walker.sets_off_s += start_s as f32;
            orders.set_speed(&mut walker);
            strider.keep_heading(&mut walker, time_s, false);
            if time_s > self.clock.substep_s() {
                (walker.facing, walker.velocity) = (walker.heading, walker.heading * walker.pace);
            }
            self.shown.show(&walker, &self.ground);
            population.add(walker);
        }
        self.sort_throng();
    }

    fn advance_throng(&mut self, time_s: f64) {
        let strider = strider(&self.model, &self.ground, &self.goals, &self.state.orders);
        let walkers = &mut self.state.population.thronged;
        self.throng.find_pressures(walkers, &self.model);
        self.throng.advance(walkers, &strider, time_s);
        self.state.strides += walkers.len() as u64;
    }
}

fn strider<'a>(
    model: &'a Model,
    ground: &'a Ground,
    goals: &'a Goals,
    orders: &'a Orders,
) -> Strider<'a> {
    Strider { model, navigator: Navigator { ground, goals, errands: &orders.errands } }
}
