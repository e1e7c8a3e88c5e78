//! Where a gas reached each of its three AEGL levels, as GeoJSON.

use super::layer::at_head_height;
use super::means::HighestMeans;
use crate::output::{projection_of, rounded, to_file};
use crate::{BadInput, Replay};
use anyhow::{Result, bail};
use contour::ContourBuilder;
use geojson::{Feature, FeatureCollection, GeometryValue};
use glam::{DVec2, IVec2, dvec2, ivec2};
use rescuesim_geometry::{Bounds, Map, Polygon, overlay};
use rescuesim_proto::LayerSpec;
use rescuesim_settings::{AEGL_MINUTES, Settings, Substance, suggest};
use rescuesim_world::{Layer, TILE_SIDE, Tile};
use serde_json::{Value, json};
use std::path::Path;

#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// Which of [`AEGL_MINUTES`].
    pub minutes: u32,
    /// Whether the highest mean over one minute counts, and not that over the whole time.
    pub peak: bool,
}

/// Returns what the user should know of the zones.
pub fn zones(
    replay: &mut Replay,
    name: &str,
    exposure: Exposure,
    path: &Path,
) -> Result<Vec<String>> {
    let (Exposure { minutes, peak }, map) = (exposure, replay.map()?);
    let Some(column) = AEGL_MINUTES.iter().position(|&given| given == minutes) else {
        bail!(BadInput(format!("no AEGL is for {minutes} minutes: choose from {AEGL_MINUTES:?}")));
    };
    let (gas, mg_m3_per_ppm) = gas_of(replay, name)?;
    let averaged = if peak { 1 } else { minutes };
    let means = play(replay, name, averaged)?;
    let (mut features, mut notes) = (Vec::new(), Vec::new());
    if replay.time_s() + 1e-6 < 60.0 * f64::from(averaged) {
        notes.push(format!("the run is shorter than {averaged} min, and clean air fills the rest"));
    }
    let last = replay.world().layer(name).map(at_head_height).unwrap_or_default();
    for (level, aegl) in (1..).zip([gas.aegl_1, gas.aegl_2, gas.aegl_3]) {
        let Some(ppm) = aegl.map(|levels| levels[column]) else { continue };
        let mg_m3 = (ppm * mg_m3_per_ppm) as f32;
        let (shapes, is_cut_off) = outline(&means, mg_m3, &map)?;
        if last.values().any(|tile| reaches(tile, mg_m3)) {
            notes.push(format!(
                "the run ends with gas above AEGL-{level}, so that zone may yet grow"
            ));
        }
        if is_cut_off {
            notes.push(format!("the AEGL-{level} zone goes on beyond the edge of the map"));
        }
        let properties = json!({
            "substance": name,
            "level": format!("AEGL-{level}"),
            "minutes": minutes,
            "averaged_minutes": averaged,
            "ppm": ppm,
            "mg_m3": rounded(ppm * mg_m3_per_ppm),
            "area_m2": rounded(shapes.iter().map(Polygon::area_m2).sum()).round(),
            "cut_off": is_cut_off,
        });
        let properties = properties.as_object().cloned();
        features.push(Feature { properties, ..geometry(&shapes, map.origin).into() });
    }
    let crs =
        projection_of(replay).map(|it| [("crs".into(), it.geojson_crs())].into_iter().collect());
    let collection = FeatureCollection { foreign_members: crs, ..FeatureCollection::new(features) };
    to_file(replay.path(), path, |file| Ok(writeln!(file, "{collection}")?))?;
    Ok(notes)
}

