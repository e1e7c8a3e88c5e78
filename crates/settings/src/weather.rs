//! The weather, and the grid that the air is sampled on.

use crate::*;
use crate::{check_count, check_given, check_time};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const MAX_CHANGES: usize = 10_000;
const LIDS: RangeInclusive<f64> = 2.0..=10_000.0;
const WIND_SPEEDS: RangeInclusive<f64> = 0.0..=60.0;
pub(crate) const AIR_CHANGES: RangeInclusive<f64> = 0.0..=1000.0;
const BEARINGS: RangeInclusive<f64> = -360.0..=720.0;

/// Pasquill's classes, from a sunny day (A) through overcast or windy (D) to a clear night (F).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stability {
    A,
    B,
    C,
    D,
    E,
    F,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    Rural,
    Urban,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// m/s. Default 3.
    pub wind_speed: f64,
    /// Where the wind was measured, m. Default 10.
    pub wind_height: f64,
    /// Degrees clockwise from north. Default 270, which blows towards +x.
    pub wind_from: f64,
    /// Default: by `roughness` if that is given, or else urban if the map has buildings.
    pub terrain: Option<Terrain>,
    /// Roughness length, m. Default: by `terrain`.
    pub roughness: Option<f64>,
    /// Default: the class nearest to `obukhov_length`, or else D.
    pub stability: Option<Stability>,
    /// m; negative in unstable air. With it plumes spread as in the surface layer, and not by class.
    pub obukhov_length: Option<f64>,
    /// At the start, m/s. Default: from the wind profile.
    pub friction_velocity: Option<f64>,
    /// The lid on the mixed air, m. Default: by the class.
    pub mixing_height: Option<f64>,
    /// K. Default 288.15.
    pub temperature: f64,
    /// Pa. Default 101,325.
    pub pressure: f64,
    /// Relative, from 0 to 1. Default 0.5.
    pub humidity: f64,
    #[serde(rename = "change")]
    pub changes: Vec<WeatherChange>,
}

impl Default for Weather {
    fn default() -> Self {
        Self {
            wind_speed: 3.0,
            wind_height: 10.0,
            wind_from: 270.0,
            terrain: None,
            roughness: None,
            stability: None,
            obukhov_length: None,
            friction_velocity: None,
            mixing_height: None,
            temperature: 288.15,
            pressure: 101_325.0,
            humidity: 0.5,
            changes: Vec::new(),
        }
    }
}

impl Weather {
    /// Of a pure ideal gas at this temperature and pressure, kg/m3. As a number it is also the
    /// mg/m3 in one ppm.
    pub fn gas_density(&self, molar_mass: f64) -> f64 {
        self.pressure * molar_mass / (GAS_CONSTANT * self.temperature)
    }

    /// The time, the speed and the bearing at the start and at each change. The wind goes evenly
    /// from one to the next, so a bearing may pass 360 degrees or 0 to turn the shorter way.
    pub fn wind_course(&self) -> Vec<[f64; 3]> {
        let (mut speed, mut bearing) = (self.wind_speed, self.wind_from);
        let mut course = vec![[0.0, speed, bearing]];
        for change in &self.changes {
            let shorter_turn = |to: f64| (to - bearing + 180.0).rem_euclid(360.0) - 180.0;
            bearing += change.wind_from.map_or(0.0, shorter_turn);
            speed = change.wind_speed.unwrap_or(speed);
            course.push([change.time.0, speed, bearing]);
        }
        course
    }
}

/// The weather at `time`, reached gradually from the change before. What is left out stays as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WeatherChange {
    pub time: Seconds,
    pub wind_speed: Option<f64>,
    pub wind_from: Option<f64>,
    pub stability: Option<Stability>,
    pub obukhov_length: Option<f64>,
    pub mixing_height: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AirSettings {
    /// The side of a cell of a gas layer, m. Default 4, or 1/1024 of a longer map. Smoke has cells
    /// twice as wide. Toxic loads do not depend on it.
    pub cell: Option<f64>,
    /// How often in an hour the air in a whole building is replaced. Default 1.5, a leaky house's.
    pub changes_per_hour: f64,
    /// Whether smoke and heat are taken as even all through a cycle, and not followed second by
    /// second. It is much quicker in long cycles, and wrong for those who move within one.
    pub even_smoke: bool,
}

