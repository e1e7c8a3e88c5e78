//! The hidden folder in which an import's files are made.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tempfile::TempDir;

/// Its clones are one folder, so that another thread can remove it when the program is told to end.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Arc<Mutex<Option<TempDir>>>);

impl Scratch {
    /// Waits for what is being written or moved in, removes the rest, and ends the process.
    pub fn remove_and_exit(&self, status: i32) -> ! {
        let mut folder = self.lock();
        *folder = None;
        std::process::exit(status)
    }

    /// The folder is there while `work` runs.
    pub(crate) fn within<T>(
        &self,
        parent: &Path,
        work: impl FnOnce(PathBuf) -> T,
    ) -> io::Result<T> {
        let make = || tempfile::Builder::new().prefix(".import").tempdir_in(parent);
        let path = self.lock().insert(make()?).path().into();
        let done = work(path);
        *self.lock() = None;
        Ok(done)
    }

    /// The process does not end amid `change`.
    pub(crate) fn undisturbed<T>(&self, change: impl FnOnce() -> T) -> T {
        let _held = self.lock();
        change()
    }

    fn lock(&self) -> MutexGuard<'_, Option<TempDir>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
