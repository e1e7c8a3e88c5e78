//! Gathers triangles into pieces of road: simple polygons of modest size, from whose middle one sees
//! nearly all of the outline, since agents head for the middles of areas and of their edges.

use super::levels::Node;
use super::triangles::{HalfEdge, Triangles};
use glam::DVec2;
use rescuesim_geometry::overlay::{on_grid, snapped};
use rescuesim_geometry::{Bounds, Polygon};
use std::collections::BTreeSet;

pub struct Piece {
    /// Anticlockwise.
    pub shape: Polygon,
    /// For each edge, the index of the piece beyond it.
    pub neighbours: Vec<Option<usize>>,
}

/// What two pieces must meet to become one.
struct Rule {
    /// The smaller of them is at most this.
    area_m2: f64,
    /// Along either axis, unless one of them is longer already.
    length_m: f64,
    /// The share of the area that the middle does not see.
    hidden: f64,
}

const MODEST: Rule = Rule { area_m2: f64::INFINITY, length_m: 35.0, hidden: 0.02 };
const NO_SCRAPS: Rule = Rule { area_m2: 10.0, length_m: 50.0, hidden: 0.15 };

struct Gathering<'a> {
    triangles: &'a Triangles,
    /// Those that were merged into others are empty.
    rings: Vec<Vec<HalfEdge>>,
    /// By half edge, while it is on a ring.
    ring_of: Vec<Option<usize>>,
}

/// The `ground` is to the left of its edges. An edge between two `jambs` stays whole.
pub fn cut(ground: &[Polygon], jambs: &BTreeSet<Node>) -> Vec<Piece> {
    let triangles = &Triangles::new(ground, jambs);
    let ring_of = vec![None; triangles.half_edge_count()];
    let rings = triangles.inside().map(Vec::from).collect();
    let mut gathering = Gathering { triangles, rings, ring_of };
    gathering.number_rings();

    // Long diagonals go first, which leaves the short ones across a street.
    let edges = triangles.inside().flatten();
    let mut diagonals: Vec<_> =
        edges.filter(|&it| it < it.rev() && triangles.is_open(it)).collect();
    diagonals.sort_by_cached_key(|&edge| !triangles.segment(edge).length().to_bits());
    for rule in [MODEST, MODEST, NO_SCRAPS, NO_SCRAPS] {
        diagonals.iter().for_each(|&diagonal| _ = gathering.merge(diagonal, &rule));
    }
    gathering.rings.retain(|ring| !ring.is_empty());
    gathering.number_rings();
    gathering.rings.iter().map(|ring| gathering.piece(ring, jambs)).collect()
}

impl Gathering<'_> {
    fn number_rings(&mut self) {
        for (index, ring) in self.rings.iter().enumerate() {
            ring.iter().for_each(|edge| self.ring_of[edge.index()] = Some(index));
        }
    }

    fn merge(&mut self, diagonal: HalfEdge, rule: &Rule) -> Option<()> {
        let pair = [self.ring_of[diagonal.index()]?, self.ring_of[diagonal.rev().index()]?];
        let joined = self.joined(pair, diagonal)?;
        let [one, other] = pair.map(|ring| self.shape(&self.rings[ring]));
        let whole = self.shape(&joined);
        let length_m = |shape: &Polygon| Bounds::size(&shape.bounds()).max_element();
        let longest_m = rule.length_m.max(length_m(&one)).max(length_m(&other));
        let centre = whole.centroid();
        let fans = whole.edges().map(|edge| (edge.from - centre).perp_dot(edge.to - centre) / 2.0);
        let hidden_m2: f64 = fans.map(|fan| (-fan).max(0.0)).sum();
        let suits = one.area_m2().min(other.area_m2()) <= rule.area_m2
            && length_m(&whole) <= longest_m + 1e-6
            && hidden_m2 <= rule.hidden * whole.area_m2()
            && whole.contains(centre);
        suits.then(|| {
            let old = pair.map(|ring| std::mem::take(&mut self.rings[ring]));
            old.iter().flatten().for_each(|edge| self.ring_of[edge.index()] = None);
            joined.iter().for_each(|edge| self.ring_of[edge.index()] = Some(pair[0]));
            self.rings[pair[0]] = joined;
        })
    }

    /// Two rings without the run of edges that they share, if that is a simple polygon.
    fn joined(&self, [one, other]: [usize; 2], diagonal: HalfEdge) -> Option<Vec<HalfEdge>> {
        let rest = |own: usize, beyond: usize, edge: HalfEdge| {
            let mut ring = self.rings[own].clone();
            let at = ring.iter().position(|&it| it == edge)?;
            ring.rotate_left(at);
            let is_kept = |&it: &HalfEdge| self.beyond(it) != Some(beyond);
            let kept = ring.iter().position(is_kept)?..=ring.iter().rposition(is_kept)?;
            Some(ring[kept].to_vec())
        };
        let joined = [rest(one, other, diagonal)?, rest(other, one, diagonal.rev())?].concat();
        let mut corners: Vec<_> = joined.iter().map(|&edge| self.triangles.start(edge)).collect();
        corners.sort_unstable();
        corners.array_windows().all(|[a, b]| a != b).then_some(joined)
    }

    fn beyond(&self, edge: HalfEdge) -> Option<usize> {
        self.ring_of[edge.rev().index()].filter(|_| self.triangles.is_open(edge))
    }

    fn shape(&self, ring: &[HalfEdge]) -> Polygon {
        Polygon { rings: vec![ring.iter().map(|&it| self.triangles.segment(it).from).collect()] }
    }

    /// Without the corners that were added to a straight kerb and that nothing ends at.
    fn piece(&self, ring: &[HalfEdge], jambs: &BTreeSet<Node>) -> Piece {
        let needed = ring.iter().zip(ring.iter().cycle().skip(1)).filter_map(|(&before, &edge)| {
            let [arriving, leaving] = [before, edge].map(|edge| self.triangles.segment(edge));
            let [one, other] = [arriving, leaving].map(|it| DVec2::normalize(it.to - it.from));
            let is_idle = one.distance(other) < 1e-6
                && self.beyond(before).or(self.beyond(edge)).is_none()
                && !jambs.contains(&on_grid(leaving.from));
            let has_length = on_grid(leaving.from) != on_grid(leaving.to);
            (has_length && !is_idle).then(|| (snapped(leaving.from), self.beyond(edge)))
        });
        let (corners, neighbours) = needed.unzip();
        Piece { shape: Polygon { rings: vec![corners] }, neighbours }
    }
}
