//! Answers the kernel on behalf of a team's agents.

use crate::perception::TeamPerception;
use crate::{Agent, Common, WorldModel};
use anyhow::{Result, bail};
use rayon::prelude::*;
use rescuesim_proto::{Briefing, Command, Commands, FromKernel, Perception, Role, ToKernel};
use rescuesim_wire::{JoinError, Participant, join_when_up};
use rescuesim_world::Id;
use std::{path::Path, sync::Arc};

/// Fewer are not worth waking a thread for.
const AGENTS_PER_TASK: usize = 16;

type Factory = Box<dyn FnMut(&WorldModel) -> Box<dyn Agent> + Send>;

pub struct Team {
    factory: Factory,
    /// In the order of the briefing.
    members: Vec<(WorldModel, Box<dyn Agent>)>,
}

impl Team {
    /// `factory` makes each agent once the kernel has sent the map.
    pub fn new<A: Agent + 'static>(
        mut factory: impl FnMut(&WorldModel) -> A + Send + 'static,
    ) -> Self {
        Self { factory: Box::new(move |model| Box::new(factory(model))), members: Vec::new() }
    }

    /// Joins a kernel as the scenario's team of that name, and plays until the run is over.
    pub fn play(mut self, address: &str, name: &str, token_file: &Path) -> Result<(), JoinError> {
        join_when_up(address, Role::Team, name, token_file, &mut self)
    }

    fn brief(&mut self, briefing: Briefing) -> Result<Commands> {
        let common = Arc::new(Common::new(briefing)?);
        for &id in &common.briefing.agents {
            let model = WorldModel::new(Id(id), common.clone());
            let agent = (self.factory)(&model);
            self.members.push((model, agent));
        }
        Ok(Commands::default())
    }

    fn decide(&mut self, message: Perception) -> Commands {
        let mut answer = Commands::new(message.cycle, Vec::new());
        let Some((first, _)) = self.members.first() else { return answer };
        let perceptions = TeamPerception::new(message, &first.common.schema);
        let members = self.members.par_iter_mut().enumerate().with_min_len(AGENTS_PER_TASK);
        answer.commands.par_extend(members.flat_map_iter(|(index, (model, agent))| {
            let now = perceptions.of(index).filter(|now| now.is_alive());
            let commands = now.map(|now| {
                model.take_in(&now);
                agent.think(&now, model)
            });
            let id = model.id.0;
            commands.into_iter().flatten().map(move |command| Command { agent: id, ..command })
        }));
        answer
    }
}

impl Participant for Team {
    fn answer(&mut self, message: FromKernel) -> Result<ToKernel> {
        Ok(ToKernel::Commands(match message {
            FromKernel::Briefing(briefing) => self.brief(briefing)?,
            FromKernel::Perception(perception) => self.decide(perception),
            _ => bail!("the kernel sent a message that is not for teams"),
        }))
    }
}
