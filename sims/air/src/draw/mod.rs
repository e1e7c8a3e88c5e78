//! Turns puffs and cells into the tiles of layers.

mod grid;
mod resample;
mod scales;
mod stamp;

pub use grid::{CELL_MEAN, Grid, MG_PER_KG, rounded_to};
pub use resample::add_resampled;
pub use scales::{LEAST_SIGMA, Ration, for_interpolation, sort, sum_roughly};
pub use stamp::largest;
