//! Houses of 384 m2 of floor burn down, and set fire to each other.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing, setup};
use glam::{DVec2, Vec2, dvec2, vec2};
use rescuesim_fire::Fire;
use rescuesim_health::Health;
use rescuesim_sim_sdk::Setup;
use rescuesim_sim_sdk::geometry::{Area, AreaId, Facility, Material, Polygon};
use rescuesim_sim_sdk::world::standard::{BROKENNESS, FIERYNESS};

/// House 2 burns at the origin. Its like stand at these x, with the ids from 3.
pub fn street(keys: &str, xs: &[f64]) -> Setup {
    town(keys, xs.iter().map(|&x| dvec2(x, 0.0)))
}

fn town(keys: &str, places: impl Iterator<Item = DVec2>) -> Setup {
    let mut setup = setup(&format!("{keys}\nfire = [{{ building = 2 }}]"));
    for (id, place) in (3..).zip(places) {
        let shape = Polygon::rectangle(place - dvec2(8.0, 6.0), place + dvec2(8.0, 6.0));
        setup.map.areas.push(Area { id: AreaId(id), shape, ..setup.map.areas[1].clone() });
    }
    setup
}

/// Only heat spreads the fire.
pub const NO_BRANDS: &str = "cycle = '60s'\nburning.firebrands = 0";

pub fn fieryness(rig: &Rig) -> Vec<u8> {
    rig.world.column(FIERYNESS).unwrap().to_vec()
}

fn burn(setup: Setup) -> Rig {
    Rig::on(setup, &[], simulators![Fire])
}

/// The minute in which each building catches fire, within three hours.
fn ignitions(mut rig: Rig) -> Vec<Option<u32>> {
    let mut minutes = vec![None; fieryness(&rig).len()];
    for minute in 0..180 {
        for (first, code) in minutes.iter_mut().zip(fieryness(&rig)) {
            *first = first.or((code > 0).then_some(minute));
        }
        rig.run(60.0);
    }
    minutes
}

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
        let steps = rig.run(7200.0).steps;
        assert_eq!(rig.run(600.0).steps, steps);
    }
}

#[test]
fn heat_grows_with_the_square_of_time_to_a_peak_that_follows_the_floor_area() {
    let mut rig = fire(0.1, "growth = '185s'", &[]);
    let mut heat_after = |seconds| rig.run(seconds).values("buildings", "heat_release")[0];
    assert_near(heat_after(92.5), 384.0 * 250e3 / 4.0, 1e-6);
    assert_near(heat_after(100.0), 384.0 * 250e3, 1e-6);
}

