//! Which way is up in a mesh. Files that have y up have z to the south.

use super::{Facts, HIGHEST_M, Reading};
use crate::Projection;
use crate::survey::Up;
use crate::survey::mesh::Mesh;
use glam::{DVec3, dvec3};
use proj4rs::Proj;

/// How much plainer the signs of one axis must be than those of the others.
const MARGIN: f64 = 3.0;
/// Only map coordinates are so large.
const FAR_NORTH_M: f64 = 1e5;
const EARTH_RADIUS_M: std::ops::Range<f64> = 6.34e6..6.40e6;

/// Given a mesh and the usual axis of its format, where only its shape can tell.
pub type Guess<'a> = &'a mut dyn FnMut(&Mesh, Up) -> Up;

/// Turns it so that z is up, and then moves it by `shift`.
pub fn stand_up(
    mesh: &mut Mesh,
    asked: Option<Up>,
    usual: Up,
    shift: DVec3,
    guess: Guess,
) -> Reading<Facts> {
    let Some(first) = mesh.points.first().map(|point| point.at) else {
        return Ok(Facts::default());
    };
    let placed = |at: DVec3, up| shift + if up == Up::Y { dvec3(at.x, -at.z, at.y) } else { at };
    let start = placed(first, asked.unwrap_or(usual));
    // As 3D Tiles are. A far northing is as large, but comes with a small height.
    let on_globe =
        EARTH_RADIUS_M.contains(&start.length()) && start.abs().min_element() > HIGHEST_M;
    let up = asked.unwrap_or_else(|| if on_globe { usual } else { guess(mesh, usual) });
    mesh.points.iter_mut().for_each(|point| point.at = placed(point.at, up));
    let turned = match up {
        Up::Y => "meshes that looked Y up and were turned (--up z keeps them)",
        Up::Z => "glTF meshes that looked Z up and were read so (--up y turns them)",
    };
    Ok(Facts {
        projection: on_globe.then(|| to_degrees(mesh)).transpose()?,
        unusable: None,
        turned: (asked.is_none() && up != usual).then_some(turned),
    })
}

/// What a mesh shows of its up axis, in its file's axes. Those of tiles add up to those of the whole.
#[derive(Clone, Copy)]
pub struct Signs {
    usual: Up,
    min: DVec3,
    max: DVec3,
    /// The sum of its normals, each as long as its triangle is large.
    facing: DVec3,
}

impl Signs {
    pub fn of(mesh: &Mesh, usual: Up) -> Self {
        let spots = || mesh.points.iter().map(|point| point.at);
        let normal = |&triangle| {
            let [a, b, c] = mesh.corners(triangle).map(|corner| corner.at);
            (b - a).cross(c - a) / 2.0
        };
        Self {
            usual,
            min: spots().fold(DVec3::INFINITY, DVec3::min),
            max: spots().fold(DVec3::NEG_INFINITY, DVec3::max),
            facing: mesh.triangles.iter().map(normal).sum(),
        }
    }

    pub fn with(self, other: Self) -> Self {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Self { min, max, facing: self.facing + other.facing, ..self }
    }

    /// Ground faces up, while walls face all ways and cancel. Failing that, a place is wider than high.
    pub fn up(&self) -> Up {
        let (size, far) = (self.max - self.min, self.min.abs().min(self.max.abs()));
        let facing = self.facing.abs();
        let tests: [&dyn Fn(usize, usize) -> bool; 3] = [
            &|up, level| far[level] > FAR_NORTH_M && far[up] < HIGHEST_M,
            &|up, level| {
                facing[up] > MARGIN * facing[level] && facing[up] > size.x * size[level] / 10.0
            },
            &|up, level| MARGIN * size[up] < size[level].min(size.x),
        ];
        let mut verdicts = tests.into_iter().map(|test| (test(2, 1), test(1, 2)));
        let verdict = verdicts.find(|&(is_z, is_y)| is_z || is_y);
        verdict.map_or(self.usual, |(is_z, _)| if is_z { Up::Z } else { Up::Y })
    }
}

/// From the Earth's centre to longitude, latitude and height above the ellipsoid.
fn to_degrees(mesh: &mut Mesh) -> Reading<Projection> {
    let from = Proj::from_proj_string("+proj=geocent +datum=WGS84")?;
    let to = Proj::from_proj_string("+proj=longlat +datum=WGS84")?;
    for point in &mut mesh.points {
        let mut at: (f64, f64, f64) = point.at.into();
        proj4rs::transform::transform(&from, &to, &mut at)?;
        point.at = dvec3(at.0.to_degrees(), at.1.to_degrees(), at.2);
    }
    Ok(Projection::from_epsg(4326)?)
}
