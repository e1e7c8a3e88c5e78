//! The RoboCup Rescue league's `map.gml` and `scenario.xml`, as plain data.
//!
//! Each shape and each error has a span: the bytes of the text that it came from.

mod map;
mod scenario;
mod xml;

pub use map::{Shape, parse_map};
pub use scenario::{Entry, EntryKind, parse_scenario};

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
