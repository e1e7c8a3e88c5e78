//! Doors that keep to a schedule, things that fall, and spaces that cave in.

mod limits;

pub(crate) use limits::check;

use crate::*;
use glam::{DVec2, DVec3};
use rescuesim_geometry::{Area, Polygon};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const DOOR_THICKNESS_M: f64 = 0.1;
/// A point this near to an area's edge is over its floor, and one this little above a floor is on it.
const HAIR_M: f64 = 0.001;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedDoor {
    /// Its two ends.
    pub from: MapPoint,
    pub to: MapPoint,
    #[serde(default)]
    pub level: i32,
    /// The two take turns. A door that first opens is shut from the start.
    #[serde(default)]
    pub shuts: Vec<Seconds>,
    #[serde(default)]
    pub opens: Vec<Seconds>,
}

impl TimedDoor {
    /// The ground that it takes when it is shut. It reaches a little into the walls at its ends.
    pub fn leaf(&self, origin: DVec2) -> Polygon {
        let (from, to) = (self.from.local(origin), self.to.local(origin));
        let along = (to - from).normalize() * DOOR_THICKNESS_M / 2.0;
        let (from, to, side) = (from - along, to + along, along.perp());
        Polygon { rings: vec![vec![from - side, to - side, to + side, from + side]] }
    }

    /// When it is shut, in order. The last may have no end.
    pub fn spells_s(&self) -> Vec<Range<f64>> {
        let turns = self.turns();
        let at_first = turns.first().filter(|turn| turn.list == "opens").map(|_| 0.0);
        let times_s = turns.iter().map(|turn| turn.time_s).chain([f64::INFINITY]);
        let times_s: Vec<_> = at_first.into_iter().chain(times_s).collect();
        times_s.as_chunks().0.iter().map(|&[from, to]| from..to).filter(|s| !s.is_empty()).collect()
    }

    fn turns(&self) -> Vec<Turn> {
        let lists = [("shuts", &self.shuts), ("opens", &self.opens)];
        let turns = lists.into_iter().flat_map(|(list, times)| {
            times.iter().enumerate().map(move |(index, time)| Turn { time_s: time.0, list, index })
        });
        let mut turns: Vec<_> = turns.collect();
        turns.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        turns
    }
}

/// One entry of `shuts` or `opens`.
struct Turn {
    time_s: f64,
    list: &'static str,
    index: usize,
}

/// Simulators get one for each object, with `at` and `start` and none of the keys for drawing them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FallingObject {
    /// The middle of its underside before it comes loose.
    pub at: Option<MapPoint3>,
    /// In place of `at`: at random over this ground, which is on `level`, from `drop` m above it.
    pub area: Option<Shape>,
    pub level: Option<i32>,
    pub drop: Option<f64>,
    pub count: u32,
    pub start: Seconds,
    /// Each comes loose at a random time from `start` to this.
    pub until: Option<Seconds>,
    /// Along x, along y and upwards, m.
    pub size: Vec<f64>,
    /// Hit points. Default: by its size and how far it falls.
    pub harm: Option<f64>,
}

impl Default for FallingObject {
    fn default() -> Self {
        Self {
            at: None,
            area: None,
            level: None,
            drop: None,
            count: 1,
            start: Seconds(0.0),
            until: None,
            size: vec![1.0, 1.0, 0.3],
            harm: None,
        }
    }
}

/// Of these areas, the one with the highest floor under a point.
pub fn floor_under<'a>(point: DVec3, areas: impl Iterator<Item = &'a Area>) -> Option<&'a Area> {
    let spot = point.truncate();
    let lower = areas.filter(|area| area.floor_at(spot) < point.z - HAIR_M);
    lower
        .filter(|area| area.shape.distance_to(spot) <= HAIR_M)
        .max_by(|a, b| a.floor_at(spot).total_cmp(&b.floor_at(spot)).then(b.id.cmp(&a.id)))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extrusion {
    /// The space that caves in. Simulators get it as one POLYGON without holes, never as a file.
    pub area: Shape,
    #[serde(default)]
    pub level: i32,
    /// Where the front sets off.
    pub from: MapPoint,
    /// Of a straight front. Without it the front is a circle that grows.
    pub direction: Option<MapPoint>,
    /// m/s. Default 0.5, our own guess.
    #[serde(default = "default_front_speed")]
    pub speed: f64,
    #[serde(default)]
    pub start: Seconds,
    /// Default: until the whole space has caved in.
    pub duration: Option<Seconds>,
}

fn default_front_speed() -> f64 {
    0.5
}

impl Extrusion {
    /// Of length 1, or zero for a circle.
    pub fn heading(&self) -> DVec2 {
        self.direction.map_or(DVec2::ZERO, |way| DVec2::from(way.0).normalize_or_zero())
    }
}

impl Settings {
    /// Whether anything shuts, falls or caves in.
    pub fn has_events(&self) -> bool {
        !(self.doors.is_empty() && self.falling.is_empty() && self.extrusions.is_empty())
    }
}
