//! One agent's turn: what it has to go on, and the steps that every kind shares.

use super::board::Board;
use super::radio::{Job, Note, Patient};
use super::sketch::Intent;
use crate::command::{self, Command, Outcome};
use crate::{Id, Perception, Places, Row, WorldModel};
use glam::DVec2;
use rescuesim_geometry::{AreaId, AreaKind};
use rescuesim_world::standard::*;

/// A way through rubble is this much longer than a straight line.
const DETOUR: f64 = 2.2;
/// After rubble has stopped it, an agent tries other places for this long.
const SHUNNING_S: f64 = 480.0;
/// The same for a shut door, which has stopped it if it is this near, m, and nearer than any rubble.
const DOOR_SHUNNING_S: f64 = 120.0;
const AT_DOOR_M: f64 = 3.0;
/// In minutes.
const RELUCTANCE: f64 = 3.0;
const PERSISTENCE: f64 = 12.0;

pub struct Turn<'a> {
    pub now: &'a Perception<'a>,
    pub model: &'a WorldModel,
    pub board: &'a mut Board,
    /// What the agent has last set about.
    pub intent: Intent,
    /// For each metre as the crow flies.
    minutes_per_m: f64,
}

impl<'a> Turn<'a> {
    pub fn new(now: &'a Perception<'a>, model: &'a WorldModel, board: &'a mut Board) -> Self {
        let step_m = model.common.limit(MOVE, "step_m").unwrap_or(f64::MIN_POSITIVE);
        let minutes_per_m = DETOUR * model.common.briefing.cycle_s / 60.0 / step_m;
        Self { now, model, board, intent: Intent::Other("waiting"), minutes_per_m }
    }

    pub fn limit(&self, command: &str, name: &str) -> Option<f64> {
        self.model.common.limit(command, name)
    }

    pub fn outcome(&self, command: &str) -> Option<&Outcome> {
        self.now.outcomes().iter().find(|outcome| outcome.command == command)
    }

    /// By rubble.
    pub fn is_blocked(&self) -> bool {
        self.is_stopped() && !self.is_at_door()
    }

    fn is_stopped(&self) -> bool {
        self.outcome(MOVE).is_some_and(|outcome| outcome.reason.starts_with(BLOCKED))
    }

    fn is_at_door(&self) -> bool {
        let (obstacles, here) = (|| self.now.seen(OBSTACLES), self.now.position());
        let gaps = obstacles().map(|it| (shape_of(&it.list(OUTLINE)).distance_to(here), it));
        obstacles().any(Row::is_door)
            && cheapest(gaps.filter(|&(gap_m, _)| gap_m < AT_DOOR_M)).is_some_and(Row::is_door)
    }

    /// A guess; `None` for a place that the agent keeps away from.
    pub fn minutes_to(&self, place: DVec2) -> Option<f64> {
        let is_near =
            |&(centre, radius_m, _): &(DVec2, f64, f64)| centre.distance(place) <= radius_m;
        let minutes = self.minutes_per_m * place.distance(self.now.position());
        (!self.board.shunned.iter().any(is_near)).then_some(minutes)
    }

    /// With its price. It looks no further than it must, so only the `favoured` and the agent's
    /// destination may cost less than the minutes to them.
    pub fn cheapest_of(
        &self,
        places: &Places,
        favoured: impl IntoIterator<Item = (AreaId, DVec2)>,
        price: impl Fn((AreaId, DVec2)) -> Option<f64>,
    ) -> Option<(f64, (AreaId, DVec2))> {
        let priced = |place| price(place).map(|cost| (cost, (cost, place)));
        let favoured = places.within(f64::EPSILON, self.board.destination).chain(favoured);
        let (here, mut best) = (self.now.position(), cheapest(favoured.filter_map(priced)));
        for place in places.nearest_first(here) {
            if best.is_some_and(|(cost, _)| cost <= self.minutes_per_m * place.1.distance(here)) {
                break;
            }
            best = cheapest(best.map(|best| (best.0, best)).into_iter().chain(priced(place)));
        }
        best
    }

