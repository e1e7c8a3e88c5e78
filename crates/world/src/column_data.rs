//! The values of one column.

use crate::Value;
use crate::packed::{self, push_number, size_of_value};
use bytes::Bytes;
use rescuesim_proto::ColumnSpec;
use std::sync::OnceLock;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

#[derive(Clone, Debug)]
pub struct ColumnData {
    pub spec: ColumnSpec,
    /// Words rather than bytes, to be aligned for every type.
    words: Vec<u64>,
    /// In place of `words` for a column of lists: each row as it travels.
    lists: Vec<Bytes>,
    rows: usize,
    hash: OnceLock<u64>,
}

impl ColumnData {
    pub(crate) fn new(spec: &ColumnSpec) -> Self {
        let (words, lists) = (Vec::new(), Vec::new());
        Self { spec: spec.clone(), words, lists, rows: 0, hash: OnceLock::new() }
    }

    pub fn holds_lists(&self) -> bool {
        self.spec.width == 0
    }

    fn bytes_per_row(&self) -> usize {
        size_of_value(self.spec.r#type()) * self.spec.width as usize
    }

    fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.rows * self.bytes_per_row()]
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        let length = self.rows * self.bytes_per_row();
        &mut bytemuck::cast_slice_mut(&mut self.words)[..length]
    }

    /// As it travels.
    pub fn row(&self, row: usize) -> &[u8] {
        if self.holds_lists() {
            return &self.lists[row];
        }
        &self.bytes()[row * self.bytes_per_row()..][..self.bytes_per_row()]
    }

    /// `None` unless each row is made of whole `T`.
    pub fn values<T: Value>(&self) -> Option<&[T]> {
        let fits =
            self.spec.r#type() == T::TYPE && self.bytes_per_row().is_multiple_of(size_of::<T>());
        (fits && !self.holds_lists()).then(|| bytemuck::cast_slice(self.bytes()))
    }

    /// Every row, as it travels.
    pub(crate) fn packed(&self) -> Bytes {
        if self.holds_lists() { self.lists.concat().into() } else { packed::pack(self.bytes()) }
    }

    /// `values` have been checked. Without `rows`, they are for every row.
    pub(crate) fn write(&mut self, rows: Option<Vec<usize>>, values: &[u8]) {
        self.hash.take();
        if self.holds_lists() {
            let rows = rows.unwrap_or_else(|| (0..self.rows).collect());
            for (row, list) in rows.into_iter().zip(packed::lists(self.spec.r#type(), values)) {
                self.lists[row] = Bytes::copy_from_slice(list);
            }
            return;
        }
        let (size, bytes) = (self.bytes_per_row(), self.bytes_mut());
        let Some(rows) = rows else { return bytes.copy_from_slice(values) };
        for (row, value) in rows.into_iter().zip(values.chunks_exact(size)) {
            bytes[row * size..][..size].copy_from_slice(value);
        }
    }

    /// Takes each new row from an old one, or from the default.
    pub(crate) fn rearranged(&self, old_rows: &[Option<usize>]) -> Self {
        let mut column = Self { rows: old_rows.len(), ..Self::new(&self.spec) };
        if self.holds_lists() {
            let empty = Bytes::from_static(&[0; packed::COUNT_BYTES]);
            let list = |old: &Option<usize>| old.map_or(&empty, |old| &self.lists[old]).clone();
            return Self { lists: old_rows.iter().map(list).collect(), ..column };
        }
        let mut default_row = Vec::new();
        for _ in 0..self.spec.width {
            push_number(self.spec.r#type(), self.spec.default_value, &mut default_row);
        }
        column.words = vec![0; (old_rows.len() * default_row.len()).div_ceil(size_of::<u64>())];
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

    pub(crate) fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            if !self.holds_lists() {
                return xxh3_64(self.bytes());
            }
            let mut hasher = Xxh3::new();
            self.lists.iter().for_each(|list| hasher.update(list));
            hasher.digest()
        })
    }
}
