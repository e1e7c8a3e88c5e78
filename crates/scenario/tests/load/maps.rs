use crate::*;
use glam::{DVec2, dvec2};
use rescuesim_geometry::{AreaId, AreaKind, Map, Segment};
use rescuesim_world::standard::*;

fn openings(map: &Map, from: AreaId, to: AreaId) -> Vec<Segment> {
    let edges = map.area(from).unwrap().edges();
    edges.filter(|edge| edge.neighbour == Some(to)).map(|edge| edge.segment).collect()
}

#[test]
fn a_door_is_the_same_edge_on_both_sides() {
    let outline = "(5 1, 12 3.3, 10.7 8, 4 6, 5 1)";
    for holes in [String::new(), format!(", {outline}")] {
        let toml = format!(
            "map.walkable = 'POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0){holes})'
            [[building]]
            id = 7
            floors = 2
            area = 'POLYGON ({outline})'
            doors = [{{ at = [8.5, 2.1], width = 2 }}, {{ at = [4.5, 3.5], width = 2 }}]"
        );
        let map = load(&toml, &[], &[]).map;
        let [house, ground] = &map.areas[..] else { panic!("{map:?}") };
        assert_eq!((house.id, house.kind, house.height), (AreaId(7), AreaKind::Building, 6.0));
        assert!((house.shape.area_m2() + ground.shape.area_m2() - 200.0).abs() < 1e-6);
        let (inner, outer) =
            (openings(&map, house.id, ground.id), openings(&map, ground.id, house.id));
        assert_eq!((inner.len(), outer.len()), (2, 2));
        for door in inner {
            assert!((door.length() - 2.0).abs() < 0.001);
            assert!(outer.contains(&Segment { from: door.to, to: door.from }));
        }
    }
}

#[test]
fn parts_that_touch_are_one_ground_and_a_hole_may_touch_its_outline() {
    let wkt = "GEOMETRYCOLLECTION (POLYGON ((0 0, 5 0, 5 5, 0 5), (1 0, 2 0, 2 1, 1 1)), \
        POLYGON ((5 1, 5 2, 9 2, 9 1)))";
    let map = load("map.walkable = 'plan.wkt'", &[("plan.wkt", wkt)], &[]).map;
    assert_eq!(Vec::from_iter(map.areas.iter().map(|area| area.shape.area_m2())), [28.0]);
}

#[test]
fn a_far_map_gets_a_local_origin() {
    let toml = format!(
        "map.walkable = {}\nexit = [{{ name = 'e', area = {} }}]\ngroup = [{{ at = [{}] }}]",
        rectangle(500_100, 5_600_200, 500_120, 5_600_210),
        rectangle(500_100, 5_600_200, 500_101, 5_600_210),
        "[500110.25, 5600205.125]",
    );
    let scenario = load(&toml, &[], &[]);
    assert_eq!(scenario.map.origin, dvec2(500_000.0, 5_600_000.0));
    assert_eq!(scenario.map.exits[0].shape.bounds().min, dvec2(100.0, 200.0));
    assert_eq!(positions(&scenario), [Vec2::new(110.25, 205.125)]);
    assert_eq!(scenario.settings.groups[0].at[0].0, [500_110.25, 5_600_205.125]);
    assert_eq!(load(HALL, &[], &[]).map.origin, DVec2::ZERO);
}

#[test]
fn agents_come_first_and_each_body_knows_its_team_group_and_goal() {
    let more = "[[group]]\ncount = 1\n[[group]]\nat = [[5, 5]]\nexit = 'west'
        [[agent]]\nkind = 'police'\ncount = 1\nteam = 'blue'
        [[agent]]\nkind = 'fire-brigade'\nat = [[35, 5]]";
    let scenario = load(&format!("{HALL}{more}"), &[], &[]);
    assert_eq!(scenario.teams, ["blue", "rescue"]);
    assert_eq!(column(&scenario, KIND), [4, 2, CIVILIAN, CIVILIAN]);
    assert_eq!(column(&scenario, TEAM), [1, 2, 0, 0]);
    assert_eq!(column(&scenario, GROUP), [0, 0, 1, 2]);
    assert_eq!(column(&scenario, GOAL), [0, 0, 0, 1]);
}

#[test]
fn the_bundled_town_loads_without_remark() {
    let town = rescuesim_scenario::load("town", &[]).unwrap();
    assert_eq!((&*town.name, town.notes.len()), ("town", 0));
    assert!(column(&town, STATUS).iter().all(|&status| status == PRESENT));
    assert!(town.map.areas.iter().any(|area| area.refuge));
}