    /// How far away a job counts, and how many who have claimed it are nearer. The agent's own job
    /// counts as nearer than it is, so that it does not dither.
    pub fn weigh(&self, job: Job, place: DVec2) -> Option<(f64, usize)> {
        let (me, is_mine) = (self.model.id, self.board.job_of(self.model.id) == Some(job));
        let minutes = self.minutes_to(place)? + if is_mine { 0.0 } else { RELUCTANCE };
        let is_ahead = |&other: &(u8, Id)| other.1 != me && other < (minutes as u8, me);
        Some((minutes, self.board.claimants(job).filter(is_ahead).count()))
    }

    /// What a place is worth for being where the agent is going. A way may first lead away from it.
    pub fn persistence(&self, place: DVec2) -> f64 {
        if place == self.board.destination { PERSISTENCE } else { 0.0 }
    }

    pub fn set_about(&mut self, work: &'static str) -> &mut Self {
        self.intent = Intent::Other(work);
        self
    }

    pub fn claim(&mut self, job: Job, place: DVec2) {
        self.intent = Intent::Job(job);
        let minutes = self.minutes_to(place).filter(|_| self.now.own.value(BURIEDNESS) == 0.0);
        self.board
            .tell(Note::Claim(job, minutes.map_or(u8::MAX, |minutes| minutes as u8)), self.now);
    }

    pub fn go(&mut self, place: DVec2) -> Command {
        self.board.destination = place;
        command::move_along(&[place])
    }

    /// Gives up a place that it cannot get to, and calls the police if rubble is the cause.
    pub fn review_move(&mut self) {
        let (place, here) = (self.board.destination, self.now.position());
        let is_walled_off =
            self.outcome(MOVE).is_some_and(|o| o.reason.starts_with("there is no way"));
        // Somebody at the edge of the rubble is helped from where it has stopped the agent.
        let is_in_reach = |(&id, patient): (_, &Patient)| {
            patient.position.as_dvec2() == place && self.at_hand(id).is_some()
        };
        let needs_police = self.is_blocked()
            && self.now.own.value(KIND) != POLICE
            && !self.board.patients.iter().any(is_in_reach);
        if is_walled_off {
            self.board.shunned.push((place, 0.0, f64::INFINITY));
        } else if needs_police {
            self.board.shunned.push((place, 0.0, self.now.time_s + SHUNNING_S));
            self.board.tell(Note::Blocked(here.as_vec2(), place.as_vec2()), self.now);
        } else if self.is_stopped() && self.is_at_door() {
            self.board.shunned.push((place, 0.0, self.now.time_s + DOOR_SHUNNING_S));
        }
    }

    pub fn refuges(&self) -> impl Iterator<Item = DVec2> {
        self.model.common.refuges.all().map(|(_, place)| place)
    }

    /// If it can, to one that it has not just failed to reach.
    pub fn go_to_nearest(&mut self, places: Vec<DVec2>) -> Option<Command> {
        let here = self.now.position();
        let cost = |place: DVec2| self.minutes_to(place).unwrap_or(1e6 + place.distance(here));
        let place = cheapest(places.into_iter().map(|place| (cost(place), place)))?;
        Some(self.go(place))
    }

    pub fn is_in_refuge(&self) -> bool {
        self.model.common.map.area(self.now.area()).is_some_and(|area| area.refuge)
    }

    /// The body, if it is near enough to dig for or to load.
    pub fn at_hand(&self, id: u32) -> Option<Row<'_>> {
        let reach_m = self.limit(RESCUE, "reach_m")?;
        self.now.seen(BODIES).find(|body| body.id().0 == id).filter(|body| {
            self.reaches_into(AreaId(body.value(AREA)))
                && body.value(POSITION).as_dvec2().distance(self.now.position()) < reach_m
        })
    }

    /// Its own area, or over an open edge of plain ground. Rubble may keep it from stepping across.
    fn reaches_into(&self, area: AreaId) -> bool {
        let map = &self.model.common.map;
        let (Some(here), Some(there)) = (map.area(self.now.area()), map.area(area)) else {
            return false;
        };
        let kinds = [here.kind, there.kind];
        here.id == area
            || here.neighbours.contains(&Some(area))
                && kinds.contains(&AreaKind::Ground)
                && !kinds.contains(&AreaKind::Building)
    }
}

pub fn cheapest<T>(priced: impl Iterator<Item = (f64, T)>) -> Option<T> {
    priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}
