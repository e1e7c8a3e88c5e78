use crate::support::*;
use glam::DVec3;
use rescuesim_proto::OutcomeStatus;
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_wire::decode_map;
use rescuesim_world::standard::*;
use rescuesim_world::{Column, World};

const LOAD: Column<f32> = Column::new(BODIES, "toxic_load.chlorine", "");

fn nose(world: &World, row: usize) -> DVec3 {
    world.column(POSITION).unwrap()[row].as_dvec2().extend(HEAD_HEIGHT_M)
}

#[test]
fn the_cloud_harms_those_in_it_and_nobody_else_and_nobody_enters_a_wall() {
    let desk = Desk::new();
    // These people do not go round it.
    let summary = desk.run("out", "--set crowd.path=funnel --set crowd.response=none");
    let mut replay = desk.replay("out");
    let map = decode_map(replay.scene().setup.as_ref().unwrap().map.as_ref()).unwrap();
    let mut worst = vec![0.0f32; replay.world().ids(BODIES).len()];
    while replay.advance().unwrap().is_some() {
        let world = replay.world();
        for row in (0..worst.len()).filter(|&row| world.column(STATUS).unwrap()[row] == PRESENT) {
            let area = map.area(AreaId(world.column(AREA).unwrap()[row])).unwrap();
            assert!(
                area.shape.contains(nose(world, row).truncate()),
                "row {row}, cycle {}",
                replay.cycle()
            );
            worst[row] = worst[row].max(world.layer("chlorine").unwrap().sample(nose(world, row)));
        }
    }
    let (loads, hit_points) =
        (replay.world().column(LOAD).unwrap(), replay.world().column(HIT_POINTS).unwrap());
    let rows = |wanted: fn(f32) -> bool| {
        (0..worst.len()).filter(|&row| wanted(worst[row])).collect::<Vec<_>>()
    };
    let (spared, gassed) = (rows(|mg_m3| mg_m3 == 0.0), rows(|mg_m3| mg_m3 > 1000.0));
    assert!(spared.len() > 50 && gassed.len() > 20, "{} and {}", spared.len(), gassed.len());
    assert!(spared.iter().all(|&row| loads[row] == 0.0));
    for row in gassed {
        let found = (worst[row], loads[row], hit_points[row]);
        assert!(loads[row] > 0.0 && hit_points[row] < FULL_HIT_POINTS, "row {row}: {found:?}");
    }
    assert!(summary["people"]["evacuated"].as_u64().unwrap() > 50);
}

#[test]
fn until_evacuated_waits_for_people_yet_to_appear() {
    let desk = Desk::new();
    desk.write("people.csv", "x,y,time_s\n1,1,0\n1,1,30\n");
    desk.write(
        "village.toml",
        r#"until = "evacuated"
        map.walkable = "POLYGON ((0 0, 8 0, 8 2, 0 2, 0 0))"
        exit = [{ name = "end", area = "POLYGON ((7 0, 8 0, 8 2, 7 2, 7 0))" }]
        group = [{ from = "people.csv", speed = 1.0 }]"#,
    );
    let summary = desk.run("out", "");
    assert_eq!(summary["people"]["evacuated"], 2);
    assert!((36..=38).contains(&summary["cycles"].as_u64().unwrap()), "{summary}");
    assert_eq!(
        summary["simulators"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["crowd", "health"]
    );
}

#[test]
fn the_sample_team_explores_marks_its_way_and_takes_less_gas_than_one_that_stands() {
    let desk = Desk::new();
    desk.write(
        "village.toml",
        r#"duration = "3min"
        map.walkable = "POLYGON ((0 0, 300 0, 300 200, 0 200, 0 0))"
        release = [{ substance = "chlorine", at = [0, 100, 1], rate = 0.05 }]
        weather = { wind_speed = 3.0, wind_from = 270 }
        agent = [{ kind = "police", count = 20, area = "POLYGON ((60 90, 140 90, 140 110, 60 110, 60 90))" }]"#,
    );
    let play = |team: &str| {
        desk.run(team, &format!("--team {team}"));
        let (mut replay, mut visited) = (desk.replay(team), std::collections::BTreeSet::new());
        while let Some(frame) = replay.advance().unwrap() {
            assert!(
                frame
                    .record
                    .outcomes
                    .iter()
                    .all(|outcome| outcome.status() != OutcomeStatus::Refused)
            );
            visited.extend(
                replay
                    .world()
                    .column(POSITION)
                    .unwrap()
                    .iter()
                    .map(|at| (*at / 20.0).as_ivec2().to_array()),
            );
        }
        let world = replay.world();
        let marked = (0..20)
            .filter(|&row| world.layer("trail").unwrap().sample(nose(world, row)) > 0.0)
            .count();
        (visited.len(), marked, world.column(LOAD).unwrap().iter().sum::<f32>())
    };
    let ((visited, marked, load), (stood_on, unmarked, standing_load)) =
        (play("sample"), play("none"));
    assert!(visited > 75 && stood_on <= 8, "{visited} and {stood_on} of 150 squares");
    assert!(marked > 0 && unmarked == 0);
    assert!(load < standing_load / 10.0, "{load} against {standing_load}");
}

#[test]
fn the_summary_says_who_is_buried_and_where() {
    let desk = Desk::new();
    let printed = desk.expect(0, "run lane.toml --out out --team none --set duration=2min");
    assert_mentions(&printed, &["buried alive     1 near (5, 5) in area 7, level 0: id 4"]);
    let place =
        serde_json::json!({ "area": 7, "level": 0, "at": [5.0, 5.0], "count": 1, "ids": [4] });
    assert_eq!(desk.summary("out")["buried"], serde_json::json!({ "count": 1, "places": [place] }));
}
