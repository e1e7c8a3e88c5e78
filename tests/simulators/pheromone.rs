//! Deposits land under the agent and fade.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use glam::vec2;
use rescuesim_pheromone::Pheromone;
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus};

/// Agent 1 stands where four tiles meet, and agent 2 far from it.
fn agents(keys: &str) -> Rig {
    Rig::new(keys, &[vec2(0.5, -1.0), vec2(290.0, 30.0)], simulators![Pheromone])
}

fn deposit<'a>(rig: &'a mut Rig, agent: u32, kind: &str, mass_kg: f64) -> &'a mut Rig {
    let command = Command::new("deposit").with_text("kind", kind).with_numbers("mass", [mass_kg]);
    rig.commands.push(Command { agent, ..command });
    rig
}

#[test]
fn deposits_add_where_the_agent_stands_and_kinds_keep_apart() {
    let mut rig = agents("pheromone = [{ name = 'food' }, { name = 'home', cell = 1 }]");
    for (agent, kind, mass_kg) in [(1, "food", 0.001), (1, "food", 0.002), (2, "home", 0.5)] {
        deposit(&mut rig, agent, kind, mass_kg);
    }
    assert_near(rig.run(1.0).integral("food"), 0.003, 1e-6);
    assert_near(rig.integral("home"), 0.5, 1e-6);
    assert!(rig.level("food", [0.5, -1.0, 0.0]) > rig.level("food", [4.0, -1.0, 0.0]));
    assert!(
        rig.level("food", [290.0, 30.0, 0.0]) == 0.0 && rig.level("home", [290.0, 30.0, 0.0]) > 0.0
    );
}

#[test]
fn a_mark_halves_in_its_half_life_in_few_steps_and_is_dropped_once_faded() {
    for cycle in ["0.04s", "1s", "60s"] {
        let mut rig = agents(&format!("cycle = '{cycle}'"));
        assert_near(
            deposit(&mut rig, 2, "trail", 0.001).run(600.0).integral("trail"),
            0.00025,
            1e-5,
        );
        assert!(rig.tiles_sent <= 33 && rig.steps < 100);
        let steps = rig.run(3600.0).steps;
        assert!(rig.layer("trail").tiles().is_empty() && rig.run(600.0).steps == steps);
    }
}

#[test]
fn a_bad_deposit_is_refused_with_the_reason_and_leaves_nothing() {
    let mut rig = agents("");
    let faults = [
        ("trial", 0.1, "`trail`?"),
        ("trail", 0.0, "more than 0"),
        ("trail", -1.0, "more than 0"),
        ("trail", 1e300, "at most 1 kg"),
    ];
    for (kind, mass_kg, words) in faults {
        let outcome = deposit(&mut rig, 1, kind, mass_kg).run(1.0).outcomes.pop().unwrap();
        assert!(
            outcome.status() == OutcomeStatus::Refused && outcome.reason.contains(words),
            "{outcome:?}"
        );
    }
    assert!(rig.layer("trail").tiles().is_empty());
}

#[test]
fn a_restored_run_goes_on_unchanged() {
    let marked = || {
        let mut rig = agents("");
        deposit(&mut rig, 1, "trail", 0.01);
        rig
    };
    assert_restarts_change_nothing(marked, 25.0);
}
