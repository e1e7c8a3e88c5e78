//! The state of a run, or the part of it that one simulator keeps.

use crate::packed::unpack_list;
use crate::{Column, DeltaError, Id, Layer, ListColumn, Table, Tiles, Value};
use rescuesim_proto::{Delta, Schema};
use std::collections::{BTreeMap, BTreeSet};
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Debug)]
pub struct World {
    schema: Schema,
    tables: BTreeMap<String, Table>,
    layers: BTreeMap<String, Layer>,
}

impl World {
    /// Without rows or tiles.
    pub fn new(schema: Schema) -> Self {
        let mut tables: BTreeMap<_, _> =
            schema.tables.iter().map(|table| (table.name.clone(), Table::default())).collect();
        for column in &schema.columns {
            tables.entry(column.table.clone()).or_default().add_column(column);
        }
        let layers = schema
            .layers
            .iter()
            .map(|spec| (spec.name.clone(), Layer::new(spec.clone(), Tiles::new())));
        Self { layers: layers.collect(), tables, schema }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.get(name)
    }

    /// Empty if there is no such table.
    pub fn ids(&self, table: &str) -> &[Id] {
        self.table(table).map_or(&[], Table::ids)
    }

    pub fn row_of(&self, table: &str, id: Id) -> Option<usize> {
        self.table(table)?.row_of(id)
    }

    /// In the order of [`Self::ids`]. `None` if nobody has registered it with this type.
    pub fn column<T: Value>(&self, column: Column<T>) -> Option<&[T]> {
        self.table(column.table)?.column(column.name)?.values()
    }

    /// One row of a column of lists. `None` if nobody has registered it with this type.
    pub fn list<T: Value>(&self, ListColumn(column): ListColumn<T>, row: usize) -> Option<Vec<T>> {
        let data = self.table(column.table)?.column(column.name)?;
        let fits = data.holds_lists() && data.spec.r#type() == T::TYPE;
        fits.then(|| unpack_list(data.row(row)).collect())
    }

    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.get(name)
    }

    /// In order of name.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.values()
    }

    /// Whether a simulator's delta would apply whole.
    pub fn check(&self, delta: &Delta) -> Result<(), DeltaError> {
        refuse_repeats(delta.tables.iter().map(|part| &part.table))?;
        refuse_repeats(delta.layers.iter().map(|part| &part.layer))?;
        for part in &delta.tables {
            self.tables.get(&part.table).ok_or_else(|| unknown(&part.table))?.check(part)?;
        }
        for part in &delta.layers {
            self.layers.get(&part.layer).ok_or_else(|| unknown(&part.layer))?.check(part)?;
        }
        Ok(())
    }

    /// Applies the parts in order, up to the first that does not fit.
    pub fn apply(&mut self, delta: &Delta) -> Result<(), DeltaError> {
        if delta.reset {
            self.tables.values_mut().for_each(|table| table.set_ids(Vec::new()));
            self.layers.values_mut().for_each(Layer::clear);
        }
        for part in &delta.tables {
            self.tables.get_mut(&part.table).ok_or_else(|| unknown(&part.table))?.apply(part)?;
        }
        for part in &delta.layers {
            self.layers.get_mut(&part.layer).ok_or_else(|| unknown(&part.layer))?.apply(part)?;
        }
        Ok(())
    }

    /// The delta that makes any world of the schema `part` equal to this one.
    pub fn snapshot(&self, part: &Schema) -> Delta {
        let tables = part.tables.iter().filter_map(|table| {
            let wanted =
                |name: &str| part.columns.iter().any(|c| c.table == table.name && c.name == name);
            Some(self.table(&table.name)?.snapshot(&table.name, wanted))
        });
        let layers =
            part.layers.iter().filter_map(|layer| Some(self.layer(&layer.name)?.snapshot()));
        Delta { reset: true, tables: tables.collect(), layers: layers.collect() }
    }

    /// Of every name, id and value. Only what has changed is hashed again.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for (name, table) in &self.tables {
            hasher.update(name.as_bytes());
            table.hash_into(&mut hasher);
        }
        for (name, layer) in &self.layers {
            hasher.update(name.as_bytes());
            hasher.update(&layer.hash().to_le_bytes());
        }
        hasher.digest()
    }
}

fn unknown(name: &str) -> DeltaError {
    DeltaError::UnknownName(name.into())
}

