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
        let nearest = leading.map(|(index, it)| (cycle - it.cycle(), index)).min();
        let mut cursor = match nearest {
            Some((0 | 1, index)) => self.kept.remove(index).expect("it was just found"),
            // One that is further back may be another tab's, so it stays where it is.
            Some((_, index)) => self.kept[index].clone(),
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
