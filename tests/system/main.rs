//! The whole program, driven as users drive it.

mod crowd;
mod determinism;
mod files;
mod gas;
mod gateway;
mod measures;
mod outcomes;
mod pheromone;
#[cfg(target_os = "linux")]
mod processes;
mod split_air;
mod strangers;
mod support;
mod tutorial;
