use super::*;
use std::fs;
use std::time::{Duration, Instant};

/// Asks for the series as the page does, until all has come.
fn last_progress(viewer: &Viewer) -> Value {
    let mut from = 0;
    loop {
        let series = viewer.ask(&format!("series?from={from}"));
        let progress = &series["progress"];
        from = parsed(&series["next_cycle"]);
        if from > parsed::<u32>(&progress["last_cycle"]) && progress["state"] != "live" {
            return progress.clone();
        }
    }
}

#[track_caller]
fn assert_plays_to_its_end(viewer: &Viewer, state: &str, notice: &str) -> u32 {
    let progress = last_progress(viewer);
    let last: u32 = parsed(&progress["last_cycle"]);
    assert_eq!(progress["state"], state);
    assert_mentions(progress["notice"].as_str().unwrap(), &[notice, &last.to_string()]);
    assert_eq!(viewer.ask("frame?cycle=4000000000")["cycle"], last);
    last
}

#[test]
fn a_cut_off_or_damaged_recording_plays_as_far_as_it_can_and_says_so() {
    let desk = Desk::new();
    desk.run("out", "--in-process --set group.0.count=9000 --set duration=20s");
    let mut bytes = fs::read(desk.path("out/run.mcap")).unwrap();
    let place = bytes.len() * 2 / 3;
    desk.write("cut.mcap", &bytes[..place]);
    bytes[place] ^= 0xff;
    desk.write("damaged.mcap", bytes);
    let ends =
        [("cut", "cut_off", "is cut off"), ("damaged", "damaged", "damaged.mcap is damaged")].map(
            |(name, state, notice)| {
                assert_plays_to_its_end(
                    &Viewer::start(&desk, &format!("view {name}.mcap")),
                    state,
                    notice,
                )
            },
        );
    assert!(ends[0] == ends[1] && (1..20).contains(&ends[0]), "{ends:?}");
}

#[test]
fn what_is_no_recording_is_refused_by_name() {
    let desk = Desk::new();
    assert_mentions(&desk.expect(2, "view lane.toml"), &["lane.toml is not a usable recording"]);
    assert_mentions(&desk.expect(2, "view nowhere"), &["cannot open nowhere"]);
}

#[cfg(unix)]
#[test]
fn a_run_that_goes_on_is_followed_at_a_secret_address_until_it_is_killed() {
    let desk = Desk::new();
    let run = Running::start(&desk, "run village.toml --out out --in-process --set duration=1000h");
    let started = Instant::now();
    while rescuesim_record::Recording::open(&desk.path("out")).is_err() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(20));
    }
    let viewer = Viewer::start(&desk, "view out");
    assert_eq!(viewer.request("GET /api/run", &["Host: localhost"]).status, 404);
    assert_eq!([viewer.get("").status, viewer.get("client.js").status], [200; 2]);
    let known: u32 = parsed(&viewer.ask("run")["progress"]["last_cycle"]);
    loop {
        let series = viewer.ask(&format!("series?from={}", known + 1));
        assert_eq!(series["progress"]["state"], "live");
        if series["values"]["time_s"][0] == f64::from(known + 1) {
            break;
        }
    }
    drop(run);
    assert!(assert_plays_to_its_end(&viewer, "cut_off", "is cut off") > known);
}
