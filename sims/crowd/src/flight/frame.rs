//! Squares round the dangers, and ever wider bands beyond them.

use glam::{DVec2, IVec2, ivec2};
use rescuesim_sim_sdk::geometry::Bounds;

const LEAST_SIDE_M: f64 = 4.0;
/// The side doubles until so many will do.
const MOST_SQUARES: f64 = 40_000.0;
/// A frame grows by so many squares at a time, and so seldom changes.
const STEP: f64 = 16.0;
/// Keeps the lines off walls that were drawn at round numbers.
const OFFSET_M: f64 = 0.371;
/// How much wider each band is than the one before.
const WIDENING: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    corner: DVec2,
    size: IVec2,
    pub side_m: f64,
}

impl Frame {
    pub fn over(bounds: Bounds) -> Self {
        let mut side_m = LEAST_SIDE_M;
        loop {
            let first = ((bounds.min - OFFSET_M) / (STEP * side_m)).floor() * STEP;
            let end = ((bounds.max - OFFSET_M) / (STEP * side_m)).floor() * STEP + STEP;
            let size = (end - first).max(DVec2::ONE);
            if size.element_product() <= MOST_SQUARES {
                return Self { corner: first * side_m + OFFSET_M, size: size.as_ivec2(), side_m };
            }
            side_m *= 2.0;
        }
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    fn square_at(&self, point: DVec2) -> IVec2 {
        ((point - self.corner) / self.side_m).floor().as_ivec2()
    }

    fn index(&self, square: IVec2) -> usize {
        (square.y * self.size.x + square.x) as usize
    }

    #[inline]
    pub fn index_at(&self, point: DVec2) -> Option<usize> {
        let square = self.square_at(point);
        (square.cmpge(IVec2::ZERO).all() && square.cmplt(self.size).all())
            .then(|| self.index(square))
    }

    /// The index and the middle of each square that meets the bounds.
    pub fn squares_in(&self, bounds: Bounds) -> impl Iterator<Item = (usize, DVec2)> {
        let first = self.square_at(bounds.min).max(IVec2::ZERO);
        let last = self.square_at(bounds.max).min(self.size - 1);
        let all =
            (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)));
        all.map(|square| {
            (self.index(square), self.corner + (square.as_dvec2() + 0.5) * self.side_m)
        })
    }

    /// For each axis, the ascending edges of the squares, and of bands that reach beyond the map.
    pub fn edges(&self, map: Bounds) -> [Vec<f64>; 2] {
        [0, 1].map(|axis| {
            let edge = |count| self.corner[axis] + f64::from(count) * self.side_m;
            let mut edges = Vec::from_iter((0..=self.size[axis]).map(edge));
            let mut width_m = self.side_m;
            while edges[0] >= map.min[axis] || edges[edges.len() - 1] <= map.max[axis] {
                width_m *= WIDENING;
                edges.push(edges[edges.len() - 1] + width_m);
                edges.insert(0, edges[0] - width_m);
            }
            edges
        })
    }
}
