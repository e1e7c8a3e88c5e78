//! Flight from clouds that the tests make up. The wind blows towards +x.

use crate::scene::*;
use glam::vec2;
use rescuesim_sim_sdk::settings::{Group, Response, Seconds};
use rescuesim_sim_sdk::{Hindrance, Output, Square, Warning};

fn field() -> Scene {
    Scene::new(rectangle([-200.0, -200.0, 200.0, 200.0]))
}

fn cloud(x: f32, y: f32, radius_m: f32) -> Warning {
    Warning { position: vec2(x, y), radius_m, danger: 0.5, airborne: 1.0, ..Warning::default() }
}

fn warn(run: &mut Run, warnings: &[Warning]) {
    let mut out = Output::new(&run.world);
    out.avoid("gas", warnings);
    let contributions = out.finish().contributions;
    run.step_with(&[], &contributions);
}

#[test]
fn somebody_at_the_front_of_a_puff_goes_across_the_wind_and_then_rests_at_no_cost() {
    for cycle_s in [1.0 / 24.0, 1.0, 60.0] {
        let mut run =
            field().with([person(28.0, 3.0), agent(20.0, 0.0)]).in_cycles_of(cycle_s).start();
        warn(&mut run, &[cloud(0.0, 0.0, 30.0)]);
        run.run_to(120.0);
        let [end, agent] = run.positions()[..] else { panic!() };
        assert!((end.x - 28.0).abs() < 12.0 && (43.0..76.0).contains(&end.y), "{end}");
        assert_eq!(agent, vec2(20.0, 0.0));
        run.run_to(180.0);
        assert!(run.step().sleep_until_s > 1e6);
    }
}

#[test]
fn people_set_off_after_their_reaction_time_whatever_their_delay() {
    let mut scene = field()
        .with(block([-9.0, 1.0], [10, 1], 2.0).into_iter().map(|it| Body { group: 1, ..it }));
    scene.settings.groups = vec![Group { delay: Seconds(3600.0), ..Group::default() }];
    scene.settings.crowd.reaction_time = Seconds(20.0);
    let mut run = scene.start();
    warn(&mut run, &[cloud(0.0, 0.0, 30.0)]);
    let moved = [9.0, 20.0, 33.0].map(|time_s| {
        run.run_to(time_s);
        run.positions().iter().filter(|at| at.y > 2.0).count()
    });
    assert!(moved[0] == 0 && (2..8).contains(&moved[1]) && moved[2] == 10, "{moved:?}");
}

#[test]
fn somebody_who_flees_alarms_those_who_see_it_and_nobody_behind_a_wall() {
    let bystander_flees = |runner: Response, wall: Option<[f64; 4]>| {
        let mut ground = rectangle([-200.0, -200.0, 200.0, 200.0]);
        ground.rings.extend(wall.into_iter().flat_map(|wall| rectangle(wall).rings));
        let bodies = [Body { group: 1, ..person(1.0, 20.0) }, person(-5.0, 35.0)];
        let mut scene = Scene::new(ground).with(bodies);
        scene.settings.groups = vec![Group { response: Some(runner), ..Group::default() }];
        let mut run = scene.start();
        warn(&mut run, &[cloud(0.0, 0.0, 32.0)]);
        run.run_to(60.0);
        run.positions()[1].y > 40.0
    };
    assert!(bystander_flees(Response::Flee, None));
    assert!(!bystander_flees(Response::None, None));
    assert!(!bystander_flees(Response::Flee, Some([-3.0, -100.0, -2.8, 150.0])));
}

#[test]
fn people_wait_while_gas_bars_their_street_and_go_on_at_the_all_clear() {
    let street = Scene::new(rectangle([0.0, -200.0, 8.0, 200.0])).with_exit([0.0, 60.0, 8.0, 62.0]);
    let mut run = street.with(block([1.0, -90.0], [6, 10], 1.0)).start();
    warn(&mut run, &[Warning { noticed_m: 10.0, ..cloud(0.0, 0.0, 30.0) }]);
    run.run_to(200.0);
    assert!(run.positions().iter().all(|at| (-95.0..-35.0).contains(&at.y)) && run.trapped() == 0);
    warn(&mut run, &[]);
    assert!(run.evacuate(60) < 360.0);
}

#[test]
fn a_run_that_is_restored_in_every_cycle_equals_an_unbroken_one() {
    for cycle_s in [1.0, 20.0] {
        let scene = field().with_exit([0.0, 150.0, 5.0, 155.0]).in_cycles_of(cycle_s);
        let scene = scene.with(block([-20.0, -40.0], [10, 10], 5.0));
        let (mut unbroken, mut broken) = (scene.start(), scene.start());
        for cycle in 0..24_u8 {
            for run in [&mut unbroken, &mut broken] {
                match cycle {
                    0 | 2 | 9 => warn(run, &[cloud(f32::from(cycle) * 9.0, 0.0, 30.0)]),
                    6 => run.obstruct(&[(1, [-30.0, 20.0, 30.0, 22.0])]),
                    20 => warn(run, &[]),
                    _ => _ = run.step(),
                }
            }
            assert_eq!(broken.world.hash(), unbroken.world.hash(), "cycle {cycle}");
            broken = broken.restored(&scene);
        }
    }
}

#[test]
fn a_haze_slows_people_only_where_and_while_it_lies() {
    let square = Square { middle: vec2(15.0, 5.0), side_m: 10.0, from_s: 0.0 };
    let haze = [Hindrance { square, building: 0.0, loss: 0.75 }];
    let walked = |cycle_s, lifts_s| {
        let scene = Scene::new(rectangle([0.0, 0.0, 200.0, 10.0]));
        let scene = scene.with_exit([199.0, 0.0, 200.0, 10.0]).with([person(0.5, 5.0)]);
        let mut run = scene.with_everybody_at(1.0).in_cycles_of(cycle_s).start();
        let mut out = Output::new(&run.world);
        out.hinder(0.0, "smoke", &haze);
        out.hinder(lifts_s, "smoke", &[]);
        let contributions = out.finish().contributions;
        run.step_with(&[], &contributions);
        run.run_to(60.0);
        f64::from(run.positions()[0].x)
    };
    for cycle_s in [0.1, 1.0, 60.0] {
        // It is crossed in 40 s in place of 10, or it lifts after a quarter of that.
        assert_near(walked(cycle_s, 100.0), 30.5, 2.5);
        assert_near(walked(cycle_s, 20.0), 52.5, 1.5);
        assert_near(walked(cycle_s, 5.0), 60.0, 1.0);
    }
}
