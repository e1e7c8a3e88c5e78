//! Carries a substance as Gaussian puffs, until it leaves the map or comes among buildings.

mod buoyancy;
mod course;
mod flight;
mod history;
mod matter;
mod parcel;
mod plumes;
mod puff;
mod slump;
mod source;

pub use flight::Detail;
pub use matter::Matter;
pub use plumes::{Arrival, Plumes};
pub use puff::{Puff, REACH};
pub use slump::STRATIFICATION;

#[cfg(test)]
pub use puff::Shape;
