//! The shape of the cells: nests of several widths, cut into tiles, with the same levels in each.

use glam::{DVec2, IVec2, dvec2, ivec2};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The widths of the cells of each nest, m.
pub const CELLS_M: [f64; 5] = [128.0, 32.0, 8.0, 2.0, 0.5];
pub const RATIO: i32 = 4;
/// Where each level ends, m. The second has its middle at the nose, and many end with a storey.
pub const TOPS_M: [f64; 19] = [
    1.0, 2.0, 3.0, 6.0, 9.0, 12.0, 15.0, 18.0, 24.0, 30.0, 42.0, 60.0, 84.0, 120.0, 180.0, 300.0,
    500.0, 900.0, 2000.0,
];

pub const SIDE: i32 = TILE_SIDE as i32;
/// The cells of its neighbours that a tile needs on each side.
pub const RIM: usize = 2;
pub const WIDTH: usize = TILE_SIDE + 2 * RIM;
pub const CELLS: usize = WIDTH * WIDTH;
/// The tile's own rows, with their rims.
pub const ROWS: Range<usize> = RIM * WIDTH..CELLS - RIM * WIDTH;
/// From a cell to the next along x and along y.
pub const STRIDES: [usize; 2] = [1, WIDTH];
/// West, east, south and north.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// One level of a tile with its rim, row after row. A face has the index of the cell to its east
/// or north.
pub type Plane = [f32; CELLS];

pub fn thickness_m(level: usize) -> f64 {
    TOPS_M[level] - level.checked_sub(1).map_or(0.0, |below| TOPS_M[below])
}

pub fn middle_m(level: usize) -> f64 {
    TOPS_M[level] - thickness_m(level) / 2.0
}

/// Where a tile is, in tiles of its own nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub y: i32,
    pub x: i32,
}

impl Key {
    /// The tile that holds a cell, and the cell's index in a [`Plane`].
    pub fn of(cell: IVec2) -> (Self, usize) {
        let (tile, within) =
            (cell.div_euclid(IVec2::splat(SIDE)), cell.rem_euclid(IVec2::splat(SIDE)));
        (Self { y: tile.y, x: tile.x }, index(within.x as usize, within.y as usize))
    }

    pub fn first_cell(self) -> IVec2 {
        ivec2(self.x, self.y) * SIDE
    }

    /// The cell at an index of a [`Plane`].
    pub fn cell(self, index: usize) -> IVec2 {
        self.first_cell() + ivec2((index % WIDTH) as i32, (index / WIDTH) as i32) - RIM as i32
    }

    pub fn beside(self, side: IVec2) -> Self {
        Self { y: self.y + side.y, x: self.x + side.x }
    }

    pub fn bounds(self, cell_m: f64) -> Bounds {
        let min = self.first_cell().as_dvec2() * cell_m;
        Bounds { min, max: min + f64::from(SIDE) * cell_m }
    }
}

/// Of a tile's own column and row, in a [`Plane`].
pub const fn index(column: usize, row: usize) -> usize {
    (row + RIM) * WIDTH + column + RIM
}

/// The value of a tile at an index of a [`Plane`] that is not in the rim.
pub fn value_mut(tile: &mut Tile, index: usize) -> &mut f32 {
    &mut tile[index / WIDTH - RIM][index % WIDTH - RIM]
}

/// The tile's own cells along one of its [`SIDES`].
pub fn edge(side: usize) -> impl Iterator<Item = usize> {
    let across = side % 2 * (TILE_SIDE - 1);
    (0..TILE_SIDE)
        .map(move |along| if side < 2 { index(across, along) } else { index(along, across) })
}

/// A hair off the true middle, where walls at round coordinates would lie.
pub fn centre(cell: IVec2, cell_m: f64) -> DVec2 {
    (cell.as_dvec2() + 0.5) * cell_m + dvec2(0.000_37, 0.000_61)
}

/// The four cells whose middles surround a point, with their weights in a linear blend.
pub fn corners(point: DVec2, cell_m: f64) -> [(IVec2, f64); 4] {
    let place = point / cell_m - 0.5;
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
        let cell = place.floor().as_ivec2().saturating_add(step);
        (cell, (1.0 - (place - cell.as_dvec2()).abs()).element_product())
    })
}

/// The levels of a tile, and of those on its [`SIDES`].
#[derive(Clone, Copy)]
pub struct Around<'a> {
    pub own: &'a [Tile],
    pub sides: [Option<&'a [Tile]>; 4],
}

impl Around<'_> {
    /// The rim is 0 at the corners, and where there is no tile.
    #[inline(always)]
    pub fn plane(&self, level: usize) -> Plane {
        let mut plane = [0.0; CELLS];
        let rows = plane.as_chunks_mut::<WIDTH>().0;
        let [west, east, south, north] = self.sides.map(|side| side.map(|tiles| &tiles[level]));
        for (row, cells) in rows[RIM..][..TILE_SIDE].iter_mut().enumerate() {
            cells[RIM..][..TILE_SIDE].copy_from_slice(&self.own[level][row]);
            if let Some(west) = west {
                cells[..RIM].copy_from_slice(&west[row][TILE_SIDE - RIM..]);
            }
            if let Some(east) = east {
                cells[WIDTH - RIM..].copy_from_slice(&east[row][..RIM]);
            }
        }
        for (tile, from, to) in [(south, TILE_SIDE - RIM, 0), (north, 0, WIDTH - RIM)] {
            for row in 0..RIM {
                if let Some(tile) = tile {
                    rows[to + row][RIM..][..TILE_SIDE].copy_from_slice(&tile[from + row]);
                }
            }
        }
        plane
    }
}
