//! OpenStreetMap, as XML or PBF.

use crate::{Coverage, Features, Frame, Report, Result};
use std::path::Path;

pub enum Format {
    Xml,
    Pbf,
}

pub struct Extract {
    pub coverage: Coverage,
}

impl Extract {
    pub fn open(_path: &Path, _format: Format) -> Result<Self> {
        todo!()
    }
}

/// Extracts may overlap and repeat each other's objects.
pub fn features(_extracts: Vec<Extract>, _frame: &Frame, _report: &mut Report) -> Result<Features> {
    todo!()
}
