//! Turns a recording into files for other tools, in the map's own coordinates.

mod layer;
mod trajectories;

pub use layer::{Moment, layer};
pub use trajectories::trajectories;

use crate::{BadInput, Replay, RunFolder};
use anyhow::{Context, Result, bail};
use glam::DVec2;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Has `write` fill a file, which must not be one of the run's own.
fn to_file(
    replay: &mut Replay,
    path: &Path,
    write: impl FnOnce(&mut Replay, &mut dyn Write) -> Result<()>,
) -> Result<()> {
    let recording = replay.path().canonicalize()?;
    let mut own_files =
        RunFolder::files(recording.parent().unwrap_or(&recording)).chain([recording.clone()]);
    if path.canonicalize().is_ok_and(|path| own_files.any(|own| own == path)) {
        bail!(BadInput(format!("{} is part of the run: export to another file", path.display())));
    }
    let file = File::create(path)
        .map_err(|error| BadInput(format!("cannot create {}: {error}", path.display())))?;
    let mut file = BufWriter::with_capacity(1 << 20, file);
    write(replay, &mut file)
        .and_then(|()| Ok(file.flush()?))
        .with_context(|| format!("{} is incomplete", path.display()))
}

fn map_origin(replay: &Replay) -> DVec2 {
    let map = replay.scene().setup.as_ref().and_then(|setup| setup.map.as_ref());
    map.map_or(DVec2::ZERO, |map| DVec2::new(map.origin_x, map.origin_y))
}

fn cycle_s(replay: &Replay) -> f64 {
    replay.scene().setup.as_ref().map_or(1.0, |setup| setup.cycle_s)
}
