//! What files say of a place, in the frame's local metres. Shapes may overlap and cross themselves.

use glam::DVec2;
use rescuesim_geometry::{Facility, Material, Polygon};

#[derive(Clone, Debug, Default)]
pub struct Features {
    pub buildings: Vec<Footprint>,
    pub streets: Vec<Street>,
    /// Open ground that people walk on: squares, and what a survey found bare and gentle enough.
    pub grounds: Vec<Polygon>,
    /// Walkable floors with walls round them, kept as they are drawn.
    pub plans: Vec<Polygon>,
    pub waters: Vec<Polygon>,
    pub hydrants: Vec<DVec2>,
}

#[derive(Clone, Debug)]
pub struct Footprint {
    /// What the report calls it, such as `way 123`.
    pub name: String,
    pub shape: Polygon,
    /// Of its roof above the ground, m.
    pub height_m: Option<f64>,
    pub floors: Option<u32>,
    /// For a building of its kind, in case nothing gives its height.
    pub usual_floors: u32,
    pub material: Option<Material>,
    /// Known doors, on or near its outline.
    pub entrances: Vec<DVec2>,
    pub shelter: Shelter,
    pub facility: Option<Facility>,
    /// A roof on posts, or a wing over a street: every street passes under it.
    pub is_open_below: bool,
}

impl Footprint {
    /// A building of which nothing else is known.
    pub fn new(name: String, shape: Polygon) -> Self {
        Self {
            name,
            shape,
            height_m: None,
            floors: None,
            usual_floors: 2,
            material: None,
            entrances: Vec::new(),
            shelter: Shelter::Private,
            facility: None,
            is_open_below: false,
        }
    }
}

/// How well a building would serve as a refuge, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelter {
    /// A shed, a garage or a roof.
    Unfit,
    Private,
    /// A town hall, a church or a library.
    Public,
    School,
    Hospital,
}

/// A road or a path, as its middle line.
#[derive(Clone, Debug)]
pub struct Street {
    pub line: Vec<DVec2>,
    pub width_m: f64,
    /// 0 on the ground, above for a bridge and below for a tunnel.
    pub level: i32,
    /// Whether it goes through a building in its way, instead of ending at the wall.
    pub has_passages: bool,
}

impl Features {
    pub fn append(&mut self, mut other: Self) {
        self.buildings.append(&mut other.buildings);
        self.streets.append(&mut other.streets);
        self.grounds.append(&mut other.grounds);
        self.plans.append(&mut other.plans);
        self.waters.append(&mut other.waters);
        self.hydrants.append(&mut other.hydrants);
    }
}
