//! What was measured in each cube of the grid. It grows with the survey's area, not with its points.

use super::grid::Grid;
use super::mesh::{Class, Colour, Echo, Point};
use glam::DVec3;

pub const MOST_VOXELS: usize = 40_000_000;
/// Points wait unsorted until there are this many, or half as many as there are voxels.
const BATCH: usize = 1 << 20;
/// A grid with fewer of its cells hit than this is finer than the points.
const LEAST_COVER: f64 = 0.75;
const COARSEST_M: f64 = 8.0;

/// Heights are whole millimetres, so that sums do not hang on their order.
#[derive(Clone, Copy, Debug)]
pub struct Voxel {
    pub cell: u32,
    pub layer: i32,
    pub class: Class,
    /// None if only an edge of a mesh passes through.
    pub samples: u32,
    pub sum_mm: i64,
    pub lowest_mm: i32,
    pub colour: Option<Colour>,
    /// Whether a laser pulse went on past it.
    pub pierced: bool,
    /// Whether a pulse that had passed something ended here.
    pub sheltered: bool,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Cloud,
    /// A cloud in which the ground has its class.
    ClassifiedCloud,
    Mesh,
}

impl Voxel {
    pub fn key(&self) -> (u32, i32, Class) {
        (self.cell, self.layer, self.class)
    }

    pub fn mean_m(&self) -> f32 {
        (self.sum_mm as f64 / f64::from(self.samples) / 1000.0) as f32
    }

    pub fn absorb(&mut self, other: &Self) {
        self.samples += other.samples;
        self.sum_mm += other.sum_mm;
        let lowest = (self.lowest_mm, self.colour).min((other.lowest_mm, other.colour));
        (self.lowest_mm, self.colour) = (lowest.0, lowest.1.or(self.colour.max(other.colour)));
        self.pierced |= other.pierced;
        self.sheltered |= other.sheltered;
        self.source = self.source.max(other.source);
    }
}

pub struct Voxels {
    pub grid: Grid,
    /// After `settle`, one for each key and in that order.
    pub all: Vec<Voxel>,
    settled: usize,
}

impl Voxels {
    pub fn new(grid: Grid) -> Self {
        Self { grid, all: Vec::new(), settled: 0 }
    }

    pub fn add(&mut self, point: &Point, source: Source) {
        let (cell, layer) = locate(&self.grid, point.at);
        let height_mm = (point.at.z * 1000.0).round() as i32;
        self.push(Voxel {
            cell,
            layer,
            class: point.class,
            samples: 1,
            sum_mm: height_mm.into(),
            lowest_mm: height_mm,
            colour: point.colour,
            pierced: point.echo == Echo::Early,
            sheltered: point.echo == Echo::Last,
            source,
        });
    }

    /// Notes that a mesh passes here, without measuring a height.
    pub fn touch(&mut self, at: DVec3) {
        let (cell, layer) = locate(&self.grid, at);
        self.push(Voxel {
            cell,
            layer,
            class: Class::Unknown,
            samples: 0,
            sum_mm: 0,
            lowest_mm: i32::MAX,
            colour: None,
            pierced: false,
            sheltered: false,
            source: Source::Mesh,
        });
    }

    /// Once it is full it takes no more.
    pub fn push(&mut self, voxel: Voxel) {
        if !self.is_full() {
            self.all.push(voxel);
        }
        if self.all.len() - self.settled > BATCH.max(self.settled / 2) {
            self.settle();
        }
    }

    pub fn is_full(&self) -> bool {
        self.settled > MOST_VOXELS
    }

    pub fn settle(&mut self) {
        self.all.sort_by_key(Voxel::key);
        self.all.dedup_by(|next, kept| {
            let same = next.key() == kept.key();
            if same {
                kept.absorb(next);
            }
            same
        });
        self.settled = self.all.len();
    }

    /// The voxels of each cell that has any, from the bottom up.
    pub fn columns(&self) -> impl Iterator<Item = &[Voxel]> {
        self.all.chunk_by(|one, next| one.cell == next.cell)
    }

    /// Widens the cells until most of those among the points hold one.
    pub fn fit_to_spacing(&mut self) {
        while self.grid.cell_m < COARSEST_M {
            let (fine, coarse) = (self.grid, self.grid.coarser());
            let parent = |voxel: &Voxel| coarse.nearest(fine.centre(voxel.cell as usize));
            let mut hit = vec![false; coarse.count()];
            self.all.iter().for_each(|voxel| hit[parent(voxel)] = true);
            let blocks = hit.iter().filter(|&&hit| hit).count() as f64;
            let meshed = self.all.iter().all(|voxel| voxel.source == Source::Mesh);
            if meshed || self.columns().count() as f64 >= LEAST_COVER * 4.0 * blocks {
                return;
            }
            for voxel in &mut self.all {
                (voxel.cell, voxel.layer) = (parent(voxel) as u32, voxel.layer.div_euclid(2));
            }
            self.grid = coarse;
            self.settle();
        }
    }
}

/// The cell and the layer of a point.
pub fn locate(grid: &Grid, at: DVec3) -> (u32, i32) {
    (grid.nearest(at.truncate()) as u32, (at.z / grid.cell_m).floor() as i32)
}
