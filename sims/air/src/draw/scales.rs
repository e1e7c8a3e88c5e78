//! Draws each puff on cells that suit its width.
//!
//! A cloud is decimetres wide at its source and hundreds of metres wide downwind. One grid would
//! blur the one end or waste its cells on the other.

use super::grid::Grid;
use super::resample::add_resampled;
use crate::open::Puff;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::world::Tiles;
use std::mem;

/// How many times wider the cells are that [`sum_roughly`] gives to wide puffs.
const RATIO: f64 = 4.0;
/// The sigma of the narrowest puff that a grid resolves, in cells.
pub const LEAST_SIGMA: f64 = 2.0;
/// The variance that linear interpolation adds on average, in cells squared.
const INTERPOLATION: f64 = 1.0 / 6.0;

/// Which puffs get finer cells.
#[derive(Clone, Copy)]
pub struct Ration {
    /// Those whose sigma is under this many cells.
    pub least_sigma: f64,
    /// Cells finer than this add tiles for each source, where coarser ones are shared.
    pub shared_cell_m: f64,
    /// The most on those.
    pub puffs: usize,
}

/// A grid like this one with other cells, whose interpolated values are the true ones. That holds
/// for the puffs that it [`resolves`].
pub fn for_interpolation(grid: &Grid, cell_m: f64) -> Grid {
    // A point at the edge of the map needs the cell beyond it.
    let map = Bounds { min: grid.map.min - cell_m, max: grid.map.max + cell_m };
    Grid { cell_m, widening: -INTERPOLATION, map, ..grid.clone() }
}

fn resolves(grid: &Grid, puff: &Puff) -> bool {
    puff.sigma_m >= LEAST_SIGMA * grid.cell_m
}

/// Gives each puff to the first grid that resolves it, or else to the last. The finest grids hand
/// theirs on until the ration is kept.
pub fn sort(puffs: Vec<Puff>, grids: &[Grid], ration: Ration) -> Vec<Vec<Puff>> {
    let mut sorted = vec![Vec::new(); grids.len()];
    for puff in puffs {
        let scale = grids.iter().position(|grid| puff.sigma_m >= ration.least_sigma * grid.cell_m);
        sorted[scale.unwrap_or(grids.len() - 1)].push(puff);
    }
    let mut fine = 0;
    let too_fine = grids.iter().zip(&sorted).position(|(grid, puffs)| {
        fine += if grid.cell_m < ration.shared_cell_m { puffs.len() } else { 0 };
        fine > ration.puffs
    });
    if let Some(scale) = too_fine {
        let handed_on: Vec<_> = sorted[scale..].iter_mut().flat_map(mem::take).collect();
        sorted[scale - 1].extend(handed_on);
    }
    sorted
}

/// Like [`Grid::sum`] to within a few percent, and much quicker for many wide puffs.
pub fn sum_roughly(grid: &Grid, puffs: Vec<Puff>) -> Tiles {
    let coarse = for_interpolation(grid, grid.cell_m * RATIO);
    let (wide, narrow): (Vec<_>, _) = puffs.into_iter().partition(|puff| resolves(&coarse, puff));
    let mut tiles = grid.sum(&narrow);
    add_resampled(&mut tiles, grid, &coarse.sum(&wide), coarse.cell_m);
    tiles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::CELL_MEAN;
    use crate::open::Shape;
    use glam::{DVec2, dvec3};

    fn smoke_grid() -> Grid {
        let map = Bounds { min: DVec2::splat(-512.0), max: DVec2::splat(511.0) };
        Grid { cell_m: 8.0, widening: CELL_MEAN, heights_m: vec![1.5], bits: 9, cut_off: 1e-6, map }
    }

    fn puff(sigma_m: f64) -> Puff {
        let centre = dvec3(-131.0, 47.0, 1.0);
        Puff { mass_kg: 2.0, centre, sigma_m, depth_m: 3.0, lid_m: 500.0, shape: Shape::Gaussian }
    }

    #[test]
    fn too_many_narrow_puffs_go_to_coarser_cells_and_none_is_lost() {
        let grids = [8.0, 2.0, 0.5, 0.125].map(|cell_m| for_interpolation(&smoke_grid(), cell_m));
        let puffs = [20.0, 5.0, 1.5, 0.3, 0.1].map(puff);
        let counts = |most| {
            let ration = Ration { least_sigma: LEAST_SIGMA, shared_cell_m: 2.0, puffs: most };
            sort(puffs.into(), &grids, ration).iter().map(Vec::len).collect::<Vec<_>>()
        };
        assert_eq!([3, 2, 0].map(counts), [[1, 1, 1, 2], [1, 1, 3, 0], [1, 4, 0, 0]]);
    }

    #[test]
    fn a_rough_drawing_keeps_the_mass_and_the_shape_up_to_the_edge_of_the_map() {
        let grid = smoke_grid();
        for sigma_m in [20.0, 64.0, 400.0] {
            let puff = puff(sigma_m);
            let (exact, rough) = (grid.rounded(grid.sum(&[puff])), sum_roughly(&grid, vec![puff]));
            let pairs = exact
                .iter()
                .flat_map(|(key, tile)| tile.as_flattened().iter().zip(rough[key].as_flattened()));
            let peak = puff.concentration(puff.centre.with_z(1.5)) as f32 * 1e6;
            assert!(pairs.clone().all(|(exact, rough)| (exact - rough).abs() < 0.03 * peak));
            let sums = pairs.fold([0.0; 2], |sums, (a, b)| [sums[0] + a, sums[1] + b]);
            assert!((sums[1] / sums[0] - 1.0).abs() < 0.002, "{sums:?} at {sigma_m} m");
        }
    }
}
