//! The standard commands. [`Command::new`] makes any other that a simulator has registered.

use glam::DVec2;
pub use rescuesim_proto::{Command, Outcome, OutcomeStatus};
use rescuesim_world::standard::{DEPOSIT, MAX_PATH_POINTS, MOVE, STOP};

/// The agent walks on until it arrives or is told otherwise. A very long path is cut short.
pub fn move_along(path: &[DVec2]) -> Command {
    Command::new(MOVE)
        .with_numbers("path", path.iter().take(MAX_PATH_POINTS).flat_map(DVec2::to_array))
}

pub fn stop() -> Command {
    Command::new(STOP)
}

/// Leaves pheromone where the agent stands.
pub fn deposit(kind: &str, mass_kg: f64) -> Command {
    Command::new(DEPOSIT).with_text("kind", kind).with_numbers("mass", [mass_kg])
}
