//! Fire brigades with the league's tanks and hoses, in a street of houses.

use crate::fire::{NO_BRANDS, fieryness, street};
use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use glam::{Vec2, dvec2, vec2};
use rescuesim_fire::Fire;
use rescuesim_health::Health;
use rescuesim_sim_sdk::Setup;
use rescuesim_sim_sdk::geometry::{AreaId, Hydrant, Polygon};
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus};
use rescuesim_sim_sdk::world::standard::*;

const ROAD: Vec2 = vec2(0.0, 20.0);
const HYDRANT: Vec2 = vec2(0.0, 40.0);
const REFUGE: Vec2 = vec2(-45.0, 0.0);

/// Adds a hydrant, and makes a refuge of the house at `REFUGE`, if there is one.
fn with_brigades(mut setup: Setup, count: usize) -> Rig {
    let shape = Polygon::rectangle(dvec2(-2.0, 38.0), dvec2(2.0, 42.0));
    setup.map.hydrants.push(Hydrant { shape, area: AreaId(1) });
    for house in &mut setup.map.areas[1..] {
        house.refuge = house.shape.contains(REFUGE.as_dvec2());
    }
    let mut rig = Rig::on(setup, &vec![ROAD; count], simulators![Fire, Health]);
    rig.act(|out| out.write(KIND, &vec![FIRE_BRIGADE; count]));
    rig
}

fn hose(agent: u32, building: f64) -> Command {
    Command { agent, ..Command::new(EXTINGUISH).with_numbers("building", [building]) }
}

/// The first `count` brigades play on a building for some cycles.
fn spray(rig: &mut Rig, count: u32, building: f64, cycles: u32, cycle_s: f64) {
    for _ in 0..cycles {
        rig.commands = (1..=count).map(|agent| hose(agent, building)).collect();
        rig.run(cycle_s);
    }
}

#[test]
fn one_hose_puts_out_a_house_as_fast_in_any_cycle() {
    let burnt = [60.0, 4.0, 0.04].map(|cycle_s| {
        let mut rig = with_brigades(street(&format!("cycle = '{cycle_s}s'"), &[]), 1);
        spray(rig.run(600.0), 1, 2.0, (120.0 / cycle_s) as u32, cycle_s);
        assert_eq!((fieryness(&rig), rig.figures["fire.put_out_buildings"]), (vec![5], 1.0));
        assert_near(rig.values("bodies", "water")[0], 9000.0, 1e-6);
        assert_near(rig.figures["fire.water_used_kg"], 6000.0, 1e-6);
        rig.run(600.0).values("buildings", "burnt")[0]
    });
    assert_near(burnt[1], burnt[0], 1e-5);
    assert_near(burnt[2], burnt[0], 1e-5);
}

#[test]
fn a_large_fire_takes_several_brigades_at_once() {
    let is_put_out = |count| {
        let mut setup = street(NO_BRANDS, &[]);
        setup.map.areas[1].floors = 12;
        let mut rig = with_brigades(setup, 4);
        spray(rig.run(1800.0), count, 2.0, 5, 60.0);
        !BURNING.contains(&fieryness(&rig)[0])
    };
    assert!(!is_put_out(2) && is_put_out(4));
}

#[test]
fn a_hot_neighbour_lights_a_house_again_once_it_has_dried() {
    let mut rig = with_brigades(street(NO_BRANDS, &[18.0]), 1);
    assert_eq!(fieryness(rig.run(900.0))[1], 1);
    spray(&mut rig, 1, 3.0, 1, 60.0);
    assert_eq!(fieryness(rig.run(120.0))[1], 5);
    assert!(BURNING.contains(&fieryness(rig.run(1200.0))[1]));
}

