//! The map file: GeoJSON with a feature for each area and each hydrant, one on a line.

use crate::overlay::{snapped, winds_left};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Facility, Map, Material, Polygon};
use rescuesim_projection::Projection;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::io::{self, Write};

pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
pub(super) struct Head {
    pub rescuesim_map: Option<u32>,
}

#[derive(Deserialize)]
pub(super) struct Collection {
    pub origin: Option<DVec2>,
    #[serde(default)]
    pub crs: serde_json::Value,
    #[serde(default)]
    pub attribution: serde_json::Value,
    pub features: Vec<Feature>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
pub(super) struct Feature {
    pub properties: Properties,
    pub geometry: Geometry,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "Polygon")]
pub(super) struct Geometry {
    pub coordinates: Vec<Vec<DVec2>>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Road,
    Ground,
    Building,
    Room,
    Stair,
    Water,
    #[default]
    Hydrant,
}

pub(super) const KINDS: [(Kind, AreaKind); 6] = [
    (Kind::Road, AreaKind::Road),
    (Kind::Ground, AreaKind::Ground),
    (Kind::Building, AreaKind::Building),
    (Kind::Room, AreaKind::Room),
    (Kind::Stair, AreaKind::Stair),
    (Kind::Water, AreaKind::Water),
];

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Use {
    GasStation,
    Centre,
}

/// Each is left out where it has its default.
macro_rules! properties {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Default, Serialize, Deserialize)]
        pub(super) struct Properties {
            pub kind: Kind,
            /// For a hydrant, that of the area which it is in.
            pub id: u32,
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$type>,)*
        }
    };
}

properties! {
    level: i32,
    floor_z: f64,
    slope: DVec2,
    weight: f64,
    one_way: DVec2,
    height: f64,
    floors: u32,
    refuge: bool,
    beds: u32,
    material: Material,
    facility: Use,
    importance: u32,
    neighbours: Vec<u32>,
}

/// All but its exits and its relief. `credit` says whose data it holds.
pub fn write_map_file(
    map: &Map,
    projection: Option<&Projection>,
    credit: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","rescuesim_map":{VERSION},"#)?;
    if let Some(projection) = projection {
        write!(out, r#""crs":{},"#, projection.geojson_crs())?;
    }
    if let Some(credit) = credit {
        write!(out, r#""attribution":{},"#, json!(credit))?;
    }
    write!(out, r#""origin":{},"features":["#, json!(map.origin))?;
    let hydrants = map.hydrants.iter().map(|hydrant| Feature {
        properties: Properties { id: hydrant.area.0, ..Properties::default() },
        geometry: geometry(&hydrant.shape, &[], map.origin).0,
    });
    let areas = map.areas.iter().map(|area| feature(area, map.origin));
    for (index, feature) in areas.chain(hydrants).enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &feature)?;
    }
    out.write_all(b"\n]}\n")
}

fn feature(area: &Area, origin: DVec2) -> Feature {
    fn unless<T: PartialEq>(default: T, value: T) -> Option<T> {
        (value != default).then_some(value)
    }
    let (geometry, neighbours) = geometry(&area.shape, &area.neighbours, origin);
    let plain = Area::new(area.id, area.kind, Polygon { rings: Vec::new() });
    let properties = Properties {
        kind: KINDS.iter().find(|(_, kind)| *kind == area.kind).expect("all are listed").0,
        id: area.id.0,
        level: unless(plain.level, area.level),
        floor_z: unless(plain.floor_z, area.floor_z),
        slope: unless(plain.slope, area.slope),
        weight: unless(plain.weight, area.weight),
        one_way: area.one_way,
        height: unless(plain.height, area.height),
        floors: unless(plain.floors, area.floors),
        refuge: unless(plain.refuge, area.refuge),
        beds: area.refuge.then_some(area.beds),
        material: unless(plain.material, area.material),
        facility: area.facility.map(|facility| match facility {
            Facility::GasStation => Use::GasStation,
            Facility::Centre => Use::Centre,
        }),
        importance: unless(plain.importance, area.importance),
        neighbours: neighbours.iter().any(|&id| id != 0).then_some(neighbours),
    };
    Feature { properties, geometry }
}

/// Rings are closed, and only the outer one winds left (RFC 7946). With the neighbours in that order.
fn geometry(shape: &Polygon, neighbours: &[Option<AreaId>], origin: DVec2) -> (Geometry, Vec<u32>) {
    let mut ids = neighbours.iter().map(|id| id.map_or(0, |id| id.0));
    let (mut coordinates, mut turned) = (Vec::new(), Vec::new());
    for (index, ring) in shape.rings.iter().enumerate() {
        let mut corners =
            Vec::from_iter(ring.iter().chain(&ring[..1]).map(|&at| snapped(at + origin)));
        let mut own = Vec::from_iter(ids.by_ref().take(ring.len()));
        if winds_left(ring) != (index == 0) {
            corners.reverse();
            own.reverse();
        }
        coordinates.push(corners);
        turned.extend(own);
    }
    (Geometry { coordinates }, turned)
}
