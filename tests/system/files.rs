use crate::support::*;
use std::fs;

#[test]
fn the_bundled_town_runs_from_any_folder_and_never_over_an_earlier_run() {
    let desk = Desk::new();
    assert_mentions(
        &desk.expect(0, "check town"),
        &["ready to run", "air, crowd, fire, gas, health, pheromone, smoke"],
    );
    assert_mentions(&desk.expect(0, "run town"), &["evacuated", "runs/town"]);
    let people = &desk.summary("runs/town")["people"];
    let count = |name: &str| people[name].as_u64().unwrap();
    assert!(count("evacuated") > count("total") / 2, "{people}");
    assert_eq!(count("alive") + count("dead"), count("total"));
    desk.expect(0, "run town --set crowd.response=none --out heedless --no-record");
    assert!(desk.summary("heedless")["people"]["dead"].as_u64().unwrap() > count("dead"));
    assert_mentions(&desk.expect(0, "run town --set duration=1s"), &["runs/town-2"]);
}

#[test]
fn the_pheromone_simulator_needs_pheromones() {
    let desk = Desk::new();
    assert_mentions(&desk.expect(0, "check village.toml"), &["pheromone"]);
    assert!(!desk.expect(0, "check village.toml --set pheromone=[]").contains("pheromone"));
}

#[test]
fn a_run_folder_is_overwritten_only_when_asked() {
    let desk = Desk::new();
    let first = desk.run("out", "--set duration=2s");
    desk.write("out/notes.txt", "mine");
    assert_mentions(
        &desk.expect(2, "run village.toml --out out"),
        &["already holds a run", "--overwrite"],
    );
    desk.expect(2, "run village.toml --out out --overwrite --set cycle=0s");
    assert_mentions(&desk.expect(2, "export out trajectories out/run.mcap"), &["part of the run"]);
    assert_eq!(desk.summary("out"), first);

    assert_eq!(desk.run("out", "--overwrite --no-record --set duration=3s")["cycles"], 3);
    assert!(
        !desk.path("out/run.mcap").exists(),
        "the old recording must not pass for the new run's"
    );
    assert_eq!(desk.read("out/notes.txt"), "mine");
}

#[test]
fn a_faulty_scenario_is_refused_before_anything_is_written() {
    let desk = Desk::new();
    desk.write("typo.toml", desk.read("village.toml").replace("wind_speed", "wind_sped"));
    for command in ["check typo.toml", "run typo.toml --out out"] {
        assert_mentions(&desk.expect(2, command), &["typo.toml:17", "wind_sped", "wind_speed"]);
    }
    assert!(!desk.path("out").exists());
    assert_mentions(&desk.expect(2, "kernel village.toml --listen 0.0.0.0:0"), &["loopback"]);
}

#[test]
fn the_tables_have_a_row_for_each_cycle_and_agree_with_the_summary() {
    let desk = Desk::new();
    let summary = desk.run("out", "--set cycle=0.16s --set duration=24s");
    assert_eq!((&summary["cycles"], &summary["simulated_s"]), (&150.into(), &24.0.into()));
    assert!(summary["wall_s"]["startup"].is_f64() && summary["wall_s"]["cycles"].is_f64());
    let cycles = desk.read("out/cycles.csv");
    let lines: Vec<&str> = cycles.lines().collect();
    assert_eq!((lines.len(), lines[0]), (151, "cycle,time_s,score,alive,evacuated"));
    assert!(lines[3].starts_with("3,0.48,"));
    let people = &summary["people"];
    assert_eq!(
        lines[150],
        format!("150,24.0,{},{},{}", summary["score"], people["alive"], people["evacuated"])
    );

    let sensors = desk.read("out/sensors.csv");
    assert!(sensors.starts_with("time_s,sensor,substance,mg_m3\n"));
    let chlorine = sensors.lines().filter_map(|line| line.split_once(",'=downwind,chlorine,"));
    let readings: Vec<f64> = chlorine.map(|(_, value)| value.parse().unwrap()).collect();
    assert!(readings.len() == 150 && readings[0] == 0.0 && readings[149] > 100.0, "{readings:?}");
}

#[test]
fn exports_land_on_the_maps_own_coordinates_however_far_out() {
    let desk = Desk::new();
    desk.write(
        "village.toml",
        r#"duration = "90s"
        map.walkable = "POLYGON ((500000 6000000, 500100 6000000, 500100 6000100, 500000 6000100, 500000 6000000))"
        exit = [{ name = "gate", area = "POLYGON ((500020 6000089, 500021 6000089, 500021 6000091, 500020 6000091, 500020 6000089))" }]
        group = [{ at = [[500010.125, 6000090]], speed = 1.0 }]
        release = [{ substance = "ammonia", at = [500010, 6000020, 1], rate = 0.1, duration = "10s" }]
        weather = { wind_speed = 5.0, wind_from = 270 }"#,
    );
    desk.run("out", "");
    desk.expect(0, "export out trajectories walk.txt");
    let walk = desk.read("walk.txt");
    assert!(
        walk.starts_with(
            "# framerate: 1 fps\n# id frame x/m y/m z/m kind\n1 0 500010.125 6000090.000 "
        ),
        "{walk}"
    );
    let last: Vec<f64> =
        walk.lines().last().unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
    assert!(
        (10.0..=12.0).contains(&last[1]) && (500_020.0..=500_021.0).contains(&last[2]),
        "{last:?}"
    );

    let export = |options: &str| {
        desk.expect(0, &format!("export out layer ammonia grid.asc {options}"));
        let grid = desk.read("grid.asc");
        [6_000_020.5, 6_000_080.0].map(|y| grid_value(&grid, 500_030.0, y))
    };
    let (peak, early) = (export("--peak"), export("--time 8s"));
    assert!(peak[0] >= early[0] && early[0] > 10.0 && peak[1] == 0.0, "{peak:?} {early:?}");
    assert_eq!(export(""), [0.0, 0.0]);
    assert_mentions(
        &desk.expect(2, "export out layer amonia grid.asc"),
        &["did you mean `ammonia`?"],
    );
    assert_mentions(
        &desk.expect(2, "export out layer ammonia grid.asc --time 2min"),
        &["ends at 90"],
    );
}

#[test]
fn a_cut_off_recording_plays_up_to_its_last_whole_cycle_and_a_foreign_one_is_refused() {
    let desk = Desk::new();
    desk.run("out", "--set group.0.count=9000");
    let mut recording = fs::read(desk.path("out/run.mcap")).unwrap();
    desk.write("cut.mcap", &recording[..recording.len() * 2 / 3]);
    let report = desk.expect(0, "verify cut.mcap");
    assert_mentions(&report, &["cut off", "cycles agree"]);
    assert!(!report.contains("all 60") && !report.contains("all 0"), "{report}");

    let middle = recording.len() * 2 / 3;
    recording[middle] ^= 0xff;
    desk.write("damaged.mcap", recording);
    assert_mentions(
        &desk.expect(2, "export damaged.mcap trajectories walk.txt"),
        &["damaged after cycle"],
    );
    assert_mentions(
        &desk.expect(2, "verify village.toml"),
        &["village.toml is not a usable recording"],
    );
    assert_mentions(&desk.expect(2, "verify nowhere"), &["cannot open nowhere"]);
}