/// With its mg/m3 in one ppm.
fn gas_of(replay: &Replay, name: &str) -> Result<(Substance, f64)> {
    let json = replay.scene().setup.as_ref().map_or("{}", |setup| &setup.scenario_json);
    // Only the keys that matter, since `Settings` would refuse those of another release.
    let keys: Value = serde_json::from_str(json)?;
    let (temperature, pressure) = (&keys["weather"]["temperature"], &keys["weather"]["pressure"]);
    let weather = json!({ "temperature": temperature, "pressure": pressure });
    let settings: Settings =
        serde_json::from_value(json!({ "substance": keys["substance"], "weather": weather }))?;
    let has_levels = |gas: &Substance| gas.aegl_1.or(gas.aegl_2).or(gas.aegl_3).is_some();
    let layers = || replay.world().layers().map(|layer| &*layer.spec.name);
    if !layers().any(|layer| layer == name) {
        let nearest = suggest(name, layers().filter(|name| settings.gas(name).is_some()));
        bail!(BadInput(format!("the run has no gas `{name}`: {nearest}")));
    }
    let Some(gas) = settings.gas(name).filter(has_levels) else {
        let remedy = "a [[substance]] takes `aegl_1`, `aegl_2` and `aegl_3`";
        bail!(BadInput(format!("`{name}` has no AEGL levels: {remedy}")));
    };
    let mg_m3_per_ppm = settings.weather.gas_density(gas.molar_mass);
    Ok((gas, mg_m3_per_ppm))
}

fn play(replay: &mut Replay, name: &str, minutes: u32) -> Result<Layer> {
    let (mut means, mut spec) = (HighestMeans::new(minutes), LayerSpec::default());
    while replay.advance()?.is_some() {
        let layer = replay.world().layer(name).expect("the schema never changes");
        means.add(&at_head_height(layer), replay.time_s());
        spec.cell_m = layer.spec.cell_m;
    }
    Ok(Layer::new(spec, means.finish()))
}

fn reaches(tile: &Tile, level: f32) -> bool {
    tile.as_flattened().iter().any(|&value| value >= level)
}

/// Round the map's cells that reach a level, and whether one of them lies at its edge.
fn outline(means: &Layer, level: f32, map: &Map) -> Result<(Vec<Polygon>, bool)> {
    let tiles = means.tiles().iter().filter(|(_, tile)| reaches(tile, level));
    let tiles: Vec<_> = tiles.map(|(key, _)| ivec2(key.x, key.y).as_dvec2()).collect();
    if tiles.is_empty() {
        return Ok((Vec::new(), false));
    }
    let (tiles, edge, cell_m) = (Bounds::around(tiles), map.bounds(), means.spec.cell_m);
    let [least, most] = [(edge.min / cell_m).floor(), (edge.max / cell_m).ceil() - 1.0];
    // One cell more on each side, between which and the zone the outline runs.
    let [first, last] = [tiles.min * TILE_SIDE as f64 - 1.0, (tiles.max + 1.0) * TILE_SIDE as f64]
        .map(|cell| cell.clamp(least, most).as_ivec2());
    let cells = || (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
    let is_at_edge =
        |cell: &IVec2| (cell.as_dvec2().cmpeq(least) | cell.as_dvec2().cmpeq(most)).any();
    let is_cut_off = cells().filter(is_at_edge).any(|cell| means.cell(cell, 0) >= level);
    let values: Vec<f32> = cells().map(|cell| means.cell(cell, 0)).collect();
    let size = last - first + 1;
    let contours =
        ContourBuilder::new(size.x as usize, size.y as usize, true).contours(&values, &[level])?;
    let shapes = contours[0].geometry().iter().map(|shape| {
        let rings = [shape.exterior()].into_iter().chain(shape.interiors()).map(|ring| {
            let corners = ring.coords().skip(1).map(|at| dvec2(at.x.into(), at.y.into()));
            corners.map(|corner| (corner + first.as_dvec2()) * cell_m).collect()
        });
        Polygon { rings: rings.collect() }
    });
    let whole_map = Polygon::rectangle(edge.min, edge.max);
    let shapes = shapes.flat_map(|shape| overlay::intersection(&shape, &whole_map));
    Ok((shapes.collect(), is_cut_off))
}

/// Rings are closed, and only the outer ones wind left (RFC 7946).
fn geometry(shapes: &[Polygon], origin: DVec2) -> GeometryValue {
    let ring = |(index, ring): (usize, &Vec<DVec2>)| {
        let corners = ring.iter().chain(&ring[..1]);
        let mut corners: Vec<_> =
            corners.map(|&at| (at + origin).to_array().map(rounded)).collect();
        if overlay::winds_left(ring) != (index == 0) {
            corners.reverse();
        }
        corners
    };
    GeometryValue::new_multi_polygon(shapes.iter().map(|it| it.rings.iter().enumerate().map(ring)))
}
