//! Lines and shapes with fewer corners.

use crate::{Polygon, Segment};
use glam::DVec2;

/// Without the points that it can spare, after Douglas and Peucker (1973).
pub fn thinned_line(line: &[DVec2], tolerance_m: f64) -> Vec<DVec2> {
    let mut kept = Vec::from_iter(line.first().copied());
    let mut open = Vec::from_iter((line.len() > 1).then(|| (0, line.len() - 1)));
    while let Some((first, last)) = open.pop() {
        let chord = Segment { from: line[first], to: line[last] };
        let strays = (first + 1..last).map(|index| (chord.distance_to(line[index]), index));
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((away_m, index)) if away_m > tolerance_m => {
                open.extend([(index, last), (first, index)]);
            }
            _ => kept.push(line[last]),
        }
    }
    kept
}

/// It may cross itself afterwards.
pub fn thinned(shape: &Polygon, tolerance_m: f64) -> Polygon {
    let thin = |ring: &Vec<DVec2>| {
        // The start is always kept, so it must be a true corner.
        let reach = |&index: &usize| ring[index].distance_squared(ring[0]).to_bits();
        let start = (0..ring.len()).max_by_key(reach).unwrap_or(0);
        let closed: Vec<_> =
            ring.iter().cycle().skip(start).take(ring.len() + 1).copied().collect();
        let mut kept = thinned_line(&closed, tolerance_m);
        kept.pop();
        kept
    };
    Polygon { rings: shape.rings.iter().map(thin).collect() }
}
