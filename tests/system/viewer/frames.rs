use super::*;
use glam::{DVec2, Vec2, dvec2};
use rescuesim_world::standard::{BODIES, HEAD_HEIGHT_M, HIT_POINTS, POSITION};
use serde_json::json;

#[test]
fn a_run_is_described_with_its_units_labels_and_threats() {
    let desk = Desk::new();
    let run = Viewer::of(&desk, "village.toml --set duration=2s").ask("run");
    assert_eq!(run["name"], "village");
    assert_eq!(
        run["progress"],
        json!({"state": "finished", "last_cycle": 2, "notice": null, "held": false})
    );
    let columns = &named(&run["tables"], BODIES)["columns"];
    assert_eq!(named(columns, "kind")["labels"]["2"], "fire brigade");
    assert_eq!(named(columns, "velocity")["unit"], "m/s");
    assert_eq!(named(columns, "track")["internal"], true);
    assert_eq!(named(&run["layers"], "soot")["role"], "smoke");
    assert_eq!(named(&run["layers"], "chlorine.steady")["internal"], true);
    // Chlorine's AEGL-3 for 10 minutes is 50 ppm, and 1 ppm is 3 mg/m3.
    let chlorine = named(&run["layers"], "chlorine");
    assert!((named(&chlorine["threats"], "AEGL-3")["value"].as_f64().unwrap() - 150.0).abs() < 1.0);
    assert_eq!((&chlorine["internal"], &run["agents"][0]["team"]), (&false.into(), &1.into()));
}

#[test]
fn frames_rows_and_points_hold_the_recorded_world_in_whatever_order_they_are_asked_for() {
    let desk = Desk::new();
    let viewer = Viewer::of(&desk, "village.toml");
    let (mut replay, mut worlds) = (desk.replay("out"), Vec::new());
    while {
        worlds.push(replay.world().clone());
        replay.advance().unwrap().is_some()
    } {}
    for cycle in [30, 31, 5, 32, 6, 0, 60, 59, 33, 33, 7] {
        let wanted = "tables=bodies:position:nothing,nowhere&layers=chlorine,soot,soot@2,nothing";
        let (frame, world) = (viewer.ask(&format!("frame?cycle={cycle}&{wanted}")), &worlds[cycle]);
        let (bodies, positions) = (&frame["tables"][BODIES], world.column(POSITION).unwrap());
        assert_eq!((&frame["cycle"], &bodies["ids"]), (&cycle.into(), &json!(world.ids(BODIES))));
        let sent: Vec<f32> = parsed(&bodies["columns"]["position"]["values"]);
        assert!(sent.chunks(2).map(Vec2::from_slice).eq(positions.iter().copied()));
        assert_eq!(frame["layers"].as_object().unwrap().len(), 3);
        for (key, grid) in frame["layers"].as_object().unwrap() {
            let layer = world.layer(key.trim_end_matches("@2")).unwrap();
            let (corner, heights): (DVec2, Vec<f64>) =
                (parsed(&grid["corner"]), parsed(&grid["heights_m"]));
            let [columns, rows]: [usize; 2] = [&grid["columns"], &grid["rows"]].map(parsed);
            let values: Vec<f32> = parsed(&grid["values"]);
            assert_eq!(values.is_empty(), layer.tiles().is_empty());
            for (index, value) in values.into_iter().enumerate() {
                let cell = dvec2((index % columns) as f64, (index / columns % rows) as f64);
                let middle = corner + (cell + 0.5) * layer.spec.cell_m;
                assert_eq!(value, layer.sample(middle.extend(heights[index / columns / rows])));
            }
        }
        let row =
            viewer.ask(&format!("row?cycle={cycle}&table=bodies&id={}", world.ids(BODIES)[3]));
        assert_eq!(row["hit_points"], world.column(HIT_POINTS).unwrap()[3]);
        let DVec2 { x, y } = positions[3].as_dvec2();
        let level = world.layer("chlorine").unwrap().sample(dvec2(x, y).extend(HEAD_HEIGHT_M));
        assert_eq!(viewer.ask(&format!("point?cycle={cycle}&x={x}&y={y}"))["chlorine"], level);
    }
    assert!(
        ["chlorine", "soot"].iter().all(|it| !worlds[30].layer(it).unwrap().tiles().is_empty())
    );
    assert_eq!(viewer.ask("frame?cycle=4000000000")["cycle"], 60);
    assert_eq!(viewer.ask("row?cycle=1&table=bodies&id=999999"), Value::Null);
    assert_eq!(viewer.get("api/frame?cycle=-1").status, 400);

    let series = viewer.ask("series?from=58");
    assert_eq!(series["values"]["time_s"], json!([58.0, 59.0, 60.0]));
    assert_eq!(series["values"]["score"][2], desk.summary("out")["score"]);
    assert_eq!(series["next_cycle"], 61);
}
