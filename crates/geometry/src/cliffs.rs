//! Where the terrain is too steep to go. The constants are our own guesses.

use crate::{Area, AreaKind, Bounds, Polygon, Relief, overlay, thinned};
use glam::{DVec2, IVec2, dvec2, ivec2};

/// Slopes are measured over squares of at least this side, so that a kerb or a ditch is no cliff.
const LEAST_SQUARE_M: f64 = 2.0;
const MOST_SQUARES: f64 = 1e6;
/// In squares: how far an outline keeps from the steep ones, and how far it may stray. That leaves
/// no gap in a cliff that is one square wide.
const MARGIN: f64 = 0.4;
const TOLERANCE: f64 = 0.75;
/// One steep square alone, with its margin, is smaller than this and is stepped round.
const LEAST_CLIFF_SQUARES: f64 = 4.0;
/// A road that is wider than this in the mean is open country.
const WIDEST_ROAD_M: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// Cliffs are cells of their own, for whoever is swept onto one or has no other way.
    OnFoot,
    /// Cliffs are left out.
    OnWheels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Level ground, a floor or a road. A coarse grid blurs a road with its banks, so it is never a cliff.
    Made,
    Natural,
    Cliff,
}

impl Area {
    /// Whether it is the ground itself, outdoors.
    pub fn lies_on_terrain(&self) -> bool {
        self.kind.is_open_ground()
            && (self.level, self.floor_z, self.slope) == (0, 0.0, DVec2::ZERO)
    }

    /// On a map with terrain: whether it is land, as opposed to a floor or a made road.
    pub fn is_natural(&self) -> bool {
        let rim_m = || self.shape.edges().map(|edge| edge.length()).sum::<f64>();
        self.lies_on_terrain()
            && (self.kind != AreaKind::Road || 2.0 * self.shape.area_m2() > WIDEST_ROAD_M * rim_m())
    }
}

impl Travel {
    /// 40 and 22 degrees.
    fn steepest(self) -> f64 {
        match self {
            Self::OnFoot => 0.84,
            Self::OnWheels => 0.4,
        }
    }
}

impl Relief {
    /// Those within the bounds, and a little beyond.
    pub fn cliffs(&self, within: Bounds, travel: Travel) -> Vec<Polygon> {
        let least_m = (self.bounds().size().element_product() / MOST_SQUARES).sqrt();
        let side_m = self.cell_m * (least_m.max(LEAST_SQUARE_M) / self.cell_m).ceil();
        let point = |place: DVec2| self.first + place * side_m;
        let is_steep = |square: IVec2| {
            let [sw, se, nw, ne] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                .map(|corner| self.height_at(point((square + corner).as_dvec2())));
            let rise_m = dvec2(se + ne - sw - nw, nw + ne - sw - se).length() / 2.0;
            rise_m > travel.steepest() * side_m
        };
        // The heights at the grid's edge hold beyond it, so one square there stands for all further out.
        let count = (self.bounds().size() / side_m).ceil().as_ivec2();
        let [from, to] = [within.min - side_m, within.max + side_m]
            .map(|corner| ((corner - self.first) / side_m).floor().as_ivec2());
        let [first, last] = [from, to].map(|square| square.clamp(IVec2::NEG_ONE, count));
        let stretched = |square: IVec2, end: IVec2, further: IVec2| {
            IVec2::select(square.cmpeq(end), further, square).as_dvec2()
        };
        let mut runs = Vec::new();
        for y in first.y..=last.y {
            let steep = Vec::from_iter((first.x..=last.x).filter(|&x| is_steep(ivec2(x, y))));
            runs.extend(steep.chunk_by(|a, b| a + 1 == *b).map(|run| {
                let min = stretched(ivec2(run[0], y), first, from.min(first)) - MARGIN;
                let max =
                    stretched(ivec2(run[run.len() - 1], y), last, to.max(last)) + 1.0 + MARGIN;
                Polygon::rectangle(point(min), point(max))
            }));
        }
        let mut shapes = overlay::union(&runs);
        shapes.retain(|shape| shape.area_m2() > LEAST_CLIFF_SQUARES * side_m * side_m);
        overlay::union(&Vec::from_iter(shapes.iter().map(|it| thinned(it, TOLERANCE * side_m))))
    }
}
