//! The run: its start, its cycles and its checkpoints.

mod briefing;
mod checkpoint;
mod stages;
mod start;
mod turn;

pub(crate) use start::read_setup;

use crate::blockage::count_blockades;
use crate::perception::Senses;
use crate::simulator_seat::SimulatorSeat;
use crate::talk::Talk;
use crate::tally::Scorer;
use crate::team_seat::TeamSeat;
use crate::{Hub, KernelError, Peer};
use rescuesim_proto::{
    Commands, CycleRecord, FromKernel, Keyframe, Setup, Stage, Tally, Timing, ToKernel,
};
use rescuesim_settings::{Clock, Seconds, Settings, Until};
use rescuesim_world::World;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const STAGES: [Stage; 6] =
    [Stage::Sources, Stage::Spread, Stage::Notice, Stage::Motion, Stage::Exposure, Stage::Health];

/// A cycle is [`Kernel::decide`] and then [`Kernel::simulate`]. After an error it must not be used.
pub struct Kernel<'h> {
    hub: &'h mut Hub,
    settings: Settings,
    world: World,
    senses: Senses,
    talk: Talk,
    scorer: Scorer,
    /// For the teams' briefings.
    setup: Setup,
    /// In order of name, which is the order in which their results apply.
    simulators: Vec<SimulatorSeat>,
    teams: Vec<TeamSeat>,
    /// The last committed one.
    cycle: u32,
    tally: Tally,
    /// Of the cycle under way.
    timing: Timing,
}

impl Kernel<'_> {
    /// Call it between cycles, when no deadline runs. Adds the wait to `held`, even if the run ends in it.
    pub fn wait_while_held(&mut self, held: &mut Duration) -> Result<(), KernelError> {
        self.hub.serve_viewers();
        let began = Instant::now();
        let result = self.hub.wait_while_held();
        *held += began.elapsed();
        result
    }

    /// Runs the stages on the accepted commands, and commits the cycle.
    pub fn simulate(&mut self, commands: &Commands) -> Result<CycleRecord, KernelError> {
        let began = Instant::now();
        let mut record = CycleRecord {
            cycle: self.cycle + 1,
            time_s: self.end_of(self.cycle + 1),
            outcomes: self.talk.carry_out(&self.world, self.cycle + 1, &commands.commands),
            listeners: self.talk.listeners(),
            refusals: self.teams.iter_mut().flat_map(|team| team.refusals.drain(..)).collect(),
            ..Default::default()
        };
        self.simulators.iter_mut().for_each(|seat| seat.deliver(&commands.commands));
        for stage in STAGES {
            let began = Instant::now();
            self.run_stage(stage, &mut record)?;
            self.timing.stages_s.push(began.elapsed().as_secs_f32());
        }
        let (record, mut timing) = (self.commit(record), std::mem::take(&mut self.timing));
        timing.total_s = timing.perceive_s + timing.decide_s + began.elapsed().as_secs_f32();
        Ok(CycleRecord { timing: Some(timing), ..record })
    }

    fn commit(&mut self, mut record: CycleRecord) -> CycleRecord {
        record.outcomes.sort_by_key(|outcome| (outcome.agent, outcome.sequence));
        for team in self.teams.iter_mut().filter(|team| self.hub.is_seated(&team.peer)) {
            let own: Vec<_> =
                record.outcomes.iter().filter(|outcome| team.has(outcome.agent)).cloned().collect();
            team.outcomes.extend(own);
        }
        record.figures.extend(self.simulators.iter_mut().filter_map(SimulatorSeat::take_figures));
        self.cycle = record.cycle;
        // A million who are trapped may wait for hours, and need not be counted in every cycle.
        self.tally = match record.changes.is_empty() {
            true => Tally { blockades: count_blockades(&self.world, record.time_s), ..self.tally },
            false => self.scorer.tally(&self.world, record.time_s),
        };
        CycleRecord { hash: self.world.hash(), tally: Some(self.tally), ..record }
    }

    pub fn is_over(&self) -> bool {
        let is_clear =
            self.settings.until == Until::Evacuated && self.tally.evacuated == self.tally.alive;
        self.cycle >= self.settings.cycles() || (is_clear && self.cycle > 0)
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn keyframe(&self) -> Keyframe {
        Keyframe {
            cycle: self.cycle,
            world: Some(self.world.snapshot(self.world.schema())),
            hash: self.world.hash(),
            tally: Some(self.tally),
        }
    }

    /// Each simulator's name, the figures that it reported, and the wall time until its results came.
    pub fn reports(&self) -> impl Iterator<Item = (&str, &BTreeMap<String, f64>, Duration)> {
        self.simulators.iter().map(|seat| (&*seat.peer.name, &seat.kept.figures, seat.waited))
    }

    fn end_of(&self, cycle: u32) -> f64 {
        // Whole nanoseconds, so that three cycles of 0.16 s end at 0.48 s.
        (f64::from(cycle) * self.settings.cycle.0 * 1e9).round() / 1e9
    }
}

/// A limit on wall time, and the key that sets it.
#[derive(Clone, Copy)]
struct Deadline(Duration, &'static str);

impl Deadline {
    fn for_joining(settings: &Settings) -> Self {
        Self(Self::unless_off(settings, settings.kernel.join_deadline), "join_deadline")
    }

    fn for_steps(settings: &Settings) -> Self {
        Self(Self::unless_off(settings, settings.kernel.step_deadline), "step_deadline")
    }

    fn for_turns(settings: &Settings) -> Duration {
        let kernel = &settings.kernel;
        let is_contest = kernel.clock == Clock::Contest;
        Self::unless_off(
            settings,
            if is_contest { kernel.think_time } else { kernel.turn_deadline },
        )
    }

    fn unless_off(settings: &Settings, limit: Seconds) -> Duration {
        if settings.kernel.deadlines { Duration::from_secs_f64(limit.0) } else { Duration::MAX }
    }
}

/// Sends every question at once. Returns each answer, of the kind that `pick` wants, with its delay.
fn ask<T>(
    hub: &mut Hub,
    questions: Vec<(Peer, FromKernel)>,
    Deadline(deadline, setting): Deadline,
    pick: impl Fn(ToKernel) -> Option<T>,
) -> Result<BTreeMap<Peer, (T, Duration)>, KernelError> {
    let began = Instant::now();
    let awaited = questions.iter().map(|(peer, _)| peer.clone()).collect();
    questions.into_iter().for_each(|(peer, question)| hub.send(&peer, question));
    let mut answers = BTreeMap::new();
    let peers = hub.gather(awaited, deadline, |peer, message| {
        let answer = pick(message).ok_or_else(|| KernelError::OutOfTurn(peer.clone()))?;
        answers.insert(peer.clone(), (answer, began.elapsed()));
        Ok(true)
    })?;
    if peers.is_empty() {
        Ok(answers)
    } else {
        Err(KernelError::Stalled { peers, deadline, setting })
    }
}
