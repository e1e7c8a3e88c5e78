//! The weather, and the grid that the air is sampled on.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AirSettings {}

pub(crate) fn check(_settings: &Settings) -> Result<(), Fault> {
    Ok(())
}
