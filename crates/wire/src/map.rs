//! The map, to and from its message.

use anyhow::{Context, ensure};
use glam::DVec2;
use rescuesim_geometry::{
    Area, AreaId, AreaKind, Exit, Facility, Hydrant, Map, Material, Polygon, Relief,
};
use rescuesim_proto as proto;

const KINDS: [(AreaKind, proto::AreaKind); 6] = [
    (AreaKind::Road, proto::AreaKind::Road),
    (AreaKind::Ground, proto::AreaKind::Ground),
    (AreaKind::Building, proto::AreaKind::Building),
    (AreaKind::Room, proto::AreaKind::Room),
    (AreaKind::Stair, proto::AreaKind::Stair),
    (AreaKind::Water, proto::AreaKind::Water),
];

const MATERIALS: [(Material, proto::Material); 3] = [
    (Material::Wood, proto::Material::Wood),
    (Material::Steel, proto::Material::Steel),
    (Material::Concrete, proto::Material::Concrete),
];
const FACILITIES: [(Facility, proto::Facility); 2] = [
    (Facility::GasStation, proto::Facility::GasStation),
    (Facility::Centre, proto::Facility::Centre),
];

fn encode<T: PartialEq, P: Copy + Into<i32>>(names: &[(T, P)], value: Option<T>) -> i32 {
    names.iter().find(|name| Some(&name.0) == value.as_ref()).map_or(0, |name| name.1.into())
}

fn decode<T: Copy, P: PartialEq>(names: &[(T, P)], value: P) -> Option<T> {
    names.iter().find(|name| name.1 == value).map(|name| name.0)
}

pub fn encode_map(map: &Map) -> proto::Map {
    let area = |area: &Area| proto::Area {
        id: area.id.0,
        kind: encode(&KINDS, Some(area.kind)),
        shape: Some(encode_polygon(&area.shape)),
        neighbours: area.neighbours.iter().map(|id| id.map_or(0, |id| id.0)).collect(),
        level: area.level,
        floor_z: area.floor_z,
        slope_x: area.slope.x,
        slope_y: area.slope.y,
        weight: area.weight,
        one_way_x: area.one_way.unwrap_or_default().x,
        one_way_y: area.one_way.unwrap_or_default().y,
        height: area.height,
        floors: area.floors,
        refuge: area.refuge,
        beds: area.beds,
        material: encode(&MATERIALS, Some(area.material)),
        facility: encode(&FACILITIES, area.facility),
        importance: area.importance,
    };
    let hydrant = |hydrant: &Hydrant| proto::Hydrant {
        shape: Some(encode_polygon(&hydrant.shape)),
        area: hydrant.area.0,
    };
    let exit = |exit: &Exit| proto::Exit {
        name: exit.name.clone(),
        shape: Some(encode_polygon(&exit.shape)),
        level: exit.level,
    };
    proto::Map {
        origin_x: map.origin.x,
        origin_y: map.origin.y,
        areas: map.areas.iter().map(area).collect(),
        exits: map.exits.iter().map(exit).collect(),
        hydrants: map.hydrants.iter().map(hydrant).collect(),
        relief: map.relief.as_ref().map(encode_relief),
    }
}

fn encode_relief(relief: &Relief) -> proto::Relief {
    let Relief { first, cell_m, columns, heights } = relief.clone();
    proto::Relief { first_x: first.x, first_y: first.y, cell_m, columns, heights }
}

fn decode_relief(relief: &proto::Relief) -> anyhow::Result<Relief> {
    let proto::Relief { first_x, first_y, cell_m, columns, heights } = relief.clone();
    let is_whole = !heights.is_empty() && heights.len().is_multiple_of(columns as usize);
    ensure!(is_whole && cell_m > 0.0, "the relief needs whole rows, and cells of some size");
    Ok(Relief { first: DVec2::new(first_x, first_y), cell_m, columns, heights })
}

