//! Tells roofs from trees. A roof is made of flat facets that stop a laser pulse, and a crown is
//! round or rough and lets pulses through.

use super::facets;
use super::grid::SIDES;
use super::mesh::Class;
use super::regions;
use super::surface::{Column, Surface};
use super::voxels::Source;

/// Above the ground. Cars and hedges are lower.
const LOWEST_M: f32 = 2.0;
pub const SMALLEST_BUILDING_M2: f64 = 10.0;
/// Ridges, eaves, dormers and chimneys lie this near to a facet.
const TRIM_M: f64 = 2.0;
/// How much of a building must be flat, unless a laser shows the trees.
const LEAST_FLAT_M2: f64 = 10.0;
const DEEPEST_WING_M: f64 = 10.0;

/// Whether each cell is under a roof.
pub fn find(surface: &Surface, ground: &[f32]) -> Vec<bool> {
    let Surface { grid, columns, .. } = surface;
    let has_class = columns.iter().any(|column| column.class == Class::Building);
    let by_class = |cell: usize| has_class && columns[cell].source == Source::ClassifiedCloud;
    let heights = grid.map(|cell| match by_class(cell) {
        true => f32::NAN,
        false => solid_height(&columns[cell], ground[cell]),
    });
    let facets = facets::find(surface, &heights);
    let mut roofs = facets.clone();
    let is_solid = |cell: usize| !heights[cell].is_nan() && !columns[cell].is_green();
    if surface.has_echoes {
        // A roof is seldom flat all over, but all of it stops pulses.
        let stops = |cell: usize| is_solid(cell) && !columns[cell].pierced;
        regions::spread(grid, &mut roofs, DEEPEST_WING_M, |cell| {
            columns[cell].source != Source::Mesh
                && stops(cell)
                && 3 * grid.around(cell).filter(|&near| stops(near)).count() >= 2 * 9
        });
    }
    regions::spread(grid, &mut roofs, grid.cell_m, |cell| !heights[cell].is_nan());
    regions::spread(grid, &mut roofs, TRIM_M - grid.cell_m, is_solid);
    let is_building = |block: &Vec<usize>| {
        let flat_m2 = grid.area_m2(block.iter().filter(|&&cell| facets[cell]).count());
        (surface.has_echoes || flat_m2 >= LEAST_FLAT_M2)
            && has_walls(surface, ground, &roofs, block)
    };
    let others = Vec::from_iter(regions::of(grid, |it| roofs[it]).filter(|it| !is_building(it)));
    others.into_iter().flatten().for_each(|cell| roofs[cell] = false);
    // Eaves split pulses too. A cell that they cross counts if most of its points are up there.
    regions::spread(grid, &mut roofs, grid.cell_m, |cell| {
        let Column { top, mean, pierced, .. } = columns[cell];
        let (top, mean) = (top - ground[cell], mean - ground[cell]);
        pierced && !by_class(cell) && top >= LOWEST_M && 2.0 * mean >= top
    });
    let mut roofs = grid.map(|cell| roofs[cell] || columns[cell].class == Class::Building);
    regions::erase_small(grid, &mut roofs, false, SMALLEST_BUILDING_M2);
    let mut roofs = regions::erase_thin(grid, &roofs, true);
    regions::erase_small(grid, &mut roofs, true, SMALLEST_BUILDING_M2);
    roofs
}

/// A crag may be as flat as a roof, but it slopes away at its rim.
fn has_walls(surface: &Surface, ground: &[f32], roofs: &[bool], block: &[usize]) -> bool {
    let Surface { grid, columns, .. } = surface;
    let least_m = LOWEST_M.min(3.0 * grid.cell_m as f32);
    let (mut sides, mut walls) = (0, 0);
    for (cell, side) in block.iter().flat_map(|&cell| SIDES.map(|side| (cell, side))) {
        if grid.beside(cell, side).is_some_and(|next| !roofs[next]) {
            let across = (-1..=3).filter_map(|steps| grid.beside(cell, steps * side));
            let heights = across.map(|it| columns[it].top - ground[it]).filter(|it| !it.is_nan());
            let heights = Vec::from_iter(heights);
            // Nothing is known of a side that ends in a gap.
            sides += usize::from(heights.len() > 2);
            walls += usize::from(heights.array_windows().any(|[high, low]| high - low > least_m));
        }
    }
    4 * walls >= sides
}

/// Of what is high enough for a roof and stops a pulse; NaN if nothing is.
fn solid_height(column: &Column, ground: f32) -> f32 {
    let height = if column.pierced { column.low } else { column.top };
    let is_plant = column.class == Class::Plant;
    if height - ground >= LOWEST_M && !is_plant { height } else { f32::NAN }
}
