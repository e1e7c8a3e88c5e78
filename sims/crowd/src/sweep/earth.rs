//! Where moving earth is, as the contribution `sweep` has told ahead.

use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::proto::Contribution;
use rescuesim_sim_sdk::world::standard::SWEEP;
use rescuesim_sim_sdk::{Row, Sweep};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Earth {
    /// The latest first.
    coming: Vec<Spell>,
    present: Vec<Spell>,
}

#[derive(Serialize, Deserialize)]
struct Spell {
    /// At least one, in order of [`cell_of`]. They differ in neither their times nor their side.
    squares: Vec<Sweep>,
    corners: [DVec2; 2],
}

impl Earth {
    pub fn expect(&mut self, contributions: &[Contribution]) {
        let batches = contributions.iter().filter(|batch| batch.name == SWEEP);
        let kind = |row: &Sweep| (row.square.from_s, row.until_s, row.square.side_m);
        for rows in batches.map(Sweep::all_in) {
            self.coming.extend(rows.chunk_by(|a, b| kind(a) == kind(b)).map(Spell::new));
        }
        self.coming.sort_by(|a, b| b.begins_s().total_cmp(&a.begins_s()));
    }

    /// When a spell next begins or ends.
    pub fn next_change_s(&self) -> f64 {
        let next_s = self.coming.last().map_or(f64::INFINITY, Spell::begins_s);
        self.present.iter().map(Spell::ends_s).fold(next_s, f64::min)
    }

    pub fn move_on_to(&mut self, time_s: f64) {
        let first_due = self.coming.partition_point(|spell| spell.begins_s() > time_s);
        self.present.extend(self.coming.drain(first_due..));
        self.present.retain(|spell| spell.ends_s() > time_s);
    }

    pub fn is_absent(&self) -> bool {
        self.present.is_empty()
    }

    /// Where slides overlap, the one that carries the most.
    #[inline]
    pub fn at(&self, point: DVec2) -> Option<&Sweep> {
        let found = self.present.iter().filter_map(|spell| spell.at(point));
        found.max_by(|a, b| flux(a).total_cmp(&flux(b)))
    }
}

/// m2/s.
pub fn flux(earth: &Sweep) -> f32 {
    earth.thickness_m * earth.velocity.length()
}

impl Spell {
    fn new(rows: &[Sweep]) -> Self {
        let (mut squares, side_m) = (rows.to_vec(), rows[0].square.side_m);
        squares.sort_by_cached_key(|row| cell_of(row.square.middle, side_m));
        let middles = Bounds::around(rows.iter().map(|row| row.square.middle.as_dvec2()));
        let Bounds { min, max } = middles.grown(side_m.into());
        Self { squares, corners: [min, max] }
    }

    fn begins_s(&self) -> f64 {
        self.squares[0].square.from_s.into()
    }

    fn ends_s(&self) -> f64 {
        self.squares[0].until_s.into()
    }

    #[inline]
    fn at(&self, point: DVec2) -> Option<&Sweep> {
        let ([min, max], side_m) = (self.corners, self.squares[0].square.side_m);
        let cell = Bounds { min, max }.contains(point).then(|| cell_of(point.as_vec2(), side_m))?;
        let found =
            self.squares.binary_search_by_key(&cell, |it| cell_of(it.square.middle, side_m));
        found.ok().map(|index| &self.squares[index])
    }
}

fn cell_of(point: Vec2, side_m: f32) -> [i32; 2] {
    (point / side_m).floor().as_ivec2().to_array()
}
