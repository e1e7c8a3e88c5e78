//! Pulls a string taut through a row of gaps (Lee and Preparata 1984).

use super::{CellId, NavMesh, Room, SideId};
use glam::DVec2;

/// How far a path keeps from a corner, if there is room.
const PATH_BERTH_M: f64 = 0.4;

/// An opening to pass: its left and right end as the walker sees them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub ends: [DVec2; 2],
    /// How far to keep from each end.
    pub berths_m: [f64; 2],
}

impl Gap {
    pub fn point(point: DVec2) -> Self {
        Self { ends: [point; 2], berths_m: [0.0; 2] }
    }
}

/// Where a straight line through the gaps has to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bend {
    /// The index of the gap.
    pub gap: usize,
    /// The end of that gap which the string bends round.
    pub corner: DVec2,
    /// The unit vector that passes the corner at its berth; zero for somebody on the corner.
    pub heading: DVec2,
}

/// The first bend on the way from `from`. If all gaps can be passed in a straight line, that line is
/// the one nearest to the point that `aim` then gives, which is also the bend's corner if it is in
/// sight; the gap is then one past the last.
pub fn first_bend(
    from: DVec2,
    gaps: impl Iterator<Item = Gap>,
    aim: impl FnOnce() -> DVec2,
) -> Bend {
    // The sign of a turn from each edge of the funnel to its inside.
    const INWARDS: [f64; 2] = [-1.0, 1.0];
    let mut edges = [Bend { gap: 0, corner: from, heading: DVec2::ZERO }; 2];
    let inside = |edges: &[Bend; 2], hand: usize, heading: DVec2| {
        edges[hand].heading.perp_dot(heading) * INWARDS[hand] >= 0.0
    };
    let mut count = 0;
    for gap in gaps {
        let new = [0, 1].map(|hand| {
            let heading = tangent(gap.ends[hand] - from, gap.berths_m[hand] * INWARDS[hand]);
            Bend { gap: count, corner: gap.ends[hand], heading }
        });
        let is_farther = |bend: Bend, than: Bend| {
            bend.corner.distance_squared(from) > than.corner.distance_squared(from)
        };
        for hand in if is_farther(new[0], new[1]) { [1, 0] } else { [0, 1] } {
            let (bend, other) = (new[hand], edges[1 - hand]);
            // Both ends of the first gap may be seen edge on, or from a hair beyond it.
            let is_behind =
                count == 0 && gap.berths_m == [0.0; 2] && other.heading.dot(bend.heading) < 0.0;
            if !inside(&edges, hand, bend.heading) {
                continue;
            } else if inside(&edges, 1 - hand, bend.heading) || is_behind {
                edges[hand] = bend;
            } else {
                // A near corner's berth can close the funnel before a far corner of an earlier gap.
                let turn = (other.corner - from).perp_dot(bend.corner - from) * INWARDS[1 - hand];
                let comes_first =
                    gap.berths_m[hand] > 0.0 && is_farther(other, bend) && turn >= 0.0;
                return if comes_first { bend } else { other };
            }
        }
        count += 1;
    }
    let corner = aim();
    let heading = (corner - from).normalize_or_zero();
    let hiding = (0..2).filter(|&hand| !inside(&edges, hand, heading)).map(|hand| edges[hand]);
    let nearest = hiding.max_by(|a, b| a.heading.dot(heading).total_cmp(&b.heading.dot(heading)));
    nearest.unwrap_or(Bend { gap: count, corner, heading })
}

/// The direction that passes `offset` at a distance of `berth_m`, to its left if that is positive.
/// From nearer than that, it circles.
fn tangent(offset: DVec2, berth_m: f64) -> DVec2 {
    let distance = offset.length();
    if distance < 1e-9 {
        return DVec2::ZERO;
    }
    let (towards, sine) = (offset / distance, (berth_m / distance).clamp(-1.0, 1.0));
    towards * (1.0 - sine * sine).sqrt() + towards.perp() * sine
}

impl NavMesh {
    /// The side as somebody sees it who leaves its cell. `berth` turns the free width beside a
    /// jutting corner, at most that of the side, into the distance to keep from it.
    pub fn gap(&self, side: SideId, berth: impl Fn(Room) -> f64) -> Gap {
        let (segment, starts) = (self.side(side).segment, [self.side_after(side, 1), side]);
        let width_m = segment.length();
        let berth_at = |room: Room| berth(Room { width_m: room.width_m.min(width_m), ..room });
        Gap {
            ends: [segment.to, segment.from],
            berths_m: starts.map(|s| self.room(s).map_or(0.0, berth_at)),
        }
    }

    /// The points to pass after `from`, ending with `to`; straight lines between them meet no wall.
    /// A metre in a cell costs `cost_factor` metres: at least 1, and infinite to keep out of it.
    pub fn path(
        &self,
        from: (CellId, DVec2),
        to: (CellId, DVec2),
        cost_factor: impl Fn(CellId) -> f64,
    ) -> Option<Vec<DVec2>> {
        let narrowed = |&side: &SideId| {
            let Gap { ends: [left, right], berths_m } = self.gap(side, |_| PATH_BERTH_M);
            let share = berths_m.map(|berth_m| (berth_m / left.distance(right)).clamp(1e-4, 0.49));
            Gap {
                ends: [left.lerp(right, share[0]), right.lerp(left, share[1])],
                berths_m: [0.0; 2],
            }
        };
        let gaps: Vec<Gap> = self.corridor(from, to, cost_factor)?.iter().map(narrowed).collect();
        let (mut points, mut here, mut passed) = (Vec::new(), from.1, 0);
        while passed <= gaps.len() {
            let bend = first_bend(here, gaps[passed..].iter().copied(), || to.1);
            (here, passed) = (bend.corner, passed + bend.gap + 1);
            points.push(here);
        }
        Some(points)
    }
}
