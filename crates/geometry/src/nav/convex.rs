//! Cuts one area into convex cells: a constrained Delaunay triangulation, from which every
//! diagonal that convexity can spare is removed (Hertel and Mehlhorn 1983).

use crate::{Area, AreaId, Segment};
use glam::DVec2;
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use std::collections::BTreeMap;

/// Keeps every question about a cell cheap.
const MAX_SIDES: usize = 12;
const MAX_COORDINATE_M: f64 = 1e9;

type Triangles = ConstrainedDelaunayTriangulation<Point2<f64>>;
type HalfEdge = FixedDirectedEdgeHandle;

/// What lies beyond a side of an [`Outline`].
#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Wall,
    /// Counts from the area's first cell.
    Cell(usize),
    Area(AreaId),
}

/// A convex cell, anticlockwise, not yet linked to other areas.
pub struct Outline {
    pub sides: Vec<(Segment, Beyond)>,
    pub is_cliff: bool,
}

/// An error reads on from the area's name.
pub fn cut(area: &Area) -> Result<Vec<Outline>, String> {
    cut_with_cliffs(area, usize::MAX)
}

/// The area's edges from this index on enclose cliffs, which are open to the rest where they adjoin it.
pub(super) fn cut_with_cliffs(area: &Area, first_brink: usize) -> Result<Vec<Outline>, String> {
    let (triangles, boundary) = triangulate(area, first_brink)?;
    let (mut rings, mut ring_of_face, is_cliff) = inner_triangles(&triangles, &boundary);
    merge(&triangles, &boundary, &mut rings, &mut ring_of_face);
    rings.retain(|ring| !ring.is_empty());
    if rings.is_empty() {
        return Err("encloses no ground: give it three corners that are not in line".into());
    }
    for (index, ring) in rings.iter().enumerate() {
        ring.iter().for_each(|&edge| ring_of_face[face(&triangles, edge)] = Some(index));
    }
    let side = |&edge: &HalfEdge| {
        let inner = ring_of_face[face(&triangles, edge.rev())];
        let across = inner.map_or(Beyond::Wall, Beyond::Cell);
        let outer =
            boundary.get(&key(edge)).filter(|it| it.parts_inside_from_outside || !it.is_brink);
        (segment(&triangles, edge), outer.map_or(across, |edge| edge.beyond))
    };
    let outline = |ring: &Vec<HalfEdge>| Outline {
        sides: ring.iter().map(side).collect(),
        is_cliff: is_cliff[face(&triangles, ring[0])],
    };
    Ok(rings.iter().map(outline).collect())
}

struct BoundaryEdge {
    beyond: Beyond,
    /// False where two rings, or two parts of one, run along each other.
    parts_inside_from_outside: bool,
    /// With a cliff on one side alone.
    is_brink: bool,
}

type Boundary = BTreeMap<usize, BoundaryEdge>;

fn key(edge: HalfEdge) -> usize {
    edge.as_undirected().index()
}

fn face(triangles: &Triangles, edge: HalfEdge) -> usize {
    triangles.directed_edge(edge).face().fix().index()
}

fn segment(triangles: &Triangles, edge: HalfEdge) -> Segment {
    let [from, to] = triangles.directed_edge(edge).positions().map(|p| DVec2::new(p.x, p.y));
    Segment { from, to }
}

