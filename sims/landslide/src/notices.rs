//! What the other simulators are told: where a slide will go, where it is, and what it leaves.
//! The constants are our own guesses.

use crate::bed::Bed;
use crate::picture::{Picture, middle_of};
use crate::release::Release;
use crate::{FRAME_S, LONGEST_S};
use glam::{IVec2, Vec2, ivec2};
use rescuesim_sim_sdk::settings::Landslide;
use rescuesim_sim_sdk::world::standard::FULL_HIT_POINTS;
use rescuesim_sim_sdk::{Square, Sweep, Warning};
use rescuesim_sph::SimdLevel;
use std::collections::BTreeSet;

/// Thinner earth does nothing to anybody.
const LEAST_THICKNESS_M: f32 = 0.1;
/// Earth strikes with its full pressure from this thickness, and buries from the second.
const FULL_BLOW_M: f32 = 1.0;
const BURYING_M: f32 = 0.3;
/// With more cells than this, the crowd gets coarser ones.
const MOST_SQUARES: usize = 8192;
/// What people expect is a run with so many particles, in frames of this length.
const EXPECTED_COUNT: f64 = 256.0;
const EXPECTED_FRAME_S: f64 = 1.0;
const NOTICED_M: f32 = 1000.0;

/// Circles over the path that people expect it to take.
pub fn warnings(release: &Release, bed: &Bed, simd: SimdLevel) -> Vec<Warning> {
    let count = release.count.min(EXPECTED_COUNT);
    let (mut flow, cell_m) = (release.flow(bed, count), release.spacing_m(count));
    let mut path = BTreeSet::new();
    for _ in 0..(LONGEST_S / EXPECTED_FRAME_S) as u32 {
        let picture = Picture::of(&flow, bed, cell_m);
        path.extend(picture.cells(LEAST_THICKNESS_M).map(|(cell, ..)| cell.to_array()));
        flow.advance(bed, simd, EXPECTED_FRAME_S as f32);
        if flow.has_stopped() {
            break;
        }
    }
    let deadly = Warning { danger: 1.0, noticed_m: NOTICED_M, ..Warning::default() };
    deadly.over_cells(path.into_iter().map(IVec2::from).collect(), cell_m as f32)
}

/// For the frame from `from_s`.
pub fn sweeps(picture: &Picture, slide: &Landslide, bed: &Bed, from_s: f64) -> Vec<Sweep> {
    let near = bed.map_bounds.grown(picture.cell_m);
    let cells = picture.cells(LEAST_THICKNESS_M);
    let cells = Vec::from_iter(cells.filter(|it| near.contains(middle_of(it.0, picture.cell_m))));
    let stride = IVec2::splat((cells.len() as f64 / MOST_SQUARES as f64).sqrt().ceil() as i32);
    let side_m = picture.cell_m * f64::from(stride.x);
    let sweep = |(cell, thickness_m, velocity): (IVec2, f32, Vec2)| {
        let pressure = slide.density as f32 * velocity.length_squared();
        let blow = pressure / slide.deadly_pressure as f32 * (thickness_m / FULL_BLOW_M).min(1.0);
        let depth_m = if thickness_m >= BURYING_M { thickness_m } else { 0.0 };
        Sweep {
            square: square(cell.div_euclid(stride), side_m, from_s),
            until_s: (from_s + FRAME_S) as f32,
            thickness_m,
            velocity: velocity.clamp_length_max(500.0),
            harm: FULL_HIT_POINTS * blow.min(1.0),
            buriedness: slide.buriedness as f32 * depth_m,
        }
    };
    cells.into_iter().filter(|it| it.0.rem_euclid(stride) == stride / 2).map(sweep).collect()
}

/// It reaches into the buildings beside it, or it would leave a way along their walls.
pub fn debris(deposit: &Picture, slide: &Landslide, bed: &Bed, from_s: f64) -> Vec<Square> {
    let mut cells = BTreeSet::new();
    for (cell, ..) in deposit.cells(slide.debris as f32) {
        let around = (0..9).map(|index| cell + ivec2(index % 3, index / 3) - 1);
        let covered =
            around.filter(|&it| it == cell || bed.is_built_on(middle_of(it, deposit.cell_m)));
        cells.extend(covered.map(|cell| cell.to_array()));
    }
    cells.into_iter().map(|cell| square(cell.into(), deposit.cell_m, from_s)).collect()
}

fn square(cell: IVec2, side_m: f64, from_s: f64) -> Square {
    let middle = middle_of(cell, side_m).as_vec2();
    Square { middle, side_m: side_m as f32, from_s: from_s as f32 }
}
