//! Puts a puff into cells, on its own side of every wall.

use super::cells::{CELLS_M, Key, centre, middle_m, thickness_m};
use super::town::Town;
use crate::open::{Arrival, Puff};
use glam::{IVec2, ivec2};
use libm::exp;
use std::{collections::BTreeMap, ops::Range};

const REACH_SIGMAS: f64 = 3.0;
/// A puff is at least this wide and deep, in cells, so that some cell has its middle in it.
const LEAST_CELLS: f64 = 0.4;
/// And at most this wide, which only one for the coarsest nest can be.
const MOST_CELLS: f64 = 16.0;

/// What comes into one nest at one place in a cycle.
pub struct Pour {
    /// For each tile: levels, indices of a plane, and the mg/m3 that a kg adds there.
    pub cells: BTreeMap<Key, Vec<(usize, usize, f32)>>,
    masses_kg: Vec<(Range<f64>, f64)>,
    poured_kg: f64,
}

impl Pour {
    pub fn new(arrival: Arrival, nest: usize, town: &Town) -> Self {
        let shares = shares(&arrival.puff, nest, town);
        let total: f64 = shares.iter().map(|share| share.2).sum();
        let mut cells: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (cell, level, share) in shares {
            let ((key, index), cell_m) = (Key::of(cell), CELLS_M[nest]);
            let mg_m3 = 1e6 * share / total / (cell_m * cell_m * thickness_m(level));
            cells.entry(key).or_default().push((level, index, mg_m3 as f32));
        }
        Self { cells, masses_kg: arrival.masses_kg, poured_kg: 0.0 }
    }

    /// What has come by a time and is not yet poured, kg.
    pub fn due_kg(&self, time_s: f64) -> f64 {
        let come = |(times_s, mass_kg): &(Range<f64>, f64)| {
            let length_s = (times_s.end - times_s.start).max(f64::MIN_POSITIVE);
            mass_kg * ((time_s - times_s.start) / length_s).clamp(0.0, 1.0)
        };
        self.masses_kg.iter().map(come).sum::<f64>() - self.poured_kg
    }

    pub fn take_kg(&mut self, time_s: f64) -> f64 {
        let due_kg = self.due_kg(time_s).max(0.0);
        self.poured_kg += due_kg;
        due_kg
    }
}

/// Open cells and their levels, each with a weight. There is at least one.
fn shares(puff: &Puff, nest: usize, town: &Town) -> Vec<(IVec2, usize, f64)> {
    let (cell_m, levels, point) = (CELLS_M[nest], town.levels(nest), puff.centre.truncate());
    let sigma_m = puff.sigma_m.clamp(LEAST_CELLS * cell_m, MOST_CELLS * cell_m);
    let own_level = (1..levels)
        .filter(|&level| middle_m(level) - thickness_m(level) / 2.0 < puff.centre.z)
        .count();
    let depth_m = puff.depth_m.max(LEAST_CELLS * thickness_m(own_level));
    let deep = Puff { depth_m, lid_m: f64::MAX, ..*puff };
    let by_level: Vec<f64> = (0..levels)
        .map(|level| deep.mass_per_height(middle_m(level)) * thickness_m(level))
        .collect();
    let (own, reach) =
        ((point / cell_m).floor().as_ivec2(), (REACH_SIGMAS * sigma_m / cell_m).ceil() as i32);
    let columns = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| own + ivec2(x, y)));
    let reached = |passes_walls: bool| {
        let mut shares = Vec::new();
        for cell in columns.clone() {
            let middle = centre(cell, cell_m);
            let from = if passes_walls { middle } else { point };
            let bell = exp(-middle.distance_squared(point) / (2.0 * sigma_m * sigma_m));
            let open = usize::from(town.clear_level(from, middle, levels))..levels;
            let found = open.map(|level| (cell, level, bell * by_level[level]));
            shares.extend(found.filter(|share| share.2 > 1e-6));
        }
        Some(shares).filter(|shares| !shares.is_empty())
    };
    let over_the_roof = || {
        let middle = centre(own, cell_m);
        vec![(own, own_level.max(town.clear_level(middle, middle, levels).into()), 1.0)]
    };
    // What a building lets out comes from all round it.
    let is_inside = town.solids.barrier_m(point, point) > puff.centre.z;
    reached(is_inside).or_else(|| reached(true)).unwrap_or_else(over_the_roof)
}
