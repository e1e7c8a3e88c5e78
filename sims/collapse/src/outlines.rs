//! Turns what an overlay leaves into outlines that the table `obstacles` can hold.

use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::{Bounds, Polygon, Segment, overlay};
use rstar::AABB;
use rstar::primitives::{GeomWithData, Rectangle};

/// Smaller heaps vanish.
pub const LEAST_RUBBLE_M2: f64 = 1.0;
/// Rounding makes details of this size, and each cut would add more of them.
pub const GRAIN_M: f64 = 0.000_5;

pub type Outline = Vec<Vec2>;
pub type Boxed<T> = GeomWithData<Rectangle<[f64; 2]>, T>;

pub fn boxed<T>(bounds: Bounds, data: T) -> Boxed<T> {
    GeomWithData::new(Rectangle::from_aabb(envelope(bounds)), data)
}

pub fn envelope(bounds: Bounds) -> AABB<[f64; 2]> {
    AABB::from_corners(bounds.min.into(), bounds.max.into())
}

/// Without the pieces under `least_m2`.
pub fn of(mut pieces: Vec<Polygon>, least_m2: f64) -> Vec<Outline> {
    let mut outlines = Vec::new();
    while let Some(piece) = pieces.pop() {
        if piece.area_m2() < least_m2 {
            continue;
        }
        match halves(&piece) {
            Some(halves) => {
                pieces.extend(halves.iter().flat_map(|half| overlay::intersection(&piece, half)));
            }
            None => outlines.push(straightened(&piece.rings[0])),
        }
    }
    outlines.retain(|outline: &Outline| outline.len() >= 3);
    outlines
}

/// Two boxes that cover the piece and meet across one of its holes, if it has any.
fn halves(piece: &Polygon) -> Option<[Polygon; 2]> {
    let holes = piece.rings[1..].iter().map(|ring| Bounds::around(ring.iter().copied()));
    let holes: Vec<_> = holes.filter(|hole| hole.size().max_element() > GRAIN_M).collect();
    let hole = holes.get(holes.len() / 2)?;
    let (axis, Bounds { min, max }) = (hole.size().max_position(), piece.bounds().grown(1.0));
    let (mut first_max, mut second_min) = (max, min);
    first_max[axis] = hole.min.midpoint(hole.max)[axis];
    second_min[axis] = first_max[axis];
    Some([Polygon::rectangle(min, first_max), Polygon::rectangle(second_min, max)])
}

/// Without the corners that lie on the line between their neighbours.
fn straightened(ring: &[DVec2]) -> Outline {
    let mut kept: Vec<DVec2> = Vec::with_capacity(ring.len());
    for (index, &corner) in ring.iter().enumerate() {
        let from = *kept.last().unwrap_or(&ring[ring.len() - 1]);
        let to = *ring.get(index + 1).or(kept.first()).unwrap_or(&corner);
        if (Segment { from, to }).distance_to(corner) > GRAIN_M {
            kept.push(corner);
        }
    }
    kept.iter().map(|corner| corner.as_vec2()).collect()
}
