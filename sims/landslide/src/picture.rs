//! A flow at one moment, on the cells of a grid.

use crate::bed::Bed;
use crate::flow::Flow;
use crate::particle::Particle;
use glam::{DVec2, IVec2, Vec2, Vec3, ivec2};
use rescuesim_sim_sdk::geometry::Segment;
use rescuesim_sim_sdk::world::{TILE_SIDE, TileKey, Tiles};
use std::collections::BTreeMap;

/// A stamp is square, so this share of the kernels' radius spreads earth as widely as they do.
const REACH_SHARE: f64 = 0.95;
/// It reaches at least so many cells, or it could slip between their middles.
const LEAST_REACH_CELLS: f64 = 1.25;
const SIDE: i32 = TILE_SIDE as i32;

/// In each cell, the thickness times the velocity along x and y, and the thickness.
type Sheet = [[Vec3; TILE_SIDE]; TILE_SIDE];

pub struct Picture {
    pub cell_m: f64,
    sheets: BTreeMap<TileKey, Box<Sheet>>,
}

/// One particle's shares of the cells round it, which need not add up to 1.
#[derive(Default)]
struct Stamp {
    first: IVec2,
    along: [Vec<f32>; 2],
    /// Row by row.
    shares: Vec<f32>,
}

impl Picture {
    pub fn of(flow: &Flow, bed: &Bed, cell_m: f64) -> Self {
        Self::of_some(flow, bed, cell_m, |_| true)
    }

    /// `None` if that is all of it.
    pub fn of_loose(flow: &Flow, bed: &Bed, cell_m: f64) -> Option<Self> {
        let is_all = flow.particles.iter().all(Particle::is_loose);
        (!is_all).then(|| Self::of_some(flow, bed, cell_m, Particle::is_loose))
    }

    /// Each particle's whole volume lands on cells that no wall parts from it.
    fn of_some(flow: &Flow, bed: &Bed, cell_m: f64, is_drawn: fn(&Particle) -> bool) -> Self {
        let reach_m = (REACH_SHARE * f64::from(flow.radius_m)).max(LEAST_REACH_CELLS * cell_m);
        let (mut picture, mut stamp) = (Self { cell_m, sheets: BTreeMap::new() }, Stamp::default());
        for particle in flow.particles.iter().filter(|particle| is_drawn(particle)) {
            stamp.shape(particle.position / cell_m, reach_m / cell_m);
            if f64::from(particle.clearance_m) < reach_m {
                stamp.mask(particle, bed, reach_m, cell_m);
            }
            let whole_m2 = stamp.shares.iter().sum::<f32>() * (cell_m * cell_m) as f32;
            let value = particle.velocity.with_z(1.0) * (particle.mass() / whole_m2);
            picture.press(&stamp, value);
        }
        picture
    }

    fn press(&mut self, stamp: &Stamp, value: Vec3) {
        let size = ivec2(stamp.along[0].len() as i32, stamp.along[1].len() as i32);
        let [first, last] =
            [stamp.first, stamp.first + size - 1].map(|it| it.div_euclid(IVec2::splat(SIDE)));
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let sheet = self.sheets.entry(TileKey { z: 0, y, x }).or_default();
            let offset = stamp.first - ivec2(x, y) * SIDE;
            let (from, to) = (offset.max(IVec2::ZERO), (offset + size).min(IVec2::splat(SIDE)));
            for row in from.y..to.y {
                let shares =
                    &stamp.shares[((row - offset.y) * size.x + from.x - offset.x) as usize..];
                let cells = &mut sheet[row as usize][from.x as usize..to.x as usize];
                cells.iter_mut().zip(shares).for_each(|(cell, &share)| *cell += value * share);
            }
        }
    }

    pub fn add_to(&self, layer: &mut Tiles) {
        for (&key, sheet) in &self.sheets {
            let cells = layer.entry(key).or_default().as_flattened_mut();
            cells.iter_mut().zip(sheet.as_flattened()).for_each(|(sum, cell)| *sum += cell.z);
        }
    }

    /// The cells that are at least so thick, each with its thickness and its velocity.
    pub fn cells(&self, least_m: f32) -> impl Iterator<Item = (IVec2, f32, Vec2)> {
        self.sheets.iter().flat_map(move |(key, sheet)| {
            let thick = (0..).zip(sheet.as_flattened()).filter(move |(_, it)| it.z >= least_m);
            thick.map(|(index, it)| {
                let cell = ivec2(key.x, key.y) * SIDE + ivec2(index % SIDE, index / SIDE);
                (cell, it.z, it.truncate() / it.z)
            })
        })
    }
}

pub fn middle_of(cell: IVec2, cell_m: f64) -> DVec2 {
    (cell.as_dvec2() + 0.5) * cell_m
}

impl Stamp {
    /// Both are in cells.
    fn shape(&mut self, point: DVec2, reach: f64) {
        let (point, per_cell) = (point - 0.5, 1.0 / reach as f32);
        let last = (point + reach).floor().as_ivec2();
        self.first = (point - reach).ceil().as_ivec2();
        for (axis, shares) in self.along.iter_mut().enumerate() {
            let start = (f64::from(self.first[axis]) - point[axis]) as f32;
            shares.clear();
            shares.extend((0..last[axis] - self.first[axis] + 1).map(|step| {
                let off = (start + step as f32) * per_cell;
                let within = (1.0 - off * off).max(0.0);
                within * within * within
            }));
        }
        self.shares.clear();
        for &row in &self.along[1] {
            self.shares.extend(self.along[0].iter().map(|&column| column * row));
        }
    }

    /// It stays whole in an alley that is too narrow to hold the middle of any cell.
    fn mask(&mut self, particle: &Particle, bed: &Bed, reach_m: f64, cell_m: f64) {
        let (from, width) = (particle.position, self.along[0].len() as i32);
        let walls = bed.walls(from, 1.5 * reach_m, particle.thickness_m);
        let masked = Vec::from_iter((0..).zip(&self.shares).map(|(index, &share)| {
            let to = middle_of(self.first + ivec2(index % width, index / width), cell_m);
            if walls.bar(Segment { from, to }) { 0.0 } else { share }
        }));
        if masked.iter().sum::<f32>() > 1e-3 {
            self.shares = masked;
        }
    }
}
