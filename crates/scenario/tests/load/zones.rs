//! Zones and water.

use crate::league::{XML, gml};
use crate::*;
use rand::RngExt;
use rescuesim_geometry::{AreaId, AreaKind};

fn zone(shape: String, more: &str) -> String {
    format!("[[zone]]\narea = {shape}\n{more}\n")
}

#[test]
fn a_later_zone_wins_and_all_stay_joined() {
    let first = zone(rectangle(5, -5, 10, 15), "weight = 3");
    let second = zone(rectangle(8, 4, 35, 6), "one_way = [0, -2]\nroad = true");
    let map = load(&format!("{HALL}{first}{second}"), &[], &[]).map;
    let facts = |x, y| area_at(&map, x, y, 0).map(|a| (a.kind, a.weight, a.one_way)).unwrap();
    assert_eq!(facts(2.0, 5.0), (AreaKind::Ground, 1.0, None));
    assert_eq!(facts(9.0, 1.0), (AreaKind::Ground, 3.0, None));
    assert_eq!(facts(9.0, 5.0), (AreaKind::Road, 1.0, Some(dvec2(0.0, -1.0))));
    assert_eq!((components(&map), area_at(&map, 25.0, 5.0, 0)), (2, None));
}

#[test]
fn slanted_zones_add_no_wall_and_take_no_ground() {
    let house = "[[building]]\nid = 4\narea = 'POLYGON ((12 1, 17 2, 16 6, 11 5, 12 1))'\n\
        doors = [{ at = [11.5, 3], width = 2 }]\n";
    let upper = format!("[[floor]]\nlevel = 1\nwalkable = {}\n", rectangle(0, 0, 20, 10));
    let base = format!("{HALL}{house}{upper}[[stair]]\nfoot = [3, 3]\nhead = [8, 7]\n");
    let measure = |map: &Map| {
        let walls = map.areas.iter().flat_map(Area::edges).filter(|edge| edge.neighbour.is_none());
        let ground_m2 = map.areas.iter().map(|area| area.shape.area_m2()).sum();
        dvec2(walls.map(|wall| wall.segment.length()).sum(), ground_m2)
    };
    let whole = measure(&load(&base, &[], &[]).map);
    for seed in 0..100 {
        let mut rng = rescuesim_world::random::stream(seed, "zones", 0);
        let mut corner =
            || format!("{} {}", rng.random_range(-2.0..22.0), rng.random_range(-2.0..12.0));
        let mut triangle = || format!("'POLYGON (({}, {}, {}))'", corner(), corner(), corner());
        let zones = String::from_iter((0..4).map(|_| zone(triangle(), "weight = 2")));
        match try_load(&format!("{base}{zones}"), &[], &[]) {
            Ok(Scenario { map, .. }) => {
                assert!(
                    measure(&map).abs_diff_eq(whole, 0.03),
                    "{} {zones}",
                    measure(&map) - whole
                );
                assert_eq!(components(&map), 2, "{zones}");
            }
            Err(error) => assert!(error.to_string().contains("covers no ground"), "{error}"),
        }
    }
}

#[test]
fn a_zone_on_a_league_map_names_an_area_or_divides_one() {
    let files = [("q/map/map.gml", &*gml()), ("q/map/scenario.xml", XML)];
    let with = |zones: &str| try_load(&format!("map.league = 'q'\n{zones}"), &files, &[]);
    let plain = with("").unwrap().map;
    let mut named = with("[[zone]]\nid = 20\nweight = 5").unwrap().map;
    let area = named.areas.iter_mut().find(|area| area.id == AreaId(20)).unwrap();
    assert_eq!(std::mem::replace(&mut area.weight, 1.0), 5.0);
    assert_eq!(named, plain);
    let divided = with(&zone(rectangle(-99, -99, 4, 99), "weight = 5")).unwrap().map;
    assert!(divided.areas.len() > plain.areas.len());
    assert_eq!(components(&divided), components(&plain));
    assert_refused(with("[[zone]]\nid = 21\nweight = 5"), "scene.toml:3:", "no area 21", "road");
}

#[test]
fn a_zone_without_effect_is_refused() {
    let with = |shape, more| try_load(&format!("{HALL}{}", zone(shape, more)), &[], &[]);
    let inside = || rectangle(2, 2, 4, 4);
    assert_refused(with(inside(), ""), "scene.toml:6:", "no effect", "`weight`");
    assert_refused(with(inside(), "one_way = [0, 0]"), "scene.toml:8:", "no direction", "east");
    assert_refused(with(inside(), "weight = 0"), "scene.toml:8:", "out of range", "0.1 to 1000");
    assert_refused(with(inside(), "road = true\nlevel = 1"), "scene.toml:6:", "on level 1", "draw");
    assert_refused(
        with(rectangle(22, 2, 24, 4), "road = true"),
        "scene.toml:6:",
        "no ground",
        "draw",
    );
}

#[test]
fn water_parts_the_ground_and_joins_other_water() {
    let water = |shape, depth: f64| format!("[[water]]\narea = {shape}\ndepth = {depth}\n");
    let river = water(rectangle(8, -5, 12, 15), 4.0) + &water(rectangle(8, 10, 12, 20), 9.0);
    let scenario = load(&format!("{HALL}{river}[[group]]\ncount = 300"), &[], &[]);
    assert_eq!(components(&scenario.map), 4, "two banks, the river and the yard");
    let facts = |y| area_at(&scenario.map, 10.0, y, 0).map(|a| (a.kind, a.floor_z, a.height));
    assert_eq!(facts(5.0), Some((AreaKind::Water, -4.0, 4.0)));
    assert_eq!(facts(12.0), Some((AreaKind::Water, -9.0, 9.0)));
    assert!(positions(&scenario).iter().all(|at| at.x < 7.81));
    assert!(scenario.survey()[0].contains("exit: 2\n"), "the far bank and the yard");
    let wading = try_load(&format!("{HALL}{river}[[group]]\nat = [[10, 5]]"), &[], &[]);
    assert_refused(wading, "scene.toml:13:", "outside the walkable area", "move it");
    let cellar = format!("[[floor]]\nlevel = -1\nwalkable = {}", rectangle(0, 0, 20, 10));
    let flooded = try_load(&format!("{HALL}{river}{cellar}"), &[], &[]);
    assert_refused(flooded, "scene.toml:7:", "under its surface", "under its bed");
}
