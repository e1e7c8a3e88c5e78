//! Turns what a source has let out into puffs.
//!
//! The wind is the same all over the map, so a puff's place and size follow from when it was let
//! out, and a source need only keep its [`History`]. All that it let out within a band of ages is
//! one puff. The bands widen as puffs grow, so puffs always overlap, their number grows only with
//! the logarithm of the plume's length, and a steady plume gives the same puffs in every cycle.

use crate::atmosphere::Atmosphere;
use crate::history::{Batch, History};
use crate::puff::Puff;
use glam::DVec3;
use rescuesim_sim_sdk::Emission;
use serde::{Deserialize, Serialize};
use std::{iter, mem, ops::Range};

const LEAST_SIGMA_M: f64 = 0.1;
/// The most puffs that stand for one band while the wind moves it sideways.
const MAX_SWEEP: f64 = 64.0;

/// What moves and thins the puffs of one substance.
#[derive(Clone, Copy)]
pub struct Transport<'a> {
    pub atmosphere: &'a Atmosphere,
    /// Infinite for a substance that lasts.
    pub half_life_s: f64,
}

/// How finely to cut a cloud into puffs.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Between neighbours. Up to 1.25 a row of Gaussians ripples by less than a ten-thousandth.
    pub spacing_sigmas: f64,
    /// The sigma that the reader adds to every puff.
    pub blur_m: f64,
}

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
    position: DVec3,
    radius_m: f64,
    sudden: bool,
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

    /// Puffs that add up to the mean concentration over `times_s`.
    pub fn mean_puffs(&self, times_s: &Range<f64>, air: Transport, detail: Detail) -> Vec<Puff> {
        let Some(released_s) = self.history.times_s() else { return Vec::new() };
        let flight = Flight::new(self, air);
        let ages_s = (times_s.start - released_s.end).max(0.0)..times_s.end - released_s.start;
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

/// The path of whatever one source lets out.
#[derive(Clone, Copy)]
struct Flight<'a> {
    source: &'a Source,
    air: Transport<'a>,
    wind_share: f64,
}

impl<'a> Flight<'a> {
    fn new(source: &'a Source, air: Transport<'a>) -> Self {
        Self { source, air, wind_share: air.atmosphere.wind_share(source.position.z) }
    }

    fn puff(self, batch: Batch, born_s: f64, age_s: f64) -> Puff {
        let (source, atmosphere) = (self.source, self.air.atmosphere);
        let (drift, path_m) = atmosphere.wind.run(born_s, born_s + age_s);
        let (drift, travel_m) = (drift * self.wind_share, path_m * self.wind_share);
        let speed = atmosphere.wind.speed(born_s) * self.wind_share;
        let lid_m = atmosphere.mixing_height_m.max(source.position.z);
        let rise_m =
            atmosphere.rise_m(batch.heat_w, travel_m, speed).min(lid_m - source.position.z);
        let [sigma_m, sigma_z_m] = self.sigmas(travel_m).map(|sigma| {
            // A rising plume stirs itself (Pasquill 1976).
            let stirred = rise_m / 3.5;
            (sigma * sigma + stirred * stirred).sqrt()
        });
        let mass_kg = batch.mass_kg * libm::exp2(-age_s / self.air.half_life_s);
        Puff { mass_kg, centre: source.position + drift.extend(rise_m), sigma_m, sigma_z_m, lid_m }
    }

    fn sigmas(self, travel_m: f64) -> [f64; 2] {
        let sigmas = match self.source.sudden {
            true => self.air.atmosphere.puff_sigmas(travel_m),
            false => self.air.atmosphere.plume_sigmas(travel_m),
        };
        sigmas.map(|sigma| sigma.max(self.source.radius_m / 2.0).max(LEAST_SIGMA_M))
    }

    /// The widest gap allowed between neighbouring puffs of this age, in metres of measured wind.
    fn spacing_m(self, born_s: f64, age_s: f64, detail: Detail) -> f64 {
        let (_, path_m) = self.air.atmosphere.wind.run(born_s, born_s + age_s);
        let [sigma_m, _] = self.sigmas(path_m * self.wind_share);
        let width_m = (sigma_m * sigma_m + detail.blur_m * detail.blur_m).sqrt();
        detail.spacing_sigmas * width_m / self.wind_share
    }

    /// Cuts a range of ages into bands. `born_s` says when the puff of an age was let out.
    fn bands(
        self,
        ages_s: Range<f64>,
        detail: Detail,
        born_s: impl Fn(f64) -> f64,
    ) -> impl Iterator<Item = Range<f64>> {
        let wind = &self.air.atmosphere.wind;
        let band_from = move |age_s: f64| {
            // One puff moves with the wind of now; a plume is drawn out by the wind at its birth.
            let speed =
                |age_s| wind.speed(born_s(age_s) + if self.source.sudden { age_s } else { 0.0 });
            let spacing_m = self.spacing_m(born_s(age_s), age_s, detail);
            let fastest = speed(age_s).max(speed(age_s + spacing_m / speed(age_s)));
            let even_decay_s = (self.air.half_life_s / 4.0).max(age_s / 20.0);
            let width_s = (spacing_m / fastest).min(even_decay_s);
            (age_s < ages_s.end).then(|| age_s..(age_s + width_s).min(ages_s.end))
        };
        iter::successors(band_from(ages_s.start), move |band| band_from(band.end))
    }

    /// How many puffs it takes to follow the place of one age, which moves if the wind changes.
    fn sweep(self, age_s: f64, times_s: &Range<f64>, detail: Detail) -> f64 {
        let drift = |time_s: f64| self.air.atmosphere.wind.run(time_s - age_s, time_s).0;
        let [first, mid, last] = [times_s.start, middle(times_s), times_s.end].map(drift);
        let spacing_m = self.spacing_m(middle(times_s) - age_s, age_s, detail);
        // Half the usual gap, because nothing evens out the ends of the sweep.
        (2.0 * (first.distance(mid) + mid.distance(last)) / spacing_m).ceil().clamp(1.0, MAX_SWEEP)
    }
}

fn middle(range: &Range<f64>) -> f64 {
    range.start.midpoint(range.end)
}
