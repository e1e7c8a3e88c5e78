//! Grids of heights as files hold them. A reader for each format makes a [`Raster`], and that makes
//! the map's relief.

mod ascii;
mod geotiff;
mod holes;

pub use ascii::{AsciiError, parse_ascii, parse_ascii_in_degrees};
pub use geotiff::{GeoTiff, GeoTiffError, Sheet, write_geotiff};

use glam::{DVec2, UVec2};
use rescuesim_geometry::{Bounds, Relief};

/// Every simulator gets a copy of the relief.
pub const MAX_CELLS: usize = 4096 * 4096;
/// Nothing on Earth is higher or deeper.
const HIGHEST_M: f32 = 12_000.0;

#[derive(Clone, Debug)]
pub struct Raster {
    /// The outer corner of its south-western cell, in the file's coordinates.
    pub corner: DVec2,
    pub cell_m: DVec2,
    pub columns: u32,
    /// Whole rows from south to north, m. A hole is NaN, and at least one cell is no hole.
    pub heights: Vec<f32>,
}

impl Raster {
    /// The number of columns and of rows.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.columns, self.heights.len() as u32 / self.columns)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.corner, max: self.corner + self.size().as_dvec2() * self.cell_m }
    }

    /// The lowest and the highest height.
    pub fn range(&self) -> [f32; 2] {
        [f32::min, f32::max].map(|pick| self.heights.iter().copied().fold(f32::NAN, pick))
    }

    /// Blended from the cells round the point that have a height. NaN in a hole and off the grid.
    pub fn sample(&self, point: DVec2) -> f32 {
        let (place, last) = ((point - self.corner) / self.cell_m, self.size() - 1);
        let at = |cell: UVec2| self.heights[(cell.y * self.columns + cell.x) as usize];
        if !self.bounds().contains(point) || at(place.as_uvec2().min(last)).is_nan() {
            return f32::NAN;
        }
        let place = (place - 0.5).clamp(DVec2::ZERO, last.as_dvec2());
        let (mut sum, mut weights) = (0.0, 0.0);
        for offset in cells(UVec2::splat(2)) {
            let height = at((place.as_uvec2() + offset).min(last));
            let weight = (1.0 - (place.fract() - offset.as_dvec2()).abs()).element_product();
            if !height.is_nan() {
                (sum, weights) = (sum + weight * f64::from(height), weights + weight);
            }
        }
        (sum / weights) as f32
    }

    /// With square cells, without holes, and counted from `origin`.
    pub fn into_relief(self, origin: DVec2) -> Relief {
        let (extent_m, Self { corner, cell_m, columns, heights }) = (self.bounds().size(), self);
        let mut in_cells = Relief { first: DVec2::splat(0.5), cell_m: 1.0, columns, heights };
        holes::fill(&mut in_cells);
        let side_m = cell_m.element_product().sqrt();
        let first = corner - origin + side_m / 2.0;
        if cell_m.x == cell_m.y {
            return Relief { first, cell_m: cell_m.x, ..in_cells };
        }
        let size = (extent_m / side_m).ceil().as_uvec2();
        let height = |cell: UVec2| in_cells.height_at((cell.as_dvec2() + 0.5) * side_m / cell_m);
        let heights = cells(size).map(|cell| height(cell) as f32).collect();
        Relief { first, cell_m: side_m, columns: size.x, heights }
    }
}

/// Row by row.
fn cells(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}
