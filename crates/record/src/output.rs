//! The files that exports and measures write.

use crate::{BadInput, Replay, RunFolder};
use anyhow::{Context, Result, bail};
use glam::{DVec2, IVec2};
use rescuesim_geometry::Map;
use rescuesim_projection::Projection;
use serde::Serialize;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

const MAX_CELLS: f64 = 1e9;

/// Has `write` fill a file, which must not be one of the run's own.
pub(crate) fn to_file(
    recording: &Path,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    keep_off(recording, path)?;
    let file = File::create(path)
        .map_err(|error| BadInput(format!("cannot create {}: {error}", path.display())))?;
    let mut file = BufWriter::with_capacity(1 << 20, file);
    write(&mut file)
        .and_then(|()| Ok(file.flush()?))
        .with_context(|| format!("{} is incomplete", path.display()))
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

/// Of the map's own coordinates, if the scenario had one.
pub(crate) fn projection_of(replay: &Replay) -> Option<Projection> {
    let keys: serde_json::Value =
        serde_json::from_str(&replay.scene().setup.as_ref()?.scenario_json).ok()?;
    Projection::parse(keys["map"]["projection"].as_str()?).ok()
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
pub(crate) fn as_text(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{name}")
}

/// So that a table shows no more digits than mean anything.
pub(crate) fn rounded(value: f64) -> f64 {
    // Adding 0 turns the -0 of an empty sum into 0.
    (value * 1e6).round() / 1e6 + 0.0
}

/// Square cells over the whole map, counted from its local origin.
pub(crate) struct Raster {
    first: IVec2,
    end: IVec2,
    cell_m: f64,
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

    /// As an ESRI ASCII grid.
    pub fn write<T: Display>(
        &self,
        file: &mut dyn Write,
        value: impl Fn(IVec2) -> T,
    ) -> Result<()> {
        let Self { first, end, cell_m, origin } = *self;
        let (size, corner) = (end - first, first.as_dvec2() * cell_m + origin);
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
