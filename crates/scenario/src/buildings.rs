//! A map that is drawn in the scenario: ground, with buildings cut out of it and joined by doors.

use crate::document::Document;
use crate::overlay::{self, on_grid, snapped};
use crate::shapes;
use crate::site::{self, Site};
use crate::source::Result;
use crate::terrain::Plan;
use crate::validity::shown;
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Boxes, Facility, Map, NavMesh, Polygon, Segment};
use rescuesim_settings::{AMPLE_BEDS, Building, Door, Fault};
use std::collections::BTreeMap;

/// How far a door's point may lie from the outline, m.
const DOOR_REACH_M: f64 = 0.25;
/// Less than these is rounding.
const HAIR_M: f64 = 0.001;
pub(crate) const SLIVER_M2: f64 = 0.01;

struct Doorway {
    /// The index of its building, and its own among that building's doors.
    place: (usize, usize),
    opening: Segment,
}

/// `whole` is the ground that stands at `key`.
pub(crate) fn read_site(
    document: &Document,
    (key, mut whole): (&str, Vec<Polygon>),
    plan: &Plan,
    buildings: &[Building],
) -> Result<Site> {
    whole.extend(plan.ground().cloned());
    let first_outline = whole.len();
    for (index, building) in buildings.iter().enumerate() {
        whole.push(shapes::read_one(document, &format!("building.{index}.area"), &building.area)?);
    }
    let origin = site::origin_of(whole.iter().chain(plan.shapes()), &document.at(key))?;
    let whole = shapes::all_to_local(whole, origin);
    let areas = lay_out(&whole, &whole[first_outline..], buildings, origin);
    let areas = areas.map_err(|fault| document.report(fault))?;
    let map = Map { origin, areas, ..Map::default() };
    let mesh = NavMesh::new(&map).map_err(|error| {
        let index = buildings.iter().position(|building| building.id == error.area.0);
        let key = index.map_or(key.into(), |index| format!("building.{index}.area"));
        document.refuse(&key, format!("`{key}` {}", error.problem), "keep its walls 1 mm apart")
    })?;
    Ok(Site::new(map, mesh))
}

/// `whole` includes the `outlines`, so that a building may also fill a hole in the ground.
fn lay_out(
    whole: &[Polygon],
    outlines: &[Polygon],
    buildings: &[Building],
    origin: DVec2,
) -> Result<Vec<Area>, Fault> {
    refuse_overlaps(outlines, buildings)?;
    let (mut cut, mut doorways) = (Vec::new(), Vec::new());
    for (index, (outline, building)) in outlines.iter().zip(buildings).enumerate() {
        let mut shape = outline.clone();
        shape.rings.iter_mut().flatten().for_each(|corner| *corner = snapped(*corner));
        for (number, door) in building.doors.iter().enumerate() {
            let place = (index, number);
            let opening = open_door(&mut shape, door, origin, &door_key(place))?;
            doorways.push(Doorway { place, opening });
        }
        cut.push(shape);
    }
    // In one step, a slanted wall with doors would cross the same wall without them.
    let ground = overlay::difference(&overlay::union(whole), &cut);
    let ground = ground.into_iter().filter(|shape| shape.area_m2() > SLIVER_M2);
    let first_id = buildings.iter().map(|building| building.id).max().unwrap_or(0) + 1;
    let mut areas: Vec<_> = cut.into_iter().zip(buildings).map(building_area).collect();
    areas.extend(ground.zip(first_id..).map(|(s, id)| Area::new(AreaId(id), AreaKind::Ground, s)));
    if areas.len() == buildings.len() && !whole.is_empty() {
        let remedy = "draw a walkable area that has some width and reaches beyond the buildings";
        return Err(Fault::new("map.walkable", "there is no ground to walk on", remedy));
    }
    join_doors(&mut areas, &doorways)?;
    areas.sort_by_key(|area| area.id);
    Ok(areas)
}

fn building_area((shape, building): (Polygon, &Building)) -> Area {
    Area {
        floors: building.floors,
        height: building.height.unwrap_or(f64::from(building.floors) * Area::STOREY_HEIGHT),
        refuge: building.refuge,
        beds: if building.refuge { building.beds.unwrap_or(AMPLE_BEDS) } else { 0 },
        material: building.material,
        importance: building.importance,
        facility: building.gas_station.then_some(Facility::GasStation),
        ..Area::new(AreaId(building.id), AreaKind::Building, shape)
    }
}

