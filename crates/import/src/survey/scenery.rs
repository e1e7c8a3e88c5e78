//! The reduced mesh that the viewer shows.

use super::mesh::{Mesh, Point};
use super::specks::Specks;
use super::surface::Surface;
use super::table::Counts;
use super::voxels::Source;
use glam::{IVec2, ivec2};
use meshopt::SimplifyOptions;
use rayon::prelude::*;

const REDUCTION: f64 = 10.0;
const MOST_TRIANGLES: f64 = 2e6;
/// A mesh that is coarse already is reduced less than tenfold, rather than lose its houses.
const MOST_ERROR_M: f32 = 1.0;
/// A tile keeps its border and a little more than its share, which the stitched whole gives up.
const TILE_ALLOWANCE: f64 = 1.25;
/// In cells: the side of the tiles in which a point cloud gets its skin.
const BLOCK: i32 = 256;

/// The share of so many triangles that stays.
pub fn share_of(triangles: u64) -> f64 {
    (MOST_TRIANGLES / triangles as f64).min(1.0 / REDUCTION)
}

pub fn reduce_tile(tile: &mut Mesh, share: f64) {
    let triangles = tile.triangles.len() as f64 * share * TILE_ALLOWANCE;
    tile.reduce(triangles as usize, MOST_ERROR_M / 2.0, SimplifyOptions::LockBorder);
}

/// Stitches the tiles, and the skin of the point clouds where there are none.
pub fn build(tiles: Vec<Mesh>, specks: &Specks, surface: &Surface, cropped: Counts) -> Mesh {
    let mut whole = Mesh::default();
    tiles.into_iter().for_each(|tile| whole.append(tile));
    let floats = Vec::from_iter(whole.points.iter().map(|point| specks.contain(point.at)));
    whole.triangles.retain(|triangle| !triangle.iter().all(|&index| floats[index as usize]));

    // A surface has two triangles to a point.
    let triangles = cropped.triangles.max(2 * cropped.points);
    let target = triangles as f64 * share_of(triangles);
    let cells = (0..surface.grid.count()).filter(|&it| skin_point(surface, it).is_some()).count();
    let blocks = (surface.grid.size + BLOCK - 1) / BLOCK;
    let reduced_skin = |nth: i32| {
        let mut tile = skin(surface, BLOCK * ivec2(nth % blocks.x, nth / blocks.x));
        reduce_tile(&mut tile, target / (2 * cells) as f64);
        tile
    };
    let skins: Vec<_> = (0..blocks.element_product()).into_par_iter().map(reduced_skin).collect();
    skins.into_iter().for_each(|tile| whole.append(tile));

    whole.weld();
    whole.reduce(target as usize, MOST_ERROR_M, SimplifyOptions::None);
    whole
}

fn skin_point(surface: &Surface, cell: usize) -> Option<Point> {
    let column = &surface.columns[cell];
    let at = surface.grid.centre(cell).extend(column.top.into());
    let point = Point { at, colour: column.colour, ..Point::default() };
    (column.is_surveyed() && column.source != Source::Mesh).then_some(point)
}

/// Triangles between the tops of the cells of one block.
fn skin(surface: &Surface, first: IVec2) -> Mesh {
    let mut mesh = Mesh::default();
    let mut add = |place: IVec2| {
        mesh.points.push(skin_point(surface, surface.grid.cell(first + place)?)?);
        Some(mesh.points.len() as u32 - 1)
    };
    let row = |y| Vec::from_iter((0..=BLOCK).map(|x| add(ivec2(x, y))));
    let rows = Vec::from_iter((0..=BLOCK).map(row));
    for [south, north] in rows.array_windows() {
        for ([a, b], [d, c]) in south.array_windows().zip(north.array_windows()) {
            match [*a, *b, *c, *d] {
                [Some(a), Some(b), Some(c), Some(d)] => {
                    mesh.triangles.extend([[a, b, c], [a, c, d]])
                }
                some => mesh
                    .triangles
                    .extend(<[u32; 3]>::try_from(Vec::from_iter(some.into_iter().flatten()))),
            }
        }
    }
    mesh
}
