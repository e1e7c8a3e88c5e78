//! The files that exports and measures write.

use crate::{BadInput, Replay, RunFolder};
use anyhow::{Context, Result, bail};
use glam::{DVec2, IVec2};
use rescuesim_geometry::Map;
use serde::Serialize;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::Builder;

const MAX_CELLS: f64 = 1e9;

/// The hidden files that are being filled.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Has `write` fill a file, which must not be one of the run's own. It appears whole or not at all.
pub fn to_file(
    recording: &Path,
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    keep_off(recording, path)?;
    let refuse =
        |error: io::Error| BadInput(format!("cannot create {}: {}", path.display(), error.kind()));
    let fill = |file| {
        let mut file = BufWriter::with_capacity(1 << 20, file);
        write(&mut file).and_then(|()| Ok(file.flush()?))
    };
    let failure = || format!("cannot write {}", path.display());
    let earlier = match File::options().write(true).open(path) {
        Ok(file) if file.metadata()?.is_file() => Some(file.metadata()?.permissions()),
        // A pipe or a device cannot be replaced.
        Ok(stream) => return fill(stream).with_context(failure),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => bail!(refuse(error)),
    };
    // So that a link stays one.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(refuse)?;
    let (file, hidden) = {
        let (mut unfinished, folder) = (unfinished(), target.parent().unwrap_or(&target));
        let made = Builder::new().prefix(".rescuesim").make_in(folder, |it| File::create_new(it));
        let made = made.map_err(refuse)?;
        unfinished.push(made.path().into());
        made.into_parts()
    };
    let (name, filled) = (hidden.to_path_buf(), fill(file));
    let result = filled.and_then(|()| {
        earlier.map_or(Ok(()), |permissions| fs::set_permissions(&hidden, permissions))?;
        Ok(hidden.persist(target).map_err(|failure| failure.error)?)
    });
    unfinished().retain(|other| *other != name);
    result.with_context(failure)
}

/// Ends the process, as on Ctrl-C, and leaves no half-written file.
pub fn abandon_and_exit(status: i32) -> ! {
    let files = unfinished();
    files.iter().for_each(|file| _ = fs::remove_file(file));
    std::process::exit(status)
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn keep_off(recording: &Path, path: &Path) -> Result<()> {
    let recording = recording.canonicalize()?;
    let mut own_files =
        RunFolder::files(recording.parent().unwrap_or(&recording)).chain([recording.clone()]);
    if path.canonicalize().is_ok_and(|path| own_files.any(|own| own == path)) {
        bail!(BadInput(format!("{} is part of the run: write to another file", path.display())));
    }
    Ok(())
}

/// Writes nothing unless there is a path.
pub(crate) fn to_csv<Row: Serialize>(
    replay: &Replay,
    path: Option<&Path>,
    headings: &[&str],
    rows: impl IntoIterator<Item = Row>,
) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    to_file(replay.path(), path, |file| {
        let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        table.write_record(headings)?;
        rows.into_iter().try_for_each(|row| table.serialize(row))?;
        Ok(table.flush()?)
    })
}

/// Keeps a spreadsheet from taking a name for a formula.
pub fn as_text(name: &str) -> String {
    let is_formula =
        name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    let guard = if is_formula { "'" } else { "" };
    format!("{guard}{name}")
}

/// So that a table shows no more digits than mean anything.
pub fn rounded(value: f64) -> f64 {
    // Adding 0 turns the -0 of an empty sum into 0.
    (value * 1e6).round() / 1e6 + 0.0
}

/// Square cells over the whole map, counted from its local origin.
pub struct Raster {
    pub first: IVec2,
    pub end: IVec2,
    pub cell_m: f64,
    origin: DVec2,
}

impl Raster {
    pub fn over(map: &Map, cell_m: f64) -> Result<Self, BadInput> {
        let bounds = map.bounds();
        let (first, end) = ((bounds.min / cell_m).floor(), (bounds.max / cell_m).ceil());
        let size = end - first;
        if size.element_product() > MAX_CELLS {
            return Err(BadInput(format!(
                "the map has {size} cells of {cell_m} m, and the limit is {MAX_CELLS}: use larger cells"
            )));
        }
        Ok(Self { first: first.as_ivec2(), end: end.as_ivec2(), cell_m, origin: map.origin })
    }

    /// `point` is in the map's own coordinates.
    pub fn cell_of(&self, point: DVec2) -> IVec2 {
        ((point - self.origin) / self.cell_m).floor().as_ivec2()
    }

    pub fn middle_of(&self, cell: IVec2) -> DVec2 {
        (cell.as_dvec2() + 0.5) * self.cell_m + self.origin
    }

    /// The south-western one, in the map's own coordinates.
    pub fn corner(&self) -> DVec2 {
        self.first.as_dvec2() * self.cell_m + self.origin
    }

    /// As an ESRI ASCII grid.
    pub fn write<T: Display>(
        &self,
        file: &mut dyn Write,
        value: impl Fn(IVec2) -> T,
    ) -> Result<()> {
        let Self { first, end, cell_m, .. } = *self;
        let (size, corner) = (end - first, self.corner());
        writeln!(file, "ncols {}\nnrows {}", size.x, size.y)?;
        writeln!(file, "xllcorner {}\nyllcorner {}", corner.x, corner.y)?;
        writeln!(file, "cellsize {cell_m}\nNODATA_value -9999")?;
        for y in (first.y..end.y).rev() {
            for x in first.x..end.x {
                let gap = if x + 1 < end.x { ' ' } else { '\n' };
                write!(file, "{}{gap}", value(IVec2::new(x, y)))?;
            }
        }
        Ok(())
    }
}
