//! Those who watch a run and may hold it. They read the recording's file, so the run keeps nothing
//! for them and never waits for one.

mod holds;
mod service;

use holds::Holds;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

const PIECE_BYTES: u64 = 256 << 10;

/// What the run and its viewers' calls share.
#[derive(Clone, Default)]
pub struct Viewers(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// The token and the lease. Nobody is let in until they are set.
    invitation: OnceLock<(String, Duration)>,
    recording: OnceLock<Mutex<File>>,
    /// Once the run is over and the recording whole: why it ended early, or nothing.
    ending: OnceLock<String>,
    holds: Mutex<Holds>,
}

impl Viewers {
    /// Lets in whoever has this token. A viewer's hold ends if it is silent for the `lease`.
    pub fn invite(&self, token: &str, lease: Duration) {
        _ = self.0.invitation.set((token.into(), lease));
    }

    /// Holds the run until the first viewer to hold it has let go.
    pub fn hold_for_first(&self) {
        self.holds().is_for_first = true;
    }

    /// `recording` may go on growing, and needs a read position of its own.
    pub fn show(&self, recording: File) {
        _ = self.0.recording.set(Mutex::new(recording));
    }

    pub fn have_recording(&self) -> bool {
        self.0.recording.get().is_some()
    }

    pub fn are_holding(&self) -> bool {
        self.holds().is_held()
    }

    pub(crate) fn are_invited(&self) -> bool {
        self.0.invitation.get().is_some()
    }

    pub(crate) fn let_cycle_begin(&self) -> bool {
        self.holds().let_cycle_begin()
    }

    pub(crate) fn end(&self, error: &str) {
        _ = self.0.ending.set(error.into());
    }

    fn holds(&self) -> MutexGuard<'_, Holds> {
        self.0.holds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Empty if there is nothing new.
    fn piece_from(&self, offset: u64) -> io::Result<Vec<u8>> {
        let Some(file) = self.0.recording.get() else { return Ok(Vec::new()) };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let length = file.metadata()?.len().saturating_sub(offset).min(PIECE_BYTES);
        let mut piece = vec![0; length as usize];
        if length > 0 {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut piece)?;
        }
        Ok(piece)
    }
}
