//! Triangulates the ground of a level, so that short cuts cross its streets and its narrows.

use super::levels::Node;
use super::lines::Lines;
use super::shapes::{area_m2, around, bends, middle};
use glam::DVec2;
use rayon::prelude::*;
use rescuesim_geometry::overlay::on_grid;
use rescuesim_geometry::{Bounds, Polygon, Segment};
use spade::handles::FixedDirectedEdgeHandle;
use spade::{ConstrainedDelaunayTriangulation, FloatTriangulation, Point2, Triangulation};
use std::collections::BTreeSet;

/// A narrower gap is closed with a kerb, as the league's agents would stick in it.
const NARROWEST_M: f64 = 1.05;
const CRACK_M: f64 = 0.002;
/// Between the corners that are added to a long edge.
const EDGE_SPACING_M: f64 = 10.0;
/// Between those that are added in the open, unless that would make more than the most.
const LATTICE_M: f64 = 25.0;
const MOST_LATTICE_POINTS: f64 = 10_000.0;

pub type HalfEdge = FixedDirectedEdgeHandle;

pub struct Triangles {
    mesh: ConstrainedDelaunayTriangulation<Point2<f64>>,
    /// By face.
    is_inside: Vec<bool>,
}

impl Triangles {
    /// The `ground` is to the left of its edges. An edge between two `jambs` stays whole.
    pub fn new(ground: &[Polygon], jambs: &BTreeSet<Node>) -> Self {
        let (corners, edges) = outline(ground, jambs);
        let vertices = corners.iter().map(|&corner| vertex(corner)).collect();
        let mesh = ConstrainedDelaunayTriangulation::try_bulk_load_cdt(vertices, edges, |_| {});
        let mut triangles = Self { mesh: mesh.unwrap_or_default(), is_inside: Vec::new() };
        triangles.find_inside();
        triangles.add_lattice(ground);
        triangles.find_inside();
        triangles.close_cracks();
        triangles
    }

    /// The triangles of the ground, each anticlockwise.
    pub fn inside(&self) -> impl Iterator<Item = [HalfEdge; 3]> {
        let faces = self.mesh.inner_faces().filter(|face| self.is_inside[face.index()]);
        faces.map(|face| face.adjacent_edges().map(|edge| edge.fix()))
    }

    pub fn half_edge_count(&self) -> usize {
        self.mesh.num_directed_edges()
    }

    pub fn segment(&self, edge: HalfEdge) -> Segment {
        let [from, to] = self.mesh.directed_edge(edge).positions().map(|it| DVec2::new(it.x, it.y));
        Segment { from, to }
    }

    /// The number of the corner that it starts at.
    pub fn start(&self, edge: HalfEdge) -> usize {
        self.mesh.directed_edge(edge).from().index()
    }

    /// Whether people can cross this side of a triangle into the next.
    pub fn is_open(&self, edge: HalfEdge) -> bool {
        !self.mesh.is_constraint_edge(edge.as_undirected())
            && self.is_inside[self.mesh.directed_edge(edge.rev()).face().index()]
            && self.segment(edge).length() >= NARROWEST_M
    }

    /// Each crossing of the outline leads in or out.
    fn find_inside(&mut self) {
        let mut sides = vec![None; self.mesh.num_all_faces()];
        let mut open: Vec<_> = self.mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
        while let Some((entry, was_inside)) = open.pop() {
            if !entry.face().is_outer() && sides[entry.face().index()].is_none() {
                let is_inside = was_inside != entry.is_constraint_edge();
                sides[entry.face().index()] = Some(is_inside);
                open.extend([entry.next(), entry.prev()].map(|edge| (edge.rev(), is_inside)));
            }
        }
        self.is_inside = sides.into_iter().map(|side| side == Some(true)).collect();
    }

    /// Where a corner all but touches an edge, rounding could put it beyond that edge.
    fn close_cracks(&mut self) {
        for edge in self.mesh.directed_edges().filter(|edge| edge.is_constraint_edge()) {
            let (wall, apex) = (self.segment(edge.fix()), self.segment(edge.next().fix()).to);
            let along = wall.to - wall.from;
            let is_abreast = (0.0..along.length_squared()).contains(&along.dot(apex - wall.from));
            let is_crack = is_abreast && wall.distance_to(apex) < CRACK_M;
            self.is_inside[edge.face().index()] &= !is_crack;
        }
    }

