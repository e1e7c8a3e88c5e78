//! What a team is told when it joins.

use super::{Deadline, Kernel, ask};
use crate::perception::Senses;
use crate::team_seat::TeamSeat;
use crate::{KernelError, registry};
use rescuesim_proto::{Briefing, FromKernel, ToKernel};
use rescuesim_world::random;
use std::time::Duration;

impl Kernel<'_> {
    pub(super) fn brief_teams(&mut self) -> Result<(), KernelError> {
        let seated = self.teams.iter().filter(|team| self.hub.is_seated(&team.peer));
        let briefings = seated.map(|team| (team.peer.clone(), self.briefing(team))).collect();
        let is_ready = |message| matches!(message, ToKernel::Commands(_)).then_some(());
        ask(self.hub, briefings, Deadline::for_joining(&self.settings), is_ready).map(drop)
    }

    pub(super) fn briefing(&self, team: &TeamSeat) -> FromKernel {
        let (setup, kernel) = (&self.setup, &self.settings.kernel);
        let seconds = |limit: Duration| {
            if limit == Duration::MAX { f64::INFINITY } else { limit.as_secs_f64() }
        };
        FromKernel::Briefing(Briefing {
            map: setup.map.clone(),
            schema: Some(registry::agent_view(self.world.schema(), team.number)),
            agents: team.agents.iter().map(|agent| agent.0).collect(),
            own: Some(Senses::own_rows(&self.world, team)),
            cycle_s: setup.cycle_s,
            last_cycle: setup.last_cycle,
            first_command_cycle: kernel.first_command_cycle,
            seed: random::derive_seed(setup.seed, &format!("team {}", team.peer.name)),
            sight_range_m: kernel.sight_range,
            drone_sight_range_m: kernel.drone_sight_range,
            channels: self.talk.channels(),
            subscriptions: kernel.subscriptions,
            centre_subscriptions: kernel.centre_subscriptions,
            think_time_s: kernel.think_time.0,
            turn_deadline_s: seconds(Deadline::for_turns(&self.settings)),
            join_deadline_s: seconds(Deadline::for_joining(&self.settings).0),
        })
    }
}
