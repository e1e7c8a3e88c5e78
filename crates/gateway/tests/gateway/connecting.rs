use crate::*;
use rescuesim_gateway::protocol::{Component, Edge, Message, Value};
use rescuesim_world::standard::{
    AMBULANCE, AMBULANCE_CENTRE, DRONE, FIRE_BRIGADE, POLICE, POLICE_OFFICE,
};

#[test]
fn slots_go_by_preference_until_there_are_no_more() {
    let mut street = Street::new(&[FIRE_BRIGADE, POLICE, AMBULANCE_CENTRE], |_| {});
    assert!(street.address.ip().is_loopback());
    let mut client = Client::open(street.address);
    let wishes = [entity::CIVILIAN, entity::POLICE, entity::AMBULANCE_CENTRE, entity::FIRE_BRIGADE];
    for (request, id) in [(1, BODY + 2), (2, HOUSE), (3, BODY + 1)] {
        assert_eq!(client.ask_for(request, &wishes), Ok(id));
        client.acknowledge(request);
    }
    assert_eq!(client.ask_for(4, &wishes), Err("No more agents".into()));
    street.answer();
    street.begin_turn();
    let sensed = [(); 3].map(|()| (client.sense(), client.id));
    assert_eq!(sensed, [HOUSE, BODY + 1, BODY + 2].map(|id| (Some(1), id)));
    street.close();
    assert_eq!(client.receive(), Some(Message::new(message::SHUTDOWN)));
    assert_eq!(client.receive(), None);
}

#[test]
fn the_welcome_has_the_map_and_the_team_in_millimetres_from_its_corner() {
    let (_street, [ambulance, _, _]) =
        Street::manned([AMBULANCE, FIRE_BRIGADE, AMBULANCE_CENTRE], |_| {});
    let kinds = Vec::from_iter(ambulance.entities.values().map(|known| known.urn));
    let areas = [entity::REFUGE, entity::ROAD, entity::ROAD, entity::AMBULANCE_CENTRE];
    assert_eq!(kinds, [&areas[..], &[entity::AMBULANCE, entity::FIRE_BRIGADE]].concat());
    let Some(Value::Edges(list)) = ambulance.value(REFUGE, property::EDGES) else { panic!() };
    let door =
        Edge { start_x: 10_000, start_y: 0, end_x: 10_000, end_y: 10_000, neighbour: WEST_ROAD };
    assert_eq!((list.edges.len(), list.edges[0].neighbour, list.edges[1]), (4, 0, door));
    for (id, property, value) in [
        (REFUGE, property::X, 5000),
        (REFUGE, property::BED_CAPACITY, 3),
        (HOUSE, property::GROUND_AREA, 100),
        (HOUSE, property::TOTAL_AREA, 200),
        (BODY + 1, property::X, 15_000),
        (BODY + 1, property::HIT_POINTS, 10_000),
        (BODY + 2, property::POSITION, WEST_ROAD),
        (BODY + 2, property::WATER, 15_000),
    ] {
        assert_eq!(ambulance.int(id, property), value, "{id}, {property:x}");
    }
    assert_eq!(ambulance.entities[&(BODY + 2)].properties.len(), 4, "no more of a teammate");
}

#[test]
fn the_config_has_whole_numbers_even_for_what_the_run_lacks() {
    let (_street, [police]) = Street::manned([POLICE], |briefing| {
        (briefing.think_time_s, briefing.turn_deadline_s) = (2.0, 2.0);
    });
    for (key, value) in [
        ("kernel.agents.ignoreuntil", "1"),
        ("kernel.agents.think-time", "1800"),
        ("kernel.startup.connect-time", "2147483647"),
        ("clear.repair.distance", "12000"),
        ("clear.repair.rad", "1050"),
        ("fire.tank.maximum", "15000"),
        ("comms.channels.count", "3"),
        ("comms.channels.0.messages.size", "8"),
        ("comms.channels.2.bandwidth", "4000"),
        ("perception.los.precision.hp", "1000"),
        ("scenario.agents.pf", "1"),
        ("scenario.agents.fb", "0"),
    ] {
        assert_eq!(police.config[key], value, "{key}");
    }
    assert!(!police.config.contains_key("kernel.timesteps"));
}

#[test]
fn the_run_starts_without_those_who_do_not_acknowledge_and_names_them() {
    let kinds = [POLICE, POLICE, DRONE, AMBULANCE_CENTRE, POLICE_OFFICE];
    let mut street = Street::new(&kinds, |briefing| briefing.join_deadline_s = 0.05);
    street.answer();
    let notices = Vec::from_iter(street.notices.try_iter()).join("\n");
    assert!(notices.contains("2 of the team stay idle"), "{notices}");
    assert!(notices.contains("without 2 of 2 police, 1 of 1 ambulance centres,"), "{notices}");

    let [mut owner, mut other] = [(); 2].map(|()| Client::open(street.address));
    other.id = owner.ask_for(5, &[entity::POLICE]).unwrap();
    other.acknowledge(5);
    owner.acknowledge(6);
    other.settle();
    owner.settle();
    assert_eq!(street.close().void.values().sum::<u64>(), 2);
}

#[test]
fn a_team_that_crashed_takes_its_agents_back_and_is_shown_the_first_cycles() {
    let (mut street, [mut first]) = Street::manned([POLICE], |b| b.first_command_cycle = 3);
    street.team[0].area = EAST_ROAD;
    (1..=6).for_each(|_| drop(street.play(&mut first, Client::rest)));
    first.leave();

    let mut second = Client::join(street.address, entity::POLICE);
    assert_eq!((second.id, second.int(BODY + 1, property::POSITION)), (BODY + 1, EAST_ROAD));
    second.settle();
    street.begin_turn();
    for time in [1, 3, 4] {
        assert_eq!(second.sense(), Some(time));
        second.subscribe(&[2]);
        second.speak(1, b"stale");
        second.walk(&[HOUSE], [-1, -1]);
    }
    assert_eq!(second.sense(), Some(7));
    second.rest();
    assert_eq!(Vec::from_iter(street.answer().into_iter().map(|c| c.name)), ["stop", "subscribe"]);
    assert_eq!(street.close().late_actions, 0);
}

#[test]
fn simulators_and_viewers_are_told_that_they_are_not_served() {
    let street = Street::new(&[POLICE], |_| {});
    let mut client = Client::open(street.address);
    for (asked, answered) in [
        (message::SIMULATOR_CONNECT, message::SIMULATOR_CONNECT_ERROR),
        (message::VIEWER_CONNECT, message::VIEWER_CONNECT_ERROR),
    ] {
        client.send(&Message::new(asked).with(component::REQUEST_ID, Component::Int(9)));
        let answer = client.receive().unwrap();
        assert_eq!((answer.urn, answer.int(component::REQUEST_ID)), (answered, Some(9)));
    }
}
