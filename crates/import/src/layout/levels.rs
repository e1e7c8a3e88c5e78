//! Where the streets of different levels meet.

use super::PASSAGE_M;
use super::lines::Lines;
use super::shapes::{clipped_line, length_m, segments};
use crate::features::Street;
use crate::{Frame, Report};
use glam::DVec2;
use rescuesim_geometry::overlay::on_grid;
use rescuesim_geometry::{Bounds, Segment};
use std::collections::{BTreeMap, BTreeSet};

pub const NARROWEST_STREET_M: f64 = PASSAGE_M + 0.4;
const WIDEST_STREET_M: f64 = 100.0;
/// A shorter bridge or tunnel has no room for its ramps.
const SHORTEST_SPAN_M: f64 = 10.0;

pub type Node = [i32; 2];

/// The streets in the window, cut wherever they meet one of another level.
pub fn prepare(streets: Vec<Street>, frame: &Frame, report: &mut Report) -> Vec<Street> {
    let clipped = streets.iter().flat_map(|street| {
        let width_m = street.width_m.clamp(NARROWEST_STREET_M, WIDEST_STREET_M);
        let parts = clipped_line(&street.line, frame.window.grown(width_m)).into_iter();
        parts.map(move |line| Street { line, width_m, ..*street })
    });
    let mut streets: Vec<_> = clipped.collect();
    ground_short_spans(&mut streets, frame.origin, report);
    let junctions = junctions(&streets);
    let mut cut = Vec::new();
    for street in &streets {
        let mut start = 0;
        for (index, &point) in street.line.iter().enumerate().skip(1) {
            if index + 1 == street.line.len() || junctions.contains_key(&on_grid(point)) {
                cut.push(Street { line: street.line[start..=index].into(), ..*street });
                start = index;
            }
        }
    }
    cut
}

/// The points that several levels share, with those levels.
pub fn junctions(streets: &[Street]) -> BTreeMap<Node, BTreeSet<i32>> {
    let off_ground = streets.iter().filter(|street| street.level != 0);
    let nodes = off_ground.flat_map(|street| &street.line).map(|&point| on_grid(point));
    let mut junctions: BTreeMap<_, _> = nodes.map(|node| (node, BTreeSet::new())).collect();
    for street in streets {
        for &point in &street.line {
            junctions.entry(on_grid(point)).and_modify(|levels| _ = levels.insert(street.level));
        }
    }
    junctions.retain(|_, levels| levels.len() > 1);
    junctions
}

/// With the index of their street.
pub fn middle_lines(streets: &[Street]) -> Lines<usize> {
    let indexed = streets.iter().enumerate();
    Lines::new(indexed.flat_map(|(index, it)| segments(&it.line).map(move |line| (line, index))))
}

/// A plank over a ditch is best laid as ground, as long as no street crosses it.
fn ground_short_spans(streets: &mut [Street], origin: DVec2, report: &mut Report) {
    let (junctions, lines) = (junctions(streets), middle_lines(streets));
    for (index, street) in streets.iter_mut().enumerate() {
        let ends = [street.line[0], street.line[street.line.len() - 1]];
        let lands = |&end: &DVec2| junctions.get(&on_grid(end)).is_some_and(|it| it.contains(&0));
        let is_crossed = |own: Segment| {
            let mut others = lines.near(Bounds::around([own.from, own.to]));
            others.any(|(other, owner)| {
                let meets_end = ends.contains(&other.from) || ends.contains(&other.to);
                owner != index && !meets_end && own.crossing(&other).is_some()
            })
        };
        if street.level != 0
            && length_m(&street.line) < SHORTEST_SPAN_M
            && ends.iter().all(lands)
            && !segments(&street.line).any(is_crossed)
        {
            (street.level, street.has_passages) = (0, true);
            report.repair(
                "short bridges and tunnels that were laid as ground",
                place(ends[0] + origin),
            );
        }
    }
}

/// Names a thing that has no name, by its place in the map's own coordinates.
pub fn place(point: DVec2) -> String {
    format!("at ({:.0}, {:.0})", point.x, point.y)
}
