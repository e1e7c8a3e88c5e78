//! Pheromone as teams and scenario authors meet it.

use crate::support::*;
use rescuesim_agents::{Perception, Team, WorldModel, command};
use rescuesim_kernel::Peer;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

const RIVALS: &str = r#"
duration = "12s"
map.walkable = "POLYGON ((0 0, 200 0, 200 100, 0 100, 0 0))"
agent = [
    { kind = "police", at = [[50, 50]], team = "red" },
    { kind = "police", at = [[51, 50]], team = "blue" },
]
pheromone = [
    { name = "common" },
    { name = "dye", form = "liquid", team = "blue", budget = 0.1 },
    { name = "musk", form = "gas", team = "blue" },
]
"#;

#[test]
fn only_its_own_team_lays_smells_and_feels_a_private_kind() {
    let desk = Desk::new();
    desk.write("rivals.toml", RIVALS);
    let mut run = Running::start(&desk, "run rivals.toml --team external --split-air --out out");
    let address: String = run.value_after("listening on ");
    let teams = ["red", "blue"].map(|name| {
        let token: String =
            run.value_after(&format!("{} may join with the token in ", Peer::team(name)));
        let (address, learnt) = (address.clone(), Arc::new(Mutex::new(BTreeSet::new())));
        let notes = learnt.clone();
        let agent = move |now: &Perception, model: &WorldModel| {
            let mut notes = notes.lock().unwrap();
            notes.insert(format!("{:?}", model.common.schema));
            notes.extend(now.smells().map(|smell| format!("smelt {}.", smell.layer.name)));
            notes.extend(now.budget("dye").map(|left_kg| format!("{left_kg:.2} kg of dye")));
            ["common", "dye", "musk"].map(|kind| command::deposit(kind, 0.03)).to_vec()
        };
        let team = Team::new(move |_| agent.clone());
        (std::thread::spawn(move || team.play(&address, name, token.as_ref()).unwrap()), learnt)
    });
    let [red, blue] = teams.map(|(thread, learnt)| {
        thread.join().unwrap();
        Vec::from_iter(learnt.lock().unwrap().clone()).join("\n")
    });
    run.end();

    assert!(
        red.contains("smelt common.") && !red.contains("dye") && !red.contains("musk"),
        "{red}"
    );
    let smells = ["smelt common.", "smelt dye.", "smelt dye-vapour.", "smelt musk."];
    assert_mentions(&blue, &[&smells[..], &["0.10 kg", "0.07 kg", "0.00 kg"]].concat());
    let figures = &desk.summary("out")["simulators"]["pheromone"]["figures"];
    let grams = |kind| (figures[format!("{kind}.deposited_kg")].as_f64().unwrap() * 1e3).round();
    assert_eq!(["common", "dye", "musk"].map(grams), [720.0, 100.0, 360.0]);
    desk.expect(0, "verify out");
}

#[test]
fn an_unknown_team_is_refused_with_its_line() {
    let desk = Desk::new();
    desk.write(
        "rivals.toml",
        RIVALS.replace("\"gas\", team = \"blue\"", "\"gas\", team = \"bleu\""),
    );
    assert_mentions(
        &desk.expect(2, "check rivals.toml"),
        &["rivals.toml:11", "did you mean `blue`?"],
    );
}

#[test]
fn only_a_volatile_kind_starts_the_air() {
    let desk = Desk::new();
    assert_mentions(&desk.expect(0, "check stigmergy"), &["simulators  crowd, health, pheromone"]);
    let checked = desk.expect(0, "check stigmergy --set pheromone.0.form=liquid");
    assert_mentions(&checked, &["simulators  air, crowd, health, pheromone"]);
}
