//! Gives a ragged outline straight walls, at right angles where they nearly are.

use super::outlines::corners;
use glam::DVec2;
use rescuesim_geometry::Polygon;

/// In tolerances. A shorter wall that is askew is a rounded corner.
const SHORTEST_SKEW_WALL: f64 = 4.0;
/// The sine of 20 degrees: walls that meet at less are taken as running on.
const LEAST_TURN: f64 = 0.34;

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
    let rings = Vec::from_iter(shape.rings.iter().map(|ring| walls(ring, tolerance_m)));
    let axis = main_axis(rings.iter().flatten());
    let squared = |(walls, ring): (Vec<Wall>, &Vec<DVec2>)| {
        let walls = walls.into_iter().filter_map(|wall| align(wall, axis, tolerance_m));
        let squared = join(&merge(walls, tolerance_m), tolerance_m);
        let area_m2 = |ring: &Vec<DVec2>| Polygon { rings: vec![ring.clone()] }.area_m2();
        // What is round or very small has no walls to straighten.
        match (area_m2(&squared) / area_m2(ring) - 1.0).abs() < 0.2 {
            true => squared,
            false => corners(ring, tolerance_m / 2.0).into_iter().map(|it| ring[it]).collect(),
        }
    };
    Polygon { rings: rings.into_iter().zip(&shape.rings).map(squared).collect() }
}

fn walls(ring: &[DVec2], tolerance_m: f64) -> Vec<Wall> {
    let corners = corners(ring, tolerance_m);
    let wall = |(&from, &to): (&usize, &usize)| {
        let count = (to + ring.len() - from) % ring.len() + 1;
        let points = || ring.iter().cycle().skip(from).take(count);
        let points = Vec::from_iter(points().copied());
        let middle = points.iter().sum::<DVec2>() / count as f64;
        // Doubled angles add up to the direction in which the points spread most.
        let spread: DVec2 = points.iter().map(|&it| (it - middle).rotate(it - middle)).sum();
        let (line, chord) = (DVec2::from_angle(spread.to_angle() / 2.0), ring[to] - ring[from]);
        let along = line * line.dot(chord).signum();
        Wall { middle, along, length_m: chord.length(), end: ring[to] }
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).map(wall).collect()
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
