//! Who is there at the start.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    pub count: Option<u32>,
    pub area: Option<Shape>,
    pub at: Vec<MapPoint>,
    /// A CSV file with a person on each row.
    pub from: Option<String>,
    /// Default: the nearest exit or refuge on foot.
    pub exit: Option<String>,
    /// Joined at its nearest leg and followed without stopping. Unless it repeats, the exit is next.
    pub route: Vec<MapPoint>,
    pub repeat: bool,
    /// How long its people stand before they set off.
    pub delay: Seconds,
    /// Everybody's unhindered walking speed, m/s. Default: drawn for each person by the crowd.
    pub speed: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AgentGroup {}

pub(crate) fn check(_settings: &Settings) -> Result<(), Fault> {
    Ok(())
}