fn door_key((building, door): (usize, usize)) -> String {
    format!("building.{building}.doors.{door}")
}

fn refuse_overlaps(outlines: &[Polygon], buildings: &[Building]) -> Result<(), Fault> {
    let boxes = Boxes::new(outlines.iter().map(Polygon::bounds));
    for (index, own) in outlines.iter().enumerate() {
        for other in boxes.meeting(own.bounds()).into_iter().filter(|&other| other < index) {
            let shared = overlay::intersection(own, &outlines[other]);
            if shared.iter().any(|part| part.area_m2() > SLIVER_M2) {
                let [own, other] = [index, other].map(|index| buildings[index].id);
                let problem = format!("building {own} overlaps building {other}");
                let remedy = "move one of them; they may share a wall";
                return Err(Fault::new(format!("building.{index}.area"), problem, remedy));
            }
        }
    }
    Ok(())
}

/// Makes the door an edge of its own in the nearest wall.
fn open_door(shape: &mut Polygon, door: &Door, origin: DVec2, key: &str) -> Result<Segment, Fault> {
    let at = door.at.local(origin);
    let away_m = |wall: &Segment| wall.nearest_to(at).distance(at);
    let wall = shape.edges().min_by(|a, b| away_m(a).total_cmp(&away_m(b)));
    let wall = wall.expect("a sound polygon has edges");
    let middle = wall.nearest_to(at);
    if away_m(&wall) > DOOR_REACH_M {
        let problem = format!("the door at {} is not on the outline", shown(at + origin));
        let remedy = format!("move it to a wall; the nearest is at {}", shown(middle + origin));
        return Err(Fault::new(key, problem, remedy));
    }
    let room_m = 2.0 * middle.distance(wall.from).min(middle.distance(wall.to));
    if door.width > room_m + HAIR_M {
        let problem = format!("a door {} m wide runs into a corner or another door", door.width);
        let remedy = format!("move it, or narrow it: there is room for {room_m:.2} m");
        return Err(Fault::new(key, problem, remedy));
    }
    let jamb = |corner: DVec2| match middle.distance(corner) - door.width / 2.0 < HAIR_M {
        true => corner,
        false => snapped(middle.move_towards(corner, door.width / 2.0)),
    };
    let opening = Segment { from: jamb(wall.from), to: jamb(wall.to) };
    for ring in &mut shape.rings {
        let is_wall = |&i: &usize| ring[i] == wall.from && ring[(i + 1) % ring.len()] == wall.to;
        if let Some(index) = (0..ring.len()).find(is_wall) {
            let jambs = [opening.from, opening.to].into_iter();
            ring.splice(index + 1..index + 1, jambs.filter(|&p| p != wall.from && p != wall.to));
        }
    }
    Ok(opening)
}

/// The building and the ground each have every door as an edge, and name each other there.
fn join_doors(areas: &mut [Area], doorways: &[Doorway]) -> Result<(), Fault> {
    let ends = |edge: Segment| {
        let (from, to) = (on_grid(edge.from), on_grid(edge.to));
        (from.min(to), from.max(to))
    };
    let mut sides: BTreeMap<_, _> = doorways.iter().map(|d| (ends(d.opening), vec![])).collect();
    for (index, area) in areas.iter().enumerate() {
        for (number, edge) in area.shape.edges().enumerate() {
            sides.entry(ends(edge)).and_modify(|found| found.push((index, number)));
        }
    }
    for Doorway { place, opening } in doorways {
        let [(inner, inner_edge), (outer, outer_edge)] = sides[&ends(*opening)][..] else {
            let problem = "this door does not open onto the ground over its whole width";
            let remedy = "move it clear of other doors, other buildings and the map's edge";
            return Err(Fault::new(door_key(*place), problem, remedy));
        };
        areas[inner].neighbours[inner_edge] = Some(areas[outer].id);
        areas[outer].neighbours[outer_edge] = Some(areas[inner].id);
    }
    Ok(())
}
