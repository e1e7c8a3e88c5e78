//! Agents flee gas. With no quake and no fire they roam, away from their team's pheromone marks.

use super::turn::Turn;
use crate::command::{self, Command, OutcomeStatus};
use crate::{Perception, WorldModel};
use glam::DVec2;
use rand::RngExt;
use rescuesim_geometry::Segment;
use rescuesim_world::random::Stream;
use rescuesim_world::standard::{FIRE_BRIGADE, KIND, MOVE};

/// The pheromone that a scenario has unless it names its own.
const TRAIL: &str = "trail";
const MARK_KG: f64 = 0.001;
const MARK_SPACING_M: f64 = 8.0;

/// What a fire brigade's gear keeps out.
const SMOKE: [&str; 2] = ["soot", "carbon-monoxide"];
/// The share of a harmful level at which the agent turns back. Less lingers in houses for an hour,
/// and would keep it from all work there.
const ALARM: f64 = 1.0;
/// It keeps this far from where it met gas, for this long.
const GAS_BERTH_M: f64 = 30.0;
const GAS_MEMORY_S: f64 = 300.0;

/// Each trip is the best of this many random ones, of about this length.
const TRIPS_TRIED: usize = 12;
const TRIP_M: std::ops::Range<f64> = 15.0..80.0;
const ARRIVAL_M: f64 = 3.0;
/// Somebody slower than this over a whole trip is stuck, m/s.
const LEAST_SPEED: f64 = 0.5;
/// While in gas it thinks again this often, as the cloud moves too.
const FLIGHT_REVIEW_S: f64 = 5.0;

struct Trip {
    end: DVec2,
    began_s: f64,
    give_up_s: f64,
    is_flight: bool,
}

pub struct Roamer {
    random: Stream,
    trip: Option<Trip>,
    /// Where it has left marks, oldest first.
    marks: Vec<DVec2>,
    /// Where and when it has met gas.
    gas: Vec<(DVec2, f64)>,
    /// In gas, the direction in which it thins out.
    escape: Option<DVec2>,
}

impl Roamer {
    pub fn new(model: &WorldModel) -> Self {
        let random = model.random_stream();
        Self { random, trip: None, marks: Vec::new(), gas: Vec::new(), escape: None }
    }

    /// Call it in every cycle.
    pub fn is_fleeing(&mut self, turn: &mut Turn) -> bool {
        self.escape = self.note_gas(turn.now);
        let (here, until_s) = (turn.now.position(), turn.now.time_s + GAS_MEMORY_S);
        if self.gas.last().is_some_and(|&(_, time_s)| time_s == turn.now.time_s) {
            turn.board.shunned.push((here, GAS_BERTH_M, until_s));
            turn.board.shunned.push((turn.board.destination, 0.0, until_s));
        }
        self.escape.is_some()
    }

    /// `None` while it is on its way.
    pub fn walk(&mut self, now: &Perception, model: &WorldModel) -> Option<Command> {
        let needs_new_trip = self.needs_new_trip(now, self.escape.is_some());
        needs_new_trip.then(|| self.set_off(now, model, self.escape)).flatten()
    }

    fn note_gas(&mut self, now: &Perception) -> Option<DVec2> {
        self.gas.retain(|&(_, time_s)| now.time_s - time_s < GAS_MEMORY_S);
        let has_gear = now.own.value(KIND) == FIRE_BRIGADE;
        let worst = now
            .smells()
            .filter(|smell| !(has_gear && SMOKE.contains(&&*smell.layer.name)))
            .max_by(|a, b| a.danger().total_cmp(&b.danger()))
            .filter(|smell| smell.danger() >= ALARM)?;
        if self.gas.last().is_none_or(|(place, _)| place.distance(now.position()) > MARK_SPACING_M)
        {
            self.gas.push((now.position(), now.time_s));
        }
        Some(-worst.gradient.normalize_or_zero())
    }

    pub fn mark(&mut self, now: &Perception, model: &WorldModel) -> Option<Command> {
        if self.marks.last().is_some_and(|last| last.distance(now.position()) < MARK_SPACING_M) {
            return None;
        }
        self.marks.push(now.position());
        (model.common.can_smell(TRAIL) && now.budget(TRAIL) != Some(0.0))
            .then(|| command::deposit(TRAIL, MARK_KG))
    }

