//! The folder that holds a run's files.

use crate::BadInput;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

pub(crate) const RECORDING: &str = "run.mcap";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const CYCLES: &str = "cycles.csv";
pub(crate) const SENSORS: &str = "sensors.csv";
const REPORT: &str = "report.html";
const FILES: [&str; 4] = [RECORDING, SUMMARY, CYCLES, SENSORS];

pub struct RunFolder {
    path: PathBuf,
    /// The files of the run that this one replaces.
    earlier: Vec<PathBuf>,
}

impl RunFolder {
    /// Refuses a folder that holds a run, unless told to `overwrite`. Other files are left alone.
    pub fn at(path: &Path, overwrite: bool) -> Result<Self> {
        let mut earlier: Vec<PathBuf> = Self::files(path).filter(|file| file.exists()).collect();
        if !earlier.is_empty() && !overwrite {
            let remedy = "give --out another folder, or add --overwrite";
            bail!(BadInput(format!("{} already holds a run: {remedy}", path.display())));
        }
        // It would pass for the new run's.
        earlier.extend(Some(path.join(REPORT)).filter(|it| !earlier.is_empty() && it.is_file()));
        fs::create_dir_all(path).map_err(|error| {
            BadInput(format!("cannot make the folder {}: {error}", path.display()))
        })?;
        Ok(Self { path: path.into(), earlier })
    }

    /// Call it only once the new run has started, so that a false start loses nothing.
    pub fn remove_earlier_run(&self) -> Result<()> {
        self.earlier.iter().try_for_each(|file| {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", file.display()))
        })
    }

    /// The first of `name`, `name-2`, `name-3` and so on that `parent` does not have.
    pub fn fresh(parent: &Path, name: &str) -> Result<Self> {
        fs::create_dir_all(parent)
            .with_context(|| format!("cannot make the folder {}", parent.display()))?;
        let mut path = parent.join(name);
        for number in 2.. {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    path = parent.join(format!("{name}-{number}"))
                }
                result => {
                    result.with_context(|| format!("cannot make the folder {}", path.display()))?;
                    break;
                }
            }
        }
        Ok(Self { path, earlier: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses a run that was not recorded, with the remedy.
    pub fn require_recording(run: &Path) -> Result<(), BadInput> {
        if run.join(RECORDING).exists() || !Self::files(run).any(|file| file.exists()) {
            return Ok(());
        }
        let problem = format!("the run in {} has no recording, {RECORDING}", run.display());
        let remedy = "run the scenario again without --no-record; the same seed gives the same run";
        Err(BadInput(format!("{problem}: {remedy}")))
    }

    /// Where the report of a recording belongs.
    pub fn report_of(recording: &Path) -> PathBuf {
        match recording.ends_with(RECORDING) {
            true => recording.with_file_name(REPORT),
            false => recording.with_extension("html"),
        }
    }

    /// The `summary.json` beside a recording, if that has its usual name.
    pub fn summary_of(recording: &Path) -> Option<serde_json::Value> {
        let text = fs::read(recording.with_file_name(SUMMARY)).ok()?;
        serde_json::from_slice(&text).ok().filter(|_| recording.ends_with(RECORDING))
    }

    pub(crate) fn files(path: &Path) -> impl Iterator<Item = PathBuf> {
        FILES.into_iter().map(|name| path.join(name))
    }

    /// Fails if the file is there, so that two runs never share a folder.
    pub(crate) fn create(&self, name: &str) -> Result<BufWriter<File>> {
        let path = self.path.join(name);
        let file =
            File::create_new(&path).with_context(|| format!("cannot create {}", path.display()))?;
        // By this a viewer tells a run that goes on from one that crashed. Windows would bar readers.
        if cfg!(unix) {
            _ = file.try_lock();
        }
        Ok(BufWriter::new(file))
    }
}
