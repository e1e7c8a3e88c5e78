//! Reads `map.scenery` back, to show it.

use super::glb::GREY;
use super::read::gltf;
use glam::{Vec3, dvec3};

/// In metres from the map's origin, with x east, y north and z up.
pub struct Scenery {
    pub positions: Vec<Vec3>,
    /// In sRGB, if the file has any.
    pub colours: Option<Vec<[u8; 3]>>,
    pub triangles: Vec<[u32; 3]>,
}

impl Scenery {
    /// Opens no file that the bytes name.
    pub fn decode(glb: &[u8]) -> Result<Self, String> {
        let (mesh, _) = gltf::decode(glb, None).map_err(|error| error.to_string())?;
        let points = || mesh.points.iter();
        let colours = || points().map(|point| point.colour.unwrap_or(GREY)).collect();
        Ok(Self {
            positions: points().map(|it| dvec3(it.at.x, -it.at.z, it.at.y).as_vec3()).collect(),
            colours: points().any(|point| point.colour.is_some()).then(colours),
            triangles: mesh.triangles,
        })
    }
}
