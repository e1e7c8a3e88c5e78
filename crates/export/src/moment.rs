//! The cycle that the user asks for.

use rescuesim_record::{BadInput, Replay};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    End,
    /// The cycle that holds this time, or ends at it.
    Time(f64),
    /// 0 is the start.
    Cycle(u32),
}

impl Moment {
    /// Leaves the world as it is after that cycle.
    pub(crate) fn reach(self, replay: &mut Replay) -> Result<(), BadInput> {
        let wanted = match self {
            Self::End => None,
            Self::Time(time_s) => Some((time_s / replay.cycle_s() - 1e-6).ceil() as u32),
            Self::Cycle(cycle) => Some(cycle),
        };
        replay.seek(wanted.unwrap_or(u32::MAX))?;
        if wanted != Some(replay.cycle()) {
            replay.recording().check_end()?;
        }
        let (cycle, time_s) = (replay.cycle(), replay.time_s());
        match wanted.is_some_and(|wanted| wanted != cycle) {
            true => Err(BadInput(format!("the recording ends at {time_s:.3} s, in cycle {cycle}"))),
            false => Ok(()),
        }
    }
}
