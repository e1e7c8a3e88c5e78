//! One agent's view of a frame: what it perceived of that world, and what it answered.

mod answer;
mod senses;

use crate::{Run, packet::Packet};
use anyhow::Result;
use bytes::Bytes;
use rescuesim_proto::{Commands, CycleRecord};
use rescuesim_record::{BadInput, Frame};
use rescuesim_world::Id;
use rescuesim_world::standard::{BODIES, POSITION, TEAM, Z};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
pub struct AgentAt {
    cycle: u32,
    id: Id,
}

pub fn view(run: &Run, &AgentAt { cycle, id }: &AgentAt) -> Result<Bytes> {
    let replay = run.at(cycle)?;
    let (world, cycle) = (replay.world(), replay.cycle());
    let last = match cycle {
        0 => Frame { commands: Commands::default(), record: CycleRecord::default() },
        _ => run.recording.frame(cycle)?,
    };
    let next = (cycle < run.last_cycle()).then(|| run.recording.frame(cycle + 1)).transpose()?;
    let recalled = run.hindsight()?.recall(world, &last.commands, &last.record, id);
    let (recalled, row) = recalled
        .zip(world.row_of(BODIES, id))
        .ok_or_else(|| BadInput(format!("{} is no agent in cycle {cycle}.", id.0)))?;

    let at = world.column(POSITION).map(|positions| positions[row]).unwrap_or_default();
    let team = world.column(TEAM).map_or(0, |teams| teams[row].into());
    let (schema, perception) = (world.schema(), &recalled.perception);
    Ok(Packet::of(json!({
        "id": id.0,
        "cycle": cycle,
        "team": recalled.team,
        "aware": recalled.is_aware,
        "position": [at.x, at.y, world.column(Z).map_or(0.0, |heights| heights[row])],
        "sight_range_m": recalled.sight_range_m,
        "own": perception.own.as_ref().and_then(|own| senses::rows(own, schema).pop()),
        "seen": senses::seen(perception, schema),
        "smells": senses::smells(perception, schema),
        "heard": senses::heard(&recalled.heard),
        "last_commands": answer::orders(&last, team, id),
        "commands": next.as_ref().map(|next| answer::orders(next, team, id)),
        "drawings": answer::drawings(&next.as_ref().unwrap_or(&last).commands, id),
    })))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
