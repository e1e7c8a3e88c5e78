//! Floors and the stairs between them.

use crate::*;
use rescuesim_geometry::{AreaId, AreaKind};
use rescuesim_world::standard::{AREA, Z};

fn floor(level: i32, shape: String, more: &str) -> String {
    format!("[[floor]]\nlevel = {level}\nwalkable = {shape}\n{more}\n")
}

fn stair(foot: [f64; 2], head: [f64; 2], more: &str) -> String {
    format!("[[stair]]\nfoot = {foot:?}\nhead = {head:?}\n{more}\n")
}

/// Lines 6 to 9 are the floor over the hall, and 10 to 13 the stair.
fn two_storeys() -> String {
    HALL.to_string() + &floor(1, rectangle(0, 0, 20, 10), "") + &stair([5., 5.], [11., 5.], "")
}

#[test]
fn a_stair_is_cut_out_of_both_floors_and_open_at_its_ends_alone() {
    let scenario = load(&two_storeys(), &[], &[]);
    let map = &scenario.map;
    assert_eq!(components(map), 2, "the yard and the rest");
    let (flight, upper) = (area_at(map, 8.0, 5.0, 0).unwrap(), area_at(map, 1.0, 1.0, 1).unwrap());
    assert_eq!((flight.kind, area_at(map, 8.0, 5.0, 1)), (AreaKind::Stair, None));
    assert_eq!([5.0, 8.0, 11.0].map(|x| flight.floor_at(dvec2(x, 4.5))), [0.0, 1.5, 3.0]);
    assert_eq!((upper.floor_z, upper.shape.area_m2()), (3.0, 188.0));
    let open =
        flight.edges().filter_map(|e| Some((e.segment.from.x, map.area(e.neighbour?)?.level)));
    assert_eq!(Vec::from_iter(open), [(5.0, 0), (11.0, 1)]);
    assert!(scenario.survey()[0].contains("exit: 1\n"), "only the yard is cut off");
}

#[test]
fn a_stair_at_any_angle_joins_floors_upwards_downwards_and_past_a_level() {
    for (step, to) in (0..24).zip([1, -1, 3].into_iter().cycle()) {
        let way = glam::DVec2::from_angle(f64::from(step) * 0.27) * 3.3;
        let [foot, head] = [-way, way].map(|end| (dvec2(10.0, 5.0) + end).to_array());
        let rest =
            floor(to, rectangle(0, 0, 20, 10), "") + &stair(foot, head, &format!("to = {to}"));
        let map = load(&format!("{HALL}{rest}"), &[], &[]).map;
        assert_eq!(components(&map), 2, "{rest}");
        let flights = map.areas.iter().filter(|area| area.kind == AreaKind::Stair);
        assert_eq!(Vec::from_iter(flights.map(|a| a.level)), Vec::from_iter(to.min(0)..to.max(0)));
    }
}

#[test]
fn a_stairwell_of_landings_and_stacked_flights_links_every_storey() {
    // A landing has a level of its own, or that of the storey under it.
    for pitch in [2, 1] {
        let mut toml = HALL.to_string();
        for storey in 0..30 {
            let (level, z) = (storey * pitch, f64::from(storey) * 3.0);
            let (landing, above) = (level + pitch - 1, level + pitch);
            toml += &floor(landing, rectangle(23, 0, 25, 4), &format!("z = {}", z + 1.5));
            toml += &floor(above, rectangle(0, 0, 20, 10), &format!("z = {}", z + 3.0));
            toml += &stair([20., 1.], [23., 1.], &format!("from = {level}\nto = {landing}"));
            toml += &stair([23., 3.], [20., 3.], &format!("from = {landing}\nto = {above}"));
        }
        let scenario =
            load(&format!("{toml}[[group]]\ncount = 9\nlevel = {}", 30 * pitch), &[], &[]);
        assert_eq!(components(&scenario.map), 2);
        assert_eq!(column(&scenario, Z), [90.0; 9]);
    }
}

