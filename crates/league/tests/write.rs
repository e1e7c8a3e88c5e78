//! Maps written as league folders, and read back.

use glam::{DVec2, dvec2};
use rescuesim_geometry::*;
use rescuesim_league::EntryKind::{self, *};
use rescuesim_league::{Cast, Config, LeagueRules, parse_map, parse_scenario, write};
use std::collections::BTreeSet;

/// Each corner with the area beyond the edge that starts there, or 0.
fn area(id: u32, kind: AreaKind, corners: &[(f64, f64, u32)]) -> Area {
    let shape = Polygon { rings: vec![corners.iter().map(|&(x, y, _)| dvec2(x, y)).collect()] };
    let neighbours = corners.iter().map(|corner| (corner.2 > 0).then_some(AreaId(corner.2)));
    Area { neighbours: neighbours.collect(), ..Area::new(AreaId(id), kind, shape) }
}

/// With the areas to the south, east, north and west.
fn block(id: u32, kind: AreaKind, [x0, y0, x1, y1]: [f64; 4], beyond: [u32; 4]) -> Area {
    let [south, east, north, west] = beyond;
    area(id, kind, &[(x0, y0, south), (x1, y0, east), (x1, y1, north), (x0, y1, west)])
}

/// A road with a house on each side. One of them winds clockwise.
fn street() -> Map {
    let road = [
        (0.0, 10.0, 0),
        (4.0, 10.0, 7),
        (6.0, 10.0, 0),
        (30.125, 10.0, 0),
        (30.125, 16.0, 0),
        (20.0, 16.0, 9),
        (10.0, 16.0, 0),
        (0.0, 16.0, 0),
    ];
    let south = [(0.0, 0.0, 0), (0.0, 10.0, 0), (4.0, 10.0, 2), (6.0, 10.0, 0), (9.0, 0.0, 0)];
    let south = Area {
        floors: 5,
        height: 15.0,
        material: Material::Steel,
        importance: 2,
        ..area(7, AreaKind::Building, &south)
    };
    let north = block(9, AreaKind::Building, [10.0, 16.0, 20.0, 26.0], [2, 0, 0, 0]);
    Map { areas: vec![area(2, AreaKind::Road, &road), south, north], ..Map::default() }
}

struct Read {
    map: Map,
    cast: Cast,
    gml: String,
    notes: Vec<String>,
}

impl Read {
    fn can_walk(&self, from: u32, to: u32) -> bool {
        let mesh = NavMesh::new(&self.map).unwrap();
        let cell = |id| mesh.cells().find(|&cell| mesh.area_of(cell).0 == id).unwrap();
        mesh.component(cell(from)) == mesh.component(cell(to))
    }

    fn doors(&self, id: u32) -> Vec<(u32, f64)> {
        let edges = self.map.area(AreaId(id)).unwrap().edges();
        edges.filter_map(|edge| Some((edge.neighbour?.0, edge.segment.length()))).collect()
    }
}

/// Checks what the league asks of every map.
fn round_trip(map: &Map, cast: &[(EntryKind, AreaId)]) -> Read {
    let folder = tempfile::tempdir().unwrap();
    let notes = write(folder.path(), map, cast).unwrap();
    let text = |name| std::fs::read_to_string(folder.path().join("map").join(name)).unwrap();
    let (gml, cast) = (text("map.gml"), parse_scenario(&text("scenario.xml")).unwrap());
    let shapes = parse_map(&gml).unwrap();
    cast.check_locations(&shapes).unwrap();
    let map = Map { areas: shapes.into_iter().map(|shape| shape.area).collect(), ..Map::default() };
    for area in &map.areas {
        assert!(area.shape.contains(area.shape.centroid()), "{area:?}");
        for edge in area.edges() {
            let Some(other) = edge.neighbour.and_then(|id| map.area(id)) else { continue };
            let middle = edge.segment.from.midpoint(edge.segment.to);
            let line = Segment { from: area.shape.centroid(), to: middle };
            assert!(
                area.edges().all(|e| e.neighbour.is_some() || line.crossing(&e.segment).is_none())
            );
            let is_same = |theirs| [edge.segment, edge.segment.reversed()].contains(&theirs);
            assert!(other.edges().any(|e| e.neighbour == Some(area.id) && is_same(e.segment)));
        }
    }
    let ids = Vec::from_iter(gml.split("gml:id=\"").skip(1).map(|rest| rest.split('"').next()));
    assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len());
    assert!(!gml.contains(">-") && !gml.contains(",-"));
    Read { map, cast, gml, notes }
}

