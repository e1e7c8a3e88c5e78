//! The walls near a point, and straight walks that stop at them.

use super::{CellId, NavMesh, Side, SideId};
use crate::Segment;
use glam::DVec2;
use smallvec::SmallVec;
use std::f64::consts::PI;

/// More room than this beside a corner makes no difference to anybody.
const MAX_ROOM_M: f64 = 20.0;
/// What counts as the room beside a cliff's corner, whose outline has a margin already.
const BRINK_ROOM_M: f64 = 3.0;
/// A wall that bends by less is straight, rad.
const LEAST_BEND: f64 = 0.01;
/// A wall that is nearer to a corner is part of it.
const OWN_WALL_M: f64 = 1e-4;
/// A wall that ends this near to its nearest point is a post, if there is ground past its end.
const POST_M: f64 = 1.0;
pub(super) const MAX_CELLS_AT_A_CORNER: usize = 256;
/// A point that is nearer to a side's line lies on it.
const ON_LINE_M: f64 = 1e-6;
/// Sealing can leave a cell a hair short of convex, so that a tiny side's line runs through it. A
/// step that crosses such a line further than this from the side has not left the cell.
const WIDEST_MISS_M: f64 = 0.05;
/// Of a depth. Without it, a point on an open side could be outside both cells.
const ROUNDING: f64 = 1e-10;

/// The free width beside a corner that juts out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub width_m: f64,
    /// Whether another corner may need half of it.
    pub is_shared: bool,
}

/// Where a straight walk ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    pub cell: CellId,
    pub point: DVec2,
    /// The wall that cut it short, with the walker to its left.
    pub wall: Option<Segment>,
}

impl NavMesh {
    /// The distance to the nearest wall or kerb, in this cell or beyond, but at most `max_m`.
    pub fn wall_clearance(&self, cell: CellId, point: DVec2, max_m: f64) -> f64 {
        self.visit_walls(cell, point, max_m, |_, distance_m| distance_m)
    }

    /// Calls `visit` with each wall within `reach_m` that faces the point, and its distance.
    /// `visit` returns the reach for the rest of the search, and the last one is returned.
    pub fn visit_walls(
        &self,
        start: CellId,
        point: DVec2,
        mut reach_m: f64,
        mut visit: impl FnMut(&Segment, f64) -> f64,
    ) -> f64 {
        let (mut queued, mut done, mut cell) = (SmallVec::<CellId, 16>::new(), 0, start);
        loop {
            for side in self.sides_of(cell) {
                let depth = side.depth_of(point);
                let length_squared = side.segment.from.distance_squared(side.segment.to);
                let slack_m = if depth < 0.0 { ON_LINE_M } else { reach_m };
                if depth * depth > slack_m * slack_m * length_squared {
                    continue;
                }
                let distance_m = side.segment.nearest_to(point).distance(point);
                match self.beyond(side) {
                    _ if distance_m >= reach_m => {}
                    None => reach_m = visit(&side.segment, distance_m),
                    Some(next) if next != start && !queued.contains(&next) => queued.push(next),
                    Some(_) => {}
                }
            }
            let Some(&next) = queued.get(done) else { return reach_m };
            (cell, done) = (next, done + 1);
        }
    }

    /// Goes straight from a point of `cell` towards `to`, as far as the walls allow.
    pub fn walk(&self, start: CellId, from: DVec2, to: DVec2) -> Walk {
        self.walk_over(start, from, to, |_| true)
    }

    /// A cell that it may not enter is as a wall.
    pub(super) fn walk_over(
        &self,
        start: CellId,
        from: DVec2,
        to: DVec2,
        may_enter: impl Fn(CellId) -> bool,
    ) -> Walk {
        let (mut cell, mut landmark, mut steps) = (start, start, 0_usize);
        while let Some((side, point)) = self.way_out(cell, from, to) {
            match self.beyond(side).filter(|&next| may_enter(next)) {
                // A line enters no cell twice, unless it ends in the crack between two areas.
                Some(next) if next == landmark => return Walk { cell, point, wall: None },
                Some(next) => (cell, steps) = (next, steps + 1),
                None => return Walk { cell, point, wall: Some(side.segment) },
            }
            // Brent's way to find a loop of any length.
            landmark = if steps.is_power_of_two() { cell } else { landmark };
        }
        Walk { cell, point: to, wall: None }
    }