#[test]
fn a_house_that_is_kept_wet_outlasts_its_neighbour() {
    let after = |brigades| {
        let mut rig = with_brigades(street(NO_BRANDS, &[20.0]), 1);
        for _ in 0..4 {
            spray(rig.run(540.0), brigades, 3.0, 1, 60.0);
        }
        fieryness(rig.run(7200.0))
    };
    assert_eq!((after(0), after(1)), (vec![8, 8], vec![8, 4]));
}

#[test]
fn outcomes_give_the_reason_and_do_not_tell_what_burns() {
    let mut rig = with_brigades(street(NO_BRANDS, &[-45.0, 40.0, 60.0]), 1);
    let mut outcome = |building, water: Option<f64>| {
        rig.commands = vec![hose(1, building).with_numbers("water", water)];
        rig.run(60.0).outcomes.pop().unwrap()
    };
    assert_eq!(outcome(2.0, Some(500.0)), outcome(4.0, Some(500.0)));
    use OutcomeStatus::*;
    for (building, water, status, reason) in [
        (1.0, None, Refused, "not the id of a building"),
        (2.5, None, Refused, "not the id of a building"),
        (3.0, None, Refused, "cannot burn"),
        (5.0, None, Refused, "63.2 m away"),
        (2.0, Some(-1.0), Refused, "give 0 or more"),
        (2.0, Some(1e300), Partial, "a hose gives 3000.0 kg"),
        (2.0, Some(3000.0), Done, ""),
        (2.0, None, Done, ""),
        (2.0, None, Done, ""),
        (2.0, Some(3000.0), Partial, "held only 2000.0 kg"),
        (2.0, None, Refused, "the tank is empty"),
    ] {
        let outcome = outcome(building, water);
        assert!(outcome.status() == status && outcome.reason.contains(reason), "{outcome:?}");
    }
}

/// Three brigades that have each used 3,000 kg go to these places.
fn refilling(cycle_s: f64, places: [Vec2; 3]) -> Rig {
    let mut rig = with_brigades(street(&format!("cycle = '{cycle_s}s'"), &[-45.0]), 3);
    spray(&mut rig, 3, 2.0, (60.0 / cycle_s) as u32, cycle_s);
    rig.act(|out| out.write(POSITION, &places));
    rig
}

#[test]
fn a_refuge_fills_all_at_once_and_a_hydrant_one_after_another() {
    for cycle_s in [60.0, 0.5] {
        let water = |places, seconds| {
            let water = refilling(cycle_s, places).run(seconds).values("bodies", "water");
            water.into_iter().map(f64::round).collect::<Vec<_>>()
        };
        assert_eq!(water([REFUGE, REFUGE, ROAD], 60.0), [13_500.0, 13_500.0, 12_000.0]);
        assert_eq!(water([HYDRANT; 3], 600.0), [15_000.0, 13_000.0, 12_000.0]);
    }
}

#[test]
fn it_sleeps_once_all_is_cold_and_full_until_a_hose_wakes_it() {
    let mut rig = Rig::on(street(NO_BRANDS, &[-45.0]), &[ROAD], simulators![Fire]);
    let steps = rig.run(14_400.0).steps;
    assert_eq!(rig.run(600.0).steps, steps);
    spray(&mut rig, 1, 3.0, 1, 60.0);
    assert_eq!(fieryness(&rig), [8, 4]);
}

#[test]
fn gear_protects_a_brigade_inside_a_fire() {
    let mut rig = with_brigades(street(NO_BRANDS, &[]), 2);
    rig.act(|out| {
        out.write(KIND, &[FIRE_BRIGADE, POLICE]);
        out.write(POSITION, &[Vec2::ZERO; 2]);
    });
    let left = rig.run(300.0).values("bodies", "hit_points");
    assert_near(10_000.0 - left[0], 0.2 * (10_000.0 - left[1]), 1e-4);
}

#[test]
fn a_restored_run_goes_on_unchanged() {
    assert_restarts_change_nothing(|| refilling(4.0, [HYDRANT; 3]), 148.0);
}
