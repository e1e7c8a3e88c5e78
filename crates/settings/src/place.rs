//! The map, its buildings, its exits and its hydrants.

use crate::check_count;
use crate::*;
use rescuesim_geometry::Material;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const MAX_BUILDINGS: usize = 200_000;
const MAX_DOORS: usize = 1000;
const MAX_EXITS: usize = 1000;
const MAX_HYDRANTS: usize = 100_000;
pub const MAX_FLOORS: u32 = 200;
/// Nobody waits for one of so many.
pub const AMPLE_BEDS: u32 = MAX_PEOPLE as u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapSource {
    pub walkable: Option<Shape>,
    /// A folder with `map/map.gml` and `map/scenario.xml`.
    pub league: Option<String>,
    /// A GeoTIFF or ESRI ASCII grid of the ground's heights. With no other map it is all walkable.
    pub terrain: Option<String>,
    /// The side of the cells that earthworks are drawn on, m.
    pub cell: Option<f64>,
    /// A map file, as `import` writes it.
    pub file: Option<String>,
    /// A binary glTF file that shows the place as it was surveyed. No simulator reads it.
    pub scenery: Option<String>,
    /// Of the map's own coordinates: `EPSG:` and a code, or a PROJ string.
    pub projection: Option<String>,
    /// In place of those that the map brings.
    pub refuges: Option<Vec<Refuge>>,
}

impl MapSource {
    /// The key of a map that brings its own areas, and their ids.
    pub fn ready_made(&self) -> Option<&'static str> {
        self.league.as_ref().map(|_| "map.league").or(self.file.as_ref().map(|_| "map.file"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Refuge {
    pub building: u32,
    /// Default [`AMPLE_BEDS`].
    pub beds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Building {
    pub id: u32,
    /// Its outline, which is cut out of the ground.
    pub area: Shape,
    #[serde(default)]
    pub doors: Vec<Door>,
    /// Default 1.
    #[serde(default = "one")]
    pub floors: u32,
    /// Of its roof, m. Default: 3 for each floor.
    pub height: Option<f64>,
    #[serde(default)]
    pub refuge: bool,
    /// Of a refuge. Default [`AMPLE_BEDS`].
    pub beds: Option<u32>,
    #[serde(default)]
    pub material: Material,
    /// Its weight in the legacy score. Default 1.
    #[serde(default = "one")]
    pub importance: u32,
    #[serde(default)]
    pub gas_station: bool,
    /// How often in an hour its air is replaced. Default: `air.changes_per_hour`.
    pub changes_per_hour: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    /// Its middle, on the outline.
    pub at: MapPoint,
    /// m. Default 1.2, our own guess for a front door.
    #[serde(default = "default_door_width")]
    pub width: f64,
}

fn one() -> u32 {
    1
}

fn default_door_width() -> f64 {
    1.2
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExitSettings {
    pub name: String,
    pub area: Shape,
    #[serde(default)]
    pub level: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HydrantSettings {
    pub at: MapPoint,
    /// How near a fire brigade must stand, m. Default 5, our own guess.
    #[serde(default = "default_hydrant_reach")]
    pub reach: f64,
}

fn default_hydrant_reach() -> f64 {
    5.0
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    check_source(settings)?;
    check_buildings(&settings.buildings)?;
    for (index, refuge) in settings.map.refuges.iter().flatten().enumerate() {
        check_beds(format!("map.refuges.{index}.beds"), refuge.beds)?;
    }
    check_count("hydrant", settings.hydrants.len(), MAX_HYDRANTS)?;
    for (index, hydrant) in settings.hydrants.iter().enumerate() {
        Fault::unless_within(format!("hydrant.{index}.reach"), hydrant.reach, 0.5..=100.0, "m")?;
    }
    check_count("exit", settings.exits.len(), MAX_EXITS)?;
    let mut names = BTreeSet::new();
    for (index, ExitSettings { name, .. }) in settings.exits.iter().enumerate() {
        if name.trim().is_empty() || !names.insert(name) {
            let problem = format!("the exit name \"{name}\" is empty or taken");
            let remedy = "give each exit a name of its own";
            return Err(Fault::new(format!("exit.{index}.name"), problem, remedy));
        }
    }
    Ok(())
}

/// Having no map at all is for the reader of the file to refuse: a simulator's tests bring their own.
fn check_source(settings: &Settings) -> Result<(), Fault> {
    let MapSource { walkable, league, file, .. } = &settings.map;
    let sources =
        [("walkable", walkable.is_some()), ("league", league.is_some()), ("file", file.is_some())];
    let mut given = sources.into_iter().filter(|source| source.1).map(|source| source.0);
    if let (Some(first), Some(second)) = (given.next(), given.next()) {
        let problem = format!("the map has both `{first}` and `{second}`");
        Err(Fault::new(format!("map.{second}"), problem, "keep one of them"))
    } else if settings.map.ready_made().is_some() && !settings.buildings.is_empty() {
        let map = if league.is_some() { "a league map" } else { "a map file" };
        let remedy = "remove [[building]], or draw the map with `walkable`";
        Err(Fault::new("building.0", format!("{map} brings its own buildings"), remedy))
    } else {
        Ok(())
    }
}

fn check_beds(key: String, beds: Option<u32>) -> Result<(), Fault> {
    check_given(key, beds.map(f64::from), 0.0..=AMPLE_BEDS.into(), "")
}

fn check_buildings(buildings: &[Building]) -> Result<(), Fault> {
    check_count("building", buildings.len(), MAX_BUILDINGS)?;
    let mut ids = BTreeSet::new();
    for (index, building) in buildings.iter().enumerate() {
        let key = |name: &str| format!("building.{index}.{name}");
        Fault::unless_within(key("id"), building.id.into(), 1.0..=i32::MAX.into(), "")?;
        if !ids.insert(building.id) {
            let problem = format!("there is already a building {}", building.id);
            return Err(Fault::new(key("id"), problem, "give each building an id of its own"));
        }
        Fault::unless_within(key("floors"), building.floors.into(), 1.0..=MAX_FLOORS.into(), "")?;
        check_given(key("height"), building.height, 2.0..=1000.0, "m")?;
        check_given(key("changes_per_hour"), building.changes_per_hour, AIR_CHANGES, "1/h")?;
        check_use(building, key)?;
        check_count(&key("doors"), building.doors.len(), MAX_DOORS)?;
        for (number, door) in building.doors.iter().enumerate() {
            let key = key(&format!("doors.{number}.width"));
            Fault::unless_within(key, door.width, 0.5..=1000.0, "m")?;
        }
    }
    Ok(())
}

fn check_use(building: &Building, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    let &Building { id, refuge, beds, importance, gas_station, .. } = building;
    if refuge && building.doors.is_empty() {
        let problem = format!("refuge {id} has no door");
        return Err(Fault::new(key("refuge"), problem, "add doors = [{ at = [x, y] }]"));
    }
    if refuge && gas_station {
        let problem = format!("building {id} is both a refuge and a gas station");
        return Err(Fault::new(key("gas_station"), problem, "keep one of them"));
    }
    if !refuge && beds.is_some() {
        let problem = format!("building {id} has beds, but is no refuge");
        return Err(Fault::new(key("beds"), problem, "add refuge = true, or remove `beds`"));
    }
    check_beds(key("beds"), beds)?;
    Fault::unless_within(key("importance"), importance.into(), 0.0..=1e6, "")
}
