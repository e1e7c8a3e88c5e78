use crate::*;
use rescuesim_agents::command::{speak, stop, subscribe};
use rescuesim_world::standard::{AMBULANCE_CENTRE, POLICE};

#[test]
fn a_turn_waits_for_neither_the_dead_nor_those_who_never_came() {
    let mut street = Street::new(&[POLICE; 3], |briefing| briefing.join_deadline_s = 0.01);
    street.answer();
    let [mut living, mut dead] = [(); 2].map(|()| {
        let mut client = Client::join(street.address, entity::POLICE);
        client.settle();
        client
    });
    street.team[1].hit_points = 0.0;
    assert_eq!(street.play(&mut living, Client::rest), [by(1, stop()), by(3, stop())]);
    assert_eq!((dead.sense(), dead.int(dead.id, property::HIT_POINTS)), (Some(1), 0));
}

#[test]
fn the_think_time_or_else_the_deadline_ends_a_silent_turn_with_a_stop() {
    for (think_time_s, turn_deadline_s) in [(0.01, f64::INFINITY), (FOR_EVER_S, 0.01)] {
        let (mut street, [mut police]) = Street::manned([POLICE], |briefing| {
            (briefing.think_time_s, briefing.turn_deadline_s) = (think_time_s, turn_deadline_s);
        });
        assert_eq!(street.play(&mut police, |_| {}), [by(1, stop())]);
        assert_eq!(street.close().full_turns, 1);
    }
}

#[test]
fn a_late_message_goes_out_in_the_next_cycle_and_a_late_action_is_dropped() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    street.play(&mut police, Client::rest);
    police.clear_area([0, 0]);
    police.speak(0, b"late");
    police.subscribe(&[1]);
    police.settle();
    let commands = street.play(&mut police, |police| {
        police.time = 1;
        police.clear_area([0, 0]);
        police.speak(1, b"later");
        police.time = 2;
        police.speak(0, b"in time");
        police.rest();
    });
    assert_eq!(
        commands,
        [stop(), subscribe(&[1]), speak(0, "late"), speak(1, "later")].map(|c| by(1, c))
    );
    let commands = street.play(&mut police, Client::rest);
    assert_eq!(
        commands,
        [by(1, stop()), by(1, speak(0, "in time"))],
        "a voice says one thing a cycle"
    );
    let report = street.close();
    assert_eq!((report.late_actions, report.late_messages, report.void.len()), (2, 2, 0));
}

#[test]
fn the_buried_and_centres_only_talk() {
    let (mut street, [mut police, mut centre]) = Street::manned([POLICE, AMBULANCE_CENTRE], |_| {});
    street.team[0].buriedness = 20.0;
    let commands = street.play(&mut police, |police| {
        centre.sense();
        centre.subscribe(&[2, 1]);
        centre.rest();
        police.speak(1, b"help");
        police.walk(&[EAST_ROAD], [-1, -1]);
    });
    assert_eq!(commands, [by(1, speak(1, "help")), by(2, subscribe(&[1, 2]))]);
}

#[test]
fn with_nobody_connected_the_match_keeps_the_leagues_pace() {
    let (mut street, [police]) = Street::manned([POLICE], |briefing| briefing.think_time_s = 0.03);
    police.leave();
    for _ in 0..40 {
        street.begin_turn();
        street.answer();
    }
    assert_eq!(street.close().full_turns, 40);
}

/// The league's clients leave Nagle's algorithm on, so a frame's body waits until its length has
/// been acknowledged. Linux would put that off for 40 ms, which is longer than the quiet time.
#[cfg(target_os = "linux")]
#[test]
fn a_client_that_waits_for_acknowledgements_is_not_kept_waiting() {
    let (mut street, [mut police]) = Street::manned([POLICE], |_| {});
    police.stream.set_nodelay(false).unwrap();
    let turn = |_| {
        let began = std::time::Instant::now();
        street.play(&mut police, |police| {
            police.rest();
            police.speak(1, b"over");
        });
        began.elapsed()
    };
    // A new connection acknowledges at once anyway.
    let quickest = (0..50).map(turn).skip(20).min().unwrap();
    assert!(quickest.as_millis() < 40, "{quickest:?}");
}
