//! What files say of a place, in the frame's local metres. Shapes may overlap and cross themselves.

use glam::DVec2;
use rescuesim_geometry::{Material, Polygon};

#[derive(Clone, Debug, Default)]
pub struct Features {
    pub buildings: Vec<Footprint>,
    pub streets: Vec<Street>,
    /// Open ground that people walk on: squares, and what a survey found bare and gentle enough.
    pub grounds: Vec<Polygon>,
    /// Walkable floors with walls round them, kept as they are drawn.
    pub plans: Vec<Polygon>,
    pub waters: Vec<Polygon>,
}

#[derive(Clone, Debug)]
pub struct Footprint {
    /// What the report calls it, such as `way 123`.
    pub name: String,
    pub shape: Polygon,
    /// Of its roof above the ground, m.
    pub height_m: Option<f64>,
    pub floors: Option<u32>,
    pub material: Option<Material>,
    /// Known doors, on or near its outline.
    pub entrances: Vec<DVec2>,
}

/// A road or a path, as its middle line.
#[derive(Clone, Debug)]
pub struct Street {
    pub line: Vec<DVec2>,
    pub width_m: f64,
    /// 0 on the ground, above for a bridge and below for a tunnel.
    pub level: i32,
}
