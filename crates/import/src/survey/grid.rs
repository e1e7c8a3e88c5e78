//! Square cells over the survey, numbered row by row from the south-west.

use glam::{DVec2, IVec2, ivec2};
use rayon::prelude::*;
use rescuesim_geometry::Bounds;
use rescuesim_raster::Raster;

/// Fine enough for a shed, and wide enough for a few points of an aerial laser scan.
const FINEST_M: f64 = 0.5;
const MOST_CELLS: f64 = 8e6;

pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub corner: DVec2,
    pub cell_m: f64,
    pub size: IVec2,
}

impl Grid {
    pub fn over(bounds: &Bounds) -> Self {
        let area_m2 = bounds.size().element_product();
        let cell_m = FINEST_M * ((area_m2 / MOST_CELLS).sqrt() / FINEST_M).ceil().max(1.0);
        let size = (bounds.size() / cell_m).ceil().as_ivec2().max(IVec2::ONE);
        Self { corner: bounds.min, cell_m, size }
    }

    /// Each of its cells covers two by two of these.
    pub fn coarser(&self) -> Self {
        Self { corner: self.corner, cell_m: 2.0 * self.cell_m, size: (self.size + 1) / 2 }
    }

    pub fn count(&self) -> usize {
        self.size.element_product() as usize
    }

    pub fn area_m2(&self, cells: usize) -> f64 {
        cells as f64 * self.cell_m * self.cell_m
    }

    /// How many cells make this length, and at least one.
    pub fn span(&self, length_m: f64) -> i32 {
        ((length_m / self.cell_m).round() as i32).max(1)
    }

    pub fn place(&self, cell: usize) -> IVec2 {
        ivec2(cell as i32 % self.size.x, cell as i32 / self.size.x)
    }

    pub fn cell(&self, place: IVec2) -> Option<usize> {
        let inside = (0..self.size.x).contains(&place.x) && (0..self.size.y).contains(&place.y);
        inside.then(|| (place.y * self.size.x + place.x) as usize)
    }

    pub fn nearest(&self, point: DVec2) -> usize {
        let place = ((point - self.corner) / self.cell_m).as_ivec2();
        let place = place.clamp(IVec2::ZERO, self.size - 1);
        (place.y * self.size.x + place.x) as usize
    }

    pub fn centre(&self, cell: usize) -> DVec2 {
        self.corner + (self.place(cell).as_dvec2() + 0.5) * self.cell_m
    }

    pub fn beside(&self, cell: usize, offset: IVec2) -> Option<usize> {
        self.cell(self.place(cell) + offset)
    }

    pub fn sides(&self, cell: usize) -> impl Iterator<Item = usize> {
        let place = self.place(cell);
        SIDES.into_iter().filter_map(move |side| self.cell(place + side))
    }

    /// The three by three cells around it, itself included.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = usize> {
        let place = self.place(cell);
        (0..9).filter_map(move |nth| self.cell(place + ivec2(nth % 3, nth / 3) - 1))
    }

    pub fn raster(&self, heights: Vec<f32>) -> Raster {
        let cell_m = DVec2::splat(self.cell_m);
        Raster { corner: self.corner, cell_m, columns: self.size.x as u32, heights }
    }

    pub fn map<T: Send>(&self, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..self.count()).into_par_iter().map(value).collect()
    }
}
