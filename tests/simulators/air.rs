//! The laws that the air keeps, with the gas simulator as its source.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use rescuesim_air::Air;
use rescuesim_gas::Gas;
use rescuesim_sim_sdk::{Emission, part_layers, steady_layers};
use std::f64::consts::TAU;

pub const TRACER: &str = "substance = [{ name = 'tracer', molar_mass = 0.03 }]";
pub const DECAYING: &str =
    "substance = [{ name = 'tracer', molar_mass = 0.03, half_life = '100s' }]";
const BREEZE: &str = "wind_speed = 3, wind_height = 1";
pub const VEERING: &str = "change = [{ time = '2min', wind_from = 240, wind_speed = 5 }]";
const LEAK: &str = "at = [0, 0, 0], rate = 1";
const BURST: &str = "at = [0, 0, 0], mass = 1";

pub fn scenario(
    cycle_s: f64,
    keys: &str,
    weather: &str,
    releases: &[&str],
    sensors: &[[f64; 3]],
) -> String {
    let releases = releases.iter().map(|keys| format!("{{ substance = 'tracer', {keys} }},"));
    let sensors = sensors.iter().map(|at| format!("{{ name = '{at:?}', at = {at:?} }},"));
    format!(
        "cycle = '{cycle_s}s'\n{keys}\nweather = {{ {weather} }}\nrelease = [{}]\nsensor = [{}]",
        releases.collect::<String>(),
        sensors.collect::<String>(),
    )
}

pub fn air(
    cycle_s: f64,
    keys: &str,
    weather: &str,
    releases: &[&str],
    sensors: &[[f64; 3]],
) -> Rig {
    Rig::new(&scenario(cycle_s, keys, weather, releases, sensors), &[], simulators![Air, Gas])
}

pub fn readings(rig: &Rig) -> Vec<f64> {
    rig.values("sensors", "tracer")
}

pub fn kg(rig: &Rig, fate: &str) -> f64 {
    rig.figures[&format!("tracer.{fate}_kg")]
}

#[track_caller]
pub fn assert_budget_closes(rig: &Rig, tolerance: f64) {
    let found = ["airborne", "decayed", "left_map"].map(|fate| kg(rig, fate));
    assert_near(found.iter().sum(), kg(rig, "released"), tolerance);
}

#[test]
fn a_puff_has_the_textbook_peak_and_width() {
    // CCPS (1999), p. 101: 1 kg on the ground, class F, after 500 m.
    let sensors = [[500.0, 0.0, 0.0], [500.0, 5.04793, 0.0], [500.0, 0.0, 2.21484]];
    let weather = "wind_speed = 10, wind_height = 1, stability = 'F'";
    let burst = format!("{BURST}, start = '0.02s'");
    let found = readings(air(0.04, TRACER, weather, &[&burst], &sensors).run(50.04));
    assert_near(found[0], 2250.05, 0.001);
    assert_near(found[1], 2250.05 * libm::exp(-0.5), 0.001);
    assert_near(found[2], 2250.05 * libm::exp(-0.5), 0.001);
}

#[test]
fn a_leak_makes_the_steady_gaussian_plume_in_cycles_of_any_length() {
    for cycle_s in [1.0, 60.0] {
        let sensors = [[1000.0, 0.0, 0.0], [1000.0, 76.277, 0.0], [1000.0, 0.0, 37.947]];
        let mut rig = air(cycle_s, TRACER, BREEZE, &[LEAK], &sensors);
        let found = readings(rig.run(600.0));
        assert_near(found[0], 36.657, 0.01);
        assert_near(found[1], 36.657 * libm::exp(-0.5), 0.01);
        assert_near(found[2], 36.657 * libm::exp(-0.5), 0.01);
        assert_near(rig.level("tracer", [1000.0, 0.0, 1.5]), 36.657, 0.01);
    }
}

