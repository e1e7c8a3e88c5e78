//! Chooses where people leave the map: where a street, a corridor or a doorway ends at its outer edge.

use crate::Report;
use crate::reach::{Reach, is_open};
use glam::DVec2;
use rescuesim_geometry::{Area, Bounds, Exit, Map, Polygon, Segment, overlay::winds_left};
use std::collections::BTreeSet;
use std::f64::consts::TAU;

const COMPASS: [&str; 8] =
    ["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"];
const LEAST_WIDTH_M: f64 = 0.7;
const MOST_WIDTH_M: f64 = 40.0;
/// A separate part of the map gets exits if it is this share of the largest.
const LEAST_PART: f64 = 0.1;
const MOST_PARTS: usize = 16;
/// How far inside the outer edge an end may lie, as a share of the map's length.
const EDGE_SHARE: f64 = 0.005;

/// It has the ground on its left.
#[derive(Clone, Copy)]
struct Wall {
    line: Segment,
    /// Whether it closes a passage: the walls at its two ends run back side by side.
    is_end: bool,
}

impl Wall {
    fn middle(&self) -> DVec2 {
        self.line.from.midpoint(self.line.to)
    }

    fn inwards(&self) -> DVec2 {
        (self.line.to - self.line.from).perp().normalize()
    }

    /// The strip in front of its middle.
    fn strip(&self, most_width_m: f64) -> Polygon {
        let width_m = self.line.length().min(most_width_m);
        let (half, depth) = (
            self.inwards().perp() * width_m / 2.0,
            self.inwards() * (width_m / 4.0).clamp(0.5, 3.0),
        );
        let ring = [half, -half, depth - half, depth + half].map(|offset| self.middle() + offset);
        Polygon { rings: vec![ring.into()] }
    }
}

/// Those that a plan has `marked` take the place of ours.
pub(crate) fn choose(
    map: &Map,
    reach: &Reach,
    marked: Vec<Exit>,
    is_plan: bool,
    report: &mut Report,
) -> Vec<Exit> {
    let is_on_ground = |exit: &Exit| {
        let mut cells = reach.mesh.cells_touching(&exit.shape, 0).into_iter();
        cells.any(|cell| map.area(reach.mesh.area_of(cell)).is_some_and(is_open))
    };
    let (mut exits, astray): (Vec<_>, Vec<_>) = marked.into_iter().partition(is_on_ground);
    astray.iter().for_each(|exit| report.drop("exits that cover no ground", &exit.name));
    if exits.is_empty() {
        let mut parts = Vec::from_iter(&reach.open_m2);
        parts.sort_by(|a, b| b.1.total_cmp(a.1));
        let large = parts.iter().take(MOST_PARTS).filter(|part| *part.1 >= LEAST_PART * parts[0].1);
        exits.extend(
            large.flat_map(|&(&component, _)| of_component(map, reach, component, is_plan)),
        );
    }
    let mut names = BTreeSet::new();
    for exit in &mut exits {
        let mut choices = [exit.name.trim().into()]
            .into_iter()
            .chain((2..).map(|n| format!("{}-{n}", exit.name)));
        exit.name =
            choices.find(|name| !name.is_empty() && names.insert(name.clone())).expect("endless");
    }
    exits
}

/// The widest end in each of eight directions. Failing those, the outermost wall in four.
fn of_component(map: &Map, reach: &Reach, component: u32, is_plan: bool) -> Vec<Exit> {
    let is_own =
        |area: &&Area| is_open(area) && reach.components_of(area).any(|it| it == component);
    let mut walls = Vec::from_iter(map.areas.iter().filter(is_own).flat_map(walls));
    let corners = Vec::from_iter(walls.iter().map(|wall| wall.line.from));
    walls.retain(|wall| {
        let cell = || reach.mesh.locate(wall.middle() + wall.inwards() * 0.2, 0);
        wall.line.length() >= LEAST_WIDTH_M
            && cell().is_some_and(|cell| reach.mesh.component(cell) == component)
    });
    let bounds = Bounds::around(corners.iter().copied());
    let (middle, length_m) = (bounds.min.midpoint(bounds.max), bounds.size().max_element());
    let outermost = Vec::from_iter(
        (0..32).filter_map(|step| best(corners.iter().copied(), |at| at.dot(way(step, 32)))),
    );
    let is_outer_end = |wall: &&Wall| {
        let is_behind =
            |&at: &DVec2| (wall.middle() - at).dot(wall.inwards()) <= EDGE_SHARE * length_m;
        wall.is_end && wall.line.length() <= length_m / 4.0 && outermost.iter().all(is_behind)
    };
    let ends = Vec::from_iter(walls.iter().filter(is_outer_end));
    let heading = |wall: &Wall| best(0..8, |step| (wall.middle() - middle).dot(way(step, 8)));
    let widest = |step| {
        best(ends.iter().filter(|wall| heading(wall) == Some(step)), |wall| wall.line.length())
    };
    let mut strips =
        [0, 1, 2, 3, 4, 5, 6, 7].map(|step| widest(step).map(|wall| wall.strip(MOST_WIDTH_M)));
    for step in [0, 2, 4, 6].into_iter().filter(|_| !is_plan || ends.is_empty()) {
        if [7, 0, 1].iter().all(|turn| widest((step + turn) % 8).is_none()) {
            let outwards = |wall: &Wall| {
                let at = wall.middle() - middle;
                at.dot(way(step, 8)) - 0.1 * at.perp_dot(way(step, 8)).abs()
            };
            let wall =
                best(walls.iter().filter(|wall| wall.inwards().dot(way(step, 8)) < -0.3), outwards);
            strips[step] = wall.map(|wall| wall.strip((length_m / 10.0).clamp(1.2, MOST_WIDTH_M)));
        }
    }
    let exit = |(shape, name): (Option<Polygon>, &str)| {
        Some(Exit { name: name.into(), shape: shape?, level: 0 })
    };
    strips.into_iter().zip(COMPASS).filter_map(exit).collect()
}

/// Anticlockwise from east.
fn way(step: usize, steps: usize) -> DVec2 {
    DVec2::from_angle(TAU * step as f64 / steps as f64)
}

fn best<T: Copy>(all: impl Iterator<Item = T>, merit: impl Fn(T) -> f64) -> Option<T> {
    all.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
}

/// Those of its outline.
fn walls(area: &Area) -> impl Iterator<Item = Wall> {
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
        Wall { line, is_end: is_convex && before.dot(after) < -0.8 }
    })
}
