//! Who sees which bodies, areas, obstacles and refuges.

use crate::perception::{add_mist, perceived};
use crate::support::*;
use glam::vec2;
use rescuesim_geometry::{Area, AreaId, AreaKind};
use rescuesim_proto::*;
use rescuesim_settings::Settings;
use rescuesim_world::Id;
use rescuesim_world::standard::*;

const REFUGE: u32 = 3;
const BACK_ROAD: u32 = 4;
const YARD: u32 = 5;

/// Beside the house a refuge whose front is a door, behind them a road, and further on a walled yard.
fn block(bodies: &[Body]) -> Rig {
    let mut refuge = area(REFUGE, AreaKind::Building, [10.0, 10.0], [40.0, 20.0]);
    refuge.neighbours[0] = Some(AreaId(ROAD));
    let others = [
        Area { refuge: true, ..refuge },
        area(BACK_ROAD, AreaKind::Road, [0.0, 20.5], [20.0, 60.0]),
        area(YARD, AreaKind::Ground, [60.0, 12.0], [100.0, 100.0]),
    ];
    Rig::of(&Settings::default(), [street(), others.into()].concat(), bodies)
}

/// Squares of 2 m, numbered from 1, each given by its area and its south-west corner.
pub fn add_rubble(rig: &mut Rig, heaps: &'static [(u32, f32, f32)]) {
    let schema = Schema {
        tables: vec![TableSpec::new(OBSTACLES)],
        ..columns(vec![OUTLINE.spec(), OBSTACLE_AREA.spec()])
    };
    let rubble = simulator(owning(Stage::Sources, schema), move |_, out| {
        let ids = Vec::from_iter((1..=heaps.len() as u32).map(Id));
        let square = |&(_, x, y): &(u32, f32, f32)| {
            [vec2(x, y), vec2(x + 2.0, y), vec2(x + 2.0, y + 2.0), vec2(x, y + 2.0)]
        };
        let outlines = Vec::from_iter(heaps.iter().map(square));
        out.change_rows(OBSTACLES, &[], &ids);
        out.write_rows(OBSTACLE_AREA, ids.iter().copied().zip(heaps.iter().map(|heap| heap.0)));
        out.write_lists(OUTLINE, ids.iter().copied().zip(outlines.iter().map(|all| &all[..])));
        out.sleep_until(f64::INFINITY);
    });
    rig.add("heaps", rubble);
}

/// For each agent.
pub fn seen(perception: &Perception, table: &str) -> Vec<Vec<u32>> {
    let sighting = perception.seen.iter().find(|sighting| sighting.table == table).unwrap();
    by_agent(&sighting.counts, &sighting.ids)
}

#[test]
fn an_area_is_seen_by_a_side_that_no_wall_hides() {
    let [outside, inside] = [5.0, 15.0].map(|y| Body::agent(POLICE, 5.0, y));
    let told = perceived(block(&[outside, inside.inside(HOUSE)]));
    assert_eq!(seen(&told, AREAS), [&[ROAD, HOUSE, REFUGE][..], &[HOUSE]]);
    assert_eq!(seen(&told, BUILDINGS), [&[HOUSE, REFUGE][..], &[HOUSE]]);
}

#[test]
fn all_obstacles_of_a_road_in_view_are_seen_and_elsewhere_those_in_sight() {
    let in_the_yard = Body::agent(POLICE, 80.0, 40.0).inside(YARD);
    let mut rig = block(&[Body::agent(POLICE, 5.0, 5.0), in_the_yard]);
    let heaps =
        &[(ROAD, 80.0, 5.0), (BACK_ROAD, 5.0, 22.0), (YARD, 80.0, 69.0), (YARD, 80.0, 71.0)];
    add_rubble(&mut rig, heaps);
    assert_eq!(seen(&perceived(rig), OBSTACLES), [[1], [3]]);
}

#[test]
fn a_refuge_and_those_in_it_are_seen_from_inside_and_its_beds_by_an_ambulance_centre() {
    let in_the_house = |kind| Body::agent(kind, 5.0, 15.0).inside(HOUSE);
    let mut rig = block(&[
        Body::agent(AMBULANCE, 20.0, 15.0).inside(REFUGE),
        Body::agent(AMBULANCE, 20.0, 5.0),
        Body::agent(DRONE, 20.0, 15.0).inside(REFUGE),
        in_the_house(AMBULANCE_CENTRE),
        in_the_house(FIRE_STATION),
        Body { status: EVACUATED, ..Body::civilian(21.0, 15.0).inside(REFUGE) },
    ]);
    let schema =
        Schema { tables: vec![TableSpec::new(REFUGES)], ..columns(vec![OCCUPIED_BEDS.spec()]) };
    let beds = simulator(owning(Stage::Health, schema), |_, out| {
        out.change_rows(REFUGES, &[], &[Id(REFUGE)]);
        out.sleep_until(f64::INFINITY);
    });
    rig.add("beds", beds);
    let told = perceived(rig);
    assert_eq!(seen(&told, REFUGES), [&[REFUGE][..], &[], &[], &[REFUGE], &[]]);
    assert_eq!(seen(&told, BODIES), [&[2, 6][..], &[1, 3], &[2], &[], &[]]);
}

