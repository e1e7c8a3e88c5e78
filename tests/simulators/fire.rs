//! A house of 384 m2 of floor burns down.

use crate::rig::{Rig, assert_near, setup};
use glam::{Vec2, vec2};
use rescuesim_fire::Fire;
use rescuesim_health::Health;

fn fire(cycle_s: f64, keys: &str, people: &[Vec2]) -> Rig {
    let scenario = format!("cycle = '{cycle_s}s'\nfire = [{{ building = 2, {keys} }}]");
    Rig::new(&scenario, people, simulators![Fire, Health])
}

#[test]
fn a_fire_gives_off_exactly_its_fuel_and_then_sleeps() {
    let slow_to_grow = "fuel = 1e7, growth = '20min'";
    for (cycle_s, keys, fuel) in
        [(1.0, "start = '100.5s'", 5e8), (60.0, "", 5e8), (7.0, slow_to_grow, 1e7)]
    {
        let (mut rig, mut heats_w) = (fire(cycle_s, keys, &[]), Vec::new());
        for _ in 0..(3600.0 / cycle_s) as u32 {
            heats_w.push(rig.values("buildings", "heat_release")[0]);
            rig.run(cycle_s);
        }
        assert_near(heats_w.iter().sum::<f64>() * cycle_s, 384.0 * fuel, 1e-6);
        assert_eq!(rig.values("buildings", "burnt"), [1.0]);
        assert_eq!((heats_w.last(), rig.figures["fire.burnt_out_buildings"]), (Some(&0.0), 1.0));
        let steps = rig.steps;
        assert_eq!(rig.run(600.0).steps, steps);
    }
}

#[test]
fn heat_grows_with_the_square_of_time_to_a_peak_that_follows_the_floor_area() {
    let mut rig = fire(0.1, "", &[]);
    let mut heat_after = |seconds| rig.run(seconds).values("buildings", "heat_release")[0];
    assert_near(heat_after(90.0), 384.0 * 250e3 / 4.0, 0.002);
    assert_near(heat_after(100.0), 384.0 * 250e3, 1e-6);
}

#[test]
fn only_those_inside_are_burnt_whatever_the_cycle() {
    let hit_points = |cycle_s| {
        fire(cycle_s, "", &[vec2(7.0, 5.0), vec2(9.0, 0.0)])
            .run(120.0)
            .values("bodies", "hit_points")
    };
    let (short, long) = (hit_points(0.5), hit_points(60.0));
    assert!(short[0] < 9000.0 && short[1] == 10_000.0);
    assert_near(long[0], short[0], 1e-5);
}

#[test]
fn a_fire_needs_a_building() {
    let error = Fire::new(setup("fire = [{ building = 1 }]")).err().unwrap();
    assert!(error.to_string().contains("no building 1"), "{error}");
}
