//! Draws polygons round sets of cells.

use super::grid::Grid;
use super::regions;
use super::squaring;
use super::surface::Surface;
use crate::features::Footprint;
use crate::layout::shapes::thinned;
use contour::ContourBuilder;
use glam::{IVec2, dvec2};
use rescuesim_geometry::{Polygon, overlay};

/// In cells: how far a side may stray from the cells that it stands for.
const TOLERANCE: f64 = 1.5;

/// One for each block of touching buildings.
pub fn footprints(surface: &Surface, ground: &[f32], roofs: &[bool]) -> Vec<Footprint> {
    let grid = &surface.grid;
    let mut footprints = Vec::new();
    for block in regions::of(grid, |cell| roofs[cell]) {
        let heights = block.iter().map(|&cell| surface.columns[cell].top - ground[cell]);
        let mut heights = Vec::from_iter(heights.filter(|height| *height > 0.0));
        heights.sort_by(f32::total_cmp);
        let squared = |shape: Polygon| squaring::square(&shape, TOLERANCE * grid.cell_m);
        for shape in overlay::union(&Vec::from_iter(trace(grid, &block).map(squared))) {
            if shape.area_m2() >= super::roofs::SMALLEST_BUILDING_M2 / 2.0 {
                let name = format!("surveyed building {}", footprints.len() + 1);
                let height_m = heights.get(heights.len() / 2).map(|&median| median.into());
                footprints.push(Footprint { height_m, ..Footprint::new(name, shape) });
            }
        }
    }
    footprints
}

/// With few corners, at any angles.
pub fn loose(grid: &Grid, mask: &[bool]) -> Vec<Polygon> {
    let shapes = regions::of(grid, |cell| mask[cell]).flat_map(|region| trace(grid, &region));
    let shapes = shapes.map(|shape| thinned(&shape, TOLERANCE * grid.cell_m));
    overlay::union(&Vec::from_iter(shapes))
}

/// With a corner at the middle of each side of a cell.
fn trace(grid: &Grid, region: &[usize]) -> impl Iterator<Item = Polygon> + use<> {
    let places = || region.iter().map(|&cell| grid.place(cell));
    let first = places().fold(IVec2::MAX, IVec2::min);
    let size = places().fold(IVec2::MIN, IVec2::max) - first + 1;
    let mut values = vec![0.0; size.element_product() as usize];
    places().map(|it| it - first).for_each(|it| values[(it.y * size.x + it.x) as usize] = 1.0);
    let builder = ContourBuilder::new(size.x as usize, size.y as usize, false);
    let contours = builder.contours(&values, &[0.5]).expect("the values fill the grid");
    let (corner, cell_m) = (grid.corner + first.as_dvec2() * grid.cell_m, grid.cell_m);
    contours.into_iter().flat_map(|contour| contour.into_inner().0).map(move |shape| {
        let rings = std::iter::once(shape.exterior()).chain(shape.interiors());
        let place = |x: f32, y: f32| corner + dvec2(x.into(), y.into()) * cell_m;
        let rings = rings.map(|ring| ring.0[1..].iter().map(|it| place(it.x, it.y)).collect());
        Polygon { rings: rings.collect() }
    })
}
