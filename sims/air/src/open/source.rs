//! Turns what a source has let out into puffs.
//!
//! All that a source lets out follows one [`Course`], so it need only keep its [`History`]. What
//! it let out within a band of ages is one puff. The bands widen as puffs grow, so puffs always
//! overlap, their number grows only with the logarithm of the plume's length, and a steady plume
//! gives the same puffs in every cycle.

use super::buoyancy::weightiness;
use super::course::Course;
use super::flight::{Detail, Flight, middle};
use super::history::History;
use super::parcel::amount_of;
use super::puff::Puff;
use crate::Transport;
use rescuesim_sim_sdk::Emission;
use serde::{Deserialize, Serialize};
use std::{mem, ops::Range};

/// While the weather changes, a course serves for this long.
const LEG_S: f64 = 20.0;
/// By what share an emission may differ from the first of its source. A plume's rise follows
/// about the square root of its heat.
const LIKENESS: f64 = 0.1;
const HEAT_LIKENESS: f64 = 0.2;

/// The puff that holds one band of ages at one moment.
pub struct Band {
    /// Before any decay.
    pub released_kg: f64,
    pub puff: Puff,
}

/// Emissions from one place that are alike enough to share a course.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub first: Emission,
    pub course: Course,
    pub history: History,
    /// What is let out later would meet other weather.
    open_until_s: f64,
}

impl Source {
    pub fn new(first: &Emission, from_s: f64, air: Transport) -> Self {
        let lasts_s = f64::from(first.duration_s);
        let born_s = from_s + if lasts_s > 0.0 { lasts_s.max(LEG_S) / 2.0 } else { 0.0 };
        let course = Course::new(first, born_s, air);
        let open_until_s = air.atmosphere.steady_until_s(from_s) - course.end_s();
        let open_until_s = open_until_s.max(from_s + LEG_S - 1e-3);
        Self { first: *first, course, history: History::default(), open_until_s }
    }

    pub fn is_sudden(&self) -> bool {
        self.first.duration_s == 0.0
    }

    /// For an emission from the same place.
    pub fn can_go_on_with(&self, next: &Emission, from_s: f64, air: Transport) -> bool {
        let is_like = |of: &dyn Fn(&Emission) -> f64, share: f64| {
            (of(next) - of(&self.first)).abs() <= share * of(&self.first)
        };
        let is_weightless = |emission| weightiness(emission, air) == 0.0;
        !self.is_sudden()
            && next.duration_s > 0.0
            && from_s < self.open_until_s
            && self.history.ends_by(from_s)
            && next.vented == self.first.vented
            && is_like(&|emission| emission.heat_w.into(), HEAT_LIKENESS)
            && is_like(&|emission| emission.radius_m.into(), LIKENESS)
            && is_like(&|emission| emission.temperature_k.into(), LIKENESS / 4.0)
            && is_like(&|emission| emission.liquid_fraction.into(), LIKENESS)
            && (is_like(&amount_of, LIKENESS) || is_weightless(next) && is_weightless(&self.first))
    }

    /// The age up to which the plume stays the same all through `times_s`.
    pub fn steady_age_s(&self, times_s: &Range<f64>, air: Transport, detail: Detail) -> f64 {
        let since_s = self.history.even_since(times_s.end).filter(|_| !self.is_sudden());
        let oldest_s =
            since_s.map_or(0.0, |since_s| times_s.start - since_s).min(self.course.end_s());
        let flight = Flight::new(self, air);
        let bands = flight.bands(0.0..oldest_s, detail, |age_s| middle(times_s) - age_s);
        let is_steady =
            |band: &Range<f64>| band.end < oldest_s && flight.stays(middle(band), times_s, detail);
        bands.take_while(is_steady).last().map_or(0.0, |band| band.end)
    }

    /// Puffs that add up to the mean concentration over `times_s` of what has one of `ages_s`.
    pub fn mean_puffs(
        &self,
        times_s: &Range<f64>,
        ages_s: Range<f64>,
        air: Transport,
        detail: Detail,
    ) -> Vec<Puff> {
        let Some(released_s) = self.history.times_s() else { return Vec::new() };
        let flight = Flight::new(self, air);
        let ages_s = (times_s.start - released_s.end).max(ages_s.start)
            ..(times_s.end - released_s.start).min(ages_s.end).min(self.course.end_s());
        let length_s = times_s.end - times_s.start;
        if self.is_sudden() {
            // The one puff, wherever it passes. Nothing evens out its ends, so the steps are finer.
            let detail = Detail { spacing_sigmas: detail.spacing_sigmas / 3.0, ..detail };
            let mass_kg = self.history.between(released_s.clone());
            let ages_s = (times_s.start - released_s.start).max(0.0)..ages_s.end;
            let legs = flight.bands(ages_s, detail, |_| released_s.start);
            let on_leg = |leg: Range<f64>| {
                let share = (leg.end - leg.start) / length_s;
                flight.puff(mass_kg * share, released_s.start, middle(&leg))
            };
            return legs.map(on_leg).collect();
        }
        let bands = flight.bands(ages_s, detail, |age_s| middle(times_s) - age_s);
        let swept = bands.flat_map(|band| {
            let (age_s, count) = (middle(&band), flight.sweep(middle(&band), times_s, detail));
            (0..count as u32).map(move |index| {
                let from_s = times_s.start + length_s * f64::from(index) / count;
                let part_s = from_s..from_s + length_s / count;
                let mass_kg = self.history.mean_aged(&band, &part_s) / count;
                flight.puff(mass_kg, middle(&part_s) - age_s, age_s)
            })
        });
        swept.filter(|puff| puff.mass_kg > 0.0).collect()
    }

    /// All that has been let out by `now_s`, youngest first.
    pub fn bands(&self, now_s: f64, air: Transport, detail: Detail) -> Vec<Band> {
        let released_s = self.history.times_s().filter(|times_s| times_s.start < now_s);
        let Some(released_s) = released_s else { return Vec::new() };
        let flight = Flight::new(self, air);
        let band = |times_s: Range<f64>| {
            let (released_kg, born_s) = (self.history.between(times_s.clone()), middle(&times_s));
            let puff = flight.puff(released_kg, born_s, (now_s - born_s).max(0.0));
            Band { released_kg, puff }
        };
        if self.is_sudden() {
            return vec![band(released_s)];
        }
        let ages_s = (now_s - released_s.end).max(0.0)..now_s - released_s.start;
        let mut until_s = released_s.end.min(now_s);
        let bands = flight.bands(ages_s, detail, |age_s| now_s - age_s).map(|ages_s| {
            let from_s = now_s - ages_s.end;
            band(from_s..mem::replace(&mut until_s, from_s))
        });
        bands.collect()
    }

    /// What has been announced but is yet to be let out, kg.
    pub fn mass_after(&self, now_s: f64) -> f64 {
        let begun =
            self.is_sudden() && self.history.times_s().is_some_and(|times| times.start < now_s);
        if begun { 0.0 } else { self.history.between(now_s..f64::INFINITY) }
    }
}
