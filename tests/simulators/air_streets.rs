//! Gas among buildings and inside them.

use crate::air::{DECAYING, TRACER, VEERING, assert_budget_closes, kg, readings, scenario};
use crate::air_weight::{HEAVY, WEIGHTLESS, relief};
use crate::rig::{Rig, assert_near, assert_restarts_change_nothing, setup};
use glam::{DVec2, dvec2, vec2};
use rescuesim_air::Air;
use rescuesim_gas::Gas;
use rescuesim_sim_sdk::Setup;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Polygon};
use rescuesim_sim_sdk::world::standard::BROKENNESS;

const LEAK: &str = "at = [0, 0, 1], rate = 0.1";
const RURAL: &str = "terrain = 'rural'";

fn block(min: [f64; 2], max: [f64; 2]) -> Polygon {
    Polygon::rectangle(min.into(), max.into())
}

fn built(scenario: &str, shapes: &[Polygon], height: f64) -> Setup {
    let mut setup = setup(scenario);
    let building = |(shape, id): (&Polygon, u32)| Area {
        height,
        ..Area::new(AreaId(id), AreaKind::Building, shape.clone())
    };
    setup.map.areas.extend(shapes.iter().zip(2..).map(building));
    setup
}

fn town(scenario: &str, shapes: &[Polygon], height: f64) -> Rig {
    Rig::on(built(scenario, shapes, height), &[], simulators![Air, Gas])
}

/// Nine blocks, with the origin on a crossing.
fn blocks() -> Vec<Polygon> {
    let corners = (0..9).map(|n| dvec2(f64::from(n % 3), f64::from(n / 3)) * 30.0 - 25.0);
    corners.map(|min| Polygon::rectangle(min, min + 20.0)).collect()
}

#[test]
fn a_thin_slanted_wall_keeps_heavy_gas_in_its_yard() {
    let diamond = |m: f64| [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|to| m * to).to_vec();
    let wall = Polygon { rings: vec![diamond(20.5), diamond(20.0)] };
    let sensors = [[9.0, 9.0, 1.0], [11.0, 11.0, 1.0]];
    let keys = scenario(10.0, HEAVY, "wind_speed = 0", &["at = [0, 0, 1], mass = 200"], &sensors);
    let mut rig = town(&keys, &[wall], 12.0);
    let found = readings(rig.run(40.0));
    assert!(found[0] > 1e4 && found[1] < 1e-3 * found[0], "{found:?}");
    assert_budget_closes(rig.run(200.0), 1e-4);
}

#[test]
fn a_street_carries_gas_along_itself_in_a_slanting_wind() {
    let rows = [block([-60.0, 6.0], [140.0, 20.0]), block([-60.0, -20.0], [140.0, -6.0])];
    // Down the street, and as far straight downwind.
    let sensors = [[60.0, 0.0, 1.5], [49.0, 34.0, 1.5]];
    let keys = scenario(60.0, TRACER, "wind_from = 235", &[LEAK], &sensors);
    let [open, street] = [&[][..], &rows].map(|rows| readings(town(&keys, rows, 15.0).run(240.0)));
    assert!(open[0] < 0.01 * open[1] && street[0] > 2.0 * street[1], "{open:?} {street:?}");
}

#[test]
fn a_wake_draws_gas_back_to_the_wall_and_holds_it() {
    let hall = [block([-40.0, -25.0], [-20.0, 25.0])];
    let leak = "at = [0, 0, 1], rate = 0.1, duration = '2min'";
    let keys = scenario(10.0, TRACER, RURAL, &[leak], &[[-18.0, 0.0, 1.5], [-45.0, 0.0, 1.5]]);
    let [mut open, mut wake] = [&[][..], &hall].map(|hall| town(&keys, hall, 18.0));
    let found = readings(wake.run(120.0));
    assert!(found[0] > 100.0 && found[1] < 0.01 * found[0], "{found:?}");
    assert_eq!(readings(open.run(120.0)), [0.0; 2]);
    assert!(readings(wake.run(30.0))[0] > 0.1 * found[0]);
}

