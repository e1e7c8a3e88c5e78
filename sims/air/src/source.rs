//! Turns what a source has let out into puffs.
//!
//! The wind is the same all over the map, so a puff's place and size follow from when it was let
//! out, and a source need only keep its [`History`]. All that it let out within a band of ages is
//! one puff. The bands widen as puffs grow, so puffs always overlap, their number grows only with
//! the logarithm of the plume's length, and a steady plume gives the same puffs in every cycle.

use crate::flight::{Detail, Flight, Transport, middle};
use crate::history::History;
use crate::puff::Puff;
use glam::DVec3;
use rescuesim_sim_sdk::Emission;
use serde::{Deserialize, Serialize};
use std::{mem, ops::Range};

/// The puff that holds one band of ages at one moment.
pub struct Band {
    /// When the last of it was let out.
    pub until_s: f64,
    /// Before any decay.
    pub released_kg: f64,
    pub puff: Puff,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub position: DVec3,
    pub radius_m: f64,
    pub sudden: bool,
    pub history: History,
}

impl Source {
    pub fn of(emission: &Emission) -> Self {
        Self {
            position: emission.position.as_dvec3(),
            radius_m: emission.radius_m.into(),
            sudden: emission.duration_s == 0.0,
            history: History::default(),
        }
    }

    /// Equal for sources that can share a history, which sudden ones never do.
    pub fn place(&self) -> ([u64; 3], u64, bool) {
        (self.position.to_array().map(f64::to_bits), self.radius_m.to_bits(), self.sudden)
    }

    pub fn can_go_on_at(&self, time_s: f64) -> bool {
        !self.sudden && self.history.ends_by(time_s)
    }

    /// The age up to which the plume stays the same all through `times_s`.
    pub fn steady_age_s(&self, times_s: &Range<f64>, air: Transport, detail: Detail) -> f64 {
        let since_s = self.history.even_since(times_s.end).filter(|_| !self.sudden);
        let oldest_s = since_s.map_or(0.0, |since_s| times_s.start - since_s);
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
            ..(times_s.end - released_s.start).min(ages_s.end);
        let length_s = times_s.end - times_s.start;
        if self.sudden {
            // The one puff, wherever it passes. Nothing evens out its ends, so the steps are finer.
            let detail = Detail { spacing_sigmas: detail.spacing_sigmas / 3.0, ..detail };
            let batch = self.history.between(released_s.clone());
            let ages_s = (times_s.start - released_s.start).max(0.0)..ages_s.end;
            let legs = flight.bands(ages_s, detail, |_| released_s.start);
            let on_leg = |leg: Range<f64>| {
                let share = (leg.end - leg.start) / length_s;
                flight.puff(batch.times(share), released_s.start, middle(&leg))
            };
            return legs.map(on_leg).collect();
        }
        let bands = flight.bands(ages_s, detail, |age_s| middle(times_s) - age_s);
        let swept = bands.flat_map(|band| {
            let (age_s, count) = (middle(&band), flight.sweep(middle(&band), times_s, detail));
            (0..count as u32).map(move |index| {
                let from_s = times_s.start + length_s * f64::from(index) / count;
                let part_s = from_s..from_s + length_s / count;
                let batch = self.history.mean_aged(&band, &part_s).times(1.0 / count);
                flight.puff(batch, middle(&part_s) - age_s, age_s)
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
            let (batch, born_s) = (self.history.between(times_s.clone()), middle(&times_s));
            let puff = flight.puff(batch, born_s, (now_s - born_s).max(0.0));
            Band { until_s: times_s.end, released_kg: batch.mass_kg, puff }
        };
        if self.sudden {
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
        let begun = self.sudden && self.history.times_s().is_some_and(|times| times.start < now_s);
        if begun { 0.0 } else { self.history.between(now_s..f64::INFINITY).mass_kg }
    }
}
