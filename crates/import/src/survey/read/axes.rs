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

/// Turns it so that z is up, and then moves it by `shift`.
pub fn stand_up(mesh: &mut Mesh, asked: Option<Up>, usual: Up, shift: DVec3) -> Reading<Facts> {
    let Some(first) = mesh.points.first().map(|point| point.at) else {
        return Ok(Facts::default());
    };
    let placed = |at: DVec3, up| shift + if up == Up::Y { dvec3(at.x, -at.z, at.y) } else { at };
    let start = placed(first, asked.unwrap_or(usual));
    // As 3D Tiles are. A far northing is as large, but comes with a small height.
    let on_globe =
        EARTH_RADIUS_M.contains(&start.length()) && start.abs().min_element() > HIGHEST_M;
    let up = asked.or_else(|| if on_globe { None } else { guess(mesh) }).unwrap_or(usual);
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

/// Ground faces up, while walls face all ways and cancel. Failing that, a place is wider than high.
fn guess(mesh: &Mesh) -> Option<Up> {
    let spots = || mesh.points.iter().map(|point| point.at);
    let (min, max) = (spots().reduce(DVec3::min)?, spots().reduce(DVec3::max)?);
    let (size, far) = (max - min, min.abs().min(max.abs()));
    let normal = |&triangle| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner.at);
        (b - a).cross(c - a) / 2.0
    };
    let facing = mesh.triangles.iter().map(normal).sum::<DVec3>().abs();
    let tests: [&dyn Fn(usize, usize) -> bool; 3] = [
        &|up, level| far[level] > FAR_NORTH_M && far[up] < HIGHEST_M,
        &|up, level| {
            facing[up] > MARGIN * facing[level] && facing[up] > size.x * size[level] / 10.0
        },
        &|up, level| MARGIN * size[up] < size[level].min(size.x),
    ];
    tests.into_iter().find_map(|test| test(2, 1).then_some(Up::Z).or(test(1, 2).then_some(Up::Y)))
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
