//! The laws of the simulators that deal with the air, alone and together, without a kernel.

#[macro_use]
mod rig;

mod air;
mod brigades;
mod fire;
mod gas;
mod health;
mod pheromone;
mod smoke;
