//! One person, or a few who never meet.

use crate::scene::*;
use glam::dvec2;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind};
use rescuesim_sim_sdk::settings::{Group, MapPoint, Seconds};
use rescuesim_sim_sdk::world::standard::*;

/// What the 4 m of the narrowest passage count for beyond their length, at 57 % of the pace.
const SIDLING_M: f64 = 3.0;

/// With 40 m from x = 1 to an exit 0.3 m deep.
fn corridor() -> Scene {
    Scene::new(rectangle([0.0, 0.0, 60.0, 2.0])).with_exit([41.0, 0.0, 41.3, 2.0])
}

#[test]
fn forty_metres_take_forty_seconds_at_one_metre_a_second() {
    let scene = corridor().with([person(1.0, 1.0)]).with_everybody_at(1.0);
    assert_near(scene.in_cycles_of(0.1).start().evacuate(1), 40.25, 0.25);
}

#[test]
fn long_steps_save_work_change_little_and_jump_no_exit() {
    let mut maze = rectangle([0.0, 0.0, 60.0, 30.0]);
    maze.rings.extend(
        [[15.0, 3.0, 20.0, 28.0], [35.0, 1.5, 40.0, 20.0]].map(|b| rectangle(b).rings[0].clone()),
    );
    let scene = Scene::new(maze).with_exit([55.0, 0.0, 55.3, 30.0]).with([person(2.0, 12.0)]);
    // A cycle of one sub-step leaves no room for a long step.
    let (mut long, mut short) =
        (scene.clone().in_cycles_of(5.0).start(), scene.in_cycles_of(0.1).start());
    while short.evacuated() == 0 {
        long.step();
        short.run_to(long.time_s());
        assert!(long.positions()[0].distance(short.positions()[0]) < 0.7);
    }
    long.evacuate(1);
    assert_near(long.positions()[0].x, 55.15, 0.151);
    assert!(long.crowd.strides() * 4 < short.crowd.strides());
}

#[test]
fn a_slow_walker_does_not_freeze_far_from_the_origin() {
    let ground = rectangle([20_000.0, 20_000.0, 20_020.0, 20_002.0]);
    let mut scene = Scene::new(ground).with_exit([20_019.0, 20_000.0, 20_020.0, 20_002.0]);
    scene.settings.crowd.substep = Seconds(0.005);
    let side_by_side = [person(20_001.0, 20_000.4), person(20_001.0, 20_001.6)];
    let mut run = scene.with(side_by_side).with_everybody_at(0.1).start();
    run.run_to(30.0);
    assert_near(run.positions()[0].x, 20_004.0, 0.05);
}

#[test]
fn people_squeeze_through_a_slit_and_no_exit_is_too_thin() {
    for (width_m, exit_from_m) in [(0.25, 7.9), (0.3, 7.99), (0.36, 7.9), (0.39, 7.99)] {
        let mut scene = hall_with_door(width_m).with([person(3.0, -0.5)]);
        scene.map.exits[0].shape = rectangle([-3.5, exit_from_m, 3.5, 8.0]);
        assert!(
            scene.with_everybody_at(1.4).start().evacuate(1) < 15.0 + SIDLING_M / 1.4,
            "{width_m} m"
        );
    }
}

#[test]
fn people_leave_by_their_own_exit_or_else_by_the_nearest_on_foot() {
    let mut yard = rectangle([0.0, 0.0, 30.0, 20.0]);
    yard.rings.extend(rectangle([1.0, 14.0, 29.5, 14.2]).rings);
    let behind_the_wall = [14.0, 15.0, 16.0, 16.0];
    let scene = Scene::new(yard).with_exit(behind_the_wall).with_exit([0.0, 0.0, 30.0, 1.0]);
    let mut run = scene.with([person(15.0, 13.0), Body { goal: 1, ..person(5.0, 0.5) }]).start();
    run.evacuate(2);
    assert!(run.positions()[0].y <= 1.0 && run.positions()[1].y > 14.9);
}

#[test]
fn refuges_take_only_those_without_an_exit_and_the_cut_off_are_trapped() {
    let mut scene = Scene::new(rectangle([0.0, 0.0, 10.0, 4.0])).with_exit([29.0, 0.0, 30.0, 4.0]);
    for id in 2..=4 {
        let west = 10.0 * f64::from(id - 1);
        let shape = rectangle([west, 0.0, west + 10.0, 4.0]);
        scene.map.areas.push(Area::new(AreaId(id), AreaKind::Room, shape));
    }
    for west in 0..2 {
        scene.map.areas[west].neighbours[1] = Some(AreaId(west as u32 + 2));
        scene.map.areas[west + 1].neighbours[3] = Some(AreaId(west as u32 + 1));
    }
    (scene.map.areas[1].refuge, scene.map.areas[1].floor_z) = (true, 0.5);
    let people = [person(1.0, 1.0), Body { goal: 1, ..person(1.0, 3.0) }, person(35.0, 2.0)];
    let mut run = scene.with(people).with([agent(15.0, 0.5)]).start();
    run.evacuate(2);
    run.step();
    assert_eq!(run.trapped(), 1);
    assert_eq!(run.column(STATUS), [EVACUATED, EVACUATED, PRESENT, PRESENT]);
    assert_eq!((run.column(AREA), run.column(Z)[0]), (&[2, 3, 4, 2][..], 0.5));
}

