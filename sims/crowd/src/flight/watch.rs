//! Has everybody look round once a second, and decide between leaving, fleeing and waiting.

use super::Alarm;
use super::escapes::{Escapes, Guide};
use super::notice::{Senses, is_at_door};
use super::threats::{Forecast, toll_of};
use crate::model::Breed;
use crate::solver::{Solver, State};
use crate::walker::{Task, Walker};
use glam::FloatExt;
use rescuesim_sim_sdk::settings::Response;
use rescuesim_sim_sdk::{LEAST_DANGER, WARNING_PATIENCE_S};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Of the measured wind, near the ground.
const DRIFT_SHARE: f64 = 0.7;
/// Forecasts are a second apart for so many squares and cells to search, but at most the second.
const PLACES_A_SECOND: f64 = 10_000.0;
const LONGEST_INTERVAL_S: f64 = 30.0;
/// A way to an exit is safe if it adds no more than so many metres of the least danger to a flight.
const BEARABLE_M: f32 = 10.0;
/// People stop between these distances from a danger, and move again once half of theirs is lost.
const MARGIN_M: (f32, f32) = (15.0, 40.0);
/// With two adults half a metre away, 1/m2. People go further rather than bar the way of others.
const CROWDED_DENSITY: f32 = 2.4;
/// Somebody who has been held up before a shelter for between these times gives it up.
const PATIENCE_S: (f32, f32) = (5.0, 15.0);
/// Rounding must not put a look off by a round.
const SLACK_S: f64 = 1e-6;

#[derive(Default, Serialize, Deserialize)]
pub struct Watch {
    pub forecast: Forecast,
    next_forecast_s: f64,
    next_look_s: f64,
    /// How many searches a forecast may need; 0 if nobody responds to dangers.
    searches: usize,
    has_news: bool,
    /// Whether another look could change anything, though everybody rests.
    is_restless: bool,
}

impl Watch {
    pub fn over(walkers: &[Walker]) -> Self {
        let responders = walkers.iter().filter(|walker| walker.response != Response::None);
        let mut needs = BTreeSet::new();
        needs.extend(responders.flat_map(|walker| [Ok(walker.exit), Err(walker.response as u8)]));
        Self { searches: needs.len(), ..Self::default() }
    }

    /// For when the warnings have changed.
    pub fn expect_news(&mut self) {
        self.has_news = self.searches > 0;
    }

    /// For when the ways have changed.
    pub fn look_again(&mut self) {
        self.is_restless |= !self.forecast.reports.is_empty();
    }

    pub fn next_stir_s(&self) -> f64 {
        if self.has_news || self.is_restless { self.next_look_s } else { f64::INFINITY }
    }
}

impl Solver {
    pub fn keep_watch(&mut self, time_s: f64) {
        let State { watch, review, population, sidelined, .. } = &mut self.state;
        let is_idle = self.goals.escapes.is_none() && !watch.has_news;
        if is_idle || time_s + SLACK_S < watch.next_look_s {
            return;
        }
        watch.next_look_s = (time_s + SLACK_S).floor() + 1.0;
        if watch.has_news && time_s + SLACK_S >= watch.next_forecast_s {
            let drift = DRIFT_SHARE * self.wind.velocity(time_s);
            watch.forecast = Forecast { reports: review.reports(), drift };
            self.goals.escapes =
                Escapes::new(&watch.forecast, &self.ground, self.goals.escapes.take());
            let squares = self.goals.escapes.as_ref().map_or(0, |it| it.threats.frame.count());
            let places = watch.searches * (squares + self.ground.mesh.cells().len());
            watch.next_forecast_s =
                time_s + (places as f64 / PLACES_A_SECOND).min(LONGEST_INTERVAL_S);
            watch.has_news = false;
        }
        let Some(escapes) = &self.goals.escapes else {
            watch.is_restless = false;
            let caught = sidelined.caught.values_mut().map(|(_, walker)| walker);
            for walker in population.lying.values_mut().chain(caught) {
                calm_down(walker, self.model.breed(walker));
            }
            return population.revise(|walker| calm_down(walker, self.model.breed(walker)));
        };
        let senses =
            Senses::new((&self.ground, &escapes.threats), time_s as f32, population.awake());
        let guide = Guide { ground: &self.ground, goals: &self.goals, escapes };
        let mut reports = watch.forecast.reports.iter();
        let may_drift = reports.any(|report| time_s < report.heard_s + WARNING_PATIENCE_S);
        watch.is_restless = may_drift || population.awake().next().is_some();
        population.revise(|walker| {
            let (before, breed) = (walker.alarm, self.model.breed(walker));
            let alarm = match before {
                Alarm::Unaware if walker.response != Response::None && senses.alarm(walker) => {
                    Alarm::Startled((breed.reaction_s * (0.5 + walker.quirk())).round() as u8)
                }
                Alarm::Unaware => return false,
                Alarm::Startled(left_s) => Alarm::Startled(left_s - 1),
                _ => guide.decide(walker, breed),
            };
            let alarm =
                if alarm == Alarm::Startled(0) { guide.decide(walker, breed) } else { alarm };
            watch.is_restless |= alarm != before;
            walker.sound(alarm, time_s)
        });
    }
}