pub fn decode_map(map: Option<&proto::Map>) -> anyhow::Result<Map> {
    let map = map.context("the map is missing")?;
    let area = |area: &proto::Area| {
        let kind = decode(&KINDS, area.kind());
        let shape = decode_polygon(area.shape.as_ref())?;
        ensure!(
            shape.edges().count() == area.neighbours.len(),
            "area {} lacks neighbours",
            area.id
        );
        Ok(Area {
            id: AreaId(area.id),
            kind: kind.with_context(|| format!("area {} is of an unknown kind", area.id))?,
            shape,
            neighbours: area.neighbours.iter().map(|&id| (id != 0).then_some(AreaId(id))).collect(),
            level: area.level,
            floor_z: area.floor_z,
            slope: DVec2::new(area.slope_x, area.slope_y),
            weight: if area.weight > 0.0 { area.weight } else { 1.0 },
            one_way: DVec2::new(area.one_way_x, area.one_way_y).try_normalize(),
            height: area.height,
            floors: area.floors,
            refuge: area.refuge,
            beds: area.beds,
            material: decode(&MATERIALS, area.material()).unwrap_or_default(),
            facility: decode(&FACILITIES, area.facility()),
            importance: area.importance,
        })
    };
    let hydrant = |hydrant: &proto::Hydrant| {
        Ok(Hydrant { shape: decode_polygon(hydrant.shape.as_ref())?, area: AreaId(hydrant.area) })
    };
    let exit = |exit: &proto::Exit| {
        Ok(Exit {
            name: exit.name.clone(),
            shape: decode_polygon(exit.shape.as_ref())?,
            level: exit.level,
        })
    };
    Ok(Map {
        relief: map.relief.as_ref().map(decode_relief).transpose()?,
        origin: DVec2::new(map.origin_x, map.origin_y),
        areas: map.areas.iter().map(area).collect::<anyhow::Result<_>>()?,
        exits: map.exits.iter().map(exit).collect::<anyhow::Result<_>>()?,
        hydrants: map.hydrants.iter().map(hydrant).collect::<anyhow::Result<_>>()?,
    })
}

fn encode_polygon(polygon: &Polygon) -> proto::Polygon {
    let ring = |ring: &Vec<DVec2>| proto::Ring {
        coordinates: ring.iter().flat_map(DVec2::to_array).collect(),
    };
    proto::Polygon { rings: polygon.rings.iter().map(ring).collect() }
}

fn decode_polygon(polygon: Option<&proto::Polygon>) -> anyhow::Result<Polygon> {
    let ring = |ring: &proto::Ring| {
        ring.coordinates.as_chunks().0.iter().copied().map(DVec2::from_array).collect()
    };
    Ok(Polygon { rings: polygon.context("a shape is missing")?.rings.iter().map(ring).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn a_map_survives_the_round_trip() {
        let shape = Polygon::rectangle(dvec2(-1.0, 0.0), dvec2(3.0, 2.5));
        let areas = (1..).zip(KINDS).map(|(id, (kind, _))| Area {
            neighbours: vec![None, Some(AreaId(2)), None, None],
            level: -1,
            floor_z: -3.0,
            slope: dvec2(0.5, -0.1),
            weight: f64::from(id),
            one_way: (id == 1).then_some(DVec2::NEG_Y),
            refuge: id == 3,
            beds: id,
            material: MATERIALS[id as usize % 3].0,
            facility: FACILITIES.get(id as usize % 3).map(|name| name.0),
            ..Area::new(AreaId(id), kind, shape.clone())
        });
        let exits = vec![Exit { name: "gate".into(), shape: shape.clone(), level: 2 }];
        let hydrants = vec![Hydrant { shape: shape.clone(), area: AreaId(1) }];
        let heights = vec![1.0, 2.0, 3.0, 4.5];
        let relief = Some(Relief { first: dvec2(1.0, 2.0), cell_m: 5.0, columns: 2, heights });
        let map = Map { origin: dvec2(5e5, 6e6), areas: areas.collect(), exits, hydrants, relief };
        assert_eq!(decode_map(Some(&encode_map(&map))).unwrap(), map);
    }
}
