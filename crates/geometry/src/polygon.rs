//! Plane shapes.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    pub fn length(&self) -> f64 {
        self.from.distance(self.to)
    }

    pub fn nearest_to(&self, point: DVec2) -> DVec2 {
        let along = self.to - self.from;
        let share = (point - self.from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        self.from + along * share.clamp(0.0, 1.0)
    }

    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.nearest_to(point).distance(point)
    }

    pub fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// Where `other` meets this segment, as a share of this one's length. Parallel ones never meet.
    pub fn crossing(&self, other: &Segment) -> Option<f64> {
        let (own, theirs) = (self.to - self.from, other.to - other.from);
        let (between, spread) = (other.from - self.from, own.perp_dot(theirs));
        let (share, their_share) =
            (between.perp_dot(theirs) / spread, between.perp_dot(own) / spread);
        ((0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&their_share)).then_some(share)
    }

    /// The part that is inside the box. An end that is inside stays exactly as it is.
    pub fn within(&self, bounds: &Bounds) -> Option<Self> {
        let (along, mut start, mut end) = (self.to - self.from, 0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let share = |limit: DVec2| (limit[axis] - self.from[axis]) / along[axis];
            let (first, last) = (share(bounds.min), share(bounds.max));
            if along[axis] != 0.0 {
                (start, end) = (start.max(first.min(last)), end.min(first.max(last)));
            } else if !(bounds.min[axis]..=bounds.max[axis]).contains(&self.from[axis]) {
                return None;
            }
        }
        let to = if end < 1.0 { self.from + along * end } else { self.to };
        (start <= end).then_some(Self { from: self.from + along * start, to })
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let empty = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        points.into_iter().fold(empty, |b, p| Self { min: b.min.min(p), max: b.max.max(p) })
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    pub fn grown(&self, margin_m: f64) -> Self {
        Self { min: self.min - margin_m, max: self.max + margin_m }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// An outline and then its holes. A ring winds either way and does not repeat its first corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    pub rings: Vec<Vec<DVec2>>,
}

impl Polygon {
    pub fn rectangle(min: DVec2, max: DVec2) -> Self {
        Self { rings: vec![vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]] }
    }

    /// From each corner to the next, ring after ring.
    pub fn edges(&self) -> impl Iterator<Item = Segment> + '_ {
        self.rings.iter().flat_map(|ring| ring_edges(ring))
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.rings.iter().flatten().copied())
    }

    pub fn contains(&self, point: DVec2) -> bool {
        self.rings.iter().filter(|ring| encloses(ring, point)).count() % 2 == 1
    }

    /// From inside too. Infinitely far if it has no edges.
    pub fn nearest_on_edge(&self, point: DVec2) -> DVec2 {
        let nearest = self.edges().map(|edge| edge.nearest_to(point));
        // The bits of a distance sort as it does.
        nearest.min_by_key(|spot| spot.distance_squared(point).to_bits()).unwrap_or(DVec2::INFINITY)
    }

    /// 0 for a point inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        if self.contains(point) { 0.0 } else { self.nearest_on_edge(point).distance(point) }
    }

    pub fn area_m2(&self) -> f64 {
        self.moments().0
    }

    /// May lie outside a concave shape.
    pub fn centroid(&self) -> DVec2 {
        let (area, moment) = self.moments();
        moment / area
    }

    fn moments(&self) -> (f64, DVec2) {
        let (mut area, mut moment) = (0.0, DVec2::ZERO);
        for (index, ring) in self.rings.iter().enumerate() {
            let (mut ring_area, mut ring_moment) = (0.0, DVec2::ZERO);
            for edge in ring_edges(ring) {
                let fan = edge.from.perp_dot(edge.to) / 2.0;
                ring_area += fan;
                ring_moment += (edge.from + edge.to) * fan / 3.0;
            }
            let sign = if index == 0 { ring_area.signum() } else { -ring_area.signum() };
            area += sign * ring_area;
            moment += sign * ring_moment;
        }
        (area, moment)
    }
}

pub fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let crosses_ray = |edge: &Segment| {
        let along = edge.to - edge.from;
        (edge.from.y > point.y) != (edge.to.y > point.y)
            && point.x < edge.from.x + (point.y - edge.from.y) / along.y * along.x
    };
    ring_edges(ring).filter(crosses_ray).count() % 2 == 1
}

fn ring_edges(ring: &[DVec2]) -> impl Iterator<Item = Segment> + '_ {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Segment { from, to })
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn a_hole_counts_against_the_outline_whichever_way_it_winds() {
        let mut yard = Polygon::rectangle(dvec2(0.0, 0.0), dvec2(4.0, 2.0));
        yard.rings.extend(Polygon::rectangle(dvec2(2.5, 0.5), dvec2(3.5, 1.5)).rings);
        for _ in 0..2 {
            assert_eq!(yard.area_m2(), 7.0);
            assert!(yard.centroid().abs_diff_eq(dvec2(13.0 / 7.0, 1.0), 1e-12));
            assert!(yard.contains(dvec2(1.0, 1.0)) && !yard.contains(dvec2(3.0, 1.0)));
            yard.rings[1].reverse();
        }
    }
}
