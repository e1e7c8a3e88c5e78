//! The RoboCup Rescue league's `map.gml`, `scenario.xml` and `.cfg` files, as plain data.
//!
//! Each shape and each error has a span: the bytes of the text that it came from.

mod config;
mod ignored;
mod keys;
mod map;
mod rules;
mod scenario;
mod stock;
mod translation;
mod write;
mod xml;

pub use config::{Config, ConfigError, ConfigFile, Place};
pub use map::{Shape, find_stray_node, parse_map};
pub use rules::{CYCLE_S, LeagueRules};
pub use scenario::{Aftershock, Cast, Entry, EntryKind, parse_scenario};
pub use stock::Stock;
pub use write::{WriteError, write};

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}: {remedy}")]
pub struct LeagueError {
    pub span: Range<usize>,
    pub problem: String,
    pub remedy: String,
}

impl LeagueError {
    fn new(span: Range<usize>, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { span, problem: problem.into(), remedy: remedy.into() }
    }
}
