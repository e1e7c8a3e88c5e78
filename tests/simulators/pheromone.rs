//! Deposits land under the agent or along its way, fade, evaporate and harm.

mod air;
mod rules;

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing, setup};
use glam::{Vec2, vec2};
use rescuesim_pheromone::Pheromone;
use rescuesim_sim_sdk::geometry::{Area, AreaId};
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus, Registration, Schema, Stage};
use rescuesim_sim_sdk::world::{World, standard::*};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step};

/// Stands in for the crowd. Its one agent walks 30 m east and then north, at 1 m/s.
struct Walker {
    /// Of the track.
    parts: usize,
}

impl Walker {
    fn new(setup: Setup) -> Result<Self> {
        Ok(Self { parts: (setup.settings.cycle.0 / 2.0) as usize })
    }

    fn at(time_s: f64) -> Vec2 {
        vec2(time_s.min(30.0) as f32, (time_s - 30.0).max(0.0) as f32)
    }
}

impl Simulator for Walker {
    fn register(&self) -> Registration {
        let columns = Vec::from_iter((self.parts > 0).then(|| TRACK.spec_repeated(self.parts)));
        let schema = Some(Schema { columns, ..Schema::default() });
        Registration { schema, stages: vec![Stage::Motion.into()], subscription: None }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        out.write(POSITION, &[Self::at(step.time_s + step.cycle_s)]);
        if self.parts > 0 {
            let middles_s = (0..self.parts).map(|part| step.time_s + 2.0 * part as f64 + 1.0);
            out.write(TRACK, &Vec::from_iter(middles_s.map(Self::at)));
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn restore(&mut self, _: &World, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// For a minute, agent 1 lays 1 g of `trail` a second.
fn drip(rig: &mut Rig, cycle_s: f64) -> &mut Rig {
    for _ in 0..(60.0 / cycle_s).round() as u32 {
        deposit(rig, 1, "trail", 0.001 * cycle_s).run(cycle_s);
    }
    rig
}

/// Adds to the schema what another simulator or the scenario would.
fn extend(rig: &mut Rig, change: impl FnOnce(&mut Schema)) {
    let (mut schema, snapshot) =
        (rig.world.schema().clone(), rig.world.snapshot(rig.world.schema()));
    change(&mut schema);
    rig.world = World::new(schema);
    rig.world.apply(&snapshot).unwrap();
}

/// Also checks that the books of `trail` balance.
#[track_caller]
fn booked(rig: &Rig, figure: &str) -> f64 {
    let kg = |figure: &str| rig.figures[&format!("trail.{figure}_kg")];
    assert_near(kg("on_ground") + kg("decayed") + kg("to_air"), kg("deposited"), 1e-5);
    kg(figure)
}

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
fn a_trail_follows_the_track_round_a_corner_whatever_the_cycle() {
    for cycle_s in [0.04, 1.0, 10.0, 60.0] {
        let keys = format!(
            "cycle = '{cycle_s}s'\npheromone = [{{ along_track = true, cell = 2, half_life = '1min' }}]"
        );
        let mut rig = Rig::new(&keys, &[Vec2::ZERO], simulators![Walker, Pheromone]);
        drip(&mut rig, cycle_s);
        for time_s in [5.0, 15.0, 25.0, 35.0, 45.0, 55.0] {
            // 1 g/m, shared between the two rows of cells that the way runs between.
            let expected = 1000.0 / 4.0 * libm::exp2((time_s - 60.0) / 60.0);
            let place = Walker::at(time_s).as_dvec2().extend(0.0);
            assert_near(rig.level("trail", place.into()), expected, 0.04);
        }
        assert_eq!(rig.level("trail", [15.0, 15.0, 0.0]), 0.0, "no corner is cut");
        assert_near(booked(&rig, "on_ground"), rig.integral("trail"), 1e-5);
        assert_near(booked(&rig, "deposited"), 0.06, 1e-9);
    }
}

#[test]
fn a_mark_is_smelt_only_on_its_own_storey() {
    let mut site = setup("");
    let ground = site.map.areas[0].clone();
    site.map.areas.push(Area { id: AreaId(9), level: 1, floor_z: 3.0, ..ground });
    let mut rig = Rig::on(site, &[vec2(2.0, 2.0), vec2(42.0, 2.0)], simulators![Pheromone]);
    rig.act(|out| out.write(Z, &[0.0, 3.0]));
    deposit(deposit(&mut rig, 1, "trail", 0.016), 2, "trail", 0.016).run(1.0);
    let noses = [[2.0, 2.0, 1.5], [2.0, 2.0, 4.5], [42.0, 2.0, 1.5], [42.0, 2.0, 4.5]];
    assert_eq!(noses.map(|nose| rig.level("trail", nose).round()), [1000.0, 0.0, 0.0, 1000.0]);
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
