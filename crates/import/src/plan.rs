//! Floor plans and site plans: polygons in WKT or GeoJSON.

use crate::clip::fits_degrees;
use crate::features::Footprint;
use crate::inputs::text_of;
use crate::{Coverage, Features, Frame, ImportError, Projection, Report, Result};
use geojson::{Feature, GeoJson, GeometryValue, JsonObject, JsonValue, PolygonType};
use glam::DVec2;
use rescuesim_geometry::{Bounds, Exit, Polygon, overlay};
use rescuesim_scenario::{MAX_CORNERS, parse_polygons, ring_of};
use std::path::Path;

pub(crate) struct Plan {
    pub coverage: Coverage,
    parts: Vec<Part>,
    /// The names of features that have no polygon.
    lines: Vec<String>,
}

struct Part {
    name: String,
    shape: Polygon,
    properties: JsonObject,
}

impl Plan {
    pub fn open_wkt(path: &Path, projection: Option<Projection>) -> Result<Self> {
        let shapes = parse_polygons(path, text_of(path)?).map_err(ImportError::from)?;
        let part = |(shape, number)| Part {
            name: format!("polygon {number}"),
            shape,
            properties: JsonObject::new(),
        };
        Self::new(path, projection, shapes.into_iter().zip(1..).map(part).collect(), Vec::new())
    }

    pub fn open_geojson(path: &Path, named: Option<Projection>) -> Result<Self> {
        let refuse = |cause: String| ImportError::in_file(path, cause);
        let file = serde_json::from_str(&text_of(path)?).map_err(|error| match error.is_eof() {
            true => refuse(format!("it is cut off: {error}")),
            false => refuse(format!("it is no GeoJSON: {error}")),
        })?;
        let (members, features) = match file {
            GeoJson::FeatureCollection(all) => (all.foreign_members, all.features),
            GeoJson::Feature(one) => (one.foreign_members.clone(), vec![one]),
            GeoJson::Geometry(one) => (one.foreign_members.clone(), vec![Feature::from(one)]),
        };
        let members = JsonValue::from(members.unwrap_or_default());
        let own = Projection::from_geojson_crs(&members["crs"]);
        let (mut parts, mut lines) = (Vec::new(), Vec::new());
        for (Feature { geometry, properties, .. }, number) in features.into_iter().zip(1..) {
            let (name, properties) = (format!("feature {number}"), properties.unwrap_or_default());
            let shapes = geometry.map(|geometry| polygons(&geometry.value)).unwrap_or_default();
            lines.extend(shapes.is_empty().then(|| name.clone()));
            let part = |shape| Part { name: name.clone(), shape, properties: properties.clone() };
            parts.extend(shapes.into_iter().map(part));
        }
        Self::new(path, own.map_err(refuse)?.or(named), parts, lines)
    }

    fn new(
        path: &Path,
        projection: Option<Projection>,
        parts: Vec<Part>,
        lines: Vec<String>,
    ) -> Result<Self> {
        let corners = parts.iter().flat_map(|part| part.shape.rings.iter().flatten().copied());
        match corners.clone().count() {
            0 => {
                return Err(ImportError::in_file(
                    path,
                    "it has no polygon; draw the floor, not its walls",
                ));
            }
            1..=MAX_CORNERS => {}
            _ => {
                return Err(ImportError::in_file(
                    path,
                    format!("it is over the limit of {MAX_CORNERS} corners"),
                ));
            }
        }
        // No map is under a metre across, so these are degrees, as GeoJSON has them by default.
        let bounds = Bounds::around(corners);
        let is_in_degrees = fits_degrees(bounds) && bounds.size().max_element() < 0.5;
        let projection = if is_in_degrees {
            projection.filter(Projection::is_in_degrees).or(Some(Projection::lon_lat()))
        } else {
            projection
        };
        Ok(Self { coverage: Coverage { path: path.into(), projection, bounds }, parts, lines })
    }

