//! Gives neighbours one and the same edge, which each names the other on. Our maps join areas
//! wherever their edges run along each other, but the league goes by whole edges.

use super::parts::Part;
use glam::DVec2;
use rescuesim_geometry::{AreaId, Bounds, Boxes, Segment, overlay};

/// As in the navigation mesh.
const TOLERANCE_M: f64 = 0.003;

struct Border {
    part: usize,
    /// Its part lies to the left.
    segment: Segment,
    is_reversed: bool,
    names: Option<AreaId>,
    /// The stretches that lead to other parts.
    openings: Vec<(Segment, AreaId)>,
}

/// An edge that leads nowhere, as one into water does, becomes a wall or a kerb.
pub fn join(parts: &mut [Part]) {
    let mut borders = Vec::from_iter(parts.iter().enumerate().flat_map(borders_of));
    for (one, other) in pairs(parts, &borders) {
        let both_ways = [(one, other), (other, one)];
        let stretches = both_ways.map(|(own, theirs)| borders[own].free_along(&borders[theirs]));
        if let [Some(here), Some(there)] = stretches {
            for ((own, theirs), stretch) in both_ways.into_iter().zip([here, there]) {
                let beyond = parts[borders[theirs].part].area.id;
                borders[own].openings.push((stretch, beyond));
            }
        }
    }
    for (Part { area, .. }, borders) in
        parts.iter_mut().zip(borders.chunk_by(|a, b| a.part == b.part))
    {
        (area.shape.rings[0], area.neighbours) = borders.iter().flat_map(Border::edges).unzip();
    }
}

fn borders_of((index, part): (usize, &Part)) -> impl Iterator<Item = Border> {
    let is_reversed = !overlay::winds_left(&part.area.shape.rings[0]);
    part.area.edges().filter(|edge| edge.segment.from != edge.segment.to).map(move |edge| Border {
        part: index,
        segment: if is_reversed { edge.segment.reversed() } else { edge.segment },
        is_reversed,
        names: edge.neighbour,
        openings: Vec::new(),
    })
}

/// Borders that are near each other, where the first names the whole of the second. Those that name
/// each other come first, which settles it where a bridge and the road below end on one line.
fn pairs(parts: &[Part], borders: &[Border]) -> Vec<(usize, usize)> {
    let around = |border: &Border| Bounds::around([border.segment.from, border.segment.to]);
    let boxes = Boxes::new(borders.iter().map(around));
    let names = |one: usize, other: usize| {
        let (one, other) = (&borders[one], &borders[other]);
        one.names == Some(parts[other.part].whole) && one.part != other.part
    };
    let mut pairs = Vec::new();
    for (one, border) in borders.iter().enumerate().filter(|(_, border)| border.names.is_some()) {
        let near = boxes.meeting(around(border).grown(TOLERANCE_M)).into_iter();
        pairs.extend(near.filter(|&other| names(one, other)).map(|other| (one, other)));
    }
    pairs.sort_by_key(|&(one, other)| !names(other, one));
    pairs
}

impl Border {
    fn metres_to(&self, point: DVec2) -> f64 {
        (point - self.segment.from).dot((self.segment.to - self.segment.from).normalize())
    }

    /// The stretch along which the other runs the opposite way, unless an opening has some of it.
    fn free_along(&self, other: &Self) -> Option<Segment> {
        let (own, theirs) = (self.segment, other.segment);
        let shared = |own_end, their_end| match theirs.distance_to(own_end) <= TOLERANCE_M {
            true => Some(own_end),
            false => (own.distance_to(their_end) <= TOLERANCE_M).then_some(their_end),
        };
        let (from, to) = (shared(own.from, theirs.to)?, shared(own.to, theirs.from)?);
        let (start_m, end_m) = (self.metres_to(from), self.metres_to(to));
        let is_opposed = (own.to - own.from).dot(theirs.to - theirs.from) < 0.0;
        let is_long = own == theirs.reversed() || end_m - start_m > TOLERANCE_M;
        let is_free = self.openings.iter().all(|&(taken, _)| {
            let shared_m =
                self.metres_to(taken.to).min(end_m) - self.metres_to(taken.from).max(start_m);
            shared_m <= TOLERANCE_M.min((end_m - start_m) / 2.0)
        });
        (is_opposed && is_long && is_free).then_some(Segment { from, to })
    }

    /// The start of each edge that it falls into and the area beyond, as its part winds.
    fn edges(&self) -> Vec<(DVec2, Option<AreaId>)> {
        let mut openings = self.openings.clone();
        openings.sort_by(|a, b| self.metres_to(a.0.from).total_cmp(&self.metres_to(b.0.from)));
        let (mut corners, mut beyond) = (vec![self.segment.from], Vec::new());
        let open = openings.iter().flat_map(|&(open, id)| [(open.from, None), (open.to, Some(id))]);
        for (end, neighbour) in open.chain([(self.segment.to, None)]) {
            if self.metres_to(end) > self.metres_to(corners[beyond.len()]) {
                corners.push(end);
                beyond.push(neighbour);
            }
        }
        if self.is_reversed {
            corners.reverse();
            beyond.reverse();
        }
        corners.into_iter().zip(beyond).collect()
    }
}
