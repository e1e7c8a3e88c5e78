//! Shortest ways, searched backwards from their targets.
//!
//! Each open side is split into a few gates, and each gate keeps the best way on from its middle.
//! A way remembers its last corner and what can be seen from there, so its length is that of a taut
//! string and does not hang on the shape of the cells.

use super::{CellId, NavMesh, Side, SideId, Tolls};
use crate::Segment;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// For all the fields that a run keeps.
const MAX_BYTES: usize = 2_000_000_000;
const GATE_WIDTH_M: f64 = 8.0;
const MAX_GATES_PER_SIDE: u32 = 16;
/// A way that is not shorter by this much is not worth working out.
const LEAST_GAIN_M: f64 = 0.01;

/// Any point of a segment within a cell. The segment may be a single point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub cell: CellId,
    pub segment: Segment,
}

impl Target {
    pub fn point(cell: CellId, point: DVec2) -> Self {
        Self { cell, segment: Segment { from: point, to: point } }
    }
}

/// What remains of a way through a [`Field`], from one cell on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Way(u32);

/// The way from every cell to the nearest of some targets.
#[derive(Clone, Debug)]
pub struct Field {
    /// In order of cell.
    targets: Vec<Target>,
    /// The first ones are the targets themselves.
    legs: Vec<Leg>,
    /// The number of a leg, or 0 for none: the first leg is a target, and zeroed memory is cheap.
    best_of_gate: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    /// The side to leave the cell by, and the way from there; `None` in the target's cell.
    onward: Option<(SideId, Way)>,
    view: View,
    gate_middle: DVec2,
    /// What the tolls have added to the length.
    surcharge_m: f64,
    /// From the gate's middle.
    cost_m: f64,
}

/// What can be seen from a corner of the string, looking away from the target.
#[derive(Clone, Copy, Debug)]
struct View {
    apex: DVec2,
    apex_to_target_m: f64,
    left: DVec2,
    right: DVec2,
}

impl View {
    fn from(apex: DVec2, apex_to_target_m: f64) -> Self {
        Self { apex, apex_to_target_m, left: apex, right: apex }
    }

    fn leftness(&self, edge: DVec2, point: DVec2) -> f64 {
        (edge - self.apex).perp_dot(point - self.apex)
    }

    /// Moves on to a corner if that hides the point.
    fn reaching(self, point: DVec2) -> Self {
        let corner = if self.leftness(self.left, point) > 0.0 {
            self.left
        } else if self.leftness(self.right, point) < 0.0 {
            self.right
        } else {
            return self;
        };
        Self::from(corner, self.length_from(corner))
    }

    /// Looks through a side of the cell beyond it.
    fn through(self, side: &Side) -> Self {
        let Segment { from: left, to: right } = side.segment;
        Self {
            left: if self.leftness(self.left, left) <= 0.0 { left } else { self.left },
            right: if self.leftness(self.right, right) >= 0.0 { right } else { self.right },
            ..self
        }
    }

    fn length_from(&self, point: DVec2) -> f64 {
        self.apex_to_target_m + self.apex.distance(point)
    }
}

impl Field {
    pub fn new(mesh: &NavMesh, targets: Vec<Target>, tolls: &impl Tolls) -> Self {
        Self::search(mesh, targets, None, tolls)
    }

    /// A measure of the work that a field of this mesh takes.
    pub fn gate_count(mesh: &NavMesh) -> usize {
        mesh.first_gates[mesh.sides.len()] as usize
    }

    /// Roughly the memory that it takes.
    pub fn size_in_bytes(mesh: &NavMesh) -> usize {
        Self::gate_count(mesh) * size_of::<(Leg, u32)>()
    }

    /// How many fields of this mesh a run may keep.
    pub fn most(mesh: &NavMesh) -> usize {
        MAX_BYTES / Self::size_in_bytes(mesh).max(1)
    }

