//! Every link that access paths may use: between the shores of islands, the fronts of doors and
//! the corners of buildings and waters, and through buildings.

use super::PASSAGE_M;
use super::blocks::Block;
use super::doors::{self, Door, STAND_OFF_M, Walls};
use super::islands::Islands;
use super::lines::Lines;
use super::shapes::{Strip, around, bends};
use glam::DVec2;
use rayon::prelude::*;
use rescuesim_geometry::{AreaKind, Polygon, Segment};
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};
use std::collections::BTreeMap;

pub const LONGEST_PATH_M: f64 = 600.0;
/// What going through a building counts for, beside a metre of new path.
const THROUGH_M: f64 = 100.0;
/// What a door counts for that is not at one of its building's entrances.
pub const NO_ENTRANCE_M: f64 = 40.0;
const SHORE_SPACING_M: f64 = 10.0;

#[derive(Clone, Copy)]
pub enum Node {
    /// It has the index of its block.
    Block,
    Island {
        size_m2: f64,
    },
    /// With the node of its island.
    Shore(DVec2, usize),
    Front(Door),
    Corner(DVec2),
}

impl Node {
    pub fn point(&self) -> Option<DVec2> {
        match *self {
            Self::Shore(point, _) | Self::Corner(point) => Some(point),
            Self::Front(door) => Some(doors::front(door.opening)),
            Self::Block | Self::Island { .. } => None,
        }
    }
}

#[derive(Default)]
pub struct Roadmap {
    pub nodes: Vec<Node>,
    /// By node: where its links lead, and their costs in metres.
    pub links: Vec<Vec<(u32, f32)>>,
    /// By their two blocks, ascending.
    pub inner_doors: BTreeMap<[usize; 2], Door>,
}

impl Roadmap {
    pub fn new(blocks: &[Block], waters: &[Polygon], islands: &Islands, walls: &Walls) -> Self {
        let mut roadmap = Self::default();
        blocks.iter().for_each(|_| _ = roadmap.add(Node::Block));
        islands.sizes_m2.iter().for_each(|&size_m2| _ = roadmap.add(Node::Island { size_m2 }));
        let shores = || islands.shores.iter().map(|&(line, island)| (line, blocks.len() + island));
        for (line, island) in shores() {
            let count = (line.length() / SHORE_SPACING_M).ceil();
            let points = (0..count as usize).map(|k| line.from.lerp(line.to, k as f64 / count));
            points.for_each(|point| _ = roadmap.add_shore(point, island));
        }
        let mut pairs = roadmap.add_blocks(blocks, walls);
        for ring in waters.iter().flat_map(|water| &water.rings) {
            pairs.extend(roadmap.add_circuit(bends(ring).flat_map(|bend| turns(bend, walls))));
        }
        pairs.extend(roadmap.near_pairs());
        pairs.extend(roadmap.add_nearest_shores(&Lines::new(shores())));
        roadmap.link_free(pairs, walls);
        roadmap
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.links.push(Vec::new());
        self.nodes.len() - 1
    }

    fn link(&mut self, [from, to]: [usize; 2], there_m: f64, back_m: f64) {
        self.links[from].push((to as u32, there_m as f32));
        self.links[to].push((from as u32, back_m as f32));
    }

    fn add_shore(&mut self, point: DVec2, island: usize) -> usize {
        let node = self.add(Node::Shore(point, island));
        self.link([node, island], 0.0, 0.0);
        node
    }

    /// Returns the pairs of them that follow each other.
    fn add_circuit(&mut self, nodes: impl Iterator<Item = Node>) -> Vec<[usize; 2]> {
        let added: Vec<_> = nodes.map(|node| self.add(node)).collect();
        added.iter().zip(added.iter().cycle().skip(1)).map(|(&one, &next)| [one, next]).collect()
    }

    /// Returns the pairs of nodes that follow each other round a block.
    fn add_blocks(&mut self, blocks: &[Block], walls: &Walls) -> Vec<[usize; 2]> {
        let survey =
            |(index, block)| (circuit(index, block, walls), doors::inner(index, blocks, walls));
        let surveys: Vec<_> = blocks.par_iter().enumerate().map(survey).collect();
        let mut pairs = Vec::new();
        for (block, (circuit, inner)) in surveys.into_iter().enumerate() {
            let is_entrance = |node: &Node| matches!(node, Node::Front(door) if door.is_entrance);
            let detour_m = if circuit.iter().any(is_entrance) { NO_ENTRANCE_M } else { 0.0 };
            let is_plan = blocks[block].area.kind != AreaKind::Building;
            let first = self.nodes.len();
            pairs.extend(self.add_circuit(circuit.iter().copied()));
            for (index, node) in circuit.into_iter().enumerate() {
                if let Node::Front(_) = node {
                    let door_m = if is_entrance(&node) { 0.0 } else { detour_m };
                    let back_m = if is_plan { f64::INFINITY } else { door_m + THROUGH_M };
                    self.link([first + index, block], door_m, back_m);
                }
            }
            for door in inner {
                let pair = [block, door.beyond.map_or(block, |wall| wall.block)];
                self.link(pair, THROUGH_M, THROUGH_M);
                self.inner_doors.insert(pair, door);
            }
        }
        pairs
    }

