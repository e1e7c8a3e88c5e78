//! Perceive and decide: the teams' part of a cycle.

use super::{Deadline, Kernel};
use crate::{KernelError, Peer, commands, drawings};
use rescuesim_proto::{Commands, FromKernel, Perception, ToKernel};
use rescuesim_settings::Clock;
use std::time::{Duration, Instant};

/// In lock-step, a team that has hung would otherwise cost a whole deadline in every cycle.
const MAX_MISSED_RUNNING: u32 = 3;

impl Kernel<'_> {
    /// Asks the teams, and returns the accepted commands in order of agent and sequence, with
    /// the drawings in order of agent.
    pub fn decide(&mut self) -> Result<Commands, KernelError> {
        let began = Instant::now();
        let mut accepted = match self.settings.kernel.clock {
            Clock::LockStep => self.turn_in_lock_step()?,
            Clock::Contest => self.turn_in_contest()?,
        };
        accepted.commands.sort_by_key(|command| (command.agent, command.sequence));
        accepted.drawings.sort_by_key(|drawing| drawing.agent);
        self.timing.decide_s = (began.elapsed().as_secs_f32() - self.timing.perceive_s).max(0.0);
        Ok(Commands { cycle: self.cycle + 1, ..accepted })
    }

    fn turn_in_contest(&mut self) -> Result<Commands, KernelError> {
        self.brief_returned_teams();
        let (began, mut accepted) = (Instant::now(), Commands::default());
        self.ask_teams(
            &mut self.peers_of_teams(),
            Deadline::for_turns(&self.settings),
            &mut accepted,
        )?;
        let think_time = Duration::from_secs_f64(self.settings.kernel.think_time.0);
        self.hub.pause(think_time.saturating_sub(began.elapsed()))?;
        Ok(accepted)
    }

    /// A team that is cut off and comes back in time loses no turn.
    fn turn_in_lock_step(&mut self) -> Result<Commands, KernelError> {
        let (mut unanswered, mut accepted) = (self.peers_of_teams(), Commands::default());
        let patience = Deadline::unless_off(&self.settings, self.settings.kernel.rejoin_deadline);
        loop {
            self.hub.await_returns(patience)?;
            let deadline = match self.brief_returned_teams() {
                true => Deadline::for_joining(&self.settings).0,
                false => Deadline::for_turns(&self.settings),
            };
            self.ask_teams(&mut unanswered, deadline, &mut accepted)?;
            if !unanswered.iter().any(|team| self.hub.is_expected_back(team)) {
                return Ok(accepted);
            }
        }
    }

    fn peers_of_teams(&self) -> Vec<Peer> {
        self.teams.iter().map(|team| team.peer.clone()).collect()
    }

    /// Returns whether there were any.
    fn brief_returned_teams(&mut self) -> bool {
        let returned = self.hub.seat_returned();
        for index in (0..self.teams.len())
            .filter(|&i| returned.contains(&self.teams[i].peer))
            .collect::<Vec<_>>()
        {
            self.hub.send(&self.teams[index].peer, self.briefing(&self.teams[index]));
            // That passes over its answer to the briefing.
            (self.teams[index].last_missed, self.teams[index].missed_running) = (Some(0), 0);
        }
        !returned.is_empty()
    }

    /// Leaves in `unanswered` those who are not there, or are lost before they answer.
    fn ask_teams(
        &mut self,
        unanswered: &mut Vec<Peer>,
        deadline: Duration,
        accepted: &mut Commands,
    ) -> Result<(), KernelError> {
        let (cycle, first_cycle) = (self.cycle + 1, self.settings.kernel.first_command_cycle);
        let began = Instant::now();
        let awaited = self.send_perceptions(unanswered, cycle);
        self.timing.perceive_s += began.elapsed().as_secs_f32();
        let late = self.hub.gather(awaited, deadline, |peer, message| {
            let team = self.teams.iter_mut().find(|team| team.peer == *peer);
            let team = team.expect("only teams are awaited");
            match message {
                ToKernel::Commands(answer) if Some(answer.cycle) <= team.last_missed => {
                    return Ok(false);
                }
                ToKernel::Commands(answer) if answer.cycle != cycle => {
                    team.lose_turn(cycle, format!("the answer is for cycle {}", answer.cycle))
                }
                ToKernel::Commands(Commands { commands, drawings, .. }) => {
                    let commands =
                        commands::accept(&self.world, team, cycle, first_cycle, commands);
                    accepted.commands.extend(commands);
                    accepted.drawings.extend(drawings::accept(team, cycle, drawings));
                }
                _ => team.lose_turn(cycle, "the answer to a Perception must be Commands".into()),
            }
            team.missed_running = 0;
            unanswered.retain(|other| other != peer);
            Ok(true)
        })?;
        unanswered.retain(|team| !late.contains(team));
        self.penalise(&late, cycle, deadline);
        Ok(())
    }

    /// Returns those of the teams that are there.
    fn send_perceptions(&mut self, to: &[Peer], cycle: u32) -> Vec<Peer> {
        let (time_s, mut awaited) = (self.end_of(self.cycle), Vec::new());
        for team in &mut self.teams {
            if !(to.contains(&team.peer) && self.hub.is_seated(&team.peer)) {
                continue;
            }
            let mut outcomes = std::mem::take(&mut team.outcomes);
            outcomes.sort_by_key(|outcome| (outcome.cycle, outcome.agent, outcome.sequence));
            let perception = Perception {
                cycle,
                time_s,
                outcomes,
                hearing: Some(self.talk.hearing(&self.world, cycle, team.number, &team.agents)),
                ..self.senses.perceive(&self.world, time_s, team)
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
            if team.missed_running == MAX_MISSED_RUNNING
                && self.settings.kernel.clock == Clock::LockStep
            {
                let reason = format!("it missed {MAX_MISSED_RUNNING} turns running");
                self.hub.drop_team(&team.peer, &reason);
            }
        }
    }
}
