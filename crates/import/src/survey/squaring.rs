//! Gives a ragged outline straight walls, at right angles where they nearly are.

use crate::layout::shapes::thinned;
use glam::{DVec2, dvec2};
use rescuesim_geometry::{Bounds, Polygon, Segment};

/// In tolerances. A shorter wall that is askew is a rounded corner.
const SHORTEST_SKEW_WALL: f64 = 4.0;
/// The sine of 20 degrees: walls that meet at less are taken as running on.
const LEAST_TURN: f64 = 0.34;
const MOST_GROWTH: f64 = 0.2;
/// Its cells are too few to show more than a rectangle.
const LARGEST_HUT_M2: f64 = 40.0;

/// A straight stretch of the outline.
#[derive(Clone, Copy)]
struct Wall {
    middle: DVec2,
    along: DVec2,
    length_m: f64,
    /// The point of the outline at which it ends.
    end: DVec2,
}

pub fn square(shape: &Polygon, tolerance_m: f64) -> Polygon {
    if let Some(hut) = as_hut(shape) {
        return hut;
    }
    let rings =
        Vec::from_iter(shape.rings.iter().map(|ring| Polygon { rings: vec![ring.clone()] }));
    let all_walls = Vec::from_iter(rings.iter().map(|ring| walls(ring, tolerance_m)));
    let axis = main_axis(all_walls.iter().flatten());
    let squared = |(walls, ring): (Vec<Wall>, &Polygon)| {
        let walls = walls.into_iter().filter_map(|wall| align(wall, axis, tolerance_m));
        let squared = Polygon { rings: vec![join(&merge(walls, tolerance_m), tolerance_m)] };
        // What is round has no walls to straighten.
        match (squared.area_m2() / ring.area_m2() - 1.0).abs() < MOST_GROWTH {
            true => squared.rings,
            false => thinned(ring, tolerance_m / 2.0).rings,
        }
    };
    Polygon { rings: all_walls.into_iter().zip(&rings).flat_map(squared).collect() }
}

/// The rectangle that fits a small shape best, with the same area.
fn as_hut(shape: &Polygon) -> Option<Polygon> {
    let (area_m2, middle) = (shape.area_m2(), shape.centroid());
    if area_m2 > LARGEST_HUT_M2 {
        return None;
    }
    let axes = (0..90).map(|degrees| DVec2::from_angle(f64::from(degrees).to_radians()));
    let size_along = |axis: DVec2| {
        let turned = shape.rings[0].iter().map(|&it| dvec2(axis.dot(it), axis.perp_dot(it)));
        (axis, Bounds::around(turned).size())
    };
    let (axis, size) = axes.map(size_along).min_by_key(|it| it.1.element_product().to_bits())?;
    let filled = area_m2 / size.element_product();
    let half = size * filled.sqrt() / 2.0;
    let mut hut = Polygon::rectangle(-half, half);
    hut.rings[0].iter_mut().for_each(|corner| *corner = middle + axis.rotate(*corner));
    (filled > 2.0 / 3.0).then_some(hut)
}

fn walls(ring: &Polygon, tolerance_m: f64) -> Vec<Wall> {
    let corners = thinned(ring, tolerance_m);
    let mut trace = ring.rings[0].iter().cycle().skip_while(|&it| *it != corners.rings[0][0]);
    let wall = |Segment { from, to }| {
        let between = trace.by_ref().take_while(|&it| *it != to);
        let points = Vec::from_iter(between.copied().chain([from, to]));
        let middle = points.iter().sum::<DVec2>() / points.len() as f64;
        // Doubled angles add up to the direction in which the points spread most.
        let spread: DVec2 = points.iter().map(|&it| (it - middle).rotate(it - middle)).sum();
        let (line, chord) = (DVec2::from_angle(spread.to_angle() / 2.0), to - from);
        let along = line * line.dot(chord).signum();
        Wall { middle, along, length_m: chord.length(), end: to }
    };
    corners.edges().map(wall).collect()
}

/// The mean direction, as far as quarter turns go. Long walls are measured best, and count most.
fn main_axis<'a>(walls: impl Iterator<Item = &'a Wall>) -> DVec2 {
    let doubled = |way: DVec2| way.rotate(way);
    let sum: DVec2 = walls.map(|it| doubled(doubled(it.along)) * it.length_m * it.length_m).sum();
    DVec2::from_angle(sum.to_angle() / 4.0)
}

/// Turns a wall onto the axes if that moves its ends little. `None` for a rounded corner.
fn align(wall: Wall, axis: DVec2, tolerance_m: f64) -> Option<Wall> {
    let nearer = if wall.along.dot(axis).abs() > 0.5_f64.sqrt() { axis } else { axis.perp() };
    let skew = wall.along.perp_dot(nearer).abs();
    if skew < LEAST_TURN && skew * wall.length_m < 2.0 * tolerance_m {
        Some(Wall { along: nearer * nearer.dot(wall.along).signum(), ..wall })
    } else {
        (wall.length_m > SHORTEST_SKEW_WALL * tolerance_m).then_some(wall)
    }
}

/// Makes one wall of those that follow each other in nearly one line.
fn merge(walls: impl Iterator<Item = Wall>, tolerance_m: f64) -> Vec<Wall> {
    let mut walls = Vec::from_iter(walls);
    walls.dedup_by(|next, kept| {
        let offset_m = kept.along.perp_dot(next.middle - kept.middle).abs();
        let same = next.along == kept.along && offset_m < tolerance_m;
        if same {
            let length_m = kept.length_m + next.length_m;
            let middle = kept.middle.lerp(next.middle, next.length_m / length_m);
            *kept = Wall { middle, length_m, ..*next };
        }
        same
    });
    walls
}

/// Each wall runs to where it meets the next. If that is far off, a short wall links them.
fn join(walls: &[Wall], tolerance_m: f64) -> Vec<DVec2> {
    let mut ring = Vec::new();
    for (wall, next) in walls.iter().zip(walls.iter().cycle().skip(1)) {
        let turn = wall.along.perp_dot(next.along);
        let reach_m = (next.middle - wall.middle).perp_dot(next.along) / turn;
        let meeting = wall.middle + wall.along * reach_m;
        if meeting.distance(wall.end) < SHORTEST_SKEW_WALL * tolerance_m {
            ring.push(meeting);
        } else {
            ring.extend(
                [wall, next].map(|it| it.middle + (wall.end - it.middle).project_onto(it.along)),
            );
        }
    }
    ring
}
