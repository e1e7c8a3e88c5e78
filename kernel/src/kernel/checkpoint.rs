//! Saves all that a run needs to go on exactly as if it had not stopped.

use super::{Deadline, Kernel, ask};
use crate::KernelError;
use rescuesim_proto::{
    Checkpoint, FromKernel, Save, SimulatorCheckpoint, TeamCheckpoint, ToKernel,
};

impl Kernel<'_> {
    /// Call it between cycles. [`Kernel::start`] goes on from it.
    pub fn checkpoint(&mut self) -> Result<Checkpoint, KernelError> {
        let cycle = self.cycle;
        let saves = self
            .simulators
            .iter()
            .map(|seat| (seat.peer.clone(), FromKernel::Save(Save { cycle })));
        let pick = |message| match message {
            ToKernel::Saved(saved) if saved.cycle == cycle => Some(saved.state),
            _ => None,
        };
        let states = ask(self.hub, saves.collect(), Deadline::for_steps(&self.settings), pick)?;
        let simulators = self.simulators.iter().map(|seat| {
            let state = states[&seat.peer].0.clone();
            (seat.peer.name.to_string(), SimulatorCheckpoint { state, ..seat.kept.clone() })
        });
        let teams = self.teams.iter().map(|team| {
            (team.peer.name.to_string(), TeamCheckpoint { outcomes: team.outcomes.clone() })
        });
        Ok(Checkpoint {
            keyframe: Some(self.keyframe()),
            simulators: simulators.collect(),
            teams: teams.collect(),
            talk: self.talk.save(),
        })
    }

    pub(super) fn restore_seats(&mut self, checkpoint: &Checkpoint) -> Result<(), KernelError> {
        if checkpoint.keyframe.as_ref().map(|keyframe| keyframe.hash) != Some(self.world.hash()) {
            return Err(KernelError::BadScene(
                "the restored world is not that of the checkpoint".into(),
            ));
        }
        for seat in &mut self.simulators {
            let saved = checkpoint.simulators.get(&*seat.peer.name);
            let saved = saved.ok_or_else(|| {
                KernelError::BadScene(format!("the checkpoint lacks {}", seat.peer))
            })?;
            seat.kept = SimulatorCheckpoint { state: Default::default(), ..saved.clone() };
        }
        self.talk.restore(&checkpoint.talk);
        for team in &mut self.teams {
            team.outcomes =
                checkpoint.teams.get(&*team.peer.name).cloned().unwrap_or_default().outcomes;
        }
        Ok(())
    }
}
