//! What the kernel keeps for one team between its turns.

use crate::Peer;
use prost::Message;
use rescuesim_proto::{Command, Outcome, Refusal};
use rescuesim_world::standard::{BODIES, TEAM};
use rescuesim_world::{Id, World};

/// A refused command may be of any size, and a larger one is recorded by its name alone.
const MAX_KEPT_BYTES: usize = 4 << 10;

pub(crate) struct TeamSeat {
    pub peer: Peer,
    pub number: u8,
    /// Ascending.
    pub agents: Vec<Id>,
    /// For its next perception.
    pub outcomes: Vec<Outcome>,
    /// For this cycle's record.
    pub refusals: Vec<Refusal>,
    /// The last cycle whose deadline it missed. Answers up to that one may still trickle in.
    pub last_missed: Option<u32>,
    pub missed_running: u32,
}

impl TeamSeat {
    pub fn new(name: &str, number: u8, world: &World) -> Self {
        let teams = world.ids(BODIES).iter().zip(world.column(TEAM).unwrap_or_default());
        let agents = teams.filter(|&(_, &team)| team == number).map(|(&id, _)| id).collect();
        Self {
            peer: Peer::team(name),
            number,
            agents,
            outcomes: Vec::new(),
            refusals: Vec::new(),
            last_missed: None,
            missed_running: 0,
        }
    }

    pub fn has(&self, agent: u32) -> bool {
        self.agents.binary_search(&Id(agent)).is_ok()
    }

    pub fn lose_turn(&mut self, cycle: u32, reason: String) {
        tracing::warn!("cycle {cycle}: {} lost its turn: {reason}", self.peer);
        self.refuse(Outcome { cycle, ..Outcome::refused(reason) }, None);
    }

    pub fn refuse(&mut self, outcome: Outcome, command: Option<Command>) {
        let command = command.filter(|command| command.encoded_len() <= MAX_KEPT_BYTES);
        self.outcomes.push(outcome.clone());
        self.refusals.push(Refusal { team: self.number.into(), outcome: Some(outcome), command });
    }
}
