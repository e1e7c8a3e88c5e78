//! Perceive and decide: the teams' part of a cycle.

use super::Kernel;
use crate::{KernelError, Peer, commands};
use rescuesim_proto::{Commands, FromKernel, Perception, ToKernel};
use std::time::Duration;

/// A team that has hung would otherwise cost a whole deadline in every cycle.
const MAX_MISSED_RUNNING: u32 = 3;

impl Kernel<'_> {
    /// Asks the teams, and returns the accepted commands in order of agent and sequence.
    pub fn decide(&mut self) -> Result<Commands, KernelError> {
        let cycle = self.cycle + 1;
        let awaited = self.send_perceptions(cycle);
        let deadline = Duration::from_secs_f64(self.settings.kernel.turn_deadline.0);
        let mut accepted = Vec::new();
        let late = self.hub.gather(awaited, deadline, |peer, message| {
            let team = self
                .teams
                .iter_mut()
                .find(|team| team.peer == *peer)
                .expect("only teams are awaited");
            match message {
                ToKernel::Commands(answer) if Some(answer.cycle) <= team.last_missed => {
                    return Ok(false);
                }
                ToKernel::Commands(answer) => {
                    accepted.extend(commands::accept(&self.world, team, cycle, answer))
                }
                _ => team.lose_turn(cycle, "the answer to a Perception must be Commands".into()),
            }
            team.missed_running = 0;
            Ok(true)
        })?;
        self.penalise(&late, cycle, deadline);
        accepted.sort_by_key(|command| (command.agent, command.sequence));
        Ok(Commands { cycle, commands: accepted })
    }

    fn send_perceptions(&mut self, cycle: u32) -> Vec<Peer> {
        let (time_s, mut awaited) = (self.end_of(self.cycle), Vec::new());
        for team in self.teams.iter_mut().filter(|team| self.hub.is_seated(&team.peer)) {
            let mut outcomes = std::mem::take(&mut team.outcomes);
            outcomes.sort_by_key(|outcome| (outcome.cycle, outcome.agent, outcome.sequence));
            let perception = Perception {
                cycle,
                time_s,
                outcomes,
                ..self.senses.perceive(&self.world, &team.agents)
            };
            self.hub.send(&team.peer, FromKernel::Perception(perception));
            awaited.push(team.peer.clone());
        }
        awaited
    }

    fn penalise(&mut self, late: &[Peer], cycle: u32, deadline: Duration) {
        for team in self.teams.iter_mut().filter(|team| late.contains(&team.peer)) {
            team.lose_turn(cycle, format!("no answer came within {deadline:?}"));
            (team.last_missed, team.missed_running) = (Some(cycle), team.missed_running + 1);
            if team.missed_running == MAX_MISSED_RUNNING {
                self.hub.drop_team(
                    &team.peer,
                    &format!("it missed {MAX_MISSED_RUNNING} turns running"),
                );
            }
        }
    }
}
