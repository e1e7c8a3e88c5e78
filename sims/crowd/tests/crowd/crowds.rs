//! People who meet.

use crate::scene::*;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Area, AreaId, Polygon, Segment};
use rescuesim_sim_sdk::proto::OutcomeStatus;
use rescuesim_sim_sdk::settings::{Group, MapPoint, Seconds};
use rescuesim_sim_sdk::world::standard::*;
use std::f64::consts::TAU;

/// People a second, between the first and the last tenth.
fn door_flow(scene: Scene) -> f64 {
    let mut run = scene.with(block([-3.0, -12.0], [10, 15], 0.65)).start();
    let (start_s, start_count) = (run.evacuate(15), run.evacuated());
    let flow =
        (start_s - run.evacuate(135)).recip() * (start_count as f64 - run.evacuated() as f64);
    run.evacuate(150);
    flow
}

#[test]
fn doors_pass_about_as_many_as_in_experiments() {
    // Liddle et al. measured about 1.9 people for each metre and second (doi:10.34735/ped.2006.2).
    for (width_m, seed) in [(0.9, 1), (1.2, 2), (1.6, 3), (2.0, 4)] {
        let mut scene = hall_with_door(width_m);
        scene.settings.seed = seed;
        assert_near(door_flow(scene) / width_m, 1.9, 0.35);
    }
}

#[test]
fn the_flow_does_not_hang_on_the_cycle() {
    let flows =
        [1.0 / 24.0, 0.16, 5.0].map(|cycle_s| door_flow(hall_with_door(1.2).in_cycles_of(cycle_s)));
    flows.iter().for_each(|flow| assert_near(flow / flows[1], 1.0, 0.08));
}

#[test]
fn two_streams_pass_each_other() {
    for seed in 1..=5 {
        let corridor = Scene::new(rectangle([0.0, 0.0, 40.0, 3.6]));
        let mut scene = corridor.with_exit([39.0, 0.0, 40.0, 3.6]).with_exit([0.0, 0.0, 1.0, 3.6]);
        for (goal, west) in [(1, 2.0), (2, 24.0)] {
            scene.bodies.extend(
                block([west, 0.5], [15, 4], 0.85).iter().map(|&body| Body { goal, ..body }),
            );
        }
        scene.settings.seed = seed;
        let time_s = scene.start().evacuate(120);
        assert!(time_s < 70.0, "seed {seed} took {time_s} s");
    }
}

#[test]
fn a_single_file_slows_as_it_thickens() {
    let circle = |radius_m: f64, count: u32| -> Vec<DVec2> {
        (0..count)
            .map(|k| DVec2::from_angle(TAU * f64::from(k) / f64::from(count)) * radius_m)
            .collect()
    };
    // The ring is too narrow for two abreast.
    // The band that holds 80 % of measured speeds in RiMEA's test 16, at 0.5, 1.1 and 1.5 a metre.
    for (count, band) in [(8, 0.71..1.39), (17, 0.32..0.84), (24, 0.11..0.49)] {
        let mut scene = Scene::new(Polygon { rings: vec![circle(2.8, 48), circle(2.2, 48)] });
        let route = circle(2.5, 16).iter().map(|point| MapPoint(point.to_array())).collect();
        scene.settings.groups = vec![Group { route, repeat: true, ..Group::default() }];
        let people =
            circle(2.5, count).into_iter().map(|at| Body { group: 1, ..person(at.x, at.y) });
        let mut run = scene.with(people).start();
        run.run_to(40.0);
        let bodies = run.positions().iter().zip(run.column(VELOCITY));
        let speed = bodies.map(|(at, v)| at.normalize().perp_dot(*v)).sum::<f32>() / count as f32;
        assert!(band.contains(&speed), "{count} people walk at {speed} m/s");
    }
}

#[test]
fn walls_hold_under_a_crush() {
    // A funnel with a thin spike in its mouth, 20 km out, where published positions are coarse.
    let far =
        |points: &[(f64, f64)]| points.iter().map(|&point| DVec2::from(point) + 20_000.0).collect();
    let outline = [
        (0.0, 0.0),
        (9.0, 0.0),
        (20.0, 4.1),
        (24.0, 4.1),
        (24.0, 4.9),
        (20.0, 4.9),
        (9.0, 9.0),
        (0.0, 9.0),
    ];
    let ground =
        Polygon { rings: vec![far(&outline), far(&[(12.0, 4.5), (16.0, 4.49), (16.0, 4.51)])] };
    for substep_s in [0.1, 0.5] {
        let mut scene =
            Scene::new(ground.clone()).with_exit([20_023.0, 20_004.0, 20_024.0, 20_005.0]);
        let crowd = &mut scene.settings.crowd;
        (crowd.speed, crowd.time_gap, crowd.substep) = (3.0, Seconds(0.1), Seconds(substep_s));
        let mut run =
            scene.with(block([20_000.3, 20_000.3], [28, 28], 0.3)).in_cycles_of(substep_s).start();
        let mut highest_pressure = 0.0_f32;
        while run.time_s() < 30.0 {
            let before = run.positions().to_vec();
            run.step();
            for (from, to) in before.iter().zip(run.positions()) {
                let step = Segment { from: from.as_dvec2(), to: to.as_dvec2() };
                assert!(ground.edges().all(|wall| step.crossing(&wall).is_none()), "{step:?}");
            }
            highest_pressure = run.column(PRESSURE).iter().fold(highest_pressure, |a, &b| a.max(b));
        }
        assert!(highest_pressure > 1.0 && run.evacuated() > 30);
    }
}