impl Default for AirSettings {
    fn default() -> Self {
        Self { cell: None, changes_per_hour: 1.5, even_smoke: false }
    }
}

impl AirSettings {
    /// The cell for a map of this size, unless that would make too many.
    pub fn cell_m(&self, map_size: DVec2) -> Result<f64, Fault> {
        const MAX_CELLS: f64 = 8192.0 * 8192.0;
        let cell = self.cell.unwrap_or((map_size.max_element() / 1024.0).ceil().max(4.0));
        let cells = (map_size / cell).ceil().element_product();
        if cells > MAX_CELLS {
            let problem = format!("cells of {cell} m cut this map into {cells}, over {MAX_CELLS}");
            return Err(Fault::new("air.cell", problem, "give a larger `air.cell`, or none"));
        }
        Ok(cell)
    }
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    let weather = &settings.weather;
    let ranges = [
        ("weather.wind_speed", Some(weather.wind_speed), WIND_SPEEDS, "m/s"),
        ("weather.wind_height", Some(weather.wind_height), 0.1..=300.0, "m"),
        ("weather.wind_from", Some(weather.wind_from), BEARINGS, "degrees"),
        ("weather.roughness", weather.roughness, 0.00001..=3.0, "m"),
        ("weather.friction_velocity", weather.friction_velocity, 0.01..=5.0, "m/s"),
        ("weather.mixing_height", weather.mixing_height, LIDS, "m"),
        ("weather.temperature", Some(weather.temperature), 200.0..=340.0, "K"),
        ("weather.pressure", Some(weather.pressure), 40_000.0..=120_000.0, "Pa"),
        ("weather.humidity", Some(weather.humidity), 0.0..=1.0, ""),
        ("air.changes_per_hour", Some(settings.air.changes_per_hour), AIR_CHANGES, "1/h"),
        ("air.cell", settings.air.cell, 0.25..=500.0, "m"),
    ];
    for (key, value, range, unit) in ranges {
        check_given(key, value, range, unit)?;
    }
    check_stability("weather", weather.stability, weather.obukhov_length)?;
    check_changes(&weather.changes)
}

fn check_stability(key: &str, class: Option<Stability>, length: Option<f64>) -> Result<(), Fault> {
    let Some(length) = length else { return Ok(()) };
    let (problem, remedy) = if class.is_some() {
        ("the weather has both `stability` and `obukhov_length`".into(), "keep one of them")
    } else if !(length.is_finite() && length.abs() >= 0.1) {
        let remedy = "give at least 0.1 m either side of 0, or stability = \"D\" for neutral air";
        (format!("`{key}.obukhov_length` is {length}, which is out of range"), remedy)
    } else {
        return Ok(());
    };
    Err(Fault::new(format!("{key}.obukhov_length"), problem, remedy))
}

fn check_changes(changes: &[WeatherChange]) -> Result<(), Fault> {
    check_count("weather.change", changes.len(), MAX_CHANGES)?;
    let mut before_s = 0.0;
    for (index, change) in changes.iter().enumerate() {
        let (key, time_s) = (format!("weather.change.{index}"), change.time.0);
        check_time(format!("{key}.time"), Some(change.time), 0.0)?;
        if time_s < before_s + 0.001 {
            let problem = format!("the change at {time_s} s does not come after {before_s} s");
            let remedy = "list the changes in order of time, all after the start";
            return Err(Fault::new(format!("{key}.time"), problem, remedy));
        }
        let numbers =
            [change.wind_speed, change.wind_from, change.obukhov_length, change.mixing_height];
        if numbers == [None; 4] && change.stability.is_none() {
            let remedy = "give `wind_speed`, `wind_from`, `stability`, `obukhov_length` or \
                          `mixing_height`";
            return Err(Fault::new(key, "this change changes nothing", remedy));
        }
        check_given(format!("{key}.wind_speed"), change.wind_speed, WIND_SPEEDS, "m/s")?;
        check_given(format!("{key}.wind_from"), change.wind_from, BEARINGS, "degrees")?;
        check_given(format!("{key}.mixing_height"), change.mixing_height, LIDS, "m")?;
        check_stability(&key, change.stability, change.obukhov_length)?;
        before_s = time_s;
    }
    Ok(())
}
