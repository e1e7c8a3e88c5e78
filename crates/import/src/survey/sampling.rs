//! Measures a mesh as a laser would that came straight down on the middle of each cell.

use super::mesh::{Mesh, Point};
use super::voxels::{Source, Voxels};
use glam::{DVec2, DVec3, dvec2};

/// In cells. A middle that lies on an edge belongs to the triangles on both sides.
const SLACK: f64 = 1e-6;

pub fn sample(mesh: &Mesh, voxels: &mut Voxels) {
    mesh.points.iter().for_each(|point| voxels.touch(point.at));
    for &triangle in &mesh.triangles {
        if voxels.is_full() {
            return;
        }
        let corners = mesh.corners(triangle);
        // So that walls, which no laser from above hits, tie roofs to the ground.
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            touch_line(corners[from].at, corners[to].at, voxels);
        }
        measure(&corners, voxels);
    }
}

/// Without its ends.
fn touch_line(from: DVec3, to: DVec3, voxels: &mut Voxels) {
    let steps = ((to - from).abs().max_element() / voxels.grid.cell_m).ceil();
    for step in 1..steps as u32 {
        voxels.touch(from.lerp(to, f64::from(step) / steps));
    }
}

fn measure(corners: &[Point; 3], voxels: &mut Voxels) {
    let grid = voxels.grid;
    let [a, b, c] = corners.map(|it| (it.at.truncate() - grid.corner) / grid.cell_m - 0.5);
    let spread = (b - a).perp_dot(c - a);
    if spread.abs() < SLACK {
        return;
    }
    let heights = corners.map(|corner| corner.at.z);
    let normal =
        (b - a).extend(heights[1] - heights[0]).cross((c - a).extend(heights[2] - heights[0]));
    let rise_m = normal.truncate().abs().max_element() / spread.abs();
    let [lowest, highest] = [f64::min, f64::max].map(|end| heights.into_iter().fold(f64::NAN, end));
    for y in whole_numbers(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), grid.size.y) {
        let crossings = [(a, b), (b, c), (c, a)].map(|(from, to)| crossing(from, to, y));
        let [west, east] =
            [f64::min, f64::max].map(|end| crossings.into_iter().fold(f64::NAN, end));
        for x in whole_numbers(west, east, grid.size.x) {
            let spot = dvec2(x, y);
            let shares = [(b, c), (c, a), (a, b)]
                .map(|(from, to)| ((to - from).perp_dot(spot - from) / spread).clamp(0.0, 1.0));
            let rise = |nth: usize| shares[nth] * (corners[nth].at.z - corners[0].at.z);
            let height = corners[0].at.z + rise(1) + rise(2);
            let at = (grid.corner + (spot + 0.5) * grid.cell_m).extend(height);
            voxels.add(&Point { at, ..corners[0] }, Source::Mesh);
            if rise_m > grid.cell_m {
                // On a cliff the next cell's height is too far off to touch this one.
                let [from, to] =
                    [-1.0, 1.0].map(|it| (height + it * rise_m).clamp(lowest, highest));
                touch_line(at.with_z(from), at.with_z(to), voxels);
            }
        }
    }
}

/// Where an edge meets a row; NaN if it does not.
fn crossing(from: DVec2, to: DVec2, y: f64) -> f64 {
    let meets = (from.y.min(to.y) - SLACK..=from.y.max(to.y) + SLACK).contains(&y);
    let share = ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
    if meets { from.x + share * (to.x - from.x) } else { f64::NAN }
}

fn whole_numbers(least: f64, most: f64, count: i32) -> impl Iterator<Item = f64> {
    let first = ((least - SLACK).ceil() as i32).max(0);
    let end = ((most + SLACK + 1.0).floor() as i32).min(count);
    (first..end).map(f64::from)
}
