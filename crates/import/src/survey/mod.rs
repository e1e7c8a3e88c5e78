//! Meshes and point clouds: from a survey to ground and buildings.

use crate::{Coverage, Features, Frame, Report, Result};
use rescuesim_raster::Raster;
use std::path::Path;

pub enum Format {
    Obj,
    Ply,
    /// Text or binary.
    Gltf,
    /// Compressed or not.
    Las,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Find ground and buildings from shape alone, even where a point cloud has classes.
    pub ignore_classes: bool,
}

/// One file, which may be one tile of many.
pub struct Scan {
    pub coverage: Coverage,
}

impl Scan {
    pub fn open(_path: &Path, _format: Format, _options: &Options) -> Result<Self> {
        todo!()
    }
}

pub struct Reconstruction {
    pub features: Features,
    /// The bare ground, in local metres. NaN where nothing was surveyed.
    pub ground: Raster,
    /// The reduced mesh for the viewer, as a binary glTF file in local metres.
    pub scenery: Vec<u8>,
}

pub fn reconstruct(
    _scans: Vec<Scan>,
    _frame: &Frame,
    _report: &mut Report,
) -> Result<Reconstruction> {
    todo!()
}