#[test]
fn a_map_comes_back_as_it_was_wherever_it_lay() {
    let mut moved = street();
    let corners = moved.areas.iter_mut().flat_map(|area| &mut area.shape.rings[0]);
    corners.for_each(|corner| *corner -= dvec2(1234.5678, 0.1));
    let read = round_trip(&moved, &[]);
    assert_eq!(read.map, street());
    assert_eq!(read.notes, [""; 0]);
    // Shared ones count once.
    assert_eq!(["<gml:Node ", "<gml:Edge "].map(|tag| read.gml.matches(tag).count()), [12, 14]);
}

#[test]
fn the_config_keeps_floors_and_materials_and_has_nothing_to_ignore() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &street(), &[]).unwrap();
    let config = Config::read(&folder.path().join("config/kernel.cfg")).unwrap();
    let LeagueRules { stock, settings, ignored } = LeagueRules::new(Some(&config)).unwrap();
    assert_eq!((stock.floor_weights, stock.material_weights, ignored), (None, None, None));
    assert_eq!(settings, LeagueRules::new(None).unwrap().settings);
}

#[test]
fn the_scenario_has_the_maps_fittings_and_the_cast() {
    let mut map = street();
    (map.areas[1].refuge, map.areas[1].beds) = (true, 12);
    map.areas[2].facility = Some(Facility::GasStation);
    let hydrant = |id| rescuesim_geometry::Hydrant {
        shape: Polygon::rectangle(DVec2::ZERO, DVec2::ONE),
        area: AreaId(id),
    };
    map.hydrants = vec![hydrant(2), hydrant(2), hydrant(9)];
    let cast = [(Civilian, 9), (PoliceForce, 2), (Civilian, 9), (Fire, 9), (Refuge, 7)];
    let read = round_trip(&map, &cast.map(|(kind, id)| (kind, AreaId(id))));
    let entries = read.cast.entries.iter().map(|entry| (entry.kind, entry.location.0, entry.beds));
    let others =
        [(GasStation, 9), (Hydrant, 2), (Fire, 9), (PoliceForce, 2), (Civilian, 9), (Civilian, 9)];
    let expected = [(Refuge, 7, Some(12))].into_iter().chain(others.map(|(k, id)| (k, id, None)));
    assert_eq!(Vec::from_iter(entries), Vec::from_iter(expected));
    assert!(read.notes[0].ends_with("hydrants indoors, left out: 1"));
}

#[test]
fn a_courtyard_and_a_bend_are_cut_into_parts_that_cover_the_same_ground() {
    let mut map = street();
    let house = &mut map.areas[2];
    house.shape.rings.extend(Polygon::rectangle(dvec2(12.0, 18.0), dvec2(18.0, 24.0)).rings);
    house.neighbours.extend([None, None, Some(AreaId(10)), None]);
    (house.refuge, house.floors) = (true, 2);
    map.areas.push(block(10, AreaKind::Ground, [12.0, 18.0, 18.0, 24.0], [0, 0, 9, 0]));
    let bend =
        [(30.125, 10.0), (70.0, 10.0), (70.0, 60.0), (67.0, 60.0), (67.0, 13.0), (30.125, 13.0)];
    map.areas.push(area(11, AreaKind::Road, &bend.map(|(x, y)| (x, y, 2 * u32::from(x < 31.0)))));

    let read = round_trip(&map, &[]);
    for is_open in [true, false] {
        let ground_m2 = |map: &Map| -> f64 {
            let alike = map.areas.iter().filter(|area| area.kind.is_open_ground() == is_open);
            alike.map(|area| area.shape.area_m2()).sum()
        };
        assert!((ground_m2(&map) - ground_m2(&read.map)).abs() < 1e-9);
    }
    assert!(read.map.areas.len() <= map.areas.len() + 5);
    assert!(read.map.areas.iter().all(|area| read.can_walk(2, area.id.0)));
    let two_storeys = read.map.areas.iter().filter(|area| area.floors == 2);
    assert!((two_storeys.map(|area| area.shape.area_m2()).sum::<f64>() - 64.0).abs() < 1e-9);
    assert!(read.doors(9).iter().any(|door| [2, 10].contains(&door.0)));
    assert!(read.notes[0].starts_with("areas cut up") && read.notes[0].ends_with(": 2"));
}

