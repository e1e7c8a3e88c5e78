//! All of one substance that is in the air, and where the rest has gone.

use crate::flight::{Detail, Transport};
use crate::history::Batch;
use crate::puff::Puff;
use crate::source::{Band, Source};
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::geometry::Bounds;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A puff is forgotten once decay has left this share of it.
const LAST_TRACE: f64 = 1e-12;
/// Steady puffs keep their places this long, so that a slow turn sends new tiles only now and then.
const HOLD_S: f64 = 12.0;
const BUDGET_DETAIL: Detail = Detail { spacing_sigmas: 1.25, blur_m: 1.0 };

/// The last three add up to the first.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Budget {
    pub released_kg: f64,
    /// Over the map.
    pub airborne_kg: f64,
    pub decayed_kg: f64,
    pub left_map_kg: f64,
}

impl Budget {
    fn book(&mut self, band: &Band, map: Bounds) {
        let airborne_kg = band.puff.mass_kg * band.puff.share_over(map);
        self.airborne_kg += airborne_kg;
        self.left_map_kg += band.puff.mass_kg - airborne_kg;
        self.decayed_kg += band.released_kg - band.puff.mass_kg;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cloud {
    /// In order of [`Source::place`].
    sources: Vec<Source>,
    /// All that was ever emitted, and the fate of what has been forgotten.
    closed: Budget,
}

impl Cloud {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn add(&mut self, emission: &Emission, cycle_start_s: f64) {
        let batch = Batch { mass_kg: emission.mass_kg.into(), heat_w: emission.heat_w.into() };
        if batch.mass_kg == 0.0 {
            return;
        }
        let (new, from_s) = (Source::of(emission), cycle_start_s + f64::from(emission.start_s));
        let first = self.sources.partition_point(|source| source.place() < new.place());
        let end = self.sources.partition_point(|source| source.place() <= new.place());
        let known = (first..end).find(|&index| self.sources[index].can_go_on_at(from_s));
        let index = known.unwrap_or_else(|| {
            self.sources.insert(end, new);
            end
        });
        self.sources[index].history.push(from_s..from_s + f64::from(emission.duration_s), batch);
        self.closed.released_kg += batch.mass_kg;
    }

    /// Puffs that add up to the mean concentration over `times_s`.
    pub fn mean_puffs(&self, times_s: &Range<f64>, air: Transport, detail: Detail) -> Vec<Puff> {
        let puffs = |source: &Source| source.mean_puffs(times_s, 0.0..f64::INFINITY, air, detail);
        self.sources.iter().flat_map(puffs).collect()
    }

    /// The puffs that stay the same all through `times_s`, then the others for each equal part.
    pub fn steady_and_parts(
        &self,
        times_s: &Range<f64>,
        parts: usize,
        air: Transport,
        detail: Detail,
    ) -> Vec<Vec<Puff>> {
        let length_s = times_s.end - times_s.start;
        let part_s = length_s / parts as f64;
        let mut puffs = vec![Vec::new(); 1 + parts];
        let held_s = (times_s.start / HOLD_S).floor() * HOLD_S;
        for source in &self.sources {
            let age_s = source.steady_age_s(&(held_s..times_s.end), air, detail);
            puffs[0].extend(source.mean_puffs(
                &(held_s..held_s + length_s),
                0.0..age_s,
                air,
                detail,
            ));
            for (index, part) in puffs[1..].iter_mut().enumerate() {
                let from_s = times_s.start + part_s * index as f64;
                let times_s = from_s..from_s + part_s;
                part.extend(source.mean_puffs(&times_s, age_s..f64::INFINITY, air, detail));
            }
        }
        puffs
    }

    /// Forgets what has decayed or has left `watched` for good, and accounts for all the mass.
    pub fn settle(&mut self, now_s: f64, air: Transport, map: Bounds, watched: Bounds) -> Budget {
        let downwind = air.atmosphere.wind.lasting_direction(now_s);
        let is_gone = |band: &Band| {
            band.puff.mass_kg <= LAST_TRACE * band.released_kg
                || downwind.is_some_and(|downwind| band.puff.has_passed(watched, downwind))
        };
        let (mut open, mut to_come_kg) = (Budget::default(), 0.0);
        for source in &mut self.sources {
            source.history.merge(now_s);
            let mut kept = source.bands(now_s, air, BUDGET_DETAIL);
            while let Some(oldest) = kept.pop_if(|band| is_gone(band)) {
                self.closed.book(&oldest, map);
                source.history.forget_before(oldest.until_s);
            }
            kept.iter().for_each(|band| open.book(band, map));
            to_come_kg += source.mass_after(now_s);
        }
        self.sources.retain(|source| source.history.times_s().is_some());
        Budget {
            released_kg: self.closed.released_kg - to_come_kg,
            airborne_kg: open.airborne_kg,
            decayed_kg: self.closed.decayed_kg + open.decayed_kg,
            left_map_kg: self.closed.left_map_kg + open.left_map_kg,
        }
    }
}