#[test]
fn with_an_obukhov_length_a_plume_is_that_of_the_surface_layer() {
    // Prairie Grass run 17, by the plume formulas of van Ulden and AERMOD.
    let weather = "wind_speed = 2.87, wind_height = 1, roughness = 0.006, obukhov_length = 58.7, \
                   friction_velocity = 0.221, mixing_height = 238";
    let arcs = [(50.0, 579.0), (200.0, 107.0), (800.0, 16.9)];
    let (leak, sensors) = ("at = [0, 0, 0.46], rate = 0.0565", arcs.map(|(x, _)| [x, 0.0, 1.5]));
    let found = readings(air(60.0, TRACER, weather, &[leak], &sensors).run(600.0));
    found.into_iter().zip(arcs).for_each(|(found, (_, plume))| assert_near(found, plume, 0.08));
}

#[test]
fn a_change_of_stability_reaches_a_leak_and_a_puff_that_is_already_under_way() {
    let sunrise = "stability = 'F', change = [{ time = '30s', stability = 'B' }]";
    let at_600_m = |weather, release| {
        let mut rig = air(10.0, TRACER, weather, &[release], &[[600.0, 0.0, 1.5]]);
        (0..120).map(|_| readings(rig.run(10.0))[0]).collect::<Vec<_>>()
    };
    assert_near(at_600_m(sunrise, LEAK)[119], at_600_m("stability = 'B'", LEAK)[119], 0.01);
    let peak = |weather| at_600_m(weather, BURST).into_iter().fold(0.0, f64::max);
    assert!(peak(sunrise) < peak("stability = 'F'") / 20.0);
}

#[test]
fn a_substance_that_spreads_twice_as_fast_is_a_quarter_as_thick() {
    let keys = "substance = [{ name = 'tracer', molar_mass = 0.03, spread = 2 }]";
    let found = readings(air(60.0, keys, BREEZE, &[LEAK], &[[1000.0, 0.0, 0.0]]).run(900.0));
    assert_near(found[0], 36.657 / 4.0, 0.02);
}

#[test]
fn a_steady_plume_has_no_beads_and_sends_nothing_new() {
    let mut rig = air(60.0, TRACER, BREEZE, &["at = [0, 2, 1.5], rate = 1"], &[]);
    let tiles_sent = rig.run(900.0).tiles_sent;
    let axis: Vec<f64> =
        (1..250).map(|cell| rig.level("tracer", [f64::from(4 * cell + 2), 2.0, 1.5])).collect();
    assert!(axis.is_sorted_by(|near, far| near > far), "{axis:?}");
    assert_eq!(rig.run(600.0).tiles_sent, tiles_sent);
}

#[test]
fn the_budget_closes_at_every_moment() {
    let releases = ["at = [0, 0, 1], rate = 2, start = '3.3s', duration = '100.2s'", BURST];
    for (cycle_s, weather) in [(0.7, VEERING), (60.0, VEERING), (5.0, "wind_speed = 0")] {
        let mut rig = air(cycle_s, DECAYING, weather, &releases, &[]);
        for _ in 0..(700.0 / cycle_s) as u32 {
            assert_budget_closes(rig.run(cycle_s), 1e-9);
        }
        assert_near(rig.figures["tracer.released_kg"], 201.4, 1e-6);
    }
}

#[test]
fn the_field_holds_all_that_was_released() {
    // Under a low lid the gas soon fills its height evenly, so a flat layer shows all of it.
    let weather = format!("{VEERING}, mixing_height = 2, stability = 'B'");
    for cycle_s in [1.0, 60.0] {
        let releases = ["at = [0, 0, 1], rate = 2, duration = '30s'", BURST];
        let mut rig = air(cycle_s, TRACER, &weather, &releases, &[]);
        assert_near(2.0 * rig.run(120.0).integral("tracer"), 61.0, 0.005);
    }
}

