use crate::*;
use rescuesim_geometry::AreaKind;
use rescuesim_projection::Projection;
use rescuesim_scenario::write_map_file;
use rescuesim_world::standard::AREA;

const FROM_FILE: &str = "map.file = 'map.geojson'\n";

/// Far from zero, with one of each thing that a map file holds.
fn drawn() -> Map {
    let area = |x0: i32, y0, x1: i32, y1| rectangle(500_000 + x0, y0, 500_000 + x1, y1);
    let toml = format!(
        "map.walkable = {}
        building = [
            {{ id = 1, area = {}, doors = [{{ at = [500010, 10] }}], refuge = true, beds = 4 }},
            {{ id = 2, area = {}, doors = [{{ at = [500025, 10] }}], floors = 3, material = 'steel' }},
            {{ id = 3, area = {}, gas_station = true, importance = 5 }},
        ]
        water = [{{ area = {}, depth = 2 }}]
        floor = [{{ level = 1, walkable = {} }}]
        stair = [{{ foot = [500054, 25], head = [500060, 25] }}]
        zone = [{{ area = {}, road = true, weight = 2, one_way = [1, 0] }}]
        hydrant = [{{ at = [500040, 30] }}]",
        area(0, 0, 80, 40),
        area(5, 10, 15, 20),
        area(20, 10, 30, 20),
        area(35, 10, 45, 20),
        area(5, 30, 15, 35),
        area(60, 20, 70, 30),
        area(0, 0, 80, 5),
    );
    load(&toml, &[], &[]).map
}

fn text_of(map: &Map) -> String {
    let mut bytes = Vec::new();
    write_map_file(map, Projection::from_epsg(25832).ok().as_ref(), None, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_map_comes_back_whole_from_its_file() {
    let (map, text) = (drawn(), text_of(&drawn()));
    let back = load(FROM_FILE, &[("map.geojson", &text)], &[]);
    assert_eq!(back.settings.map.projection.as_deref(), Some("EPSG:25832"));
    assert_eq!(
        (back.map.origin, back.map.hydrants.len(), components(&back.map)),
        (map.origin, 1, components(&map))
    );
    assert_eq!(back.map.areas.len(), map.areas.len());
    for (own, back) in map.areas.iter().zip(&back.map.areas) {
        // A ring may have been turned round.
        let (shape, neighbours) = (own.shape.clone(), own.neighbours.clone());
        assert_eq!(own, &Area { shape, neighbours, ..back.clone() });
        let is_kept = |edge: rescuesim_geometry::Edge| {
            let lines = [edge.segment, edge.segment.reversed()];
            back.edges().any(|it| it.neighbour == edge.neighbour && lines.contains(&it.segment))
        };
        assert!(own.edges().all(is_kept), "{own:?}");
    }
}

#[test]
fn a_scenario_builds_on_a_map_file_and_chooses_its_refuges() {
    let toml = format!(
        "{FROM_FILE}map.refuges = [{{ building = 2, beds = 9 }}]
        water = [{{ area = {} }}]
        group = [{{ count = 30, indoors = true }}]",
        rectangle(500_020, 30, 500_025, 35)
    );
    let files = [("map.geojson", &*text_of(&drawn()))];
    let scenario = load(&toml, &files, &[]);
    let refuges = scenario.map.areas.iter().filter(|area| area.refuge);
    assert_eq!(Vec::from_iter(refuges.map(|area| (area.id.0, area.beds))), [(2, 9)]);
    assert_eq!(area_at(&scenario.map, 22.0, 32.0, 0).unwrap().kind, AreaKind::Water);
    assert_eq!(column(&scenario, AREA), [1; 30]);

    let with = |set| try_load(&toml, &files, &[set]);
    assert_refused(with("map.refuges.0.building=99"), "--set", "no building 99", "nearest is 3");
    assert_refused(with("map.refuges.0.building=3"), "--set", "gas station", "another");
    assert_refused(with("map.projection=EPSG:25833"), "scene.toml:1:", "in EPSG:25832", "import");
    assert_refused(with("map.projection=EPSG:1"), "--set", "unknown", "remove");
    assert_refused(with("map.scenery=map.geojson"), "--set", "no binary glTF", ".glb");
    assert_refused(with("map.league=elsewhere"), "scene.toml:1:", "both", "keep one");
}

#[test]
fn a_faulty_map_file_is_refused_at_its_feature() {
    let text = text_of(&drawn());
    let cases = [
        (text[..text.len() - 9].into(), ":", "cut off", "again"),
        (text.replace("_map\":1", "_map\":2"), ":1:", "version 2", "newer"),
        (text.replace("rescuesim_map", "other"), ":1:", "no map file", "import"),
        (text.replace("steel", "straw"), ":3:", "straw", "correct"),
        (
            text.replace("\"floors\":3", "\"floors\":0"),
            ":3:",
            "feature 2 is faulty: `floors`",
            "correct",
        ),
        (text.replace("\"id\":3,", "\"id\":2,"), ":3:", "shares its id", "correct"),
        (
            text.replacen("\"neighbours\":[", "\"neighbours\":[0,", 1),
            ":2:",
            "feature 1 has 6 edges",
            "correct",
        ),
        (
            text.replace("\"id\":2,", "\"id\":77,"),
            ":",
            "neighbour 2, which is not on the map",
            "correct",
        ),
    ];
    for (text, line, problem, remedy) in cases {
        let loaded = try_load(FROM_FILE, &[("map.geojson", &text)], &[]);
        assert_refused(loaded, &format!("map.geojson{line}"), problem, remedy);
    }
}
