//! Loads scenarios from files, as the command line does.

mod configs;
mod earthworks;
mod events;
mod faults;
mod floors;
mod kinds;
mod landslides;
mod league;
mod map_file;
mod maps;
mod matches;
mod placement;
mod relief;
mod rosters;
mod survey;
mod vessels;
mod zones;

use glam::{Vec2, dvec2};
use rescuesim_geometry::{Area, Map, NavMesh};
use rescuesim_scenario::{Scenario, ScenarioError};
use rescuesim_world::{Column, Value, World, standard::POSITION};
use std::collections::BTreeSet;
use std::fs;

/// Lines 1 to 5: a hall of 20 x 10 m with an exit, and apart from it a closed yard.
const HALL: &str = r#"[map]
walkable = "MULTIPOLYGON (((0 0, 20 0, 20 10, 0 10, 0 0)), ((30 0, 40 0, 40 10, 30 10, 30 0)))"
[[exit]]
name = "west"
area = "POLYGON ((0 0, 1 0, 1 10, 0 10, 0 0))"
"#;

/// Writes `files` beside the scenario.
fn try_load(toml: &str, files: &[(&str, &str)], set: &[&str]) -> Result<Scenario, ScenarioError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain([&("scene.toml", toml)]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let overrides: Vec<_> = set.iter().map(|text| text.to_string()).collect();
    rescuesim_scenario::load(folder.path().join("scene.toml").to_str().unwrap(), &overrides)
}

fn load(toml: &str, files: &[(&str, &str)], set: &[&str]) -> Scenario {
    try_load(toml, files, set).unwrap_or_else(|error| panic!("{error}"))
}

fn column<T: Value>(scenario: &Scenario, column: Column<T>) -> Vec<T> {
    let mut world = World::new(scenario.schema.clone());
    world.apply(&scenario.world).unwrap();
    world.column(column).unwrap().to_vec()
}

fn positions(scenario: &Scenario) -> Vec<Vec2> {
    column(scenario, POSITION)
}

/// `place` is like `scene.toml:7:`.
#[track_caller]
fn assert_refused(
    loaded: Result<Scenario, ScenarioError>,
    place: &str,
    problem: &str,
    remedy: &str,
) {
    let Err(error) = loaded else { panic!("it loaded in spite of: {problem}") };
    let report = error.to_string();
    let (title, help) = (report.lines().next().unwrap(), report.lines().last().unwrap());
    assert!(report.contains(place), "not at {place}\n{report}");
    assert!(title.contains(problem) && help.contains(remedy), "not {problem}: {remedy}\n{report}");
    assert!(report.len() < 1500, "{report}");
}

fn rectangle(x0: i32, y0: i32, x1: i32, y1: i32) -> String {
    format!("'POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))'")
}

/// How many parts of the map have no way between them. Every opening must be named from both sides.
fn components(map: &Map) -> usize {
    for area in &map.areas {
        for (edge, id) in area.edges().filter_map(|edge| Some((edge.segment, edge.neighbour?))) {
            let mut back = map.area(id).unwrap().edges().filter(|e| e.neighbour == Some(area.id));
            let middle = edge.from.midpoint(edge.to);
            assert!(back.any(|back| back.segment.distance_to(middle) < 0.003), "{edge:?} {id:?}");
        }
    }
    let mesh = NavMesh::new(map).unwrap();
    BTreeSet::from_iter(mesh.cells().map(|cell| mesh.component(cell))).len()
}

fn area_at(map: &Map, x: f64, y: f64, level: i32) -> Option<&Area> {
    map.areas.iter().find(|area| area.level == level && area.shape.contains(dvec2(x, y)))
}
