//! Triangles whose vertices know their area, so that the page can colour and lower each.

use super::ground::{Ground, nodes};
use crate::packet::Packet;
use glam::{DVec2, DVec3, UVec2, Vec3};
use rescuesim_geometry::Polygon;
use serde_json::{Value, json};
use std::collections::HashMap;

#[derive(Default)]
pub struct Mesh {
    positions: Vec<Vec3>,
    rises: Vec<f32>,
    areas: Vec<u32>,
    pub indices: Vec<u32>,
}

/// Indices count the corners ring after ring. Each triangle winds left.
pub fn triangulate(rings: &[Vec<DVec2>]) -> Vec<[u32; 3]> {
    let (corners, mut holes, mut indices) = (rings.concat(), Vec::new(), Vec::new());
    for ring in &rings[..rings.len().saturating_sub(1)] {
        holes.push(holes.last().unwrap_or(&0) + ring.len() as u32);
    }
    earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &holes, &mut indices);
    let wind_left = |&[a, b, c]: &[u32; 3]| {
        let [first, second, third] = [a, b, c].map(|index| corners[index as usize]);
        if (second - first).perp_dot(third - first) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(wind_left).collect()
}

impl Mesh {
    pub fn of_terrain(ground: &Ground) -> Self {
        let mut mesh = Self::default();
        let Some(relief) = &ground.0 else { return mesh };
        // With a rim for the half cell round the outermost heights.
        let (size, bounds) = (relief.size() + 2, relief.bounds());
        for node in nodes(size) {
            let point = relief.first + (node.as_dvec2() - 1.0) * relief.cell_m;
            mesh.vertex(0, ground.lift(point.clamp(bounds.min, bounds.max), 0.0), 0.0);
        }
        for cell in nodes(size - 1) {
            let corners = [UVec2::ZERO, UVec2::X, UVec2::ONE, UVec2::Y].map(|step| cell + step);
            mesh.add_fan(&corners.map(|node| node.y * size.x + node.x));
        }
        mesh
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.positions.iter().copied()
    }

    pub fn vertex(&mut self, area: u32, position: DVec3, rise: f64) -> u32 {
        self.positions.push(position.as_vec3());
        self.rises.push(rise as f32);
        self.areas.push(area);
        self.areas.len() as u32 - 1
    }

    /// A convex face.
    pub fn add_fan(&mut self, corners: &[u32]) {
        let Some((&first, others)) = corners.split_first() else { return };
        self.indices.extend(others.array_windows().flat_map(|&[from, to]| [first, from, to]));
    }

    /// A surface that is `rise` above a floor, which is itself above the ground.
    pub fn add_draped(
        &mut self,
        area: u32,
        shape: &Polygon,
        ground: &Ground,
        floor: impl Fn(DVec2) -> f64,
        rise: f64,
    ) {
        let (corners, mut known, mut face) = (shape.rings.concat(), HashMap::new(), Vec::new());
        for triangle in triangulate(&shape.rings) {
            ground.divide(&triangle.map(|index| corners[index as usize]), &mut |piece| {
                face.clear();
                for &at in piece {
                    let add = || self.vertex(area, ground.lift(at, floor(at) + rise), rise);
                    let millimetres = (at * 1e3).round().as_ivec2();
                    face.push(*known.entry(millimetres).or_insert_with(add));
                }
                self.add_fan(&face);
            });
        }
    }

    pub fn encode(&self, packet: &mut Packet) -> Value {
        json!({
            "positions": packet.array::<f32>(bytemuck::cast_slice(&self.positions)),
            "rises": packet.array(&self.rises),
            "areas": packet.array(&self.areas),
            "indices": packet.array(&self.indices),
        })
    }
}
