//! What one agent perceives in one cycle.

use crate::rows::{Row, Seen, shares};
use glam::DVec2;
use rescuesim_geometry::AreaId;
use rescuesim_proto::{self as proto, Drawing, LayerSpec, Message, Outcome, Schema};
use rescuesim_world::Column;
use rescuesim_world::packed::unpack;
use rescuesim_world::standard::{AREA, BODIES, HIT_POINTS, POSITION, budget_column_name};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// One cycle's perceptions of a whole team.
pub struct TeamPerception {
    cycle: u32,
    time_s: f64,
    own: Seen,
    seen: Vec<Seen>,
    smells: Vec<(LayerSpec, Vec<[f32; 3]>)>,
    /// In order of agent.
    outcomes: Vec<Outcome>,
    messages: Vec<Message>,
    /// Indices of messages, and each agent's part of those.
    heard: (Vec<u32>, Vec<Range<usize>>),
}

impl TeamPerception {
    pub fn new(message: proto::Perception, schema: &Schema) -> Self {
        let proto::Perception { cycle, time_s, own, seen, smells, mut outcomes, hearing } = message;
        let hearing = hearing.unwrap_or_default();
        let smell = |smell: proto::Smell| {
            let readings: Vec<[f32; 3]> = unpack(&smell.readings).collect();
            // Of a thousand pheromones, most are smelt by nobody.
            readings.iter().find(|reading| reading[0] > 0.0)?;
            let layer = schema.layers.iter().find(|layer| layer.name == smell.layer)?;
            Some((layer.clone(), readings))
        };
        outcomes.sort_by_key(|outcome| outcome.agent);
        Self {
            cycle,
            time_s,
            own: Seen::new(own.unwrap_or_default(), schema, time_s),
            seen: seen.into_iter().map(|sighting| Seen::new(sighting, schema, time_s)).collect(),
            smells: smells.into_iter().filter_map(smell).collect(),
            outcomes,
            heard: (unpack(&hearing.indices).collect(), shares(&hearing.counts)),
            messages: hearing.messages,
        }
    }

    /// `agent` counts the team's agents from 0. `None` if it has left the world.
    pub fn of(&self, agent: usize) -> Option<Perception<'_>> {
        let own = self.own.by(agent).next()?;
        let drawings = Mutex::default();
        Some(Perception {
            cycle: self.cycle,
            time_s: self.time_s,
            own,
            team: self,
            agent,
            drawings,
        })
    }
}

pub struct Perception<'a> {
    /// From 1.
    pub cycle: u32,
    pub time_s: f64,
    /// The agent's own body, with exact values.
    pub own: Row<'a>,
    team: &'a TeamPerception,
    agent: usize,
    drawings: Mutex<Vec<Drawing>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Smell<'a> {
    pub layer: &'a LayerSpec,
    /// In the layer's unit.
    pub level: f64,
    /// Points to where it is stronger, per metre.
    pub gradient: DVec2,
}

impl Smell<'_> {
    /// The level as a multiple of what does lasting harm; 0 for a harmless substance.
    pub fn danger(&self) -> f64 {
        if self.layer.harmful_above > 0.0 { self.level / self.layer.harmful_above } else { 0.0 }
    }
}

impl<'a> Perception<'a> {
    pub fn is_alive(&self) -> bool {
        self.own.get(HIT_POINTS).is_none_or(|points| points > 0.0)
    }

    pub fn position(&self) -> DVec2 {
        self.own.get(POSITION).unwrap_or_default().as_dvec2()
    }

    pub fn area(&self) -> AreaId {
        AreaId(self.own.get(AREA).unwrap_or_default())
    }

    /// The rows in sight, of `BODIES`, `AREAS`, `BUILDINGS`, `OBSTACLES`, `REFUGES` or `VESSELS`.
    pub fn seen(&self, table: &str) -> impl Iterator<Item = Row<'a>> {
        self.sightings().filter(move |(name, _)| *name == table).flat_map(|(_, rows)| rows)
    }

    /// What was said in the last cycle, by this agent too.
    pub fn heard(&self) -> impl Iterator<Item = &'a Message> + use<'a> {
        let TeamPerception { messages, heard: (indices, by_agent), .. } = self.team;
        let own = by_agent.get(self.agent).cloned().unwrap_or_default();
        indices[own].iter().map(|&index| &messages[index as usize])
    }

    /// Those strong enough to notice.
    pub fn smells(&self) -> impl Iterator<Item = Smell<'a>> {
        self.team.smells.iter().filter_map(|(layer, readings)| {
            let [level, x, y] = readings.get(self.agent)?.map(f64::from);
            (level > 0.0).then_some(Smell { layer, level, gradient: DVec2::new(x, y) })
        })
    }

    /// `None` unless that layer is strong enough to notice.
    pub fn smell(&self, layer: &str) -> Option<Smell<'a>> {
        self.smells().find(|smell| smell.layer.name == layer)
    }

    /// The kg that the agent has left of a pheromone; `None` if it has no budget for that kind.
    pub fn budget(&self, pheromone: &str) -> Option<f64> {
        self.own.get(Column::new(BODIES, &budget_column_name(pheromone), "kg"))
    }

    /// What became of the agent's last commands.
    pub fn outcomes(&self) -> &'a [Outcome] {
        let (all, id) = (&self.team.outcomes, self.own.id().0);
        &all[all.partition_point(|outcome| outcome.agent < id)
            ..all.partition_point(|outcome| outcome.agent <= id)]
    }

    /// Shows one of [`draw`](crate::draw)'s shapes to whoever watches this agent in this cycle.
    pub fn draw(&self, drawing: Drawing) {
        let mut drawings = self.drawings.lock().unwrap_or_else(PoisonError::into_inner);
        // One too many goes along, so that the kernel tells the agent of the limit.
        if drawings.len() <= Drawing::MAX_PER_AGENT {
            drawings.push(Drawing { agent: self.own.id().0, ..drawing });
        }
    }

    pub(crate) fn into_drawings(self) -> Vec<Drawing> {
        self.drawings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn sightings(
        &self,
    ) -> impl Iterator<Item = (&'a str, impl Iterator<Item = Row<'a>>)> {
        self.team.seen.iter().map(|seen| (&*seen.table, seen.by(self.agent)))
    }
}
