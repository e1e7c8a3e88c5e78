//! Floor plans and site plans: polygons in WKT or GeoJSON.

use crate::clip::fits_degrees;
use crate::features::Footprint;
use crate::inputs::text_of;
use crate::{Coverage, Features, Frame, ImportError, Projection, Report, Result, quantity};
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
    pub fn open_wkt(path: &Path, named: Option<Projection>) -> Result<Self> {
        let (mut text, mut projection) = (text_of(path)?, named);
        // PostGIS writes `SRID=4326;POLYGON`, and 0 for none.
        if let Some((head, rest)) = text.split_once(';')
            && let Some(code) = head.trim().to_uppercase().strip_prefix("SRID=")
        {
            let own = (code != "0").then(|| Projection::parse(code)).transpose();
            projection = own.map_err(|cause| ImportError::in_file(path, cause))?.or(projection);
            text = rest.into();
        }
        let shapes = parse_polygons(path, text).map_err(ImportError::from)?;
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
        let levels = self.parts.iter().filter_map(Part::level);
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
                _ if part.level().is_some_and(|level| Some(level) != street) => {
                    report.drop("features of plans on other storeys", part.name)
                }
                "building" => features.buildings.push(part.into_building(report)),
                "water" => features.waters.push(part.shape),
                "wall" | "obstacle" => walls.push(part.shape),
                "exit" => {
                    let name =
                        part.property("name").and_then(JsonValue::as_str).unwrap_or_default();
                    let name = Vec::from_iter(
                        name.split(|it: char| it.is_whitespace() || it.is_control())
                            .filter(|word| !word.is_empty()),
                    )
                    .join(" ");
                    let name = if name.is_empty() { "exit".into() } else { name };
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
    /// Tables of GIS programs often have their keys in capitals.
    fn property(&self, key: &str) -> Option<&JsonValue> {
        let mut named = self.properties.iter().filter(|it| it.0.trim().eq_ignore_ascii_case(key));
        named.find_map(|(_, value)| (!value.is_null() && value != "").then_some(value))
    }

    /// In small letters, even if it is a number.
    fn word(&self, key: &str) -> Option<String> {
        let value = self.property(key)?;
        Some(value.as_str().map_or(value.to_string(), str::to_lowercase).trim().into())
    }

    fn level(&self) -> Option<f64> {
        quantity::number(&self.word("level")?)
    }

    /// Ours, or else what OpenStreetMap's tags say.
    fn kind(&self) -> String {
        let is_built = |word: &String| !["no", "false", "0", "0.0"].contains(&word.as_str());
        let tagged = self.word("building").filter(is_built).map(|_| "building".into());
        let kind = self.word("kind").or(tagged).or(self.word("natural")).or(self.word("type"));
        kind.unwrap_or_default()
    }

    /// From the first of these keys that it has.
    fn read<T>(
        &self,
        keys: &[&str],
        report: &mut Report,
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let (key, word) = keys.iter().find_map(|key| Some((key, self.word(key)?)))?;
        parse(&word).or_else(|| {
            report.drop(
                "values of plans that make no sense",
                format!("{}: {key} {word:?}", self.name),
            );
            None
        })
    }

    fn into_building(self, report: &mut Report) -> Footprint {
        let height_m =
            |word: &str| quantity::length_m(word).filter(|it| (2.0..=1000.0).contains(it));
        let floors = |word: &str| {
            quantity::number(word).filter(|it| (1.0..=200.0).contains(it)).map(|it| it as u32)
        };
        Footprint {
            height_m: self.read(&["height"], report, height_m),
            floors: self.read(&["floors", "building:levels"], report, floors),
            material: self
                .read(&["material"], report, |word| serde_json::from_value(word.into()).ok()),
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
