//! Links cells across the edges that name a neighbour.
//!
//! Two areas need not draw their common edge alike: they are linked wherever their edges run along
//! each other. Where three share an edge, the two that name each other get it.

use super::convex::Beyond;
use super::patch::Patch;
use super::{Cell, CellId, Side, SideId};
use crate::Segment;
use glam::DVec2;
use smallvec::SmallVec;
use std::sync::Arc;

/// Maps are drawn to the millimetre.
pub const TOLERANCE_M: f64 = 0.003;

/// An open stretch of a side, in metres from its start.
#[derive(Clone, Copy)]
struct Opening {
    start_m: f64,
    end_m: f64,
    /// Shared with the opening on the other side.
    link: usize,
}

type Openings = SmallVec<[Opening; 1]>;

/// The sides of all outlines, numbered through.
struct Drawn<'a> {
    patches: &'a [Arc<Patch>],
    first_cells: &'a [usize],
    first_sides: Vec<usize>,
    segments: Vec<Segment>,
}

/// `first_cells` has the number of each patch's first cell.
pub fn join(patches: &[Arc<Patch>], first_cells: &[usize]) -> (Vec<Cell>, Vec<Side>) {
    let outlines =
        || patches.iter().flat_map(|p| p.outlines.iter().map(move |outline| (p, outline)));
    let mut drawn = Drawn { patches, first_cells, first_sides: Vec::new(), segments: Vec::new() };
    for (_, outline) in outlines() {
        drawn.first_sides.push(drawn.segments.len());
        drawn.segments.extend(outline.sides.iter().map(|side| side.0));
    }
    let (mut openings, links) = drawn.openings();
    let (mut cells, mut sides) = (Vec::new(), Vec::<Side>::with_capacity(openings.len() * 5 / 4));
    let mut first_of_link = vec![None; links];
    for (index, (patch, outline)) in outlines().enumerate() {
        let first_side = sides.len() as u32;
        for (&(whole, _), openings) in
            outline.sides.iter().zip(&mut openings[drawn.first_sides[index]..])
        {
            split(whole, openings, |segment, link| {
                let id = SideId(sides.len() as u32);
                let twin = link.and_then(|link| first_of_link[link].replace(id));
                if let Some(SideId(twin)) = twin {
                    sides[twin as usize].twin = Some(id);
                }
                sides.push(Side { segment, cell: CellId(index as u32), twin });
            });
        }
        let (area, level, sides) = (patch.area, patch.level, first_side..sides.len() as u32);
        cells.push(Cell { area, level, sides, component: 0, offcut: None });
    }
    (cells, sides)
}

impl Drawn<'_> {
    /// By side; and the number of links.
    fn openings(&self) -> (Vec<Openings>, usize) {
        let (mut openings, mut links) = (vec![Openings::new(); self.segments.len()], 0);
        for pair in self.facing_pairs() {
            let [own, theirs] = pair.map(|side| self.segments[side]);
            let (Some(here), Some(there)) = (overlap(own, theirs), overlap(theirs, own)) else {
                continue;
            };
            let stretches = [(pair[0], here), (pair[1], there)];
            let is_taken = stretches.iter().any(|&(side, (start_m, end_m))| {
                let shared_m =
                    |other: &Opening| other.end_m.min(end_m) - other.start_m.max(start_m);
                openings[side].iter().any(|other| shared_m(other) > TOLERANCE_M)
            });
            if !is_taken {
                for (side, (start_m, end_m)) in stretches {
                    openings[side].push(Opening { start_m, end_m, link: links });
                }
                links += 1;
            }
        }
        (openings, links)
    }

    /// Sides that may be linked, those that name each other first.
    fn facing_pairs(&self) -> Vec<[usize; 2]> {
        let (mut mutual, mut one_sided) = (Vec::new(), Vec::new());
        let number =
            |patch: usize, cell, side| self.first_sides[self.first_cells[patch] + cell] + side;
        for (index, patch) in self.patches.iter().enumerate() {
            let sides = patch.outlines.iter().enumerate().flat_map(|(cell, outline)| {
                outline.sides.iter().enumerate().map(move |(side, &content)| (cell, side, content))
            });
            for (cell, side, (segment, beyond)) in sides {
                let own = number(index, cell, side);
                match beyond {
                    Beyond::Cell(other) if other > cell => {
                        let mut theirs = patch.outlines[other].sides.iter();
                        let twin = theirs.position(|side| side.0 == segment.reversed());
                        mutual.extend(twin.map(|side| [own, number(index, other, side)]));
                    }
                    Beyond::Area(area) => {
                        let Ok(other) = self.patches.binary_search_by_key(&area, |p| p.area) else {
                            continue;
                        };
                        for (cell, side) in self.patches[other].rim_near(segment) {
                            let back = self.patches[other].outlines[cell].sides[side].1;
                            let pair = [own, number(other, cell, side)];
                            if back != Beyond::Area(patch.area) {
                                one_sided.push(pair);
                            } else if pair[1] > own {
                                mutual.push(pair);
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        [mutual, one_sided].concat()
    }
}

/// The stretch of `own` along which `theirs` runs the opposite way.
fn overlap(own: Segment, theirs: Segment) -> Option<(f64, f64)> {
    let length = own.length();
    if own == theirs.reversed() {
        return Some((0.0, length));
    }
    let along = (own.to - own.from) / length;
    let metres = |point: DVec2| (point - own.from).dot(along).clamp(0.0, length);
    let (start_m, end_m) = (metres(theirs.to), metres(theirs.from));
    let touches = |at_m: f64| {
        let point = own.from + along * at_m;
        theirs.distance_to(point) <= TOLERANCE_M
    };
    let is_long = end_m - start_m > TOLERANCE_M.min(length / 2.0);
    (is_long && touches(start_m) && touches(end_m)).then_some((start_m, end_m))
}

/// Hands out the side in parts that are each all wall or all one link.
fn split(whole: Segment, openings: &mut Openings, mut take: impl FnMut(Segment, Option<usize>)) {
    if openings.is_empty() {
        return take(whole, None);
    }
    openings.sort_by(|a, b| a.start_m.total_cmp(&b.start_m));
    let (length, mut starts, mut reached_m) = (whole.length(), SmallVec::<[_; 4]>::new(), 0.0);
    for opening in openings {
        if opening.start_m - reached_m > TOLERANCE_M {
            starts.push((reached_m, None));
            reached_m = opening.start_m;
        }
        starts.push((reached_m, Some(opening.link)));
        reached_m = opening.end_m;
    }
    if length - reached_m > TOLERANCE_M {
        starts.push((reached_m, None));
    }
    let point = |at_m: f64| whole.from + (whole.to - whole.from) * (at_m / length);
    let ends = starts.iter().skip(1).map(|&(at_m, _)| point(at_m)).chain([whole.to]);
    for (&(at_m, link), to) in starts.iter().zip(ends) {
        take(Segment { from: point(at_m), to }, link);
    }
}
