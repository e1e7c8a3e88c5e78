//! Digging out, carrying, and the beds of a refuge.

use crate::air_weight::relief;
use crate::rig::Rig;
use crate::street::*;
use glam::{Vec2, vec2};
use rescuesim_sim_sdk::geometry::AreaKind;
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus::*};
use rescuesim_sim_sdk::world::{Id, standard::*};

fn rescue(body: u32) -> Command {
    Command::new(RESCUE).with_numbers("body", [body.into()])
}

fn load(body: u32) -> Command {
    Command::new(LOAD).with_numbers("body", [body.into()])
}

fn unload() -> Command {
    Command::new(UNLOAD)
}

fn by_minutes(bodies: &[(u8, Vec2)]) -> Rig {
    street(&format!("cycle = '60s'\n{STEADY_WOUNDS}"), bodies)
}

/// The occupied beds, and the length of the queue.
fn ward(rig: &Rig) -> [u32; 2] {
    [OCCUPIED_BEDS, QUEUE].map(|column| rig.world.column(column).unwrap()[0])
}

#[test]
fn rescuers_add_up_at_any_cycle_length_and_the_unhurt_walk_again() {
    for cycle_s in [0.1, 1.0, 60.0] {
        let bodies = [CIVILIAN, FIRE_BRIGADE, FIRE_BRIGADE].map(|kind| (kind, IN_HOUSE));
        let mut rig = street(&format!("cycle = '{cycle_s}s'"), &bodies);
        rig.act(|out| out.bury(&[(Id(1), 1.0), (Id(1), 3.0)]));
        let figures =
            |rig: &Rig| ["buried", "ever_buried", "dug_out"].map(|name| rig.figures[name]);
        let both = [(2, &rescue(1)), (3, &rescue(1))];
        rig.run(cycle_s);
        for _ in 1..(120.0 / cycle_s) as u32 {
            assert_eq!(statuses(&rig.restart().order(&both)), [Partial; 2]);
        }
        assert_eq!((figures(&rig), rig.speed_factor(1)), ([1.0, 1.0, 0.0], 0.0));
        assert_eq!(statuses(&rig.order(&both)), [Done; 2]);
        assert_eq!((figures(&rig), rig.speed_factor(1)), ([0.0, 1.0, 1.0], 1.0));
    }
}

#[test]
fn the_wounded_and_the_dead_stay_down_when_dug_out() {
    let mut rig = by_minutes(&[CIVILIAN, CIVILIAN, POLICE, FIRE_BRIGADE].map(|k| (k, IN_HOUSE)));
    rig.act(|out| out.bury(&[1, 2, 3].map(|id| (Id(id), 1.0))));
    wound(&mut rig, "burial", &[(1, 15.0), (2, 10_000.0), (3, 15.0)]);
    assert_eq!(rig.run(60.0).figures["buried"], 2.0);
    (1..=3).for_each(|body| assert_eq!(statuses(&rig.order(&[(4, &rescue(body))])), [Done]));
    assert_eq!([1, 2, 3].map(|body| rig.speed_factor(body)), [0.0, 0.0, 1.0]);
    assert_eq!(rig.values(BODIES, "damage")[0], 19.0);
}

#[test]
fn each_refusal_says_why() {
    let mut rig = by_minutes(&[
        (CIVILIAN, IN_HOUSE),
        (CIVILIAN, IN_HOUSE + vec2(9.0, 0.0)),
        (CIVILIAN, ON_SQUARE + vec2(3.1, 0.0)),
        (CIVILIAN, ON_SQUARE + vec2(2.9, 0.0)),
        (CIVILIAN, IN_HOUSE),
        (FIRE_BRIGADE, IN_HOUSE),
        (AMBULANCE, IN_HOUSE),
        (AMBULANCE, IN_HOUSE),
        (AMBULANCE, ON_SQUARE),
        (AMBULANCE, IN_HOUSE),
    ]);
    rig.act(|out| {
        out.bury(&[(Id(1), 5.0)]);
        out.write_rows(STATUS, [(Id(5), WAITING), (Id(10), WAITING)].into_iter());
    });
    let fraction = Command::new(RESCUE).with_numbers("body", [1.5]);
    let outcomes =
        rig.run(60.0).order(&[(6, &fraction), (6, &rescue(2)), (6, &rescue(3)), (6, &rescue(99))]);
    assert_refused(&outcomes, &["not an id", "not buried", "out of reach", "out of reach"]);
    let outcomes = rig.order(&[(7, &load(1)), (7, &load(6)), (7, &load(5)), (9, &load(3))]);
    assert_refused(&outcomes, &["still buried", "not a civilian", "out of reach", "within 3 m"]);
    assert_refused(&rig.order(&[(7, &unload()), (10, &load(2))]), &["carries nobody", "on foot"]);

    let outcomes = rig.order(&[(7, &load(2)), (9, &load(4)), (8, &load(2))]);
    assert_eq!(statuses(&outcomes), [Done, Done, Refused]);
    let outcomes = rig.restart().order(&[(7, &load(1)), (8, &load(2))]);
    assert_refused(&outcomes, &["already carries body 2", "carried by another"]);
    assert_eq!(rig.world.column(CARRIER).unwrap()[..5], [0, 7, 0, 9, 0]);
}

