//! People notice a cloud or a fire, and flee, shelter or go round. `docs/flight.md` describes it.
//!
//! Once a second the `watch` has everybody look at the `threats`, which are the warnings drawn on a
//! `frame` of squares. The same squares cut the mesh into the places of a `lattice`, on which the
//! `escapes` are searched. Those who are alarmed `steer` along them. All constants are our own guesses.

pub mod escapes;
mod frame;
mod lattice;
mod notice;
mod steer;
mod threats;
pub mod watch;

use serde::{Deserialize, Serialize};

/// What somebody does about dangers. From `Fleeing` on, it overrides their task.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alarm {
    Unaware,
    /// It acts in so many seconds.
    Startled(u8),
    /// Makes for clean air or a shelter, and has been held up for so many seconds.
    Fleeing(u8),
    /// Makes for its exit by a safe way.
    Leaving,
    /// Steps clear of a shelter's door.
    Entering,
    Waiting,
}

impl Alarm {
    pub fn has_helm(self) -> bool {
        !matches!(self, Self::Unaware | Self::Startled(_))
    }
}
