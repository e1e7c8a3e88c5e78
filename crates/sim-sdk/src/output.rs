//! Collects what a step changes.

use rescuesim_proto::{
    ColumnDelta, Contribution, Delta, LayerDelta, Outcome, StepResult, TableDelta,
};
use rescuesim_world::packed::{pack, push_list};
use rescuesim_world::{Column, Id, ListColumn, Tile, TileKey, Tiles, Value, World};

/// Write each column and each layer at most once in a step.
pub struct Output<'a> {
    world: &'a World,
    delta: Delta,
    result: StepResult,
}

impl<'a> Output<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, delta: Delta::default(), result: StepResult::default() }
    }

    pub fn finish(self) -> StepResult {
        StepResult { delta: Some(self.delta), ..self.result }
    }

    /// Both lists ascend. Call it before writing the table's columns.
    pub fn change_rows(&mut self, table: &str, removed: &[Id], added: &[Id]) {
        if !(removed.is_empty() && added.is_empty()) {
            let part = self.table_part(table);
            (part.removed_ids, part.added_ids) = (pack(removed), pack(added));
        }
    }

    /// Takes every row, and sends those that differ from the world's.
    pub fn write<T: Value>(&mut self, column: Column<T>, values: &[T]) {
        let has_new_rows =
            |part: &TableDelta| !(part.added_ids.is_empty() && part.removed_ids.is_empty());
        let rows_changed =
            self.delta.tables.iter().any(|part| part.table == column.table && has_new_rows(part));
        let write = match self.world.column(column) {
            Some(old) if old.len() == values.len() && !rows_changed => {
                changed_rows(column, self.world.ids(column.table), old, values)
            }
            _ => Some(column.delta(values)),
        };
        if let Some(write) = write {
            self.table_part(column.table).columns.push(write);
        }
    }

    /// Writes some rows, in ascending order of id.
    pub fn write_rows<T: Value>(&mut self, column: Column<T>, rows: impl Iterator<Item = (Id, T)>) {
        let (ids, values): (Vec<Id>, Vec<T>) = rows.unzip();
        self.push_rows(column.table, &ids, column.delta(&values));
    }

    /// The same for a column of lists.
    pub fn write_lists<T: Value>(
        &mut self,
        ListColumn(column): ListColumn<T>,
        rows: impl Iterator<Item = (Id, impl AsRef<[T]>)>,
    ) {
        let mut values = Vec::new();
        let ids: Vec<Id> =
            rows.map(|(id, list)| (push_list(list.as_ref(), &mut values), id).1).collect();
        self.push_rows(
            column.table,
            &ids,
            ColumnDelta { values: values.into(), ..column.delta(&[]) },
        );
    }

    fn push_rows(&mut self, table: &str, ids: &[Id], write: ColumnDelta) {
        if !ids.is_empty() {
            self.table_part(table).columns.push(ColumnDelta { ids: pack(ids), ..write });
        }
    }

    /// Takes the whole layer, and sends the tiles that differ from the world's.
    pub fn write_layer(&mut self, layer: &str, tiles: &Tiles) {
        let no_tiles = Tiles::new();
        let old = self.world.layer(layer).map_or(&no_tiles, |layer| layer.tiles());
        let removed = old.keys().filter(|key| !tiles.contains_key(key)).map(|&key| (key, None));
        let changed = tiles.iter().filter(|(key, tile)| old.get(key) != Some(tile));
        self.write_tiles(layer, removed.chain(changed.map(|(&key, tile)| (key, Some(&**tile)))));
    }

    /// Replaces or removes some tiles, and leaves the rest.
    pub fn write_tiles<'t>(
        &mut self,
        layer: &str,
        tiles: impl IntoIterator<Item = (TileKey, Option<&'t Tile>)>,
    ) {
        let tiles: Vec<_> = tiles.into_iter().map(|(key, tile)| key.delta(tile)).collect();
        if !tiles.is_empty() {
            self.delta.layers.push(LayerDelta { layer: layer.into(), tiles });
        }
    }

    /// Whether a simulator of this run takes that contribution.
    pub fn is_accepted(&self, name: &str) -> bool {
        self.world.schema().contributions.iter().any(|spec| spec.name == name)
    }

    /// Does nothing if the batch is empty, or if no simulator of this run accepts it.
    pub fn contribute(&mut self, contribution: Contribution) {
        if self.is_accepted(&contribution.name) && contribution.count > 0 {
            self.result.contributions.push(contribution);
        }
    }

    /// The outcome of the step's next command.
    pub fn answer(&mut self, outcome: Outcome) {
        self.result.outcomes.push(outcome);
    }

    /// A number for the run's summary; the last value under each name counts.
    pub fn report(&mut self, name: impl Into<String>, value: f64) {
        self.result.figures.insert(name.into(), value);
    }

    /// No more steps until the cycle that ends after this time, which may be infinite, or until a
    /// command or a contribution comes.
    pub fn sleep_until(&mut self, time_s: f64) {
        self.result.sleep_until_s = time_s;
    }

    fn table_part(&mut self, table: &str) -> &mut TableDelta {
        let parts = &mut self.delta.tables;
        let index = parts.iter().position(|part| part.table == table).unwrap_or_else(|| {
            parts.push(TableDelta { table: table.into(), ..TableDelta::default() });
            parts.len() - 1
        });
        &mut parts[index]
    }
}