#[test]
fn a_plume_that_brushes_a_shed_is_much_the_same_far_downwind() {
    let sensors = [150.0, 300.0, 900.0].map(|x| [x, 0.0, 1.5]);
    let keys = scenario(60.0, TRACER, RURAL, &[LEAK], &sensors);
    let shed = [block([0.0, 5.0], [8.0, 13.0])];
    let [open, past] = [&[][..], &shed].map(|shed| readings(town(&keys, shed, 4.0).run(900.0)));
    for (open, past) in open.into_iter().zip(past) {
        assert!((0.5..2.0).contains(&(past / open)), "{past} for {open}");
    }
}

#[test]
fn heavy_gas_stays_low_among_buildings_and_runs_down_a_street() {
    let sensors = [[0.0, -20.0, 0.5], [0.0, 20.0, 0.5], [0.0, -20.0, 8.0]];
    let found = |gas| {
        let keys = scenario(30.0, gas, "wind_speed = 0", &["at = [0, 0, 1], rate = 2"], &sensors);
        let mut setup = built(&keys, &blocks(), 12.0);
        setup.map.relief = relief(|at| 0.1 * at.y);
        readings(Rig::on(setup, &[], simulators![Air, Gas]).run(120.0))
    };
    let (heavy, neutral) = (found(HEAVY), found(WEIGHTLESS));
    for other in [1, 2] {
        let [heavy, neutral] = [&heavy, &neutral].map(|found| found[0] / found[other]);
        assert!(heavy > 2.0 && heavy > 2.0 * neutral, "{heavy} {neutral}");
    }
}

#[test]
fn the_budget_closes_among_buildings_and_the_air_sleeps_once_all_is_gone() {
    let releases = ["at = [0, 0, 1], rate = 2, duration = '50s'", "at = [15, 15, 1], mass = 30"];
    for keys in [DECAYING, HEAVY] {
        let keys = format!("{keys}\nair.changes_per_hour = 200");
        let mut rig = town(&scenario(60.0, &keys, VEERING, &releases, &[]), &blocks(), 9.0);
        (0..40).for_each(|_| assert_budget_closes(rig.run(60.0), 1e-4));
        assert!(rig.layer("tracer").tiles().is_empty() && kg(&rig, "airborne") == 0.0);
        let steps = rig.steps;
        assert_eq!(rig.run(600.0).steps, steps);
    }
}

#[test]
fn a_building_fills_by_its_air_change_rate_and_faster_once_it_is_broken() {
    // Far enough downwind for the cloud to be even round it.
    let house = [block([-5.0, -5.0], [5.0, 5.0])];
    let leak = "at = [-199, 0, 1], rate = 1";
    let keys = format!("{TRACER}\nair.changes_per_hour = 0.5");
    let weather = "wind_speed = 20, stability = 'B'";
    let keys = scenario(4.0, &keys, weather, &[leak], &[[0.0, 0.0, 1.5], [0.0, 6.0, 1.5]]);
    let mut rig = town(&keys, &house, 6.0);
    let found = readings(rig.run(1820.0));
    assert_near(found[0] / found[1], 0.2212, 0.02);
    assert_eq!(rig.values("buildings", "indoor.tracer"), [found[0]]);
    assert_near(rig.level("tracer", [0.0, 0.0, 1.5]), found[0], 0.04);

    rig.act(|out| out.write(BROKENNESS, &[100]));
    assert!(readings(rig.run(240.0))[0] > 0.95 * found[1]);
}

#[test]
fn a_leak_indoors_fills_the_building_no_further_than_pure_gas_and_comes_out() {
    let house = [block([-5.0, -5.0], [5.0, 5.0])];
    let found = |release, time_s| {
        let keys = scenario(10.0, TRACER, "", &[release], &[[3.0, 3.0, 1.0], [30.0, 0.0, 1.5]]);
        let mut rig = town(&keys, &house, 6.0);
        assert_budget_closes(rig.run(time_s), 1e-4);
        readings(&rig)
    };
    // 6 kg in 600 m3, and 1.5 changes an hour.
    let burst = found("at = [0, 0, 1], mass = 6", 600.0);
    assert_near(burst[0], 1e4 * libm::exp(-1.5 * 595.0 / 3600.0), 0.002);
    assert!(burst[1] > 0.1 && burst[1] < 100.0, "{burst:?}");
    assert_near(found("at = [0, 0, 1], rate = 100", 60.0)[0], 1.2688e6, 0.02);
}

