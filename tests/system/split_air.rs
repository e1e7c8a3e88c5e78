//! An air process for each substance gives the same run as one for all.

use crate::support::*;

/// Beside the village's chlorine and smoke: a second poison, and the sample team's marks as a liquid.
const MORE: &str = r#"
[[release]]
substance = "ammonia"
at = [20, 40, 1]
mass = 30
start = "7s"

[[pheromone]]
form = "liquid"
toxicity = 0.01
along_track = true
"#;
const SUBSTANCES: [&str; 5] = ["ammonia", "carbon-monoxide", "chlorine", "soot", "trail-vapour"];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("village.toml", desk.read("village.toml") + MORE);
    desk
}

#[track_caller]
fn assert_same_run(desk: &Desk, one: &str, other: &str) {
    let hashes = |out| {
        let mut replay = desk.replay(out);
        Vec::from_iter(std::iter::from_fn(|| Some(replay.advance().unwrap()?.record.hash)))
    };
    assert_eq!(hashes(one), hashes(other));
    let [sensors, others] = [one, other].map(|out| desk.read(&format!("{out}/sensors.csv")));
    assert_mentions(&sensors, &SUBSTANCES);
    assert_eq!(sensors, others);
    let figures = |out| {
        let simulators = desk.summary(out)["simulators"].as_object().unwrap().clone();
        Vec::from_iter(simulators.into_iter().map(|(name, each)| (name, each["figures"].clone())))
    };
    assert_eq!(figures(one), figures(other));
}

#[test]
fn hashes_sensors_and_figures_are_the_same_split_and_whole() {
    let desk = desk();
    for clock in ["--set duration=24s", "--set duration=2min --set cycle=60s"] {
        let whole = desk.run("whole", &format!("--overwrite --in-process {clock}"));
        for name in SUBSTANCES {
            let released = &whole["simulators"]["air"]["figures"][format!("{name}.released_kg")];
            assert!(released.as_f64().unwrap() > 0.0, "{name}");
        }
        for host in ["", "--in-process"] {
            desk.run("split", &format!("--overwrite --split-air {clock} {host}"));
            assert_same_run(&desk, "whole", "split");
        }
        let replay = desk.replay("split");
        for name in SUBSTANCES {
            assert_eq!(replay.world().layer(name).unwrap().spec.owner, format!("air.{name}"));
        }
        assert_mentions(&desk.expect(0, "verify split"), &[whole["hash"].as_str().unwrap()]);
    }
}

#[test]
fn the_parts_may_be_started_by_hand_in_any_order() {
    let desk = desk();
    let options = "--team none --set duration=12s";
    let line =
        format!("kernel village.toml --listen 127.0.0.1:0 --out split --split-air {options}");
    let mut kernel = Running::start(&desk, &line);
    let address: String = kernel.value_after("listening on ");
    let others = ["crowd", "fire", "gas", "health", "pheromone", "smoke"].map(String::from);
    let names = SUBSTANCES.iter().rev().map(|name| format!("air.{name}")).chain(others);
    let start = |name| Running::start(&desk, &format!("sim {name} --kernel {address}"));
    Vec::from_iter(names.map(start)).into_iter().for_each(|piece| _ = piece.end());
    kernel.end();
    desk.run("whole", options);
    assert_same_run(&desk, "whole", "split");
}

#[test]
fn forty_poisons_fit_in_a_cycle_of_a_minute() {
    let desk = Desk::new();
    let built_in = [
        "ammonia",
        "hydrogen-sulphide",
        "sulphur-dioxide",
        "carbon-monoxide",
        "hydrogen-cyanide",
        "phosgene",
        "methane",
    ];
    let own = Vec::from_iter((0..32).map(|number| format!("poison{number}")));
    let mut scenario = desk.read("village.toml");
    for name in &own {
        scenario +=
            &format!("[[substance]]\nname = '{name}'\nmolar_mass = 0.03\nharmful_ppm = 5\n");
        scenario += "probit = { a = -9, b = 1, n = 2 }\n";
    }
    for name in own.iter().map(String::as_str).chain(built_in) {
        scenario += &format!("[[release]]\nsubstance = '{name}'\nat = [110, 70, 1]\nmass = 0.01\n");
    }
    desk.write("village.toml", scenario);
    desk.run("out", "--in-process --set cycle=60s --set group.0.count=10");
    assert!(desk.replay("out").world().layers().count() > 1024);
}

#[test]
fn sim_suggests_the_nearest_name_and_an_air_with_only_sensors_stays_whole() {
    let desk = Desk::new();
    assert_mentions(&desk.expect(2, "sim smok --kernel 127.0.0.1:1"), &["did you mean `smoke`?"]);
    desk.run("out", "--split-air --in-process --set release=[] --set fire=[] --set duration=2s");
    assert!(desk.replay("out").scene().simulators.contains(&"air".into()));
}
