//! Closes the gaps that nobody can pass, so that no way leads through one.
//!
//! Every narrowest place lies between a jutting corner and a wall. A new wall from that corner cuts
//! its cell in two. If it ends on an open side, its tip is a jutting corner in turn.

use super::{Cell, CellId, NavMesh, Side, SideId};
use crate::Segment;
use glam::DVec2;

/// The depth of a chest, and a little more.
pub const LEAST_GAP_M: f64 = 0.25;
/// A new wall ends on a corner that is this near.
const SNAP_M: f64 = 0.002;
/// A dead end with a shorter rim is a notch in a wall, and no passage.
const NOTCH_RIM_M: f64 = 1.0;

impl NavMesh {
    pub(super) fn seal_gaps(&mut self, may_pinch: &[bool]) {
        // Changed cells get new sides at the end, which are looked at in turn.
        let (mut index, most_sides) = (0, 64 * self.sides.len());
        while index < self.sides.len().min(most_sides) {
            let (id, side) = (SideId(index as u32), self.sides[index]);
            let may_pinch = side.twin.is_none() && may_pinch.get(index) != Some(&false);
            // The nearest wall may only be that of a notch, so the next is tried until the cell changes.
            let (corner, mut tried_m) = (side.segment.from, 0.0);
            while may_pinch
                && self.cell(side.cell).sides.contains(&id.0)
                && let Some(wall) = self.wall_facing(id, tried_m, LEAST_GAP_M - SNAP_M / 2.0)
                && self.juts_out(id)
            {
                let to = wall.nearest_to(corner);
                self.wall_off(id, Segment { from: corner, to });
                tried_m = to.distance(corner) + 1e-9;
            }
            index += 1;
        }
    }

    /// As far as the first cell goes. The gap starts where `corner` does.
    fn wall_off(&mut self, corner: SideId, gap: Segment) {
        let across = (gap.to - gap.from).normalize();
        let leads_in = |&side: &SideId| {
            let [out, back] = self.wedge(side).map(DVec2::normalize);
            out.perp_dot(across) > -1e-9 && across.perp_dot(back) > -1e-9
        };
        let Some(first) = self.fan(corner).find(leads_in) else { return };
        let count = self.sides_of(self.side(first).cell).len();
        let mut ring: Vec<Side> =
            (0..count).map(|k| *self.side(self.side_after(first, k as i32))).collect();
        // A gap along the ring crosses no side, and may end between two that are in line.
        let at_a_corner = || {
            let mut corners = ring.iter().map(|side| side.segment.from).enumerate();
            corners.find(|(_, corner)| corner.distance(gap.to) < SNAP_M)
        };
        let hit = first_hit(&ring, gap.from, gap.to + across * SNAP_M).or_else(at_a_corner);
        let Some((hit, point)) = hit else { return };

        let Segment { from, to } = ring[hit].segment;
        let (end, splits) = match (from.distance(point) < SNAP_M, to.distance(point) < SNAP_M) {
            (true, _) => (hit, false),
            (_, true) => (hit + 1, false),
            _ => (hit + 1, true),
        };
        if splits {
            ring.insert(hit + 1, ring[hit]);
            (ring[hit].segment.to, ring[hit + 1].segment.from) = (point, point);
        }
        if end == 0 || end == ring.len() || is_notch(&ring[..end]) || is_notch(&ring[end..]) {
            return;
        }
        if let Some(twin) = ring[hit].twin.filter(|_| splits) {
            let [second, first] = self.split_side(twin, point);
            (ring[hit].twin, ring[hit + 1].twin) = (Some(first), Some(second));
        }
        self.cut_cell(ring, end);
        if self.sealed_gaps.last().is_none_or(|last| last.to.distance(gap.to) > LEAST_GAP_M) {
            self.sealed_gaps.push(gap);
        }
    }

    /// Puts a wall from the start of the cell's `ring` to the start of its side `end`.
    fn cut_cell(&mut self, mut ring: Vec<Side>, end: usize) {
        let (cell, chord) =
            (ring[0].cell, Segment { from: ring[0].segment.from, to: ring[end].segment.from });
        let is_flat =
            |part: &[Side]| part.iter().all(|s| chord.distance_to(s.segment.from) < SNAP_M);
        let flat = [0..end, end..ring.len()].into_iter().find(|part| is_flat(&ring[part.clone()]));
        if let Some(part) = flat {
            let twins: Vec<_> = ring[part].iter_mut().filter_map(|side| side.twin.take()).collect();
            twins.iter().for_each(|twin| self.sides[twin.0 as usize].twin = None);
            let others: Vec<_> = twins.iter().map(|&twin| self.side(twin).cell).collect();
            self.set_sides(cell, ring);
            others
                .into_iter()
                .for_each(|other| self.set_sides(other, self.sides_of(other).to_vec()));
            return;
        }
        let wall = |segment| Side { segment, cell, twin: None };
        let (mut rest, offcut) = (ring.split_off(end), CellId(self.cells.len() as u32));
        ring.push(wall(chord.reversed()));
        rest.push(wall(chord));
        self.cells.push(Cell { sides: 0..0, ..*self.cell(cell) });
        self.cells[cell.0 as usize].offcut = Some(offcut);
        self.set_sides(cell, ring);
        self.set_sides(offcut, rest);
    }

    /// Returns the two parts, whose twins are for the caller to set.
    fn split_side(&mut self, side: SideId, point: DVec2) -> [SideId; 2] {
        let cell = self.side(side).cell;
        let index = (side.0 - self.cell(cell).sides.start) as usize;
        let mut ring = self.sides_of(cell).to_vec();
        ring[index].twin = None;
        ring.insert(index + 1, ring[index]);
        (ring[index].segment.to, ring[index + 1].segment.from) = (point, point);
        self.set_sides(cell, ring);
        [0, 1].map(|part| SideId(self.cell(cell).sides.start + (index + part) as u32))
    }

    /// Gives a cell new sides at the end of the list, and points their twins at them.
    fn set_sides(&mut self, cell: CellId, ring: Vec<Side>) {
        let start = self.sides.len() as u32;
        for side in ring {
            if let Some(twin) = side.twin {
                self.sides[twin.0 as usize].twin = Some(SideId(self.sides.len() as u32));
            }
            self.sides.push(Side { cell, ..side });
        }
        let old = std::mem::replace(
            &mut self.cells[cell.0 as usize].sides,
            start..self.sides.len() as u32,
        );
        old.for_each(|side| self.sides[side as usize].twin = None);
    }
}

/// The index of the side through which a line from a corner of the ring leaves it, and where.
fn first_hit(ring: &[Side], from: DVec2, to: DVec2) -> Option<(usize, DVec2)> {
    let misses = ring.iter().enumerate().filter_map(|(index, side)| {
        let [before, after] = [from, to].map(|point| side.depth_of(point) / side.segment.length());
        let on_line = from.lerp(to, before / (before - after));
        (before > 1e-7 && after < 0.0).then(|| (side.segment.distance_to(on_line), index, on_line))
    });
    let (_, index, point) = misses.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((index, ring[index].segment.nearest_to(point)))
}

fn is_notch(part: &[Side]) -> bool {
    part.iter().all(|side| side.twin.is_none())
        && part.iter().map(|side| side.segment.length()).sum::<f64>() < NOTCH_RIM_M
}
