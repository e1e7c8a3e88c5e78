//! Counts the civilians and scores the run.

use rescuesim_proto::Tally;
use rescuesim_world::World;
use rescuesim_world::standard::{CIVILIAN, EVACUATED, FULL_HIT_POINTS, KIND, STATUS, hit_points};

pub(crate) fn tally(world: &World) -> Tally {
    let bodies =
        world.column(KIND).unwrap_or_default().iter().zip(world.column(STATUS).unwrap_or_default());
    let (mut tally, mut health, hit_points) = (Tally::default(), 0.0, hit_points(world));
    for (row, (_, &status)) in bodies.enumerate().filter(|(_, (kind, _))| **kind == CIVILIAN) {
        let is_alive = hit_points(row) > 0.0;
        tally.total += 1;
        tally.alive += u32::from(is_alive);
        tally.evacuated += u32::from(is_alive && status == EVACUATED);
        health += f64::from(hit_points(row).clamp(0.0, FULL_HIT_POINTS));
    }
    // The formula of the RoboCup Rescue league since 2021.
    let share = health / (f64::from(FULL_HIT_POINTS) * f64::from(tally.total.max(1)));
    Tally { score: f64::from(tally.alive) * libm::exp(-5.0 * (1.0 - share)), ..tally }
}
