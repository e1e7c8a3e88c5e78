//! The standard commands. [`Command::new`] makes any other that a simulator has registered.

use glam::DVec2;
use rescuesim_geometry::AreaId;
pub use rescuesim_proto::{Command, Outcome, OutcomeStatus};
use rescuesim_world::{Id, standard::*};

/// The agent goes on until it arrives or is told otherwise. A very long path is cut short.
pub fn move_along(path: &[DVec2]) -> Command {
    Command::new(MOVE)
        .with_numbers("path", path.iter().take(MAX_PATH_POINTS).flat_map(DVec2::to_array))
}

/// Keeps to these areas on the way to `end`, which is in the last of them.
pub fn move_through(areas: &[AreaId], end: DVec2) -> Command {
    move_along(&[end]).with_numbers("areas", areas.iter().map(|area| area.0.into()))
}

pub fn stop() -> Command {
    Command::new(STOP)
}

/// Leaves pheromone where the agent stands or, if the scenario says so, along this cycle's way.
pub fn deposit(kind: &str, mass_kg: f64) -> Command {
    Command::new(DEPOSIT).with_text("kind", kind).with_numbers("mass", [mass_kg])
}

pub fn speak(channel: u32, message: impl Into<Vec<u8>>) -> Command {
    Command::new(SPEAK).with_numbers("channel", [channel.into()]).with_data("message", message)
}

/// Listens to these radio channels from now on, and to no others.
pub fn subscribe(channels: &[u32]) -> Command {
    Command::new(SUBSCRIBE).with_numbers("channels", channels.iter().map(|&channel| channel.into()))
}

/// Shrinks an obstacle.
pub fn clear(obstacle: Id) -> Command {
    Command::new(CLEAR).with_numbers("obstacle", [obstacle.0.into()])
}

/// Clears a strip from the agent towards a point.
pub fn clear_way(towards: DVec2) -> Command {
    Command::new(CLEAR_WAY).with_numbers("towards", towards.to_array())
}

/// Digs for somebody who is buried.
pub fn rescue(body: Id) -> Command {
    Command::new(RESCUE).with_numbers("body", [body.0.into()])
}

pub fn load(body: Id) -> Command {
    Command::new(LOAD).with_numbers("body", [body.0.into()])
}

pub fn unload() -> Command {
    Command::new(UNLOAD)
}

/// Without an amount, with as much water as it may.
pub fn extinguish(building: Id, water_kg: Option<f64>) -> Command {
    let command = Command::new(EXTINGUISH).with_numbers("building", [building.0.into()]);
    command.with_numbers("water", water_kg)
}

/// Works for a cycle at the valve of a tank or a pipe.
pub fn shut(vessel: Id) -> Command {
    Command::new(SHUT).with_numbers("vessel", [vessel.0.into()])
}
