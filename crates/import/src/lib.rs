//! Turns maps, terrain and surveys of real places into a scenario.
//!
//! Each file is opened in its own coordinates. Together they settle a [`Frame`], in which each gives
//! its [`Features`]. Those are laid out as a map.

mod clip;
pub mod error;
mod exits;
pub mod features;
mod files;
mod folder;
pub mod frame;
mod inputs;
pub mod layout;
mod league;
pub mod osm;
mod place;
mod plan;
mod preview;
mod quantity;
mod reach;
pub mod report;
mod scenario_file;
mod scratch;
pub mod survey;
mod terrain;

pub use clip::Clip;
pub use error::{ImportError, Result};
pub use features::Features;
pub use frame::{Coverage, Frame};
pub use report::Report;
pub use rescuesim_projection::Projection;
pub use scratch::Scratch;

use folder::Destination;
use inputs::Inputs;
use place::Place;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Files, and folders of them.
    pub files: Vec<PathBuf>,
    pub out: PathBuf,
    /// Of the files that name none.
    pub projection: Option<Projection>,
    pub clip: Option<Clip>,
    pub survey: survey::Options,
    /// Replace an earlier import.
    pub overwrite: bool,
    /// Write a league map folder too.
    pub league: bool,
    pub scratch: Scratch,
}

/// Writes the whole folder, or nothing.
pub fn import(request: &Request) -> Result<Report> {
    let mut report = Report::default();
    let files = files::list(&request.files, &mut report)?;
    let destination = Destination::check(request, &files)?;
    let inputs = Inputs::open(&files, request)?;
    let frame = Frame::settle(&inputs.coverages(), request, &mut report)?;
    let place = Place::build(inputs, frame, &mut report)?;
    destination.fill(&place, &mut report)?;
    Ok(report)
}
