//! A layer at one height over the whole map, as a GeoTIFF or an ESRI ASCII grid.

use crate::places::UNPLACED;
use crate::{Moment, Notes, extension_of, layer_named};
use anyhow::{Result, bail};
use glam::{DVec2, ivec2};
use rescuesim_projection::Projection;
use rescuesim_raster::Sheet;
use rescuesim_record::output::{Raster, to_file};
use rescuesim_record::{BadInput, Replay, ScenarioKeys, flat};
use rescuesim_world::standard::peak_layer_name;
use rescuesim_world::{Layer, TILE_SIDE, TileKey, Tiles};
use std::{fs, io::Write, path::Path};

#[derive(Clone, Copy, Debug)]
pub struct Slice {
    /// Without one, each cell's maximum over the run.
    pub moment: Option<Moment>,
    /// Above the ground.
    pub height_m: f64,
}

pub fn layer(replay: &mut Replay, name: &str, slice: Slice, path: &Path) -> Result<Notes> {
    let Slice { moment, height_m } = slice;
    let spec = layer_named(replay.world(), name)?.spec.clone();
    let top_m = flat::top_m(&spec);
    if !(0.0..=top_m).contains(&height_m) {
        let known = format!("`{name}` is known from 0 to {top_m} m above the ground");
        bail!(BadInput(format!("--height is {height_m}, but {known}")));
    }
    if ["png", "jpg", "csv", "geojson", "parquet"].contains(&&*extension_of(path)) {
        bail!(BadInput(format!("{}: a layer's file ends in .tif or .asc", path.display())));
    }
    let raster = Raster::over(&replay.map()?, spec.cell_m)?;
    let tiles = match moment {
        Some(moment) => {
            moment.reach(replay)?;
            flat::at_height(layer_named(replay.world(), name)?, height_m)
        }
        None => peaks(replay, name, height_m)?,
    };
    let flat = flat::layer_like(&spec, tiles);
    let projection = ScenarioKeys::of(replay.scene())?.projection();
    let is_tiff = ["tif", "tiff", "geotiff"].contains(&&*extension_of(path));
    to_file(replay.path(), path, |file| {
        if !is_tiff {
            return raster.write(file, |cell| flat.cell(cell, 0));
        }
        let sheet = Sheet {
            corner: raster.corner(),
            cell_m: DVec2::splat(raster.cell_m),
            size: (raster.end - raster.first).as_uvec2(),
            name,
            unit: &spec.unit,
            projection: projection.as_ref(),
        };
        Ok(sheet.write(file, |y, row| fill_row(&flat, &raster, y, row))?)
    })?;
    if path.is_file() {
        state_projection(replay.path(), path, projection.as_ref(), is_tiff)?;
    }
    Ok(Vec::from_iter((is_tiff && projection.is_none()).then(|| UNPLACED.into())))
}

fn peaks(replay: &mut Replay, name: &str, height_m: f64) -> Result<Tiles> {
    let mut peaks = Tiles::new();
    loop {
        raise(&mut peaks, flat::at_height(layer_named(replay.world(), name)?, height_m));
        if replay.advance()?.is_none() {
            break;
        }
    }
    let within_cycles = replay.world().layer(&peak_layer_name(name));
    within_cycles.inspect(|layer| raise(&mut peaks, flat::at_height(layer, height_m)));
    Ok(peaks)
}

/// Lifts each cell of `peaks` to the one in `flat`, where that is higher or the first.
fn raise(peaks: &mut Tiles, flat: Tiles) {
    for (key, mut tile) in flat {
        if let Some(peaks) = peaks.get(&key) {
            let cells = tile.as_flattened_mut().iter_mut().zip(peaks.as_flattened());
            cells.for_each(|(value, peak)| *value = value.max(*peak));
        }
        peaks.insert(key, tile);
    }
}

/// Only from the tiles that there are, as most of a large map has none.
fn fill_row(flat: &Layer, raster: &Raster, y: u32, row: &mut [f32]) {
    let (key, within, _) = TileKey::of_cell(raster.first + ivec2(0, y as i32), 0);
    for (key, tile) in flat.tiles().range(key..=TileKey { x: i32::MAX, ..key }) {
        let first = i64::from(key.x) * TILE_SIDE as i64 - i64::from(raster.first.x);
        for (x, &value) in (first..).zip(&tile[within]) {
            if let Some(cell) = usize::try_from(x).ok().and_then(|x| row.get_mut(x)) {
                *cell = value;
            }
        }
    }
}

/// In a file beside the grid, unless the grid names it itself.
fn state_projection(
    recording: &Path,
    grid: &Path,
    projection: Option<&Projection>,
    is_tiff: bool,
) -> Result<()> {
    let (for_gdal, for_all) = (grid.with_added_extension("aux.xml"), grid.with_extension("prj"));
    // One that describes an earlier grid of this name would overrule the new grid.
    _ = fs::remove_file(&for_gdal);
    let Some(projection) = projection else { return Ok(()) };
    let (path, text) = match projection.well_known_text() {
        Some(_) if is_tiff || for_all == grid => return Ok(()),
        Some(text) => (for_all, text.into()),
        None => {
            let text = projection.to_string().replace('&', "&amp;").replace('<', "&lt;");
            (for_gdal, format!("<PAMDataset><SRS>{text}</SRS></PAMDataset>"))
        }
    };
    to_file(recording, &path, |file| Ok(writeln!(file, "{text}")?))
}
