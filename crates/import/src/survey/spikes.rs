//! A spike is one vertex that a false match has pulled far out of a mesh.

use super::mesh::Mesh;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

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

impl Ring {
    fn add(&mut self, offset: DVec3) {
        self.sum += offset;
        self.squares += offset.length_squared();
        self.count += 1.0;
    }

    /// The way back to its middle, if the vertex sticks out of it.
    fn way_back(&self) -> Option<DVec3> {
        let back = self.sum / self.count;
        let radius_m = (self.squares / self.count - back.length_squared()).max(0.0).sqrt();
        let is_sharp = back.length() > SHORTEST_M.max(LEAST_SHARPNESS * radius_m);
        (radius_m < WIDEST_RADIUS_M && is_sharp).then_some(back)
    }
}

/// Puts each back among its neighbours, and says where they were. The mesh must be welded.
pub fn flatten(mesh: &mut Mesh) -> Vec<DVec3> {
    let offset =
        |own: u32, other: u32| mesh.points[other as usize].at - mesh.points[own as usize].at;
    let mut rings = vec![Ring::default(); mesh.points.len()];
    links(mesh).for_each(|(own, other)| rings[own as usize].add(offset(own, other)));
    // With fewer than three triangles it is a corner of the mesh's border.
    let sharp =
        (0..).zip(&rings).filter(|(_, ring)| ring.count >= 6.0 && ring.way_back().is_some());
    // For each, its neighbours along the border, with which it shares only one triangle.
    let mut borders = BTreeMap::from_iter(sharp.map(|(own, _)| (own, BTreeSet::new())));
    for (own, other) in links(mesh) {
        if let Some(border) = borders.get_mut(&own)
            && !border.remove(&other)
        {
            border.insert(other);
        }
    }
    let way_back = |(own, border): (u32, BTreeSet<u32>)| {
        if border.is_empty() {
            return Some((own, rings[own as usize].way_back()?));
        }
        // A tile's edge has neighbours on one side only, and cuts slivers. So it must stick up or down
        // out of that edge, into which both tiles then put it.
        let mut edge = Ring::default();
        border.into_iter().for_each(|other| edge.add(offset(own, other)));
        let back = edge.way_back()?;
        (back.z.abs() > LEAST_SHARPNESS * back.truncate().length()).then_some((own, back))
    };
    let spikes = Vec::from_iter(borders.into_iter().filter_map(way_back));
    let put_back = |(own, back): (u32, DVec3)| {
        let at = &mut mesh.points[own as usize].at;
        std::mem::replace(at, *at + back)
    };
    spikes.into_iter().map(put_back).collect()
}

/// From each corner of each triangle to its other two.
fn links(mesh: &Mesh) -> impl Iterator<Item = (u32, u32)> {
    mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (a, c), (b, a), (b, c), (c, a), (c, b)])
}
