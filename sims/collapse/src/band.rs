//! The ground that a front has passed, cut into bands that each become rubble at one time.

use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Polygon, overlay};
use rescuesim_sim_sdk::world::standard::Front;
use std::{f64::consts::TAU, ops::Range};

/// How far the front is beyond a band when that becomes rubble.
pub const LAG_M: f64 = 0.5;
/// Each band makes the crowd draw its mesh again, so they are about this wide and this far apart.
const WIDTH_M: f64 = 1.0;
const INTERVAL_S: f64 = 1.0;
const MOST_BANDS: f64 = 200.0;
/// Neighbours overlap, so that rounding leaves no cracks.
const OVERLAP_M: f64 = 0.005;
const CIRCLE_CORNERS: u32 = 32;
/// A circle this much wider than a point is from its middle has that point within its chords.
const CHORD_ALLOWANCE: f64 = 1.005;

pub struct Band {
    /// How far along the front's way it lies. The first holds all that is behind it, too.
    along_m: Range<f64>,
    pub from_s: f64,
}

/// How far the front must come to reach a point.
fn along_m(front: &Front, point: DVec2) -> f64 {
    front.lead(point, front.from_s).0
}

/// From where a front meets its space to where it has left it.
pub fn span_m(front: &Front) -> Range<f64> {
    let corners = || front.space.rings[0].iter().map(|&corner| along_m(front, corner));
    let farthest_m = corners().fold(0.0, f64::max);
    match front.direction == DVec2::ZERO {
        true => front.space.distance_to(front.origin)..farthest_m * CHORD_ALLOWANCE,
        false => corners().fold(farthest_m, f64::min).max(0.0)..farthest_m + OVERLAP_M,
    }
}

pub fn bands(front: &Front) -> impl Iterator<Item = Band> {
    let span_m = span_m(front);
    let length_m = span_m.end.min(front.reach_m(front.until_s) - LAG_M) - span_m.start;
    let count = (length_m / WIDTH_M.max(front.speed * INTERVAL_S)).round().clamp(1.0, MOST_BANDS);
    let edge_m = move |index: u32| span_m.start + length_m * f64::from(index) / count;
    (0..if length_m > 0.0 { count as u32 } else { 0 }).map(move |index| Band {
        along_m: if index == 0 { f64::NEG_INFINITY } else { edge_m(index) }..edge_m(index + 1),
        from_s: front.from_s + (edge_m(index + 1) + LAG_M) / front.speed,
    })
}

impl Band {
    pub fn holds(&self, front: &Front, point: DVec2) -> bool {
        self.along_m.contains(&along_m(front, point)) && front.space.contains(point)
    }

    pub fn pieces(&self, front: &Front) -> Vec<Polygon> {
        let Front { space, origin, direction, .. } = front;
        let (near_m, far_m) = (self.along_m.start - OVERLAP_M, self.along_m.end);
        let rings = if *direction == DVec2::ZERO {
            let ray =
                |corner| DVec2::from_angle(TAU * f64::from(corner) / f64::from(CIRCLE_CORNERS));
            let circle =
                |radius_m| (0..CIRCLE_CORNERS).map(|at| origin + ray(at) * radius_m).collect();
            [far_m, near_m].into_iter().filter(|&radius_m| radius_m > 0.0).map(circle).collect()
        } else {
            let beyond_m =
                space.rings[0].iter().map(|c| c.distance(*origin)).fold(0.0, f64::max) + 1.0;
            let [near, far] = [near_m.max(-beyond_m), far_m].map(|m| origin + direction * m);
            let side = direction.perp() * beyond_m;
            vec![vec![near - side, far - side, far + side, near + side]]
        };
        overlay::intersection(space, &Polygon { rings })
    }
}
