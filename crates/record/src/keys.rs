//! The scenario of a recording. It is read key by key, since `Settings` would refuse the keys of
//! another release.

use crate::BadInput;
use glam::{DVec2, dvec2};
use rescuesim_projection::Projection;
use rescuesim_proto::Scene;
use rescuesim_settings::{AEGL_MINUTES, Settings, Substance};
use serde_json::Value;

/// The shortest time that there are threat levels for.
pub const THREAT_MINUTES: u32 = AEGL_MINUTES[0];
const MEANINGS: [&str; 3] = ["discomfort", "lasting harm", "threat to life"];

pub struct ScenarioKeys {
    pub json: Value,
    /// With only the keys that define gases.
    gases: Settings,
}

/// One of a gas's Acute Exposure Guideline Levels.
#[derive(Clone, Copy, Debug)]
pub struct Threat {
    /// From 1 to 3.
    pub level: u8,
    pub meaning: &'static str,
    pub ppm: f64,
    pub mg_m3: f64,
}

impl ScenarioKeys {
    pub fn of(scene: &Scene) -> Result<Self, BadInput> {
        let read = || -> serde_json::Result<_> {
            let text = scene.setup.as_ref().map_or("{}", |setup| &setup.scenario_json);
            let json: Value = serde_json::from_str(text)?;
            let mut gases = Settings::default();
            if let Some(substances) = json.get("substance") {
                gases.substances = serde_json::from_value(substances.clone())?;
            }
            let (weather, given) = (&mut gases.weather, &json["weather"]);
            weather.temperature = given["temperature"].as_f64().unwrap_or(weather.temperature);
            weather.pressure = given["pressure"].as_f64().unwrap_or(weather.pressure);
            Ok(Self { json, gases })
        };
        read().map_err(|error| BadInput(format!("the recording's scenario is faulty: {error}")))
    }

    /// Of the map's own coordinates.
    pub fn projection(&self) -> Option<Projection> {
        Projection::parse(self.json["map"]["projection"].as_str()?).ok()
    }

    /// The tables of an array, such as `[[release]]`.
    pub fn list(&self, key: &str) -> &[Value] {
        self.json[key].as_array().map_or(&[], Vec::as_slice)
    }

    /// What each group is called: its name, or else its index.
    pub fn group_labels(&self) -> Vec<String> {
        let groups = self.list("group").iter().enumerate();
        groups.map(|(n, group)| group["name"].as_str().map_or(n.to_string(), Into::into)).collect()
    }

    /// Each one's substance, and its place in the map's own coordinates.
    pub fn releases(&self) -> impl Iterator<Item = (&str, DVec2)> {
        self.list("release").iter().filter_map(|release| {
            let at = dvec2(release["at"][0].as_f64()?, release["at"][1].as_f64()?);
            Some((release["substance"].as_str()?, at))
        })
    }

    /// Whether a layer holds marks that agents leave.
    pub fn is_pheromone(&self, layer: &str) -> bool {
        let names = [Some(layer), layer.strip_suffix("-vapour")];
        self.list("pheromone")
            .iter()
            .filter_map(|kind| kind["name"].as_str())
            .any(|name| names.contains(&Some(name)))
    }

    pub fn gas(&self, name: &str) -> Option<Substance> {
        self.gases.gas(name)
    }

    pub fn threats(&self, name: &str, minutes: u32) -> Vec<Threat> {
        Threat::all_of(name, &self.gases, minutes)
    }
}

impl Threat {
    /// Ascending. There are none unless it is a gas with levels for this many minutes.
    pub fn all_of(name: &str, settings: &Settings, minutes: u32) -> Vec<Self> {
        let column = AEGL_MINUTES.iter().position(|&given| given == minutes);
        let Some((gas, column)) = settings.gas(name).zip(column) else { return Vec::new() };
        let per_ppm = settings.weather.gas_density(gas.molar_mass);
        let levels = (1..).zip(MEANINGS).zip([gas.aegl_1, gas.aegl_2, gas.aegl_3]);
        let threats = levels.filter_map(|((level, meaning), aegl)| {
            let ppm = aegl?[column];
            Some(Self { level, meaning, ppm, mg_m3: ppm * per_ppm })
        });
        threats.collect()
    }
}
