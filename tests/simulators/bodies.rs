//! Who is spared: things, divers, and people high above a cloud.

use crate::rig::{self, Rig, assert_near};
use crate::street::*;
use glam::{Vec2, vec2};
use rescuesim_air::Air;
use rescuesim_fire::Fire;
use rescuesim_gas::Gas;
use rescuesim_health::Health;
use rescuesim_sim_sdk::geometry::{Area, AreaKind};
use rescuesim_sim_sdk::proto::Command;
use rescuesim_sim_sdk::world::{Id, standard::*};
use rescuesim_smoke::Smoke;

const LEAK: &str = "group = [{ count = 1 }]
    release = [{ substance = 'chlorine', at = [0, 0, 1], rate = 0.05 }]\n";

#[test]
fn things_take_no_dose_and_no_harm() {
    let scenario = format!("cycle = '10s'\n{LEAK}fire = [{{ building = 2, growth = '10s' }}]");
    let mut rig =
        Rig::new(&scenario, &[vec2(6.0, 0.0); 4], simulators![Air, Fire, Gas, Health, Smoke]);
    rig.act(|out| {
        out.write(KIND, &[CIVILIAN, OBJECT, VEHICLE, ANIMAL]);
        out.harm("falling", &[(Id(2), 500.0)]);
        out.wound("collapse", &[(Id(3), 500.0)]);
        out.bury(&[(Id(4), 5.0)]);
    });
    rig.run(120.0);
    for column in ["toxic_load.chlorine", "smoke_dose", "hit_points"] {
        let (values, unhurt) =
            (rig.values(BODIES, column), if column == "hit_points" { 1e4 } else { 0.0 });
        assert!(values[0] != unhurt && values[1..] == [unhurt; 3], "{column}: {values:?}");
    }
    assert_eq!([2, 3, 4].map(|thing| rig.speed_factor(thing)), [1.0; 3]);
    assert_eq!([rig.figures["gas.exposed_people"], rig.figures["smoke.exposed_people"]], [1.0; 2]);
}

#[test]
fn a_quake_buries_people_on_every_floor_and_no_furniture() {
    let mut setup = setup(&ruin(1.0));
    let upstairs = |id, bounds| Area { level: 1, floor_z: 3.0, ..area(id, AreaKind::Room, bounds) };
    setup
        .map
        .areas
        .extend([upstairs(6, [10.0, 10.0, 15.0, 20.0]), upstairs(7, [30.0, 10.0, 40.0, 20.0])]);
    let stair = area(8, AreaKind::Stair, [24.0, 12.0, 28.0, 14.0]);
    setup.map.areas[3].shape.rings.push(stair.shape.rings[0].clone());
    setup.map.areas.push(stair);
    let (above, next_door) = (vec2(12.0, 15.0), vec2(35.0, 15.0));
    let bodies = [
        (CIVILIAN, above),
        (CIVILIAN, next_door),
        (OBJECT, IN_HOUSE),
        (AMBULANCE, ON_ROAD),
        (VEHICLE, ON_ROAD),
        (CIVILIAN, vec2(26.0, 13.0)),
    ];
    setup.settings.quakes[0].start.0 = 2.0;
    let mut rig = peopled(setup, &bodies);
    assert_eq!(rig.run(4.0).values(BODIES, "buriedness"), [60.0, 0.0, 0.0, 0.0, 0.0, 60.0]);
    let load = Command::new(LOAD).with_numbers("body", [5.0]);
    assert_refused(&rig.order(&[(4, &load)]), &["not a civilian"]);
}

#[test]
fn a_load_is_that_of_the_air_at_ones_own_height_and_divers_take_none() {
    let sensors =
        [1.5, 4.5, 7.5].map(|z| format!("{{ name = 'at{}', at = [40, 0, {z}] }}", z as u8));
    let mut setup = rig::setup(&format!("{LEAK}sensor = [{}]", sensors.join(", ")));
    let around = [35.0, -5.0, 45.0, 5.0];
    let floor = |level: i32| Area {
        level,
        floor_z: 3.0 * f64::from(level),
        ..area((level + 3) as u32, AreaKind::Room, around)
    };
    setup.map.areas.extend([floor(-1), area(3, AreaKind::Water, around)]);
    setup.map.areas.extend((1..30).map(floor));
    let mut rig = Rig::on(setup, &[Vec2::X * 40.0; 5], simulators![Air, Gas]);
    rig.act(|out| {
        out.write(AREA, &[1, 4, 5, 2, 3]);
        out.write(Z, &[0.0, 3.0, 6.0, -3.0, -1.0]);
    });
    let loads = rig.run(300.0).values(BODIES, "toxic_load.chlorine");
    let levels = rig.values(SENSORS, "chlorine");
    assert!(levels[1] < 0.5 * levels[0], "{levels:?}");
    assert_near((loads[1] / loads[0]).sqrt(), levels[1] / levels[0], 0.05);
    assert!(loads[2] < loads[1]);
    assert_eq!([loads[3], loads[4]], [loads[0], 0.0]);
}
