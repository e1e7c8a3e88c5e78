//! What quakes do to buildings, to the ground round them and to those inside.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use crate::street::*;
use glam::{Vec2, dvec2};
use rescuesim_sim_sdk::geometry::{Area, AreaKind, Polygon};
use rescuesim_sim_sdk::world::standard::*;
use std::f64::consts::PI;

fn brokenness(rig: &Rig) -> Vec<u8> {
    rig.world.column(BROKENNESS).unwrap().to_vec()
}

fn share_of<T>(all: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    all.iter().filter(|one| counts(one)).count() as f64 / all.len() as f64
}

/// Wooden huts of 4 by 4 m on one square with a hole for each, and a civilian in every hut.
fn village(scenario: &str, huts: u32) -> Rig {
    let (mut setup, mut people) = (setup(scenario), Vec::new());
    setup.map.areas = vec![area(1, AreaKind::Ground, [-10.0, -10.0, 1000.0, 1000.0])];
    for hut in 0..huts {
        let (x, y) = (f64::from(hut % 100) * 8.0, f64::from(hut / 100) * 8.0);
        let hut = area(hut + 2, AreaKind::Building, [x, y, x + 4.0, y + 4.0]);
        people.push((CIVILIAN, hut.shape.centroid().as_vec2()));
        setup.map.areas[0].shape.rings.extend(hut.shape.rings.clone());
        setup.map.areas.push(hut);
    }
    peopled(setup, &people)
}

#[test]
fn debris_covers_the_open_ground_within_its_reach_and_is_cut_by_areas() {
    let mut rig = street(&ruin(13.0), &[]);
    let (heaps, house) = (heaps(rig.run(1.0)), &setup("").map.areas[3].shape);
    assert_eq!(rig.world.column(OBSTACLE_AREA).unwrap(), [1, 2, 3]);
    for point in (0..80 * 40).map(|n| dvec2(f64::from(n % 80) - 20.3, f64::from(n / 80) - 20.3)) {
        let covering = heaps.iter().filter(|heap| heap.contains(point)).count();
        match house.distance_to(point) {
            away_m if away_m > 13.0 || point.y > 10.0 => assert_eq!(covering, 0, "{point}"),
            away_m => assert!(covering == 1 || away_m > 12.9, "{point}"),
        }
    }
    assert_near(rig.figures["rubble_m2"], 20.0 * 13.0 + PI * 13.0 * 13.0 / 2.0, 0.01);
    let figures = ["blockades", "broken_buildings", "cleared_m2"].map(|name| rig.figures[name]);
    assert_eq!((figures, brokenness(&rig)), ([3.0, 1.0, 0.0], vec![100, 0]));
    for (heap, centroid) in heaps.iter().zip(rig.world.column(OBSTACLE_POSITION).unwrap()) {
        assert!(heap.centroid().distance(centroid.as_dvec2()) < 1e-4);
    }
}

#[test]
fn debris_fills_a_narrow_yard_and_leaves_other_levels_alone() {
    let mut setup = setup(&ruin(6.0));
    let corners = [(0, 0), (10, 0), (10, 10), (6, 10), (6, 2), (4, 2), (4, 10), (0, 10)];
    let shape = Polygon { rings: vec![corners.map(|(x, y)| dvec2(x.into(), y.into())).into()] };
    setup.map.areas = vec![
        area(1, AreaKind::Ground, [4.0, 2.0, 6.0, 10.0]),
        Area { level: -1, ..area(2, AreaKind::Ground, [-20.0, -20.0, 20.0, 20.0]) },
        Area { shape, floors: 2, ..area(3, AreaKind::Building, [0.0; 4]) },
    ];
    assert_eq!(peopled(setup, &[]).run(1.0).values(OBSTACLES, "rubble"), [16.0]);
}

#[test]
fn a_ring_of_debris_is_split_and_crumbs_vanish() {
    let mut rig = village(&ruin(4.0), 1);
    let heaps = heaps(rig.run(1.0));
    assert_eq!(heaps.len(), 2);
    assert!(!heaps.iter().any(|heap| heap.contains(dvec2(1.0, 1.0))));
    assert_near(rig.figures["rubble_m2"], 4.0 * 4.0 * 2.0 + PI * 2.0 * 2.0, 0.03);

    assert_eq!(street(&ruin(0.04), &[]).run(1.0).figures["blockades"], 0.0);
    assert_eq!(street(&ruin(0.06), &[]).run(1.0).figures["blockades"], 1.0);
    assert_eq!(
        street(&(ruin(6.0) + "collapse.debris = false"), &[]).run(1.0).figures["blockades"],
        0.0
    );
}