#[test]
fn the_layers_of_a_part_together_hold_all_that_was_released() {
    let keys = "group = [{ count = 1 }]\n\
        substance = [{ name = 'tracer', molar_mass = 0.03, probit = { a = -9, b = 1, n = 2 } }]";
    let weather =
        "mixing_height = 2, stability = 'B', change = [{ time = '1min', wind_from = 240 }]";
    let leaks = ["at = [0, 0, 1], rate = 2, duration = '90s'", "at = [0, 0, 1], rate = 1"];
    let mut rig = air(6.0, keys, weather, &leaks, &[]);
    rig.run(120.0);
    let kg = |names: Vec<String>| 2.0 * names.iter().map(|name| rig.integral(name)).sum::<f64>();
    let steady_kg = kg(steady_layers("tracer"));
    assert!(steady_kg > 30.0, "{steady_kg}");
    for (names, released_kg) in
        part_layers("tracer", 6.0).zip([294.5, 295.5, 296.5, 297.5, 298.5, 299.5])
    {
        assert_near(steady_kg + kg(names), released_kg, 0.005);
    }
}

#[test]
fn sources_add() {
    let (other, sensors) = ("at = [40, 10, 3], rate = 0.5, start = '7s'", [[150.0, 5.0, 1.5]]);
    let seen = |releases: &[&str]| {
        let mut rig = air(10.0, TRACER, BREEZE, releases, &sensors);
        [readings(rig.run(60.0))[0], rig.level("tracer", sensors[0])]
    };
    let (together, apart) =
        (seen(&[LEAK, LEAK, other, BURST]), [LEAK, LEAK, other, BURST].map(|one| seen(&[one])));
    assert_near(together[0], apart.iter().map(|one| one[0]).sum(), 1e-6);
    assert_near(together[1], apart.iter().map(|one| one[1]).sum(), 0.004);
}

#[test]
fn a_half_life_halves_mass_and_concentration() {
    let mut rig = air(1.0, DECAYING, BREEZE, &[BURST], &[]);
    assert_near(rig.run(200.0).figures["tracer.airborne_kg"], 0.25, 1e-6);
    let at_300_m =
        |keys| readings(air(60.0, keys, BREEZE, &[LEAK], &[[300.0, 0.0, 0.0]]).run(300.0))[0];
    assert_near(at_300_m(DECAYING), at_300_m(TRACER) / 2.0, 0.005);
}

#[test]
fn the_mean_over_a_minute_is_the_same_in_long_and_short_cycles() {
    let sensors = [[25.0, 6.0, 1.5], [90.0, 28.0, 1.5], [170.0, 62.0, 1.5]];
    for release in [
        "at = [0, 0, 1], rate = 1, start = '11.5s', duration = '80s'",
        "at = [0, 0, 1], mass = 500, start = '50.5s'",
    ] {
        let means = |cycle_s: f64| {
            let (mut rig, mut sums) =
                (air(cycle_s, TRACER, VEERING, &[release], &sensors), [0.0; 6]);
            rig.run(60.0);
            for _ in 0..(60.0 / cycle_s).round() as u32 {
                let levels = readings(rig.run(cycle_s))
                    .into_iter()
                    .chain(sensors.map(|at| rig.level("tracer", at)));
                sums.iter_mut().zip(levels).for_each(|(sum, level)| *sum += level * cycle_s / 60.0);
            }
            sums
        };
        let usual = means(1.0);
        for other in [means(60.0), means(0.04)] {
            other.iter().zip(usual).for_each(|(&found, usual)| assert_near(found, usual, 0.03));
        }
    }
}

#[test]
fn each_weather_key_moves_the_plume_the_right_way() {
    let reading = |weather: &str| {
        readings(air(60.0, TRACER, weather, &[LEAK], &[[400.0, 0.0, 1.5]]).run(900.0))[0]
    };
    let usual = reading("");
    let thicker = [
        "wind_speed = 2",
        "wind_height = 30",
        "roughness = 0.1",
        "stability = 'E'",
        "obukhov_length = 20",
        "obukhov_length = 200",
        "friction_velocity = 0.1",
        "mixing_height = 15",
    ];
    for weather in thicker {
        assert!(reading(weather) > 1.01 * usual, "{weather}");
    }
    let thinner = [
        "wind_from = 280",
        "terrain = 'urban'",
        "roughness = 1",
        "obukhov_length = -10",
        "friction_velocity = 0.4",
        VEERING,
    ];
    for weather in thinner {
        assert!(reading(weather) < 0.99 * usual, "{weather}");
    }
}