#[test]
fn an_area_is_cut_only_if_a_door_is_out_of_sight_of_its_middle() {
    let hook = [
        (0.0, 0.0),
        (20.0, 0.0),
        (20.0, 24.0),
        (8.0, 24.0),
        (8.0, 22.0),
        (18.0, 22.0),
        (18.0, 20.0),
        (0.0, 20.0),
    ];
    let parts = |has_door: bool| {
        let house = hook.map(|(x, y)| (x, y, 2 * u32::from(has_door && (x, y) == (8.0, 24.0))));
        let road = block(2, AreaKind::Road, [0.0, 22.0, 8.0, 24.0], [0; 4]);
        let areas = vec![area(1, AreaKind::Building, &house), road];
        round_trip(&Map { areas, ..Map::default() }, &[]).map.areas.len() - 1
    };
    assert!(parts(false) == 1 && parts(true) > 1);
}

#[test]
fn edges_that_are_drawn_unlike_or_named_from_one_side_become_one_edge() {
    let areas = vec![
        block(1, AreaKind::Road, [0.0, 0.0, 40.0, 6.0], [0, 0, 2, 0]),
        block(2, AreaKind::Road, [30.0, 6.0, 50.0, 12.0], [1, 0, 0, 0]),
        block(3, AreaKind::Building, [5.0, 6.001, 8.0, 12.0], [1, 0, 0, 0]),
    ];
    let read = round_trip(&Map { areas, ..Map::default() }, &[]);
    let doors = |id| Vec::from_iter(read.doors(id).into_iter().map(|(id, m)| (id, m.round())));
    assert_eq!([1, 2, 3].map(doors), [vec![(2, 10.0), (3, 3.0)], vec![(1, 10.0)], vec![(1, 3.0)]]);
}

#[test]
fn a_bridge_does_not_join_the_road_below_and_water_is_left_out() {
    let areas = vec![
        block(1, AreaKind::Road, [0.0, 0.0, 10.0, 6.0], [0, 2, 0, 0]),
        Area { level: 1, ..block(2, AreaKind::Road, [10.0, 0.0, 30.0, 6.0], [0, 3, 0, 1]) },
        block(3, AreaKind::Road, [30.0, 0.0, 40.0, 6.0], [0, 0, 0, 2]),
        block(4, AreaKind::Road, [10.0, 0.0, 16.0, 30.0], [0, 5, 0, 1]),
        block(5, AreaKind::Water, [16.0, -9.0, 30.0, 30.0], [0, 0, 0, 4]),
    ];
    let read = round_trip(&Map { areas, ..Map::default() }, &[]);
    assert!(read.can_walk(1, 3) && !read.can_walk(1, 4));
    assert_eq!((read.map.areas.len(), read.doors(4)), (4, vec![]));
    assert_eq!(read.notes[0], "waters left out: 1");
}

#[test]
fn what_the_league_cannot_hold_is_refused_before_anything_is_written() {
    let refusal = |map: &Map, cast: &[(EntryKind, u32)]| {
        let folder = tempfile::tempdir().unwrap();
        let cast = Vec::from_iter(cast.iter().map(|&(kind, id)| (kind, AreaId(id))));
        let error = write(folder.path(), map, &cast).unwrap_err();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        error.to_string()
    };
    assert!(refusal(&Map::default(), &[]).contains("needs a road or a building"));
    assert!(refusal(&street(), &[(FireStation, 2)]).contains("area 2 is no building"));
    assert!(refusal(&street(), &[(Civilian, 3)]).contains("area 3 is no road or building"));
    assert!(refusal(&street(), &[(Refuge, 7), (PoliceOffice, 7)]).contains("cannot be both"));
    let mut map = street();
    map.areas[2].id = AreaId(1 << 31);
    assert!(refusal(&map, &[]).contains("above the league's highest"));
    map = street();
    map.areas[2].shape.rings[0].swap(0, 1);
    assert!(refusal(&map, &[]).contains("area 9 crosses itself"));
}
