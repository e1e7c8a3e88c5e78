//! The crowd paper's four ways to pick the next point along a row of convex cells.

use super::navigate::Navigator;
use crate::walker::{ADULT_RADIUS_M, Walker};
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Bend, Gap, Room, Segment, SideId, first_bend};
use rescuesim_sim_sdk::settings::PathMethod;
use std::f64::consts::PI;

/// Equation 15.
const ROTATION_WEIGHT: f64 = 0.5;
const DISTANCE_WEIGHT: f64 = 0.5;
/// An adult keeps this from a corner, and some keep up to the second, so that a crowd uses the
/// width of a street. All distances here are our own guesses.
pub const LEAST_BERTH_M: f64 = 0.25;
const WIDEST_BERTH_M: f64 = 4.0;
/// What each person per m2 adds to that, as long as this is left to the wall across the way.
const CROWDED_BERTH_M: f64 = 10.0;
const FAR_WALL_M: f64 = 2.0;
/// A heading holds for this share of the distance to the next point, within these limits.
const HEADING_SHARE: f64 = 0.4;
const HEADING_HOLDS_M: (f64, f64) = (0.2, 10.0);
/// Somebody this near to an edge is as good as through it.
const AT_EDGE_M: f64 = 0.4;
/// How far to the side of a danger people look for a way round it.
const FLANKS_M: [f64; 7] = [2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0];

impl Navigator<'_> {
    /// Gives a heading for a way that crosses these sides and then makes for `aim`.
    pub fn trace(
        &self,
        walker: &mut Walker,
        method: PathMethod,
        sides: impl Iterator<Item = SideId> + Clone,
        mut aim: impl FnMut() -> DVec2,
    ) {
        let (here, bulk_m) = (walker.position, f64::from(walker.build.radius_m - ADULT_RADIUS_M));
        let berth = |Room { width_m, is_shared }| {
            let crowded_m = CROWDED_BERTH_M * f64::from(walker.crowding);
            let alone_m = (0.45 * width_m).min(WIDEST_BERTH_M);
            let most_m = if is_shared { 0.0 } else { width_m - FAR_WALL_M };
            let widest_m = (alone_m + crowded_m).min(most_m.max(0.45 * width_m));
            let least_m = (LEAST_BERTH_M + bulk_m).min(widest_m);
            least_m + (widest_m - least_m) * f64::from(walker.berth_share)
        };
        let gaps = sides.clone().map(|side| self.ground.mesh.gap(side, berth));
        let Bend { corner, heading, gap } = first_bend(here, gaps.clone(), &mut aim);
        let taut = here + heading * (corner - here).dot(heading);
        let edge = || gaps.clone().next().map(|gap| opening(gap, LEAST_BERTH_M + bulk_m));
        let edge_ahead = || edge().filter(|edge| edge.distance_to(here) > AT_EDGE_M);
        let point = match method {
            PathMethod::Funnel => None,
            PathMethod::Midpoint => edge_ahead().map(|edge| edge.from.midpoint(edge.to)),
            PathMethod::MinimalRotation => edge_ahead().map(|edge| least_turn(here, edge, aim())),
            PathMethod::VariableRotation => {
                let (mesh, hindrances) = (&self.ground.mesh, &self.goals.hindrances);
                let next = sides.clone().next().and_then(|side| mesh.beyond(mesh.side(side)));
                let sees_jam = next
                    .into_iter()
                    .chain([walker.cell])
                    .any(|cell| hindrances.may_be_jammed(cell));
                let edge = || edge_ahead().filter(|_| gap > 0);
                (sees_jam || walker.knows != 0)
                    .then(|| self.least_weight(walker, edge, taut, sees_jam))
                    .flatten()
            }
        };
        let heading = point.map_or(heading, |point| (point - here).normalize_or_zero());
        let ahead_m = (point.unwrap_or(corner) - here).dot(heading);
        walker.heading = heading.as_vec2();
        walker.slack.heading_m =
            (HEADING_SHARE * ahead_m).clamp(HEADING_HOLDS_M.0, HEADING_HOLDS_M.1) as f32;
    }

    /// Algorithm 1: the end of the nearest edge that weighs less than going straight on to `end`.
    /// Where a danger lies within a cell, points beside it stand in for those of an edge.
    fn least_weight(
        &self,
        walker: &Walker,
        edge: impl Fn() -> Option<Segment>,
        end: DVec2,
        sees_jam: bool,
    ) -> Option<DVec2> {
        let (here, hindrances) = (walker.position, &self.goals.hindrances);
        let danger = |from, to| hindrances.danger_toll_m(Segment { from, to }, walker.knows);
        let length_m = |from: DVec2, to: DVec2| {
            let jam_m =
                sees_jam.then(|| hindrances.jam_toll_m(Segment { from, to }, |_| walker.z_m));
            from.distance(to)
                + jam_m.unwrap_or(0.0)
                + danger(from, to).map_or(0.0, |danger| danger.0)
        };
        let (straight_m, line) = (length_m(here, end), end - here);
        if straight_m <= here.distance(end) {
            return None;
        }
        let is_in_sight = |&point: &DVec2| self.ground.mesh.is_passable(walker.cell, here, point);
        let flanks = danger(here, end).into_iter().flat_map(|(_, middle)| {
            [1.0, -1.0].into_iter().flat_map(move |hand| {
                let beside = move |aside_m: f64| middle + line.perp().normalize() * hand * aside_m;
                FLANKS_M.into_iter().map(beside).take_while(is_in_sight)
            })
        });
        let weigh = |point: DVec2| {
            let detour_m = length_m(here, point) + length_m(point, end);
            let weight = ROTATION_WEIGHT * turn(line, point - here) / PI
                + DISTANCE_WEIGHT * detour_m / straight_m;
            (weight, point)
        };
        let points = edge().into_iter().flat_map(|edge| [edge.from, edge.to]).chain(flanks);
        let best = points.map(weigh).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (best.0 < DISTANCE_WEIGHT).then_some(best.1)
    }
}

/// The part of a gap that a body's middle can pass.
fn opening(Gap { ends: [from, to], .. }: Gap, margin_m: f64) -> Segment {
    inset(Segment { from, to }, margin_m)
}

pub fn inset(line: Segment, margin_m: f64) -> Segment {
    let share = (margin_m / line.length()).min(0.5);
    Segment { from: line.from.lerp(line.to, share), to: line.to.lerp(line.from, share) }
}

/// Where the line to `end` crosses the edge, or else the end of the edge that is nearest in angle.
fn least_turn(here: DVec2, edge: Segment, end: DVec2) -> DVec2 {
    let [from, to] = [edge.from, edge.to].map(|point| turn(end - here, point - here));
    let crossing = Segment { from: here, to: end }.crossing(&edge);
    crossing.map_or(if from < to { edge.from } else { edge.to }, |share| here.lerp(end, share))
}

/// From 0 to pi.
fn turn(one: DVec2, other: DVec2) -> f64 {
    libm::atan2(one.perp_dot(other).abs(), one.dot(other))
}
