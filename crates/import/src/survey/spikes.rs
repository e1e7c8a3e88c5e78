//! A spike is one vertex that a false match has pulled far out of a mesh.

use super::mesh::Mesh;
use glam::DVec3;

const SHORTEST_M: f64 = 1.0;
/// Of its length to the radius of its base.
const LEAST_SHARPNESS: f64 = 4.0;
/// What stands on a wider base is a spire.
const WIDEST_RADIUS_M: f64 = 1.5;

/// The offsets from a vertex to the other corners of its triangles.
#[derive(Clone, Copy, Default)]
struct Ring {
    sum: DVec3,
    squares: f64,
    count: f64,
}

/// Puts each back among its neighbours, and says where they were. The mesh must be welded.
pub fn flatten(mesh: &mut Mesh) -> Vec<DVec3> {
    let mut rings = vec![Ring::default(); mesh.points.len()];
    for &triangle in &mesh.triangles {
        let corners = mesh.corners(triangle);
        for (own, other) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            let offset = corners[other].at - corners[own].at;
            let ring = &mut rings[triangle[own] as usize];
            ring.sum += offset;
            ring.squares += offset.length_squared();
            ring.count += 1.0;
        }
    }
    let mut spikes = Vec::new();
    // With fewer than three triangles it is a corner of the mesh's border.
    for (point, ring) in mesh.points.iter_mut().zip(rings).filter(|(_, ring)| ring.count >= 6.0) {
        let back = ring.sum / ring.count;
        let radius_m = (ring.squares / ring.count - back.length_squared()).max(0.0).sqrt();
        if radius_m < WIDEST_RADIUS_M && back.length() > SHORTEST_M.max(LEAST_SHARPNESS * radius_m)
        {
            spikes.push(point.at);
            point.at += back;
        }
    }
    spikes
}
