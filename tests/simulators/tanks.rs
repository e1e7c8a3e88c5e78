//! How tanks and pipes empty.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use glam::Vec2;
use rescuesim_air::Air;
use rescuesim_fire::Fire;
use rescuesim_gas::Gas;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage};
use rescuesim_sim_sdk::world::{World, standard::emit_spec};
use rescuesim_sim_sdk::{Emission, Output, Result, Row, Setup, Simulator, Step};
use std::f64::consts::FRAC_PI_4;

pub const CHLORINE: &str = "substance = 'chlorine', volume = 1, mass = 1000, hole = 0.01";
/// Like acrylonitrile.
const SOLVENT: &str = "substance = [{ name = 'solvent', molar_mass = 0.053, boiling_point = 350, \
    latent_heat = 615e3, liquid_density = 812.5, liquid_heat_capacity = 2050 }]";

/// Stands in for the air, and reports what it is given.
#[derive(Default)]
pub struct Funnel {
    kg: f64,
    kg_s: f64,
    puffs_kg: f64,
}

impl Funnel {
    fn new(_: Setup) -> Result<Self> {
        Ok(Self::default())
    }
}

impl Simulator for Funnel {
    fn register(&self) -> Registration {
        let schema =
            Some(Schema { contributions: vec![emit_spec(Vec::new())], ..Schema::default() });
        Registration { schema, stages: vec![Stage::Motion.into()], subscription: None }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        for it in step.contributions.iter().flat_map(Emission::all_in) {
            let (kg, lasts_s) = (f64::from(it.mass_kg), f64::from(it.duration_s));
            assert!(kg >= 0.0 && it.radius_m >= 0.0 && it.temperature_k > 0.0, "{it:?}");
            assert!(f64::from(it.start_s) + lasts_s < step.cycle_s + 1e-4, "{it:?}");
            self.kg += kg;
            self.kg_s += kg * (step.time_s + f64::from(it.start_s) + lasts_s / 2.0);
            self.puffs_kg += if lasts_s == 0.0 { kg } else { 0.0 };
            out.report("mean_time_s", self.kg_s / self.kg);
            out.report("radius_m", it.radius_m.into());
            out.report("temperature_k", it.temperature_k.into());
            out.report("liquid_fraction", it.liquid_fraction.into());
        }
        out.report("kg", self.kg);
        out.report("puffs_kg", self.puffs_kg);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

pub fn funnelled(scenario: &str, people: &[Vec2]) -> Rig {
    Rig::new(scenario, people, simulators![Funnel, Fire, Gas])
}

fn tank(keys: &str, tank: &str) -> Rig {
    let breaks = if tank.contains("breaks") { "" } else { "breaks = '0s'," };
    funnelled(&format!("{keys}\ntank = [{{ name = 't', at = [50, 0, 0], {breaks} {tank} }}]"), &[])
}

pub fn outflow(rig: &Rig) -> f64 {
    rig.values("vessels", "outflow")[0]
}

#[test]
fn an_open_tank_starts_at_the_yellow_books_rate_and_empties_by_torricellis_law() {
    // 10 m2, filled to 11.12 m.
    let keys = "substance = 'solvent', volume = 120, height = 12, mass = 90352, hole = 0.1";
    let mut rig = tank(SOLVENT, keys);
    assert_near(outflow(rig.run(1.0)), 58.43, 1e-3);
    // The rate falls evenly, so three quarters are out at half time.
    let empty_s = 2.0 * 90_350.0 / 58.43_f64;
    assert_near(
        rig.run((empty_s / 2.0 - 1.0).round()).figures["t.leaked_kg"],
        0.75 * 90_350.0,
        2e-3,
    );
    assert!(outflow(rig.run((empty_s * 0.48).round())) > 0.5);
    assert_eq!(outflow(rig.run(100.0)), 0.0);
}

#[test]
fn nitrogen_drives_a_liquid_less_hard_as_it_expands() {
    let keys = "substance = 'solvent', volume = 10, height = 0.1, mass = 6500, pressure = 900e3";
    let mut rig = tank(SOLVENT, keys);
    let rate = |pa: f64| 0.62 * FRAC_PI_4 * 0.025 * 0.025 * (2.0 * 812.5 * (pa - 101_325.0)).sqrt();
    assert_near(outflow(rig.run(1.0)), rate(900e3), 0.01);
    let room_m3 = 10.0 - rig.run(400.0).figures["t.left_kg"] / 812.5;
    assert_near(outflow(&rig), rate(900e3 * 2.0 / room_m3), 0.02);
}

#[test]
fn liquid_chlorine_flashes_into_a_cold_wide_jet_and_then_the_vapour_blows_down() {
    let mut rig = tank("", CHLORINE);
    // Its vapour is at 576 kPa, over 0.76 m of liquid.
    let speed = (2.0 * (576e3 - 101_325.0) / 1423.0 + 2.0 * 9.81 * 0.76_f64).sqrt();
    let rate = 0.62 * FRAC_PI_4 * 1e-4 * 1423.0 * speed;
    assert_near(outflow(rig.run(1.0)), rate, 0.01);
    let flashed = 953.0 * (288.15 - 239.2) / 287e3;
    assert_near(rig.figures["liquid_fraction"], 1.0 - flashed, 1e-3);
    assert_near(rig.figures["temperature_k"], 239.2, 1e-3);
    let jet_m2 = rate * flashed / 3.61 / speed;
    assert_near(rig.figures["radius_m"], (jet_m2 / FRAC_PI_4).sqrt() / 2.0, 0.01);
    // Boiling to fill the room cools it.
    assert!((0.85..0.98).contains(&(outflow(rig.run(500.0)) / rate)));
    assert!(
        (1e-4..0.1).contains(&outflow(rig.run(100.0))) && rig.figures["liquid_fraction"] == 0.0
    );
    // A m3 of the gas at the air's pressure and temperature remains.
    assert_near(rig.run(3000.0).figures["t.left_kg"], 3.0, 0.01);
    assert_near(rig.figures["kg"], 997.0, 1e-4);
}

#[test]
fn a_hole_above_the_level_lets_out_vapour_until_the_liquid_has_chilled_itself() {
    let mut rig = tank("", &format!("{}, hole_height = 1", CHLORINE.replace("0.01", "0.05")));
    let first = outflow(rig.run(1.0));
    let boiled_kg = rig.run(300.0).figures["kg"];
    let flashed = 1.0 - libm::exp(-953.0 * (288.15 - 239.2) / 287e3);
    assert_near(boiled_kg, 1000.0 * flashed + 15.0, 0.1);
    // From then on it boils as fast as the wall warms it: 10 W/(m2 K) over 5.5 m2.
    for _ in 0..3 {
        assert_near(outflow(rig.run(1.0)), 10.0 * 5.53 * 49.0 / 287e3, 0.03);
    }
    assert!(first > 100.0 * outflow(&rig));
}

#[test]
fn a_gas_blows_down_as_the_adiabatic_solution_has_it_and_ends_at_the_airs_pressure() {
    let mut rig =
        tank("", "substance = 'carbon-monoxide', volume = 50, pressure = 5e6, hole = 0.05");
    let (gas_constant, k) = (8.3145 / 0.02801, 1.4_f64);
    let full_kg = 5e6 * 50.0 / (gas_constant * 288.15);
    let choked = (k * gas_constant * 288.15).sqrt() * libm::pow(2.0 / (k + 1.0), 3.0);
    let lifetime_s = 50.0 / (0.62 * FRAC_PI_4 * 0.05 * 0.05 * choked);
    let left = libm::pow(1.0 + (k - 1.0) / 2.0 * 60.0 / lifetime_s, -2.0 / (k - 1.0));
    assert_near(rig.run(60.0).figures["t.left_kg"], full_kg * left, 0.005);
    assert_near(rig.figures["temperature_k"], 288.15 * libm::pow(left, k - 1.0), 0.02);
    assert_near(rig.run(3600.0).figures["t.left_kg"], full_kg * 101_325.0 / 5e6, 0.005);
}

#[test]
fn a_liquid_below_its_boiling_point_makes_a_pool_that_wind_and_room_dry_sooner() {
    let spill = "substance = 'hydrogen-cyanide', volume = 1, mass = 500, bursts = true";
    let pool_kg =
        |keys, more| tank(keys, &format!("{spill} {more}")).run(300.0).figures["t.pool_kg"];
    let usual = pool_kg("", "");
    assert!(pool_kg("weather.wind_speed = 8", "") < usual && usual < pool_kg("", ", bund = 10"));
    assert!((usual..499.0).contains(&pool_kg("weather.wind_speed = 0", "")));

    let mut rig = tank("", &format!("{spill}, bund = 10"));
    // Mackay and Matsugu, for a pool 3.57 m across whose vapour is at 67.9 kPa.
    let transfer =
        0.004_786 * libm::pow(3.0, 0.78) * libm::pow(3.57, -0.11) * libm::pow(0.8, -0.67);
    let evaporated_kg = rig.run(1.0).figures["kg"] - rig.figures["puffs_kg"];
    assert_near(evaporated_kg, 10.0 * transfer * 67.9e3 * 0.02703 / (8.3145 * 288.15), 0.01);
    assert!(rig.run(600.0).figures["temperature_k"] < 286.0);
    assert_near(rig.run(12.0 * 3600.0).figures["kg"], 500.0, 1e-6);
}

#[test]
fn a_cold_pool_boils_as_fast_as_the_ground_gives_it_heat() {
    let spill = "substance = 'methane', temperature = 111.7, volume = 30, mass = 10000, bund = 20";
    let mut rig = tank("weather.wind_speed = 0", &format!("{spill}, bursts = true"));
    let heat_j = 20.0 * 4281.0 * (288.15 - 111.7) * 2.0 * (100.0 / std::f64::consts::PI).sqrt();
    assert_near(rig.run(100.0).figures["kg"] - rig.figures["puffs_kg"], heat_j / 511e3, 0.02);
}

#[test]
fn a_burst_is_one_puff() {
    let mut rig = tank("cycle = '60s'", &format!("{CHLORINE}, bursts = true, breaks = '77s'"));
    assert_eq!(rig.run(180.0).figures["puffs_kg"], 1000.0);
    assert_eq!([rig.figures["mean_time_s"], rig.figures["t.left_kg"]], [77.0, 0.0]);
    assert!(rig.figures["liquid_fraction"] > 0.8);
}

#[test]
fn what_gets_out_and_when_is_the_same_in_cycles_of_any_length() {
    for contents in [
        CHLORINE,
        "substance = 'methane', volume = 2, pressure = 20e6",
        "substance = 'sulphur-dioxide', volume = 2, mass = 2000, hole = 0.05, hole_height = 0.3",
        "substance = 'phosgene', volume = 0.001, mass = 1, pressure = 7e7, hole = 5",
    ] {
        let figures = |cycle_s: f64| {
            let mut rig =
                tank(&format!("cycle = '{cycle_s}s'"), &format!("{contents}, breaks = '12.3s'"));
            ["kg", "mean_time_s", "t.left_kg"].map(|name| rig.run(420.0).figures[name])
        };
        for cycle_s in [1.0 / 24.0, 7.0, 60.0] {
            let pairs = figures(cycle_s).into_iter().zip(figures(1.0));
            pairs.zip([1e-6, 1e-3, 1e-9]).for_each(|((a, b), share)| assert_near(a, b, share));
        }
    }
}

#[test]
fn the_air_gets_all_that_leaks_and_a_restored_run_goes_on_unchanged() {
    let scenario = "cycle = '2.5s'\nfire = [{ building = 2, growth = '10s' }]\n\
        pipe = [{ substance = 'ammonia', at = [90, 0, 0], diameter = 0.01, pressure = 1e6, breaks = '3s' }]\n\
        tank = [{ substance = 'phosgene', at = [9, 0, 0], volume = 1, mass = 900, breaks = '9.4s', fire_resistance = 1e6 }]";
    let new_rig = || Rig::new(scenario, &[], simulators![Air, Fire, Gas]);
    assert_restarts_change_nothing(new_rig, 17.5);
    let figures = std::mem::take(&mut new_rig().run(70.0).figures);
    assert_near(figures["ammonia.released_kg"], figures["pipe-1.leaked_kg"], 1e-6);
    assert_near(figures["phosgene.released_kg"] + figures["tank-1.pool_kg"], 900.0, 0.001);
}
