//! Toxic loads, with the air to carry the gas and health to count the dead.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use glam::{Vec2, vec2};
use rescuesim_air::Air;
use rescuesim_gas::Gas;
use rescuesim_health::Health;
use rescuesim_sim_sdk::proto::{LayerSpec, Registration, Schema, Stage};
use rescuesim_sim_sdk::settings::Weather;
use rescuesim_sim_sdk::world::{TileKey, World};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step};

const LOAD: &str = "toxic_load.chlorine";

/// Stands in for the air: round the origin each released gas stays at its `rate`, read as ppm.
struct Chamber(Vec<(String, f32)>);

impl Chamber {
    fn new(Setup { settings, .. }: Setup) -> Result<Self> {
        let levels = settings.releases.iter().map(|release| {
            let molar_mass = settings.gas(&release.substance).unwrap().molar_mass;
            let mg_m3 = release.rate.unwrap() * settings.weather.gas_density(molar_mass);
            (release.substance.clone(), mg_m3 as f32)
        });
        Ok(Self(levels.collect()))
    }
}

impl Simulator for Chamber {
    fn register(&self) -> Registration {
        let flat = LayerSpec { cell_m: 1.0, heights_m: vec![1.5], ..LayerSpec::default() };
        let layers =
            self.0.iter().map(|(name, _)| LayerSpec { name: name.clone(), ..flat.clone() });
        let schema = Some(Schema { layers: layers.collect(), ..Schema::default() });
        Registration { schema, stages: vec![Stage::Motion.into()], subscription: None }
    }

