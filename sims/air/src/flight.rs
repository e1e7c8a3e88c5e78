//! Where a source's puffs are at each age, how wide they are, and how closely they must follow.

use crate::atmosphere::Atmosphere;
use crate::history::Batch;
use crate::puff::Puff;
use crate::source::Source;
use glam::DVec2;
use std::{iter, ops::Range};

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

/// The path of whatever one source lets out.
#[derive(Clone, Copy)]
pub struct Flight<'a> {
    source: &'a Source,
    air: Transport<'a>,
    wind_share: f64,
}

impl<'a> Flight<'a> {
    pub fn new(source: &'a Source, air: Transport<'a>) -> Self {
        Self { source, air, wind_share: air.atmosphere.wind_share(source.position.z) }
    }

    pub fn puff(self, batch: Batch, born_s: f64, age_s: f64) -> Puff {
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
    pub fn bands(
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

    /// Where the puff of one age is at some time, in metres of measured wind.
    fn drift(self, age_s: f64, time_s: f64) -> DVec2 {
        self.air.atmosphere.wind.run(time_s - age_s, time_s).0
    }

    /// Whether the place of one age moves by less than a quarter of the gap between puffs.
    pub fn stays(self, age_s: f64, times_s: &Range<f64>, detail: Detail) -> bool {
        const LOOK_EVERY_S: f64 = 3.0;
        let leeway_m = self.spacing_m(middle(times_s) - age_s, age_s, detail) / 4.0;
        let last = self.drift(age_s, times_s.end);
        let looks = iter::successors(Some(times_s.start), |time_s| Some(time_s + LOOK_EVERY_S));
        let mut looks = looks.take_while(|&time_s| time_s < times_s.end);
        looks.all(|time_s| self.drift(age_s, time_s).distance(last) < leeway_m)
    }

    /// How many puffs it takes to follow the place of one age, which moves if the wind changes.
    pub fn sweep(self, age_s: f64, times_s: &Range<f64>, detail: Detail) -> f64 {
        let drift = |time_s| self.drift(age_s, time_s);
        let [first, mid, last] = [times_s.start, middle(times_s), times_s.end].map(drift);
        let spacing_m = self.spacing_m(middle(times_s) - age_s, age_s, detail);
        // Half the usual gap, because nothing evens out the ends of the sweep.
        (2.0 * (first.distance(mid) + mid.distance(last)) / spacing_m).ceil().clamp(1.0, MAX_SWEEP)
    }
}

pub fn middle(range: &Range<f64>) -> f64 {
    range.start.midpoint(range.end)
}
