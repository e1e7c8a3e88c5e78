//! Write a simulator: implement [`Simulator`], and wrap it in a [`Host`].
//!
//! A host is a [`wire::Participant`]. [`wire::take_part`] serves it over gRPC, and the kernel can
//! just as well call it directly. It keeps a copy of the part of the world that the simulator owns
//! or reads, and sends only what has changed.

mod casualties;
mod contributions;
mod cover;
mod exposure;
mod glimpses;
mod hindrances;
mod host;
mod indoors;
mod inhaled;
mod output;
mod slides;
mod warnings;
mod wind;

pub use anyhow::{self, Result};
pub use casualties::Casualties;
pub use contributions::{Emission, Row, Shake, Warning, targeted};
pub use cover::{Cloud, LEAST_DANGER};
pub use exposure::{Breathers, Exposed, exposed, exposure_columns};
pub use glimpses::{Glimpse, Glimpses, Look};
pub use hindrances::{Hindrance, SlowPlaces};
pub use host::Host;
pub use indoors::IndoorLevels;
pub use inhaled::{
    Inhaled, inhaled_layers, part_count, part_layers, smoke_part_count, steady_layers,
};
pub use output::Output;
pub use rescuesim_geometry as geometry;
pub use rescuesim_proto as proto;
pub use rescuesim_settings as settings;
pub use rescuesim_wire as wire;
pub use rescuesim_world as world;
pub use slides::{Square, Sweep};
pub use warnings::{DEADLY_STAY_MIN, MOST_WARNINGS, WARNING_PATIENCE_S, Warner};
pub use wind::Wind;

use anyhow::Context;
use proto::{Command, Contribution, Registration, Stage};
use serde::{Serialize, de::DeserializeOwned};
use world::{Column, Value, World};

/// A moment on the border of two cycles belongs to the earlier one, however the times are rounded.
const SLACK_S: f64 = 1e-6;

/// The scenario, as every simulator gets it.
#[derive(Clone, Debug)]
pub struct Setup {
    pub map: geometry::Map,
    pub settings: settings::Settings,
}

/// One stage of one cycle, which covers `cycle_s` seconds from `time_s`.
pub struct Step<'a> {
    /// From 1.
    pub cycle: u32,
    pub stage: Stage,
    pub time_s: f64,
    pub cycle_s: f64,
    pub world: &'a World,
    /// Each needs an [`Output::answer`], in this order.
    pub commands: &'a [Command],
    pub contributions: &'a [Contribution],
    /// For the owner of `stop`: the agents who stop because of another simulator's action.
    pub engaged_elsewhere: &'a [u32],
}

impl Step<'_> {
    /// Whether the cycle takes the run to or past a multiple of this time.
    pub fn completes(&self, interval_s: f64) -> bool {
        let intervals = |time_s: f64| ((time_s + SLACK_S) / interval_s).floor();
        intervals(self.time_s + self.cycle_s) > intervals(self.time_s)
    }
}

/// The same setup and steps must give the same output on any machine and any number of threads.
pub trait Simulator: Send {
    /// What it owns, what it reads, and its stages.
    fn register(&self) -> Registration;

    /// Called once before cycle 1. It may publish first values.
    fn start(&mut self, _world: &World, _out: &mut Output) -> Result<()> {
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()>;

    /// All that it needs, beside the world, to go on with exactly the same results.
    fn save(&self) -> Result<Vec<u8>>;

    /// Called in place of `start`, with the world and the state of a checkpoint.
    fn restore(&mut self, world: &World, state: &[u8]) -> Result<()>;
}

/// A column that the simulator cannot do without.
pub fn required<'w, T: Value>(world: &'w World, column: Column<T>) -> Result<&'w [T]> {
    world
        .column(column)
        .with_context(|| format!("the column `{}.{}` is missing", column.table, column.name))
}

/// For [`Simulator::save`]. Every bit of every number is kept.
pub fn encode_state(state: &impl Serialize) -> Result<Vec<u8>> {
    Ok(postcard::to_vec(state)?)
}

pub fn decode_state<T: DeserializeOwned>(state: &[u8]) -> Result<T> {
    postcard::from_bytes(state).context("the saved state is damaged")
}