/// The changed rows or the whole column, whichever is smaller; `None` if nothing changed.
fn changed_rows<T: Value>(
    column: Column<T>,
    ids: &[Id],
    old: &[T],
    new: &[T],
) -> Option<ColumnDelta> {
    if bytemuck::cast_slice::<T, u8>(old) == bytemuck::cast_slice::<T, u8>(new) {
        return None;
    }
    let per_row = new.len() / ids.len();
    let worthwhile_rows = size_of_val(new) / (size_of::<Id>() + per_row * size_of::<T>());
    let (mut changed_ids, mut values) = (Vec::new(), Vec::new());
    for ((&id, old), new_row) in
        ids.iter().zip(old.chunks_exact(per_row)).zip(new.chunks_exact(per_row))
    {
        if old.iter().zip(new_row).any(|(a, b)| bytemuck::bytes_of(a) != bytemuck::bytes_of(b)) {
            if changed_ids.len() == worthwhile_rows {
                return Some(column.delta(new));
            }
            changed_ids.push(id);
            values.extend_from_slice(new_row);
        }
    }
    Some(ColumnDelta { ids: pack(&changed_ids), ..column.delta(&values) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_proto::{Schema, TableSpec};

    const DEPTH: Column<f32> = Column::new("ponds", "depth", "m");

    fn bytes_sent(world: &mut World, depths: &[f32]) -> usize {
        let mut out = Output::new(world);
        out.write(DEPTH, depths);
        let delta = out.finish().delta.unwrap();
        world.apply(&delta).unwrap();
        assert_eq!(world.column(DEPTH).unwrap(), depths);
        delta
            .tables
            .iter()
            .flat_map(|part| &part.columns)
            .map(|write| write.ids.len() + write.values.len())
            .sum()
    }

    #[test]
    fn a_write_sends_no_more_than_it_must() {
        let schema = Schema {
            tables: vec![TableSpec::new("ponds")],
            columns: vec![DEPTH.spec()],
            ..Default::default()
        };
        let mut world = World::new(schema);
        let mut out = Output::new(&world);
        out.change_rows("ponds", &[], &[Id(2), Id(4), Id(6), Id(9)]);
        world.apply(&out.finish().delta.unwrap()).unwrap();

        assert_eq!(bytes_sent(&mut world, &[0.0, 0.0, 0.0, 0.0]), 0);
        assert_eq!(bytes_sent(&mut world, &[0.0, 0.0, 1.0, 0.0]), 8);
        assert_eq!(bytes_sent(&mut world, &[2.0, 2.0, 2.0, 0.0]), 16);
    }
}
