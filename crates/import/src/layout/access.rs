//! Chooses the doors and paths that join every building to the streets.
//!
//! The network grows by the cheapest way to whatever it still lacks, and later paths branch off
//! earlier ones: the Steiner tree heuristic of Takahashi and Matsuyama (1980).

use super::blocks::Block;
use super::doors::Door;
use super::roadmap::{LONGEST_PATH_M, NO_ENTRANCE_M, Node, Roadmap};
use super::shapes::length_m;
use crate::Report;
use glam::DVec2;
use rescuesim_geometry::AreaKind;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// An island of this share of the largest is a network in its own right, and no stray.
pub const MAJOR_SHARE: f64 = 0.25;
/// The longest path to an island that leads to no building.
const FARTHEST_STRAY_M: f64 = 250.0;

#[derive(Default)]
pub struct Access {
    pub doors: Vec<Door>,
    /// Their middle lines.
    pub paths: Vec<Vec<DVec2>>,
}

struct Growth<'a> {
    roadmap: &'a Roadmap,
    /// By node: the cost from the network, the node before it on that way, and if it is part of it.
    costs_m: Vec<f32>,
    before: Vec<usize>,
    is_joined: Vec<bool>,
    /// The bits of a cost sort as it does.
    open: BinaryHeap<Reverse<(u32, usize)>>,
    /// The nodes whose doors are used.
    fronts: BTreeSet<usize>,
    access: Access,
}

pub fn plan(roadmap: &Roadmap, blocks: &[Block], report: &mut Report) -> Access {
    let mut growth = Growth::new(roadmap);
    let nodes = || roadmap.nodes.iter().enumerate();
    let island = |(index, node): (usize, &Node)| match *node {
        Node::Island { size_m2 } => Some((size_m2, index)),
        _ => None,
    };
    let mut islands: Vec<_> = nodes().filter_map(island).collect();
    islands.sort_by(|a, b| b.0.total_cmp(&a.0));
    let majors = islands.partition_point(|island| island.0 >= MAJOR_SHARE * islands[0].0);
    islands[..majors].iter().for_each(|island| growth.reach(island.1));
    growth.spread();

    // What lies too far from those starts a network of its own.
    for &(_, island) in &islands[majors..] {
        if f64::from(growth.costs_m[island]) > FARTHEST_STRAY_M {
            growth.reach(island);
            growth.spread();
        }
    }
    for (index, node) in nodes() {
        if let Node::Front(Door { wall, .. }) = node
            && blocks[wall.block].area.kind == AreaKind::Building
            && !growth.is_joined[wall.block]
        {
            growth.reach(index);
            growth.spread();
        }
    }
    growth.finish(report)
}

impl<'a> Growth<'a> {
    fn new(roadmap: &'a Roadmap) -> Self {
        let count = roadmap.nodes.len();
        Self {
            roadmap,
            costs_m: vec![f32::INFINITY; count],
            before: vec![0; count],
            is_joined: vec![false; count],
            open: BinaryHeap::new(),
            fronts: BTreeSet::new(),
            access: Access::default(),
        }
    }

    /// Makes a node part of the network.
    fn reach(&mut self, node: usize) {
        (self.is_joined[node], self.costs_m[node]) = (true, 0.0);
        self.open.push(Reverse((0, node)));
        if matches!(self.roadmap.nodes[node], Node::Front(door) if door.is_entrance) {
            self.fronts.insert(node);
        }
    }

    /// The most that it is worth to join a node for its own sake.
    fn worth_m(&self, node: usize) -> f64 {
        match self.roadmap.nodes[node] {
            Node::Block => LONGEST_PATH_M,
            Node::Island { size_m2 } => (2.0 * size_m2.sqrt()).min(FARTHEST_STRAY_M),
            Node::Front(door) if door.is_entrance => NO_ENTRANCE_M,
            _ => -1.0,
        }
    }

    fn spread(&mut self) {
        while let Some(Reverse((bits, node))) = self.open.pop() {
            let cost_m = f32::from_bits(bits);
            if cost_m > self.costs_m[node] {
                continue;
            }
            if !self.is_joined[node] && f64::from(cost_m) <= self.worth_m(node) {
                self.join(node);
                continue;
            }
            for &(next, step_m) in &self.roadmap.links[node] {
                let (next, cost_m) = (next as usize, cost_m + step_m);
                if cost_m < self.costs_m[next] && f64::from(cost_m) <= LONGEST_PATH_M {
                    (self.costs_m[next], self.before[next]) = (cost_m, node);
                    self.open.push(Reverse((cost_m.to_bits(), next)));
                }
            }
        }
    }

    /// Builds the way from the network to a node.
    fn join(&mut self, mut node: usize) {
        let mut way = vec![node];
        while !self.is_joined[node] {
            self.reach(node);
            node = self.before[node];
            way.push(node);
        }
        let nodes = &self.roadmap.nodes;
        for &[one, other] in way.array_windows() {
            let pair = [one.min(other), one.max(other)];
            match pair.map(|node| nodes[node]) {
                [Node::Block, Node::Block] => {
                    self.access.doors.push(self.roadmap.inner_doors[&pair])
                }
                [Node::Block, _] => _ = self.fronts.insert(pair[1]),
                _ => {}
            }
        }
        for run in way.split(|&node| nodes[node].point().is_none()).filter(|run| run.len() > 1) {
            self.access.paths.push(run.iter().filter_map(|&node| nodes[node].point()).collect());
        }
    }

    fn finish(mut self, report: &mut Report) -> Access {
        let inner = self.access.doors.len();
        for &front in &self.fronts {
            if let Node::Front(door) = self.roadmap.nodes[front] {
                self.access.doors.push(door);
            }
        }
        let Access { doors, paths } = &self.access;
        let entrances = doors.iter().filter(|door| door.is_entrance).count();
        let paths_m = paths.iter().fold(0.0, |sum_m, path| sum_m + length_m(path));
        if !doors.is_empty() {
            report.find(format_args!(
                "doors: {}, of which {entrances} at mapped entrances and {inner} between buildings; \
                 access paths: {paths_m:.0} m",
                doors.len()
            ));
        }
        self.access
    }
}
