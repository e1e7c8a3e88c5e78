//! The one form that every map takes, whatever file it came from.

use crate::{Bounds, Polygon, Relief, Segment};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// Never 0, which stands for "no area" in tables and on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AreaId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AreaKind {
    /// Outdoors, between kerbs that stop walkers but not sight.
    Road,
    /// Outdoors, between walls.
    Ground,
    Building,
    Room,
    Stair,
    Water,
}

impl AreaKind {
    pub fn is_open_ground(self) -> bool {
        matches!(self, Self::Road | Self::Ground)
    }

    pub fn has_walls(self) -> bool {
        !matches!(self, Self::Road | Self::Water)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Material {
    #[default]
    Wood,
    Steel,
    Concrete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facility {
    GasStation,
    /// Houses a fire station, an ambulance centre or a police office.
    Centre,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub id: AreaId,
    pub kind: AreaKind,
    pub shape: Polygon,
    /// For each edge of `shape`, in order, the area that one reaches by crossing it.
    pub neighbours: Vec<Option<AreaId>>,
    /// The storey; 0 is the street. A stair has the lower of the two that it joins.
    pub level: i32,
    /// Height of the floor above the ground, at the first corner. For water, of its bed.
    pub floor_z: f64,
    /// How much the floor rises for each metre along x and along y.
    pub slope: DVec2,
    /// What a metre here counts for when people choose their way.
    pub weight: f64,
    /// The unit vector that a one-way area is passed along.
    pub one_way: Option<DVec2>,
    /// Height of the walls above the floor, or the depth of water.
    pub height: f64,
    pub floors: u32,
    /// People who enter it count as evacuated.
    pub refuge: bool,
    /// How many a refuge treats at a time.
    pub beds: u32,
    pub material: Material,
    pub facility: Option<Facility>,
    /// A building's weight in the legacy score, beside its floor area.
    pub importance: u32,
}

/// A door or an open boundary if it has a neighbour; otherwise a wall or a kerb.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub segment: Segment,
    pub neighbour: Option<AreaId>,
}

impl Area {
    pub const STOREY_HEIGHT: f64 = 3.0;

    /// One storey high at street level, closed all round.
    pub fn new(id: AreaId, kind: AreaKind, shape: Polygon) -> Self {
        let neighbours = vec![None; shape.edges().count()];
        let height = Self::STOREY_HEIGHT;
        Self {
            id,
            kind,
            shape,
            neighbours,
            level: 0,
            floor_z: 0.0,
            slope: DVec2::ZERO,
            weight: 1.0,
            one_way: None,
            height,
            floors: 1,
            refuge: false,
            beds: 0,
            material: Material::Wood,
            facility: None,
            importance: 1,
        }
    }

    /// The height of the floor under a point.
    pub fn floor_at(&self, point: DVec2) -> f64 {
        self.floor_z + self.slope.dot(point - self.shape.rings[0][0])
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        let pairs = self.shape.edges().zip(&self.neighbours);
        pairs.map(|(segment, &neighbour)| Edge { segment, neighbour })
    }
}

/// A person who enters it has left the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    pub name: String,
    pub shape: Polygon,
    pub level: i32,
}

/// Fire brigades that stand in it refill.
#[derive(Clone, Debug, PartialEq)]
pub struct Hydrant {
    pub shape: Polygon,
    /// The area that it is in, or that it is.
    pub area: AreaId,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    /// The local origin in the map's own coordinates: add it to a position to export that.
    pub origin: DVec2,
    /// In ascending order of id.
    pub areas: Vec<Area>,
    pub exits: Vec<Exit>,
    pub hydrants: Vec<Hydrant>,
    /// `None` on level ground. Every other height is above the ground.
    pub relief: Option<Relief>,
}

impl Map {
    pub fn area(&self, id: AreaId) -> Option<&Area> {
        self.areas.binary_search_by_key(&id, |area| area.id).ok().map(|index| &self.areas[index])
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(
            self.areas.iter().flat_map(|area| area.shape.rings.iter().flatten().copied()),
        )
    }
}
