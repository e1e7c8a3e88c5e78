//! Where a source's puffs are at each age, how wide they are, and how closely they must follow.

use super::puff::Puff;
use super::source::Source;
use crate::Transport;
use glam::DVec2;
use std::{iter, ops::Range};

/// The most puffs that stand for one band while the wind moves it sideways.
const MAX_SWEEP: f64 = 64.0;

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
}

impl<'a> Flight<'a> {
    pub fn new(source: &'a Source, air: Transport<'a>) -> Self {
        Self { source, air }
    }

    pub fn puff(self, released_kg: f64, born_s: f64, age_s: f64) -> Puff {
        let (course, mass_kg) =
            (&self.source.course, released_kg * self.air.matter.left_after(age_s));
        let (run, path_m) = self.air.atmosphere.wind.run(born_s, born_s + age_s);
        course.puff(course.at(|station| station.path_m, path_m), run, mass_kg)
    }

    /// The widest gap allowed between neighbouring puffs of this age, in metres of measured wind.
    fn spacing_m(self, age_s: f64, detail: Detail) -> f64 {
        let station = self.source.course.at(|station| station.age_s, age_s);
        let width_m = (station.sigma_m * station.sigma_m + detail.blur_m * detail.blur_m).sqrt();
        detail.spacing_sigmas * width_m / station.pace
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
            let speed = |age_s| {
                wind.speed(born_s(age_s) + if self.source.is_sudden() { age_s } else { 0.0 })
            };
            let spacing_m = self.spacing_m(age_s, detail);
            let fastest = speed(age_s).max(speed(age_s + spacing_m / speed(age_s)));
            let even_decay_s = (self.air.matter.half_life_s / 4.0).max(age_s / 20.0);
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
        let leeway_m = self.spacing_m(age_s, detail) / 4.0;
        let last = self.drift(age_s, times_s.end);
        let looks = iter::successors(Some(times_s.start), |time_s| Some(time_s + LOOK_EVERY_S));
        let mut looks = looks.take_while(|&time_s| time_s < times_s.end);
        looks.all(|time_s| self.drift(age_s, time_s).distance(last) < leeway_m)
    }

    /// How many puffs it takes to follow the place of one age, which moves if the wind changes.
    pub fn sweep(self, age_s: f64, times_s: &Range<f64>, detail: Detail) -> f64 {
        let drift = |time_s| self.drift(age_s, time_s);
        let [first, mid, last] = [times_s.start, middle(times_s), times_s.end].map(drift);
        let spacing_m = self.spacing_m(age_s, detail);
        // Half the usual gap, because nothing evens out the ends of the sweep.
        (2.0 * (first.distance(mid) + mid.distance(last)) / spacing_m).ceil().clamp(1.0, MAX_SWEEP)
    }
}

pub fn middle(range: &Range<f64>) -> f64 {
    range.start.midpoint(range.end)
}
