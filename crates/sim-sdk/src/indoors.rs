//! The air in buildings, as the air simulator publishes it.

use rescuesim_world::standard::{BUILDINGS, indoor_column_name, indoor_parts_name};
use rescuesim_world::{Column, World};

/// Of one substance, by row of `buildings`, mg/m3.
#[derive(Clone, Copy)]
pub struct IndoorLevels<'a> {
    /// Over the whole cycle. Empty if the air does not say.
    pub means: &'a [f32],
    parts: Option<&'a [f32]>,
}

impl<'a> IndoorLevels<'a> {
    pub fn of(world: &'a World, substance: &str) -> Self {
        let [means, parts] = [indoor_column_name, indoor_parts_name]
            .map(|name| world.column(Column::new(BUILDINGS, &name(substance), "")));
        Self { means: means.unwrap_or_default(), parts }
    }

    /// In one part of the cycle, or without one in all of it.
    pub fn at(&self, row: usize, part: Option<usize>) -> f32 {
        let in_part = self.parts.zip(part).and_then(|(parts, part)| {
            parts.chunks(parts.len().checked_div(self.means.len())?).nth(row)?.get(part)
        });
        in_part.or(self.means.get(row)).copied().unwrap_or(0.0)
    }
}