#[test]
fn bodies_on_one_point_part_calmly_and_come_to_rest() {
    let scene = Scene::new(rectangle([0.0, 0.0, 8.0, 8.0]))
        .with([person(4.0, 4.0), agent(4.0, 4.0)].repeat(15));
    let mut run = scene.in_cycles_of(0.2).start();
    while run.step().sleep_until_s == 0.0 {
        assert!(run.time_s() < 30.0 && run.column(VELOCITY).iter().all(|v| v.length() < 2.0));
    }
    assert!(run.least_distance_m() > 0.3);
    assert!(run.positions().iter().all(|at| at.distance([4.0, 4.0].into()) < 3.0));
}

#[test]
fn a_resting_crowd_sleeps_until_somebody_comes_through() {
    let square = Scene::new(rectangle([0.0, 0.0, 200.0, 60.0]));
    let scene = square.with([agent(1.0, 30.0)]).with(block([60.0, 0.4], [100, 100], 0.59));
    let mut run = scene.with_everybody_at(1.0).start();
    run.run_to(3.0);
    let (strides, before) = (run.crowd.strides(), run.positions().to_vec());
    assert_eq!(run.step().sleep_until_s, f64::INFINITY);
    let order = [move_to(1, &[70.0, 30.0])];
    run.step_with(&order, &[]);
    run.run_to(45.0);
    assert!(run.crowd.strides() - strides < 100);

    while run.step_with(&order, &[]).outcomes[0].status() != OutcomeStatus::Done {
        assert!(run.time_s() < 110.0);
    }
    run.run_to(120.0);
    let moved = run.positions().iter().zip(&before).filter(|(now, before)| now != before).count();
    assert!((2..200).contains(&moved), "{moved} made way");
    assert!(run.crowd.strides() - strides < 10_000 * 1200 / 20);
    assert_eq!(run.step().sleep_until_s, f64::INFINITY);
}

#[test]
fn people_on_another_level_are_not_in_the_way() {
    let alone = hall_with_door(1.2).with([person(0.0, -12.0)]).in_cycles_of(0.1);
    let mut both = alone
        .clone()
        .with(block([-1.0, -9.0], [5, 9], 0.5).iter().map(|&b| Body { level: 1, ..b }));
    both.map.areas.push(Area {
        id: AreaId(2),
        level: 1,
        floor_z: 3.0,
        ..both.map.areas[0].clone()
    });
    assert_eq!(alone.start().evacuate(1), both.start().evacuate(1));
}

#[test]
fn people_appear_on_time_where_there_is_room_and_already_walking() {
    let due = |time_s| Body { appear_s: Some(time_s), ..person(0.0, -12.0) };
    let scene =
        hall_with_door(2.0).with([due(3.0)]).with([due(20.0); 40]).with([agent(0.0, -12.0)]);
    let mut run = scene.in_cycles_of(0.1).start();
    run.run_to(3.0);
    assert_eq!(run.column(STATUS)[0], WAITING);
    run.step();
    assert!(run.column(STATUS)[0] == PRESENT && run.column(VELOCITY)[0].y > 0.5);
    run.run_to(20.1);
    let appeared = run.column(STATUS)[1..=40].iter().filter(|&&status| status == PRESENT).count();
    assert!((2..20).contains(&appeared) && run.least_distance_m() > 0.35);
    run.evacuate(41);
}

#[test]
fn the_fast_overtake_the_slow_where_there_is_room() {
    let mut scene = Scene::new(rectangle([0.0, 0.0, 60.0, 3.0])).with_exit([59.0, 0.0, 60.0, 3.0]);
    scene.settings.groups =
        [0.5, 1.5].map(|speed| Group { speed: Some(speed), ..Group::default() }).into();
    let people = [(1, 8.0), (2, 1.0)].map(|(group, x)| Body { group, ..person(x, 1.5) });
    assert_near(scene.with(people).start().evacuate(1), 58.0 / 1.5 + 2.0, 2.0);
}
