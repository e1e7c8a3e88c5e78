#![doc = include_str!("../../../docs/agents.md")]

mod ant;
pub mod command;
mod common;
pub mod draw;
mod model;
mod perception;
mod places;
mod rows;
mod sample;
mod team;

pub use ant::Ant;
pub use common::Common;
pub use glam::DVec2;
pub use model::WorldModel;
pub use perception::{Perception, Smell, TeamPerception};
pub use places::Places;
pub use rescuesim_geometry as geometry;
pub use rescuesim_wire::JoinError;
pub use rescuesim_world::{Column, Id, standard};
pub use rows::{Row, Seen};
pub use sample::SampleAgent;
pub use team::Team;

pub trait Agent: Send {
    /// Called once in each cycle of the agent's life, when `model` has taken `now` in. The agents of
    /// a large team think side by side.
    fn think(&mut self, now: &Perception, model: &WorldModel) -> Vec<command::Command>;
}

impl<F: FnMut(&Perception, &WorldModel) -> Vec<command::Command> + Send> Agent for F {
    fn think(&mut self, now: &Perception, model: &WorldModel) -> Vec<command::Command> {
        self(now, model)
    }
}
