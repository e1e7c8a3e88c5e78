//! Simulate: the simulators' part of a cycle.

use super::{Deadline, Kernel, ask};
use crate::commands::outcome_of;
use crate::results::{self, Asked, changes_rows};
use crate::{KernelError, Peer};
use rescuesim_proto::{CycleRecord, Delta, FromKernel, Stage, Step, StepResult, ToKernel};
use std::mem::take;

impl Kernel<'_> {
    pub(super) fn run_stage(
        &mut self,
        stage: Stage,
        record: &mut CycleRecord,
    ) -> Result<(), KernelError> {
        let time_s = self.end_of(self.cycle);
        let steps =
            self.simulators.iter_mut().filter(|seat| seat.is_due(stage, record.time_s)).map(
                |seat| {
                    let step = Step {
                        cycle: record.cycle,
                        stage: stage.into(),
                        time_s,
                        changes: seat.take_changes(&self.world),
                        commands: seat.commands.clone(),
                        contributions: take(&mut seat.kept.contributions),
                        engaged_elsewhere: take(&mut seat.engaged_elsewhere),
                    };
                    (seat.peer.clone(), FromKernel::Step(step))
                },
            );
        let steps = steps.collect();
        self.exchange(steps, stage, Deadline::for_steps(&self.settings), record)
    }

    /// Gets a result from each who is asked, and takes them all in, or none.
    pub(super) fn exchange(
        &mut self,
        questions: Vec<(Peer, FromKernel)>,
        stage: Stage,
        deadline: Deadline,
        record: &mut CycleRecord,
    ) -> Result<(), KernelError> {
        let pick =
            |message| if let ToKernel::StepResult(result) = message { Some(result) } else { None };
        let mut answers = ask(self.hub, questions, deadline, pick)?;
        let mut accepted = Vec::new();
        for (index, seat) in self.simulators.iter_mut().enumerate() {
            let Some((mut result, waited)) = answers.remove(&seat.peer) else { continue };
            let asked = Asked { cycle: record.cycle, stage, commands: seat.commands.len() };
            results::check(&self.world, &seat.peer.name, &asked, &mut result).map_err(
                |reason| KernelError::BadResult { simulator: seat.peer.name.to_string(), reason },
            )?;
            seat.waited += waited;
            if stage != Stage::Unspecified {
                let spent_s = self.timing.simulators_s.entry(seat.peer.name.to_string());
                *spent_s.or_default() += waited.as_secs_f32();
            }
            accepted.push((index, result));
        }
        let changes = merge(accepted.iter_mut().filter_map(|(_, result)| result.delta.take()));
        accepted.into_iter().for_each(|(index, result)| self.take_in(index, result, record));
        if changes != Delta::default() {
            self.world.apply(&changes).expect("each part was checked");
            self.simulators.iter_mut().for_each(|seat| seat.note(&changes));
            record.changes.push(changes);
        }
        Ok(())
    }

    /// All of a result but its delta.
    fn take_in(&mut self, index: usize, result: StepResult, record: &mut CycleRecord) {
        let seat = &mut self.simulators[index];
        seat.keep_figures(result.figures);
        seat.kept.sleep_until_s = result.sleep_until_s;
        let answered = take(&mut seat.commands).into_iter().zip(result.outcomes);
        record
            .outcomes
            .extend(answered.map(|(command, outcome)| outcome_of(&command, record.cycle, outcome)));
        for contribution in result.contributions {
            let spec = results::route(self.world.schema(), &contribution).expect("it was checked");
            let owner = self.simulators.iter_mut().find(|seat| seat.is(&spec.owner));
            owner
                .expect("only simulators register contributions")
                .kept
                .contributions
                .push(contribution);
        }
    }
}

/// Everybody wrote to the rows as they were, so the parts that change rows go last.
fn merge(deltas: impl Iterator<Item = Delta>) -> Delta {
    let mut merged = Delta::default();
    for delta in deltas {
        merged.tables.extend(delta.tables);
        merged.layers.extend(delta.layers);
    }
    merged.tables.sort_by_key(changes_rows);
    merged
}