fn triangulate(area: &Area, first_brink: usize) -> Result<(Triangles, Boundary), String> {
    let mut triangles = Triangles::new();
    let mut insert = |corner: DVec2| -> Result<FixedVertexHandle, String> {
        let point = spade::mitigate_underflow(Point2::new(corner.x, corner.y));
        let is_sound = corner.is_finite() && corner.abs().max_element() <= MAX_COORDINATE_M;
        let vertex = is_sound.then(|| triangles.insert(point).ok()).flatten();
        vertex.ok_or_else(|| format!("has a corner at {corner}: keep within {MAX_COORDINATE_M} m"))
    };
    let mut edges = Vec::new();
    for (index, edge) in area.edges().enumerate() {
        edges.push((
            insert(edge.segment.from)?,
            insert(edge.segment.to)?,
            edge,
            index >= first_brink,
        ));
    }
    let mut boundary = Boundary::new();
    for (from, to, edge, is_brink) in edges.into_iter().filter(|(from, to, ..)| from != to) {
        let parts = triangles.try_add_constraint(from, to);
        if parts.is_empty() {
            let Segment { from, to } = edge.segment;
            return Err(format!(
                "crosses itself on the edge from {from:.3} to {to:.3}: redraw it without crossings"
            ));
        }
        let beyond = edge.neighbour.map_or(Beyond::Wall, Beyond::Area);
        for part in parts {
            let unseen = BoundaryEdge { beyond, parts_inside_from_outside: false, is_brink: false };
            let edge = boundary.entry(key(part)).or_insert(unseen);
            edge.parts_inside_from_outside ^= true;
            edge.is_brink ^= is_brink;
        }
    }
    Ok((triangles, boundary))
}

/// The triangles that one reaches from outside by crossing the boundary an odd number of times.
/// Also says by face which are cliffs.
fn inner_triangles(
    triangles: &Triangles,
    boundary: &Boundary,
) -> (Vec<Vec<HalfEdge>>, Vec<Option<usize>>, Vec<bool>) {
    let (mut rings, mut ring_of_face) = (Vec::new(), vec![None; triangles.num_all_faces()]);
    let mut seen = vec![false; triangles.num_all_faces()];
    let mut is_cliff = seen.clone();
    let mut open: Vec<_> = triangles.convex_hull().map(|edge| (edge.rev(), false, false)).collect();
    while let Some((entry, was_inside, was_cliff)) = open.pop() {
        let face = entry.face().fix().index();
        if entry.face().is_outer() || std::mem::replace(&mut seen[face], true) {
            continue;
        }
        let crossed = boundary.get(&key(entry.fix()));
        let inside = was_inside ^ crossed.is_some_and(|edge| edge.parts_inside_from_outside);
        is_cliff[face] = was_cliff ^ crossed.is_some_and(|edge| edge.is_brink);
        if inside {
            ring_of_face[face] = Some(rings.len());
            rings.push(vec![entry.fix(), entry.next().fix(), entry.prev().fix()]);
        }
        open.extend([entry.next(), entry.prev()].map(|edge| (edge.rev(), inside, is_cliff[face])));
    }
    (rings, ring_of_face, is_cliff)
}

/// Removes long diagonals first, which leaves cells that meet across the narrows.
fn merge(
    triangles: &Triangles,
    boundary: &Boundary,
    rings: &mut [Vec<HalfEdge>],
    ring_of_face: &mut [Option<usize>],
) {
    let along = |edge| {
        let Segment { from, to } = segment(triangles, edge);
        to - from
    };
    let is_diagonal = |edge: &HalfEdge| *edge < edge.rev() && !boundary.contains_key(&key(*edge));
    let mut diagonals: Vec<_> = rings.iter().flatten().copied().filter(is_diagonal).collect();
    diagonals.sort_by(|&a, &b| along(b).length_squared().total_cmp(&along(a).length_squared()));
    for diagonal in diagonals {
        let [Some(kept), Some(emptied)] =
            [diagonal, diagonal.rev()].map(|edge| ring_of_face[face(triangles, edge)])
        else {
            continue;
        };
        let after = |ring: usize, edge: HalfEdge| {
            let rest = rings[ring].iter().cycle().skip_while(move |&&other| other != edge).skip(1);
            rest.take(rings[ring].len() - 1).copied()
        };
        let joined: Vec<_> = after(kept, diagonal).chain(after(emptied, diagonal.rev())).collect();
        let turns_left = |(&a, &b): (&HalfEdge, &HalfEdge)| {
            along(a).normalize().perp_dot(along(b).normalize()) >= -1e-9 && b != a.rev()
        };
        let is_convex = joined.iter().zip(joined.iter().cycle().skip(1)).all(turns_left);
        if kept != emptied && joined.len() <= MAX_SIDES && is_convex {
            joined.iter().for_each(|&edge| ring_of_face[face(triangles, edge)] = Some(kept));
            (rings[kept], rings[emptied]) = (joined, Vec::new());
        }
    }
}
