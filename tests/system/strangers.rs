//! Simulators that are not built in, as `docs/simulators.md` shows them.

use crate::support::*;
use rescuesim_kernel::Peer;

#[expect(dead_code, reason = "its `main` reads the command line")]
mod tanker {
    include!("../../crates/sim-sdk/examples/tanker.rs");
}

const PAGE: &str = include_str!("../../docs/simulators.md");

/// Starts a run, and returns it with its address and the token file for this simulator.
fn awaiting(desk: &Desk, name: &str, options: &str) -> (Running, String, String) {
    let mut run = Running::start(desk, &format!("run {options} --await-sim {name}"));
    let address = run.value_after("listening on ");
    let token = run.value_after(&format!("{} may join with the token in ", Peer::simulator(name)));
    (run, address, token)
}

#[test]
fn the_page_quotes_the_example() {
    let example = include_str!("../../crates/sim-sdk/examples/tanker.rs");
    assert!(PAGE.contains(&format!("```rust\n{example}```")));
}

#[test]
fn a_stranger_adds_a_substance_with_a_few_lines_and_a_source_with_one_contribution() {
    let desk = Desk::new();
    let scenario = PAGE.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    desk.write("road.toml", scenario);
    let summaries = ["", "--in-process --split-air"].map(|options| {
        let options =
            format!("road.toml --out out --overwrite --set crowd.response=none {options}");
        let (run, address, token_file) = awaiting(&desk, "tanker", &options);
        tanker::join(&address, &token_file).unwrap();
        run.end();
        desk.summary("out")
    });
    assert_eq!(summaries[0]["hash"], summaries[1]["hash"]);
    let released = &summaries[0]["simulators"]["air"]["figures"]["bromine.released_kg"];
    assert!((released.as_f64().unwrap() - 12.0).abs() < 1e-3, "{released}");
    assert!(summaries[0]["score_parts"]["health"].as_f64().unwrap() < 1.0, "it harms people");
    let last_reading = desk.read("out/sensors.csv").lines().last().unwrap().to_string();
    assert!(last_reading.strip_prefix("60.0,kerb,bromine,").unwrap().parse::<f64>().unwrap() > 1.0);
    desk.expect(0, "export out layer bromine cloud.asc");
    assert!(grid_value(&desk.read("cloud.asc"), 70.0, 20.0) > 1.0);
    assert_mentions(&desk.expect(2, "verify out"), &["`tanker`", "not built in"]);
}

#[test]
fn an_awaited_simulator_takes_the_place_of_its_namesake() {
    let desk = Desk::new();
    let (run, address, _) = awaiting(&desk, "gas", "village.toml --out by-hand --set duration=10s");
    desk.expect(0, &format!("sim gas --kernel {address}"));
    run.end();
    assert_eq!(desk.summary("by-hand")["hash"], desk.run("out", "--set duration=10s")["hash"]);
}

#[test]
fn a_simulator_that_never_comes_or_has_no_proper_name_is_named() {
    let desk = Desk::new();
    let line = "run village.toml --in-process --await-sim flood --set kernel.join_deadline=1s";
    assert_mentions(&desk.expect(1, line), &["simulator `flood`", "join_deadline"]);
    assert_mentions(&desk.expect(2, "run village.toml --await-sim a/b"), &["a/b", "not a name"]);
}
