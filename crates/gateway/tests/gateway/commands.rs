use crate::*;
use glam::dvec2;
use rescuesim_agents::command::*;
use rescuesim_gateway::protocol::Component;
use rescuesim_geometry::AreaId;
use rescuesim_proto::Perception;
use rescuesim_world::{Id, standard::*};

#[test]
fn a_move_follows_neighbours_and_one_bad_step_voids_it() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let through = |areas: &[u32], x, y| {
        move_through(&Vec::from_iter(areas.iter().copied().map(AreaId)), dvec2(x, y))
    };
    for (path, to, expected) in [
        (&[EAST_ROAD, HOUSE][..], [-1, -1], through(&[2, 3, 4], 25.0, 5.0)),
        (&[WEST_ROAD, WEST_ROAD, REFUGE], [1500, 2000], through(&[2, 1], -8.5, 2.0)),
        (&[], [-1, -1], through(&[2], 5.0, 5.0)),
        (&[], [1500, 2000], stop()),
        (&[HOUSE], [-1, -1], stop()),
        (&[EAST_ROAD, 77], [-1, -1], stop()),
        (&[-3], [-1, -1], stop()),
    ] {
        assert_eq!(street.play(&mut police, |police| police.walk(path, to)), [by(1, expected)]);
    }
    let report = street.close().to_string();
    assert!(report.contains("void, a move with a destination and no path: 1"), "{report}");
    assert!(report.contains("void, a move with a step to what is no neighbour: 3"), "{report}");
}

#[test]
fn each_action_becomes_ours_for_the_kind_that_may_give_it() {
    type Case = (u8, fn(&mut Client), Command);
    let cases: [Case; 10] = [
        (POLICE, |c| c.order_at(message::CLEAR, OBSTACLE + 9), clear(Id(9))),
        (POLICE, |c| c.clear_area([20_000, 500]), clear_way(dvec2(10.0, 0.5))),
        (FIRE_BRIGADE, |c| c.order_at(message::RESCUE, BODY + 9), rescue(Id(9))),
        (AMBULANCE, |c| c.order_at(message::LOAD, BODY + 9), load(Id(9))),
        (AMBULANCE, |c| c.order(message::UNLOAD, []), unload()),
        (AMBULANCE, |c| c.order_at(message::RESCUE, BODY + 9), stop()),
        (AMBULANCE, |c| c.order_at(message::LOAD, HOUSE), stop()),
        (AMBULANCE, |c| c.order(message::LOAD, []), stop()),
        (POLICE, |c| c.order_at(message::CLEAR, BODY + 9), stop()),
        (FIRE_BRIGADE, pour, stop()),
    ];
    for (kind, act, expected) in cases {
        let (mut street, [mut client]) = Street::manned([kind], |_| {});
        assert_eq!(street.play(&mut client, act), [by(1, expected)]);
    }
}

fn pour(brigade: &mut Client) {
    let parts =
        [(component::TARGET, Component::Id(HOUSE)), (component::WATER, Component::Int(500))];
    brigade.order(message::EXTINGUISH, parts);
}

#[test]
fn with_fire_a_brigade_is_told_its_limits_and_can_extinguish() {
    let limits = WaterLimits {
        reach_m: 20.0,
        water_kg: 500.0,
        tank_kg: 7500.0,
        refuge_refill_kg: 1.0,
        hydrant_refill_kg: 1.0,
    };
    let (mut street, [mut brigade]) = Street::manned([FIRE_BRIGADE], |briefing| {
        briefing.schema.as_mut().unwrap().commands.push(extinguish_spec(limits));
    });
    assert_eq!(brigade.config["fire.tank.maximum"], "7500");
    assert_eq!(street.play(&mut brigade, pour), [by(1, extinguish(Id(4), Some(500.0)))]);
}

#[test]
fn only_the_first_action_counts_and_only_from_the_agents_own_connection() {
    let (mut street, [mut first, mut second]) = Street::manned([AMBULANCE, AMBULANCE], |_| {});
    let commands = street.play(&mut first, |first| {
        second.sense();
        first.id = second.id;
        first.order_at(message::LOAD, BODY + 9);
        first.id = BODY + 1;
        first.order(message::UNLOAD, []);
        first.order_at(message::LOAD, BODY + 9);
        first.settle();
        second.rest();
    });
    assert_eq!(commands, [by(1, unload()), by(2, stop())]);
}

#[test]
fn commands_count_from_the_first_command_cycle_on() {
    let (mut street, [mut police]) = Street::manned([POLICE], |b| b.first_command_cycle = 3);
    let mut names = || {
        let commands = street.play(&mut police, |police| {
            police.subscribe(&[1]);
            police.speak(1, b"hello");
            police.clear_area([0, 0]);
        });
        Vec::from_iter(commands.into_iter().map(|command| command.name)).join(" ")
    };
    assert_eq!([names(), names(), names()], ["", "", "clear_way subscribe speak"]);
}

#[test]
fn talk_beyond_the_limits_is_void_and_never_costs_the_action() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let commands = street.play(&mut police, |police| {
        police.subscribe(&[2]);
        police.subscribe(&[1, 2]);
        for (channel, words) in
            [(0, "far too long"), (0, "first"), (0, "second"), (1, ""), (3, "x")]
        {
            police.speak(channel, words.as_bytes());
        }
        (0..5 * MAX_COMMANDS_PER_AGENT).for_each(|_| police.speak(1, b"chatter"));
        police.clear_area([10_000, 0]);
    });
    let first =
        [clear_way(dvec2(0.0, 0.0)), subscribe(&[2]), speak(0, "first"), speak(1, "chatter")];
    assert_eq!(commands[..4], first.map(|command| by(1, command)));
    assert_eq!(commands.len(), MAX_COMMANDS_PER_AGENT);
}

#[test]
fn the_report_names_what_the_kernel_refused() {
    let (mut street, [mut ambulance]) = Street::manned([AMBULANCE], |_| {});
    street.play(&mut ambulance, |ambulance| ambulance.order(message::UNLOAD, []));
    let outcome = Outcome { agent: 1, command: UNLOAD.into(), ..Outcome::refused("it is empty") };
    street.begin_turn_with(Perception { outcomes: vec![outcome], ..Perception::default() });
    ambulance.sense();
    assert!(street.close().to_string().contains("unload: 1, 1 refused (the last: it is empty)"));
}
