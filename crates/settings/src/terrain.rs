//! Floors, the stairs between them, zones and water.

use crate::*;
use rescuesim_geometry::Area;
use serde::{Deserialize, Serialize};

/// Of floors, of stairs and of waters.
const MAX_TABLES: usize = 2000;
const MAX_ZONES: usize = 10_000;
const MAX_HEIGHT_M: f64 = 2000.0;
const LEAST_RUN_M: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FloorSettings {
    pub level: i32,
    pub walkable: Shape,
    /// Its height above the ground, m. Default: a storey for each level.
    pub z: Option<f64>,
}

impl FloorSettings {
    pub fn height_m(&self) -> f64 {
        self.z.unwrap_or(f64::from(self.level) * Area::STOREY_HEIGHT)
    }

    pub fn is_ground(&self) -> bool {
        self.level == 0 && self.height_m() == 0.0
    }
}

/// A straight flight or ramp.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StairSettings {
    /// The middles of its ends, on the levels `from` and `to`.
    pub foot: MapPoint,
    pub head: MapPoint,
    /// m. Default 2.
    #[serde(default = "default_stair_width")]
    pub width: f64,
    #[serde(default)]
    pub from: i32,
    /// Default: the level above `from`.
    pub to: Option<i32>,
}

impl StairSettings {
    /// Of its foot and of its head.
    pub fn levels(&self) -> [i32; 2] {
        [self.from, self.to.unwrap_or(self.from.saturating_add(1))]
    }
}

fn default_stair_width() -> f64 {
    2.0
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZoneSettings {
    pub area: Option<Shape>,
    /// One of a map file's or league map's areas, in place of `area`.
    pub id: Option<u32>,
    #[serde(default)]
    pub level: i32,
    /// What a metre here counts for when people choose their way. Default 1.
    pub weight: Option<f64>,
    /// The direction in which it is passed, of any length.
    pub one_way: Option<MapPoint>,
    #[serde(default)]
    pub road: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterSettings {
    pub area: Shape,
    /// m. Default 10.
    #[serde(default = "default_depth")]
    pub depth: f64,
}

fn default_depth() -> f64 {
    10.0
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    let is_ready_made = settings.map.ready_made().is_some();
    check_count("floor", settings.floors.len(), MAX_TABLES)?;
    for (index, floor) in settings.floors.iter().enumerate() {
        check_level(format!("floor.{index}.level"), floor.level)?;
        check_given(format!("floor.{index}.z"), floor.z, -MAX_HEIGHT_M..=MAX_HEIGHT_M, "m")?;
        if is_ready_made && floor.is_ground() {
            let (key, remedy) = (format!("floor.{index}.level"), "give another `level` or a `z`");
            return Err(Fault::new(key, "a map file or league map brings its own ground", remedy));
        }
    }
    check_count("stair", settings.stairs.len(), MAX_TABLES)?;
    for (index, stair) in settings.stairs.iter().enumerate() {
        check_stair(stair, |name| format!("stair.{index}.{name}"))?;
    }
    check_count("zone", settings.zones.len(), MAX_ZONES)?;
    for (index, zone) in settings.zones.iter().enumerate() {
        check_zone(zone, &format!("zone.{index}"), is_ready_made)?;
    }
    check_count("water", settings.waters.len(), MAX_TABLES)?;
    for (index, water) in settings.waters.iter().enumerate() {
        Fault::unless_within(format!("water.{index}.depth"), water.depth, 0.1..=MAX_HEIGHT_M, "m")?;
    }
    Ok(())
}

fn check_level(key: String, level: i32) -> Result<(), Fault> {
    let most = f64::from(MAX_FLOORS);
    Fault::unless_within(key, level.into(), -most..=most, "")
}

fn check_stair(stair: &StairSettings, key: impl Fn(&str) -> String) -> Result<(), Fault> {
    let [from, to] = stair.levels();
    check_level(key("from"), from)?;
    check_level(key("to"), to)?;
    check_each(key("foot"), &stair.foot.0, -1e8..=1e8, "m")?;
    check_each(key("head"), &stair.head.0, -1e8..=1e8, "m")?;
    if stair.head.local(stair.foot.0.into()).length() < LEAST_RUN_M {
        let remedy = format!("put them at least {LEAST_RUN_M} m apart, as seen from above");
        return Err(Fault::new(key("head"), "this stair's head is at its foot", remedy));
    }
    Fault::unless_within(key("width"), stair.width, 0.5..=1000.0, "m")
}

fn check_zone(zone: &ZoneSettings, key: &str, has_ids: bool) -> Result<(), Fault> {
    check_given(format!("{key}.weight"), zone.weight, 0.1..=1000.0, "")?;
    let way = zone.one_way.map(|way| glam::DVec2::from(way.0));
    let (name, problem, remedy) = match (&zone.area, zone.id) {
        (None, None) => ("", "this zone is nowhere", "give an `area`, or on a league map an `id`"),
        (Some(_), Some(_)) => (".id", "this zone has both `area` and `id`", "keep one of them"),
        (_, Some(_)) if !has_ids => (
            ".id",
            "only a map file's or league map's areas have ids for zones",
            "give an `area` instead",
        ),
        (_, Some(_)) if zone.level != 0 => {
            (".level", "`level` has no effect beside `id`", "remove it")
        }
        _ if way.is_some_and(|way| way.try_normalize().is_none()) => {
            (".one_way", "this is no direction", "give [dx, dy], such as [1, 0] for east")
        }
        _ if zone.weight.is_none() && way.is_none() && !zone.road => {
            ("", "this zone has no effect", "give `weight`, `one_way` or road = true")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(format!("{key}{name}"), problem, remedy))
}
