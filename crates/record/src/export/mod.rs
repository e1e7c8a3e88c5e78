//! Turns a recording into files for other tools, in the map's own coordinates.

mod layer;
mod trajectories;

pub use layer::{Moment, layer};
pub use trajectories::trajectories;
