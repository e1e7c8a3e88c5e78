//! Which cells and faces of one tile are solid. A face is shut if anything stands between the
//! middles of its two cells, so even a wall that is thinner than a cell is tight.

use super::cells::*;
use super::town::Town;
use crate::Terrain;
use glam::{DVec2, IVec2, ivec2};
use rescuesim_sim_sdk::world::TILE_SIDE;
use std::{array, sync::OnceLock};

/// The wind of a tile is balanced with this many cells round it.
const MARGIN: usize = 12;
pub const WINDOW: usize = TILE_SIDE + 2 * MARGIN;
pub const WINDOW_CELLS: usize = WINDOW * WINDOW;
/// The cells of the next coarser nest that a tile and its rim can pass gas to, along one side.
pub const HEIRS_A_SIDE: usize = (SIDE / RATIO) as usize + 2;

/// For each column of the window, row after row.
pub type Window<T> = [T; WINDOW_CELLS];

pub struct Layout {
    pub key: Key,
    pub cell_m: f64,
    pub levels: usize,
    /// The lowest open level of each column.
    pub floors: Window<u8>,
    /// And of the face to its west, and to its south.
    pub walls: [Window<u8>; 2],
    /// The height of the terrain.
    pub ground_m: Plane,
    heirs: OnceLock<[Heir; CELLS]>,
}

/// Where the gas of one column goes in the next coarser nest.
#[derive(Clone, Copy)]
pub struct Heir {
    /// The column that it lies in, and the level from which no wall is in the way.
    own: (u8, u8),
    /// Likewise, the one that is easiest to reach.
    easiest: (u8, u8),
}

impl Heir {
    /// The index among the tile's heirs, and the level there.
    pub fn at(self, level: usize) -> (usize, usize) {
        let (column, clear) = if level >= self.own.1.into() { self.own } else { self.easiest };
        (column.into(), level.max(clear.into()))
    }
}

impl Layout {
    pub fn new(key: Key, nest: usize, town: &Town, terrain: &Terrain) -> Self {
        let (cell_m, levels) = (CELLS_M[nest], town.levels(nest));
        let clear_from = |step: IVec2| {
            array::from_fn(|column| {
                let cell = window_cell(key, column);
                town.clear_level(centre(cell, cell_m), centre(cell - step, cell_m), levels)
            })
        };
        let ground_m = array::from_fn(|index| {
            let hills = terrain.hills.as_ref();
            hills
                .map_or(0.0, |hills| hills.relief.height_at(centre(key.cell(index), cell_m)) as f32)
        });
        let (floors, walls) = (clear_from(IVec2::ZERO), [IVec2::X, IVec2::Y].map(clear_from));
        Self { key, cell_m, levels, floors, walls, ground_m, heirs: OnceLock::new() }
    }

    /// The lowest open level at an index of a [`Plane`].
    pub fn floor(&self, index: usize) -> usize {
        self.floors[in_window(index)].into()
    }

    pub fn centre(&self, column: usize) -> DVec2 {
        centre(window_cell(self.key, column), self.cell_m)
    }

    /// The columns of the window whose middles lie between two corners.
    pub fn columns_within(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> + use<> {
        let place = |corner: DVec2| (corner - self.centre(0)) / self.cell_m;
        let first = place(min).ceil().as_ivec2().max(IVec2::ZERO);
        let last = place(max).floor().as_ivec2().min(IVec2::splat(WINDOW as i32 - 1));
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| y as usize * WINDOW + x as usize))
    }

    pub fn first_heir(&self) -> IVec2 {
        self.key.first_cell() / RATIO - 1
    }

    pub fn heirs(&self, town: &Town) -> &[Heir; CELLS] {
        let heir = |index: usize| {
            let (cell, coarse_m) = (self.key.cell(index), self.cell_m * f64::from(RATIO));
            let point = centre(cell, self.cell_m);
            let mut near = corners(point, coarse_m);
            near.sort_by(|a, b| b.1.total_cmp(&a.1));
            let ways = near.map(|(coarse, _)| {
                let place = coarse - self.first_heir();
                let clear = town.clear_level(point, centre(coarse, coarse_m), self.levels);
                ((place.y * HEIRS_A_SIDE as i32 + place.x) as u8, clear)
            });
            let easiest = ways.into_iter().min_by_key(|way| way.1).unwrap_or(ways[0]);
            Heir { own: ways[0], easiest }
        };
        self.heirs.get_or_init(|| array::from_fn(heir))
    }
}

/// The column of the window at an index of a [`Plane`].
pub const fn in_window(index: usize) -> usize {
    (index / WIDTH + MARGIN - RIM) * WINDOW + index % WIDTH + MARGIN - RIM
}

fn window_cell(key: Key, column: usize) -> IVec2 {
    key.first_cell() + ivec2((column % WINDOW) as i32, (column / WINDOW) as i32) - MARGIN as i32
}
