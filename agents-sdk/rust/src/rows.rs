//! Rows of a table as agents know them: seen now, or remembered.

use bytes::Bytes;
use rescuesim_proto::{Schema, Sighting};
use rescuesim_world::packed::{lists, unpack, unpack_list};
use rescuesim_world::standard::RUBBLE;
use rescuesim_world::{Column, Id, ListColumn, Value};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Packed values by column, in the order of `ids`.
#[derive(Clone, Debug, Default)]
struct Rows {
    ids: Vec<Id>,
    seen_s: Vec<f64>,
    columns: Vec<(String, Values)>,
}

#[derive(Clone, Debug)]
enum Values {
    /// The bytes of each row, and those of all rows.
    Fixed(usize, Vec<u8>),
    Lists(Vec<Arc<[u8]>>),
}

impl Values {
    fn row(&self, index: usize) -> &[u8] {
        match self {
            Self::Fixed(size, bytes) => &bytes[index * size..][..*size],
            Self::Lists(lists) => &lists[index],
        }
    }

    fn without_rows(&self) -> Self {
        match self {
            Self::Fixed(size, _) => Self::Fixed(*size, Vec::new()),
            Self::Lists(_) => Self::Lists(Vec::new()),
        }
    }

    /// `index` may be one past the last row.
    fn copy(&mut self, index: usize, from: &Self, their_index: usize) {
        match (self, from) {
            (Self::Lists(lists), Self::Lists(theirs)) => {
                lists.resize(lists.len().max(index + 1), theirs[their_index].clone());
                lists[index] = theirs[their_index].clone();
            }
            (Self::Fixed(size, bytes), _) => {
                bytes.resize(bytes.len().max((index + 1) * *size), 0);
                bytes[index * *size..][..*size].copy_from_slice(from.row(their_index));
            }
            _ => unreachable!("a column keeps its kind"),
        }
    }
}

/// A body, a building, an obstacle or the like, as it was when it was seen.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    rows: &'a Rows,
    index: usize,
}

impl<'a> Row<'a> {
    pub fn id(self) -> Id {
        self.rows.ids[self.index]
    }

    pub fn seen_s(self) -> f64 {
        self.rows.seen_s[self.index]
    }

    /// `None` if agents do not perceive that column, or if it holds something else.
    pub fn get<T: Value>(self, column: Column<T>) -> Option<T> {
        let values @ Values::Fixed(..) = self.values(column.name)? else { return None };
        bytemuck::try_pod_read_unaligned(values.row(self.index)).ok()
    }

    /// Zero where [`Self::get`] has nothing.
    pub fn value<T: Value>(self, column: Column<T>) -> T {
        self.get(column).unwrap_or(T::zeroed())
    }

    /// Empty if agents do not perceive that column.
    pub fn list<T: Value>(self, ListColumn(column): ListColumn<T>) -> Vec<T> {
        match self.values(column.name) {
            Some(Values::Lists(lists)) => unpack_list(&lists[self.index]).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is an obstacle that cannot be cleared, such as a shut door.
    pub fn is_door(self) -> bool {
        self.get(RUBBLE) == Some(0.0)
    }

    fn values(self, column: &str) -> Option<&'a Values> {
        self.rows.columns.iter().find(|(name, _)| name == column).map(|(_, values)| values)
    }
}

/// What a whole team sees of one table at one time.
pub struct Seen {
    pub table: String,
    rows: Rows,
    by_agent: Vec<Range<usize>>,
}

/// Each agent's part of something, from how many it has.
pub(crate) fn shares(counts: &[u8]) -> Vec<Range<usize>> {
    let ranges = unpack::<u32>(counts).scan(0, |end, count| {
        *end += count as usize;
        Some(*end - count as usize..*end)
    });
    ranges.collect()
}

impl Seen {
    pub fn new(sighting: Sighting, schema: &Schema, time_s: f64) -> Self {
        let Sighting { table, counts, ids, columns } = sighting;
        let ids: Vec<Id> = unpack(&ids).collect();
        let read = |(name, bytes): (String, Bytes)| {
            let mut specs = schema.columns.iter();
            let values = match specs.find(|c| c.width == 0 && c.table == table && c.name == name) {
                Some(spec) => Values::Lists(lists(spec.r#type(), &bytes).map(Arc::from).collect()),
                None => Values::Fixed(bytes.len() / ids.len().max(1), bytes.into()),
            };
            (name, values)
        };
        let columns = columns.into_iter().map(read).collect();
        let rows = Rows { seen_s: vec![time_s; ids.len()], ids, columns };
        Self { table, by_agent: shares(&counts), rows }
    }

    /// `agent` counts the team's agents from 0.
    pub fn by(&self, agent: usize) -> impl Iterator<Item = Row<'_>> + Clone {
        let indices = self.by_agent.get(agent).cloned().unwrap_or_default();
        indices.map(|index| Row { rows: &self.rows, index })
    }
}

/// The last that one agent saw of each row of a table.
#[derive(Default)]
pub(crate) struct Memory {
    rows: Rows,
    index_of: BTreeMap<Id, usize>,
}

impl Memory {
    pub fn note(&mut self, row: Row) {
        let kept = &mut self.rows;
        if kept.ids.is_empty() {
            let columns = row.rows.columns.iter();
            kept.columns =
                columns.map(|(name, seen)| (name.clone(), seen.without_rows())).collect();
        }
        let index = *self.index_of.entry(row.id()).or_insert(kept.ids.len());
        if index == kept.ids.len() {
            kept.ids.push(row.id());
            kept.seen_s.push(0.0);
        }
        kept.seen_s[index] = row.seen_s();
        for ((_, column), (_, seen)) in kept.columns.iter_mut().zip(&row.rows.columns) {
            column.copy(index, seen, row.index);
        }
    }

    /// Returns whether the row was last seen before then.
    pub fn forget_if_before(&mut self, id: Id, time_s: f64) -> bool {
        let is_stale =
            self.index_of.get(&id).is_some_and(|&index| self.rows.seen_s[index] < time_s);
        is_stale && self.index_of.remove(&id).is_some()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.index_of.values().map(|&index| Row { rows: &self.rows, index })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_world::packed::pack;
    use rescuesim_world::standard::{HIT_POINTS, KIND};

    fn seen(time_s: f64, counts: &[u32], ids: &[u32], hit_points: &[f32]) -> Seen {
        let columns = [(HIT_POINTS.name.to_string(), pack(hit_points))].into();
        let (table, counts, ids) = ("bodies".into(), pack(counts), pack(ids));
        Seen::new(Sighting { table, counts, ids, columns }, &Schema::default(), time_s)
    }

    #[test]
    fn an_agent_remembers_the_last_that_it_saw_and_nothing_that_others_saw() {
        let mut memory = Memory::default();
        for now in [
            seen(0.0, &[1, 2], &[3, 5, 9], &[30.0, 50.0, 90.0]),
            seen(1.0, &[0, 2], &[2, 9], &[20.0, 85.0]),
        ] {
            now.by(1).for_each(|row| memory.note(row));
        }
        let known: Vec<_> = memory
            .rows()
            .map(|row| (row.id().0, row.seen_s(), row.get(HIT_POINTS).unwrap()))
            .collect();
        assert_eq!(known, [(2, 1.0, 20.0), (5, 0.0, 50.0), (9, 1.0, 85.0)]);
        assert!(memory.rows().all(|row| row.get(KIND).is_none()));
    }
}