#[test]
fn a_stair_inside_a_building_leads_to_the_floor_over_it() {
    let (outline, door) = (rectangle(8, 2, 18, 8), "doors = [{ at = [8, 5] }]");
    let house = format!("[[building]]\nid = 7\narea = {outline}\n{door}\n");
    let rest = floor(1, outline, "") + &stair([10., 7.], [16., 7.], "");
    let group = "[[group]]\ncount = 20\nbuilding = 7\nlevel = 1";
    let scenario = load(&format!("{HALL}{house}{rest}{group}"), &[], &[]);
    assert_eq!(components(&scenario.map), 2);
    assert_eq!(scenario.map.area(AreaId(7)).unwrap().shape.area_m2(), 48.0);
    assert_eq!(column(&scenario, Z), [3.0; 20]);
    let across = try_load(&format!("{HALL}{house}{rest}"), &[], &["stair.0.width=12"]);
    assert_refused(across, "scene.toml:14:", "cuts off a part of building 7", "way round");
}

#[test]
fn a_ramp_leads_onto_a_terrace_on_the_same_level() {
    let rest =
        floor(0, rectangle(14, 0, 20, 10), "z = 0.5") + &stair([4., 5.], [14., 5.], "to = 0");
    let people = "[[group]]\nat = [[2, 5], [9, 5], [16, 5]]";
    let scenario = load(&format!("{HALL}{rest}{people}"), &[], &["stair.0.width=10"]);
    assert_eq!((components(&scenario.map), column(&scenario, Z)), (2, vec![0.0, 0.25, 0.5]));
}

#[test]
fn each_level_has_its_own_exits_and_its_own_room() {
    let exit = format!("[[exit]]\nname = 'roof'\nlevel = 1\narea = {}\n", rectangle(19, 0, 20, 10));
    let groups = "[[group]]\nat = [[15, 5]]\nroute = [[8, 5]]\nlevel = 1\n\
        [[group]]\ncount = 1000\nexit = 'roof'\n[[group]]\ncount = 1000\nlevel = 1\n\
        [[agent]]\nkind = 'police'\nat = [[15, 5]]";
    let scenario = load(&format!("{}{exit}{groups}", two_storeys()), &[], &[]);
    let level = |&id: &u32| scenario.map.area(AreaId(id)).unwrap().level;
    let levels = Vec::from_iter(column(&scenario, AREA).iter().map(level));
    assert_eq!(levels, [vec![0, 1], vec![0; 1000], vec![1; 1000]].concat());
    assert!(scenario.notes.is_empty(), "{:?}", scenario.notes);
    assert!(positions(&scenario)[1002..].iter().all(|at| at.x < 19.0));
}

#[test]
fn a_floor_without_a_stair_is_cut_off() {
    let toml = HALL.to_string() + &floor(2, rectangle(0, 0, 20, 10), "");
    assert!(load(&toml, &[], &[]).survey()[0].ends_with("at (10, 5) on level 2"));
    let group =
        |level: i32| try_load(&format!("{toml}[[group]]\ncount = 1\nlevel = {level}"), &[], &[]);
    assert_refused(group(2), "scene.toml:10:", "no way from open ground on level 2", "open a way");
    assert_refused(group(3), "scene.toml:12:", "no walkable area on level 3", "such as 2");
}

#[test]
fn floors_and_stairs_that_cannot_be_built_are_refused() {
    let with = |more: &str, set: &[&str]| try_load(&(two_storeys() + more), &[], set);
    let low = with("", &["floor.0.z=1.9"]);
    assert_refused(low, "scene.toml:8:", "the ground at", "change a `z`");
    assert_refused(with("", &["stair.0.head=[25, 5]"]), "25, 5", "level 1 has no floor", "inside");
    assert_refused(with("", &["stair.0.head=[6, 5]"]), "6, 5", "over 60 degrees", "lengthen");
    assert_refused(with("", &["stair.0.head=[5, 5]"]), "5, 5", "at its foot", "apart");
    assert_refused(with("", &["stair.0.to=0"]), "scene.toml:12:", "on one floor", "another `z`");
    let crossing = with(&stair([8., 1.], [8., 9.], ""), &[]);
    assert_refused(crossing, "scene.toml:14:", "overlaps `stair.0`", "apart");
    let back_over = floor(2, rectangle(0, 0, 20, 10), "") + &stair([11., 5.], [5., 5.], "from = 1");
    assert_refused(with(&back_over, &[]), "scene.toml:18:", "0.00 m of headroom", "`z`");
    let pond = with(&format!("[[water]]\narea = {}", rectangle(3, 3, 5, 7)), &[]);
    assert_refused(pond, "scene.toml:11:", "foot joins nothing", "water");
}
