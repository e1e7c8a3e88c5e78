//! Rows of typed columns, in ascending order of id.

use crate::packed::{COUNT_BYTES, first_not_finite, lists, pack, size_of_value, unpack};
use crate::{ColumnData, DeltaError, Id};
use bytes::Bytes;
use rescuesim_proto::{ColumnDelta, ColumnSpec, TableDelta};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MAX_ROWS: usize = 16_777_216;

#[derive(Clone, Debug, Default)]
pub struct Table {
    ids: Vec<Id>,
    ids_hash: OnceLock<u64>,
    columns: BTreeMap<String, ColumnData>,
}

impl Table {
    pub(crate) fn add_column(&mut self, spec: &ColumnSpec) {
        self.columns.insert(spec.name.clone(), ColumnData::new(spec));
    }

    pub fn ids(&self) -> &[Id] {
        &self.ids
    }

    pub fn row_of(&self, id: Id) -> Option<usize> {
        row_among(&self.ids, id)
    }

    pub fn column(&self, name: &str) -> Option<&ColumnData> {
        self.columns.get(name)
    }

    /// In order of name.
    pub fn columns(&self) -> impl Iterator<Item = &ColumnData> {
        self.columns.values()
    }

    pub(crate) fn check(&self, delta: &TableDelta) -> Result<(), DeltaError> {
        let new_ids = self.ids_after(delta)?;
        let mut named = BTreeSet::new();
        for write in &delta.columns {
            if !named.insert(&write.column) {
                return Err(DeltaError::Repeated(format!("{}.{}", delta.table, write.column)));
            }
            self.check_write(&delta.table, new_ids.as_deref().unwrap_or(&self.ids), write)?;
        }
        Ok(())
    }

    /// `None` if the delta leaves the rows as they are.
    fn ids_after(&self, delta: &TableDelta) -> Result<Option<Vec<Id>>, DeltaError> {
        if delta.removed_ids.is_empty() && delta.added_ids.is_empty() {
            return Ok(None);
        }
        let table = delta.table.clone();
        let removed = ascending_ids(&table, &delta.removed_ids)?;
        if let Some(&id) = removed.iter().find(|&&id| self.row_of(id).is_none()) {
            return Err(DeltaError::UnknownId { table, id });
        }
        let added = ascending_ids(&table, &delta.added_ids)?;
        if let Some(&id) = added.iter().find(|&&id| self.row_of(id).is_some()) {
            return Err(DeltaError::TakenId { table, id });
        }
        let kept = self.ids.iter().copied().filter(|id| removed.binary_search(id).is_err());
        let mut ids: Vec<Id> = kept.chain(added).collect();
        if ids.len() > MAX_ROWS {
            return Err(DeltaError::TooLarge { name: table, limit: MAX_ROWS, things: "rows" });
        }
        ids.sort();
        Ok(Some(ids))
    }

    fn check_write(&self, table: &str, ids: &[Id], write: &ColumnDelta) -> Result<(), DeltaError> {
        let name = format!("{table}.{}", write.column);
        let Some(column) = self.column(&write.column) else {
            return Err(DeltaError::UnknownName(name));
        };
        let listed = ascending_ids(&name, &write.ids)?;
        if let Some(&id) = listed.iter().find(|&&id| row_among(ids, id).is_none()) {
            return Err(DeltaError::UnknownId { table: table.into(), id });
        }
        let written = if listed.is_empty() { ids } else { &listed };
        let (kind, width) = (column.spec.r#type(), column.spec.width as usize);
        let check_finite = |ids: &[Id], values: &[u8], per_row: usize| {
            first_not_finite(kind, values).map_or(Ok(()), |(index, value)| {
                Err(DeltaError::NotFinite { name: name.clone(), id: ids[index / per_row], value })
            })
        };
        if !column.holds_lists() {
            let (found, needed) = (write.values.len(), written.len() * width * size_of_value(kind));
            if found != needed {
                return Err(DeltaError::WrongLength { name, found, needed });
            }
            return check_finite(written, &write.values, width);
        }
        let lists: Vec<_> = lists(kind, &write.values).take(written.len()).collect();
        let bytes: usize = lists.iter().map(|list| list.len()).sum();
        if lists.len() != written.len() || bytes != write.values.len() {
            return Err(DeltaError::BadLists { name, needed: written.len() });
        }
        let check = |(list, &id): (&[u8], _)| check_finite(&[id], &list[COUNT_BYTES..], usize::MAX);
        lists.into_iter().zip(written).try_for_each(check)
    }

    pub(crate) fn apply(&mut self, delta: &TableDelta) -> Result<(), DeltaError> {
        self.check(delta)?;
        if let Some(ids) = self.ids_after(delta)? {
            self.set_ids(ids);
        }
        for write in &delta.columns {
            let rows = unpack(&write.ids).map(|id| self.row_of(id).expect("checked"));
            let rows = (!write.ids.is_empty()).then(|| rows.collect());
            self.columns.get_mut(&write.column).expect("checked").write(rows, &write.values);
        }
        Ok(())
    }

    pub(crate) fn set_ids(&mut self, ids: Vec<Id>) {
        let old_rows: Vec<_> = ids.iter().map(|&id| self.row_of(id)).collect();
        for column in self.columns.values_mut() {
            *column = column.rearranged(&old_rows);
        }
        (self.ids, self.ids_hash) = (ids, OnceLock::new());
    }

    pub(crate) fn snapshot(&self, name: &str, wanted: impl Fn(&str) -> bool) -> TableDelta {
        let whole = |(name, column): (&String, &ColumnData)| ColumnDelta {
            column: name.clone(),
            ids: Bytes::new(),
            values: column.packed(),
        };
        TableDelta {
            table: name.into(),
            removed_ids: Bytes::new(),
            added_ids: pack(&self.ids),
            columns: self.columns.iter().filter(|(name, _)| wanted(name)).map(whole).collect(),
        }
    }

    pub(crate) fn hash_into(&self, hasher: &mut Xxh3) {
        let ids_hash = self.ids_hash.get_or_init(|| xxh3_64(bytemuck::cast_slice(&self.ids)));
        hasher.update(&ids_hash.to_le_bytes());
        for (name, column) in &self.columns {
            hasher.update(name.as_bytes());
            hasher.update(&column.hash().to_le_bytes());
        }
    }
}

fn row_among(ids: &[Id], id: Id) -> Option<usize> {
    // Ids usually count up without gaps, which saves the search.
    let guess = id.0.wrapping_sub(ids.first()?.0) as usize;
    if ids.get(guess) == Some(&id) { Some(guess) } else { ids.binary_search(&id).ok() }
}

fn ascending_ids(name: &str, bytes: &[u8]) -> Result<Vec<Id>, DeltaError> {
    let ids: Vec<Id> = unpack(bytes).collect();
    let sound = size_of_val(&*ids) == bytes.len() && ids.is_sorted_by(|a, b| a < b);
    if sound { Ok(ids) } else { Err(DeltaError::BadIds(name.into())) }
}
