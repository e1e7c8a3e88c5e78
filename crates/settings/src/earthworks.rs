//! Terrain that is drawn, as ground that is cut or filled to given heights.

use crate::*;
use serde::{Deserialize, Serialize};

const MAX_EARTHWORKS: usize = 10_000;
const MAX_HEIGHT_M: f64 = 12_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Earthwork {
    /// Ground that is levelled at `height`, m.
    pub area: Option<Shape>,
    pub height: Option<f64>,
    /// In place of those: the middle of a strip of `width` m, with its height at each point.
    pub line: Vec<MapPoint3>,
    pub width: Option<f64>,
    /// Of its sides, as rise over run. Default 0.7, at which loose earth rests.
    pub slope: f64,
}

impl Default for Earthwork {
    fn default() -> Self {
        Self { area: None, height: None, line: Vec::new(), width: None, slope: 0.7 }
    }
}

pub(crate) fn check(Settings { earthworks, map, .. }: &Settings) -> Result<(), Fault> {
    check_count("earthwork", earthworks.len(), MAX_EARTHWORKS)?;
    check_given("map.cell", map.cell, 0.1..=1000.0, "m")?;
    if map.cell.is_some() && earthworks.is_empty() {
        let remedy = "add an [[earthwork]], or remove `cell`";
        return Err(Fault::new("map.cell", "`cell` has no effect without earthworks", remedy));
    }
    earthworks.iter().enumerate().try_for_each(check_earthwork)
}

fn check_earthwork((index, earthwork): (usize, &Earthwork)) -> Result<(), Fault> {
    let key = |name: &str| format!("earthwork.{index}.{name}");
    let Earthwork { area, height, line, width, slope } = earthwork;
    let is_levelled = area.is_some() && height.is_some() && line.is_empty() && width.is_none();
    let is_graded = area.is_none() && height.is_none() && line.len() > 1;
    if !(is_levelled || is_graded) {
        let remedy = "give `area` and `height`; or else a `line` of two or more [x, y, height], \
                      and perhaps its `width`";
        let problem = "this earthwork is neither a levelled area nor a graded line";
        return Err(Fault::new(format!("earthwork.{index}"), problem, remedy));
    }
    check_given(key("height"), *height, -MAX_HEIGHT_M..=MAX_HEIGHT_M, "m")?;
    check_given(key("width"), *width, 0.0..=10_000.0, "m")?;
    for (number, &MapPoint3([x, y, z])) in line.iter().enumerate() {
        check_each(key(&format!("line.{number}")), &[x, y], -1e8..=1e8, "m")?;
        let heights = -MAX_HEIGHT_M..=MAX_HEIGHT_M;
        Fault::unless_within(key(&format!("line.{number}.2")), z, heights, "m")?;
    }
    Fault::unless_within(key("slope"), *slope, 0.001..=100.0, "m for each metre")
}
