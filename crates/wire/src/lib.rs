//! The participant's side of the gRPC transport, and map conversions.

mod client;
mod fragments;
mod map;

pub use client::{JoinError, dial, join_when_up, take_part};
pub use fragments::{Assembler, Envelope, split};
pub use map::{decode_map, encode_map};

use rescuesim_proto::{Failure, FromKernel, ToKernel};
use std::time::Duration;

/// Larger frames than HTTP/2's default halve the time that bulk data takes on loopback.
pub const MAX_FRAME_BYTES: u32 = 1 << 20;
pub const MAX_SIMULATOR_MESSAGE_BYTES: usize = 1 << 30;
pub const MAX_TEAM_MESSAGE_BYTES: usize = 16 << 20;
/// A viewer's hold ends if it says nothing for this long.
pub const HOLD_LEASE: Duration = Duration::from_secs(10);

/// A simulator or a team as the kernel sees it, whether a socket lies between them or not.
pub trait Participant: Send {
    /// Gets every message but `Finish`.
    fn answer(&mut self, message: FromKernel) -> anyhow::Result<ToKernel>;

    /// Called on `Finish` over gRPC. The kernel waits up to a second for it to return.
    fn finish(&mut self) {}

    fn answer_or_fail(&mut self, message: FromKernel) -> ToKernel {
        self.answer(message)
            .unwrap_or_else(|error| ToKernel::Failure(Failure { reason: format!("{error:#}") }))
    }
}
