//! Makes a sound map of features.

use crate::{Features, Frame, Report, Result};
use rescuesim_geometry::Map;

/// Its areas, clipped to the frame's window, with doors, refuges and hydrants. It has no exits or relief.
pub fn lay_out(_features: Features, _frame: &Frame, _report: &mut Report) -> Result<Map> {
    todo!()
}
