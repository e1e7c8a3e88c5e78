//! The contest clock, running without deadlines, and teams that come back.

use crate::support::*;
use rescuesim_kernel::Peer;
use rescuesim_proto::*;
use rescuesim_settings::{Clock, Seconds, Settings};
use rescuesim_wire::{JoinError, take_part};
use rescuesim_world::standard::*;
use std::panic::catch_unwind;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

fn on_the_contest_clock(think_s: f64) -> Settings {
    let mut settings = Settings::default();
    (settings.kernel.clock, settings.kernel.think_time) = (Clock::Contest, Seconds(think_s));
    settings
}

fn listening(cycle: u32) -> Commands {
    Commands::new(cycle, vec![by(1, Command::new(SUBSCRIBE))])
}

fn acted(records: &[CycleRecord]) -> Vec<bool> {
    records.iter().map(|record| !record.outcomes.is_empty()).collect()
}

#[test]
fn a_contest_turn_lasts_the_think_time_and_a_late_team_is_never_dropped() {
    let mut rig = Rig::with(&on_the_contest_clock(0.3));
    let (release, held) = mpsc::channel();
    let red = rig.add_team("red", move |cycle| {
        if cycle == 1 {
            held.recv().unwrap()
        }
        listening(cycle)
    });
    let mut kernel = rig.start().unwrap();
    assert_eq!(acted(&play(&mut kernel, 4).unwrap()), [false; 4]);
    release.send(()).unwrap();
    let began = Instant::now();
    assert_eq!(acted(&play(&mut kernel, 2).unwrap()), [true; 2]);
    assert!(began.elapsed() >= Duration::from_millis(600));
    assert_mentions(&red.take()[4].outcomes[0].reason, &["no answer came within 300ms"]);
}

#[test]
fn without_deadlines_either_clock_waits_for_a_slow_team() {
    for clock in [Clock::LockStep, Clock::Contest] {
        let mut settings = on_the_contest_clock(0.001);
        let kernel = &mut settings.kernel;
        (kernel.clock, kernel.deadlines, kernel.turn_deadline) = (clock, false, Seconds(0.001));
        let mut rig = Rig::with(&settings);
        rig.add_team("red", |cycle| {
            thread::sleep(Duration::from_millis(50));
            listening(cycle)
        });
        assert_eq!(acted(&rig.run(2).unwrap()), [true; 2]);
    }
}

/// Plays red until its connection breaks in `last_cycle`. The log gets 0 for a briefing.
fn play_red(address: &str, last_cycle: u32, log: &Log<u32>) {
    let mut team = Raw(|message| {
        let FromKernel::Perception(Perception { cycle, .. }) = message else {
            log.push(0);
            return Ok(ToKernel::Commands(Commands::default()));
        };
        assert!(cycle != last_cycle, "crashing on purpose");
        log.push(cycle);
        Ok(ToKernel::Commands(listening(cycle)))
    });
    // The seat is free only once the kernel has noticed the crash.
    let hello = || Hello::new(Role::Team, "red", "secret");
    while let Err(JoinError::Refused(_)) = take_part(address, hello(), &mut team) {}
}

/// Red crashes in cycle 2.
fn crash(settings: &Settings, cycles: u32, comes_back: bool) -> (Vec<bool>, Vec<u32>) {
    let play = |address: &str, log: &Log<u32>| {
        catch_unwind(|| play_red(address, 2, log)).unwrap_err();
    };
    lose_red(settings, cycles, comes_back, play)
}

/// Red hangs in cycle 1 until it has been dropped.
fn hang(rejoin_s: f64, cycles: u32, comes_back: bool) -> (Vec<bool>, Vec<u32>) {
    let mut settings = Settings::default();
    let kernel = &mut settings.kernel;
    (kernel.turn_deadline, kernel.rejoin_deadline) = (Seconds(0.3), Seconds(rejoin_s));
    lose_red(&settings, cycles, comes_back, |address, _| {
        let mut team = Raw(|message| {
            if matches!(message, FromKernel::Perception(Perception { cycle: 1, .. })) {
                thread::sleep(Duration::from_secs(2));
            }
            Ok(ToKernel::Commands(Commands::default()))
        });
        let ending = take_part(address, Hello::new(Role::Team, "red", "secret"), &mut team);
        assert_mentions(ending.unwrap_err(), &["missed 3 turns"]);
    })
}

/// Returns in which cycles red acted, and what it was sent.
fn lose_red(
    settings: &Settings,
    cycles: u32,
    comes_back: bool,
    play_until_lost: fn(&str, &Log<u32>),
) -> (Vec<bool>, Vec<u32>) {
    let mut rig = Rig::with(settings);
    rig.hub.expect(Peer::team("red"), "secret");
    rig.hub.let_rejoin(&Peer::team("red"));
    let address = rig.hub.listen(([127, 0, 0, 1], 0).into()).unwrap().to_string();
    let (log, writer) = Log::pair();
    let team = thread::spawn(move || {
        play_until_lost(&address, &writer);
        if comes_back {
            play_red(&address, u32::MAX, &writer);
        }
    });
    let records = rig.run(cycles).unwrap();
    rig.hub.finish("");
    team.join().unwrap();
    (acted(&records), log.take())
}

#[test]
fn in_lock_step_a_team_that_comes_back_is_briefed_again_and_loses_no_turn() {
    assert_eq!(crash(&Settings::default(), 3, true), (vec![true; 3], vec![0, 1, 0, 2, 3]));
}

#[test]
fn a_team_that_stays_away_is_waited_for_once() {
    let mut settings = Settings::default();
    settings.kernel.rejoin_deadline = Seconds(0.2);
    let began = Instant::now();
    let (acted, _) = crash(&settings, 200, false);
    assert!(acted[0] && !acted[1..].contains(&true));
    assert!((0.2..20.0).contains(&began.elapsed().as_secs_f64()));
}

#[test]
fn a_team_that_is_dropped_for_lateness_is_waited_for_once_too() {
    assert_eq!(hang(30.0, 5, true), (vec![false, false, false, true, true], vec![0, 4, 5]));
    let began = Instant::now();
    assert!(!hang(3.0, 20, false).0.contains(&true));
    assert!((3.9..30.0).contains(&began.elapsed().as_secs_f64()));
}

#[test]
fn a_contest_does_not_wait_for_a_team_but_takes_it_back() {
    let (acted, sent) = crash(&on_the_contest_clock(0.3), 6, true);
    assert_eq!((acted[1], acted[5]), (false, true));
    assert_eq!((&sent[..3], sent.contains(&2)), (&[0, 1, 0][..], false));
}