#[test]
fn a_load_among_buildings_is_the_same_in_long_and_short_cycles() {
    let people = [vec2(12.0, 0.0), vec2(30.0, 20.0), vec2(90.0, 0.0), vec2(15.0, 15.0)];
    let loads = |cycle_s: f64| {
        let scenario = format!(
            "cycle = '{cycle_s}s'\ngroup = [{{ count = 1 }}]\nweather = {{ {VEERING} }}\n\
             release = [{{ substance = 'chlorine', at = [0, 0, 1], mass = 0.5, start = '47.5s' }}]"
        );
        let mut rig = Rig::on(built(&scenario, &blocks(), 9.0), &people, simulators![Air, Gas]);
        rig.run(300.0).values("bodies", "toxic_load.chlorine")
    };
    loads(60.0).into_iter().zip(loads(1.0)).for_each(|(long, short)| assert_near(long, short, 0.1));
}

#[test]
fn a_load_indoors_is_the_same_in_long_and_short_cycles() {
    for (source, time_s) in [("[0, 0, 1]", 120.0), ("[-40, 0, 1]", 600.0)] {
        let load = |cycle_s: f64| {
            let scenario = format!(
                "cycle = '{cycle_s}s'\ngroup = [{{ count = 1 }}]\nair.changes_per_hour = 30\n\
                 release = [{{ substance = 'chlorine', at = {source}, mass = 2, start = '45s' }}]"
            );
            let house = built(&scenario, &[block([-10.0, -10.0], [10.0, 10.0])], 10.0);
            let mut rig = Rig::on(house, &[vec2(3.0, 3.0)], simulators![Air, Gas]);
            rig.run(time_s).values("bodies", "toxic_load.chlorine")[0]
        };
        assert_near(load(60.0), load(1.0), 0.1);
    }
}

#[test]
fn a_leak_fills_a_narrow_alley_wherever_the_cells_lie() {
    let [missed, met] = [0.0, 1.0].map(|y| {
        let sides =
            [block([-20.0, y + 0.9], [30.0, y + 15.0]), block([-20.0, y - 15.0], [30.0, y - 0.9])];
        let leak = format!("at = [0, {y}, 1], rate = 0.1");
        let keys = scenario(10.0, TRACER, "", &[&leak], &[[6.0, y, 1.5]]);
        readings(town(&keys, &sides, 9.0).run(30.0))[0]
    });
    assert!((0.5..2.0).contains(&(missed / met)), "{missed} {met}");
}

fn busy() -> Rig {
    let releases =
        ["at = [0, 0, 1], rate = 3", "at = [-90, 9, 1], mass = 9", "at = [15, 15, 1], rate = 1"];
    town(&scenario(5.0, HEAVY, VEERING, &releases, &[[40.0, 0.0, 1.5]]), &blocks(), 9.0)
}

#[test]
fn every_thread_count_gives_the_same_bits_and_a_restored_run_goes_on_unchanged() {
    let hashes = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| busy().run(60.0).world.hash())
    });
    assert_eq!(hashes[0], hashes[1]);
    assert_restarts_change_nothing(busy, 20.0);
}

#[test]
fn a_settled_plume_rests_through_a_restore_and_clears_once_its_leak_ends() {
    let leaking = || {
        let leak = format!("{LEAK}, duration = '12min'");
        town(&scenario(30.0, TRACER, RURAL, &[&leak], &[[30.0, 0.0, 1.5]]), &blocks(), 9.0)
    };
    let (mut rig, mut restored) = (leaking(), leaking());
    let [stirring, settled, later] =
        [60.0, 480.0, 120.0].map(|time_s| readings(rig.run(time_s))[0]);
    assert!(settled == later && settled != stirring, "{stirring} {settled} {later}");
    assert_near(settled, stirring, 0.05);
    assert_budget_closes(&rig, 1e-4);
    restored.run(600.0).restart().run(60.0);
    assert!(readings(rig.run(300.0))[0] < 0.01 * settled);
    assert_budget_closes(&rig, 1e-4);
    assert_eq!(restored.run(300.0).world.hash(), rig.world.hash());
}
