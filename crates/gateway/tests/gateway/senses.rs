use crate::*;
use glam::vec2;
use rescuesim_gateway::protocol::Value;
use rescuesim_proto::{Hearing, Message, Perception, Sighting};
use rescuesim_world::packed::{pack, push_list};
use rescuesim_world::standard::*;

fn show(street: &mut Street, client: &mut Client, seen: Vec<Sighting>) {
    street.begin_turn_with(Perception { seen, ..Perception::default() });
    client.sense();
    client.rest();
    street.answer();
}

#[test]
fn a_road_comes_with_its_blockades_and_a_building_with_its_condition() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let areas = sighting(AREAS, &[3], &[2, 3, 4]);
    show(&mut street, &mut police, vec![areas.clone()]);
    assert_eq!(police.value(EAST_ROAD, property::BLOCKADES), None, "not known in cycle 1");
    assert_eq!(
        (police.int(HOUSE, property::FIERYNESS), police.value(HOUSE, property::TEMPERATURE)),
        (0, None)
    );

    let (mut rubble, mut outline) = (sighting(OBSTACLES, &[1], &[4]), Vec::new());
    push_list(&[vec2(11.0, 1.0), vec2(14.0, 1.0), vec2(14.0, 6.0)], &mut outline);
    rubble.columns.insert(OUTLINE.0.name.into(), outline.into());
    fill(&mut rubble, OBSTACLE_AREA, [3]);
    fill(&mut rubble, OBSTACLE_POSITION, [vec2(13.0, 2.667)]);
    fill(&mut rubble, RUBBLE, [7.5]);
    let mut house = sighting(BUILDINGS, &[1], &[4]);
    fill(&mut house, BROKENNESS, [60]);
    fill(&mut house, FIERYNESS, [2]);
    fill(&mut house, TEMPERATURE, [350.0]);
    show(&mut street, &mut police, vec![areas, rubble, house]);

    let blockade = OBSTACLE + 4;
    assert_eq!(police.value(WEST_ROAD, property::BLOCKADES), Some(Value::ints([])));
    assert_eq!(police.value(EAST_ROAD, property::BLOCKADES), Some(Value::ints([blockade])));
    let apexes = [21_000, 1000, 24_000, 1000, 24_000, 6000];
    assert_eq!(police.value(blockade, property::APEXES), Some(Value::ints(apexes)));
    let asked = [property::X, property::Y, property::POSITION, property::REPAIR_COST];
    assert_eq!(asked.map(|p| police.int(blockade, p)), [23_000, 2667, EAST_ROAD, 7]);
    let asked = [property::BROKENNESS, property::FIERYNESS, property::TEMPERATURE];
    assert_eq!(asked.map(|p| police.int(HOUSE, p)), [60, 2, 350]);
}

#[test]
fn doors_and_things_are_left_out() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let mut door = sighting(OBSTACLES, &[1], &[4]);
    fill(&mut door, OBSTACLE_AREA, [WEST_ROAD as u32]);
    fill(&mut door, RUBBLE, [0.0]);
    let things = [Body::new(10, OBJECT), Body::new(11, VEHICLE), Body::new(12, ANIMAL)];
    show(&mut street, &mut police, vec![door, bodies(&[3], &things)]);
    assert_eq!(Vec::from_iter(police.entities.keys().copied()), [WEST_ROAD, BODY + 1]);
}

#[test]
fn a_carried_civilian_is_placed_by_a_carrier_that_is_in_the_same_sense() {
    let (mut street, [mut ambulance]) = Street::manned([AMBULANCE], |_| {});
    let carried = |id, carrier| Body { carrier, ..Body::new(id, CIVILIAN) };
    let others = [carried(10, 1), carried(11, 99), Body::new(12, DRONE)];
    show(&mut street, &mut ambulance, vec![bodies(&[3], &others)]);
    assert_eq!(
        Vec::from_iter(ambulance.entities.keys().copied()),
        [WEST_ROAD, BODY + 1, BODY + 10]
    );
    assert_eq!(ambulance.int(BODY + 10, property::POSITION), BODY + 1);
    assert_eq!(ambulance.value(BODY + 10, property::X), None);
}

