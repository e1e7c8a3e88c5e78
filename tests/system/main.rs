//! The whole program, driven as users drive it.

mod crowd;
mod determinism;
mod files;
mod gateway;
mod measures;
mod outcomes;
#[cfg(target_os = "linux")]
mod processes;
mod support;
mod tutorial;
