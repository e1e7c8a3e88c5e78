//! The worlds of the cycles that were last asked for, from which the next ones are a short way.

use rescuesim_record::{BadInput, Recording, Replay};
use std::{collections::VecDeque, sync::Arc};

/// A tab uses up to three: for the frame ahead, for the inspector and for an agent's view.
const KEPT: usize = 6;

pub struct Cursors {
    recording: Arc<Recording>,
    /// The most recently used first.
    kept: VecDeque<Arc<Replay>>,
}

impl Cursors {
    pub fn new(start: Arc<Replay>) -> Self {
        Self { recording: start.recording().clone(), kept: [start].into() }
    }

    pub fn at(&mut self, cycle: u32) -> Result<Arc<Replay>, BadInput> {
        let leading = self.kept.iter().enumerate().filter(|(_, it)| it.leads_to(cycle));
        let nearest = leading.min_by_key(|(_, it)| cycle - it.cycle()).map(|(index, _)| index);
        // It moves on and leaves no copy, or a fast tab's trail would push a slow tab's cursor out.
        let mut cursor = match nearest.and_then(|index| self.kept.remove(index)) {
            Some(cursor) => cursor,
            None => Arc::new(Replay::at(self.recording.clone(), cycle)?),
        };
        if cursor.cycle() != cycle {
            Arc::make_mut(&mut cursor).seek(cycle)?;
        }
        self.kept.truncate(KEPT - 1);
        self.kept.push_front(cursor.clone());
        Ok(cursor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_proto::{CycleRecord, Delta, Keyframe, Scene, Schema, TableDelta, TableSpec};
    use rescuesim_record::{Recorder, RunFolder};
    use rescuesim_world::{World, packed::pack};

    /// 200 cycles in which nothing happens, and so without a second keyframe.
    fn cursors() -> Cursors {
        let place = tempfile::tempdir().unwrap();
        let schema = Schema { tables: vec![TableSpec::new("ponds")], ..Schema::default() };
        let added_ids = pack(&Vec::from_iter(0..1000u32));
        let tables = vec![TableDelta { table: "ponds".into(), added_ids, ..TableDelta::default() }];
        let (mut world, start) = (World::new(schema.clone()), Delta { tables, ..Delta::default() });
        world.apply(&start).unwrap();
        let first = Keyframe { world: Some(start), ..Keyframe::default() };
        let folder = RunFolder::at(place.path(), false).unwrap();
        let mut recorder = Recorder::create(&folder, Scene::default(), schema, &first).unwrap();
        for cycle in 1..=200 {
            let record = CycleRecord { cycle, hash: world.hash(), ..CycleRecord::default() };
            recorder.cycle(&record, || unreachable!()).unwrap();
        }
        recorder.finish().unwrap();
        Cursors::new(Arc::new(Replay::open(place.path()).unwrap()))
    }

    fn cycles(cursors: &Cursors) -> Vec<u32> {
        cursors.kept.iter().map(|it| it.cycle()).collect()
    }

    #[test]
    fn a_fast_tab_and_a_slow_one_each_keep_a_cursor() {
        let mut cursors = cursors();
        cursors.at(20).unwrap();
        for slow in 1..5 {
            cursors.at(slow).unwrap();
            (0..10).for_each(|step| _ = cursors.at(30 * slow + 3 * step).unwrap());
            assert_eq!(cycles(&cursors), [30 * slow + 27, slow]);
        }
    }

    #[test]
    fn a_lent_world_stays_as_it_is_and_only_a_few_are_kept() {
        let mut cursors = cursors();
        let lent = cursors.at(100).unwrap();
        assert_eq!((cursors.at(101).unwrap().cycle(), lent.cycle()), (101, 100));
        (50..100).rev().for_each(|cycle| _ = cursors.at(cycle).unwrap());
        assert_eq!(cycles(&cursors), [50, 51, 52, 53, 54, 55]);
    }
}
