//! Bodies that are yet to appear.

use crate::ground::Ground;
use crate::throng::Throng;
use crate::walker::{ADULT_RADIUS_M, Walker};
use glam::{DVec2, dvec2};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sph::{Grid, Key, SAME_FLOOR_M};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What an adult newcomer needs between itself and other adults, and the most that anybody needs.
const ROOM_M: f64 = 0.45;
const MOST_ROOM_M: f64 = 1.6;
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
        throng: &Throng<2>,
        walkers: &[Walker],
    ) -> Vec<Walker> {
        let (grid, mut admitted) = (Grid::new(MOST_ROOM_M), Vec::new());
        let (mut newcomers, mut full) = (BTreeMap::<Key, Vec<Walker>>::new(), BTreeSet::new());
        let due = self.waiting.split_off(self.first_due_by(time_s));
        let not_due = self.waiting.len();
        for (due_s, mut walker) in due.into_iter().rev() {
            let (spot, z_m, radius_m) = (walker.position, walker.z_m, walker.build.radius_m);
            let is_free = |point: DVec2| {
                let key = grid.key(point, 0.0);
                let new = key.rows_around(key).into_iter().flat_map(|row| newcomers.range(row));
                let near = Bounds::around([point]).grown(MOST_ROOM_M);
                let old = throng.within(near, z_m).map(|slot| &walkers[slot]);
                new.flat_map(|(_, newcomers)| newcomers).chain(old).all(|other| {
                    let bulk_m = radius_m + other.build.radius_m - 2.0 * ADULT_RADIUS_M;
                    other.position.distance(point) >= ROOM_M + f64::from(bulk_m)
                        || (other.z_m - z_m).abs() >= SAME_FLOOR_M
                })
            };
            let stand_at = |offset: DVec2| {
                let (cell, from) = ground.footing(spot, ground.clear_mesh.area_of(walker.cell))?;
                let walk = ground.mesh.walk(cell, from, spot + offset);
                let least_m = f64::from(radius_m);
                let is_clear =
                    ground.mesh.wall_clearance(walk.cell, walk.point, least_m) >= least_m;
                (offset == DVec2::ZERO || is_clear).then_some(walk)
            };
            // A long queue for one spot costs one search.
            let name = (z_m.to_bits(), spot.to_array().map(f64::to_bits));
            let offsets = offsets().take_while(|_| !full.contains(&name));
            let Some(walk) = offsets.filter(|&offset| is_free(spot + offset)).find_map(stand_at)
            else {
                full.insert(name);
                self.waiting.push((due_s, walker));
                continue;
            };
            ground.place(&mut walker, (walk.cell, walk.point));
            newcomers.entry(grid.key(walk.point, 0.0)).or_default().push(walker);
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
