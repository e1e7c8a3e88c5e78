//! Ground to place people on, as triangles that each lie in one cell of the mesh.

use crate::document::Document;
use crate::site::Site;
use crate::source::Result;
use crate::{overlay, shapes};
use glam::DVec2;
use rand::RngExt;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, CellId, Map, NavError, NavMesh, Polygon};
use rescuesim_settings::Shape;
use rescuesim_world::random::Stream;

/// A convex part of a cell.
pub(crate) type Piece = (CellId, Vec<DVec2>);

#[derive(Default)]
pub(crate) struct Region {
    triangles: Vec<(CellId, [DVec2; 3])>,
    /// Of each triangle and all before it.
    areas_m2: Vec<f64>,
}

/// The ground of one level under the shape that stands at `key`.
pub(crate) fn read(
    document: &Document,
    site: &Site,
    key: &str,
    area: &Shape,
    level: i32,
) -> Result<Vec<Piece>> {
    let shapes = shapes::all_to_local(shapes::read(document, key, area)?, site.map.origin);
    under(document, site, key, &shapes, level)
}

/// The same under local shapes, which `key` gives.
pub(crate) fn under(
    document: &Document,
    site: &Site,
    key: &str,
    shapes: &[Polygon],
    level: i32,
) -> Result<Vec<Piece>> {
    let is_near = shapes.iter().all(shapes::is_within_reach);
    let pieces = if is_near { covered(&site.mesh, shapes, level) } else { Ok(vec![]) };
    let problem = match pieces {
        Ok(pieces) if !pieces.is_empty() => return Ok(pieces),
        Ok(_) if !is_near => format!("`{key}` reaches far beyond the map"),
        Ok(_) => format!("`{key}` lies {}", site.outside(level)),
        Err(error) => format!("`{key}` {}", error.problem),
    };
    let remedy = format!("draw it over {}; {}", site.medium.ground(), site.extent());
    Err(document.refuse(key, problem, remedy))
}

fn covered(mesh: &NavMesh, shapes: &[Polygon], level: i32) -> Result<Vec<Piece>, NavError> {
    let as_area = |(shape, id)| Area::new(AreaId(id), AreaKind::Ground, shape);
    let areas = overlay::union(shapes).into_iter().zip(1..).map(as_area).collect();
    let convex = NavMesh::new(&Map { areas, ..Map::default() })?;
    let outline = |mesh: &NavMesh, cell| Polygon { rings: vec![mesh.corners(cell)] };
    let mut pieces = Vec::new();
    for part in convex.cells().map(|cell| outline(&convex, cell)) {
        for cell in mesh.cells_touching(&part, level) {
            let shared = overlay::intersection(&part, &outline(mesh, cell));
            pieces.extend(shared.into_iter().map(|mut shape| (cell, shape.rings.swap_remove(0))));
        }
    }
    Ok(pieces)
}

impl FromIterator<Piece> for Region {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        let mut region = Self::default();
        for (cell, corners) in pieces {
            for pair in corners[1..].windows(2) {
                let area_m2 = (pair[0] - corners[0]).perp_dot(pair[1] - corners[0]).abs() / 2.0;
                region.areas_m2.push(region.area_m2() + area_m2);
                region.triangles.push((cell, [corners[0], pair[0], pair[1]]));
            }
        }
        region
    }
}

impl Region {
    pub fn area_m2(&self) -> f64 {
        self.areas_m2.last().copied().unwrap_or(0.0)
    }

    /// With repeats.
    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.triangles.iter().map(|&(cell, _)| cell)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.triangles.iter().flat_map(|&(_, corners)| corners))
    }

    /// Every point is equally likely.
    pub fn random_point(&self, rng: &mut Stream) -> (CellId, DVec2) {
        let share_m2 = rng.random::<f64>() * self.area_m2();
        let index = self.areas_m2.partition_point(|&sum_m2| sum_m2 < share_m2);
        let (cell, [a, b, c]) = self.triangles[index];
        let (u, v): (f64, f64) = (rng.random(), rng.random());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        (cell, a + (b - a) * u + (c - a) * v)
    }

    /// A point on the line between two triangles may come twice.
    pub fn lattice_points(&self, lattice: Lattice) -> impl Iterator<Item = (CellId, DVec2)> {
        self.triangles.iter().flat_map(move |&(cell, corners)| {
            lattice.within(corners).map(move |point| (cell, point))
        })
    }
}

/// Points in a honeycomb, each `pitch_m` from its six neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub anchor: DVec2,
    pub pitch_m: f64,
}

impl Lattice {
    /// The distance between rows, in pitches.
    pub const ROW_SHARE: f64 = 0.866_025_403_784_438_7;

    /// One of the points around `point`.
    pub fn round(self, point: DVec2) -> DVec2 {
        let row = self.row_at(point.y).round();
        self.point(row, self.column_at(row, point.x).round())
    }

    fn row_at(self, y: f64) -> f64 {
        (y - self.anchor.y) / (self.pitch_m * Self::ROW_SHARE)
    }

    fn column_at(self, row: f64, x: f64) -> f64 {
        (x - self.anchor.x) / self.pitch_m - row / 2.0
    }

    fn point(self, row: f64, column: f64) -> DVec2 {
        self.anchor + DVec2::new(column + row / 2.0, row * Self::ROW_SHARE) * self.pitch_m
    }

    fn within(self, [a, b, c]: [DVec2; 3]) -> impl Iterator<Item = DVec2> {
        let whole_numbers = |low: f64, high: f64| low.ceil() as i32..=high.floor() as i32;
        let Bounds { min, max } = Bounds::around([a, b, c]);
        whole_numbers(self.row_at(min.y), self.row_at(max.y)).map(f64::from).flat_map(move |row| {
            let y = self.point(row, 0.0).y;
            let edges = [(a, b), (b, c), (c, a)].into_iter();
            let crossed = edges.filter(|(from, to)| (from.y > y) != (to.y > y));
            let cuts = crossed.map(|(from, to)| from.lerp(to, (y - from.y) / (to.y - from.y)));
            let Bounds { min, max } = Bounds::around(cuts);
            let columns = whole_numbers(self.column_at(row, min.x), self.column_at(row, max.x));
            columns.map(move |column| self.point(row, column.into()))
        })
    }
}
