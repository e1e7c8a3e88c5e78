//! Every command that a team gave, with what became of it.

use super::field::Field;
use super::{clock_fields, write_table};
use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use glam::DVec2;
use rescuesim_proto::{Argument, Command, Outcome, OutcomeStatus};
use rescuesim_record::{Frame, Replay};
use rescuesim_world::Id;
use rescuesim_world::standard::{BODIES, CLEAR_WAY, MOVE, TEAM};
use serde_json::{Map, Value, json};
use std::path::Path;

/// The commands and parameters that hold points of the map.
const POINTS: [(&str, &str); 2] = [(MOVE, "path"), (CLEAR_WAY, "towards")];

pub fn commands(replay: &mut Replay, path: &Path) -> Result<()> {
    let origin = replay.map()?.origin;
    let numbers = ["team", "agent", "sequence"].map(|name| Field::whole(name, ""));
    let texts = ["command", "status", "reason", "arguments"].map(Field::text);
    let fields = clock_fields().into_iter().chain(numbers).chain(texts).collect();
    write_table(replay, path, fields, false, |replay, batch| {
        while let Some(frame) = replay.advance()? {
            for (team, outcome, command) in rows_of(&frame, replay) {
                let whole = [replay.cycle(), team, outcome.agent, outcome.sequence];
                let [cycle, team, agent, sequence] = whole.map(f64::from);
                let numbers = [cycle, replay.time_s(), team, agent, sequence];
                let arguments = command.map(|command| arguments_of(command, origin).to_string());
                let texts = [
                    outcome.command.clone(),
                    status_of(outcome).into(),
                    outcome.reason.clone(),
                    arguments.unwrap_or_default(),
                ];
                let (first, last) = batch.fields.split_at_mut(numbers.len());
                first.iter_mut().zip(numbers).for_each(|(field, number)| field.extend([number]));
                last.iter_mut().zip(texts).for_each(|(field, text)| field.push_text(text));
                batch.make_room()?;
            }
        }
        Ok(())
    })
}

/// With the team's number, in order of agent and sequence.
fn rows_of<'a>(frame: &'a Frame, replay: &Replay) -> Vec<(u32, &'a Outcome, Option<&'a Command>)> {
    let (world, accepted) = (replay.world(), &frame.commands.commands);
    let team_of = |agent| Some(world.column(TEAM)?[world.row_of(BODIES, Id(agent))?].into());
    let simulated = frame.record.outcomes.iter().map(|outcome| {
        let key = (outcome.agent, outcome.sequence);
        let found = accepted.binary_search_by_key(&key, |it| (it.agent, it.sequence)).ok();
        (team_of(outcome.agent).unwrap_or(0), outcome, found.map(|index| &accepted[index]))
    });
    let refused = frame.record.refusals.iter();
    let refused =
        refused.filter_map(|it| Some((it.team, it.outcome.as_ref()?, it.command.as_ref())));
    let mut rows = Vec::from_iter(simulated.chain(refused));
    rows.sort_by_key(|(_, outcome, _)| (outcome.agent, outcome.sequence));
    rows
}

fn status_of(outcome: &Outcome) -> &'static str {
    match outcome.status() {
        OutcomeStatus::Done => "done",
        OutcomeStatus::Partial => "partial",
        OutcomeStatus::Refused | OutcomeStatus::Unspecified => "refused",
    }
}

fn arguments_of(command: &Command, origin: DVec2) -> Value {
    let arguments = command.arguments.iter().map(|(name, Argument { numbers, text, data })| {
        let value = if !text.is_empty() {
            json!(text)
        } else if !data.is_empty() {
            json!(STANDARD.encode(data))
        } else if POINTS.contains(&(&command.name, name)) {
            numbers.iter().enumerate().map(|(at, number)| number + origin[at % 2]).collect()
        } else {
            json!(numbers)
        };
        (name.clone(), value)
    });
    Map::from_iter(arguments).into()
}
