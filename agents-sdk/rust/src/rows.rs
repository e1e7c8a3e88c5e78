//! Rows of a table as agents know them: seen now, or remembered.

use rescuesim_proto::Sighting;
use rescuesim_world::packed::unpack;
use rescuesim_world::{Column, Id, Value};
use std::collections::BTreeMap;
use std::ops::Range;

/// Packed values by column, in the order of `ids`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    ids: Vec<Id>,
    seen_s: Vec<f64>,
    columns: Vec<(String, Vec<u8>)>,
}

impl Rows {
    pub fn get(&self, index: usize) -> Row<'_> {
        Row { rows: self, index }
    }
}

/// A body or a building, as it was when it was seen.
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
        let (_, bytes) = self.rows.columns.iter().find(|(name, _)| name == column.name)?;
        bytemuck::try_pod_read_unaligned(self.part_of(bytes)).ok()
    }

    fn part_of(self, column: &'a [u8]) -> &'a [u8] {
        let size = column.len() / self.rows.ids.len();
        &column[self.index * size..][..size]
    }
}

/// What a whole team sees of one table in one cycle.
pub(crate) struct Seen {
    pub table: String,
    rows: Rows,
    by_agent: Vec<Range<usize>>,
}

impl Seen {
    pub fn new(sighting: Sighting, time_s: f64) -> Self {
        let ids: Vec<Id> = unpack(&sighting.ids).collect();
        let ranges = unpack::<u32>(&sighting.counts).scan(0, |end, count| {
            *end += count as usize;
            Some(*end - count as usize..*end)
        });
        let columns =
            sighting.columns.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        Self {
            table: sighting.table,
            by_agent: ranges.collect(),
            rows: Rows { seen_s: vec![time_s; ids.len()], ids, columns },
        }
    }

    pub fn by(&self, agent: usize) -> impl Iterator<Item = Row<'_>> {
        self.by_agent.get(agent).cloned().unwrap_or_default().map(|index| self.rows.get(index))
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
            kept.columns =
                row.rows.columns.iter().map(|(name, _)| (name.clone(), Vec::new())).collect();
        }
        let index = *self.index_of.entry(row.id()).or_insert(kept.ids.len());
        if index == kept.ids.len() {
            kept.ids.push(row.id());
            kept.seen_s.push(0.0);
        }
        kept.seen_s[index] = row.seen_s();
        for ((_, column), (_, seen)) in kept.columns.iter_mut().zip(&row.rows.columns) {
            let value = row.part_of(seen);
            column.resize(kept.ids.len() * value.len(), 0);
            column[index * value.len()..][..value.len()].copy_from_slice(value);
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.index_of.values().map(|&index| self.rows.get(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_world::packed::pack;
    use rescuesim_world::standard::{HIT_POINTS, KIND};

    fn seen(time_s: f64, counts: &[u32], ids: &[u32], hit_points: &[f32]) -> Seen {
        let columns = [(HIT_POINTS.name.to_string(), pack(hit_points))].into();
        Seen::new(
            Sighting { table: "bodies".into(), counts: pack(counts), ids: pack(ids), columns },
            time_s,
        )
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
