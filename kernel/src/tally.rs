//! Counts the civilians and scores the run.

use crate::blockage::count_blockades;
use rescuesim_geometry::{AreaId, Map};
use rescuesim_proto::Tally;
use rescuesim_settings::Score;
use rescuesim_world::World;
use rescuesim_world::standard::*;

/// What is left of a building's worth at each fieryness, as in the RoboCup Rescue league.
const WORTH_LEFT: [f64; 9] = [1.0, 0.66, 0.33, 0.0, 0.9, 0.75, 0.5, 0.25, 0.0];

pub(crate) struct Scorer {
    formula: Score,
    /// By row of `buildings`.
    worths: Vec<f64>,
}

impl Scorer {
    pub fn new(formula: Score, map: &Map, world: &World) -> Self {
        let worths = world.ids(BUILDINGS).iter().map(|id| {
            let building = map.area(AreaId(id.0));
            building
                .map_or(0.0, |b| b.shape.area_m2() * f64::from(b.floors) * f64::from(b.importance))
        });
        Self { formula, worths: worths.collect() }
    }

    pub fn tally(&self, world: &World, time_s: f64) -> Tally {
        let tally = Tally {
            buildings: self.buildings_left(world),
            blockades: count_blockades(world, time_s),
            ..count_civilians(world)
        };
        let alive = f64::from(tally.alive);
        let score = match self.formula {
            Score::League => alive * libm::exp(-5.0 * (1.0 - tally.health)),
            Score::Legacy => (alive + tally.health) * tally.buildings.sqrt(),
        };
        Tally { score, ..tally }
    }

    fn buildings_left(&self, world: &World) -> f64 {
        let states = world.column(FIERYNESS).unwrap_or_default().iter().zip(&self.worths);
        let loss =
            |(&state, worth)| (1.0 - WORTH_LEFT.get(usize::from(state)).unwrap_or(&0.0)) * worth;
        let lost: f64 = states.map(loss).sum();
        if lost > 0.0 { (1.0 - lost / self.worths.iter().sum::<f64>()).max(0.0) } else { 1.0 }
    }
}

fn count_civilians(world: &World) -> Tally {
    let bodies =
        world.column(KIND).unwrap_or_default().iter().zip(world.column(STATUS).unwrap_or_default());
    let buriedness = world.column(BURIEDNESS).unwrap_or_default();
    let (mut tally, mut health, hit_points) = (Tally::default(), 0.0, hit_points(world));
    for (row, (_, &status)) in bodies.enumerate().filter(|(_, (kind, _))| **kind == CIVILIAN) {
        let is_alive = hit_points(row) > 0.0;
        tally.total += 1;
        tally.alive += u32::from(is_alive);
        tally.evacuated += u32::from(is_alive && status == EVACUATED);
        tally.buried += u32::from(buriedness.get(row).is_some_and(|&minutes| minutes > 0.0));
        health += f64::from(hit_points(row).clamp(0.0, FULL_HIT_POINTS));
    }
    Tally { health: health / (f64::from(FULL_HIT_POINTS) * f64::from(tally.total.max(1))), ..tally }
}
