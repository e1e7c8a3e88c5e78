//! The kernel against scripted simulators and teams, which use only the public SDK.

mod clocks;
mod cycle;
mod drawings;
mod faults;
mod floors;
mod owners;
mod perception;
mod privacy;
mod score;
mod sessions;
mod sight;
mod street;
mod support;
mod talk;
mod teams;
mod viewers;
