//! What `docs/tutorial.md` says of `match` and of its own team.

use crate::support::*;
use rescuesim_kernel::Peer;

#[expect(dead_code, reason = "its `main` reads the command line")]
mod diggers {
    include!("../../agents-sdk/rust/examples/diggers.rs");

    pub fn team() -> Team {
        Team::new(|_| Digger::default())
    }
}

#[test]
fn the_page_quotes_the_example() {
    let example = include_str!("../../agents-sdk/rust/examples/diggers.rs");
    assert!(include_str!("../../docs/tutorial.md").contains(&format!("```rust\n{example}```")));
}

#[test]
fn the_sample_team_beats_no_team() {
    let desk = Desk::new();
    let [none, sample] = ["none", "sample"].map(|team| {
        let score = |seed| {
            let out = format!("{team}{seed}");
            desk.expect(
                0,
                &format!("run match --team {team} --seed {seed} --out {out} --no-record"),
            );
            desk.summary(&out)["score"].as_f64().unwrap()
        };
        (1..=3).map(score).sum::<f64>()
    });
    assert!(sample > 1.1 * none, "{sample} against {none}");
}

#[test]
fn the_diggers_dig_people_out() {
    let desk = Desk::new();
    let mut run = Running::start(&desk, "run match --team external --out out --no-record");
    let address: String = run.value_after("listening on ");
    let token_file: String =
        run.value_after(&format!("{} may join with the token in ", Peer::team("rescue")));
    diggers::team().play(&address, "rescue", token_file.as_ref()).unwrap();
    run.end();
    let health = &desk.summary("out")["simulators"]["health"]["figures"];
    assert!(health["dug_out"].as_f64().unwrap() > 0.0, "{health}");
}
