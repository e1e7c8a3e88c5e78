use crate::*;
use rand::RngExt;
use rescuesim_agents::command::stop;
use rescuesim_gateway::MAX_FRAME_BYTES;
use rescuesim_gateway::protocol::{Component, IntList, Message};
use rescuesim_proto::{Hearing, Perception};
use rescuesim_world::packed::pack;
use rescuesim_world::random;
use rescuesim_world::standard::{MAX_COMMANDS_PER_AGENT, POLICE};
use std::io::Write;

#[test]
fn garbage_ends_its_own_connection_and_half_a_frame_holds_nobody_up() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let too_long = (MAX_FRAME_BYTES + 1).to_be_bytes();
    for bytes in
        [&too_long[..], b"\xff\xff\xff\xff", b"GET / HTTP/1.1\r\n\r\n", b"\0\0\0\x02\x0f\x0f"]
    {
        let mut stranger = Client::open(street.address);
        stranger.stream.write_all(bytes).unwrap();
        assert_eq!(stranger.receive(), None);
    }
    let frame =
        Message::new(message::CONNECT).with(component::REQUEST_ID, Component::Int(1)).frame();
    let mut slow = Client::open(street.address);
    for byte in frame {
        assert_eq!(street.play(&mut police, Client::rest), [by(1, stop())]);
        slow.stream.write_all(&[byte]).unwrap();
    }
    assert_eq!(slow.receive().unwrap().urn, message::CONNECT_ERROR);
    assert_eq!(street.close().cut_off, 4);
}

#[test]
fn well_framed_nonsense_never_spoils_the_teams_answer() {
    let (mut street, [mut wild, mut tame]) = Street::manned([POLICE, POLICE], |_| {});
    let mut random = random::stream(1, "nonsense", 0);
    let numbers = [0, 1, -1, 2, 3, 4, BODY + 1, OBSTACLE, i32::MAX, i32::MIN];
    let mut pick = |count: usize| random.random_range(0..count);
    for _ in 0..20 {
        let commands = street.play(&mut wild, |wild| {
            for _ in 0..200 {
                let urn = message::REST + pick(14) as i32;
                let mut part = |urn| {
                    let (number, length) = (numbers[pick(numbers.len())], pick(4));
                    match pick(4) {
                        0 => (urn, Component::Ids(IntList { values: vec![number; length] })),
                        1 => (urn, Component::Data(vec![0; length].into())),
                        _ => (urn, Component::Int(number)),
                    }
                };
                wild.order(urn, (component::TARGET..=component::CHANNELS).map(&mut part));
            }
            wild.settle();
            tame.sense();
            tame.rest();
        });
        assert_eq!(commands.last(), Some(&by(2, stop())));
        assert!((2..=MAX_COMMANDS_PER_AGENT + 1).contains(&commands.len()));
    }
}

#[test]
fn one_that_stops_reading_is_cut_off_and_its_slot_is_freed() {
    let (mut street, [_deaf, mut police]) =
        Street::manned([POLICE, POLICE], |b| b.think_time_s = 0.001);
    let message = rescuesim_proto::Message { sender: 2, channel: 1, data: vec![0; 1 << 18].into() };
    let hearing = Hearing { messages: vec![message], counts: pack(&[1, 0]), indices: pack(&[0]) };
    for time in 1..=400 {
        street.begin_turn_with(Perception {
            hearing: Some(hearing.clone()),
            ..Perception::default()
        });
        assert_eq!(police.sense(), Some(time));
        street.answer();
    }
    assert_eq!(Client::join(street.address, entity::POLICE).id, BODY + 1);
    assert_eq!(street.close().cut_off, 1);
}

#[test]
fn one_that_asks_without_reading_the_answers_is_cut_off() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    let frame =
        Message::new(message::CONNECT).with(component::REQUEST_ID, Component::Int(1)).frame();
    let mut greedy = Client::open(street.address);
    let flood =
        std::thread::spawn(move || while greedy.stream.write_all(&frame.repeat(1000)).is_ok() {});
    while !flood.is_finished() {
        assert_eq!(street.play(&mut police, Client::rest), [by(1, stop())]);
    }
    assert_eq!(street.close().cut_off, 1);
}
