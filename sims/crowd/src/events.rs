//! What others have published ahead: obstacles that come and go, falls, fronts and shakes.

use crate::ground::{Ground, Obstacles};
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{AreaId, Bounds};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Row, Shake, Step};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Those that block the way at a time, and when that next changes.
pub fn obstacles_at(world: &World, time_s: f64) -> (Obstacles, f64) {
    let (mut obstacles, mut change_s) = (Obstacles::new(), f64::INFINITY);
    let times = [BLOCKS_FROM_S, BLOCKS_UNTIL_S].map(|column| world.column(column));
    for (row, &area) in world.column(OBSTACLE_AREA).unwrap_or_default().iter().enumerate() {
        let [from_s, until_s] = times.map(|times| times.map_or(0.0, |times| f64::from(times[row])));
        let until_s = if until_s > 0.0 { until_s } else { f64::INFINITY };
        if (from_s..until_s).contains(&time_s) {
            obstacles.entry(AreaId(area)).or_default().extend(world.list(OUTLINE, row));
        }
        change_s = [from_s, until_s].into_iter().filter(|&s| s > time_s).fold(change_s, f64::min);
    }
    (obstacles, change_s)
}

/// A fall on its way to a floor.
pub struct Drop {
    pub fall: Fall,
    pub floor_z_m: f32,
    /// When it comes down to people's heads.
    pub hits_s: f64,
}

impl Drop {
    pub fn footprint(&self) -> Bounds {
        let Fall { position, size, .. } = self.fall;
        Bounds { min: position - size / 2.0, max: position + size / 2.0 }
    }
}

/// Those that are not over yet. All but the shakes are read anew in every cycle.
#[derive(Default, Serialize, Deserialize)]
pub struct Events {
    /// The latest to come loose first.
    #[serde(skip)]
    drops: Vec<Drop>,
    #[serde(skip)]
    pub fronts: Vec<Front>,
    shakes: Vec<(Range<f64>, f32)>,
    pub obstacles_change_s: f64,
}

impl Events {
    pub fn read(&mut self, step: &Step, ground: &Ground) {
        let drop = |fall: Fall| {
            let floor_z = ground.map.area(fall.area)?.floor_at(fall.position);
            let hits_s = fall.reaches_s(floor_z + HEAD_HEIGHT_M);
            (hits_s >= step.time_s).then_some(Drop { fall, floor_z_m: floor_z as f32, hits_s })
        };
        self.drops = Fall::all_in(step.world).into_iter().filter_map(drop).collect();
        self.drops.sort_by(|a, b| b.fall.from_s.total_cmp(&a.fall.from_s));
        self.fronts = Front::all_in(step.world);
        let shakes = step.contributions.iter().filter(|contribution| contribution.name == SHAKE);
        self.shakes.extend(shakes.flat_map(Shake::all_in).map(|shake| {
            let start_s = step.time_s + f64::from(shake.start_s);
            (start_s..start_s + f64::from(shake.duration_s), shake.acceleration)
        }));
        self.forget_past(step.time_s);
    }

    pub fn forget_past(&mut self, time_s: f64) {
        self.fronts.retain(|front| front.until_s > time_s);
        self.shakes.retain(|shake| shake.0.end > time_s);
    }

    pub fn next_stir_s(&self) -> f64 {
        let drops = self.drops.last().map(|drop| drop.fall.from_s);
        let fronts = self.fronts.iter().map(|front| front.from_s);
        let shakes = self.shakes.iter().map(|shake| shake.0.start);
        fronts.chain(shakes).chain(drops).fold(f64::INFINITY, f64::min)
    }

    /// The peak acceleration of the ground, m/s2.
    pub fn shaking(&self, time_s: f64) -> f32 {
        self.shakes.iter().filter(|shake| shake.0.contains(&time_s)).map(|shake| shake.1).sum()
    }

    pub fn shakes_by(&self, time_s: f64) -> bool {
        self.shakes.iter().any(|shake| shake.0.start <= time_s)
    }

    /// Those that have come loose by then, and are yet to hit.
    pub fn loose_by(&self, time_s: f64) -> &[Drop] {
        &self.drops[self.drops.partition_point(|drop| drop.fall.from_s > time_s)..]
    }

    /// Takes out those that hit before then.
    pub fn land(&mut self, time_s: f64) -> Vec<Drop> {
        let first = self.drops.len() - self.loose_by(time_s).len();
        self.drops.extract_if(first.., |drop| drop.hits_s < time_s).collect()
    }
}

/// Points that cover the bounds, at most `spacing_m` apart.
pub fn cover(Bounds { min, max }: Bounds, spacing_m: f64) -> impl Iterator<Item = DVec2> {
    let steps = ((max - min) / spacing_m).ceil().max(DVec2::ONE);
    let point = move |x: u32, y: u32| min + (max - min) * DVec2::new(x.into(), y.into()) / steps;
    (0..=steps.x as u32).flat_map(move |x| (0..=steps.y as u32).map(move |y| point(x, y)))
}