    /// Neighbours in the Delaunay triangulation, unless they are on one island.
    fn near_pairs(&self) -> Vec<[usize; 2]> {
        struct Vertex(DVec2, usize);
        impl HasPosition for Vertex {
            type Scalar = f64;
            fn position(&self) -> Point2<f64> {
                spade::mitigate_underflow(Point2::new(self.0.x, self.0.y))
            }
        }
        let vertex = |(index, node): (usize, &Node)| Some(Vertex(node.point()?, index));
        let vertices = self.nodes.iter().enumerate().filter_map(vertex).collect();
        let triangles = DelaunayTriangulation::<Vertex>::bulk_load(vertices).unwrap_or_default();
        let pairs = triangles.undirected_edges().map(|edge| edge.vertices().map(|it| it.data().1));
        let is_needed = |pair: &[usize; 2]| match pair.map(|node| self.nodes[node]) {
            [Node::Shore(_, one), Node::Shore(_, other)] => one != other,
            _ => true,
        };
        pairs.filter(is_needed).collect()
    }

    /// So that a path from a door meets its street at a right angle.
    fn add_nearest_shores(&mut self, shores: &Lines<usize>) -> Vec<[usize; 2]> {
        let nearest = |(index, node): (usize, &Node)| {
            let point = node.point().filter(|_| matches!(node, Node::Front(_)))?;
            let (line, island) = shores.nearest(point)?;
            Some((index, line.nearest_to(point), island))
        };
        let found: Vec<_> = self.nodes.par_iter().enumerate().filter_map(nearest).collect();
        found.into_iter().map(|(front, at, island)| [front, self.add_shore(at, island)]).collect()
    }

    fn link_free(&mut self, pairs: Vec<[usize; 2]>, walls: &Walls) {
        let free = |pair: [usize; 2]| {
            let [from, to] = pair.map(|node| self.nodes[node].point());
            let axis = Segment { from: from?, to: to? };
            let is_free = axis.length() < LONGEST_PATH_M
                && walls.meeting(Strip { axis, width_m: PASSAGE_M }).next().is_none();
            is_free.then_some((pair, axis.length()))
        };
        let links: Vec<_> = pairs.into_par_iter().filter_map(free).collect();
        links.into_iter().for_each(|(pair, length_m)| self.link(pair, length_m, length_m));
    }
}

/// The places beside a block where a path may turn or end, in order round it.
fn circuit(index: usize, block: &Block, walls: &Walls) -> Vec<Node> {
    let mut doors = doors::outer(index, block, walls);
    let corners: Vec<_> = block.area.shape.rings.iter().flat_map(|ring| bends(ring)).collect();
    let along_m = |door: &Door| door.opening.from.distance(corners[door.wall.edge][1]);
    doors.sort_by_key(|door| (door.wall, along_m(door).to_bits()));
    let (mut doors, mut nodes) = (doors.into_iter().peekable(), Vec::new());
    for (edge, &bend) in corners.iter().enumerate() {
        nodes.extend(turns(bend, walls));
        let own = std::iter::from_fn(|| doors.next_if(|door| door.wall.edge == edge));
        nodes.extend(own.map(Node::Front));
    }
    nodes
}

/// Where a path along the walls turns at a corner.
fn turns([before, corner, after]: [DVec2; 3], walls: &Walls) -> impl Iterator<Item = Node> {
    let [arriving, leaving] = [corner - before, after - corner].map(DVec2::normalize_or_zero);
    let (outwards, cosine) = (-(arriving + leaving).perp(), arriving.dot(leaving));
    let offsets = match cosine > -0.2 {
        true => vec![outwards / (1.0 + cosine)],
        false => vec![arriving - arriving.perp(), -leaving - leaving.perp()],
    };
    let has_room = |&point: &DVec2| {
        let mut near = walls.near(around(point, PASSAGE_M / 2.0));
        near.all(|(wall, _)| wall.distance_to(point) >= PASSAGE_M / 2.0)
    };
    let points = offsets.into_iter().map(move |offset| corner + offset * STAND_OFF_M);
    points.filter(has_room).map(Node::Corner)
}
