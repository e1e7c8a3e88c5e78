//! The map, its buildings and its exits.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapSource {
    pub walkable: Option<Shape>,
    pub league: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Building {
    pub id: u32,
    pub area: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExitSettings {
    pub name: String,
    pub area: Shape,
}

pub(crate) fn check(_settings: &Settings) -> Result<(), Fault> {
    Ok(())
}
