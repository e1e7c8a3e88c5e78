//! Finds what keeps a polygon from having a clear inside.

use crate::overlay::winds_left;
use glam::DVec2;
use rescuesim_geometry::{Polygon, Segment};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree, RTreeObject};

/// Lines that come this near touch, m.
const TOUCH_M: f64 = 1e-6;

pub(crate) struct Flaw {
    /// A corner beside it.
    pub corner: DVec2,
    pub problem: String,
    pub remedy: &'static str,
}

/// An edge with the index of its ring, and its own index in that ring.
type IndexedEdge = GeomWithData<Line<[f64; 2]>, (usize, usize)>;

/// A hole may touch the outline or another hole. No two corners in a row may be the same.
pub(crate) fn flaw(polygon: &Polygon) -> Option<Flaw> {
    let places = polygon.rings.iter().enumerate();
    let places = places.flat_map(|(ring, corners)| (0..corners.len()).map(move |i| (ring, i)));
    let edges: Vec<_> = (polygon.edges().zip(places))
        .map(|(edge, place)| IndexedEdge::new(Line::new(edge.from.into(), edge.to.into()), place))
        .collect();
    let tree = RTree::bulk_load(edges.clone());
    let crossing = edges.iter().find_map(|edge| {
        let later = tree.locate_in_envelope_intersecting(edge.envelope());
        later.filter(|other| other.data > edge.data).find_map(|other| cross(polygon, edge, other))
    });
    let windings: Vec<_> = polygon.rings.iter().map(|ring| winds_left(ring)).collect();
    let mut holes = polygon.rings.iter().enumerate().skip(1);
    crossing.or_else(|| holes.find_map(|(hole, ring)| stray(ring, hole, &windings, &tree)))
}

fn segment(edge: &IndexedEdge) -> Segment {
    Segment { from: edge.geom().from.into(), to: edge.geom().to.into() }
}

fn cross(polygon: &Polygon, first: &IndexedEdge, second: &IndexedEdge) -> Option<Flaw> {
    let ((ring, index), (other_ring, other_index)) = (first.data, second.data);
    let (one, other) = (segment(first), segment(second));
    let touches = |point: DVec2, edge: Segment| edge.nearest_to(point).distance(point) < TOUCH_M;
    let ends = [(one.from, other), (one.to, other), (other.from, one), (other.to, one)];
    let mut touching = ends.into_iter().filter(|&(end, edge)| touches(end, edge)).map(|end| end.0);
    let crossing = || one.crossing(&other).map(|share| one.from.lerp(one.to, share));
    let point = if ring != other_ring {
        crossing().filter(|_| touching.next().is_none())
    } else if other_index == index + 1 {
        touching.find(|&end| end != one.to)
    } else if other_index == index + polygon.rings[ring].len() - 1 {
        touching.find(|&end| end != one.from)
    } else {
        touching.next().or_else(crossing)
    }?;
    let (what, remedy) = match (ring, other_ring) {
        (0, 0) => ("the outline crosses itself", "list its corners in order round the shape"),
        (0, _) => ("a hole crosses the outline", "move the hole inside, or notch the outline"),
        _ if ring == other_ring => ("a hole crosses itself", "list its corners in order round it"),
        _ => ("two holes cross", "move them apart, or draw them as one"),
    };
    Some(Flaw { corner: one.from, problem: format!("{what} at {}", shown(point)), remedy })
}

/// Going east from within a hole, the next ring must be the outline from inside or a hole from
/// outside. `winds_left` is by ring.
fn stray(
    ring: &[DVec2],
    hole: usize,
    winds_left: &[bool],
    tree: &RTree<IndexedEdge>,
) -> Option<Flaw> {
    let inwards =
        (ring[1] - ring[0]).perp().normalize() * if winds_left[hole] { 1.0 } else { -1.0 };
    let point = ring[0].midpoint(ring[1]) + inwards * 10.0 * TOUCH_M;
    let next_within = |reach_m: f64| {
        let ray = Segment { from: point, to: point + DVec2::X * reach_m };
        let near =
            tree.locate_in_envelope_intersecting(AABB::from_corners(point.into(), ray.to.into()));
        let hits = near.filter(|edge| edge.data.0 != hole).filter_map(|edge| {
            let (Segment { from, to }, ring) = (segment(edge), edge.data.0);
            let share =
                ray.crossing(&segment(edge)).filter(|_| (from.y > point.y) != (to.y > point.y));
            Some((share?, ring, (to.y > from.y) == winds_left[ring]))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ring, is_inside)| (ring, is_inside))
    };
    // Short rays first, as a long one passes every hole in its row.
    let (place, remedy) = match [1e1, 1e2, 1e3, 1e9].into_iter().find_map(next_within) {
        Some((0, true) | (1.., false)) => return None,
        Some((1.., true)) => ("in another hole", "remove it; an island needs a MULTIPOLYGON"),
        _ => ("outside its outline", "list the outline first; separate parts need a MULTIPOLYGON"),
    };
    let problem = format!("the hole at {} lies {place}", shown(ring[0]));
    Some(Flaw { corner: ring[0], problem, remedy })
}

/// To the millimetre.
pub(crate) fn shown(point: DVec2) -> String {
    let DVec2 { x, y } = (point * 1000.0).round() / 1000.0 + 0.0;
    format!("({x}, {y})")
}