fn calm_down(walker: &mut Walker, breed: &Breed) -> bool {
    if walker.alarm != Alarm::Unaware {
        walker.response = breed.response;
    }
    walker.sound(Alarm::Unaware, 0.0)
}

impl Guide<'_> {
    fn decide(&self, walker: &mut Walker, breed: &Breed) -> Alarm {
        let Some(place) = self.place_of(walker) else { return Alarm::Waiting };
        let is_sheltered = walker.response != Response::Flee
            && self.escapes.threats.is_in_shelter(self.ground, walker.cell);
        let flight = (!is_sheltered).then(|| self.flight(walker.response).legs[place as usize]);
        let unavoidable =
            flight.filter(|_| walker.response != Response::Shelter).map_or(0.0, |leg| leg.exposure);
        // Whoever is on the way is slower to turn back, or a cloud that wavers would make them dither.
        let bearable_m = if walker.alarm == Alarm::Leaving { 2.0 * BEARABLE_M } else { BEARABLE_M };
        let bearable = unavoidable + bearable_m * toll_of(LEAST_DANGER);
        if !breed.stays && self.way_out(walker.exit).legs[place as usize].exposure <= bearable {
            walker.task = Task::Leave;
            return Alarm::Leaving;
        }
        match (flight, walker.alarm) {
            (None, Alarm::Startled(_) | Alarm::Unaware) if !is_at_door(self.ground, walker) => {
                Alarm::Waiting
            }
            (None, Alarm::Waiting) => Alarm::Waiting,
            (None, _) => Alarm::Entering,
            (Some(leg), _) if leg.next == place || self.is_far_enough(walker) => Alarm::Waiting,
            (Some(leg), Alarm::Fleeing(held_s)) => {
                Alarm::Fleeing(self.queue(walker, leg.end, held_s))
            }
            (Some(_), _) => Alarm::Fleeing(0),
        }
    }

    fn is_far_enough(&self, walker: &Walker) -> bool {
        let margin_m = MARGIN_M.0.lerp(MARGIN_M.1, walker.berth_share);
        let margin_m = if walker.alarm == Alarm::Waiting { margin_m / 2.0 } else { margin_m };
        let threats = &self.escapes.threats;
        walker.response != Response::Shelter
            && walker.density < CROWDED_DENSITY
            && threats.at(walker.position).clearance_m >= margin_m
            && threats.indoors(self.ground, walker.cell).is_none_or(|indoors| indoors.is_shelter)
    }

    /// Returns how long it has now been held up on the way to a shelter at `end`.
    fn queue(&self, walker: &mut Walker, end: u32, held_s: u8) -> u8 {
        let is_held = walker.density >= CROWDED_DENSITY
            && walker.velocity.dot(walker.heading) < 0.25 * walker.speed
            && self.ground.floor(walker.cell).building.is_none()
            && self
                .escapes
                .threats
                .is_in_shelter(self.ground, self.lattice().places[end as usize].cell);
        if f32::from(held_s) > PATIENCE_S.0.lerp(PATIENCE_S.1, walker.quirk()) {
            (walker.response, walker.slack.heading_m) = (Response::Flee, 0.0);
        }
        if is_held { held_s.saturating_add(1) } else { held_s.saturating_sub(1) }
    }
}