#[test]
fn the_dead_see_nothing_and_nobody_sees_those_who_have_left_or_are_yet_to_come() {
    let civilian = |status| Body { status, ..Body::civilian(7.0, 5.0) };
    let [alive, dead] = [5.0, 6.0].map(|x| Body::agent(POLICE, x, 5.0));
    let mut rig = block(&[alive, dead, civilian(WAITING), civilian(EVACUATED), civilian(CARRIED)]);
    rig.set(HIT_POINTS, &[1.0, 0.0, 1.0, 1.0, 1.0]);
    rig.set(WATER, &[1.0; 5]);
    rig.set(CALL, &[0; 5]);
    let told = perceived(rig);
    assert_eq!(seen(&told, BODIES), [&[2, 5][..], &[]]);
    assert!(seen(&told, AREAS)[1].is_empty());
    let has =
        |sighting: &Sighting| [WATER.name, CALL.name].map(|c| sighting.columns.contains_key(c));
    assert_eq!([has(told.own.as_ref().unwrap()), has(&told.seen[0])], [[true, false], [false; 2]]);
}

fn drone_over_the_block() -> Rig {
    let mut rig = block(&[
        Body::agent(DRONE, 61.0, 13.0).inside(YARD),
        Body::civilian(15.0, 30.0).inside(BACK_ROAD),
        Body::civilian(60.0, 5.0),
        Body::civilian(39.0, 10.5).inside(REFUGE),
        Body::civilian(61.0, 73.5).inside(YARD),
    ]);
    add_rubble(&mut rig, &[(YARD, 60.5, 12.5), (BACK_ROAD, 15.0, 35.0)]);
    rig
}

#[test]
fn a_drone_sees_over_walls_as_far_as_its_own_range_but_not_under_a_roof() {
    let told = perceived(drone_over_the_block());
    assert_eq!(seen(&told, BODIES), [[2, 3]]);
    assert_eq!(seen(&told, AREAS), [[ROAD, HOUSE, REFUGE, BACK_ROAD, YARD]]);
    assert_eq!(seen(&told, OBSTACLES), [[1, 2]]);
}

#[test]
fn a_vessel_is_seen_where_it_or_its_valve_is_in_sight_and_by_a_drone_under_no_roof() {
    let mut rig = block(&[
        Body::agent(POLICE, 5.0, 5.0),
        Body::agent(POLICE, 5.0, 15.0).inside(HOUSE),
        Body::agent(DRONE, 20.0, 9.0),
    ]);
    let schema = Schema { tables: vec![TableSpec::new(VESSELS)], ..columns(vessel_columns()) };
    let vessels = simulator(owning(Stage::Sources, schema), |_, out| {
        let [near, indoors, far] = [vec2(20.0, 5.0), vec2(5.0, 12.0), vec2(60.0, 5.0)];
        out.change_rows(VESSELS, &[], &[1, 2, 3, 4].map(Id));
        out.write(VESSEL_POSITION, &[near, indoors, far, far]);
        out.write(VALVE, &[near, indoors, far, near]);
        out.write(VESSEL_AREA, &[ROAD, HOUSE, ROAD, ROAD]);
        out.sleep_until(f64::INFINITY);
    });
    rig.add("vessels", vessels);
    assert_eq!(seen(&perceived(rig), VESSELS), [&[1, 4][..], &[2], &[1, 3, 4]]);
}

#[test]
fn smoke_aloft_blinds_a_drone_even_to_what_is_right_below() {
    let mut rig = drone_over_the_block();
    let smoke = LayerSpec { extinction: 1.0, ..Default::default() };
    add_mist(&mut rig, smoke, |_, height| 10.0 * height as f32);
    let told = perceived(rig);
    for table in [BODIES, AREAS, BUILDINGS, OBSTACLES] {
        assert_eq!(seen(&told, table), [[0; 0]], "{table}");
    }
}
