//! A layer at head height over the whole map, as an ESRI ASCII grid.

use super::{cycle_s, map_origin, to_file};
use crate::{BadInput, Replay};
use anyhow::{Result, bail};
use glam::IVec2;
use rescuesim_proto::LayerSpec;
use rescuesim_settings::suggest;
use rescuesim_wire::decode_map;
use rescuesim_world::standard::HEAD_HEIGHT_M;
use rescuesim_world::{Layer, TileKey, Tiles};
use std::collections::BTreeSet;
use std::path::Path;

const MAX_CELLS: i64 = 1_000_000_000;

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
    let bounds =
        decode_map(replay.scene().setup.as_ref().and_then(|setup| setup.map.as_ref()))?.bounds();
    let (first, end) = (
        (bounds.min / spec.cell_m).floor().as_ivec2(),
        (bounds.max / spec.cell_m).ceil().as_ivec2(),
    );
    let (size, corner) = (end - first, first.as_dvec2() * spec.cell_m + map_origin(replay));
    if i64::from(size.x) * i64::from(size.y) > MAX_CELLS {
        bail!(BadInput(format!(
            "the map has {size} cells of `{name}`, and the limit is {MAX_CELLS}"
        )));
    }
    let flat = Layer::new(
        LayerSpec { heights_m: vec![HEAD_HEIGHT_M], ..spec },
        play(replay, name, moment)?,
    );
    to_file(replay, path, |_, file| {
        writeln!(
            file,
            "ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}",
            size.x, size.y, corner.x, corner.y
        )?;
        writeln!(file, "cellsize {}\nNODATA_value -9999", flat.spec.cell_m)?;
        for y in (first.y..end.y).rev() {
            for x in first.x..end.x {
                write!(
                    file,
                    "{}{}",
                    flat.cell(IVec2::new(x, y), 0),
                    if x + 1 < end.x { ' ' } else { '\n' }
                )?;
            }
        }
        Ok(())
    })
}

fn play(replay: &mut Replay, name: &str, moment: Moment) -> Result<Tiles> {
    let last_cycle = match moment {
        Moment::Time(time_s) => Some((time_s / cycle_s(replay) - 1e-6).ceil() as u32),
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
        bail!(BadInput(format!(
            "the recording ends at {:.3} s",
            f64::from(replay.cycle()) * cycle_s(replay)
        )));
    }
    raise(&mut flat, replay.world().layer(name).expect("the schema never changes"));
    Ok(flat)
}

/// Lifts each cell of `flat` to the layer's value at head height, where that is higher or the first.
fn raise(flat: &mut Tiles, layer: &Layer) {
    let places: BTreeSet<TileKey> =
        layer.tiles().keys().map(|&key| TileKey { z: 0, ..key }).collect();
    for place in places {
        let mut blend = Box::<rescuesim_world::Tile>::default();
        for (z, weight) in layer.heights_around(HEAD_HEIGHT_M) {
            let values = layer
                .tiles()
                .get(&TileKey { z, ..place })
                .map_or(&[][..], |tile| tile.as_flattened());
            blend
                .as_flattened_mut()
                .iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += weight * value);
        }
        if let Some(peaks) = flat.get(&place) {
            let cells = blend.as_flattened_mut().iter_mut().zip(peaks.as_flattened());
            cells.for_each(|(value, peak)| *value = value.max(*peak));
        }
        flat.insert(place, blend);
    }
}