#[test]
fn a_group_waits_then_follows_its_route_at_its_speed_and_then_leaves() {
    let route = [[2.0, 2.0], [30.0, 2.0], [30.0, 18.0], [10.0, 18.0]].map(MapPoint).to_vec();
    let mut scene = Scene::new(rectangle([0.0, 0.0, 40.0, 20.0])).with_exit([0.0, 0.0, 1.0, 20.0]);
    scene.settings.groups =
        vec![Group { route, delay: Seconds(20.5), speed: Some(2.0), ..Group::default() }];
    let mut run = scene.with([Body { group: 1, ..person(20.0, 2.0) }]).start();
    run.run_to(5.0);
    assert_near(run.step().sleep_until_s, 20.5, 0.11);
    run.run_to(20.0);
    assert_eq!(run.positions()[0].as_dvec2(), dvec2(20.0, 2.0));
    // Setting off and each of the two corners take half a second.
    assert_near(run.evacuate(1), 20.5 + (10.0 + 16.0 + 29.0) / 2.0 + 1.5, 1.0);
    assert_near(run.positions()[0].y, 18.0, 0.5);
}

#[test]
fn free_speeds_follow_the_settings() {
    let square = Scene::new(rectangle([0.0, 0.0, 500.0, 10_000.0]));
    let scene =
        square.with_exit([499.0, 0.0, 500.0, 10_000.0]).with(block([5.0, 5.0], [1, 900], 10.0));
    let (crowd, mut run) = (&scene.settings.crowd, scene.start());
    run.run_to(3.0);
    let shares =
        run.column(VELOCITY).iter().map(|velocity| f64::from(velocity.x) / crowd.speed - 1.0);
    assert_near(shares.clone().sum::<f64>() / 900.0, 0.0, 0.02);
    let spread = (shares.map(|share| share * share).sum::<f64>() / 900.0).sqrt();
    assert_near(spread / crowd.speed_spread, 1.0, 0.1);
}

#[test]
fn a_long_cycle_has_a_track() {
    let scene = corridor().with([person(1.0, 1.0)]).with_everybody_at(1.0);
    assert!(scene.clone().in_cycles_of(0.25).start().world.column(TRACK).is_none());
    let (mut fine, mut run) = (scene.clone().start(), scene.in_cycles_of(10.0).start());
    run.run_to(20.0);
    assert_eq!(run.column(TRACK).len(), 10);
    for (point, time_s) in run.column(TRACK).iter().zip((10..).map(f64::from)) {
        let [from, to] = [time_s, time_s + 1.0].map(|time_s| {
            fine.run_to(time_s);
            fine.positions()[0]
        });
        assert!(point.distance(from.midpoint(to)) < 0.01 && point.x > time_s as f32);
    }
}

#[test]
fn nobody_sticks_at_a_narrow_door_from_any_side_at_any_speed() {
    for width_cm in (26..60).step_by(2) {
        for (start_x, speed) in [(3.0, 1.4), (-2.0, 0.7), (0.7, 2.0), (-0.4, 0.2), (1.5, 1.1)] {
            let scene = hall_with_door(f64::from(width_cm) / 100.0).with([person(start_x, -0.5)]);
            let taken_s = scene.with_everybody_at(speed).start().evacuate(1);
            assert!(
                taken_s <= 5.0 + (11.0 + SIDLING_M) / speed,
                "{width_cm} cm at {speed} m/s: {taken_s} s"
            );
        }
    }
}

#[test]
fn nobody_circles_a_tiny_exit() {
    for (x, speed) in [(-3.0, 1.0), (3.0, 1.4), (0.0, 2.0), (2.0, 3.0)] {
        let mut scene = hall_with_door(1.0).with([person(x, -3.0)]).with_everybody_at(speed);
        scene.map.exits[0].shape = rectangle([1.0, 4.5, 1.1, 4.6]);
        assert!(scene.start().evacuate(1) < 12.0 / speed + 5.0, "from {x} at {speed} m/s");
    }
}

#[test]
fn a_route_is_joined_at_no_leg_that_is_behind_a_wall() {
    let mut ground = rectangle([0.0, 0.0, 40.0, 10.0]);
    ground.rings.extend(rectangle([1.0, 4.0, 35.0, 4.2]).rings);
    let mut scene = Scene::new(ground).with_exit([0.0, 5.0, 1.0, 10.0]);
    let route = [[5.0, 1.0], [38.0, 1.0], [38.0, 4.5], [3.0, 4.5]].map(MapPoint).into();
    scene.settings.groups = vec![Group { route, speed: Some(1.0), ..Group::default() }];
    assert_near(scene.with([Body { group: 1, ..person(6.0, 3.7) }]).start().evacuate(1), 72.0, 4.0);
}

#[test]
fn nobody_swings_to_and_fro_past_a_door_in_a_thin_wall() {
    for width_m in [0.55, 0.7, 0.85, 1.0] {
        let mut room = rectangle([-3.0, -3.0, 3.0, 3.0]);
        let wall = [(3.0, 0.0), (width_m / 2.0, 0.0), (width_m / 2.0, 0.1), (3.0, 0.1)];
        room.rings[0].splice(2..2, wall.map(|(x, y)| dvec2(x, y)));
        room.rings[0].extend(wall.iter().rev().map(|&(x, y)| dvec2(-x, y)));
        for (start_x, tenths) in
            [-2.5, -1.5, 2.0].into_iter().flat_map(|x| (10..30).map(move |v| (x, v)))
        {
            let scene = Scene::new(room.clone()).with_exit([-3.0, 2.0, 3.0, 3.0]);
            let scene =
                scene.with([person(start_x, -0.25)]).with_everybody_at(f64::from(tenths) / 10.0);
            let taken_s = scene.in_cycles_of(0.16).start().evacuate(1);
            assert!(taken_s < 8.0, "{width_m} m from {start_x} at {tenths} dm/s: {taken_s} s");
        }
    }
}
