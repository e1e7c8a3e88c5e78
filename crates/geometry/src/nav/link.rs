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
    side: usize,
    start_m: f64,
    end_m: f64,
    /// Shared with the opening on the other side.
    link: usize,
}

/// In order of side and start.
type Openings = SmallVec<Opening, 6>;

/// Where a side of one patch runs along a side of another.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// For each of the two: the indices of its patch and of its side, and the stretch.
    halves: [(usize, usize, (f64, f64)); 2],
    /// Whether each names the other.
    is_mutual: bool,
}

/// Those of one patch's doors. A mutual one is listed for the earlier patch alone.
pub fn meetings(patches: &[Arc<Patch>], index: usize) -> Vec<Meeting> {
    let (patch, mut meetings) = (&patches[index], Vec::new());
    for (side, own) in patch.sides.iter().enumerate() {
        let Beyond::Area(area) = own.beyond else { continue };
        let Ok(other) = patches.binary_search_by_key(&area, |patch| patch.area) else { continue };
        meetings.extend(patches[other].rim_near(own.segment).filter_map(|their_side| {
            let theirs = &patches[other].sides[their_side];
            let is_mutual = theirs.beyond == Beyond::Area(patch.area);
            (!is_mutual || (other, their_side) > (index, side)).then_some(())?;
            let here = (index, side, overlap(own.segment, theirs.segment)?);
            let there = (other, their_side, overlap(theirs.segment, own.segment)?);
            Some(Meeting { halves: [here, there], is_mutual })
        }));
    }
    meetings
}

/// The cells, their sides, and which of those may pinch.
pub fn join(
    patches: &[Arc<Patch>],
    meetings: &[Vec<Meeting>],
) -> (Vec<Cell>, Vec<Side>, Vec<bool>) {
    let (openings, links) = openings(patches.len(), meetings);
    let room = patches.iter().map(|patch| patch.sides.len()).sum::<usize>() * 3 / 2;
    let (mut cells, mut sides, mut may_pinch) =
        (Vec::new(), Vec::<Side>::with_capacity(room), Vec::new());
    let (mut first_of_link, mut ids) = (vec![None; links], Vec::new());
    for (patch, openings) in patches.iter().zip(&openings) {
        let mut rest = &openings[..];
        ids.clear();
        for ring in patch.sides.chunk_by(|a, b| a.cell == b.cell) {
            let (cell, first_side) = (CellId(cells.len() as u32), sides.len() as u32);
            for drawn in ring {
                let own;
                (own, rest) =
                    rest.split_at(rest.iter().take_while(|o| o.side == ids.len()).count());
                let inner_twin = drawn.twin.and_then(|twin| ids.get(twin).copied());
                ids.push(SideId(sides.len() as u32));
                split(drawn.segment, own, |segment, link| {
                    let id = SideId(sides.len() as u32);
                    let twin = inner_twin.or_else(|| first_of_link[link?].replace(id));
                    if let Some(SideId(twin)) = twin {
                        sides[twin as usize].twin = Some(id);
                    }
                    sides.push(Side { segment, cell, twin });
                    may_pinch.push(drawn.may_pinch || !own.is_empty());
                });
            }
            let (area, level, sides) = (patch.area, patch.level, first_side..sides.len() as u32);
            let surface = patch.surfaces[ring[0].cell];
            cells.push(Cell { area, level, surface, sides, component: 0, offcut: None });
        }
    }
    (cells, sides, may_pinch)
}

/// By patch; and the number of links.
fn openings(patches: usize, meetings: &[Vec<Meeting>]) -> (Vec<Openings>, usize) {
    let (mut openings, mut links) = (vec![Openings::new(); patches], 0);
    let of_kind = |is_mutual| meetings.iter().flatten().filter(move |m| m.is_mutual == is_mutual);
    for Meeting { halves, .. } in of_kind(true).chain(of_kind(false)) {
        let is_taken = halves.iter().any(|&(patch, side, (start_m, end_m))| {
            let shared_m = |other: &Opening| other.end_m.min(end_m) - other.start_m.max(start_m);
            let first = openings[patch].partition_point(|other| other.side < side);
            let mut others = openings[patch][first..].iter().take_while(|other| other.side == side);
            others.any(|other| shared_m(other) > TOLERANCE_M)
        });
        if !is_taken {
            for &(patch, side, (start_m, end_m)) in halves {
                let slot =
                    openings[patch].partition_point(|o| (o.side, o.start_m) <= (side, start_m));
                openings[patch].insert(slot, Opening { side, start_m, end_m, link: links });
            }
            links += 1;
        }
    }
    (openings, links)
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
fn split(whole: Segment, openings: &[Opening], mut take: impl FnMut(Segment, Option<usize>)) {
    if openings.is_empty() {
        return take(whole, None);
    }
    let (length, mut starts, mut reached_m) = (whole.length(), SmallVec::<_, 4>::new(), 0.0);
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
