//! Cuts a mesh at the sides of a box (Sutherland and Hodgman 1974).

use super::mesh::{Mesh, Point};
use rescuesim_geometry::Bounds;

pub fn clip(mesh: &mut Mesh, window: &Bounds) {
    for triangle in std::mem::take(&mut mesh.triangles) {
        let corners = mesh.corners(triangle);
        let spots = corners.map(|corner| corner.at.truncate());
        if spots.iter().all(|&spot| window.contains(spot)) {
            mesh.triangles.push(triangle);
        } else if spots.iter().all(|spot| spot.is_finite()) && Bounds::around(spots).meets(window) {
            let mut ring = corners.to_vec();
            for axis in 0..2 {
                ring = cut(&ring, |point| point.at[axis] - window.min[axis]);
                ring = cut(&ring, |point| window.max[axis] - point.at[axis]);
            }
            let fan = (2..ring.len() as u32).map(|last| [0, last - 1, last]).collect();
            mesh.append(Mesh { points: ring, triangles: fan });
        }
    }
    mesh.drop_loose_points();
}

/// The part of a convex ring whose depth is not negative.
fn cut(ring: &[Point], depth: impl Fn(&Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        if depth(from) >= 0.0 {
            kept.push(*from);
        }
        if depth(from) * depth(to) < 0.0 {
            let share = depth(from) / (depth(from) - depth(to));
            kept.push(Point { at: from.at.lerp(to.at, share), ..*from });
        }
    }
    kept
}
