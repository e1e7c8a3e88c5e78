//! The whole program, driven as users drive it.

mod crowd;
mod determinism;
mod exports;
mod files;
mod flood;
mod gas;
mod gateway;
mod measures;
mod outcomes;
mod pheromone;
#[cfg(target_os = "linux")]
mod processes;
mod report;
mod split_air;
mod strangers;
mod support;
mod tutorial;
mod viewer;
