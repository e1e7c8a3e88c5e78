//! What gets into the air, and what measures it.

use crate::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MAX_RELEASES: usize = 1000;
const MAX_SENSORS: usize = 10_000;
const MAX_FIRES: usize = 100_000;
/// Leaves room for what simulators add to a name, within the 64 letters of a column or a layer.
const MAX_NAME_LENGTH: usize = 48;

/// A leak if it has a `rate`, a sudden puff if it has a `mass`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub substance: String,
    pub at: MapPoint3,
    /// kg/s.
    pub rate: Option<f64>,
    /// kg.
    pub mass: Option<f64>,
    #[serde(default)]
    pub start: Seconds,
    /// Of a leak. Default: to the end of the run.
    pub duration: Option<Seconds>,
    /// Of the pool or the expanded jet, m2. Default: as small as the gas allows.
    pub source_area: Option<f64>,
    /// K. Default: the air's, or the boiling point if some of it is liquid.
    pub temperature: Option<f64>,
    /// The share of the mass that is droplets.
    #[serde(default)]
    pub liquid_fraction: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub name: String,
    pub at: MapPoint3,
}

/// What is left out follows from `[burning]` and the building.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fire {
    pub building: u32,
    #[serde(default)]
    pub start: Seconds,
    /// From the start to the peak.
    pub growth: Option<Seconds>,
    /// Heat release at the peak, W for each m2 of floor.
    pub peak: Option<f64>,
    /// J for each m2 of floor.
    pub fuel: Option<f64>,
}

impl Fire {
    pub fn new(building: u32) -> Self {
        Self { building, start: Seconds(0.0), growth: None, peak: None, fuel: None }
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    substances::check(&settings.substances)?;
    check_count("release", settings.releases.len(), MAX_RELEASES)?;
    for (index, release) in settings.releases.iter().enumerate() {
        let key = format!("release.{index}");
        settings.check_substance(&key, &release.substance)?;
        check_release(&key, release)?;
    }
    check_sensors(&settings.sensors)?;
    check_fires(&settings.fires)
}

fn check_release(key: &str, release: &Release) -> Result<(), Fault> {
    let remedy = "give `rate` in kg/s for a leak, or `mass` in kg alone for a sudden puff";
    let contradiction = match (release.rate, release.mass, release.duration) {
        (None, None, _) => Some(("", "neither `rate` nor `mass`")),
        (Some(_), Some(_), _) => Some((".mass", "both `rate` and `mass`")),
        (None, Some(_), Some(_)) => Some((".duration", "both `mass` and `duration`")),
        _ => None,
    };
    if let Some((field, keys)) = contradiction {
        return Err(Fault::new(format!("{key}{field}"), format!("`{key}` has {keys}"), remedy));
    }
    check_point(&format!("{key}.at"), release.at)?;
    check_given(format!("{key}.rate"), release.rate, 0.0..=1e6, "kg/s")?;
    check_given(format!("{key}.mass"), release.mass, 0.0..=1e9, "kg")?;
    check_given(format!("{key}.source_area"), release.source_area, 0.0..=1e6, "m2")?;
    check_given(format!("{key}.temperature"), release.temperature, 4.0..=2000.0, "K")?;
    Fault::unless_within(format!("{key}.liquid_fraction"), release.liquid_fraction, 0.0..=1.0, "")?;
    check_time(format!("{key}.start"), Some(release.start), 0.0)?;
    check_time(format!("{key}.duration"), release.duration, 0.001)
}

fn check_sensors(sensors: &[Sensor]) -> Result<(), Fault> {
    check_count("sensor", sensors.len(), MAX_SENSORS)?;
    let mut names = BTreeSet::new();
    for (index, Sensor { name, at }) in sensors.iter().enumerate() {
        if name.is_empty() || !names.insert(name) {
            let problem = format!("the sensor name \"{name}\" is empty or taken");
            let remedy = "give each sensor a name of its own";
            return Err(Fault::new(format!("sensor.{index}.name"), problem, remedy));
        }
        check_point(&format!("sensor.{index}.at"), *at)?;
    }
    Ok(())
}

fn check_fires(fires: &[Fire]) -> Result<(), Fault> {
    check_count("fire", fires.len(), MAX_FIRES)?;
    let mut buildings = BTreeSet::new();
    for (index, fire) in fires.iter().enumerate() {
        let key = |name| format!("fire.{index}.{name}");
        if !buildings.insert(fire.building) {
            let problem = format!("building {} is set on fire twice", fire.building);
            return Err(Fault::new(key("building"), problem, "keep one [[fire]] for it"));
        }
        check_time(key("start"), Some(fire.start), 0.0)?;
        check_time(key("growth"), fire.growth, 1.0)?;
        check_given(key("peak"), fire.peak, PEAKS, "W/m2")?;
        check_given(key("fuel"), fire.fuel, FUELS, "J/m2")?;
    }
    Ok(())
}

pub(crate) fn check_point(key: &str, MapPoint3([x, y, z]): MapPoint3) -> Result<(), Fault> {
    for (axis, value, range) in [(0, x, -1e8..=1e8), (1, y, -1e8..=1e8), (2, z, 0.0..=2000.0)] {
        Fault::unless_within(format!("{key}.{axis}"), value, range, "m")?;
    }
    Ok(())
}

pub(crate) fn check_layer_names<'a>(
    list: &str,
    names: impl Iterator<Item = &'a String>,
    mut taken: Vec<String>,
) -> Result<(), Fault> {
    for (index, name) in names.enumerate() {
        let key = format!("{list}.{index}.name");
        check_name(&key, name, "a layer", MAX_NAME_LENGTH)?;
        if taken.contains(name) {
            let problem = format!("there is already a substance or a pheromone named `{name}`");
            return Err(Fault::new(key, problem, "choose another name"));
        }
        taken.push(name.clone());
    }
    Ok(())
}
