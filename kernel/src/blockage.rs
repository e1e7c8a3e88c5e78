//! How many rows of `obstacles` are blockades at a time.

use rescuesim_world::World;
use rescuesim_world::standard::{RUBBLE, blocking_rows};

/// A door is no blockade, since nobody can clear it.
pub(crate) fn count_blockades(world: &World, time_s: f64) -> u32 {
    let rubble = world.column(RUBBLE);
    let rows = blocking_rows(world, time_s);
    rows.filter(|&row| rubble.is_none_or(|rubble| rubble[row] > 0.0)).count() as u32
}
