//! The parts of a map that walkers, vehicles and swimmers keep to, each as a map of its own.

use crate::site::Site;
use rescuesim_geometry::{Area, AreaKind, Map, Mesher, Travel};
use rescuesim_settings::{Moves, Settings};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Medium {
    /// All but water.
    Ground,
    Road,
    Water,
}

impl Medium {
    pub fn of(moves: Moves) -> Self {
        match moves {
            Moves::Walks | Moves::Never => Self::Ground,
            Moves::Drives => Self::Road,
            Moves::Swims => Self::Water,
        }
    }

    fn has(self, area: &Area) -> bool {
        match self {
            Self::Ground => area.kind != AreaKind::Water,
            Self::Road => area.kind == AreaKind::Road,
            Self::Water => area.kind == AreaKind::Water,
        }
    }

    /// Its edges are walls. It has all the exits, so that they keep their numbers.
    pub fn part_of(self, whole: &Map) -> Site {
        let areas = whole.areas.iter().filter(|area| self.has(area)).cloned().collect();
        let (exits, relief) = (whole.exits.clone(), whole.relief.clone());
        let map = Map { origin: whole.origin, areas, exits, relief, ..Map::default() };
        let travel = if self == Self::Road { Travel::OnWheels } else { Travel::OnFoot };
        let mesh =
            Mesher::for_travel(&map, travel).expect("these areas have been meshed before").mesh();
        Site { medium: self, ..Site::new(map, mesh) }
    }

    pub fn name(self) -> &'static str {
        ["walkable area", "roadway", "water"][self as usize]
    }

    pub fn ground(self) -> &'static str {
        ["ground that people walk on", "a road", "water"][self as usize]
    }

    /// What makes some.
    pub fn table(self) -> &'static str {
        ["a [[floor]]", "a [[zone]] with road = true", "[[water]]"][self as usize]
    }
}

pub(crate) struct Realms<'a> {
    pub whole: &'a Site,
    /// Those in use. `None` for one that is the whole.
    parts: BTreeMap<Medium, Option<Site>>,
}

impl<'a> Realms<'a> {
    pub fn new(whole: &'a Site, settings: &Settings) -> Self {
        let used = settings.groups.iter().map(|group| Medium::of(settings.kind_of(group).moves));
        let part = |medium: Medium| {
            let is_whole =
                medium == Medium::Ground && whole.map.areas.iter().all(|a| medium.has(a));
            (medium, (!is_whole).then(|| medium.part_of(&whole.map)))
        };
        let used: BTreeSet<_> = used.chain([Medium::Ground]).collect();
        Self { whole, parts: used.into_iter().map(part).collect() }
    }

    pub fn of(&self, medium: Medium) -> &Site {
        self.parts[&medium].as_ref().unwrap_or(self.whole)
    }

    /// Something for each of them.
    pub fn each<'b, T>(&'b self, make: impl Fn(&'b Site) -> T) -> BTreeMap<Medium, T> {
        self.parts.keys().map(|&medium| (medium, make(self.of(medium)))).collect()
    }
}
