//! What stands along an area's edges: walls with their doors, and a roof; or kerbs.

use super::ground::Ground;
use super::mesh::{Mesh, triangulate};
use super::surface_at;
use glam::DVec2;
use rescuesim_geometry::{Area, AreaKind, Edge};

const DOOR_HEIGHT_M: f64 = 2.2;

pub fn add_walls(index: u32, area: &Area, ground: &Ground, walls: &mut Mesh, roofs: &mut Mesh) {
    let floor = |point| ground.height_at(point) + area.floor_at(point);
    let corners = area.shape.rings.concat();
    let roof_z = (area.kind == AreaKind::Building).then(|| {
        // On a slope the roof stays flat, and clear of the highest ground.
        let mean = corners.iter().map(|&at| floor(at)).sum::<f64>() / corners.len() as f64;
        let highest = corners.iter().map(|&at| floor(at)).fold(mean, f64::max);
        (mean + area.height).max(highest + DOOR_HEIGHT_M.min(area.height))
    });
    let top = |point| roof_z.map_or(area.height, |z| (z - floor(point)).max(0.0));
    let vertex =
        |mesh: &mut Mesh, at: DVec2, rise| mesh.vertex(index, at.extend(floor(at) + rise), rise);
    for Edge { segment, neighbour } in area.edges() {
        let foot = match (neighbour, roof_z) {
            (None, _) => 0.0,
            (Some(_), Some(_)) => DOOR_HEIGHT_M,
            (Some(_), None) => continue,
        };
        let posts = ground.steps(segment.from, segment.to).into_iter();
        let posts =
            posts.map(|at| [foot.min(top(at)), top(at)].map(|rise| vertex(walls, at, rise)));
        for &[[a, above_a], [b, above_b]] in Vec::from_iter(posts).array_windows() {
            walls.add_fan(&[a, b, above_b, above_a]);
        }
    }
    if roof_z.is_some() {
        let vertices = Vec::from_iter(corners.iter().map(|&at| vertex(roofs, at, top(at))));
        let triangles = triangulate(&area.shape.rings).into_iter().flatten();
        roofs.indices.extend(triangles.map(|corner| vertices[corner as usize]));
    }
}

pub fn add_kerbs(index: u32, area: &Area, ground: &Ground, kerbs: &mut Mesh) {
    for Edge { segment, .. } in area.edges().filter(|edge| edge.neighbour.is_none()) {
        let points = ground.steps(segment.from, segment.to).into_iter();
        let points =
            points.map(|at| kerbs.vertex(index, ground.lift(at, surface_at(area, at)), 0.0));
        let vertices = Vec::from_iter(points);
        kerbs.indices.extend(vertices.array_windows::<2>().flatten());
    }
}
