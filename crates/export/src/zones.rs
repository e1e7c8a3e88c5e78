//! Where a gas reached each of its three AEGL levels, as GeoJSON.

use crate::places::Places;
use crate::{Coordinates, Notes};
use anyhow::{Result, bail};
use contour::ContourBuilder;
use geojson::{Feature, FeatureCollection, GeometryValue};
use glam::{DVec2, IVec2, dvec2, ivec2};
use rescuesim_geometry::{Bounds, Map, Polygon, overlay};
use rescuesim_proto::LayerSpec;
use rescuesim_record::output::{rounded, to_file};
use rescuesim_record::{BadInput, HighestMeans, Replay, ScenarioKeys, Threat, flat};
use rescuesim_settings::{AEGL_MINUTES, suggest};
use rescuesim_world::standard::HEAD_HEIGHT_M;
use rescuesim_world::{Layer, TILE_SIDE, Tile, Tiles};
use serde_json::json;
use std::{io::Write, path::Path};

#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    /// Which of [`AEGL_MINUTES`].
    pub minutes: u32,
    /// Whether the highest mean over one minute counts, and not that over the whole time.
    pub peak: bool,
}

pub fn zones(
    replay: &mut Replay,
    name: &str,
    exposure: Exposure,
    coordinates: Coordinates,
    path: &Path,
) -> Result<Notes> {
    let (Exposure { minutes, peak }, map) = (exposure, replay.map()?);
    let threats = threats_of(replay, name, minutes)?;
    let places = Places::new(replay, &map, coordinates)?;
    let averaged = if peak { 1 } else { minutes };
    let means = play(replay, name, averaged)?;
    let (mut features, mut notes) = (Vec::new(), places.notes());
    if replay.time_s() + 1e-6 < 60.0 * f64::from(averaged) {
        notes.push(format!("the run is shorter than {averaged} min, and clean air fills the rest"));
    }
    let last = replay.world().layer(name).map(at_head_height).unwrap_or_default();
    for Threat { level, ppm, mg_m3, .. } in threats {
        let (shapes, is_cut_off) = outline(&means, mg_m3 as f32, &map)?;
        if last.values().any(|tile| reaches(tile, mg_m3 as f32)) {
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
            "mg_m3": rounded(mg_m3),
            "area_m2": rounded(shapes.iter().map(Polygon::area_m2).sum()).round(),
            "cut_off": is_cut_off,
        });
        let properties = properties.as_object().cloned();
        features.push(Feature {
            properties,
            ..geometry(&shapes, |at| places.of(at + map.origin)).into()
        });
    }
    let foreign_members = Some(places.members());
    let collection = FeatureCollection { foreign_members, ..FeatureCollection::new(features) };
    to_file(replay.path(), path, |file| Ok(writeln!(file, "{collection}")?))?;
    Ok(notes)
}

fn threats_of(replay: &Replay, name: &str, minutes: u32) -> Result<Vec<Threat>> {
    if !AEGL_MINUTES.contains(&minutes) {
        bail!(BadInput(format!("no AEGL is for {minutes} minutes: choose from {AEGL_MINUTES:?}")));
    }
    let keys = ScenarioKeys::of(replay.scene())?;
    if replay.world().layer(name).is_none() {
        let layers = replay.world().layers().map(|layer| &*layer.spec.name);
        let nearest = suggest(name, layers.filter(|name| keys.gas(name).is_some()));
        bail!(BadInput(format!("the run has no gas `{name}`: {nearest}")));
    }
    let threats = keys.threats(name, minutes);
    if threats.is_empty() {
        let remedy = "a [[substance]] takes `aegl_1`, `aegl_2` and `aegl_3`";
        bail!(BadInput(format!("`{name}` has no AEGL levels: {remedy}")));
    }
    Ok(threats)
}

fn at_head_height(layer: &Layer) -> Tiles {
    flat::at_height(layer, HEAD_HEIGHT_M)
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
fn geometry(shapes: &[Polygon], place: impl Fn(DVec2) -> DVec2) -> GeometryValue {
    let ring = |(index, ring): (usize, &Vec<DVec2>)| {
        let corners = ring.iter().chain(&ring[..1]);
        let mut corners: Vec<_> = corners.map(|&at| place(at).to_array()).collect();
        if overlay::winds_left(ring) != (index == 0) {
            corners.reverse();
        }
        corners
    };
    GeometryValue::new_multi_polygon(shapes.iter().map(|it| it.rings.iter().enumerate().map(ring)))
}
