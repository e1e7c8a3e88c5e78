//! The height of the ground.

use crate::Bounds;
use glam::{DVec2, UVec2, dvec2};

/// Heights on a square grid, with the edge's heights beyond it.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    /// Where the first height holds.
    pub first: DVec2,
    pub cell_m: f64,
    /// At least 1.
    pub columns: u32,
    /// Whole rows from south to north, each from west to east, m. At least one.
    pub heights: Vec<f32>,
}

impl Relief {
    /// The number of columns and of rows.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.columns, self.heights.len() as u32 / self.columns)
    }

    /// With the half cell round the outermost heights.
    pub fn bounds(&self) -> Bounds {
        let min = self.first - self.cell_m / 2.0;
        Bounds { min, max: min + self.size().as_dvec2() * self.cell_m }
    }

    pub fn height_at(&self, point: DVec2) -> f64 {
        let last = self.size() - 1;
        let place = ((point - self.first) / self.cell_m).clamp(DVec2::ZERO, last.as_dvec2());
        let (corner, share) = (place.as_uvec2(), place.fract());
        let at = |x: u32, y: u32| {
            let node = (corner + UVec2::new(x, y)).min(last);
            f64::from(self.heights[(node.y * self.columns + node.x) as usize])
        };
        let along = |y| at(0, y) + (at(1, y) - at(0, y)) * share.x;
        along(0) + (along(1) - along(0)) * share.y
    }

    /// The heights at this distance to the east, west, north and south.
    pub fn around(&self, point: DVec2, reach_m: f64) -> [f64; 4] {
        [DVec2::X, -DVec2::X, DVec2::Y, -DVec2::Y].map(|way| self.height_at(point + reach_m * way))
    }

    /// The mean rise for each metre along x and along y, within this distance.
    pub fn slope(&self, point: DVec2, reach_m: f64) -> DVec2 {
        let [east, west, north, south] = self.around(point, reach_m);
        dvec2(east - west, north - south) / (2.0 * reach_m)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_exact_within_the_grid_and_level_beyond_it() {
        let heights = vec![0.0, 1.0, 2.0, 4.0, 5.0, 6.0];
        let relief = Relief { first: dvec2(10.0, 20.0), cell_m: 2.0, columns: 3, heights };
        assert_eq!(relief.height_at(dvec2(13.0, 20.5)), 2.5);
        assert_eq!(relief.slope(dvec2(12.0, 21.0), 0.5), dvec2(0.5, 2.0));
        assert_eq!(relief.height_at(DVec2::splat(1e9)), 6.0);
    }
}