#[test]
fn under_a_low_lid_the_plume_is_evenly_mixed() {
    let weather = format!("{BREEZE}, mixing_height = 10");
    let found = readings(
        air(60.0, TRACER, &weather, &[LEAK], &[[1000.0, 0.0, 9.0], [1000.0, 0.0, 11.0]]).run(600.0),
    );
    assert_near(found[0], 1e6 / (TAU.sqrt() * 76.277 * 10.0 * 3.0), 0.01);
    assert_eq!(found[1], 0.0);
}

#[test]
fn temperature_and_pressure_set_the_harmful_level() {
    let harmful = |weather| {
        let keys = "substance = [{ name = 'tracer', molar_mass = 0.07091, harmful_ppm = 2 }]";
        air(1.0, keys, weather, &[], &[]).layer("tracer").spec.harmful_above
    };
    // A mole fills 24.465 l at 25 degrees and one atmosphere.
    assert_near(harmful("temperature = 298.15"), 2.0 * 70.91 / 24.465, 1e-4);
    assert_near(harmful("pressure = 50662.5"), harmful("") / 2.0, 1e-9);
}

#[test]
fn in_a_calm_the_cloud_spreads_evenly_round_its_source() {
    let sensors = [[20.0, 0.0, 1.5], [0.0, -20.0, 1.5], [60.0, 0.0, 1.5]];
    let mut rig = air(10.0, TRACER, "wind_speed = 0", &[LEAK], &sensors);
    let found = readings(rig.run(600.0));
    assert_near(found[0], found[1], 1e-6);
    assert!(found[0] < 1e5 && found[2] < found[0] && found[2] > 0.0, "{found:?}");
    assert_near(rig.figures["tracer.airborne_kg"], 600.0, 1e-6);
}

#[test]
fn a_cloud_that_has_left_costs_nothing_unless_the_wind_brings_it_back() {
    let leak = "at = [900, 0, 1], rate = 1, duration = '30s'";
    let mut rig = air(10.0, TRACER, BREEZE, &[leak, BURST], &[[1000.0, 0.0, 1.5]]);
    let steps = rig.run(900.0).steps;
    assert!(rig.layer("tracer").tiles().is_empty() && readings(&rig) == [0.0]);
    assert_near(rig.figures["tracer.left_map_kg"], 31.0, 1e-6);
    assert_eq!(rig.run(600.0).steps, steps);

    let turns = "change = [{ time = '400s', wind_speed = 3 }, { time = '410s', wind_from = 90 }]";
    let mut rig = air(10.0, TRACER, &format!("{BREEZE}, {turns}"), &[leak], &[]);
    assert!(rig.run(400.0).layer("tracer").tiles().is_empty());
    assert_near(rig.run(500.0).figures["tracer.airborne_kg"], 30.0, 0.01);
}

#[test]
fn an_unsteady_source_in_short_cycles_does_not_pile_up() {
    let mut rig = air(0.04, &format!("{TRACER}\nair.cell = 100"), BREEZE, &[], &[]);
    let mut bytes_after = |cycles: u16| {
        for cycle in 0..cycles {
            let mass_kg = 1.0 + f32::from(cycle % 7);
            rig.act(|out| {
                out.emit("tracer", &[Emission { mass_kg, duration_s: 0.04, ..Emission::default() }])
            });
            rig.run(0.04);
        }
        rig.saved_bytes()
    };
    assert!(bytes_after(1000) * 2 > bytes_after(4000));
}

fn busy() -> Rig {
    let releases = [LEAK, BURST, "at = [50, 90, 4], rate = 3, start = '12s', duration = '45s'"];
    air(5.0, DECAYING, VEERING, &releases, &[[100.0, 10.0, 1.5]])
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    let hashes = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| busy().run(200.0).world.hash())
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_restored_run_goes_on_unchanged() {
    assert_restarts_change_nothing(busy, 35.0);
}
