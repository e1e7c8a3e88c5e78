//! Turns a recording into files for other tools, in the map's own coordinates.

mod layer;
mod means;
mod trajectories;
mod zones;

pub use layer::{Moment, layer};
pub use trajectories::trajectories;
pub use zones::{Exposure, zones};