    /// Returns the exits that it marks.
    pub fn add_to(
        self,
        features: &mut Features,
        frame: &Frame,
        report: &mut Report,
    ) -> Result<Vec<Exit>> {
        let place = frame.placer(&self.coverage)?;
        self.lines
            .iter()
            .for_each(|name| report.drop("features of plans that are no polygon", name));
        let levels = self.parts.iter().filter_map(|part| part.number(&["level"]));
        let street = levels.min_by(|a, b| a.abs().total_cmp(&b.abs()));
        let (mut floors, mut walls, mut exits) = (Vec::new(), Vec::new(), Vec::new());
        let is_site = self.parts.iter().any(|part| ["building", "water"].contains(&&*part.kind()));
        for mut part in self.parts {
            part.shape.rings.iter_mut().flatten().for_each(|corner| *corner = place(*corner));
            if !part.shape.rings.iter().flatten().all(|corner| corner.is_finite()) {
                report.drop("features of plans that their projection does not reach", part.name);
                continue;
            }
            match &*part.kind() {
                _ if part.number(&["level"]).is_some_and(|level| Some(level) != street) => {
                    report.drop("features of plans on other storeys", part.name)
                }
                "building" => features.buildings.push(part.into_building()),
                "water" => features.waters.push(part.shape),
                "wall" | "obstacle" => walls.push(part.shape),
                "exit" => {
                    let name = part.text("name").unwrap_or("exit").into();
                    exits.push(Exit { name, shape: part.shape, level: 0 });
                }
                _ => floors.push(part.shape),
            }
        }
        let floors = if walls.is_empty() { floors } else { overlay::difference(&floors, &walls) };
        // Buildings stand on open ground, which gives way to them and takes their doors.
        (if is_site { &mut features.grounds } else { &mut features.plans }).extend(floors);
        Ok(exits)
    }
}

impl Part {
    fn text(&self, key: &str) -> Option<&str> {
        self.properties.get(key)?.as_str()
    }

    /// Of the first of these keys that has one, perhaps as text.
    fn number(&self, keys: &[&str]) -> Option<f64> {
        let written = |key| self.text(key)?.trim_end_matches([' ', 'm']).parse().ok();
        keys.iter().find_map(|&key| self.properties.get(key)?.as_f64().or_else(|| written(key)))
    }

    /// Ours, or else what OpenStreetMap's tags say.
    fn kind(&self) -> String {
        let is_ticked = self.properties.get("building").is_some_and(|it| *it == true || *it == 1);
        let is_tagged = self.text("building").is_some_and(|it| it != "no");
        let tagged = (is_ticked || is_tagged).then_some("building");
        let kind = self.text("kind").or(tagged).or(self.text("natural")).or(self.text("type"));
        kind.unwrap_or_default().trim().to_lowercase()
    }

    fn into_building(self) -> Footprint {
        Footprint {
            height_m: self.number(&["height"]).filter(|height_m| (2.0..=1000.0).contains(height_m)),
            floors: self.number(&["floors", "building:levels"]).map(|n| n.clamp(1.0, 200.0) as u32),
            material: self
                .properties
                .get("material")
                .and_then(|it| serde_json::from_value(it.clone()).ok()),
            ..Footprint::new(self.name, self.shape)
        }
    }
}

fn polygons(geometry: &GeometryValue) -> Vec<Polygon> {
    let polygon = |rings: &PolygonType| {
        let point = |at: &geojson::Position| at.as_slice().first_chunk().copied().map(DVec2::from);
        let mut rings =
            Vec::from_iter(rings.iter().map(|ring| ring_of(ring.iter().filter_map(point))));
        let has_outline = rings.first()?.len() > 2;
        rings.retain(|ring| ring.len() > 2);
        has_outline.then_some(Polygon { rings })
    };
    match geometry {
        GeometryValue::Polygon { coordinates } => Vec::from_iter(polygon(coordinates)),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().filter_map(polygon).collect()
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().flat_map(|part| polygons(&part.value)).collect()
        }
        _ => Vec::new(),
    }
}