fn refuse_repeats<'a>(mut names: impl Iterator<Item = &'a String>) -> Result<(), DeltaError> {
    let mut seen = BTreeSet::new();
    names
        .find(|name| !seen.insert(*name))
        .map_or(Ok(()), |name| Err(DeltaError::Repeated(name.clone())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{TileKey, packed::pack, random};
    use rand::RngExt;
    use rescuesim_proto::{ColumnDelta, LayerDelta, LayerSpec, TableDelta, TableSpec};

    const DEPTH: Column<f32> = Column::new("ponds", "depth", "m").starting_at(0.5);

    fn empty() -> World {
        let rain = LayerSpec {
            name: "rain".into(),
            cell_m: 1.0,
            heights_m: vec![0.0],
            ..Default::default()
        };
        let (tables, columns) = (vec![TableSpec::new("ponds")], vec![DEPTH.spec()]);
        World::new(Schema { tables, columns, layers: vec![rain], ..Default::default() })
    }

    fn ponds(removed: &[u32], added: &[u32], ids: &[u32], depths: &[f32]) -> Delta {
        let write = ColumnDelta { ids: pack(ids), ..DEPTH.delta(depths) };
        let columns = if depths.is_empty() { vec![] } else { vec![write] };
        let part = TableDelta {
            table: "ponds".into(),
            removed_ids: pack(removed),
            added_ids: pack(added),
            columns,
        };
        Delta { tables: vec![part], ..Default::default() }
    }

    fn rain(z: u32, value: Option<f32>) -> Delta {
        let tile = TileKey { x: -1, y: 2, z }.delta(value.map(|value| [[value; 16]; 16]).as_ref());
        Delta {
            layers: vec![LayerDelta { layer: "rain".into(), tiles: vec![tile] }],
            ..Default::default()
        }
    }

    #[test]
    fn random_deltas_agree_with_a_plain_map_and_with_a_snapshot() {
        let (mut world, mut model) = (empty(), BTreeMap::new());
        let mut rng = random::stream(1, "deltas", 0);
        for _ in 0..200 {
            let picked = (0..40).filter(|_| rng.random_bool(0.2));
            let (removed, added): (Vec<u32>, Vec<u32>) =
                picked.partition(|id| model.contains_key(id));
            model.retain(|id, _| !removed.contains(id));
            model.extend(added.iter().map(|&id| (id, 0.5)));
            let ids: Vec<u32> = model.keys().copied().filter(|_| rng.random_bool(0.3)).collect();
            let depths: Vec<f32> = ids.iter().map(|_| rng.random()).collect();
            model.extend(ids.iter().copied().zip(depths.iter().copied()));

            world.apply(&ponds(&removed, &added, &ids, &depths)).unwrap();
            world.apply(&rain(0, rng.random_bool(0.5).then(|| rng.random()))).unwrap();
            assert!(world.ids("ponds").iter().map(|id| &id.0).eq(model.keys()));
            assert!(world.column(DEPTH).unwrap().iter().eq(model.values()));
            let mut copy = empty();
            copy.apply(&world.snapshot(world.schema())).unwrap();
            assert_eq!(copy.hash(), world.hash());
        }
    }

    #[test]
    fn lists_of_any_length_are_kept_hashed_and_checked() {
        const SHORE: ListColumn<f32> = ListColumn(Column::new("ponds", "shore", "m"));
        let schema = Schema { columns: vec![SHORE.spec()], ..empty().schema().clone() };
        let shores = |ids: &[u32], lists: &[&[f32]]| {
            let mut values = Vec::new();
            lists.iter().for_each(|list| crate::packed::push_list(list, &mut values));
            let mut delta = ponds(&[], &[], &[], &[]);
            let (column, ids, values) = ("shore".into(), pack(ids), values.into());
            delta.tables[0].columns.push(ColumnDelta { column, ids, values });
            delta
        };
        let (mut world, mut copy) = (World::new(schema.clone()), World::new(schema));
        world.apply(&ponds(&[], &[3, 7], &[], &[])).unwrap();
        let before = world.hash();
        world.apply(&shores(&[7], &[&[1.0, 2.0, 3.0]])).unwrap();
        assert_ne!(world.hash(), before);
        world.apply(&ponds(&[3], &[5], &[], &[])).unwrap();
        assert_eq!(
            [0, 1].map(|row| world.list(SHORE, row).unwrap()),
            [vec![], vec![1.0, 2.0, 3.0]]
        );
        copy.apply(&world.snapshot(world.schema())).unwrap();
        assert_eq!(copy.hash(), world.hash());

        let fault = |delta| world.check(&delta).unwrap_err().to_string();
        assert!(fault(shores(&[], &[&[1.0]])).contains("not 2 lists"));
        assert!(fault(shores(&[5], &[&[1.0], &[]])).contains("not 1 lists"));
        assert!(
            fault(shores(&[], &[&[], &[1.0, f32::NAN]])).contains("NaN in `ponds.shore` for id 7")
        );
    }

    #[test]
    fn every_change_changes_the_hash() {
        let mut world = empty();
        let mut hashes = BTreeSet::from([world.hash()]);
        for delta in [
            ponds(&[], &[3], &[], &[]),
            ponds(&[], &[], &[], &[2.0]),
            rain(0, Some(1.0)),
            rain(0, Some(2.0)),
        ] {
            world.apply(&delta).unwrap();
            assert!(hashes.insert(world.hash()));
        }
    }

    #[test]
    fn a_faulty_delta_says_what_is_wrong() {
        let mut world = empty();
        world.apply(&ponds(&[], &[3, 7], &[], &[])).unwrap();
        for (delta, message) in [
            (ponds(&[], &[], &[], &[1.0, f32::NAN]), "NaN in `ponds.depth` for id 7"),
            (ponds(&[], &[], &[4], &[1.0]), "id 4, which `ponds` does not have"),
            (ponds(&[3], &[], &[3], &[1.0]), "id 3, which `ponds` does not have"),
            (ponds(&[], &[7], &[], &[]), "id 7, which `ponds` already has"),
            (ponds(&[], &[], &[7, 3], &[1.0, 1.0]), "not a strictly ascending"),
            (ponds(&[], &[], &[], &[1.0]), "4 bytes for `ponds.depth`, which needs 8"),
            (rain(0, Some(f32::INFINITY)), "inf in layer `rain`, tile (-1, 2, 0)"),
            (rain(1, Some(1.0)), "only 1 heights"),
        ] {
            let error = world.check(&delta).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
