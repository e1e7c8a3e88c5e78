//! Opens the edges along which parts meet, so that each names the other there.

use super::sheet::{Part, Sheet};
use crate::overlay::{snapped, winds_left};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, Boxes, Segment};

/// Edges that are this near run along each other. The mesh links those a little further apart.
const SEAM_M: f64 = 0.0025;
/// Floors whose heights differ by less are flush.
const FLUSH_M: f64 = 0.01;

/// An edge of a part.
struct Rim {
    part: usize,
    /// As its ring has it.
    segment: Segment,
    /// The unit vector into the part.
    inwards: DVec2,
    /// What the edge of its sheet names there.
    door: Option<AreaId>,
    /// The level of a floor, or of a flight's end. `None` along a flight's side.
    level: Option<i32>,
}

/// From and to how far along an edge it leads into an area, m.
type Opening = (f64, f64, AreaId);

pub(super) fn lies_on(edge: &Segment, line: &Segment) -> bool {
    line.distance_to(edge.from).max(line.distance_to(edge.to)) < SEAM_M
}

pub(super) fn join(sheets: &[Sheet], parts: &mut [Part]) {
    let rims = rims(sheets, parts);
    let boxes = Boxes::new(rims.iter().map(|rim| around(&rim.segment)));
    let is_whole = |id: &AreaId| {
        parts.binary_search_by_key(id, |part| part.area.id).is_ok_and(|at| parts[at].is_whole)
    };
    let openings_of = |own: &Rim| -> Vec<Opening> {
        if let Some(id) = own.door.filter(is_whole) {
            return vec![(0.0, own.segment.length(), id)];
        }
        let near = boxes.meeting(around(&own.segment)).into_iter().map(|other| &rims[other]);
        let facing = near.filter(|other| other.inwards.dot(own.inwards) < 0.0);
        let shared = facing.filter_map(|other| {
            let (from_m, to_m, middle) = overlap(&own.segment, &other.segment)?;
            let (away_m, id) = (other.segment.distance_to(middle), parts[other.part].area.id);
            is_open(sheets, parts, [own, other], middle).then_some((away_m, (from_m, to_m, id)))
        });
        nearest(shared.collect())
    };
    let openings: Vec<_> = rims.iter().map(openings_of).collect();
    let mut openings = openings.into_iter();
    parts.iter_mut().for_each(|part| open(&mut part.area, &mut openings));
}

fn around(edge: &Segment) -> Bounds {
    Bounds::around([edge.from, edge.to]).grown(SEAM_M)
}

/// Part after part, each in the order of its edges.
fn rims(sheets: &[Sheet], parts: &[Part]) -> Vec<Rim> {
    let edges = sheets.iter().enumerate();
    let edges = edges.flat_map(|(index, sheet)| sheet.area.edges().map(move |edge| (index, edge)));
    let doors: Vec<_> = edges.filter(|(_, edge)| edge.neighbour.is_some()).collect();
    let boxes = Boxes::new(doors.iter().map(|(_, door)| around(&door.segment)));
    let mut rims = Vec::new();
    for (part, Part { area, sheet, is_whole }) in parts.iter().enumerate() {
        let sides = area.shape.rings.iter().enumerate().flat_map(|(index, ring)| {
            let side = if winds_left(ring) == (index == 0) { 1.0 } else { -1.0 };
            std::iter::repeat_n(side, ring.len())
        });
        for (edge, side) in area.edges().zip(sides) {
            let (segment, ends) = (edge.segment, &sheets[*sheet].ends);
            let door_there = || {
                let mut near = boxes.meeting(around(&segment)).into_iter().map(|at| doors[at]);
                near.find(|(of, door)| of == sheet && lies_on(&segment, &door.segment))?.1.neighbour
            };
            let door = if *is_whole { edge.neighbour } else { door_there() };
            let end = ends.iter().find(|(line, _)| lies_on(&segment, line));
            let level = if ends.is_empty() { Some(area.level) } else { end.map(|end| end.1) };
            let inwards = (segment.to - segment.from).normalize_or_zero().perp() * side;
            rims.push(Rim { part, segment, inwards, door, level });
        }
    }
    rims
}

/// Whether one may step from the first edge over the second, at a point on both.
fn is_open(sheets: &[Sheet], parts: &[Part], [own, other]: [&Rim; 2], at: DVec2) -> bool {
    let [here, there] = [own, other].map(|rim| &parts[rim.part]);
    let [is_wet, leads_into_water] = [here, there].map(|part| part.area.kind == AreaKind::Water);
    if is_wet || leads_into_water || own.part == other.part {
        return is_wet && leads_into_water && own.part != other.part;
    }
    let has_flight = [here, there].iter().any(|part| !sheets[part.sheet].ends.is_empty());
    let is_flush = (here.area.floor_at(at) - there.area.floor_at(at)).abs() < FLUSH_M;
    here.sheet == there.sheet
        || own.door == Some(sheets[there.sheet].area.id)
        || (has_flight && is_flush && own.level.is_some() && own.level == other.level)
}

/// From and to how far along `own` the other runs beside it, and the middle of that.
fn overlap(own: &Segment, other: &Segment) -> Option<(f64, f64, DVec2)> {
    let [a, b] = [other.from, other.to].map(|end| own.nearest_to(end));
    let [a_m, b_m] = [a, b].map(|point| point.distance(own.from));
    let is_long = (a_m - b_m).abs() > SEAM_M.min(own.length() / 2.0);
    let is_beside = is_long && lies_on(&Segment { from: a, to: b }, other);
    is_beside.then(|| (a_m.min(b_m), a_m.max(b_m), a.midpoint(b)))
}

/// In order along the edge. Where there is a sliver between two areas, that is the nearer.
fn nearest(mut found: Vec<(f64, Opening)>) -> Vec<Opening> {
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut openings = Vec::<Opening>::new();
    for (_, new) in found {
        if openings.iter().all(|old| old.1.min(new.1) - old.0.max(new.0) < SEAM_M) {
            openings.push(new);
        }
    }
    openings.sort_by(|a, b| a.0.total_cmp(&b.0));
    openings
}

/// Takes the openings of each edge in turn, and makes an edge of each.
fn open(area: &mut Area, openings: &mut impl Iterator<Item = Vec<Opening>>) {
    area.neighbours.clear();
    for ring in &mut area.shape.rings {
        let corners = std::mem::take(ring);
        for (index, (&from, openings)) in corners.iter().zip(&mut *openings).enumerate() {
            let to = corners[(index + 1) % corners.len()];
            let (mut starts, mut reached_m) = (Vec::new(), 0.0);
            for (from_m, to_m, id) in openings {
                if from_m - reached_m > SEAM_M {
                    starts.push((reached_m, None));
                    reached_m = from_m;
                }
                starts.push((reached_m, Some(id)));
                reached_m = to_m;
            }
            if starts.is_empty() || from.distance(to) - reached_m > SEAM_M {
                starts.push((reached_m, None));
            }
            for (at_m, neighbour) in starts {
                ring.push(if at_m == 0.0 { from } else { snapped(from.move_towards(to, at_m)) });
                area.neighbours.push(neighbour);
            }
        }
    }
}
