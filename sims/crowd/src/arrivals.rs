//! Bodies that are yet to appear.

use crate::ground::Ground;
use crate::throng::Throng;
use crate::walker::{BODY_RADIUS_M, Walker};
use glam::{DVec2, dvec2};
use rescuesim_sph::{Grid, Key};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What a newcomer needs between itself and everybody else.
const ROOM_M: f64 = 0.45;
/// It appears on its spot, or on one of a few rings round it.
const RING_SPACING_M: f64 = 0.25;
const RINGS: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Arrivals {
    /// With the time at which each is due, the latest first. `sets_off_s` counts from appearing,
    /// and `cell` is one of the mesh without obstacles.
    waiting: Vec<(f32, Walker)>,
}

impl Arrivals {
    pub fn new(mut waiting: Vec<(f32, Walker)>) -> Self {
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.row.cmp(&a.1.row)));
        Self { waiting }
    }

    pub fn next_due_s(&self) -> f64 {
        self.waiting.last().map_or(f64::INFINITY, |&(due_s, _)| f64::from(due_s))
    }

    fn first_due_by(&self, time_s: f64) -> usize {
        self.waiting.partition_point(|&(due_s, _)| f64::from(due_s) > time_s)
    }

    pub fn due_by(&self, time_s: f64) -> impl Iterator<Item = &Walker> {
        self.waiting[self.first_due_by(time_s)..].iter().map(|(_, walker)| walker)
    }

    /// Those who are due and find room among the sorted `walkers`, in turn.
    pub fn admit(
        &mut self,
        time_s: f64,
        ground: &Ground,
        throng: &Throng,
        walkers: &[Walker],
    ) -> Vec<Walker> {
        let (grid, mut admitted) = (Grid::new(ROOM_M), Vec::new());
        let (mut newcomers, mut full) = (BTreeMap::<Key, Vec<DVec2>>::new(), BTreeSet::new());
        let due = self.waiting.split_off(self.first_due_by(time_s));
        let not_due = self.waiting.len();
        for (due_s, mut walker) in due.into_iter().rev() {
            let (spot, level) = (walker.position, walker.level);
            let is_free = |point: DVec2| {
                let key = grid.key(point, level);
                let new = key.rows_around(key).into_iter().flat_map(|row| newcomers.range(row));
                let old = throng.around(point, level).map(|slot| &walkers[slot].position);
                let mut others = new.flat_map(|(_, points)| points).chain(old);
                others.all(|other| other.distance_squared(point) >= ROOM_M * ROOM_M)
            };
            let stand_at = |offset: DVec2| {
                let (cell, from) = ground.footing(spot, ground.clear_mesh.area_of(walker.cell))?;
                let walk = ground.mesh.walk(cell, from, spot + offset);
                let least_m = f64::from(BODY_RADIUS_M);
                let is_clear =
                    ground.mesh.wall_clearance(walk.cell, walk.point, least_m) >= least_m;
                (offset == DVec2::ZERO || is_clear).then_some(walk)
            };
            // A long queue for one spot costs one search.
            let name = (level, spot.to_array().map(f64::to_bits));
            let offsets = offsets().take_while(|_| !full.contains(&name));
            let Some(walk) = offsets.filter(|&offset| is_free(spot + offset)).find_map(stand_at)
            else {
                full.insert(name);
                self.waiting.push((due_s, walker));
                continue;
            };
            (walker.position, walker.cell) = (walk.point, walk.cell);
            walker.level = ground.floor(walk.cell).level;
            newcomers.entry(grid.key(walk.point, walker.level)).or_default().push(walk.point);
            admitted.push(walker);
        }
        self.waiting[not_due..].reverse();
        admitted
    }
}

/// The nearest first.
fn offsets() -> impl Iterator<Item = DVec2> {
    let ring = |ring: u32| {
        let diagonal = dvec2(1.0, 1.0).normalize();
        let ways = [DVec2::X, diagonal].into_iter().flat_map(|w| [w, -w, w.perp(), -w.perp()]);
        ways.map(move |way| way * RING_SPACING_M * f64::from(ring))
    };
    [DVec2::ZERO].into_iter().chain((1..=RINGS).flat_map(ring))
}
