//! Doors that keep to a schedule, things that fall, and spaces that cave in.

use crate::*;
use serde::{Deserialize, Serialize};

const MAX_EVENTS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedDoor {
    /// Its two ends.
    pub from: MapPoint,
    pub to: MapPoint,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FallingObject {
    /// The middle of its underside before it comes loose.
    pub at: MapPoint3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extrusion {
    /// The space that caves in.
    pub area: Shape,
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    check_count("door", settings.doors.len(), MAX_EVENTS)?;
    check_count("falling", settings.falling.len(), MAX_EVENTS)?;
    check_count("extrusion", settings.extrusions.len(), MAX_EVENTS)
}
