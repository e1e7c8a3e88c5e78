//! From a map file's features to checked areas and hydrants.

use super::format::{Feature, Geometry, KINDS, Properties, Use};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, Facility, Hydrant, Map, Polygon};
use rescuesim_settings::{AMPLE_BEDS, Fault, MAX_FLOORS};

const MAX_HEIGHT_M: f64 = 2000.0;

/// In the file's coordinates. A fault is a feature's id, and words that read on from it.
pub(super) fn gather(features: Vec<Feature>) -> Result<Map, (u32, String)> {
    let mut map = Map::default();
    for Feature { properties, geometry } in features {
        let id = properties.id;
        let shape =
            polygon(geometry).ok_or((id, "has an open ring, or one of under 3 corners".into()))?;
        match KINDS.iter().find(|(kind, _)| *kind == properties.kind) {
            Some(&(_, kind)) => {
                let area = furnish(Area::new(AreaId(id), kind, shape), properties);
                check(&area).map_err(|problem| (id, problem))?;
                map.areas.push(area);
            }
            None => map.hydrants.push(Hydrant { shape, area: AreaId(id) }),
        }
    }
    map.areas.sort_by_key(|area| area.id);
    if let Some(twins) = map.areas.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err((twins[0].id.0, "shares its id with another".into()));
    }
    for area in &map.areas {
        if let Some(id) = area.neighbours.iter().flatten().find(|&&id| map.area(id).is_none()) {
            return Err((
                area.id.0,
                format!("has the neighbour {}, which is not on the map", id.0),
            ));
        }
    }
    match map.hydrants.iter().find(|hydrant| map.area(hydrant.area).is_none()) {
        Some(hydrant) => Err((hydrant.area.0, "is a hydrant with the id of no area".into())),
        None => Ok(map),
    }
}

fn polygon(Geometry { coordinates: mut rings }: Geometry) -> Option<Polygon> {
    let open = |ring: &mut Vec<DVec2>| ring.len() > 3 && ring.pop() == ring.first().copied();
    (!rings.is_empty() && rings.iter_mut().all(open)).then_some(Polygon { rings })
}

fn furnish(plain: Area, given: Properties) -> Area {
    let neighbour = |id: u32| (id != 0).then_some(AreaId(id));
    let (floors, refuge) = (given.floors.unwrap_or(plain.floors), given.refuge.unwrap_or_default());
    Area {
        neighbours: given
            .neighbours
            .map_or(plain.neighbours, |ids| ids.into_iter().map(neighbour).collect()),
        level: given.level.unwrap_or(plain.level),
        floor_z: given.floor_z.unwrap_or(plain.floor_z),
        slope: given.slope.unwrap_or(plain.slope),
        weight: given.weight.unwrap_or(plain.weight),
        one_way: given.one_way.and_then(DVec2::try_normalize),
        height: given.height.unwrap_or(plain.height),
        floors,
        refuge,
        beds: if refuge { given.beds.unwrap_or(AMPLE_BEDS) } else { 0 },
        material: given.material.unwrap_or(plain.material),
        facility: given.facility.map(|facility| match facility {
            Use::GasStation => Facility::GasStation,
            Use::Centre => Facility::Centre,
        }),
        importance: given.importance.unwrap_or(plain.importance),
        ..plain
    }
}

fn check(area: &Area) -> Result<(), String> {
    let (edges, neighbours) = (area.shape.edges().count(), area.neighbours.len());
    if edges != neighbours {
        return Err(format!("has {edges} edges, but {neighbours} `neighbours`"));
    }
    let most_floors = f64::from(MAX_FLOORS);
    let ranges = [
        ("id", area.id.0.into(), 1.0..=i32::MAX.into()),
        ("level", area.level.into(), -most_floors..=most_floors),
        ("floor_z", area.floor_z, -MAX_HEIGHT_M..=MAX_HEIGHT_M),
        ("slope", area.slope.length(), 0.0..=100.0),
        ("weight", area.weight, 0.1..=1000.0),
        ("height", area.height, 0.0..=MAX_HEIGHT_M),
        ("floors", area.floors.into(), 1.0..=most_floors),
        ("beds", area.beds.into(), 0.0..=AMPLE_BEDS.into()),
        ("importance", area.importance.into(), 0.0..=1e6),
    ];
    let within = |(key, value, range)| Fault::unless_within(key, value, range, "");
    ranges.into_iter().try_for_each(within).map_err(|fault| format!("is faulty: {fault}"))
}
