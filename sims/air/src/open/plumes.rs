//! All of one substance that is in the open air.

use super::course::Landfall;
use super::flight::Detail;
use super::puff::Puff;
use super::source::Source;
use crate::Transport;
use crate::budget::Budget;
use rescuesim_sim_sdk::Emission;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Steady puffs keep their places this long, so that a slow turn sends new tiles only now and then.
const HOLD_S: f64 = 12.0;
const BUDGET_DETAIL: Detail = Detail { spacing_sigmas: 1.25, blur_m: 1.0 };

/// What comes among buildings at one place in a cycle.
pub struct Arrival {
    /// Of 1 kg.
    pub puff: Puff,
    /// What a kg of it adds to the mass of the air, kg.
    pub excess: f64,
    /// Stretches of time, each with the mass that comes evenly within it.
    pub masses_kg: Vec<(Range<f64>, f64)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plumes {
    /// In order of [`place`], and then of time.
    sources: Vec<Source>,
    /// The fate of what has been forgotten.
    closed: Budget,
}

impl Plumes {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn add(&mut self, emission: &Emission, start_s: f64, air: Transport) {
        if emission.mass_kg == 0.0 {
            return;
        }
        let from_s = start_s + f64::from(emission.start_s);
        let first = self.sources.partition_point(|source| place(&source.first) < place(emission));
        let end = self.sources.partition_point(|source| place(&source.first) <= place(emission));
        let known =
            (first..end).rfind(|&at| self.sources[at].can_go_on_with(emission, from_s, air));
        let index = known.unwrap_or_else(|| {
            self.sources.insert(end, Source::new(emission, from_s, air));
            end
        });
        let times_s = from_s..from_s + f64::from(emission.duration_s);
        self.sources[index].history.push(times_s, emission.mass_kg.into());
    }

    /// Puffs that add up to the mean concentration over `times_s`.
    pub fn mean_puffs(&self, times_s: &Range<f64>, air: Transport, detail: Detail) -> Vec<Puff> {
        let puffs = |source: &Source| source.mean_puffs(times_s, 0.0..f64::INFINITY, air, detail);
        self.sources.iter().flat_map(puffs).collect()
    }

    /// The puffs that stay the same all through `times_s`, and the others.
    pub fn steady_and_rest(
        &self,
        times_s: &Range<f64>,
        air: Transport,
        detail: Detail,
    ) -> [Vec<Puff>; 2] {
        let [mut steady, mut rest] = [Vec::new(), Vec::new()];
        let held_s = (times_s.start / HOLD_S).floor() * HOLD_S;
        let then_s = held_s..held_s + (times_s.end - times_s.start);
        for source in &self.sources {
            let age_s = source.steady_age_s(&(held_s..times_s.end), air, detail);
            steady.extend(source.mean_puffs(&then_s, 0.0..age_s, air, detail));
            rest.extend(source.mean_puffs(times_s, age_s..f64::INFINITY, air, detail));
        }
        [steady, rest]
    }

    /// Forgets what has come to the end of its course, and returns the part of it that has landed.
    pub fn retire(&mut self, now_s: f64, air: Transport) -> Vec<Arrival> {
        let mut arrivals = Vec::new();
        for source in &mut self.sources {
            let age_s = source.course.end_s();
            let left = air.matter.left_after(age_s);
            let mut masses_kg = Vec::new();
            for (times_s, mass_kg) in source.history.before(now_s - age_s) {
                self.closed.decayed_kg += mass_kg * (1.0 - left);
                masses_kg.push((times_s.start + age_s..times_s.end + age_s, mass_kg * left));
            }
            match source.course.landfall {
                _ if masses_kg.is_empty() => {}
                Some(Landfall { puff, excess }) => {
                    arrivals.push(Arrival { puff, excess, masses_kg })
                }
                None => self.closed.left_map_kg += masses_kg.iter().map(|lot| lot.1).sum::<f64>(),
            }
            source.history.forget_before(now_s - age_s);
            source.history.merge(now_s);
        }
        self.sources.retain(|source| source.history.times_s().is_some());
        arrivals
    }

    /// Its `released_kg` is minus what has been announced but is yet to be let out.
    pub fn budget(&self, now_s: f64, air: Transport) -> Budget {
        let mut budget = self.closed;
        for source in &self.sources {
            for band in source.bands(now_s, air, BUDGET_DETAIL) {
                let airborne_kg = band.puff.mass_kg * band.puff.share_over(air.terrain.map);
                budget.airborne_kg += airborne_kg;
                budget.left_map_kg += band.puff.mass_kg - airborne_kg;
                budget.decayed_kg += band.released_kg - band.puff.mass_kg;
            }
            budget.released_kg -= source.mass_after(now_s);
        }
        budget
    }
}

fn place(emission: &Emission) -> [u32; 3] {
    emission.position.to_array().map(f32::to_bits)
}
