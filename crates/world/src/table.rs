//! Rows of typed columns, in ascending order of id.

use crate::packed::{first_not_finite, pack, push_number, size_of_value, unpack};
use crate::{DeltaError, Id, Value};
use bytes::Bytes;
use rescuesim_proto::{ColumnDelta, ColumnSpec, TableDelta};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MAX_ROWS: usize = 16_777_216;

#[derive(Clone, Debug)]
pub struct ColumnData {
    pub spec: ColumnSpec,
    /// Words rather than bytes, to be aligned for every type.
    words: Vec<u64>,
    rows: usize,
    hash: OnceLock<u64>,
}

impl ColumnData {
    pub fn bytes_per_row(&self) -> usize {
        size_of_value(self.spec.r#type()) * self.spec.width as usize
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.rows * self.bytes_per_row()]
    }

    pub fn row(&self, row: usize) -> &[u8] {
        &self.bytes()[row * self.bytes_per_row()..][..self.bytes_per_row()]
    }

    /// `None` unless each row is made of whole `T`.
    pub fn values<T: Value>(&self) -> Option<&[T]> {
        let fits =
            self.spec.r#type() == T::TYPE && self.bytes_per_row().is_multiple_of(size_of::<T>());
        fits.then(|| bytemuck::cast_slice(self.bytes()))
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        self.hash.take();
        let length = self.rows * self.bytes_per_row();
        &mut bytemuck::cast_slice_mut(&mut self.words)[..length]
    }

    /// Takes each new row from an old one, or from the default.
    fn rearranged(&self, old_rows: &[Option<usize>]) -> Self {
        let mut default_row = Vec::new();
        for _ in 0..self.spec.width {
            push_number(self.spec.r#type(), self.spec.default_value, &mut default_row);
        }
        let words = vec![0; (old_rows.len() * default_row.len()).div_ceil(size_of::<u64>())];
        let mut column =
            Self { spec: self.spec.clone(), words, rows: old_rows.len(), hash: OnceLock::new() };
        let default_is_zero = default_row.iter().all(|&byte| byte == 0);
        for (row, old) in column.bytes_mut().chunks_exact_mut(default_row.len()).zip(old_rows) {
            match old {
                Some(old) => row.copy_from_slice(self.row(*old)),
                None if default_is_zero => {}
                None => row.copy_from_slice(&default_row),
            }
        }
        column
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    ids: Vec<Id>,
    ids_hash: OnceLock<u64>,
    columns: BTreeMap<String, ColumnData>,
}

impl Table {
    pub(crate) fn add_column(&mut self, spec: &ColumnSpec) {
        let column =
            ColumnData { spec: spec.clone(), words: Vec::new(), rows: 0, hash: OnceLock::new() };
        self.columns.insert(spec.name.clone(), column);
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
        let (found, needed) = (write.values.len(), written.len() * column.bytes_per_row());
        if found != needed {
            return Err(DeltaError::WrongLength { name, found, needed });
        }
        first_not_finite(column.spec.r#type(), &write.values).map_or(Ok(()), |(index, value)| {
            Err(DeltaError::NotFinite {
                name,
                id: written[index / column.spec.width as usize],
                value,
            })
        })
    }

    pub(crate) fn apply(&mut self, delta: &TableDelta) -> Result<(), DeltaError> {
        self.check(delta)?;
        if let Some(ids) = self.ids_after(delta)? {
            self.set_ids(ids);
        }
        for write in &delta.columns {
            let column = self.columns.get_mut(&write.column).expect("checked");
            let size = column.bytes_per_row();
            let bytes = column.bytes_mut();
            if write.ids.is_empty() {
                bytes.copy_from_slice(&write.values);
            }
            for (id, value) in unpack(&write.ids).zip(write.values.chunks_exact(size)) {
                let row = row_among(&self.ids, id).expect("checked");
                bytes[row * size..][..size].copy_from_slice(value);
            }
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
            values: pack(column.bytes()),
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
            hasher.update(&column.hash.get_or_init(|| xxh3_64(column.bytes())).to_le_bytes());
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
