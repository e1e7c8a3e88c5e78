//! The rectangle that `clear_way` sweeps.

use crate::outlines::GRAIN_M;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::Polygon;

/// So that the agent is free of rubble that it stands in.
const BEHIND_M: f64 = 0.51;
/// The league's agents know places to the millimetre, and clear until they see their target free.
const BEYOND_M: f64 = 0.004;
/// A strip of a kilometre is then right to a micrometre.
const BISECTIONS: usize = 30;

#[derive(Clone, Copy)]
pub struct Strip {
    start: DVec2,
    /// Of length 1.
    heading: DVec2,
    length_m: f64,
    half_width_m: f64,
}

impl Strip {
    pub fn new(agent: DVec2, heading: DVec2, ahead_m: f64, half_width_m: f64) -> Self {
        let (start, length_m) = (agent - heading * BEHIND_M, BEHIND_M + ahead_m + BEYOND_M);
        Self { start, heading, length_m, half_width_m }
    }

    pub fn shape(&self) -> Polygon {
        let end = self.start + self.heading * self.length_m;
        let side = self.heading.perp() * self.half_width_m;
        Polygon { rings: vec![vec![self.start - side, end - side, end + side, self.start + side]] }
    }

    /// Without the rim, where an earlier sweep of the same strip leaves slivers.
    pub fn core(&self) -> Self {
        let rim_m = 4.0 * GRAIN_M;
        Self {
            start: self.start + self.heading * rim_m,
            length_m: self.length_m - 2.0 * rim_m,
            half_width_m: self.half_width_m - rim_m,
            ..*self
        }
    }

    /// Whether any of these pieces, which lie in line with it, begins before its end.
    pub fn reaches(&self, pieces: &[Polygon]) -> bool {
        let mut corners = pieces.iter().flat_map(|piece| &piece.rings[0]);
        corners.any(|&corner| self.local(corner).x < self.length_m)
    }

    /// Cut short to hold no more than `most_m2` of the rubble in it; `None` if it all fits.
    /// The rubble comes from an overlay, so that none overlaps and holes wind against outlines.
    pub fn shortened(&self, rubble: &[Polygon], most_m2: f64) -> Option<Self> {
        let edges = rubble.iter().flat_map(Polygon::edges);
        let edges: Vec<_> = edges.map(|edge| [edge.from, edge.to].map(|p| self.local(p))).collect();
        let fits = |length_m: f64| {
            edges.iter().map(|&edge| area_under_m2(edge, length_m)).sum::<f64>().abs() <= most_m2
        };
        if fits(self.length_m) {
            return None;
        }
        let (mut short_m, mut long_m) = (0.0, self.length_m);
        for _ in 0..BISECTIONS {
            let middle_m = f64::midpoint(short_m, long_m);
            *(if fits(middle_m) { &mut short_m } else { &mut long_m }) = middle_m;
        }
        Some(Self { length_m: short_m, ..*self })
    }

    /// Along the strip, and across it.
    fn local(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.heading.dot(point - self.start), self.heading.perp_dot(point - self.start))
    }
}

/// Signed, between an edge and the x axis, as far as `end_x`.
fn area_under_m2([from, to]: [DVec2; 2], end_x: f64) -> f64 {
    let (from_x, to_x) = (from.x.min(end_x), to.x.min(end_x));
    if from_x == to_x {
        return 0.0;
    }
    let share = (f64::midpoint(from_x, to_x) - from.x) / (to.x - from.x);
    (to_x - from_x) * (from.y + (to.y - from.y) * share)
}
