//! Advances everybody by a round.

use crate::arrivals::Arrivals;
use crate::bodies;
use crate::clock::Clock;
use crate::drones::Drones;
use crate::events::Events;
use crate::flight::watch::Watch;
use crate::gait::SHOVED_SPEED;
use crate::ground::Ground;
use crate::harms::Harms;
use crate::haze::Haze;
use crate::model::{Model, REACH_M};
use crate::orders::Orders;
use crate::population::Population;
use crate::shown::Shown;
use crate::sidelined::Sidelined;
use crate::stride::Strider;
use crate::sweep::Sweeping;
use crate::tactics::plans::Plans;
use crate::throng::Throng;
use crate::traffic::{Roads, Street, Traffic};
use crate::ways::goals::Goals;
use crate::ways::navigate::Navigator;
use crate::ways::review::Review;
use rescuesim_sim_sdk::settings::{Moves, Settings};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::{Result, Wind};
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
    pub traffic: Traffic,
    pub events: Events,
    pub sweeping: Sweeping,
    pub review: Review,
    pub watch: Watch,
    pub haze: Haze,
    /// The number of the last decision of those with a strategy.
    pub decision: u64,
    /// How many times a body has been advanced: a measure of the work done.
    pub strides: u64,
}

pub struct Solver {
    pub ground: Ground,
    pub goals: Goals,
    pub clock: Clock,
    pub state: State,
    pub shown: Shown,
    pub harms: Harms,
    pub model: Model,
    pub plans: Plans,
    pub wind: Wind,
    pub roads: Option<Roads>,
    pub throng: Throng<2>,
    school: Throng<3>,
    tiles: Grid,
}

impl Solver {
    /// With nobody on the map.
    pub fn new(ground: Ground, settings: &Settings, simd: SimdLevel) -> Result<Self> {
        let clock = Clock::new(settings.cycle.0, settings.crowd.substep.0);
        let round_m = bodies::top_speed(settings).max(f64::from(SHOVED_SPEED)) * clock.round_s;
        Ok(Self {
            goals: Goals::new(&ground, settings, false)?,
            plans: Plans::new(settings, ground.map.origin),
            wind: Wind::new(&settings.weather),
            roads: Roads::new(&ground.map, settings)?,
            ground,
            clock,
            state: State::default(),
            shown: Shown::default(),
            harms: Harms::new(settings.crowd.crush_pressure),
            model: Model::new(settings, clock.substep_s() as f32),
            tiles: Grid::new(f64::from(REACH_M) + 2.0 * round_m),
            throng: Throng::new(simd),
            school: Throng::new(simd),
        })
    }

    /// When anybody next has to move or appear.
    pub fn next_stir_s(&self) -> f64 {
        let State { population, arrivals, traffic, events, sweeping, review, watch, .. } =
            &self.state;
        let others = [
            arrivals.next_due_s(),
            traffic.next_stir_s(),
            events.next_stir_s(),
            sweeping.next_stir_s(),
            review.next_warning_s(),
            watch.next_stir_s(),
        ];
        others.into_iter().fold(population.next_stir_s(), f64::min)
    }

    /// Searches are dear and independent, so they are shared out first, one by one. Otherwise the few
    /// bodies of a match would all fall to one thread.
    pub fn find_ways(&mut self, time_s: f64) {
        let State { population, orders, .. } = &mut self.state;
        let strider = strider(&self.model, &self.ground, &self.goals, orders, 0.0);
        let (agents, mut civilians): (Vec<_>, Vec<_>) =
            population.thronged.iter_mut().partition(|walker| walker.is_agent());
        // Civilians share their searches, so a few will do.
        civilians.retain(|walker| walker.walks_at(time_s));
        civilians.truncate(CHUNK);
        let jobs = [civilians].into_iter().chain(agents.into_iter().map(|agent| vec![agent]));
        for_each_job(jobs, |walkers| {
            walkers.into_iter().for_each(|walker| strider.keep_heading(walker, time_s, false));
        });
    }

    /// It is cut in parts wherever obstacles come or go, earth moves on, or a warning is due.
    pub fn run_round(&mut self, world: &World, start_s: f64) {
        let (substep_s, mut done) = (self.clock.substep_s(), 0);
        while done < self.clock.substeps {
            let time_s = start_s + f64::from(done) * substep_s;
            if self.state.events.obstacles_change_s <= time_s {
                self.show_awake();
                self.take_obstacles(world, time_s);
            }
            let change_s = self.keep_appointments(time_s + substep_s / 2.0) - substep_s / 2.0;
            let change_s = change_s.min(self.state.events.obstacles_change_s);
            let unchanged = ((change_s - time_s) / substep_s).ceil() as u32;
            let substeps = unchanged.clamp(1, self.clock.substeps - done);
            self.run_substeps(time_s, substeps);
            self.move_riders(time_s + f64::from(substeps) * substep_s);
            done += substeps;
        }
    }