#[test]
fn a_refuge_treats_first_come_first_served() {
    let kinds = [CIVILIAN, CIVILIAN, CIVILIAN, AMBULANCE, AMBULANCE, AMBULANCE];
    let mut rig = by_minutes(&kinds.map(|kind| (kind, ON_ROAD)));
    wound(&mut rig, "burial", &[(1, 10.0), (2, 10.0), (3, 3.0)]);
    rig.order(&[(4, &load(1)), (5, &load(2)), (6, &load(3))]);
    rig.place(&[IN_REFUGE; 6]);
    for (ambulance, expected) in [(6, [1, 0]), (5, [1, 1]), (4, [1, 2])] {
        assert_eq!(statuses(&rig.restart().order(&[(ambulance, &unload())])), [Done]);
        assert_eq!(ward(&rig), expected);
    }
    assert_eq!(rig.run(60.0).values(BODIES, "damage")[..3], [15.0, 15.0, 0.0]);
    assert_eq!((ward(&rig), rig.figures["delivered"]), ([1, 1], 3.0));
    assert_eq!(rig.run(60.0).values(BODIES, "damage")[..3], [16.0, 14.0, 0.0]);
    assert_eq!(rig.values(BODIES, "hit_points")[..3], [9919.0, 9935.0, 9996.0]);
    assert_eq!(ward(rig.run(3600.0)), [0, 0]);
    assert_eq!(rig.values(BODIES, "damage"), [0.0; 6]);
}

#[test]
fn death_or_being_loaded_frees_a_place() {
    let mut bodies = [(CIVILIAN, IN_REFUGE); 4];
    bodies[3].0 = AMBULANCE;
    let mut rig = by_minutes(&bodies);
    rig.act(|out| out.write(STATUS, &[EVACUATED, EVACUATED, EVACUATED, PRESENT]));
    wound(&mut rig, "collapse", &[(1, 50.0), (2, 6000.0), (3, 50.0)]);
    assert_eq!(ward(rig.run(60.0)), [1, 2]);
    assert_eq!(ward(rig.run(60.0)), [1, 1]);
    assert_eq!(statuses(&rig.order(&[(4, &load(1))])), [Done]);
    assert_eq!(
        (ward(&rig), &rig.values(BODIES, "damage")[..3]),
        ([1, 0], &[49.0, 6002.0, 51.0][..])
    );
}

#[test]
fn a_delivery_is_of_the_living_to_safety_and_counts_once() {
    let mut rig = by_minutes(&[CIVILIAN, CIVILIAN, AMBULANCE].map(|kind| (kind, ON_ROAD)));
    rig.act(|out| out.harm("gas", &[(Id(2), 1e4)]));
    for (body, place, delivered) in
        [(1, ON_ROAD, 0.0), (2, IN_REFUGE, 0.0), (1, IN_EXIT, 1.0), (1, IN_REFUGE, 1.0)]
    {
        assert_eq!(statuses(&rig.place(&[place; 3]).order(&[(3, &load(body))])), [Done]);
        assert_eq!(statuses(&rig.order(&[(3, &unload())])), [Done]);
        assert_eq!(rig.figures["delivered"], delivered);
    }
}

#[test]
fn an_ambulance_that_dies_puts_its_passenger_down() {
    let mut rig = by_minutes(&[CIVILIAN, AMBULANCE, AMBULANCE].map(|kind| (kind, ON_ROAD)));
    rig.order(&[(2, &load(1))]);
    rig.act(|out| out.harm("fire", &[(Id(2), 1e4)]));
    assert_eq!(rig.run(60.0).world.column(CARRIER).unwrap()[0], 0);
    assert_eq!(statuses(&rig.order(&[(3, &load(1))])), [Done]);
}

#[test]
fn nobody_digs_across_open_country_as_they_may_along_a_road() {
    let outcome = |victim: Vec2| {
        let mut setup = setup("");
        (setup.map.relief, setup.map.areas[2].kind) = (relief(|_| 0.0), AreaKind::Road);
        let brigade = (FIRE_BRIGADE, victim + vec2(20.0, 0.0));
        let mut rig = peopled(setup, &[(CIVILIAN, victim), brigade]);
        rig.act(|out| out.bury(&[(Id(1), 5.0)]));
        rig.run(1.0).order(&[(2, &rescue(1))])[0].0
    };
    assert_eq!([ON_ROAD, ON_SQUARE].map(outcome), [Partial, Refused]);
}
