//! The closed edges of open ground.

use glam::DVec2;
use rescuesim_geometry::{Area, Polygon, Segment, overlay::winds_left};

/// It has the ground on its left.
#[derive(Clone, Copy)]
pub struct Wall {
    pub line: Segment,
    /// Whether it closes a passage: the walls at its two ends run back side by side.
    pub is_end: bool,
}

impl Wall {
    pub fn middle(&self) -> DVec2 {
        self.line.from.midpoint(self.line.to)
    }

    pub fn inwards(&self) -> DVec2 {
        (self.line.to - self.line.from).perp().normalize()
    }

    /// The strip in front of its middle.
    pub fn strip(&self, most_width_m: f64) -> Polygon {
        let width_m = self.line.length().min(most_width_m);
        let (half, depth) = (
            self.inwards().perp() * width_m / 2.0,
            self.inwards() * (width_m / 4.0).clamp(0.5, 3.0),
        );
        let ring = [half, -half, depth - half, depth + half].map(|offset| self.middle() + offset);
        Polygon { rings: vec![ring.into()] }
    }
}

/// Those of its outline.
pub fn walls(area: &Area) -> impl Iterator<Item = Wall> {
    let ring = &area.shape.rings[0];
    let (count, is_left) = (ring.len(), winds_left(ring));
    let along =
        move |index: usize| (ring[(index + 1) % count] - ring[index % count]).normalize_or_zero();
    let edges = area.edges().take(count).enumerate().filter(|(_, edge)| edge.neighbour.is_none());
    edges.map(move |(index, edge)| {
        let (before, own, after) = (along(index + count - 1), along(index), along(index + 1));
        let is_convex =
            [before.perp_dot(own), own.perp_dot(after)].iter().all(|&turn| (turn > 0.0) == is_left);
        let line = if is_left { edge.segment } else { edge.segment.reversed() };
        let has_sides =
            [count - 1, 1].iter().all(|step| area.neighbours[(index + step) % count].is_none());
        Wall { line, is_end: has_sides && is_convex && before.dot(after) < -0.8 }
    })
}