    /// The side through which the line leaves the cell, and where; `None` if `to` is inside.
    fn way_out(&self, cell: CellId, from: DVec2, to: DVec2) -> Option<(&Side, DVec2)> {
        let crossings = self.sides_of(cell).iter().filter(|side| side.depth_of(to) < -ROUNDING);
        let with_miss = crossings.map(|side| {
            let (before, after) = (side.depth_of(from).max(0.0), side.depth_of(to));
            let on_line = from + (to - from) * (before / (before - after));
            let on_side = side.segment.nearest_to(on_line);
            (on_side.distance_squared(on_line), side, on_side)
        });
        let met = with_miss.filter(|crossing| crossing.0 < WIDEST_MISS_M * WIDEST_MISS_M);
        met.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, side, point)| (side, point))
    }

    /// Beside the side's start, if walls jut out there or a cliff does.
    #[inline]
    pub(super) fn room(&self, side: SideId) -> Option<Room> {
        let before = |wall: Segment| {
            let &Side { segment: Segment { from: corner, .. }, cell, .. } = self.side(side);
            let level = self.level_of(cell);
            let nearest = wall.nearest_to(corner);
            let along = (wall.to - wall.from).normalize();
            let is_post = |(end, onwards): (DVec2, DVec2)| {
                let past = end + onwards * 0.1 + along.perp() * 0.01;
                end.distance(nearest) < POST_M && self.locate(past, level).is_some()
            };
            let is_shared = [(wall.to, along), (wall.from, -along)].into_iter().any(is_post);
            Room { width_m: nearest.distance(corner), is_shared }
        };
        let open = Room { width_m: MAX_ROOM_M, is_shared: true };
        let measure = || self.wall_facing(side, 0.0, MAX_ROOM_M).map_or(open, before);
        let brink = || self.starts_at_cliff(side).then_some(Room { width_m: BRINK_ROOM_M, ..open });
        *self.rooms[side.0 as usize]
            .get_or_init(|| self.juts_out(side).then(measure).or_else(brink))
    }

    /// The nearest wall that the side's start stands in front of, further away than the
    /// first distance and within the second.
    pub(super) fn wall_facing(
        &self,
        side: SideId,
        least_m: f64,
        mut reach_m: f64,
    ) -> Option<Segment> {
        let (&Side { cell, segment: Segment { from: corner, .. }, .. }, mut nearest) =
            (self.side(side), None);
        self.visit_walls(cell, corner, reach_m, |wall, away_m| {
            // The corner's own walls, and those in line with it, take no room.
            let depth = (wall.to - wall.from).perp_dot(corner - wall.from);
            if away_m > least_m && depth > OWN_WALL_M.max(away_m / 10.0).min(0.01) * wall.length() {
                (reach_m, nearest) = (away_m, Some(*wall));
            }
            reach_m
        });
        nearest
    }

    /// The sides that start where this one does, anticlockwise from wall to wall; none if no wall
    /// is there.
    pub(super) fn fan(&self, start: SideId) -> impl Iterator<Item = SideId> {
        let clockwise = |&side: &SideId| Some(self.side_after(self.side(side).twin?, 1));
        let anticlockwise = |&side: &SideId| self.side(self.side_after(side, -1)).twin;
        let mut turn = std::iter::successors(Some(start), clockwise).take(MAX_CELLS_AT_A_CORNER);
        let wall = turn.find(|&side| self.side(side).twin.is_none());
        std::iter::successors(wall, anticlockwise).take(MAX_CELLS_AT_A_CORNER)
    }

    /// From the side's start, along it and back along the side before.
    pub(super) fn wedge(&self, side: SideId) -> [DVec2; 2] {
        let (out, back) = (self.side(side).segment, self.side(self.side_after(side, -1)).segment);
        [out.to - out.from, back.from - back.to]
    }

    /// Whether the free angle between the walls at the side's start is more than a straight one.
    pub(super) fn juts_out(&self, start: SideId) -> bool {
        let angle_of = |side: SideId| {
            let [out, back] = self.wedge(side);
            libm::atan2(out.perp_dot(back).abs(), out.dot(back))
        };
        self.fan(start).map(angle_of).sum::<f64>() > PI + LEAST_BEND
    }
}