#[test]
fn buildings_break_and_bury_at_the_stated_odds() {
    let mut rig = village("quake = [{}]", 5000);
    let broken = brokenness(rig.run(1.0));
    assert_near(share_of(&broken, |&percent| percent == 0), 0.4, 0.06);
    assert_near(share_of(&broken, |&percent| percent > 87), 0.2, 0.1);
    assert_near(share_of(&broken, |percent| (1..38).contains(percent)), 0.1, 0.15);
    let depth = |&percent: &u8| match percent {
        0 => 0.0,
        1..=25 => 20.0,
        26..=50 => 30.0,
        _ => 60.0,
    };
    assert_eq!(rig.values(BODIES, "buriedness"), Vec::from_iter(broken.iter().map(depth)));
    assert_eq!(rig.figures["buried"], rig.figures["broken_buildings"]);
    // Every one of the buried takes 3, 15 or 100, and some 2, 10 or 10,000 more.
    let mut damage = rig.values(BODIES, "damage");
    damage.retain(|&damage| damage > 0.0);
    assert_eq!(damage.len() as f64, rig.figures["buried"]);
    assert_near(share_of(&damage, |&damage| damage == 17.0), 0.5 * 0.5, 0.1);
    assert_near(share_of(&damage, |&damage| damage > 10_000.0), 0.02, 0.4);
}

#[test]
fn those_inside_after_the_delay_are_hit_but_not_in_a_refuge() {
    let scenario = r#"quake = [{ start = "10s" }]
        [collapse]
        delay = "20s"
        odds = { wood = [0, 0, 0, 1], steel = [0, 0, 0, 1], concrete = [0, 0, 0, 1] }
        burial_odds = { wood = [1, 1, 1], steel = [1, 1, 1], concrete = [1, 1, 1] }
        wound_damage = [0, 0, 0]
        burial_wound_damage = [17, 17, 17]"#;
    let kinds = [CIVILIAN, CIVILIAN, CIVILIAN, POLICE];
    let mut rig = street(scenario, &kinds.map(|kind| (kind, IN_HOUSE)));
    assert_eq!(brokenness(rig.run(10.0)), [0, 0]);
    assert_ne!(brokenness(rig.run(1.0)), [0, 0]);
    rig.run(18.0).place(&[IN_HOUSE, ON_ROAD, IN_REFUGE, IN_HOUSE]);
    assert_eq!(rig.run(1.0).values(BODIES, "buriedness"), [0.0; 4]);
    assert_eq!(rig.run(1.0).values(BODIES, "buriedness"), [60.0, 0.0, 0.0, 60.0]);
    assert_eq!(rig.values(BODIES, "damage"), [17.0, 0.0, 0.0, 3.0]);
    assert_eq!([1, 2, 3, 4].map(|body| rig.speed_factor(body)), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn an_aftershock_brings_down_part_of_what_stands_and_buries_only_where_it_breaks_more() {
    let quakes = r#"quake = [{ start = "5s", intensity = 0.5 }, {}]"#;
    let mut rig = street(&ruin(3.0).replace("quake = [{}]", quakes), &[(CIVILIAN, IN_HOUSE)]);
    let reaches_m: Vec<_> = heaps(rig.run(6.0)).iter().map(|heap| heap.bounds().size().y).collect();
    assert_eq!(reaches_m, [3.0, 0.75]);
    assert_eq!(rig.values(BODIES, "buriedness"), [60.0]);

    let mut rig = village(r#"quake = [{}, { start = "5s" }]"#, 300);
    let (first, second) = (brokenness(rig.run(5.0)), brokenness(rig.run(1.0)));
    assert!(first != second && first.iter().zip(&second).all(|(old, new)| old <= new));
    let depths = rig.values(BODIES, "buriedness");
    assert!(second.iter().zip(depths).all(|(&percent, depth)| (percent > 50) == (depth == 60.0)));
}

#[test]
fn quakes_do_not_depend_on_the_cycle_or_on_restarts() {
    let new_rig = |cycle: &str| {
        let quakes = r#"quake = [{}, { start = "2min", intensity = 0.7 }]"#;
        village(&format!("cycle = '{cycle}'\n{quakes}\ncollapse.delay = '1min'"), 60)
    };
    let hashes = ["0.1s", "1s", "60s"].map(|cycle| new_rig(cycle).run(600.0).world.hash());
    assert_eq!(hashes, [hashes[0]; 3]);
    assert_restarts_change_nothing(|| new_rig("10s"), 50.0);
}

#[test]
fn both_simulators_sleep_between_quakes() {
    let steps = |falls: bool| {
        let quakes = r#"quake = [{ start = "100s" }, { start = "900s" }]"#;
        let keys = format!("{quakes}\ncollapse.falls = {falls}");
        street(&keys, &[(POLICE, Vec2::ONE)]).run(2000.0).steps
    };
    assert!(steps(false) <= 7, "{} steps", steps(false));
    // One step for each second in which pieces may be in the air.
    assert!(steps(true) <= 7 + 2 * 23, "{} steps", steps(true));
}
