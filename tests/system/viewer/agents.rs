//! The viewer's account of an agent, against what a real team was sent and answered.

use super::Viewer;
use crate::support::*;
use rescuesim_agents::{SampleAgent, Team, command, standard::*};
use rescuesim_proto::*;
use rescuesim_wire::{Participant, join_when_up};
use rescuesim_world::packed::{lists, number, size_of_value, unpack, unpack_list};
use serde_json::{Value, json};
use std::path::PathBuf;

const NOISY: &str = r#"
[[channel]]
kind = "voice"
range = 60
output = { failure = 0.2, flip = 0.02 }

[[channel]]
bandwidth = 12
input = { failure = 0.1, dropout = 0.1 }
output = { failure = 0.2, dropout = 0.2, flip = 0.02 }
"#;

/// The sample team, which also chatters, changes channels and blunders. It keeps all that passes.
struct Spy {
    team: Team,
    briefing: Briefing,
    turns: Vec<(Perception, Commands)>,
}

impl Participant for Spy {
    fn answer(&mut self, message: FromKernel) -> anyhow::Result<ToKernel> {
        let ToKernel::Commands(mut answer) = self.team.answer(message.clone())? else { panic!() };
        match message {
            FromKernel::Briefing(briefing) => self.briefing = briefing,
            FromKernel::Perception(perception) => {
                let cycle = perception.cycle;
                for &agent in &self.briefing.agents {
                    let extra = match (cycle + agent) % 7 {
                        0 => command::subscribe(&[]),
                        1 => command::subscribe(&[1]),
                        2 => Command::new("jump").with_numbers("height", [2.0]),
                        turn => command::speak(turn % 2, format!("<b>{cycle}</b>")),
                    };
                    answer.commands.push(Command { agent, ..extra });
                }
                self.turns.push((perception, answer.clone()));
            }
            _ => {}
        }
        Ok(ToKernel::Commands(answer))
    }
}

/// The part of a team's packed values that is its `index`th agent's.
fn share<T>(counts: &[u8], index: usize, all: impl Iterator<Item = T>) -> Vec<T> {
    let counts = Vec::from_iter(unpack::<u32>(counts).map(|count| count as usize));
    all.skip(counts[..index].iter().sum()).take(counts[index]).collect()
}

