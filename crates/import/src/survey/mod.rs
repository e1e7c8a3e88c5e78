//! Meshes and point clouds: from a survey to ground and buildings.
//!
//! Tile by tile, the files are clipped, reduced for the viewer and sampled into voxels. Those are
//! cleaned and seen from above as a [`surface::Surface`], in which ground and roofs are told apart.

mod clip;
mod facets;
mod glb;
pub(crate) mod grid;
mod ground;
mod infill;
mod mesh;
mod objects;
mod opening;
pub(crate) mod outlines;
mod read;
pub(crate) mod regions;
mod roofs;
mod sampling;
mod scan;
mod scenery;
mod shown;
mod specks;
mod spikes;
mod squaring;
mod surface;
mod table;
mod tiles;
mod voxels;
mod walkable;

pub use scan::Scan;
pub use shown::Scenery;

use crate::{Features, Frame, ImportError, Report, Result};
use rescuesim_raster::Raster;
use surface::Surface;

const COARSEST_FOR_HOUSES_M: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    Obj,
    Ply,
    /// Text or binary.
    Gltf,
    /// Compressed or not.
    Las,
}

/// The axis that points to the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    Y,
    Z,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Find ground and buildings from shape alone, even where a point cloud has classes.
    pub ignore_classes: bool,
    /// In OBJ, PLY and glTF files. `None` tells it from the shape of all files of a format together.
    pub up: Option<Up>,
}

pub struct Reconstruction {
    pub features: Features,
    /// The bare ground, in local metres. NaN where nothing was surveyed.
    pub ground: Raster,
    /// The reduced mesh for the viewer, as a binary glTF file in local metres.
    pub scenery: Vec<u8>,
}

/// `None` if the frame's window leaves no ground of it.
pub fn reconstruct(
    scans: &[Scan],
    frame: &Frame,
    report: &mut Report,
) -> Result<Option<Reconstruction>> {
    let Some(mut tiles) = tiles::gather(scans, frame, report)? else { return Ok(None) };
    let specks = specks::remove(&mut tiles.voxels, frame.origin, report);
    let surface = Surface::of(tiles.voxels);
    let Some(ground) = ground::find(&surface) else {
        let refusal = || ImportError(format!("{}: no ground was found in it", scan::names(scans)));
        return if tiles.is_clipped { Ok(None) } else { Err(refusal()) };
    };
    let roofs = roofs::find(&surface, &ground);
    let buildings = outlines::footprints(&surface, &ground, &roofs);
    let land = walkable::Land::of(&surface, &ground, &roofs);
    let scenery = scenery::build(tiles.meshes, &specks, &surface, tiles.cropped);

    report.find(table::of(tiles.original, tiles.cropped, scenery.counts()));
    report.find(format_args!(
        "In cells of {} m, the survey shows {} buildings and {:.0} m2 of open ground to walk on",
        surface.grid.cell_m,
        buildings.len(),
        land.open_m2,
    ));
    if surface.grid.cell_m > COARSEST_FOR_HOUSES_M {
        let what = "surveys too sparse or too wide for small buildings to show";
        report.flag(what, scan::names(scans));
    }
    Ok(Some(Reconstruction {
        features: Features {
            buildings,
            grounds: outlines::loose(&surface.grid, &land.walkable),
            waters: outlines::loose(&surface.grid, &land.water),
            ..Features::default()
        },
        ground: ground::raster(&surface.grid, &ground, &land.surveyed),
        scenery: glb::encode(&scenery, frame.origin),
    }))
}
