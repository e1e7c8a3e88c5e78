//! The whole program, driven as users drive it.

mod agents_view;
mod crowd;
mod determinism;
mod exports;
mod files;
mod flood;
mod gas;
mod gateway;
#[cfg(unix)]
mod live;
mod measures;
mod outcomes;
mod page;
mod pheromone;
#[cfg(target_os = "linux")]
mod processes;
mod report;
mod split_air;
mod strangers;
mod support;
mod tutorial;
mod viewer;
