use crate::support::*;
use rescuesim_proto::*;
use rescuesim_settings::{Seconds, Settings};
use rescuesim_world::standard::*;
use std::sync::mpsc;

/// Owns the standard commands, and logs those that reach it.
fn add_walker(rig: &mut Rig) -> Log<(u32, String)> {
    let (log, writer) = Log::pair();
    let schema = Schema {
        commands: vec![move_spec(1.4), stop_spec(), deposit_spec()],
        ..Default::default()
    };
    rig.add(
        "walker",
        simulator(owning(Stage::Motion, schema), move |step, out| {
            for command in step.commands {
                writer.push((command.agent, command.name.clone()));
                out.answer(Outcome::partial("on the way"));
            }
            out.sleep_until(f64::INFINITY);
        }),
    );
    log
}

fn go(numbers: &[f64]) -> Command {
    Command::new(MOVE).with_numbers("path", numbers.iter().copied())
}

fn impatient() -> Rig {
    let mut settings = Settings::default();
    settings.kernel.turn_deadline = Seconds(0.5);
    Rig::with(&settings)
}

#[test]
fn a_bad_command_costs_only_its_sender_who_is_told_why() {
    let cases = [
        (by(1, Command::new("mvoe")), "did you mean `move`?"),
        (by(1, go(&[f64::NAN, 0.0])), "`path` holds NaN"),
        (by(1, go(&[1.0])), "`path` takes 2 to 512 numbers"),
        (by(1, go(&[1.0, 2.0]).with_text("path", "north")), "and nothing else"),
        (by(1, go(&[1.0, 2.0]).with_text("paht", "x")), "no parameter `paht`"),
        (by(1, go(&[1.0, 2.0])), "on the way"),
        (by(1, Command::new(STOP)), "already acted"),
        (by(2, Command::new(STOP)), "2 is not an agent of this team"),
        (by(3, Command::new(STOP)), "3 is not an agent of this team"),
    ];
    let mut rig = Rig::new();
    let reached = add_walker(&mut rig);
    let commands: Vec<Command> = cases.iter().map(|(command, _)| command.clone()).collect();
    let red = rig.add_team("red", move |cycle| Commands::new(cycle, commands.clone()));
    let blue = rig.add_team("blue", |cycle| Commands::new(cycle, vec![by(2, go(&[0.0, 0.0]))]));
    rig.run(2).unwrap();

    assert_eq!(reached.take()[..2], [(1, MOVE.into()), (2, MOVE.into())]);
    let told = red.take().remove(1).outcomes;
    assert_eq!(told.len(), cases.len());
    for (outcome, (command, reason)) in told.iter().zip(&cases) {
        assert_eq!(
            (outcome.cycle, outcome.agent, &outcome.command),
            (1, command.agent, &command.name)
        );
        assert_mentions(&outcome.reason, &[reason]);
    }
    let told = blue.take().remove(1).outcomes;
    assert_eq!(
        told.iter().map(|o| (o.agent, o.status())).collect::<Vec<_>>(),
        [(2, OutcomeStatus::Partial)]
    );
}

#[test]
fn floods_wrong_cycles_and_the_dead_are_refused() {
    let mut rig = Rig::new();
    let reached = add_walker(&mut rig);
    rig.add(
        "reaper",
        simulator(owning(Stage::Health, columns(vec![HIT_POINTS.spec()])), |step, out| {
            out.write(HIT_POINTS, &[if step.cycle < 3 { 1.0 } else { 0.0 }; 5]);
        }),
    );
    let marks = |count| {
        vec![
            by(1, Command::new(DEPOSIT).with_text("kind", "trail").with_numbers("mass", [1.0]));
            count
        ]
    };
    let red = rig.add_team("red", move |cycle| match cycle {
        1 => Commands::new(cycle, marks(257)),
        2 => Commands::new(cycle, marks(9000)),
        3 => Commands::new(9, marks(1)),
        _ => Commands::new(cycle, marks(1)),
    });
    rig.run(5).unwrap();
    assert_eq!(reached.take().len(), 256);
    for (perception, reason) in
        red.take()[1..].iter().zip(["256 commands", "9000 commands", "for cycle 9", "dead"])
    {
        assert_mentions(&perception.outcomes.last().unwrap().reason, &[reason]);
    }
}

#[test]
fn commands_are_refused_before_the_first_cycle_to_the_wrong_kind_and_to_the_buried() {
    let mut settings = Settings::default();
    settings.kernel.first_command_cycle = 3;
    let agents = [POLICE, POLICE, POLICE_OFFICE].map(|kind| Body::agent(kind, 5.0, 5.0));
    let mut rig = Rig::of(&settings, street(), &agents);
    let reached = add_walker(&mut rig);
    rig.set(BURIEDNESS, &[0.0, 0.5, 0.0]);
    let listen = Command::new(SUBSCRIBE).with_numbers("channels", [1.0]);
    let commands = [1, 2, 3].map(|id| [by(id, go(&[1.0, 1.0])), by(id, listen.clone())]).concat();
    let red = rig.add_team("red", move |cycle| Commands::new(cycle, commands.clone()));
    rig.run(4).unwrap();

    let told = red.take();
    assert_eq!(told[2].outcomes.len(), 6);
    assert!(told[2].outcomes.iter().all(|outcome| outcome.status() == OutcomeStatus::Refused));
    assert_mentions(&told[2].outcomes[0].reason, &["from cycle 3"]);
    let reasons = Vec::from_iter(told[3].outcomes.iter().map(|outcome| &*outcome.reason));
    let wrong_kind = "`move` is not for agents of this kind";
    assert_eq!(reasons, ["on the way", "", "the agent is buried", "", wrong_kind, ""]);
    assert_eq!(reached.take(), [(1, MOVE.into()), (1, MOVE.into())]);
}

#[test]
fn a_late_team_loses_that_turn_only() {
    let mut rig = impatient();
    let reached = add_walker(&mut rig);
    let (release, held) = mpsc::channel();
    let red = rig.add_team("red", move |cycle| {
        if cycle == 1 {
            held.recv().unwrap()
        }
        let command = if cycle == 1 { Command::new(STOP) } else { go(&[1.0, 1.0]) };
        Commands::new(cycle, vec![by(1, command)])
    });
    let mut kernel = rig.start().unwrap();
    play(&mut kernel, 1).unwrap();
    release.send(()).unwrap();
    play(&mut kernel, 1).unwrap();
    assert_eq!(reached.take(), [(1, MOVE.into())]);
    assert_mentions(&red.take()[1].outcomes[0].reason, &["no answer came within"]);
}

#[test]
fn the_run_goes_on_without_a_team_that_crashes_or_hangs() {
    let mut rig = impatient();
    let red = rig.add_team("red", |_| panic!("on purpose"));
    let (release, held) = mpsc::channel::<()>();
    let blue = rig.add_team("blue", move |cycle| {
        _ = held.recv();
        idle(cycle)
    });
    assert_eq!(rig.run(200).unwrap().len(), 200);
    drop(release);
    assert_eq!(red.take().len(), 1);
    assert!(blue.take().len() <= 3, "it was dropped after three missed turns");
}
