//! Divides a cycle into rounds, and a round into sub-steps.

use rescuesim_sim_sdk::part_count;

/// In a cycle as short as this, where a body ends is where it was.
const LONGEST_UNTRACKED_S: f64 = 0.25;

/// Who sleeps and who is lone is settled once in a round, which is one of the parts that doses follow.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// In a cycle.
    pub rounds: u32,
    pub round_s: f64,
    /// In a round.
    pub substeps: u32,
}

impl Clock {
    pub fn new(cycle_s: f64, longest_substep_s: f64) -> Self {
        let rounds = part_count(cycle_s) as u32;
        let round_s = cycle_s / f64::from(rounds);
        // Without the slack, rounding could add one.
        let substeps = (round_s / longest_substep_s - 1e-6).ceil().max(1.0) as u32;
        Self { rounds, round_s, substeps }
    }

    pub fn substep_s(&self) -> f64 {
        self.round_s / f64::from(self.substeps)
    }

    /// One for each round, or none.
    pub fn track_samples(&self) -> usize {
        if self.round_s > LONGEST_UNTRACKED_S { self.rounds as usize } else { 0 }
    }
}
