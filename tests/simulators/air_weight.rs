//! Heavy and light gas in the open, and the wind over terrain.

use crate::air::{TRACER, air, assert_budget_closes, readings, scenario};
use crate::rig::{Rig, assert_near, assert_restarts_change_nothing, setup};
use glam::{DVec2, dvec2};
use rescuesim_air::Air;
use rescuesim_gas::Gas;
use rescuesim_sim_sdk::geometry::Relief;

pub const HEAVY: &str = "substance = [{ name = 'tracer', molar_mass = 0.071 }]";
pub const WEIGHTLESS: &str =
    "substance = [{ name = 'tracer', molar_mass = 0.071, neutral = true }]";
const LIGHT: &str = "substance = [{ name = 'tracer', molar_mass = 0.016 }]";
const LEAK: &str = "at = [0, 0, 1], rate = 20";
const BURST: &str = "at = [0, 0, 1], mass = 2000";

/// On the rig's map.
pub fn relief(height_m: impl Fn(DVec2) -> f64) -> Option<Relief> {
    let first = dvec2(-200.0, -600.0);
    let nodes = (0..121).flat_map(|y| (0..141).map(move |x| dvec2(x.into(), y.into())));
    let heights = nodes.map(|node| height_m(first + 10.0 * node) as f32).collect();
    Some(Relief { first, cell_m: 10.0, columns: 141, heights })
}

fn on(relief: Option<Relief>, scenario: &str) -> Rig {
    let mut setup = setup(scenario);
    setup.map.relief = relief;
    Rig::on(setup, &[], simulators![Air, Gas])
}

/// The highest reading of each sensor.
fn peaks(mut rig: Rig, cycles: usize, cycle_s: f64) -> Vec<f64> {
    let each = (0..cycles).map(|_| readings(rig.run(cycle_s)));
    each.reduce(|most, now| most.iter().zip(now).map(|(a, b)| a.max(b)).collect()).unwrap()
}

#[test]
fn heavy_gas_makes_a_wider_and_flatter_cloud_than_a_neutral_one() {
    let sensors = [[100.0, 0.0, 0.5], [100.0, 30.0, 0.5], [100.0, 0.0, 8.0]];
    for release in [LEAK, BURST] {
        let [heavy, neutral] =
            [HEAVY, WEIGHTLESS].map(|gas| peaks(air(2.0, gas, "", &[release], &sensors), 100, 2.0));
        assert!(
            heavy[1] > 0.3 * heavy[0] && neutral[1] < 0.01 * neutral[0],
            "{heavy:?} {neutral:?}"
        );
        assert!(heavy[2] / heavy[0] < neutral[2] / neutral[0] / 2.0, "{heavy:?} {neutral:?}");
    }
}

#[test]
fn a_heavy_leak_reaches_the_noses_beside_it_and_the_more_the_larger_it_is() {
    let sensors = [-3.0, -1.5, 0.0, 1.5, 3.0].map(|y| [12.0, y, 1.5]);
    let across = [0.1, 0.3, 1.0, 3.0].map(|rate| {
        let leak = format!("at = [0, 0, 1], rate = {rate}");
        readings(air(60.0, HEAVY, "", &[&leak], &sensors).run(120.0)).iter().sum::<f64>()
    });
    assert!(across.is_sorted(), "{across:?}");
}

#[test]
fn heavy_gas_pools_in_a_hollow_and_is_never_more_than_pure() {
    let bowl = relief(|at| -15.0 * libm::exp(-at.length_squared() / 3200.0));
    let keys =
        scenario(60.0, HEAVY, "wind_speed = 0", &[LEAK], &[[2.0, 0.0, 0.1], [15.0, 0.0, 1.5]]);
    let [flat, pool] = [None, bowl].map(|ground| readings(on(ground, &keys).run(1800.0)));
    assert!(pool[0] < 3e6 && flat[0] < 3e6 && pool[1] > 1.5 * flat[1], "{flat:?} {pool:?}");
}

