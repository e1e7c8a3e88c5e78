//! Divides a cycle into rounds, and a round into sub-steps.

/// Who sleeps and who is lone is settled once in a round.
const LONGEST_ROUND_S: f64 = 1.0;
/// A longer cycle has a track, with a sample for each part of at most this length.
const LONGEST_TRACK_PART_S: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// In a cycle. With a track there are two for each sample, which is taken between them.
    pub rounds: u32,
    pub track_samples: u32,
    pub round_s: f64,
    /// In a round.
    pub substeps: u32,
}

impl Clock {
    pub fn new(cycle_s: f64, longest_substep_s: f64) -> Self {
        // Without the slack, rounding could add a part.
        let parts = |whole_s: f64, part_s: f64| (whole_s / part_s - 1e-6).ceil().max(1.0) as u32;
        let (track_samples, rounds) = match parts(cycle_s, LONGEST_TRACK_PART_S) {
            1 => (0, parts(cycle_s, LONGEST_ROUND_S)),
            samples => (samples, 2 * samples),
        };
        let round_s = cycle_s / f64::from(rounds);
        Self { rounds, track_samples, round_s, substeps: parts(round_s, longest_substep_s) }
    }

    pub fn substep_s(&self) -> f64 {
        self.round_s / f64::from(self.substeps)
    }
}
