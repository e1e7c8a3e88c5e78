//! The outer edge of a map, where its ways leave it.

use super::wall::Wall;
use super::{best, way};
use crate::reach::is_open;
use glam::DVec2;
use rescuesim_geometry::{AreaKind, Bounds, Map, Segment};

/// In so many directions the furthest corner is kept.
const DIRECTIONS: usize = 32;
/// Outlines are rounded and smoothed by less than this.
const ON_CUT_M: f64 = 0.15;
/// A shorter edge on the window may be a corner that happens to touch it.
const LEAST_CUT_M: f64 = 0.7;
/// How far inside the hull a wall may lie: a share of the map's length, and at least a street's width.
const FRINGE_SHARE: f64 = 0.02;
const LEAST_FRINGE_M: f64 = 10.0;

/// The furthest corners of some ground, in many directions.
pub struct Hull {
    pub corners: Vec<DVec2>,
    pub middle: DVec2,
    pub length_m: f64,
}

impl Hull {
    pub fn around(corners: &[DVec2]) -> Self {
        let furthest = |step| best(corners.iter().copied(), |at| at.dot(way(step, DIRECTIONS)));
        let bounds = Bounds::around(corners.iter().copied());
        Self {
            corners: (0..DIRECTIONS).filter_map(furthest).collect(),
            middle: bounds.min.midpoint(bounds.max),
            length_m: bounds.size().max_element(),
        }
    }

    fn depth_m(&self, point: DVec2) -> f64 {
        let depths = self.corners.iter().enumerate();
        let depths = depths.map(|(step, &corner)| (corner - point).dot(way(step, DIRECTIONS)));
        depths.fold(f64::INFINITY, f64::min)
    }
}

/// On each side it is the window, if that cuts through the place, and otherwise the hull of all ground.
pub struct Edge {
    pub hull: Hull,
    window: Bounds,
    /// West, south, east and north.
    is_cut: [bool; 4],
}

impl Edge {
    pub fn of(map: &Map, window: Bounds) -> Self {
        let open = map.areas.iter().filter(|area| is_open(area));
        let corners = Vec::from_iter(open.flat_map(|area| &area.shape.rings[0]).copied());
        let mut edge = Self { hull: Hull::around(&corners), window, is_cut: [false; 4] };
        let dry = map.areas.iter().filter(|area| area.kind != AreaKind::Water);
        for line in dry.flat_map(|area| area.shape.edges()) {
            if let Some(side) = edge.side_under(line).filter(|_| line.length() >= LEAST_CUT_M) {
                edge.is_cut[side] = true;
            }
        }
        edge
    }

    /// Whether the window made this wall, so that the ground goes on behind it.
    pub fn cuts(&self, wall: &Wall) -> bool {
        self.side_under(wall.line).is_some()
    }

    pub fn has(&self, wall: &Wall) -> bool {
        let gaps_m = self.gaps_m(wall.middle());
        let nearest = best(0..4, |side| -gaps_m[side]).expect("there are four");
        let fringe_m = (FRINGE_SHARE * self.hull.length_m).max(LEAST_FRINGE_M);
        self.cuts(wall) || (!self.is_cut[nearest] && self.hull.depth_m(wall.middle()) <= fringe_m)
    }

    fn side_under(&self, line: Segment) -> Option<usize> {
        let [from, to] = [line.from, line.to].map(|end| self.gaps_m(end));
        (0..4).find(|&side| from[side].max(to[side]) <= ON_CUT_M)
    }

    fn gaps_m(&self, point: DVec2) -> [f64; 4] {
        let (low, high) = (point - self.window.min, self.window.max - point);
        [low.x, low.y, high.x, high.y]
    }
}