    fn step(&mut self, _: &Step, out: &mut Output) -> Result<()> {
        for (name, level) in &self.0 {
            out.write_tiles(name, [(TileKey { x: 0, y: 0, z: 0 }, Some(&[[*level; 16]; 16]))]);
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

fn chamber(keys: &str, people: usize, gases: &[(&str, f64)]) -> Rig {
    let release = |(name, ppm): &(&str, f64)| {
        format!("{{ substance = '{name}', rate = {ppm}, at = [0, 0, 0] }},")
    };
    let scenario = format!("{keys}\nrelease = [{}]", gases.iter().map(release).collect::<String>());
    Rig::new(&scenario, &vec![Vec2::splat(8.0); people], simulators![Chamber, Gas, Health])
}

fn outdoors(cycle_s: f64, release: &str, people: &[Vec2]) -> Rig {
    let scenario = format!(
        "cycle = '{cycle_s}s'\ngroup = [{{ count = 1 }}]\n\
         release = [{{ substance = 'chlorine', at = [0, 0, 1], {release} }}]"
    );
    Rig::new(&scenario, people, simulators![Air, Gas, Health])
}

#[test]
fn the_share_who_die_follows_the_probit() {
    // Chlorine kills half at 433 ppm for 10 min or 250 ppm for 30 min. The probit falls by 1, to
    // 15.9 %, when the load is e^(1 / 0.92) times less.
    for (ppm, minutes, share) in [(433.0, 10.0, 0.5), (250.0, 30.0, 0.5), (251.5, 10.0, 0.159)] {
        let mut rig = chamber("cycle = '60s'", 10_000, &[("chlorine", ppm)]);
        let dead = rig.run(60.0 * minutes).figures["chlorine.deaths"] / 10_000.0;
        assert!((dead - share).abs() < 0.015, "{dead} for {share}");
    }
}

#[test]
fn harm_and_slowing_grow_with_the_load_and_tolerance_follows_the_seed() {
    let mut rig = chamber("", 1, &[("chlorine", 100.0)]);
    let lost = |rig: &Rig| 10_000.0 - rig.values("bodies", "hit_points")[0];
    let (early, early_factor) = (lost(rig.run(60.0)), rig.speed_factor(1));
    assert_near(lost(rig.run(180.0)), 4.0 * early, 1e-4);
    assert_near(rig.values("bodies", LOAD)[0], 100.0 * 100.0 * 4.0, 1e-4);
    assert!(rig.speed_factor(1) < early_factor && early_factor < 1.0);
    assert!(rig.slows_sent < 30, "{} factors in 240 cycles", rig.slows_sent);
    assert_ne!(lost(chamber("seed = 2", 1, &[("chlorine", 100.0)]).run(60.0)), early);
}

#[test]
fn gases_add_as_shares_of_their_own_limits() {
    let gases = [("chlorine", 80.0), ("phosgene", 5.0), ("methane", 900.0)];
    let lost =
        |gases: &[_]| 10_000.0 - chamber("", 1, gases).run(300.0).values("bodies", "hit_points")[0];
    assert_near(lost(&gases), lost(&gases[..1]) + lost(&gases[1..2]), 1e-4);
    assert_eq!(lost(&gases[2..]), 0.0);
}

#[test]
fn linear_damage_is_level_times_toxicity_and_adds_up_over_gases_and_time() {
    let keys = "gas.damage = 'linear'\nsubstance = [{ name = 'ammonia', toxicity = 0.5 }, \
        { name = 'own', molar_mass = 0.05, toxicity = 3, probit = { a = -9, b = 1, n = 2 } }]";
    for cycle in ["1s", "60s"] {
        let keys = format!("cycle = '{cycle}'\n{keys}");
        let mut rig = chamber(&keys, 20, &[("ammonia", 200.0), ("own", 10.0)]);
        for left in rig.run(300.0).values("bodies", "hit_points") {
            assert_near(10_000.0 - left, 5.0 * (200.0 * 0.5 + 10.0 * 3.0), 1e-3);
        }
    }
}

#[test]
fn by_default_linear_damage_kills_everybody_at_the_level_and_time_that_kill_half() {
    let mut rig = chamber("cycle = '30s'\ngas.damage = 'linear'", 50, &[("chlorine", 251.0)]);
    assert!(!rig.run(29.5 * 60.0).values("bodies", "hit_points").contains(&0.0));
    assert_eq!(rig.run(30.0).figures["chlorine.deaths"], 50.0);
}

#[test]
fn an_own_gas_may_have_droplets_and_a_toxicity_and_nothing_else() {
    let scenario = "group = [{ count = 1 }]\nsubstance = [{ name = 'own', molar_mass = 0.05, toxicity = 1 }]\n\
        release = [{ substance = 'own', at = [0, 0, 1], rate = 0.01, liquid_fraction = 0.7 }]";
    let mut rig = Rig::new(scenario, &[vec2(40.0, 0.0)], simulators![Air, Gas, Health]);
    let load = rig.run(120.0).values("bodies", "toxic_load.own")[0];
    assert_near(10_000.0 - rig.values("bodies", "hit_points")[0], load, 0.01);
}

#[test]
fn a_passing_puff_gives_the_same_load_in_long_and_short_cycles() {
    let people = [vec2(100.0, 0.0), vec2(300.0, 8.0), vec2(-50.0, 0.0), vec2(100.0, 150.0)];
    let loads = |cycle_s| {
        outdoors(cycle_s, "mass = 2, start = '7.7s'", &people).run(240.0).values("bodies", LOAD)
    };
    let (short, long) = (loads(1.0), loads(60.0));
    assert_near(long[0], short[0], 0.08);
    assert_near(long[1], short[1], 0.02);
    assert_eq!([&short[2..], &long[2..]], [[0.0; 2]; 2]);
}

/// People's loads after a while, each with the load that a sensor at their nose implies.
fn loads_and_sensed(keys: &str, release: &str, people: &[Vec2]) -> Vec<(f64, f64)> {
    let sensor = |at: &Vec2| format!("{{ name = '{at}', at = [{}, {}, 1.5] }},", at.x, at.y);
    let scenario = format!(
        "{keys}\ngroup = [{{ count = 1 }}]\nsensor = [{}]\n\
         release = [{{ substance = 'chlorine', {release} }}]",
        people.iter().map(sensor).collect::<String>()
    );
    let mg_m3_per_ppm = Weather::default().gas_density(0.07091);
    let mut rig = Rig::new(&scenario, people, simulators![Air, Gas, Health]);
    let mut sensed = vec![0.0; people.len()];
    for _ in 0..240 {
        for (load, mg_m3) in sensed.iter_mut().zip(rig.run(1.0).values("sensors", "chlorine")) {
            *load += (mg_m3 / mg_m3_per_ppm) * (mg_m3 / mg_m3_per_ppm) / 60.0;
        }
    }
    rig.values("bodies", LOAD).into_iter().zip(sensed).collect()
}

#[test]
fn loads_are_those_that_sensors_imply_from_a_metre_off_the_source() {
    // On the axis and beside it, too faint to kill.
    for (release, y) in
        [("rate = 0.0001, at = [0, 0, 1.5]", 0.0), ("mass = 0.002, at = [0, 3, 1.5]", 3.0)]
    {
        let people = [1.0, 3.0, 10.0, 30.0].map(|x| [vec2(x, y), vec2(x, y + 0.08 * x)]);
        for (load, sensed) in loads_and_sensed("", release, people.as_flattened()) {
            assert_near(load, sensed, 0.1);
        }
    }
}

#[test]
fn loads_ignore_the_cell_which_grows_with_the_map_and_clean_air_gives_none() {
    // Upwind, beside the plume, three sigmas off its axis, two sigmas off, and on it.
    let people = [(-5.0, 0.0), (10.0, 15.0), (50.0, 12.0), (150.0, 24.0), (300.0, 0.0)];
    let people = people.map(Vec2::from);
    let on = |keys| {
        let keys = format!("{keys}\nsubstance = [{{ name = 'chlorine', neutral = true }}]");
        loads_and_sensed(&keys, "rate = 1, at = [0, 0, 1]", &people)
    };
    let usual = on("");
    assert_eq!(usual[..2], [(0.0, 0.0); 2]);
    assert_near(usual[2].0, usual[2].1, 0.2);
    usual[3..].iter().for_each(|&(load, sensed)| assert_near(load, sensed, 0.1));
    assert_eq!(on("air.cell = 20"), usual);
}

#[test]
fn a_leak_gives_the_same_load_in_long_and_short_cycles_as_it_starts_turns_and_stops() {
    let people = [vec2(15.0, 0.0), vec2(40.0, 4.0), vec2(120.0, 20.0)];
    let loads = |cycle_s: f64| {
        let scenario = format!(
            "cycle = '{cycle_s}s'\ngroup = [{{ count = 1 }}]\n\
             weather.change = [{{ time = '190s', wind_from = 270 }}, {{ time = '200s', wind_from = 255 }}]\n\
             [[release]]\nsubstance = 'chlorine'\nat = [0, 0, 1]\nrate = 0.001\nstart = '50s'\nduration = '5min'"
        );
        Rig::new(&scenario, &people, simulators![Air, Gas, Health])
            .run(480.0)
            .values("bodies", LOAD)
    };
    loads(60.0)
        .into_iter()
        .zip(loads(1.0))
        .for_each(|(long, short)| assert_near(long, short, 0.03));
}

#[test]
fn releases_are_exact_wherever_they_fall_in_a_cycle_and_gas_sleeps_until_then() {
    for cycle_s in [0.1, 7.0, 60.0] {
        for (release, kg) in [
            ("mass = 3, start = '420s'", 3.0),
            ("rate = 2, start = '419.95s', duration = '0.33s'", 0.66),
        ] {
            let mut rig = outdoors(cycle_s, release, &[Vec2::ONE]);
            assert!(rig.run(300.0).steps <= 4);
            assert_near(rig.run(180.0).figures["chlorine.released_kg"], kg, 1e-6);
        }
    }
}

#[test]
fn a_restored_run_goes_on_unchanged() {
    let people: Vec<_> = (1..40_u8).map(|index| vec2(5.0 * f32::from(index), 1.0)).collect();
    assert_restarts_change_nothing(|| outdoors(5.0, "rate = 0.5", &people), 30.0);
}
