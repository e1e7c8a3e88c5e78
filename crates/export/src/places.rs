//! The coordinates of a GeoJSON file.

use crate::Notes;
use anyhow::{Result, bail};
use glam::DVec2;
use rescuesim_geometry::Map;
use rescuesim_projection::Projection;
use rescuesim_record::{BadInput, Replay, ScenarioKeys};
use serde_json::{Map as Members, Value, json};

/// Without a `crs`, a GIS would take metres for degrees.
const LOCAL_METRES: &str = r#"LOCAL_CS["The map's own metres",UNIT["metre",1]]"#;

pub(crate) const UNPLACED: &str =
    "the map has no projection, so the file is in its local metres, on no real place";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    Map,
    /// Degrees on WGS 84, as RFC 7946 has it.
    LonLat,
}

pub(crate) struct Places {
    projection: Option<Projection>,
    lon_lat: Option<Projection>,
    credit: String,
}

impl Places {
    pub fn new(replay: &Replay, map: &Map, coordinates: Coordinates) -> Result<Self> {
        let projection = ScenarioKeys::of(replay.scene())?.projection();
        let lon_lat = (coordinates == Coordinates::LonLat).then(Projection::lon_lat);
        if lon_lat.is_some() && projection.is_none() {
            let remedy = "leave out --lon-lat, or give the scenario a `map.projection`";
            bail!(BadInput(format!("the map has no projection, and so no real place: {remedy}")));
        }
        let places = Self { projection, lon_lat, credit: replay.scene().credit.clone() };
        let bounds = map.bounds();
        if ![bounds.min, bounds.max].iter().all(|&at| places.of(at + map.origin).is_finite()) {
            bail!(BadInput("the map lies outside its projection: correct `map.projection`".into()));
        }
        Ok(places)
    }

    /// From the map's own coordinates, to a millimetre or so.
    pub fn of(&self, point: DVec2) -> DVec2 {
        let (point, steps) = match (&self.projection, &self.lon_lat) {
            (Some(own), Some(lon_lat)) => (own.convert(lon_lat, point), 1e8),
            _ => (point, 1e3),
        };
        (point * steps).round() / steps + 0.0
    }

    /// Of the collection, beside its features.
    pub fn members(&self) -> Members<String, Value> {
        let local = || json!({"type": "name", "properties": {"name": LOCAL_METRES}});
        let crs = self.projection.as_ref().map_or_else(local, Projection::geojson_crs);
        let crs = self.lon_lat.is_none().then(|| ("crs".into(), crs));
        let credit = (!self.credit.is_empty()).then(|| ("attribution".into(), json!(self.credit)));
        crs.into_iter().chain(credit).collect()
    }

    pub fn notes(&self) -> Notes {
        Vec::from_iter(self.projection.is_none().then(|| UNPLACED.into()))
    }
}
