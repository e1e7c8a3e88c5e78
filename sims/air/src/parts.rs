//! Cuts a cycle's emissions into its parts, and puts the parts' results together again.

use crate::open::Puff;
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::world::Tiles;
use std::collections::BTreeMap;
use std::ops::Range;

/// One of some equal parts of a cycle.
pub struct Part {
    /// Of the run.
    pub times_s: Range<f64>,
    /// After the start of the cycle. The last part has no end, as an emission may outlast its cycle.
    offsets_s: Range<f64>,
}

impl Part {
    pub fn all_of(start_s: f64, cycle_s: f64, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |index| {
            let [from_s, to_s] = [index, index + 1].map(|end| cycle_s * end as f64 / count as f64);
            let offsets_s = from_s..if index + 1 < count { to_s } else { f64::INFINITY };
            Self { times_s: start_s + from_s..start_s + to_s, offsets_s }
        })
    }

    pub fn is_last(&self) -> bool {
        self.offsets_s.end.is_infinite()
    }

    pub fn length_s(&self) -> f64 {
        self.times_s.end - self.times_s.start
    }

    /// What falls within it, timed from its own start.
    pub fn share_of(&self, emission: &Emission) -> Option<Emission> {
        let (start_s, duration_s) = (f64::from(emission.start_s), f64::from(emission.duration_s));
        let from_s = start_s.max(self.offsets_s.start);
        let lasts_s = (start_s + duration_s).min(self.offsets_s.end) - from_s;
        let share = match duration_s {
            0.0 => self.offsets_s.contains(&start_s).then_some(1.0)?,
            _ => (lasts_s > 0.0).then_some(lasts_s / duration_s)?,
        };
        Some(Emission {
            mass_kg: (f64::from(emission.mass_kg) * share) as f32,
            start_s: (from_s - self.offsets_s.start) as f32,
            duration_s: lasts_s as f32,
            ..*emission
        })
    }
}

/// Adds tiles, times a share of the cycle, to the mean over it.
pub fn add_share(mean: &mut Tiles, tiles: &Tiles, share: f32) {
    for (&key, tile) in tiles {
        let sums = mean.entry(key).or_default().as_flattened_mut();
        sums.iter_mut().zip(tile.as_flattened()).for_each(|(sum, value)| *sum += share * value);
    }
}

/// Of each part's steady and other puffs: first those that are steady in all parts, which are drawn
/// only once, then what is left for each part.
pub fn sift_steady(parts: Vec<[Vec<Puff>; 2]>) -> Vec<Vec<Puff>> {
    // Two leaks at one place have equal puffs.
    let mut counts = BTreeMap::new();
    for (index, [steady, _]) in parts.iter().enumerate() {
        for puff in steady {
            counts.entry(likeness(puff)).or_insert_with(|| vec![0_u32; parts.len()])[index] += 1;
        }
    }
    counts.retain(|_, in_parts| in_parts.iter().all(|&count| count == in_parts[0]));
    let mut sifted = vec![Vec::new()];
    for [steady, mut rest] in parts {
        let is_shared = |puff: &Puff| counts.contains_key(&likeness(puff));
        let (shared, own): (Vec<_>, Vec<_>) = steady.into_iter().partition(is_shared);
        rest.extend(own);
        sifted[0] = shared;
        sifted.push(rest);
    }
    sifted
}

/// The same for puffs that differ only by rounding.
fn likeness(puff: &Puff) -> [u32; 7] {
    let [x, y, z] = puff.centre.to_array();
    [x, y, z, puff.mass_kg, puff.sigma_m, puff.depth_m, puff.lid_m].map(|it| (it as f32).to_bits())
}
