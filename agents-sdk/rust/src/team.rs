//! Answers the kernel on behalf of a team's agents.

use crate::perception::TeamPerception;
use crate::{Agent, Common, WorldModel};
use anyhow::{Result, bail};
use prost::Message;
use rayon::prelude::*;
use rescuesim_proto::{Briefing, Commands, Drawing, FromKernel, Perception, Role, ToKernel};
use rescuesim_wire::{JoinError, MAX_TEAM_MESSAGE_BYTES, Participant, join_when_up};
use rescuesim_world::Id;
use std::{path::Path, sync::Arc};

/// Fewer are not worth waking a thread for.
const AGENTS_PER_TASK: usize = 16;
/// The most that protobuf puts in front of a message within another: a tag and a length.
const FRAMING_BYTES: usize = 5;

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
        let turns = members.filter_map(|(index, (model, agent))| {
            let now = perceptions.of(index).filter(|now| now.is_alive())?;
            model.take_in(&now);
            let mut commands = agent.think(&now, model);
            commands.iter_mut().for_each(|command| command.agent = model.id.0);
            Some((commands, now.into_drawings()))
        });
        let (commands, drawings): (Vec<_>, Vec<_>) = turns.unzip();
        answer.commands.extend(commands.into_iter().flatten());
        add_what_fits(&mut answer, drawings.into_iter().flatten());
        answer
    }
}

/// An answer that is too large would cut the team off, which a drawing must never do.
fn add_what_fits(answer: &mut Commands, drawings: impl Iterator<Item = Drawing>) {
    let mut room = MAX_TEAM_MESSAGE_BYTES.saturating_sub(answer.encoded_len() + FRAMING_BYTES);
    answer.drawings.extend(drawings.filter(|drawing| {
        let left = room.checked_sub(drawing.encoded_len() + FRAMING_BYTES);
        left.inspect(|&left| room = left).is_some()
    }));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DVec2, command, draw};
    use rescuesim_proto::JoinRequest;

    #[test]
    fn drawings_never_make_an_answer_too_large() {
        let mut answer = Commands::new(1, vec![command::speak(1, vec![0; 15 << 20])]);
        add_what_fits(&mut answer, std::iter::repeat_n(draw::line([DVec2::ONE; 1000]), 200));
        assert_eq!((answer.commands.len(), answer.drawings.len()), (1, 130));
        let message = JoinRequest { body: Some(ToKernel::Commands(answer)) };
        assert!(message.encoded_len() <= MAX_TEAM_MESSAGE_BYTES);
    }
}
