//! Clipping, thinning out and measuring shapes.

use glam::DVec2;
use rescuesim_geometry::{Bounds, Polygon, Segment, overlay};
pub use rescuesim_geometry::{thinned, thinned_line};

/// A rectangle that lies any way round.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    pub axis: Segment,
    pub width_m: f64,
}

impl Strip {
    pub fn direction(&self) -> DVec2 {
        (self.axis.to - self.axis.from).normalize_or(DVec2::X)
    }

    /// The part between two distances from its start, which may lie beyond its ends.
    pub fn between(&self, start_m: f64, end_m: f64) -> Self {
        let [from, to] = [start_m, end_m].map(|at_m| self.axis.from + self.direction() * at_m);
        Self { axis: Segment { from, to }, ..*self }
    }

    /// Anticlockwise from the left of its start.
    pub fn corners(&self) -> [DVec2; 4] {
        let (Segment { from, to }, left) =
            (self.axis, self.direction().perp() * self.width_m / 2.0);
        [from + left, from - left, to - left, to + left].map(overlay::snapped)
    }

    pub fn shape(&self) -> Polygon {
        Polygon { rings: vec![self.corners().into()] }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners())
    }

    pub fn meets(&self, line: Segment) -> bool {
        let along = self.direction();
        let local = |point: DVec2| {
            DVec2::new(along.dot(point - self.axis.from), along.perp_dot(point - self.axis.from))
        };
        let half = self.width_m / 2.0;
        let own = Bounds { min: DVec2::new(0.0, -half), max: DVec2::new(self.axis.length(), half) };
        Segment { from: local(line.from), to: local(line.to) }.within(&own).is_some()
    }

    pub fn overlaps(&self, shape: &Polygon) -> bool {
        shape.edges().any(|edge| self.meets(edge)) || shape.contains(self.axis.from)
    }
}

pub fn segments(line: &[DVec2]) -> impl Iterator<Item = Segment> + '_ {
    line.array_windows().map(|&[from, to]| Segment { from, to })
}

pub fn length_m(line: &[DVec2]) -> f64 {
    segments(line).map(|segment| segment.length()).sum()
}

pub fn area_m2(shapes: &[Polygon]) -> f64 {
    shapes.iter().map(Polygon::area_m2).sum()
}

pub fn middle(segment: Segment) -> DVec2 {
    segment.from.midpoint(segment.to)
}

pub fn around(point: DVec2, reach_m: f64) -> Bounds {
    Bounds::around([point]).grown(reach_m)
}

/// Each corner between the one before and the one after.
pub fn bends(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 3]> + '_ {
    (0..ring.len()).map(|index| [ring.len() - 1, 0, 1].map(|k| ring[(index + k) % ring.len()]))
}

/// The part of a line between two distances along it.
pub fn stretch(line: &[DVec2], start_m: f64, end_m: f64) -> Vec<DVec2> {
    let (mut part, mut reached_m) = (Vec::new(), 0.0);
    for segment in segments(line) {
        let at = |at_m: f64| segment.from.move_towards(segment.to, (at_m - reached_m).max(0.0));
        if reached_m + segment.length() >= start_m && reached_m <= end_m {
            part.extend([at(start_m), at(end_m)]);
        }
        reached_m += segment.length();
    }
    part.dedup_by(|next, last| next.distance(*last) < 1e-6);
    part
}

/// The stretches of a line that are inside the box.
pub fn clipped_line(line: &[DVec2], bounds: Bounds) -> Vec<Vec<DVec2>> {
    let mut parts: Vec<Vec<DVec2>> = Vec::new();
    let sound = segments(line).filter(|segment| segment.length().is_finite());
    let inside = sound.filter_map(|segment| segment.within(&bounds));
    for Segment { from, to } in inside.filter(|segment| segment.from != segment.to) {
        match parts.last_mut() {
            Some(part) if part.last() == Some(&from) => part.push(to),
            _ => parts.push(vec![from, to]),
        }
    }
    parts
}

/// After Sutherland and Hodgman (1974), so it may run to and fro along the edge of the box.
pub fn clipped_ring(ring: &[DVec2], bounds: Bounds) -> Vec<DVec2> {
    let mut ring: Vec<_> = ring.iter().copied().filter(|corner| corner.is_finite()).collect();
    for axis in 0..2 {
        for (limit, sign) in [(bounds.min[axis], 1.0), (bounds.max[axis], -1.0)] {
            let depth = |point: DVec2| (point[axis] - limit) * sign;
            let kept = bends(&ring).flat_map(|[before, here, _]| {
                let crosses = (depth(before) < 0.0) != (depth(here) < 0.0);
                let share = depth(before) / (depth(before) - depth(here));
                [crosses.then(|| before.lerp(here, share)), (depth(here) >= 0.0).then_some(here)]
            });
            ring = kept.flatten().collect();
        }
    }
    ring
}

/// What is inside the window, the outline and none of the holes, as polygons that do not cross
/// themselves and have their inside to the left.
pub fn sound(shape: &Polygon, window: Bounds) -> Vec<Polygon> {
    let clipped = |ring: &Vec<DVec2>| Polygon { rings: vec![clipped_ring(ring, window)] };
    let rings: Vec<_> = shape.rings.iter().map(clipped).collect();
    let (outline, holes) = rings.split_at(rings.len().min(1));
    overlay::difference(outline, holes)
}