#[test]
fn a_cold_heavy_plume_is_near_that_of_britter_and_mcquaid() {
    // CCPS (1999), p. 122: 5.07 % at 367 m. Their curves lie 1.6 to 12 times above what was
    // measured on land at such distances, and 0.5 to 1.1 times what was measured at sea.
    let weather = "wind_speed = 10.9, temperature = 298, roughness = 0.0002, obukhov_length = 1e6";
    let leak = "at = [0, 0, 0], rate = 97.9, temperature = 111.15, source_area = 600";
    let found = readings(air(60.0, LIGHT, weather, &[leak], &[[367.0, 0.0, 0.0]]).run(300.0))[0];
    let per_cent = found / 0.656 / 1e4;
    assert!((0.5..2.0).contains(&(per_cent / 5.07)), "{per_cent}");
}

#[test]
fn light_gas_rises_unless_it_is_cold_and_heavy_gas_sinks() {
    let aloft_over_low = |gas, release| {
        let sensors = [[80.0, 0.0, 25.0], [80.0, 0.0, 1.0]];
        let found = readings(air(60.0, gas, "", &[release], &sensors).run(240.0));
        found[0] / found[1].max(1e-9)
    };
    assert!(aloft_over_low(LIGHT, "at = [0, 0, 1], rate = 5") > 10.0);
    assert!(aloft_over_low(LIGHT, "at = [0, 0, 1], rate = 50, temperature = 112") < 0.1);
    assert!(aloft_over_low(WEIGHTLESS, "at = [0, 0, 25], rate = 20") > 10.0);
    assert!(aloft_over_low(HEAVY, "at = [0, 0, 25], rate = 20") < 0.1);
}

#[test]
fn heavy_gas_runs_downhill_in_a_calm_and_neutral_gas_does_not() {
    let down_over_up = |gas, apart_m: f64| {
        let sensors = [-apart_m, apart_m].map(|y| [0.0, y, 0.5]);
        let scenario = scenario(10.0, gas, "wind_speed = 0, stability = 'F'", &[BURST], &sensors);
        let found = peaks(on(relief(|at| 0.15 * at.y), &scenario), 90, 10.0);
        found[0] / found[1]
    };
    assert!(down_over_up(HEAVY, 80.0) > 3.0);
    assert_near(down_over_up(WEIGHTLESS, 10.0), 1.0, 1e-3);
}

#[test]
fn the_wind_goes_round_a_hill_and_faster_over_it() {
    let hill = |at: DVec2| 120.0 * libm::exp(-at.distance_squared(dvec2(400.0, 0.0)) / 2e4);
    let weather = "stability = 'F'";
    let sensors = [[400.0, 80.0, 1.0], [400.0, 105.0, 1.0]];
    let beside = scenario(60.0, TRACER, weather, &["at = [0, 80, 1], rate = 1"], &sensors);
    let [flat, hilly] = [None, relief(hill)].map(|ground| readings(on(ground, &beside).run(900.0)));
    assert!(flat[0] > 2.0 * flat[1] && hilly[1] > hilly[0], "{flat:?} {hilly:?}");

    let over =
        scenario(1.0, TRACER, weather, &["at = [340, 0, 1], mass = 1"], &[[460.0, 0.0, 1.0]]);
    let arrival_s = |ground| {
        let mut rig = on(ground, &over);
        (0..300).position(|_| readings(rig.run(1.0))[0] > 1.0).unwrap() as f64
    };
    assert!(arrival_s(relief(hill)) < 0.92 * arrival_s(None));
}

fn flashing() -> Rig {
    let leak = "at = [0, 0, 1], rate = 40, duration = '60s', liquid_fraction = 0.8";
    let weather = "change = [{ time = '2min', wind_speed = 0, stability = 'F' }]";
    on(
        relief(|at| 0.05 * at.y.abs()),
        &scenario(5.0, HEAVY, weather, &[leak, BURST], &[[9.0, 0.0, 0.0]]),
    )
}

#[test]
fn a_heavy_cloud_keeps_its_mass_and_survives_a_restart() {
    let mut rig = flashing();
    (0..60).for_each(|_| assert_budget_closes(rig.run(5.0), 1e-9));
    assert_restarts_change_nothing(flashing, 25.0);
}