fn numbers(shown: &Value) -> Vec<f64> {
    match shown {
        Value::Array(values) => values.iter().flat_map(numbers).collect(),
        Value::String(letters) => letters.bytes().map(f64::from).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

fn assert_same_rows(shown: &[Value], sent: &Sighting, index: usize, schema: &Schema) {
    let ids = share(&sent.counts, index, unpack::<u32>(&sent.ids));
    assert_eq!(Value::from_iter(shown.iter().map(|row| row["id"].clone())), json!(ids));
    assert!(shown.iter().all(|row| row.as_object().unwrap().len() == sent.columns.len() + 1));
    for (name, bytes) in &sent.columns {
        let spec = schema.columns.iter().find(|it| it.table == sent.table && it.name == *name);
        let (kind, width) = spec.map(|spec| (spec.r#type(), spec.width as usize)).unwrap();
        let rows: Vec<Vec<u8>> = match width {
            0 => lists(kind, bytes).map(|list| unpack_list(list).collect()).collect(),
            _ => bytes.chunks(width * size_of_value(kind)).map(Vec::from).collect(),
        };
        for (row, bytes) in shown.iter().zip(share(&sent.counts, index, rows.iter())) {
            let values = bytes.chunks(size_of_value(kind)).map(|value| number(kind, value));
            assert_eq!(numbers(&row[name]), Vec::from_iter(values), "{name}");
        }
    }
}

fn assert_same_perception(view: &Value, sent: &Perception, index: usize, schema: &Schema) {
    assert_same_rows(&[view["own"].clone()], sent.own.as_ref().unwrap(), index, schema);
    assert_eq!(view["seen"].as_object().unwrap().len(), sent.seen.len());
    for sighting in &sent.seen {
        assert_same_rows(list(&view["seen"][&sighting.table]), sighting, index, schema);
    }
    let smelt = sent.smells.iter().filter_map(|smell| {
        let [level, x, y] = unpack::<[f32; 3]>(&smell.readings).nth(index)?;
        (level > 0.0).then(|| json!([smell.layer, level, [x, y]]))
    });
    assert_eq!(fields(&view["smells"], &["layer", "level", "gradient"]), Vec::from_iter(smelt));
    let Hearing { messages, counts, indices } = sent.hearing.as_ref().unwrap();
    let heard = share(counts, index, unpack::<u32>(indices)).into_iter().map(|index| {
        let Message { sender, channel, data } = &messages[index as usize];
        json!([sender, channel, *channel == 0, format!("{data:x}")])
    });
    let shown = fields(&view["heard"], &["sender", "channel", "voice", "hex"]);
    assert_eq!(shown, Vec::from_iter(heard));
}

fn assert_same_outcomes(shown: &Value, sent: &Perception, agent: u32) {
    let told = sent.outcomes.iter().filter(|outcome| outcome.agent == agent).map(|it| {
        let status = ["", "done", "partial", "refused"][it.status as usize];
        json!([it.command, status, it.reason])
    });
    assert_eq!(fields(shown, &["name", "status", "reason"]), Vec::from_iter(told));
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn fields(rows: &Value, names: &[&str]) -> Vec<Value> {
    list(rows).iter().map(|row| names.iter().map(|&name| row[name].clone()).collect()).collect()
}

/// Returns every view that it has checked.
fn check_run(desk: &Desk, scenario: &str) -> Vec<Value> {
    let line = format!("run {scenario} --out out --in-process --team external");
    let mut run = Running::start(desk, &line);
    let address: String = run.value_after("listening on ");
    let token: PathBuf = run.value_after("team `rescue` may join with the token in ");
    let team = Team::new(SampleAgent::new);
    let mut spy = Spy { team, briefing: Briefing::default(), turns: Vec::new() };
    join_when_up(&address, Role::Team, "rescue", &token, &mut spy).unwrap();
    run.end();

    let (page, schema) = (Viewer::start(desk, "view out"), spy.briefing.schema.unwrap());
    let mut views = Vec::new();
    // Backwards, so that nothing can be left over from the cycle before.
    for (cycle, (perception, answer)) in spy.turns.iter().enumerate().rev() {
        for (index, &agent) in spy.briefing.agents.iter().enumerate() {
            let view = page.ask(&format!("agent?cycle={cycle}&id={agent}"));
            assert_same_perception(&view, perception, index, &schema);
            assert_same_outcomes(&view["last_commands"], perception, agent);
            if let Some((next, _)) = spy.turns.get(cycle + 1) {
                assert_same_outcomes(&view["commands"], next, agent);
            }
            let drawn = answer.drawings.iter().filter(|drawing| drawing.agent == agent);
            let drawn = drawn.map(|it| json!([it.points.as_chunks::<2>().0, it.text]));
            assert_eq!(fields(&view["drawings"], &["points", "text"]), Vec::from_iter(drawn));
            views.push(view);
        }
    }
    let (last, agent) = (spy.turns.len(), spy.briefing.agents[0]);
    assert_eq!(page.ask(&format!("agent?cycle={last}&id={agent}"))["commands"], Value::Null);
    assert_eq!(page.get("api/agent?cycle=1&id=4000000").status, 422);
    views
}

fn all<'a>(views: &'a [Value], pointer: &str) -> Vec<&'a Value> {
    views.iter().flat_map(|view| list(view.pointer(pointer).unwrap())).collect()
}

#[test]
fn an_agents_view_is_what_its_team_was_sent_through_gas_smoke_and_noise() {
    let desk = Desk::new();
    desk.write("noisy.toml", desk.read("village.toml") + NOISY);
    let views = check_run(&desk, "noisy.toml --set duration=30s --set group.0.count=60");
    assert!(!all(&views, "/smells").is_empty() && !all(&views, "/seen/bodies").is_empty());
    let heard = all(&views, "/heard");
    assert!(heard.iter().any(|it| it["bytes"] == 0), "some are drowned");
    let by_radio = heard.iter().filter(|it| it["voice"] == false);
    let texts = Vec::from_iter(by_radio.filter_map(|it| it["text"].as_str()));
    let is_whole = |text: &&str| (1..=30).any(|cycle| *text == format!("<b>{cycle}</b>"));
    assert!(texts.iter().any(is_whole) && !texts.iter().all(is_whole), "some are garbled");
    let commands = all(&views, "/commands");
    assert!(commands.iter().any(|it| it["reason"] == "the channel's 12 bytes are used up"));
    let jump = commands.iter().find(|it| it["name"] == "jump").unwrap();
    assert_eq!((&jump["status"], &jump["arguments"]["height"]), (&json!("refused"), &json!([2.0])));
}

#[test]
fn in_a_match_the_sample_team_draws_its_way_to_where_it_is_sent() {
    let views = check_run(&Desk::new(), "match --set duration=10min");
    assert!(!all(&views, "/seen/obstacles").is_empty());
    let mut walks = 0;
    for view in &views {
        let is_walk = |it: &&Value| it["name"] == MOVE && list(&it["arguments"]["path"]).len() == 2;
        let Some(walk) = list(&view["commands"]).iter().find(is_walk) else { continue };
        let [way, target, note] = list(&view["drawings"]) else { panic!("{}", view["drawings"]) };
        let (points, end) = (list(&way["points"]), numbers(&walk["arguments"]["path"]));
        assert_eq!(points[0], view["own"]["position"]);
        assert_eq!(points.last().unwrap(), &json!([end[0] as f32, end[1] as f32]));
        assert_eq!(
            (&target["shape"], &target["points"][0]),
            (&json!("dot"), points.last().unwrap())
        );
        assert!(note["shape"] == "note" && note["text"] != "waiting");
        walks += 1;
    }
    assert!(walks > 20, "{walks}");
}
