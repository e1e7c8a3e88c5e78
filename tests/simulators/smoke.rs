//! The smoke of a house fire under the default settings.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use glam::{Vec2, vec2};
use rescuesim_air::Air;
use rescuesim_fire::Fire;
use rescuesim_gas::Gas;
use rescuesim_health::Health;
use rescuesim_sim_sdk::world::standard::POSITION;
use rescuesim_smoke::Smoke;

/// Close downwind, far downwind, and upwind.
const PEOPLE: [Vec2; 3] = [vec2(25.0, 0.0), vec2(200.0, 0.0), vec2(-80.0, 0.0)];

fn house_fire(keys: &str) -> Rig {
    let scenario = format!("{keys}\nfire = [{{ building = 2, growth = '3min' }}]");
    Rig::new(&scenario, &PEOPLE, simulators![Air, Fire, Gas, Health, Smoke])
}

#[test]
fn smoke_blinds_slows_and_harms_those_downwind() {
    let mut rig = house_fire("cycle = '5s'");
    // Jin: a sign is seen from 3 / K metres.
    let sight_m =
        |rig: &Rig, x| 3.0 / (rig.level("soot", [x, 0.0, 1.5]) * rig.layer("soot").spec.extinction);
    assert!(sight_m(rig.run(90.0), 25.0) < 15.0);
    assert!(sight_m(rig.run(510.0), 25.0) < 3.0 && sight_m(&rig, 100.0) < 30.0);
    let hit_points = rig.values("bodies", "hit_points");
    assert!(hit_points[0] < 8000.0 && hit_points[0] < hit_points[1] && hit_points[2] == 10_000.0);
    let in_smoke = rig.speed_factor_in_haze(1);
    assert!(in_smoke < 0.8 && rig.speed_factor_in_haze(3) == 1.0);

    rig.act(|out| out.write(POSITION, &[PEOPLE[2]; 3]));
    assert!(rig.run(5.0).speed_factor_in_haze(1) > in_smoke);
    assert_eq!(rig.values("bodies", "hit_points"), hit_points);
}

#[test]
fn soot_and_carbon_monoxide_follow_the_heat_that_a_fire_releases() {
    let mut rig = house_fire("cycle = '10s'");
    for stretch_s in [120.0, 480.0] {
        let burnt_kg = rig.run(stretch_s).figures["fire.heat_released_j"] / 17.7e6;
        assert_near(rig.figures["soot.released_kg"], 0.04 * burnt_kg, 0.001);
        assert_near(rig.figures["carbon-monoxide.released_kg"], 0.04 * burnt_kg, 0.001);
    }
}

#[test]
fn released_soot_slows_and_gives_a_dose_without_any_fire() {
    let scenario =
        "release = [{ substance = 'soot', at = [0, 0, 1], rate = 0.02, start = '1min' }]";
    let mut rig = Rig::new(scenario, &PEOPLE, simulators![Air, Gas, Health, Smoke]);
    let doses = rig.run(240.0).values("bodies", "smoke_dose");
    assert!(doses[0] > doses[1] && doses[1] > 0.0 && doses[2] == 0.0, "{doses:?}");
    assert!(rig.speed_factor_in_haze(1) < 0.95 && rig.values("bodies", "hit_points")[0] < 10_000.0);
}

#[test]
fn a_burning_building_is_worse_inside_than_anywhere_round_it() {
    let people = [0.0, 9.0, 15.0, 25.0, -9.0].map(|x| vec2(x, 0.0));
    let scenario = "cycle = '5s'\ngroup = [{ count = 1 }]\nfire = [{ building = 2 }]";
    let mut rig = Rig::new(scenario, &people, simulators![Air, Fire, Smoke]);
    let doses = rig.run(240.0).values("bodies", "smoke_dose");
    assert!(doses[1..].iter().all(|&outside| outside < doses[0]), "{doses:?}");
}

#[test]
fn a_dose_ignores_the_cell_which_grows_with_the_map() {
    let doses = |cell_m: f64| {
        let keys = format!("cycle = '60s'\ngroup = [{{ count = 1 }}]\nair.cell = {cell_m}");
        house_fire(&keys).run(300.0).values("bodies", "smoke_dose")
    };
    let usual = doses(4.0);
    assert!(usual[0] > 0.0 && usual[2] == 0.0);
    assert_eq!([doses(1.0), doses(20.0)], [usual.clone(), usual]);
}

#[test]
fn most_smoke_rises_and_less_far_in_a_strong_wind() {
    let share_above_50_m = |keys| {
        let mut rig = house_fire(keys);
        rig.run(420.0);
        let across = |z: i32| {
            let levels =
                (-100..100).map(|y| rig.level("soot", [100.0, f64::from(2 * y), z.into()]));
            // What passes, in the logarithmic wind of a town.
            levels.sum::<f64>() * libm::log(z.max(5).into())
        };
        (50..300).map(across).sum::<f64>() / (0..300).map(across).sum::<f64>()
    };
    assert!(share_above_50_m("cycle = '60s'") > 0.7);
    assert!(share_above_50_m("cycle = '60s'\nweather.wind_speed = 20") < 0.3);
}

#[test]
fn the_dose_is_the_same_in_long_and_short_cycles() {
    let doses = |keys| house_fire(keys).run(420.0).values("bodies", "smoke_dose");
    let (short, long) = (doses("cycle = '1s'"), doses("cycle = '60s'"));
    assert_near(long[0], short[0], 0.01);
    assert_near(long[1], short[1], 0.01);
}

#[test]
fn carbon_monoxide_is_counted_once_if_it_also_leaks() {
    let leak =
        "release = [{ substance = 'carbon-monoxide', at = [900, 0, 1], mass = 1, start = '1h' }]";
    let mut rig = house_fire(&format!("cycle = '60s'\n{leak}"));
    let dose = |rig: &Rig| rig.values("bodies", "smoke_dose")[0];
    let before = dose(rig.run(300.0));
    assert_near(dose(rig.run(60.0)) - before, rig.level("soot", [25.0, 0.0, 1.5]) / 3000.0, 1e-4);
    assert!(rig.values("bodies", "toxic_load.carbon-monoxide")[0] > 0.0);
    assert!(dose(house_fire("cycle = '60s'").run(360.0)) > 1.05 * dose(&rig));
}

#[test]
fn a_restored_run_goes_on_unchanged() {
    assert_restarts_change_nothing(|| house_fire("cycle = '5s'"), 50.0);
}
