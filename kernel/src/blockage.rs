//! Which rows of `obstacles` are in the way at a time.

use rescuesim_world::World;
use rescuesim_world::standard::{BLOCKS_FROM_S, BLOCKS_UNTIL_S, OBSTACLES, RUBBLE};

/// Ascending. The others are published ahead of their time, or are doors that have opened.
pub(crate) fn blocking_rows(world: &World, time_s: f64) -> impl Iterator<Item = usize> {
    let [from_s, until_s] = [BLOCKS_FROM_S, BLOCKS_UNTIL_S].map(|column| world.column(column));
    let now_s = time_s as f32;
    (0..world.ids(OBSTACLES).len()).filter(move |&row| {
        from_s.is_none_or(|from_s| from_s[row] <= now_s)
            && until_s.is_none_or(|until_s| until_s[row] == 0.0 || now_s < until_s[row])
    })
}

/// A door is no blockade, since nobody can clear it.
pub(crate) fn count_blockades(world: &World, time_s: f64) -> u32 {
    let rubble = world.column(RUBBLE);
    let rows = blocking_rows(world, time_s);
    rows.filter(|&row| rubble.is_none_or(|rubble| rubble[row] > 0.0)).count() as u32
}
