//! A recording of a stranger's simulator and a careless team, in a yard far from the map's zero.

use crate::support::*;
use glam::{Vec2, vec2};
use rescuesim_proto::*;
use rescuesim_record::{Recorder, RunFolder};
use rescuesim_sim_sdk::Output;
use rescuesim_world::standard::{BODIES, MOVE};
use rescuesim_world::{Column, Id, ListColumn, TileKey, World};

pub const MARKUP: &str = "<script>alert('&')</script>";
pub const FORMULA: &str = "=HYPERLINK(\"x\"),\nand more";

const YARD: &str = r#"duration = "4s"
    map.walkable = "POLYGON ((500000 6000000, 500040 6000000, 500040 6000020, 500000 6000020, 500000 6000000))"
    group = [{ at = [[500005, 6000005]] }]"#;
const PLACE: Column<Vec2> = Column::new("pumps", "position", "m");
const SERIAL: Column<u32> = Column::new("pumps", "id", "");
const STROKES: Column<f32> = Column::new("pumps", "strokes", "1/s");
const HOSE: ListColumn<Vec2> = ListColumn(Column::new("pumps", "outline", "m"));

/// Writes the folder `flood`, with three of its four cycles. Returns the local origin.
pub fn record(desk: &Desk) -> [f64; 2] {
    desk.write("yard.toml", YARD);
    desk.expect(0, "run yard.toml --out yard --in-process");
    let yard = desk.replay("yard");
    let mut schema = yard.world().schema().clone();
    schema.tables.push(TableSpec::new("pumps"));
    schema.columns.extend([PLACE.spec(), SERIAL.spec(), STROKES.spec_repeated(3), HOSE.spec()]);
    let layer = |name: &str, unit: &str, heights_m: &[f64]| LayerSpec {
        name: name.into(),
        unit: unit.into(),
        cell_m: 1.0,
        heights_m: heights_m.into(),
        ..LayerSpec::default()
    };
    schema.layers = vec![
        layer("water", "<i>fathoms", &[0.0]),
        layer("mist", "g/m3", &[1.5, 30.0]),
        layer("oil", "m", &[0.0]),
    ];
    let mut world = World::new(schema.clone());
    world.apply(&yard.world().snapshot(yard.world().schema())).unwrap();
    let keyframe = |world: &World| Keyframe {
        world: Some(world.snapshot(world.schema())),
        hash: world.hash(),
        ..Keyframe::default()
    };
    let folder = RunFolder::at(&desk.path("flood"), false).unwrap();
    let scene = Scene { name: MARKUP.into(), credit: MARKUP.into(), ..yard.scene().clone() };
    let mut recorder = Recorder::create(&folder, scene, schema, &keyframe(&world)).unwrap();
    for cycle in 1..=3 {
        let changes = changes(&world, cycle);
        world.apply(&changes).unwrap();
        let (commands, record) = orders(cycle, world.ids(BODIES)[0].0);
        let record = CycleRecord { changes: vec![changes], hash: world.hash(), ..record };
        recorder.commands(&commands).unwrap();
        recorder.cycle(&record, || Keyframe { cycle, ..keyframe(&world) }).unwrap();
    }
    recorder.finish().unwrap();
    yard.map().unwrap().origin.to_array()
}

fn changes(world: &World, cycle: u32) -> Delta {
    let mut out = Output::new(world);
    if cycle == 1 {
        out.change_rows("pumps", &[], &[Id(4), Id(9)]);
    } else {
        out.write_rows(PLACE, [(Id(9), vec2(1.25, cycle as f32))].into_iter());
        out.write_rows(SERIAL, [(Id(9), u32::MAX)].into_iter());
        out.write(STROKES, &[0.1, 0.2, 0.3, -4.0, 5.0, 6.0]);
        out.write_lists(HOSE, [(Id(9), &[vec2(1.0, 2.0), vec2(3.0, 4.0)][..])].into_iter());
    }
    // The water is deepest in the second cycle, and the mist never comes down.
    let mut tile = [[0.0; 16]; 16];
    tile[3][5] = [1.0, 7.5, 2.0][cycle as usize - 1];
    out.write_tiles("water", [(TileKey { x: 0, y: 0, z: 0 }, Some(&tile))]);
    out.write_tiles("mist", [(TileKey { x: 0, y: 0, z: 1 }, Some(&[[-3.0; 16]; 16]))]);
    out.finish().delta.unwrap()
}

fn orders(cycle: u32, agent: u32) -> (Commands, CycleRecord) {
    let walk = Command { agent, ..Command::new(MOVE).with_numbers("path", [1.0, 2.0]) };
    let outcome = |sequence, command: &str, outcome| Outcome {
        cycle,
        agent,
        sequence,
        command: command.into(),
        ..outcome
    };
    let refusal = |outcome| Refusal { team: 1, outcome: Some(outcome), command: None };
    let toll =
        [(format!("{MARKUP}.deaths"), cycle.into()), ("drowning.lost_hit_points".into(), 25e3)];
    let record = CycleRecord {
        cycle,
        time_s: cycle.into(),
        tally: Some(Tally { total: 1, alive: 1, ..Tally::default() }),
        outcomes: vec![outcome(1, MOVE, Outcome::refused(format!("it is {cycle} m too deep")))],
        refusals: vec![refusal(outcome(0, FORMULA, Outcome::refused(MARKUP)))],
        figures: [("flood".into(), Figures { values: toll.into() })].into(),
        ..CycleRecord::default()
    };
    (Commands::new(cycle, vec![Command { sequence: 1, ..walk }]), record)
}
