//! Sight between storeys, and obstacles that come and go.

use crate::perception::perceived;
use crate::sight::{add_rubble, seen};
use crate::support::*;
use glam::dvec2;
use rescuesim_geometry::{Area, AreaId, AreaKind};
use rescuesim_settings::Settings;
use rescuesim_world::standard::*;

const YARD: u32 = 3;
const DECK: u32 = 4;
const STAIR: u32 = 5;

/// A yard, a deck 3 m above its east half, and a stair that climbs eastwards to the deck's edge.
fn decked_yard(bodies: &[Body]) -> Rig {
    let mut deck = area(DECK, AreaKind::Ground, [30.0, 20.0], [50.0, 40.0]);
    let mut stair = area(STAIR, AreaKind::Stair, [24.0, 20.0], [30.0, 40.0]);
    deck.neighbours[3] = Some(AreaId(STAIR));
    (stair.neighbours[1], stair.neighbours[3]) = (Some(AreaId(DECK)), Some(AreaId(YARD)));
    let areas = [
        area(YARD, AreaKind::Ground, [10.0, 20.0], [50.0, 40.0]),
        Area { level: 1, floor_z: 3.0, ..deck },
        Area { slope: dvec2(0.5, 0.0), ..stair },
    ];
    Rig::of(&Settings::default(), [street(), areas.into()].concat(), bodies)
}

fn police(area: u32, x: f32, z: f32) -> Body {
    Body { z, ..Body::agent(POLICE, x, 30.0).inside(area) }
}

#[test]
fn nobody_sees_bodies_or_obstacles_through_a_floor() {
    let mut rig = decked_yard(&[police(YARD, 40.0, 0.0), police(DECK, 41.0, 3.0)]);
    add_rubble(&mut rig, &[(YARD, 44.0, 30.0), (DECK, 44.0, 30.0)]);
    let told = perceived(rig);
    assert_eq!(seen(&told, BODIES), [[0; 0]; 2]);
    assert_eq!(seen(&told, OBSTACLES), [[1], [2]]);
}

#[test]
fn each_half_of_a_stair_sees_the_other_and_its_own_landing() {
    let steps = [(YARD, 23.0, 0.0), (STAIR, 25.0, 0.5), (STAIR, 29.0, 2.5), (DECK, 31.0, 3.0)];
    let told = perceived(decked_yard(&steps.map(|(area, x, z)| police(area, x, z))));
    assert_eq!(seen(&told, BODIES), [&[2][..], &[1, 3], &[2, 4], &[3]]);
}

#[test]
fn a_drone_sees_nothing_under_an_upper_floor() {
    let drone = Body::agent(DRONE, 35.0, 30.0).inside(DECK);
    let mut rig = decked_yard(&[drone, police(YARD, 40.0, 0.0), police(YARD, 15.0, 0.0)]);
    add_rubble(&mut rig, &[(YARD, 44.0, 30.0), (YARD, 18.0, 30.0)]);
    let told = perceived(rig);
    assert_eq!((&seen(&told, BODIES)[0], &seen(&told, OBSTACLES)[0]), (&vec![3], &vec![2]));
}

/// Four obstacles, with their times and rubble from the end of the first cycle, which lasts 1 s.
fn coming_and_going() -> Rig {
    let mut rig = Rig::of(&Settings::default(), street(), &[Body::agent(POLICE, 5.0, 5.0)]);
    add_rubble(&mut rig, &[(ROAD, 10.0, 5.0); 4]);
    rig.set(BLOCKS_FROM_S, &[0.0, 0.0, 2.5, 0.0]);
    rig.set(BLOCKS_UNTIL_S, &[0.0, 0.5, 0.0, 9.0]);
    rig.set(RUBBLE, &[4.0, 0.0, 4.0, 0.0]);
    rig
}

#[test]
fn an_obstacle_is_seen_only_while_it_blocks_and_a_door_is_no_blockade() {
    assert_eq!(seen(&perceived(coming_and_going()), OBSTACLES), [[1, 4]]);
    let records = coming_and_going().run(3).unwrap();
    assert_eq!(Vec::from_iter(records.iter().map(|each| each.tally.unwrap().blockades)), [1, 1, 2]);
}
