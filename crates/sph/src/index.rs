//! Particles in order of cell. There is no table of cells, so empty ground costs nothing.

use crate::Key;
use rayon::slice::ParallelSliceMut;
use std::ops::Range;

/// Fewer keys than this are sorted on one thread.
const LEAST_SHARED_SORT: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Index {
    keys: Vec<Key>,
    order: Vec<u32>,
    movers: Vec<(Key, u32)>,
    spare_keys: Vec<Key>,
}

impl Index {
    /// Sorts by `keys`, stably, and drops what is [`Key::GONE`].
    ///
    /// It is quick if the particles have been put in the order of the last sort: only those that
    /// have changed cell since, or have been appended, are sorted, and then merged back.
    pub fn sort(&mut self, keys: &[Key]) {
        let old = std::mem::replace(&mut self.keys, std::mem::take(&mut self.spare_keys));
        let stays = |&(key, slot): &(Key, u32)| old.get(slot as usize) == Some(&key);
        let entries = keys.iter().copied().zip(0..);
        self.movers.clear();
        self.movers.extend(entries.clone().filter(|entry| !stays(entry) && entry.0 != Key::GONE));
        if self.movers.len() < LEAST_SHARED_SORT {
            self.movers.sort();
        } else {
            self.movers.par_sort();
        }

        self.keys.clear();
        self.order.clear();
        let mut push = |(key, slot)| {
            self.keys.push(key);
            self.order.push(slot);
        };
        let mut movers = self.movers.iter().copied().peekable();
        for stayer in entries.filter(stays) {
            while let Some(mover) = movers.next_if(|&mover| mover < stayer) {
                push(mover);
            }
            push(stayer);
        }
        movers.for_each(push);
        self.spare_keys = old;
    }

    /// In ascending order.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// For each place in the new order, the particle's place before the sort.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// The particles in the box of cells between a lower and an upper corner. Empty rows cost nothing.
    pub fn within(&self, least: Key, most: Key) -> impl Iterator<Item = usize> {
        let mut slot = self.keys.partition_point(|&key| key < least);
        std::iter::from_fn(move || {
            loop {
                let key = *self.keys.get(slot).filter(|&&key| key <= most)?;
                let next = key.next_within(least, most);
                if next == key {
                    slot += 1;
                    return Some(slot - 1);
                }
                slot += self.keys[slot..].partition_point(|&key| key < next);
            }
        })
    }

    /// A sweep for each layer that neighbours may be in, for questions from `first` on.
    pub(crate) fn sweeps(&self, first: Key) -> Vec<Sweep<'_>> {
        let is_layered =
            self.keys.first().map(|key| key.layer()) != self.keys.last().map(|key| key.layer());
        let layers = if is_layered { -1..=1 } else { 0..=0 };
        layers.map(|layers| Sweep::beside(&self.keys, first, layers)).collect()
    }
}

/// Three cursors that only move forwards through sorted keys, one for each row of neighbours.
pub struct Sweep<'a> {
    keys: &'a [Key],
    rows: [Range<usize>; 3],
    /// How far above the layer of the questions it looks.
    layers: i64,
}

impl<'a> Sweep<'a> {
    /// For questions from `first` on.
    pub fn new(keys: &'a [Key], first: Key) -> Self {
        Self::beside(keys, first, 0)
    }

    fn beside(keys: &'a [Key], first: Key, layers: i64) -> Self {
        let first = first.moved(layers, 0, 0);
        let rows = first.rows_around(first).map(|row| {
            let start = keys.partition_point(|key| key < row.start());
            start..start
        });
        Self { keys, rows, layers }
    }

    /// The particles in the cells round those from `first` to `last`, which lie in one row.
    /// Neither may be less than in the last call.
    #[inline(always)]
    pub fn around(&mut self, first: Key, last: Key) -> [Range<usize>; 3] {
        let [first, last] = [first, last].map(|key| key.moved(self.layers, 0, 0));
        for (cursor, row) in self.rows.iter_mut().zip(&first.rows_around(last)) {
            cursor.start += count_leading(&self.keys[cursor.start..], |key| key < *row.start());
            cursor.end = cursor.end.max(cursor.start);
            cursor.end += count_leading(&self.keys[cursor.end..], |key| key <= *row.end());
        }
        self.rows.clone()
    }

    /// All particles round those of `block`, as ascending ranges that do not overlap.
    #[inline(always)]
    pub(crate) fn around_all(sweeps: &mut [Self], block: &[Key], ranges: &mut Vec<Range<usize>>) {
        ranges.clear();
        for sweep in sweeps {
            for run in block.chunk_by(|a, b| a.runs_on_to(*b)) {
                let rows = sweep.around(run[0], run[run.len() - 1]);
                ranges.extend(rows.into_iter().filter(|row| !row.is_empty()));
            }
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            if touches {
                earlier.end = earlier.end.max(later.end);
            }
            touches
        });
    }
}

/// Counts four at a time, which spares the processor a wrong guess at every short run's end.
#[inline(always)]
fn count_leading(keys: &[Key], is_before: impl Fn(Key) -> bool) -> usize {
    let count_in = |keys: &[Key]| keys.iter().filter(|&&key| is_before(key)).count();
    let (fours, rest) = keys.as_chunks::<4>();
    match fours.iter().position(|four| !is_before(four[3])) {
        Some(index) => 4 * index + count_in(&fours[index]),
        None => 4 * fours.len() + count_in(rest),
    }
}
