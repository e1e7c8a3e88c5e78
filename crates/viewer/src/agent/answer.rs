//! What an agent answered in a cycle: its commands with their outcomes, and its drawings.

use super::hex;
use rescuesim_kernel::recorded_outcome;
use rescuesim_proto::{Argument, Command, Commands, Drawing, Outcome};
use rescuesim_record::Frame;
use rescuesim_world::Id;
use serde_json::{Map, Value, json};

/// In the order in which they were given, after whatever befell the whole team.
pub fn orders(Frame { commands, record }: &Frame, team: u32, Id(agent): Id) -> Vec<Value> {
    let accepted = commands.commands.iter().filter(|command| command.agent == agent);
    let accepted = accepted.filter_map(|it| Some((recorded_outcome(record, it)?, Some(it))));
    let refused = record.refusals.iter().filter(|refusal| refusal.team == team);
    let refused = refused.filter_map(|it| Some((it.outcome.as_ref()?, it.command.as_ref())));
    let is_its = |(outcome, command): &(&Outcome, Option<_>)| {
        outcome.agent == agent || (outcome.agent == 0 && command.is_none())
    };
    let mut orders = Vec::from_iter(accepted.chain(refused.filter(is_its)));
    orders.sort_by_key(|(outcome, _)| (outcome.agent, outcome.sequence));
    orders.into_iter().map(order).collect()
}

fn order((outcome, command): (&Outcome, Option<&Command>)) -> Value {
    let arguments = command.into_iter().flat_map(|command| &command.arguments);
    json!({
        "name": outcome.command,
        "arguments": Map::from_iter(arguments.map(|(name, it)| (name.clone(), argument(it)))),
        "status": format!("{:?}", outcome.status()).to_lowercase(),
        "reason": outcome.reason,
    })
}

fn argument(Argument { numbers, text, data }: &Argument) -> Value {
    match (text.is_empty(), data.is_empty()) {
        (false, _) => text.clone().into(),
        (_, false) => hex(data).into(),
        _ => numbers.clone().into(),
    }
}

pub fn drawings(answers: &Commands, Id(agent): Id) -> Vec<Value> {
    let describe = |drawing: &Drawing| {
        json!({
            "shape": format!("{:?}", drawing.shape()).to_lowercase(),
            "points": drawing.points.as_chunks::<2>().0,
            "text": drawing.text,
            "colour": drawing.colour.map(|colour| format!("#{colour:06x}")),
        })
    };
    answers.drawings.iter().filter(|drawing| drawing.agent == agent).map(describe).collect()
}