#[test]
fn only_those_inside_are_burnt_whatever_the_cycle() {
    let hit_points = |cycle_s| {
        fire(cycle_s, "growth = '3min'", &[vec2(7.0, 5.0), vec2(9.0, 0.0)])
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

#[test]
fn fieryness_goes_through_the_thirds_of_the_fuel() {
    let mut rig = burn(street(NO_BRANDS, &[]));
    let mut codes: Vec<u8> = (0..70).map(|_| fieryness(rig.run(60.0))[0]).collect();
    codes.dedup();
    assert_eq!(codes, [1, 2, 3, 8]);
}

#[test]
fn fire_crosses_a_lane_both_ways_and_a_street_only_downwind() {
    let caught = |keys: &str, gap_m: f64| {
        let setup = street(&format!("{NO_BRANDS}\n{keys}"), &[-16.0 - gap_m, 16.0 + gap_m]);
        let minutes = ignitions(burn(setup));
        (minutes[1], minutes[2])
    };
    let (west, east) = caught("", 2.0);
    assert!((5..20).contains(&east.unwrap()) && east < west, "{west:?} {east:?}");
    assert!(matches!(caught("weather.wind_speed = 6", 8.0), (None, Some(_))));
    assert_eq!(caught("weather.wind_speed = 0", 8.0), (None, None));
    assert_eq!(caught("weather.wind_speed = 6", 30.0), (None, None));
    let turn = "weather = { wind_speed = 6, change = [{ time = '4min', wind_from = 90 }] }";
    assert!(matches!(caught(turn, 8.0), (Some(_), None)));
}

#[test]
fn a_building_in_between_shields_as_far_as_it_is_high() {
    let rise_behind = |height: Option<f64>| {
        let mut setup = street(NO_BRANDS, &[36.0, 18.0]);
        let screen = setup.map.areas.pop().unwrap();
        setup.map.areas.extend(height.map(|height| Area { height, refuge: true, ..screen }));
        burn(setup).run(1800.0).values("buildings", "temperature")[1]
    };
    let [open, low, high] = [None, Some(3.5), Some(12.0)].map(rise_behind);
    assert!(open > low && low > 10.0 && high == 0.0, "{open} {low} {high}");
}

#[test]
fn concrete_holds_out_unless_it_is_broken() {
    let catches = |material, brokenness| {
        let mut setup = street(NO_BRANDS, &[21.0]);
        setup.map.areas[2].material = material;
        let mut rig = burn(setup);
        rig.act(|out| out.write(BROKENNESS, &[0, brokenness]));
        ignitions(rig)[1].is_some()
    };
    assert!(catches(Material::Wood, 0) && !catches(Material::Concrete, 0));
    assert!(catches(Material::Concrete, 100));
}

#[test]
fn firebrands_start_fires_far_downwind_only() {
    let keys = "cycle = '60s'\nweather.wind_speed = 8\nburning.firebrands = 0.1";
    let mut setup = street(keys, &[0.0; 2]);
    for (hall, x) in setup.map.areas[2..].iter_mut().zip([-160.0, 60.0]) {
        hall.shape = Polygon::rectangle(dvec2(x, -50.0), dvec2(x + 100.0, 50.0));
    }
    let minutes = ignitions(burn(setup));
    assert!(minutes[1].is_none() && minutes[2].is_some(), "{minutes:?}");
}

#[test]
fn gas_stations_explode_in_a_chain_which_spares_refuges_and_centres() {
    let mut setup = street(NO_BRANDS, &[55.0, 110.0, 170.0, -16.0, -40.0]);
    setup.map.areas[1..3].iter_mut().for_each(|area| area.facility = Some(Facility::GasStation));
    setup.map.areas[5].refuge = true;
    setup.map.areas[6].facility = Some(Facility::Centre);
    let mut rig = burn(setup);
    assert_eq!(fieryness(&rig), [1, 1, 1, 0, 0, 0]);
    assert_eq!(fieryness(rig.run(7200.0)), [8, 8, 8, 0, 0, 0]);
    let figures = ["fire.explosions", "fire.ignited_buildings"].map(|name| rig.figures[name]);
    assert_eq!(figures, [2.0, 3.0]);
}

#[test]
fn fires_break_out_at_random_at_the_given_rate() {
    let keys = format!("{NO_BRANDS}\nburning.ignitions = 0.1");
    let apart = (1..=10_000).map(|house| dvec2(100.0 * f64::from(house), 0.0));
    let ignited = burn(town(&keys, apart)).run(1800.0).figures["fire.ignited_buildings"];
    assert!((ignited - 180.0).abs() < 3.0 * 180.0_f64.sqrt(), "{ignited}");
}

fn block(cycle_s: f64) -> Rig {
    let keys =
        format!("cycle = '{cycle_s}s'\nburning = {{ ignitions = 0.001, firebrands = 0.01 }}");
    let place = |house: i32| dvec2(20.0 * f64::from(house % 6), 15.0 * f64::from(house / 6));
    burn(town(&keys, (1..24).map(place)))
}

#[test]
fn the_spread_is_exactly_the_same_in_any_cycle() {
    let state = |cycle_s| {
        let mut rig = block(cycle_s);
        rig.run(2100.0);
        (fieryness(&rig), ["burnt", "temperature"].map(|name| rig.values("buildings", name)))
    };
    let long = state(60.0);
    assert!((5..24).contains(&long.0.iter().filter(|&&code| code > 0).count()), "{:?}", long.0);
    assert_eq!(state(7.0), long);
    assert_eq!(state(0.04), long);
}

#[test]
fn a_restored_run_goes_on_unchanged() {
    assert_restarts_change_nothing(|| block(7.0), 700.0);
}
