//! Cuts up the areas that the league cannot hold. Its outlines have no holes, and its people
//! start at an area's centroid and walk straight between that and the middles of its open edges.

use super::{WriteError, note, unfit};
use rescuesim_geometry::convex::{self, Beyond};
use rescuesim_geometry::{Area, AreaId, Polygon, Segment, overlay};
use std::collections::BTreeMap;

/// Keeps the work of cutting in proportion to the area's corners.
const MOST_CORNERS: usize = 64;

/// An area of the league's map.
pub struct Part {
    /// The area that it is all or part of. Until parts are joined, their edges name such wholes.
    pub whole: AreaId,
    pub area: Area,
}

type Ring = Vec<(Segment, Beyond)>;

/// In the order of `areas`. The first part of each keeps its id.
pub fn cut(
    areas: Vec<Area>,
    spare_ids: &mut impl Iterator<Item = u32>,
    notes: &mut Vec<String>,
) -> Result<Vec<Part>, WriteError> {
    let (mut parts, mut cut_up) = (Vec::new(), 0);
    for area in areas {
        let (whole, cells) = (area.id, convex::cut(&area).map_err(|why| unfit(area.id, why))?);
        if is_sound(&area.shape, area.neighbours.iter().map(Option::is_some)) {
            parts.push(Part { whole, area });
            continue;
        }
        cut_up += 1;
        let mut rings = merge(cells.into_iter().map(|cell| cell.sides).collect());
        // The league's civilians enter a refuge only from the road, so the id stays with a door.
        let has_door = |ring: &Ring| ring.iter().any(|side| matches!(side.1, Beyond::Area(_)));
        rings.sort_by_cached_key(|ring| (!has_door(ring), -shape_of(ring).area_m2() as i64));
        let ids = [whole].into_iter().chain(spare_ids.by_ref().map(AreaId));
        parts.extend(rings.iter().zip(ids).map(|(ring, id)| {
            let neighbours = ring.iter().map(|side| match side.1 {
                Beyond::Wall => None,
                Beyond::Cell(_) => Some(whole),
                Beyond::Area(other) => Some(other),
            });
            let (shape, neighbours) = (shape_of(ring), neighbours.collect());
            Part { whole, area: Area { id, shape, neighbours, ..area } }
        }));
    }
    note(notes, "areas cut up, for a hole or a door out of sight of their middle", cut_up);
    Ok(parts)
}

/// `are_open` tells of each edge in turn.
fn is_sound(shape: &Polygon, are_open: impl Iterator<Item = bool>) -> bool {
    let centroid = shape.centroid();
    let (doors, walls): (Vec<_>, Vec<_>) = shape.edges().zip(are_open).partition(|edge| edge.1);
    let is_in_sight = |(door, _): &(Segment, bool)| {
        let line = Segment { from: centroid, to: door.from.midpoint(door.to) };
        walls.iter().all(|(wall, _)| line.crossing(wall).is_none())
    };
    shape.rings.len() == 1 && shape.contains(centroid) && doors.iter().all(is_in_sight)
}

fn shape_of(ring: &Ring) -> Polygon {
    Polygon { rings: vec![ring.iter().map(|side| side.0.from).collect()] }
}

/// Joins convex cells for as long as they stay sound, across the longest sides first, so that the
/// cuts that remain are short.
fn merge(mut rings: Vec<Ring>) -> Vec<Ring> {
    let mut cuts = Vec::new();
    for (cell, ring) in rings.iter().enumerate() {
        cuts.extend(ring.iter().filter_map(|&(segment, beyond)| match beyond {
            Beyond::Cell(other) if other > cell => Some((segment.length(), cell, other)),
            _ => None,
        }));
    }
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut merged_into = Vec::from_iter(0..rings.len());
    // A cut that had to stay may go once others have.
    for &(_, one, other) in cuts.iter().chain(&cuts) {
        let ring_of = |mut cell: usize| {
            while merged_into[cell] != cell {
                cell = merged_into[cell];
            }
            cell
        };
        let pair = [one, other].map(ring_of);
        let is_outer = |side: &&(Segment, Beyond)| match side.1 {
            Beyond::Cell(cell) => !pair.contains(&ring_of(cell)),
            _ => true,
        };
        let sides = pair.iter().flat_map(|&ring| &rings[ring]).filter(is_outer);
        let joined = (pair[0] != pair[1]).then(|| in_one_ring(sides.copied().collect())).flatten();
        if let Some(joined) = joined
            && is_sound(&shape_of(&joined), joined.iter().map(|side| side.1 != Beyond::Wall))
        {
            (rings[pair[0]], rings[pair[1]]) = (joined, Ring::new());
            merged_into[pair[1]] = pair[0];
        }
    }
    rings.retain(|ring| !ring.is_empty());
    rings
}

/// The sides in order, unless they are too many, make several rings or pass a corner twice.
fn in_one_ring(sides: Ring) -> Option<Ring> {
    let by_start = sides.iter().map(|side| (overlay::on_grid(side.0.from), side));
    let mut by_start = BTreeMap::from_iter(by_start);
    let first = by_start.pop_first().map(|(_, side)| side);
    let ring = std::iter::successors(first, |side| by_start.remove(&overlay::on_grid(side.0.to)));
    let ring = Ring::from_iter(ring.copied());
    (ring.len() == sides.len() && ring.len() <= MOST_CORNERS).then_some(ring)
}