    /// Takes up the earth and the warnings that are due by this time, and returns when more are.
    fn keep_appointments(&mut self, time_s: f64) -> f64 {
        self.meet_earth(time_s);
        self.state.haze.advance(time_s);
        let State { sweeping, review, watch, .. } = &mut self.state;
        if review.take_due_warnings(time_s) {
            watch.expect_news();
        }
        sweeping.earth.next_change_s().min(review.next_warning_s())
    }

    fn run_substeps(&mut self, time_s: f64, substeps: u32) {
        let substep_s = self.clock.substep_s();
        let end_s = time_s + f64::from(substeps) * substep_s;
        self.state.events.forget_past(time_s);
        if self.next_stir_s() > end_s {
            return;
        }
        self.review_ways(time_s);
        self.keep_watch(time_s);
        self.regroup(end_s);
        self.feel_haze();
        // Whatever is due by the middle of a sub-step happens at its start.
        let middle_s = time_s + substep_s / 2.0;
        self.advance_lone(middle_s, substeps);
        (0..substeps)
            .for_each(|substep| self.run_substep(middle_s + f64::from(substep) * substep_s));
        self.harms.crush(&self.state.population.thronged, end_s - time_s);
    }

    fn run_substep(&mut self, time_s: f64) {
        let State { population, traffic, .. } = &mut self.state;
        population.thronged.extend(traffic.parts(&self.model));
        self.sort_throng();
        self.admit_arrivals(time_s);
        self.drive(time_s);
        self.follow_strategies(time_s);
        self.dodge_threats(time_s);
        self.squeeze_crowd(time_s);
        self.land_drops(time_s + self.clock.substep_s() / 2.0);
        self.advance_throngs(time_s);
    }

    pub fn show_awake(&mut self) {
        self.state.population.awake().for_each(|walker| self.shown.show(walker, &self.ground));
        self.state.traffic.show(&mut self.shown);
        for (&row, &carrier) in &self.state.sidelined.carriers {
            self.shown.show_carried(row, carrier);
        }
    }

    fn regroup(&mut self, end_s: f64) {
        if self.state.events.shakes_by(end_s) && self.model.has_furniture() {
            self.state.population.rouse(|walker| walker.build.moves == Moves::Never);
        }
        // In a round of one sub-step nobody can take a long stride, so only sleep pays for a census.
        if self.clock.substeps == 1 && self.state.population.mostly_stirs_by(end_s) {
            self.state.population.throng_all();
        } else {
            let spots = self.stirred_spots(end_s, self.tiles.cell_m());
            let retire = |walker: &_| self.shown.show(walker, &self.ground);
            self.state.population.regroup(self.tiles, &spots, end_s, retire);
        }
        self.throng.forget_keys();
        self.school.forget_keys();
    }

    fn advance_lone(&mut self, time_s: f64, substeps: u32) {
        let State { population, orders, events, .. } = &mut self.state;
        let strider =
            strider(&self.model, &self.ground, &self.goals, orders, events.shaking(time_s));
        let strides = AtomicU64::new(0);
        for_each_job(population.lone.chunks_mut(CHUNK), |walkers| {
            let counts =
                walkers.iter_mut().map(|lone| strider.stride_alone(lone, time_s, substeps));
            strides.fetch_add(counts.map(u64::from).sum(), Relaxed);
        });
        self.state.strides += strides.into_inner();
    }

    fn sort_throng(&mut self) {
        let Population { thronged, swimming, .. } = &mut self.state.population;
        let on_foot = self.throng.sort(thronged, &self.model);
        for evacuated in on_foot.into_iter().chain(self.school.sort(swimming, &self.model)) {
            self.shown.show(&evacuated, &self.ground);
        }
    }

    fn admit_arrivals(&mut self, time_s: f64) {
        let State { population, arrivals, orders, .. } = &mut self.state;
        let admitted = arrivals.admit(time_s, &self.ground, &self.throng, &population.thronged);
        if admitted.is_empty() {
            return;
        }
        let strider = strider(&self.model, &self.ground, &self.goals, orders, 0.0);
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

    fn drive(&mut self, time_s: f64) {
        let street = Street { throng: &self.throng, bodies: &self.state.population.thronged };
        if let Some(roads) = &self.roads {
            self.state.traffic.drive(roads, &self.model, &street, time_s);
        }
    }

    fn advance_throngs(&mut self, time_s: f64) {
        let State {
            population: Population { thronged, swimming, .. },
            orders,
            events,
            strides,
            ..
        } = &mut self.state;
        let strider =
            strider(&self.model, &self.ground, &self.goals, orders, events.shaking(time_s));
        self.throng.advance(thronged, &strider, time_s);
        self.school.advance(swimming, &strider, time_s);
        *strides += (thronged.len() + swimming.len()) as u64;
    }
}

fn strider<'a>(
    model: &'a Model,
    ground: &'a Ground,
    goals: &'a Goals,
    orders: &'a Orders,
    shaking: f32,
) -> Strider<'a> {
    Strider { model, navigator: navigator(model, ground, goals, orders), shaking }
}

pub fn navigator<'a>(
    model: &'a Model,
    ground: &'a Ground,
    goals: &'a Goals,
    orders: &'a Orders,
) -> Navigator<'a> {
    Navigator { model, ground, goals, errands: &orders.errands }
}
