//! A layer at head height over the whole map, as an ESRI ASCII grid.

use crate::output::{Raster, projection_of, to_file};
use crate::{BadInput, Replay};
use anyhow::{Result, bail};
use rescuesim_proto::LayerSpec;
use rescuesim_settings::suggest;
use rescuesim_world::standard::{HEAD_HEIGHT_M, peak_layer_name};
use rescuesim_world::{Layer, Tile, TileKey, Tiles};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    End,
    /// The cycle that holds this time, or ends at it.
    Time(f64),
    /// Each cell's maximum over the run.
    Peak,
}

pub fn layer(replay: &mut Replay, name: &str, moment: Moment, path: &Path) -> Result<()> {
    let Some(spec) = replay.world().layer(name).map(|layer| layer.spec.clone()) else {
        let known = replay.world().layers().map(|layer| &*layer.spec.name);
        bail!(BadInput(format!("the run has no layer `{name}`: {}", suggest(name, known))));
    };
    let raster = Raster::over(&replay.map()?, spec.cell_m)?;
    let flat = Layer::new(
        LayerSpec { heights_m: vec![HEAD_HEIGHT_M], ..spec },
        play(replay, name, moment)?,
    );
    to_file(replay.path(), path, |file| raster.write(file, |cell| flat.cell(cell, 0)))?;
    let (text, beside) =
        (projection_of(replay).and_then(|it| it.well_known_text()), path.with_extension("prj"));
    match text.filter(|_| path.is_file() && beside != path) {
        Some(text) => to_file(replay.path(), &beside, |file| Ok(writeln!(file, "{text}")?)),
        None => Ok(()),
    }
}

fn play(replay: &mut Replay, name: &str, moment: Moment) -> Result<Tiles> {
    let last_cycle = match moment {
        Moment::Time(time_s) => Some((time_s / replay.cycle_s() - 1e-6).ceil() as u32),
        _ => None,
    };
    let mut flat = Tiles::new();
    loop {
        let layer = replay.world().layer(name).expect("the schema never changes");
        let is_last = last_cycle == Some(replay.cycle());
        if moment == Moment::Peak || is_last {
            raise(&mut flat, layer);
        }
        if is_last {
            return Ok(flat);
        }
        if replay.advance()?.is_none() {
            break;
        }
    }
    if last_cycle.is_some() {
        bail!(BadInput(format!("the recording ends at {:.3} s", replay.time_s())));
    }
    raise(&mut flat, replay.world().layer(name).expect("the schema never changes"));
    let within_cycles = replay.world().layer(&peak_layer_name(name));
    within_cycles.filter(|_| moment == Moment::Peak).inspect(|peaks| raise(&mut flat, peaks));
    Ok(flat)
}

/// Lifts each cell of `flat` to the layer's value at head height, where that is higher or the first.
fn raise(flat: &mut Tiles, layer: &Layer) {
    for (key, mut tile) in at_head_height(layer) {
        if let Some(peaks) = flat.get(&key) {
            let cells = tile.as_flattened_mut().iter_mut().zip(peaks.as_flattened());
            cells.for_each(|(value, peak)| *value = value.max(*peak));
        }
        flat.insert(key, tile);
    }
}

pub(super) fn at_head_height(layer: &Layer) -> Tiles {
    let mut flat = Tiles::new();
    for (z, weight) in layer.heights_around(HEAD_HEIGHT_M) {
        let tiles = layer.tiles().iter().filter(|(key, _)| key.z == z);
        combine(&mut flat, tiles, |sum, value| sum + weight * value);
    }
    flat
}

/// Gives each cell of `flat` under these tiles what `rule` makes of its value and theirs.
pub(super) fn combine<'a>(
    flat: &mut Tiles,
    tiles: impl IntoIterator<Item = (&'a TileKey, &'a Box<Tile>)>,
    rule: impl Fn(f32, f32) -> f32,
) {
    for (&key, tile) in tiles {
        let cells = flat.entry(TileKey { z: 0, ..key }).or_default().as_flattened_mut();
        cells
            .iter_mut()
            .zip(tile.as_flattened())
            .for_each(|(cell, &value)| *cell = rule(*cell, value));
    }
}
