//! The kernel owns the world and the time. It knows no physics and names no simulator.
//!
//! [`Kernel`] is a synchronous state machine. It reaches simulators and teams through a [`Hub`],
//! which calls them directly or serves them over gRPC.

mod blockage;
mod commands;
mod drawings;
mod error;
mod grpc;
mod hindsight;
mod hub;
mod kernel;
mod peer;
mod perception;
mod port;
mod registry;
mod results;
mod simulator_seat;
mod stopwatch;
mod talk;
mod tally;
mod team_seat;
mod viewers;

pub use commands::recorded_outcome;
pub use error::KernelError;
pub use hindsight::{Hindsight, Recalled};
pub use hub::{Hub, Waiting};
pub use kernel::Kernel;
pub use peer::Peer;
pub use port::Port;
pub use registry::check_name;
pub use viewers::Viewers;