    fn needs_new_trip(&self, now: &Perception, is_in_gas: bool) -> bool {
        let was_refused = now
            .outcomes()
            .iter()
            .any(|o| o.command == MOVE && o.status() == OutcomeStatus::Refused);
        self.trip.as_ref().is_none_or(|trip| {
            let is_over =
                trip.end.distance(now.position()) < ARRIVAL_M || now.time_s > trip.give_up_s;
            is_over
                || was_refused
                || (is_in_gas && (!trip.is_flight || now.time_s - trip.began_s > FLIGHT_REVIEW_S))
        })
    }

    fn set_off(
        &mut self,
        now: &Perception,
        model: &WorldModel,
        escape: Option<DVec2>,
    ) -> Option<Command> {
        let here = now.position();
        let paths: Vec<Vec<DVec2>> =
            (0..TRIPS_TRIED).filter_map(|_| self.random_path(here, model)).collect();
        let trail = now.smell(TRAIL);
        let off_trail = trail.map_or(DVec2::ZERO, |trail| -trail.gradient.normalize_or_zero());
        let worth = |path: &[DVec2]| {
            let heading = (path[path.len() - 1] - here).normalize_or_zero();
            match escape {
                Some(escape) => {
                    (path[path.len() - 1] - here).dot(escape) / length(here, path).max(TRIP_M.start)
                }
                None => {
                    self.novelty(path) + 0.25 * heading.dot(off_trail)
                        - 10.0 * self.gas_risk(here, path)
                }
            }
        };
        let (_, path) = paths
            .into_iter()
            .map(|path| (worth(&path), path))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let give_up_s = now.time_s + length(here, &path) / LEAST_SPEED;
        self.trip = Some(Trip {
            end: *path.last()?,
            began_s: now.time_s,
            give_up_s,
            is_flight: escape.is_some(),
        });
        Some(command::move_along(&path))
    }

    /// To some open ground nearby that is clear of walls, if a few throws hit any.
    fn random_path(&mut self, here: DVec2, model: &WorldModel) -> Option<Vec<DVec2>> {
        let (map, mesh) = (&model.common.map, &model.common.mesh);
        let level = mesh.level_of(model.cell()?);
        // Long cycles need long trips, and small maps short ones.
        let scale = (model.common.briefing.cycle_s / 20.0).max(1.0);
        let target = (0..8).find_map(|throw| {
            let distance =
                self.random.random_range(TRIP_M) * scale / f64::from(1 + throw * throw / 8);
            let point = here
                + DVec2::from_angle(self.random.random_range(0.0..std::f64::consts::TAU))
                    * distance;
            let cell = mesh.locate(point, level)?;
            let is_outdoors = map.area(mesh.area_of(cell))?.kind.is_open_ground();
            (is_outdoors && mesh.wall_clearance(cell, point, 1.0) > 0.4).then_some(point)
        })?;
        model.path_to(target).filter(|path| !path.is_empty())
    }

    /// From 0 to 1: how far the path's end is from anywhere that the agent has been lately.
    fn novelty(&self, path: &[DVec2]) -> f64 {
        let end = path[path.len() - 1];
        self.marks.iter().rev().take(200).map(|mark| mark.distance(end)).fold(TRIP_M.end, f64::min)
            / TRIP_M.end
    }

    /// From 0 to 1: how much nearer than now, and than is safe, the path comes to remembered gas.
    fn gas_risk(&self, here: DVec2, path: &[DVec2]) -> f64 {
        let intrusion = |&(place, _): &(DVec2, f64)| {
            let nearest = legs(here, path)
                .map(|leg| leg.nearest_to(place).distance(place))
                .fold(f64::MAX, f64::min);
            here.distance(place).min(GAS_BERTH_M) - nearest
        };
        self.gas.iter().map(intrusion).fold(0.0, f64::max) / GAS_BERTH_M
    }
}

fn legs(start: DVec2, path: &[DVec2]) -> impl Iterator<Item = Segment> {
    [start]
        .into_iter()
        .chain(path.iter().copied())
        .zip(path)
        .map(|(from, &to)| Segment { from, to })
}

fn length(start: DVec2, path: &[DVec2]) -> f64 {
    legs(start, path).map(|leg| leg.length()).sum()
}
