//! Grids of heights as files hold them. A reader for each format makes a [`Raster`], and that makes
//! the map's relief.

mod ascii;
mod holes;

pub use ascii::{AsciiError, parse_ascii};

use glam::{DVec2, UVec2};
use rescuesim_geometry::{Bounds, Relief};

/// Every simulator gets a copy of the relief.
pub const MAX_CELLS: usize = 4096 * 4096;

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
    pub fn bounds(&self) -> Bounds {
        let size = UVec2::new(self.columns, self.heights.len() as u32 / self.columns);
        Bounds { min: self.corner, max: self.corner + size.as_dvec2() * self.cell_m }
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
