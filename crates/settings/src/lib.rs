//! The keys of a scenario, with their defaults and ranges.
//!
//! A scenario file is read into [`Settings`], and every simulator gets the same value back as JSON.

mod burning;
mod channels;
mod collapse;
mod crowd;
mod earthworks;
mod events;
mod fault;
mod fluids;
mod hazards;
mod health;
mod kinds;
mod landslides;
mod people;
mod pheromones;
mod place;
mod run;
mod shapes;
mod strategy;
mod substances;
mod terrain;
mod units;
mod vessels;
mod weather;

pub use burning::*;
pub use channels::*;
pub use collapse::*;
pub use crowd::*;
pub use earthworks::*;
pub use events::*;
pub use fault::*;
pub use fluids::*;
pub use hazards::*;
pub use health::*;
pub use kinds::*;
pub use landslides::*;
pub use people::*;
pub use pheromones::*;
pub use place::*;
pub use run::*;
pub use strategy::*;
pub use substances::*;
pub use terrain::*;
pub use units::*;
pub use vessels::*;
pub use weather::*;

use serde::{Deserialize, Serialize};

/// The newest scenario format that this release reads.
pub const FORMAT_VERSION: u32 = 1;

/// Where the keys that a scenario leaves out get their values. No simulator asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    Physical,
    /// From the league folder's config, or else those of the league's test map.
    League,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub version: u32,
    pub rules: Rules,
    pub duration: Seconds,
    pub cycle: Seconds,
    pub until: Until,
    pub seed: u64,
    pub score: Score,
    pub kernel: KernelSettings,
    pub map: MapSource,
    #[serde(rename = "earthwork")]
    pub earthworks: Vec<Earthwork>,
    #[serde(rename = "building")]
    pub buildings: Vec<Building>,
    #[serde(rename = "floor")]
    pub floors: Vec<FloorSettings>,
    #[serde(rename = "stair")]
    pub stairs: Vec<StairSettings>,
    #[serde(rename = "zone")]
    pub zones: Vec<ZoneSettings>,
    #[serde(rename = "water")]
    pub waters: Vec<WaterSettings>,
    #[serde(rename = "exit")]
    pub exits: Vec<ExitSettings>,
    #[serde(rename = "hydrant")]
    pub hydrants: Vec<HydrantSettings>,
    #[serde(rename = "kind")]
    pub kinds: Vec<KindSettings>,
    #[serde(rename = "group")]
    pub groups: Vec<Group>,
    #[serde(rename = "agent")]
    pub agents: Vec<AgentGroup>,
    pub crowd: CrowdSettings,
    pub weather: Weather,
    pub air: AirSettings,
    #[serde(rename = "substance")]
    pub substances: Vec<Substance>,
    #[serde(rename = "release")]
    pub releases: Vec<Release>,
    #[serde(rename = "tank")]
    pub tanks: Vec<Vessel>,
    #[serde(rename = "pipe")]
    pub pipes: Vec<Vessel>,
    pub gas: GasSettings,
    #[serde(rename = "sensor")]
    pub sensors: Vec<Sensor>,
    #[serde(rename = "fire")]
    pub fires: Vec<Fire>,
    #[serde(rename = "pheromone")]
    pub pheromones: Vec<Pheromone>,
    pub burning: BurningSettings,
    pub brigade: BrigadeSettings,
    #[serde(rename = "quake")]
    pub quakes: Vec<Quake>,
    #[serde(rename = "door")]
    pub doors: Vec<TimedDoor>,
    pub falling: Vec<FallingObject>,
    #[serde(rename = "extrusion")]
    pub extrusions: Vec<Extrusion>,
    #[serde(rename = "landslide")]
    pub landslides: Vec<Landslide>,
    pub collapse: CollapseSettings,
    pub clearing: ClearingSettings,
    pub health: HealthSettings,
    #[serde(rename = "channel")]
    pub channels: Vec<ChannelSettings>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            rules: Rules::Physical,
            duration: Seconds(600.0),
            cycle: Seconds(1.0),
            until: Until::Duration,
            seed: 1,
            score: Score::League,
            kernel: KernelSettings::default(),
            map: MapSource::default(),
            earthworks: Vec::new(),
            buildings: Vec::new(),
            floors: Vec::new(),
            stairs: Vec::new(),
            zones: Vec::new(),
            waters: Vec::new(),
            exits: Vec::new(),
            hydrants: Vec::new(),
            kinds: Vec::new(),
            groups: Vec::new(),
            agents: Vec::new(),
            crowd: CrowdSettings::default(),
            weather: Weather::default(),
            air: AirSettings::default(),
            substances: Vec::new(),
            releases: Vec::new(),
            tanks: Vec::new(),
            pipes: Vec::new(),
            gas: GasSettings::default(),
            sensors: Vec::new(),
            fires: Vec::new(),
            pheromones: vec![Pheromone::default()],
            burning: BurningSettings::default(),
            brigade: BrigadeSettings::default(),
            quakes: Vec::new(),
            doors: Vec::new(),
            falling: Vec::new(),
            extrusions: Vec::new(),
            landslides: Vec::new(),
            collapse: CollapseSettings::default(),
            clearing: ClearingSettings::default(),
            health: HealthSettings::default(),
            channels: ChannelSettings::defaults(),
        }
    }
}

impl Settings {
    /// Checks what needs no map.
    pub fn check(&self) -> Result<(), Fault> {
        run::check(self)?;
        place::check(self)?;
        terrain::check(self)?;
        earthworks::check(self)?;
        crowd::check(self)?;
        kinds::check(self)?;
        people::check(self)?;
        weather::check(self)?;
        burning::check(self)?;
        collapse::check(self)?;
        events::check(self)?;
        landslides::check(self)?;
        health::check(self)?;
        channels::check(self)?;
        hazards::check(self)?;
        vessels::check(self)?;
        pheromones::check(self)
    }
}