    fn add_lattice(&mut self, ground: &[Polygon]) {
        let spacing_m = (area_m2(ground) / MOST_LATTICE_POINTS).sqrt().max(LATTICE_M);
        let bounds = Bounds::around(ground.iter().flat_map(|shape| &shape.rings[0]).copied());
        let [first, last] = [bounds.min, bounds.max].map(|end| (end / spacing_m).as_ivec2());
        let is_in_the_open = |&point: &Point2<f64>| {
            let face = match self.mesh.locate(point) {
                spade::PositionInTriangulation::OnFace(face) => face.index(),
                spade::PositionInTriangulation::OnEdge(it) => {
                    self.mesh.directed_edge(it).face().index()
                }
                _ => return false,
            };
            let near = || self.mesh.get_edges_in_circle(point, spacing_m * spacing_m / 9.0);
            self.is_inside[face] && !near().any(|edge| edge.is_constraint_edge())
        };
        let row = |y| (first.x..=last.x).map(move |x| glam::ivec2(x, y).as_dvec2() * spacing_m);
        let lattice = (first.y..=last.y).flat_map(row).map(vertex);
        for point in Vec::from_iter(lattice.filter(is_in_the_open)) {
            _ = self.mesh.insert(point);
        }
    }
}

fn vertex(point: DVec2) -> Point2<f64> {
    spade::mitigate_underflow(Point2::new(point.x, point.y))
}

/// The corners, with those that are added, and the pairs of them that are edges.
fn outline(ground: &[Polygon], jambs: &BTreeSet<Node>) -> (Vec<DVec2>, Vec<[usize; 2]>) {
    let rings = || ground.iter().flat_map(|shape| &shape.rings);
    let mut feet = narrows(ground).into_iter().peekable();
    let (mut corners, mut edges, mut edge) = (Vec::new(), Vec::new(), 0);
    for ring in rings() {
        let first = corners.len();
        for [_, from, to] in bends(ring) {
            let own = std::iter::from_fn(|| feet.next_if(|foot| foot.0 == edge));
            let cuts_m = cuts_m(Segment { from, to }, own.map(|foot| foot.1).collect());
            let is_door = [from, to].iter().all(|&end| jambs.contains(&on_grid(end)));
            corners.push(from);
            corners.extend(cuts_m.iter().filter(|_| !is_door).map(|&it| from.move_towards(to, it)));
            edge += 1;
        }
        edges.extend((first + 1..corners.len()).map(|index| [index - 1, index]));
        edges.push([corners.len() - 1, first]);
    }
    (corners, edges)
}

/// Where jutting corners come too near to an edge: its index and the distance along it, in order.
fn narrows(ground: &[Polygon]) -> Vec<(usize, f64)> {
    let lines = Lines::new(ground.iter().flat_map(Polygon::edges).zip(0..));
    let corners: Vec<_> = ground.iter().flat_map(|it| &it.rings).flat_map(|it| bends(it)).collect();
    let feet = |&[before, corner, after]: &[DVec2; 3]| {
        let juts_out = (corner - before).perp_dot(after - corner) < 0.0;
        let near = juts_out.then(|| lines.near(around(corner, NARROWEST_M))).into_iter().flatten();
        near.filter_map(move |(edge, index): (Segment, usize)| {
            let depth_m = (edge.to - edge.from).normalize().perp_dot(corner - edge.from);
            let foot = edge.nearest_to(corner);
            let is_near = depth_m > CRACK_M / 2.0 && foot.distance(corner) < NARROWEST_M;
            is_near.then(|| (index, foot.distance(edge.from)))
        })
    };
    let mut feet: Vec<_> = corners.par_iter().flat_map_iter(feet).collect();
    feet.sort_by_key(|&(index, at_m)| (index, at_m.to_bits()));
    feet
}

/// The distances along an edge at which it gets a corner.
fn cuts_m(edge: Segment, mut cuts_m: Vec<f64>) -> Vec<f64> {
    const APART_M: f64 = 0.02;
    let length_m = edge.length();
    cuts_m.retain(|at_m| (APART_M..length_m - APART_M).contains(at_m));
    // Both sides of a street count from the same point, so that their corners face each other.
    let anchor = (middle(edge) / 256.0).round() * 256.0;
    let first_m = (anchor - edge.from).dot(edge.to - edge.from) / length_m;
    let regular = (0..).map(|k| first_m.rem_euclid(EDGE_SPACING_M) + f64::from(k) * EDGE_SPACING_M);
    let margin_m = 2.0 * NARROWEST_M;
    let regular = regular.take_while(|&at_m| at_m < length_m - margin_m);
    cuts_m.extend(regular.filter(|&at_m| at_m > margin_m && length_m > EDGE_SPACING_M));
    cuts_m.sort_by(f64::total_cmp);
    cuts_m.dedup_by(|next, last| *next - *last < APART_M);
    cuts_m
}
