//! Links cells across the edges that name a neighbour.
//!
//! Two areas need not draw their common edge alike: they are linked wherever their edges run along
//! each other. Where three share an edge, the two that name each other get it.

use super::convex::{Beyond, Outline};
use super::{Cell, CellId, Side, SideId};
use crate::Segment;
use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Maps are drawn to the millimetre.
const TOLERANCE_M: f64 = 0.003;

/// A cell's number and that of one of its sides.
type Place = (usize, usize);

/// An open stretch of a side, in metres from its start.
#[derive(Clone, Copy)]
struct Opening {
    start_m: f64,
    end_m: f64,
    /// Shared with the opening on the other side.
    link: usize,
}

pub fn join(outlines: &[Outline]) -> (Vec<Cell>, Vec<Side>) {
    let (openings, links) = openings(outlines);
    let (mut cells, mut sides) = (Vec::new(), Vec::<Side>::new());
    let mut first_of_link = vec![None; links];
    for (index, (outline, openings)) in outlines.iter().zip(openings).enumerate() {
        let first_side = sides.len() as u32;
        for (&(whole, _), openings) in outline.sides.iter().zip(openings) {
            for (segment, link) in split(whole, openings) {
                let id = SideId(sides.len() as u32);
                let twin = link.and_then(|link| first_of_link[link].replace(id));
                if let Some(SideId(twin)) = twin {
                    sides[twin as usize].twin = Some(id);
                }
                sides.push(Side { segment, cell: CellId(index as u32), twin, room_m: 0.0 });
            }
        }
        let (area, level) = (outline.area, outline.level);
        cells.push(Cell { area, level, sides: first_side..sides.len() as u32, component: 0 });
    }
    (cells, sides)
}

/// By cell and side; and the number of links.
fn openings(outlines: &[Outline]) -> (Vec<Vec<Vec<Opening>>>, usize) {
    let mut openings: Vec<Vec<Vec<Opening>>> =
        outlines.iter().map(|outline| vec![Vec::new(); outline.sides.len()]).collect();
    let mut links = 0;
    for pair in facing_pairs(outlines) {
        let [own, theirs] = pair.map(|(cell, side)| outlines[cell].sides[side].0);
        let (Some(here), Some(there)) = (overlap(own, theirs), overlap(theirs, own)) else {
            continue;
        };
        let stretches = [(pair[0], here), (pair[1], there)];
        let is_taken = stretches.iter().any(|&((cell, side), (start_m, end_m))| {
            let shared_m = |other: &Opening| other.end_m.min(end_m) - other.start_m.max(start_m);
            openings[cell][side].iter().any(|other| shared_m(other) > TOLERANCE_M)
        });
        if !is_taken {
            for ((cell, side), (start_m, end_m)) in stretches {
                openings[cell][side].push(Opening { start_m, end_m, link: links });
            }
            links += 1;
        }
    }
    (openings, links)
}

/// Sides that may be linked, those that name each other first.
fn facing_pairs(outlines: &[Outline]) -> Vec<[Place; 2]> {
    let places = outlines.iter().enumerate().flat_map(|(cell, outline)| {
        outline.sides.iter().enumerate().map(move |(side, &content)| ((cell, side), content))
    });
    let around = |Segment { from, to }| {
        let (min, max) = (from.min(to) - TOLERANCE_M, from.max(to) + TOLERANCE_M);
        AABB::from_corners(min.to_array(), max.to_array())
    };
    let boxed =
        |(place, (segment, _))| GeomWithData::new(Rectangle::from_aabb(around(segment)), place);
    let outer = places.clone().filter(|(_, (_, beyond))| !matches!(beyond, Beyond::Cell(_)));
    let outer: RTree<GeomWithData<_, Place>> = RTree::bulk_load(outer.map(boxed).collect());

    let mut pairs = Vec::new();
    for (place, (segment, beyond)) in places {
        match beyond {
            Beyond::Cell(cell) if cell > place.0 => {
                let reversed = Segment { from: segment.to, to: segment.from };
                let twin = outlines[cell].sides.iter().position(|side| side.0 == reversed);
                pairs.extend(twin.map(|side| (false, [place, (cell, side)])));
            }
            Beyond::Area(area) => {
                let near = outer.locate_in_envelope_intersecting(around(segment));
                for (cell, side) in near.map(|found| found.data) {
                    let back = outlines[cell].sides[side].1;
                    let is_one_sided = back != Beyond::Area(outlines[place.0].area);
                    if outlines[cell].area == area && (is_one_sided || cell > place.0) {
                        pairs.push((is_one_sided, [place, (cell, side)]));
                    }
                }
            }
            _ => {}
        }
    }
    pairs.sort();
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

/// The stretch of `own` along which `theirs` runs the opposite way.
fn overlap(own: Segment, theirs: Segment) -> Option<(f64, f64)> {
    let (length, along) = (own.length(), (own.to - own.from).normalize());
    let metres = |point: DVec2| (point - own.from).dot(along).clamp(0.0, length);
    let (start_m, end_m) = (metres(theirs.to), metres(theirs.from));
    let touches = |at_m: f64| {
        let point = own.from + along * at_m;
        theirs.nearest_to(point).distance(point) <= TOLERANCE_M
    };
    let is_long = end_m - start_m > TOLERANCE_M.min(length / 2.0);
    (is_long && touches(start_m) && touches(end_m)).then_some((start_m, end_m))
}

/// The side in parts that are each all wall or all one link.
fn split(whole: Segment, mut openings: Vec<Opening>) -> Vec<(Segment, Option<usize>)> {
    openings.sort_by(|a, b| a.start_m.total_cmp(&b.start_m));
    let (length, mut starts, mut reached_m) = (whole.length(), Vec::new(), 0.0);
    for opening in openings {
        if opening.start_m - reached_m > TOLERANCE_M {
            starts.push((reached_m, None));
            reached_m = opening.start_m;
        }
        starts.push((reached_m, Some(opening.link)));
        reached_m = opening.end_m;
    }
    if starts.is_empty() || length - reached_m > TOLERANCE_M {
        starts.push((reached_m, None));
    }
    let point = |at_m: f64| whole.from + (whole.to - whole.from) * (at_m / length);
    let ends = starts.iter().skip(1).map(|&(at_m, _)| point(at_m)).chain([whole.to]);
    let part = |(&(at_m, link), to)| (Segment { from: point(at_m), to }, link);
    starts.iter().zip(ends).map(part).collect()
}
