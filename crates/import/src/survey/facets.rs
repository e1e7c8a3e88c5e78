//! The flat faces of roofs, found by growing a plane from each flat spot.

use super::grid::Grid;
use super::regions;
use super::surface::{Column, Surface};
use super::voxels::Source;
use glam::{DMat3, DVec3, Vec3};

/// How far a facet's cells lie from its plane, in cells, and the cosine of how far they tilt from it.
const FLATNESS: f64 = 0.3;
const LEAST_ALIGNMENT: f64 = 0.966;
/// Of 65 degrees. Anything steeper is a wall or the side of a tree.
const LEAST_UPRIGHTNESS: f64 = 0.42;
const SMALLEST_M2: f64 = 3.0;
/// Photogrammetry smooths a crown, and a smaller part of one can pass for flat.
const SURE_M2: f64 = 20.0;
/// In radians. The normals of a curved patch fill all the tilt that is allowed, and a plane's do not.
const MOST_SCATTER: f32 = 0.1;
const FEWEST_FACET_CELLS: usize = 4;
/// A green facet that is larger is a lawn on a roof, or copper.
const LARGEST_GREEN_M2: f64 = 50.0;

/// Sums for the plane that fits some points best.
#[derive(Clone, Copy)]
struct Fit {
    origin: DVec3,
    products: DMat3,
    heights: DVec3,
}

impl Fit {
    fn at(origin: DVec3) -> Self {
        Self { origin, products: DMat3::ZERO, heights: DVec3::ZERO }
    }

    fn add(&mut self, point: DVec3) {
        let offset = point - self.origin;
        let terms = offset.with_z(1.0);
        self.products += DMat3::from_cols(terms * terms.x, terms * terms.y, terms);
        self.heights += terms * offset.z;
    }

    /// `None` if the points lie in a line.
    fn plane(&self) -> Option<Plane> {
        let solved = (self.products.determinant() > 1e-6).then(|| self.products.inverse())?;
        let terms = solved * self.heights;
        let normal = (-terms).with_z(1.0).normalize();
        Some(Plane { normal, through: self.origin + DVec3::Z * terms.z })
    }
}

#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    through: DVec3,
}

impl Plane {
    fn distance(&self, point: DVec3) -> f64 {
        (point - self.through).dot(self.normal).abs()
    }
}

fn point(grid: &Grid, heights: &[f32], cell: usize) -> DVec3 {
    grid.centre(cell).extend(heights[cell].into())
}

/// The plane of the three by three cells around one, if they have any.
fn local_plane(grid: &Grid, heights: &[f32], cell: usize) -> Option<Plane> {
    if heights[cell].is_nan() {
        return None;
    }
    let solid = || grid.around(cell).filter(|&near| !heights[near].is_nan());
    let points = || solid().map(|near| point(grid, heights, near));
    let mut fit = Fit::at(point(grid, heights, cell));
    points().for_each(|point| fit.add(point));
    let plane = fit.plane().filter(|it| solid().count() >= 6 && it.normal.z > LEAST_UPRIGHTNESS)?;
    points().all(|point| plane.distance(point) < FLATNESS * grid.cell_m).then_some(plane)
}

/// Whether each cell is in a facet. Only those with a height take part.
pub fn find(surface: &Surface, heights: &[f32]) -> Vec<bool> {
    let Surface { grid, columns, .. } = surface;
    let normals = grid.map(|cell| local_plane(grid, heights, cell).map(|it| it.normal.as_vec3()));
    let (mut taken, mut roofs) = (vec![false; grid.count()], vec![false; grid.count()]);
    for seed in 0..grid.count() {
        let unused = !taken[seed] && normals[seed].is_some();
        let Some(mut plane) = unused.then(|| local_plane(grid, heights, seed)).flatten() else {
            continue;
        };
        let (mut fit, mut count) = (Fit::at(plane.through), 0);
        let facet = regions::flood(grid, seed, &mut taken, |_, cell| {
            let point = point(grid, heights, cell);
            let aligned = |it: Vec3| it.as_dvec3().dot(plane.normal) > LEAST_ALIGNMENT;
            let fits = normals[cell].is_some_and(aligned)
                && plane.distance(point) < FLATNESS * grid.cell_m;
            if fits {
                fit.add(point);
                count += 1;
                plane = fit.plane().filter(|_| count >= 9).unwrap_or(plane);
            }
            fits
        });
        let mostly = |test: fn(&Column) -> bool| {
            2 * facet.iter().filter(|&&cell| test(&columns[cell])).count() > facet.len()
        };
        let area_m2 = grid.area_m2(facet.len());
        let is_roof = if facet.len() < FEWEST_FACET_CELLS || area_m2 < SMALLEST_M2 {
            false
        } else if mostly(Column::is_green) {
            area_m2 > LARGEST_GREEN_M2
        } else {
            // To a laser no crown is smooth.
            let by_laser =
                surface.has_echoes && !mostly(|it| it.pierced || it.source == Source::Mesh);
            area_m2 >= SURE_M2
                || by_laser
                || scatter(facet.iter().filter_map(|&cell| normals[cell])) < MOST_SCATTER
        };
        facet.into_iter().for_each(|cell| roofs[cell] = is_roof);
    }
    roofs
}

/// The RMS distance of unit vectors from their mean.
fn scatter(normals: impl Iterator<Item = Vec3>) -> f32 {
    let (sum, count) = normals.fold((Vec3::ZERO, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    (1.0 - (sum / count).length_squared()).max(0.0).sqrt()
}
