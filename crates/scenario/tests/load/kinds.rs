//! Where objects, vehicles and swimmers start.

use crate::*;
use glam::Vec3;
use rescuesim_world::standard::*;

fn group(kind: &str, more: &str) -> String {
    format!("[[group]]\nkind = '{kind}'\n{more}\n")
}

fn places(scenario: &Scenario) -> Vec<Vec3> {
    positions(scenario).into_iter().zip(column(scenario, Z)).map(|(at, z)| at.extend(z)).collect()
}

/// The least room between any two, with a radius for each group.
fn least_gap(scenario: &Scenario, radii: &[f32]) -> f32 {
    let radii = column(scenario, GROUP).into_iter().map(|group| radii[group as usize - 1]);
    let all = Vec::from_iter(places(scenario).into_iter().zip(radii));
    let pairs = all.iter().enumerate().flat_map(|(i, a)| all[..i].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.0.distance(b.0) - a.1 - b.1).fold(f32::INFINITY, f32::min)
}

/// Lines 6 to 8: along the hall, but short of its exit.
fn with_road() -> String {
    format!("{HALL}[[zone]]\narea = {}\nroad = true\n", rectangle(2, 0, 20, 4))
}

/// Lines 1 to 3.
fn pool() -> String {
    format!("[[water]]\narea = {}\ndepth = 8\n", rectangle(0, 0, 5, 5))
}

#[test]
fn each_kind_gets_the_room_of_its_size() {
    let counts = [("adult", 150), ("child", 200), ("furniture", 40), ("vehicle", 3)];
    let groups = counts.map(|(kind, count)| group(kind, &format!("count = {count}"))).concat();
    let scenario = load(&(with_road() + &groups), &[], &[]);
    let kinds = [vec![CIVILIAN; 350], vec![OBJECT; 40], vec![VEHICLE; 3]].concat();
    assert_eq!(column(&scenario, KIND), kinds);
    assert!((0.0..0.01).contains(&least_gap(&scenario, &[0.2, 0.1449, 0.2999, 2.26])));
    let at = positions(&scenario);
    assert!(at[350..390].iter().any(|at| at.x > 30.0), "objects need no way out");
    assert!(at[390..].iter().all(|at| at.x >= 2.85 && (0.85..=3.15).contains(&at.y)));
    let room = |kind| try_load(&format!("{HALL}{}", group(kind, "count = 2000")), &[], &[]);
    assert!(least_gap(&room("child").unwrap(), &[0.1449]) >= 0.0);
    assert_refused(room("adult"), "scene.toml:8:", "do not fit", "0.4 m apart");
}

#[test]
fn vehicles_need_roads_all_the_way() {
    let with = |more: &str| try_load(&(with_road() + &group("vehicle", more)), &[], &[]);
    assert!(with("at = [[10, 2]]\nroute = [[4, 2], [18, 2]]").is_ok());
    assert_refused(with("at = [[10, 7]]"), "scene.toml:11:", "outside the roadway", "a road");
    assert_refused(with("count = 1\nexit = 'west'"), "scene.toml:12:", "`west` by road", "open");
    assert_refused(with("count = 1\nroute = [[5, 8]]"), "scene.toml:12:", "roadway", "a road");
    let apart = format!("[[zone]]\narea = {}\nroad = true", rectangle(2, 6, 20, 10));
    let across = with(&format!("at = [[10, 2]]\nroute = [[5, 8]]\n{apart}"));
    assert_refused(across, "scene.toml:11:", "to the route by road", "open a way");
    let none = try_load(&format!("{HALL}{}", group("vehicle", "count = 1")), &[], &[]);
    assert_refused(none, "scene.toml:6:", "no roadway", "road = true");
}

#[test]
fn swimmers_fill_the_depth_of_a_map_of_water_alone() {
    let groups = group("fish", "count = 2000") + &group("diver", "count = 20\ndepth = [0, 3]");
    let scenario = load(&(pool() + &groups), &[], &[]);
    assert_eq!(column(&scenario, KIND), [vec![ANIMAL; 2000], vec![CIVILIAN; 20]].concat());
    assert!(least_gap(&scenario, &[0.1424, 0.1999]) >= 0.0);
    let z = column(&scenario, Z);
    assert!(z[..2000].iter().all(|z| (-7.9..=-0.1).contains(z)));
    assert!((900..1150).contains(&z[..2000].iter().filter(|&&z| z < -4.0).count()));
    assert!(z[2000..].iter().all(|z| (-3.0..=-0.85).contains(z)));
}

#[test]
fn swimmers_are_refused_what_is_not_in_the_water() {
    let with = |kind, more: &str| try_load(&(pool() + &group(kind, more)), &[], &[]);
    let forage = |food| with("fish", &format!("count = 5\nstrategy = 'forage'\nfood = {food}"));
    assert!(forage("[2, 2, -3]").is_ok());
    assert_refused(forage("[2, 2, 3]"), "scene.toml:8:", "not in the water", "from -8");
    assert_refused(forage("[9, 2, -3]"), "scene.toml:8:", "outside the water", "move it");
    assert_refused(with("diver", "count = 1\ndepth = [9, 12]"), "scene.toml:7:", "depth", "0.85 m");
    assert_refused(with("fish", "count = 99999"), "scene.toml:6:", "do not fit", "lower");
    assert_refused(with("adult", "count = 1"), "scene.toml:4:", "no walkable area", "[[floor]]");
    let dive = format!("until = 'evacuated'\n{}{}", pool(), group("diver", "count = 2"));
    assert_refused(try_load(&dive, &[], &[]), "scene.toml:1:", "nowhere to go", "over the water");
    load(&format!("{dive}[[exit]]\nname = 'ladder'\narea = {}", rectangle(0, 0, 1, 1)), &[], &[]);
}

#[test]
fn those_who_stay_need_no_way_out() {
    let with = |more: &str| {
        try_load(&format!("{HALL}{}", group("adult", &format!("at = [[35, 5]]\n{more}"))), &[], &[])
    };
    assert!(with("strategy = 'roam'").is_ok());
    assert_refused(with(""), "scene.toml:8:", "to any exit", "open a way");
    let far_food = with("strategy = 'forage'\nfood = [5, 5, 0]");
    assert_refused(far_food, "scene.toml:8:", "to the food", "open a way");
}

#[test]
fn all_but_the_first_on_one_spot_wait() {
    let at = format!("at = [{}]", "[10, 2], ".repeat(5000));
    let lake = format!("[[water]]\narea = {}\n", rectangle(0, 0, 20, 20));
    let scenes = [("furniture", with_road(), 1..=1), ("vehicle", with_road(), 1..=1)];
    for (kind, map, present) in scenes.into_iter().chain([("fish", lake, 20..=35)]) {
        let statuses = column(&load(&(map + &group(kind, &at)), &[], &[]), STATUS);
        assert!(present.contains(&statuses.iter().filter(|&&status| status == PRESENT).count()));
    }
}
