//! How bodies walk.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CrowdSettings {}

pub(crate) fn check(_settings: &Settings) -> Result<(), Fault> {
    Ok(())
}
