//! The state of the air over time, away from buildings.

mod atmosphere;
mod classes;
mod hills;
mod sky;
mod wind;

pub use atmosphere::Atmosphere;
pub use hills::Hills;
pub use sky::{GRASS_M, Sky};

pub const AIR_MOLAR_MASS: f64 = 0.028_96;
/// J/(kg K).
pub const AIR_HEAT_CAPACITY: f64 = 1005.0;
