//! The mesh cut into small places. One cell may hold a whole cloud, so cells alone will not do.

use super::frame::Frame;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Bounds, CellId, NavMesh, Segment, SideId, Surface, Tolls};
use std::ops::Range;

/// What one cell has of one square or band. It is convex.
#[derive(Clone, Copy)]
pub struct Place {
    pub cell: CellId,
    /// Its row and its column.
    square: [u16; 2],
    pub spot: DVec2,
}

/// A step into a place.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: u32,
    /// `None` within a cell.
    pub side: Option<SideId>,
    pub length_m: f32,
    /// With the tolls of the ground.
    pub cost_m: f32,
}

pub struct Lattice {
    edges: [Vec<f64>; 2],
    side_m: f64,
    /// In order of cell and square.
    pub places: Vec<Place>,
    /// By cell, and by place, with one more for the end.
    first_places: Vec<u32>,
    first_links: Vec<u32>,
    links: Vec<Link>,
}

impl Lattice {
    pub fn new(frame: Frame, map: Bounds, mesh: &NavMesh, tolls: &impl Tolls) -> Self {
        let mut lattice = Self {
            edges: frame.edges(map),
            side_m: frame.side_m,
            places: Vec::new(),
            first_places: vec![0],
            first_links: vec![0],
            links: Vec::new(),
        };
        mesh.cells().for_each(|cell| lattice.cut(mesh, cell));
        mesh.cells().for_each(|cell| lattice.link(mesh, cell, tolls));
        lattice
    }

    fn band(&self, axis: usize, point: DVec2) -> u16 {
        let edges = &self.edges[axis];
        edges[1..edges.len() - 1].partition_point(|&edge| edge <= point[axis]) as u16
    }

    /// The parts of a convex outline in each band of an axis.
    fn slices(&self, outline: &[DVec2], axis: usize) -> Vec<(u16, Vec<DVec2>)> {
        let Bounds { min, max } = Bounds::around(outline.iter().copied());
        let slice = |band: u16| {
            let [low, high] = [band, band + 1].map(|edge| self.edges[axis][usize::from(edge)]);
            (band, clip(&clip(outline, |point| point[axis] - low), |point| high - point[axis]))
        };
        let slices = (self.band(axis, min)..=self.band(axis, max)).map(slice);
        slices.filter(|(_, corners)| !corners.is_empty()).collect()
    }

    fn cut(&mut self, mesh: &NavMesh, cell: CellId) {
        for (row, strip) in self.slices(&mesh.corners(cell), 1) {
            for (column, corners) in self.slices(&strip, 0) {
                let spot = corners.iter().sum::<DVec2>() / corners.len() as f64;
                self.places.push(Place { cell, square: [row, column], spot });
            }
        }
        self.first_places.push(self.places.len() as u32);
    }

    fn link(&mut self, mesh: &NavMesh, cell: CellId, tolls: &impl Tolls) {
        let mut entries = Vec::new();
        // No toll would do, as people prefer almost any way to a cloud.
        let is_cliff = |cell| mesh.surface(cell) == Surface::Cliff;
        let is_dared = |&side: &SideId| !is_cliff(cell) || is_cliff(mesh.side(side).cell);
        for side in mesh.entries(cell).filter(is_dared) {
            let (other, segment) = (mesh.side(side).cell, mesh.side(side).segment);
            let pair =
                |point| Some((self.place_at(cell, point)?, self.place_at(other, point)?, point));
            let mut pairs = Vec::from_iter(self.points_along(segment).filter_map(pair));
            pairs.dedup_by_key(|&mut (to, from, _)| (to, from));
            for (to, from, point) in pairs {
                let out = Segment { from: self.places[from as usize].spot, to: point };
                let on = Segment { from: point, to: self.places[to as usize].spot };
                let toll_m = tolls.along(other, out) + tolls.across(side) + tolls.along(cell, on);
                entries.push((to, Link::new(from, Some(side), out.length() + on.length(), toll_m)));
            }
        }
        entries.sort_by_key(|&(to, _)| to);
        let mut entries = entries.into_iter().peekable();
        for to in self.places_of(cell) {
            let Place { square: [row, column], spot, .. } = self.places[to as usize];
            for row in row.saturating_sub(1)..=row + 1 {
                let [first, end] = [column.saturating_sub(1), column + 2]
                    .map(|column| self.seek(cell, [row, column]));
                for from in (first..end).filter(|&from| from != to) {
                    let line = Segment { from: self.places[from as usize].spot, to: spot };
                    self.links.push(Link::new(from, None, line.length(), tolls.along(cell, line)));
                }
            }
            self.links.extend(std::iter::from_fn(|| Some(entries.next_if(|it| it.0 == to)?.1)));
            self.first_links.push(self.links.len() as u32);
        }
    }

    /// About one for each square that it passes.
    pub fn points_along(&self, line: Segment) -> impl Iterator<Item = DVec2> + use<> {
        let count = (line.length() / self.side_m) as u32 + 1;
        (0..count).map(move |n| line.from.lerp(line.to, (f64::from(n) + 0.5) / f64::from(count)))
    }

    fn places_of(&self, cell: CellId) -> Range<u32> {
        self.first_places[cell.0 as usize]..self.first_places[cell.0 as usize + 1]
    }

    /// The cell's first place from this square on.
    fn seek(&self, cell: CellId, square: [u16; 2]) -> u32 {
        let Range { start, end } = self.places_of(cell);
        let places = &self.places[start as usize..end as usize];
        start + places.partition_point(|place| place.square < square) as u32
    }

    /// Rounding may put a point a hair outside its cell, and then the nearest place counts.
    pub fn place_at(&self, cell: CellId, point: DVec2) -> Option<u32> {
        let square = [self.band(1, point), self.band(0, point)];
        let (found, all) = (self.seek(cell, square), self.places_of(cell));
        if all.contains(&found) && self.places[found as usize].square == square {
            return Some(found);
        }
        all.min_by_key(|&place| self.places[place as usize].spot.distance_squared(point).to_bits())
    }

    pub fn links_into(&self, place: u32) -> &[Link] {
        let [first, end] =
            [place, place + 1].map(|place| self.first_links[place as usize] as usize);
        &self.links[first..end]
    }
}

impl Link {
    fn new(from: u32, side: Option<SideId>, length_m: f64, toll_m: f64) -> Self {
        Self { from, side, length_m: length_m as f32, cost_m: (length_m + toll_m).max(0.0) as f32 }
    }
}

/// The part of a convex outline whose depth is not negative (Sutherland and Hodgman 1974).
fn clip(outline: &[DVec2], depth: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(outline.len() + 1);
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (first, last) = (depth(from), depth(to));
        kept.extend((first >= 0.0).then_some(from));
        kept.extend((first * last < 0.0).then(|| from.lerp(to, first / (first - last))));
    }
    kept
}
