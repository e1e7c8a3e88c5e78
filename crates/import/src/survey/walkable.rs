//! Where people can walk: on what was surveyed, is not too steep and is not water.

use super::grid::Grid;
use super::mesh::Class;
use super::regions;
use super::surface::{Column, Surface};
use super::voxels::Source;
use glam::{IVec2, Vec2};

/// 35 degrees, as a steep flight of stairs.
const STEEPEST: f32 = 0.7;
/// A smaller gap in the survey is a shadow or a puddle, and a smaller bank is walked round.
const SMALLEST_GAP_M2: f64 = 25.0;
const SMALLEST_GROUND_M2: f64 = 25.0;
/// How far a crown hangs over a bank, and how high.
const OVERHANG_M: f64 = 6.0;
const HEADROOM_M: f32 = 1.5;
/// How far from a point of water a gap is taken for water too.
const WATER_REACH_M: f64 = 25.0;

pub struct Land {
    pub surveyed: Vec<bool>,
    pub water: Vec<bool>,
    /// It runs on under buildings, so that it meets their walls.
    pub walkable: Vec<bool>,
    /// What of that is under no roof.
    pub open_m2: f64,
}

impl Land {
    pub fn of(surface: &Surface, ground: &[f32], roofs: &[bool]) -> Self {
        let Surface { grid, columns, .. } = surface;
        let seen = grid.map(|cell| columns[cell].is_surveyed());
        let mut gaps = regions::erase_thin(grid, &grid.map(|cell| !seen[cell]), true);
        regions::erase_small(grid, &mut gaps, true, SMALLEST_GAP_M2);
        // Else the trees on the two banks of a canal would bridge it.
        regions::spread(grid, &mut gaps, OVERHANG_M, |cell| {
            let Column { low, source, .. } = columns[cell];
            source != Source::Mesh && !roofs[cell] && low - ground[cell] > HEADROOM_M
        });
        let surveyed = grid.map(|cell| !gaps[cell]);

        // Water mirrors most pulses away, and leaves a gap with a few points of its class.
        let is_water = |cell: usize| columns[cell].class == Class::Water;
        let mut water = grid.map(|cell| is_water(cell) && columns[cell].source != Source::Mesh);
        regions::spread(grid, &mut water, WATER_REACH_M, |cell| gaps[cell] || !seen[cell]);
        let mut water = grid.map(|cell| water[cell] || is_water(cell));
        regions::erase_small(grid, &mut water, true, SMALLEST_GAP_M2);
        regions::erase_small(grid, &mut water, false, SMALLEST_GAP_M2);

        let is_gentle = |cell| slope(grid, ground, cell) <= STEEPEST;
        let mut walkable =
            grid.map(|it| roofs[it] || (surveyed[it] && !water[it] && is_gentle(it)));
        regions::erase_small(grid, &mut walkable, false, SMALLEST_GAP_M2);
        let mut walkable = regions::erase_thin(grid, &walkable, true);
        regions::erase_small(grid, &mut walkable, true, SMALLEST_GROUND_M2);
        let open = (0..grid.count()).filter(|&cell| walkable[cell] && !roofs[cell]);
        Self { open_m2: grid.area_m2(open.count()), surveyed, water, walkable }
    }
}

fn slope(grid: &Grid, ground: &[f32], cell: usize) -> f32 {
    let height = |offset| ground[grid.beside(cell, offset).unwrap_or(cell)];
    let rise = [IVec2::X, IVec2::Y].map(|axis| height(axis) - height(-axis));
    Vec2::from(rise).length() / (2.0 * grid.cell_m as f32)
}
