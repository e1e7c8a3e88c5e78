//! The coordinates that all files are brought into.

use crate::{Projection, Result};
use glam::DVec2;
use rescuesim_geometry::Bounds;
use std::path::PathBuf;

/// Where a file lies, in its own coordinates.
#[derive(Clone, Debug)]
pub struct Coverage {
    pub path: PathBuf,
    /// `None` if the file names none.
    pub projection: Option<Projection>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Frame {
    /// Of the map's own coordinates, which are metres. `None` if they are on no known place.
    pub projection: Option<Projection>,
    /// The local origin in the map's own coordinates.
    pub origin: DVec2,
    /// What is kept, in local metres.
    pub window: Bounds,
}

impl Frame {
    /// Takes a point of that file to local metres.
    pub fn placer(&self, _file: &Coverage) -> Result<impl Fn(DVec2) -> DVec2 + Sync + use<>> {
        let origin = self.origin;
        Ok(move |point| point - origin)
    }
}