    /// Dijkstra's search; or A*, which ends early, if only the way from `start` is wanted.
    pub(super) fn search(
        mesh: &NavMesh,
        mut targets: Vec<Target>,
        start: Option<(CellId, DVec2)>,
        tolls: &impl Tolls,
    ) -> Self {
        targets.sort_by_key(|target| target.cell);
        let gates = Self::gate_count(mesh);
        let seed = |target: &Target| Leg {
            onward: None,
            view: View::from(target.segment.from, 0.0),
            gate_middle: target.segment.from,
            surcharge_m: 0.0,
            cost_m: 0.0,
        };
        let legs = targets.iter().map(seed).collect();
        let mut field = Self { targets, legs, best_of_gate: vec![0; gates] };
        // Costs are not negative, so their bits sort as they do.
        let mut open: BinaryHeap<_> =
            (0..field.legs.len() as u32).map(|way| Reverse((0_u64, way))).collect();
        let mut is_settled = vec![false; field.legs.len()];
        let mut best_total = f64::INFINITY;

        while let Some(Reverse((estimate, index))) = open.pop() {
            if f64::from_bits(estimate) >= best_total {
                break;
            }
            if std::mem::replace(&mut is_settled[index as usize], true) {
                continue;
            }
            let (way, cell) = (Way(index), field.cell_of(mesh, Way(index)));
            if let Some((_, point)) = start.filter(|start| start.0 == cell) {
                let toll_m = tolls.along(cell, field.first_line(way, point));
                best_total = best_total.min(field.cost_from(way, point) + toll_m);
            }
            let came_by = field.legs[index as usize].onward.map(|(side, _)| side);
            let sides = mesh.cell(cell).sides.clone().map(SideId);
            let entries = sides.filter(|&side| Some(side) != came_by);
            for entry in entries.filter_map(|side| mesh.side(side).twin) {
                for (gate, middle) in mesh.gates(entry) {
                    let known = field.best_of(gate);
                    let best_m =
                        known.map_or(f64::INFINITY, |way| field.legs[way.0 as usize].cost_m);
                    if known.is_some_and(|known| is_settled[known.0 as usize])
                        || field.cost_from(way, middle) + LEAST_GAIN_M > best_m
                    {
                        continue;
                    }
                    let leg = field.extend(mesh, way, entry, middle, tolls);
                    if leg.cost_m < best_m {
                        let Way(slot) = known.unwrap_or_else(|| {
                            field.legs.push(leg);
                            is_settled.push(false);
                            Way(field.legs.len() as u32 - 1)
                        });
                        (field.legs[slot as usize], field.best_of_gate[gate]) = (leg, slot);
                        let rest = start.map_or(0.0, |(_, point)| point.distance(middle));
                        open.push(Reverse(((leg.cost_m + rest).to_bits(), slot)));
                    }
                }
            }
        }
        field
    }

    /// The leg that joins `way` through the gate of `entry` with this middle.
    fn extend(
        &self,
        mesh: &NavMesh,
        way: Way,
        entry: SideId,
        middle: DVec2,
        tolls: &impl Tolls,
    ) -> Leg {
        let leg = &self.legs[way.0 as usize];
        let mut view = self.view_reaching(way, middle);
        if let Some((side, _)) = leg.onward {
            view = view.through(mesh.side(side)).reaching(middle);
        }
        let view = view.through(mesh.side(entry));
        let surcharge_m = leg.surcharge_m
            + tolls.along(self.cell_of(mesh, way), self.first_line(way, middle))
            + tolls.across(entry);
        let cost_m = view.length_from(middle) + surcharge_m;
        Leg { onward: Some((entry, way)), view, gate_middle: middle, surcharge_m, cost_m }
    }

    /// From a point of the way's cell to its gate or its target.
    fn first_line(&self, way: Way, from: DVec2) -> Segment {
        let on_target =
            self.targets.get(way.0 as usize).map(|target| target.segment.nearest_to(from));
        Segment { from, to: on_target.unwrap_or(self.legs[way.0 as usize].gate_middle) }
    }

    fn best_of(&self, gate: usize) -> Option<Way> {
        Some(Way(self.best_of_gate[gate])).filter(|way| way.0 != 0)
    }

    fn view_reaching(&self, way: Way, point: DVec2) -> View {
        match self.targets.get(way.0 as usize) {
            Some(target) => View::from(target.segment.nearest_to(point), 0.0),
            None => self.legs[way.0 as usize].view.reaching(point),
        }
    }

