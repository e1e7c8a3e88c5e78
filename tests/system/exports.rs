//! Tables, tracks and maps. `validation/test_exports.py` has other programs read the binary formats.

use crate::flood;
use crate::support::*;
use serde_json::Value;
use std::fs;

#[test]
fn a_strangers_table_comes_out_with_its_lists_units_and_real_coordinates() {
    let desk = Desk::new();
    let [x, y] = flood::record(&desk);
    desk.expect(0, "export flood table pumps pumps.csv --time 1.5s --units");
    let hose = format!("[{:?},{:?},{:?},{:?}]", x + 1.0, y + 2.0, x + 3.0, y + 4.0);
    let lines = [
        "cycle,time_s (s),id,id_,outline (m),position_x (m),position_y (m),strokes (1/s)".into(),
        format!("2,2.0,4,0,\"[]\",{x:?},{y:?},\"[0.1,0.2,0.3]\""),
        format!("2,2.0,9,4294967295,\"{hose}\",{:?},{:?},\"[-4.0,5.0,6.0]\"", x + 1.25, y + 2.0),
    ];
    assert_eq!(Vec::from_iter(desk.read("pumps.csv").lines()), lines);

    desk.expect(0, "export flood table bodies all.csv --columns kind,id,status");
    let all = desk.read("all.csv");
    assert!(all.starts_with("cycle,time_s,id,kind,status\n0,0.0,1,civilian,present\n"), "{all}");
    assert_eq!(all.lines().count(), 1 + 4);
}

#[test]
fn commands_have_their_outcomes_and_no_text_passes_for_a_formula() {
    let desk = Desk::new();
    let [x, y] = flood::record(&desk);
    desk.expect(0, "export flood commands commands.csv");
    let first = format!(
        "cycle,time_s,team,agent,sequence,command,status,reason,arguments\n\
         1,1.0,1,1,0,\"'=HYPERLINK(\"\"x\"\"),\nand more\",refused,{},\n\
         1,1.0,0,1,1,move,refused,it is 1 m too deep,\"{{\"\"path\"\":[{:?},{:?}]}}\"\n",
        flood::MARKUP,
        x + 1.0,
        y + 2.0
    );
    let file = desk.read("commands.csv");
    assert!(file.starts_with(&first), "{file}");
}

#[test]
fn a_faulty_request_names_its_cause_and_writes_nothing() {
    let desk = Desk::new();
    flood::record(&desk);
    for (request, cause) in [
        ("table pump x.csv", "did you mean `pumps`?"),
        ("table pumps x.csv --columns stroke", "did you mean `strokes`?"),
        ("table pumps x.xlsx", ".parquet or .csv"),
        ("table pumps x.parquet --cycle 4", "ends at 3.000 s, in cycle 3"),
        ("table pumps nowhere/x.csv", "cannot create nowhere/x.csv"),
        ("layer water x.tif --peak --cycle 1", "cannot be used with"),
        ("layer water x.tif --height nan", "--height is NaN"),
        ("layer water x.tif --height 5000", "is known from 0 to"),
        ("layer water x.png", "ends in .tif or .asc"),
        ("tracks x.geojson --lon-lat", "no projection"),
        ("map x.jpg", "must end in .png"),
        ("map x.png --level 2", "no level 2"),
        ("map x.png --layer watter", "did you mean `water`?"),
    ] {
        assert_mentions(&desk.expect(2, &format!("export flood {request}")), &[cause]);
    }
    assert_eq!(names_in(&desk, "."), ["flood", "lane.toml", "village.toml", "yard", "yard.toml"]);
}

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
    names.retain(|name| name != ".cache");
    names.sort();
    names
}

#[test]
fn an_export_that_fails_halfway_leaves_the_earlier_file_and_no_other() {
    let desk = Desk::new();
    desk.run("out", "--in-process --set group.0.count=9000");
    let mut recording = fs::read(desk.path("out/run.mcap")).unwrap();
    let middle = recording.len() * 2 / 3;
    recording[middle] ^= 0xff;
    desk.write("out/run.mcap", recording);
    fs::create_dir(desk.path("kept")).unwrap();
    desk.write("kept/old.csv", "earlier");
    for request in [
        "export out table bodies kept/old.csv",
        "export out table bodies kept/new.parquet",
        "export out trajectories kept/old.csv",
        "export out tracks kept/new.geojson",
        "report out --out kept/new.html",
    ] {
        assert_mentions(&desk.expect(2, request), &["damaged after cycle"]);
    }
    assert_eq!(
        (names_in(&desk, "kept"), desk.read("kept/old.csv")),
        (vec!["old.csv".into()], "earlier".into())
    );
}

#[test]
fn a_track_goes_round_a_corner_even_within_one_long_cycle() {
    let desk = Desk::new();
    desk.write(
        "village.toml",
        r#"duration = "2min"
        cycle = "60s"
        map.walkable = "POLYGON ((0 0, 20 0, 20 20, 18 20, 18 2, 0 2, 0 0))"
        exit = [{ name = "gate", area = "POLYGON ((18 19, 20 19, 20 20, 18 20, 18 19))" }]
        group = [{ name = "guests", at = [[1, 1]], speed = 1.0 }]
        release = [{ substance = "ammonia", at = [1, 1, 1], rate = 1e-9 }]"#,
    );
    desk.run("out", "--in-process");
    assert_mentions(&desk.expect(0, "export out tracks tracks.geojson"), &["no projection"]);
    let file: Value = serde_json::from_str(&desk.read("tracks.geojson")).unwrap();
    assert_mentions(&file["crs"].to_string(), &["LOCAL_CS"]);
    let (facts, line) = (&file["features"][0]["properties"], &file["features"][0]["geometry"]);
    assert_eq!(
        [&facts["kind"], &facts["group"], &facts["status"]],
        ["civilian", "guests", "evacuated"]
    );
    let points: Vec<[f64; 2]> = serde_json::from_value(line["coordinates"].clone()).unwrap();
    let times: Vec<f64> = serde_json::from_value(facts["times_s"].clone()).unwrap();
    assert!(points[0] == [1.0, 1.0] && points.iter().all(|&[x, y]| x >= 18.0 || y <= 2.0));
    assert!(times.len() == points.len() && times.is_sorted_by(|a, b| a < b), "{times:?}");
    assert!((34.0..38.0).contains(&facts["length_m"].as_f64().unwrap()), "{facts}");
}