#[test]
fn damage_and_digging_count_by_the_cycle_and_never_round_to_nothing() {
    let (mut street, [mut police]) = Street::manned([POLICE], |briefing| briefing.cycle_s = 6.0);
    let civilian = |id, hit_points, damage, buriedness| Body {
        hit_points,
        damage,
        buriedness,
        ..Body::new(id, CIVILIAN)
    };
    let others = [civilian(10, 9000.0, 50.0, 0.3), civilian(11, 0.2, 2.0, 1e-6)];
    show(&mut street, &mut police, vec![bodies(&[2], &others)]);
    let asked = [property::HIT_POINTS, property::DAMAGE, property::BURIEDNESS];
    assert_eq!(asked.map(|p| police.int(BODY + 10, p)), [9000, 5, 3]);
    assert_eq!(asked.map(|p| police.int(BODY + 11, p)), [1, 1, 1]);
}

#[test]
fn the_history_tells_walking_from_standing_and_from_being_buried() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    for (x, buriedness, history) in [
        (5.0, 0.0, Some(Value::ints([]))),
        (8.0, 0.0, Some(Value::ints([15_000, 5000, 18_000, 5000]))),
        (8.0, 0.0, Some(Value::ints([]))),
        (8.0, 20.0, None),
    ] {
        (street.team[0].position.x, street.team[0].buriedness) = (x, buriedness);
        street.play(&mut police, Client::rest);
        assert_eq!(police.value(BODY + 1, property::POSITION_HISTORY), history);
    }
}

#[test]
fn an_agent_is_never_told_that_it_stands_on_a_point_that_police_clear_towards() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let (mut rubble, mut outline) = (sighting(OBSTACLES, &[1], &[4]), Vec::new());
    push_list(&[vec2(1.0, 1.0), vec2(4.0, 1.0), vec2(4.001, 1.0), vec2(4.0, 3.0)], &mut outline);
    rubble.columns.insert(OUTLINE.0.name.into(), outline.into());
    fill(&mut rubble, OBSTACLE_AREA, [WEST_ROAD as u32]);
    fill(&mut rubble, RUBBLE, [3.0]);
    let brigade = Body { position: vec2(7.0, 7.0), ..Body::new(10, FIRE_BRIGADE) };
    for (what, position, told) in [
        ("the middle of an edge", vec2(9.9998, 5.0003), [20_001, 5000]),
        ("a blockade's corner", vec2(1.0, 1.0), [11_001, 1000]),
        ("two corners in a row", vec2(4.0, 1.0), [14_002, 1000]),
        ("another agent", brigade.position, [17_001, 7000]),
        ("beside a corner", vec2(1.0, 1.001), [11_000, 1001]),
    ] {
        street.team[0].position = position;
        show(&mut street, &mut police, vec![rubble.clone(), bodies(&[1], &[brigade])]);
        assert_eq!([property::X, property::Y].map(|p| police.int(BODY + 1, p)), told, "{what}");
    }
}

#[test]
fn a_centre_is_its_building_and_hears_what_was_said_a_cycle_ago() {
    let (mut street, [mut centre]) = Street::manned([AMBULANCE_CENTRE], |_| {});
    street.play(&mut centre, Client::rest);
    let mut refuges = sighting(REFUGES, &[1], &[1]);
    fill(&mut refuges, OCCUPIED_BEDS, [3]);
    fill(&mut refuges, QUEUE, [2]);
    let said = |sender, data: &'static [u8]| Message { sender, channel: 2, data: data.into() };
    let messages = vec![said(1, b"\0\xff"), said(7, b"unheard"), said(8, b"")];
    let hearing = Some(Hearing { messages, counts: pack(&[2]), indices: pack(&[0, 2]) });
    street.begin_turn_with(Perception { seen: vec![refuges], hearing, ..Perception::default() });
    centre.sense();
    assert_eq!(centre.heard, [(HOUSE, 1, 2, vec![0, 255]), (BODY + 8, 1, 2, vec![])]);
    assert_eq!(centre.ids_of(entity::AMBULANCE_CENTRE), [centre.id]);
    let beds = [property::BED_CAPACITY, property::OCCUPIED_BEDS, property::WAITING_LIST_SIZE];
    assert_eq!(beds.map(|p| centre.int(REFUGE, p)), [3, 3, 2]);
    assert_eq!(centre.entities[&REFUGE].properties.len(), 3, "it is not in sight");
}
