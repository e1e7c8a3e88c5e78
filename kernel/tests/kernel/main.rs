//! The kernel against scripted simulators and teams, which use only the public SDK.

mod cycle;
mod faults;
mod perception;
mod sessions;
mod support;
mod teams;
