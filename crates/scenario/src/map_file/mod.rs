//! Reads `map.file`, and checks the keys that go with it.

mod areas;
mod format;

pub use format::write_map_file;

use crate::document::Document;
use crate::overlay::snapped;
use crate::site::{self, NEAR_ZERO_M, Site};
use crate::source::{Result, Source};
use format::{Collection, Head, VERSION};
use rescuesim_geometry::{Map, NavMesh};
use rescuesim_projection::Projection;
use rescuesim_settings::MapSource;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::Read;

const KEY: &str = "map.file";
const PROJECTION: &str = "map.projection";
const AGAIN: &str = "correct it, or import the place again";

/// The file's projection becomes the map's.
pub(crate) fn read(document: &Document, source: &mut MapSource) -> Result<Option<Site>> {
    adopt_projection(document, source, (KEY, None))?;
    let Some(path) = &source.file else { return Ok(None) };
    let file = document.read(KEY, path)?;
    check_version(&file)?;
    let Collection { origin, crs, attribution, features } = parse(&file)?;
    let projection = Projection::from_geojson_crs(&crs);
    let projection = projection.map_err(|cause| file.whole().refuse(cause, AGAIN))?;
    adopt_projection(document, source, (KEY, projection))?;

    let refuse = |id: u32, problem: &str| {
        let start = file.text.find(&format!("\"id\":{id},")).unwrap_or_default();
        file.at(start..start).refuse(format!("feature {id} {problem}"), AGAIN)
    };
    let mut map = areas::gather(features).map_err(|(id, problem)| refuse(id, &problem))?;
    if map.areas.is_empty() {
        return Err(file.whole().refuse("this map has no areas", AGAIN));
    }
    let usual = site::origin_of(map.areas.iter().map(|area| &area.shape), &file.whole())?;
    let is_near = |origin: &_| map.bounds().grown(NEAR_ZERO_M).contains(*origin);
    map.origin = origin.filter(is_near).unwrap_or(usual);
    make_local(&mut map);
    let mesh = NavMesh::new(&map).map_err(|error| refuse(error.area.0, &error.problem))?;
    let credit = attribution.as_str().unwrap_or_default().into();
    Ok(Some(Site { credit, ..Site::new(map, mesh) }))
}

/// Comes first, as other GeoJSON and newer formats may have anything in their features.
fn check_version(file: &Source) -> Result<()> {
    let (problem, remedy) = match parse::<Head>(file)?.rescuesim_map {
        Some(1..=VERSION) => return Ok(()),
        Some(version) => (
            format!("this map file has format version {version}"),
            format!("this rescuesim reads up to version {VERSION}; use a newer one"),
        ),
        None => (
            "this is no map file, as it has no member `rescuesim_map`".into(),
            "`rescuesim import` makes one of other GeoJSON".into(),
        ),
    };
    Err(file.whole().refuse(problem, remedy))
}

fn parse<T: DeserializeOwned>(file: &Source) -> Result<T> {
    serde_json::from_str(&file.text).map_err(|error| {
        let lines = file.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let start = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let start = file.text.floor_char_boundary(start);
        let state = if error.is_eof() { "cut off" } else { "faulty" };
        file.at(start..start).refuse(format!("this map file is {state}: {error}"), AGAIN)
    })
}

fn make_local(map: &mut Map) {
    let shapes = map.areas.iter_mut().map(|area| &mut area.shape);
    let shapes = shapes.chain(map.hydrants.iter_mut().map(|hydrant| &mut hydrant.shape));
    for corner in shapes.flat_map(|shape| shape.rings.iter_mut().flatten()) {
        *corner = snapped(*corner - map.origin);
    }
}

/// Checks `map.projection`, and that of the file at `key`, which must be the same.
pub(crate) fn adopt_projection(
    document: &Document,
    source: &mut MapSource,
    (key, own): (&str, Option<Projection>),
) -> Result<()> {
    let stated = source.projection.as_deref().map(Projection::parse).transpose();
    let stated =
        stated.map_err(|cause| document.refuse(PROJECTION, cause, "correct or remove it"))?;
    let convert = "`rescuesim import` brings files into one projection, in metres";
    match (stated, own) {
        (Some(stated), _) if stated.is_in_degrees() => {
            Err(document.refuse(PROJECTION, format!("{stated} is in degrees"), convert))
        }
        (Some(stated), Some(own)) if stated != own => Err(document.refuse(
            key,
            format!("this file is in {own}, and the map in {stated}"),
            convert,
        )),
        (stated, own) => {
            source.projection = stated.or(own).map(|projection| projection.to_string());
            Ok(())
        }
    }
}

pub(crate) fn check_scenery(document: &Document, source: &MapSource) -> Result<()> {
    let Some(path) = &source.scenery else { return Ok(()) };
    let mut mark = [0; 4];
    let problem = match File::open(document.path(path)).and_then(|mut it| it.read_exact(&mut mark))
    {
        Ok(()) if mark == *b"glTF" => return Ok(()),
        Ok(()) => format!("{path} is no binary glTF file"),
        Err(error) => format!("cannot read {path}: {error}"),
    };
    Err(document.refuse("map.scenery", problem, "name a .glb file, or remove the key"))
}
