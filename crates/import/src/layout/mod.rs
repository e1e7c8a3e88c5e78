//! Makes a sound map of features.
//!
//! Buildings come first and ground gives way to them. The ground of each level is one overlay,
//! which is triangulated as a whole, so the areas that are made of it share their edges exactly.

mod access;
mod assembly;
mod blocks;
mod doors;
mod islands;
mod levels;
mod lines;
mod pieces;
mod ramps;
mod refuges;
mod roadmap;
pub(crate) mod shapes;
mod sheets;
mod triangles;

use crate::{Features, Frame, Report, Result};
use assembly::Assembly;
use islands::Islands;
use rescuesim_geometry::Map;
use roadmap::Roadmap;
use sheets::Sheets;

/// The least width of a door or a passage that is planned. The league's agents are 1 m wide.
const PASSAGE_M: f64 = 1.2;

/// Its areas, clipped to the frame's window, with doors, refuges and hydrants. It has no exits or relief.
pub fn lay_out(features: Features, frame: &Frame, report: &mut Report) -> Result<Map> {
    let Features { buildings, streets, grounds, plans, waters, hydrants } = features;
    let window = frame.window;
    let streets = levels::prepare(streets, frame, report);
    let mut blocks = blocks::repair(buildings, &plans, &streets, window, report);
    let (streets, ramps) = ramps::plan(streets, &blocks, frame, report);
    let mut sheets = Sheets::new(&streets, &grounds, &waters, &ramps, &blocks, window);

    let islands = Islands::new(&sheets, &blocks, &ramps);
    let walls = sheets.walls(&blocks, &ramps);
    let roadmap = Roadmap::new(&blocks, &sheets.waters, &islands, &walls);
    let access = access::plan(&roadmap, &blocks, report);
    drop(roadmap);
    doors::open(&mut blocks, &access.doors);
    sheets.pave(&access);

    let mut assembly = Assembly::new(&sheets, blocks, &ramps, &access.doors, frame.origin, report);
    refuges::choose(&mut assembly);
    Ok(assembly.finish(sheets.waters, &hydrants, frame.origin, report))
}