    fn cost_from(&self, way: Way, point: DVec2) -> f64 {
        self.view_reaching(way, point).length_from(point) + self.legs[way.0 as usize].surcharge_m
    }

    /// The cheapest way from a point of `cell`; `None` if no target can be reached. `reluctance`
    /// adds metres for setting off towards a point.
    pub fn way_from(
        &self,
        mesh: &NavMesh,
        (cell, point): (CellId, DVec2),
        tolls: &impl Tolls,
        reluctance: impl Fn(DVec2) -> f64,
    ) -> Option<Way> {
        let first = self.targets.partition_point(|target| target.cell < cell);
        let here = self.targets[first..].iter().take_while(|target| target.cell == cell);
        let direct = here.zip(first as u32..).map(|(_, index)| Way(index));
        let sides = &mesh.cell(cell).sides;
        let [start, end] = [sides.start, sides.end].map(|side| mesh.first_gates[side as usize]);
        let onward = (start as usize..end as usize).filter_map(|gate| self.best_of(gate));
        let price = |way| (self.cost_from(way, point), way);
        let mut priced: SmallVec<_, 32> = direct.chain(onward).map(price).collect();
        // Tolls are dear to work out, and only matter for ways that could still be the cheapest.
        let mut best = (f64::INFINITY, None);
        while let Some(index) =
            (0..priced.len()).min_by(|&a, &b| priced[a].0.total_cmp(&priced[b].0))
            && priced[index].0 < best.0
        {
            let (cost_m, way) = priced.remove(index);
            // Whoever has strayed onto a cliff is a step from its edge, but maybe far from a gate's middle.
            let line = match mesh.is_cliff(cell) {
                true => Segment { from: point, to: self.next_line(mesh, way).nearest_to(point) },
                false => self.first_line(way, point),
            };
            let extra_m = tolls.along(cell, line) + reluctance(self.view_reaching(way, point).apex);
            if cost_m + extra_m < best.0 {
                best = (cost_m + extra_m, Some(way));
            }
        }
        best.1
    }

    /// The cell in which the way starts.
    pub fn cell_of(&self, mesh: &NavMesh, way: Way) -> CellId {
        match self.legs[way.0 as usize].onward {
            Some((side, _)) => mesh.side(side).cell,
            None => self.targets[way.0 as usize].cell,
        }
    }

    /// Each side that the way crosses, and what remains of the way after it.
    pub fn crossings(&self, way: Way) -> impl Iterator<Item = (SideId, Way)> + Clone {
        let onward = |way: Way| self.legs[way.0 as usize].onward;
        std::iter::successors(onward(way), move |&(_, rest)| onward(rest))
    }

    /// The side that the way crosses next, or else its target.
    pub fn next_line(&self, mesh: &NavMesh, way: Way) -> Segment {
        match self.legs[way.0 as usize].onward {
            Some((side, _)) => mesh.side(side).segment,
            None => self.targets[way.0 as usize].segment,
        }
    }
}

impl NavMesh {
    pub(super) fn number_gates(&mut self) {
        let gates = |side: &Side| {
            let whole_widths = (side.segment.length() / GATE_WIDTH_M) as u32;
            (whole_widths + 1).min(MAX_GATES_PER_SIDE)
        };
        let ends = self.sides.iter().scan(0, |total, side| {
            *total += side.twin.map_or(0, |_| gates(side));
            Some(*total)
        });
        self.first_gates = [0].into_iter().chain(ends).collect();
    }

    /// The number and the middle of each gate of a side.
    fn gates(&self, side: SideId) -> impl Iterator<Item = (usize, DVec2)> {
        let (first, end) = (
            self.first_gates[side.0 as usize] as usize,
            self.first_gates[side.0 as usize + 1] as usize,
        );
        let Segment { from, to } = self.side(side).segment;
        let share = move |gate: usize| ((gate - first) as f64 + 0.5) / (end - first) as f64;
        (first..end).map(move |gate| (gate, from.lerp(to, share(gate))))
    }
}
