//! One sub-step of the bodies that are near each other.

use crate::forces::{Felt, Forces, Motions, Pressures};
use crate::model::{Model, REACH_M, SMOOTHING_M};
use crate::stride::Strider;
use crate::walker::{Task, Walker};
use glam::{DVec2, Vec2};
use rescuesim_sph::{
    CHUNK, Grid, Index, Kernels, Key, Neighbours, Places, SimdLevel, Survey, for_each_job,
};

/// How long people take to get used to a density. Both values are our own.
const HABITUATION_S: f32 = 2.5;
/// Those who stand need no room to step, and accept this many times the rest density.
const STANDING_TOLERANCE: f32 = 2.0;

/// Working space, none of which has to be saved.
#[derive(Default)]
pub struct Throng {
    simd: SimdLevel,
    /// Of the walkers, as far as they are known.
    keys: Vec<Key>,
    index: Index,
    sorted: Vec<Walker>,
    places: Places,
    motions: Motions,
    pressures: Pressures,
    neighbours: Vec<Neighbours>,
}

fn grid() -> Grid {
    Grid::new(f64::from(REACH_M))
}

fn key_of(walker: &Walker) -> Key {
    if walker.is_on_map() { grid().key(walker.felt_position(), walker.level) } else { Key::GONE }
}

impl Throng {
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, ..Self::default() }
    }

    /// Call it after changing walkers in any way but by appending some.
    pub fn forget_keys(&mut self) {
        self.keys.clear();
    }

    /// Puts the walkers in order of cell, and copies what their neighbours need into columns.
    /// Returns those who have been evacuated since the last call.
    pub fn sort(&mut self, walkers: &mut Vec<Walker>) -> Vec<Walker> {
        self.keys.extend(walkers[self.keys.len()..].iter().map(key_of));
        let gone = self.keys.iter().zip(&*walkers).filter(|(key, _)| **key == Key::GONE);
        let evacuated = gone.map(|(_, walker)| *walker).filter(|gone| gone.task == Task::Evacuated);
        let evacuated = evacuated.collect();
        self.index.sort(&self.keys);
        self.keys.clear();
        self.keys.extend_from_slice(self.index.keys());

        let count = self.keys.len();
        self.sorted.truncate(count);
        self.sorted.extend_from_slice(&walkers[self.sorted.len()..count]);
        let columns = self.places.chunks_mut(count).zip(self.motions.chunks_mut(count));
        let jobs = self.sorted.chunks_mut(CHUNK).zip(self.index.order().chunks(CHUNK)).zip(columns);
        for_each_job(jobs, |((sorted, order), (places, motions))| {
            for (slot, (walker, &old)) in sorted.iter_mut().zip(order).enumerate() {
                *walker = walkers[old as usize];
                let Walker { velocity, facing, pace, .. } = *walker;
                let place = grid().place(walker.felt_position(), walker.level);
                let motion = [velocity.x, velocity.y, facing.x, facing.y, pace];
                for column in 0..5 {
                    (places[column][slot], motions[column][slot]) = (place[column], motion[column]);
                }
            }
        });
        std::mem::swap(walkers, &mut self.sorted);
        evacuated
    }

    /// The slots of the sorted walkers within reach of a point, and of some more.
    pub fn around(&self, point: DVec2, level: i16) -> impl Iterator<Item = usize> + use<> {
        self.index.around(grid().key(point, level))
    }

    /// Of the sorted walkers.
    pub fn find_pressures(&mut self, walkers: &mut [Walker], model: &Model) {
        let (simd, index, places) = (self.simd, &self.index, &self.places);
        self.neighbours.resize_with(walkers.len().div_ceil(CHUNK), Neighbours::default);
        let results = self.pressures.chunks_mut(walkers.len()).zip(&mut self.neighbours);
        let jobs = walkers.chunks_mut(CHUNK).zip(results).enumerate();
        for_each_job(jobs, |(number, (walkers, ([areas, pressures], neighbours)))| {
            let chunk = number * CHUNK..number * CHUNK + walkers.len();
            let (reach_m, kernels, densities) = (REACH_M, Kernels::new(SMOOTHING_M), &mut *areas);
            simd.run(Survey { index, places, chunk, reach_m, kernels, neighbours, densities });
            for ((walker, area), pressure) in walkers.iter_mut().zip(areas).zip(pressures) {
                press(walker, *area, model);
                (*area, *pressure) = (1.0 / *area, walker.pressure);
            }
        });
    }

    /// What the chunk from `first` on feels, once the pressures are known.
    pub fn feel(&self, model: &Model, first: usize, felt: &mut [Felt]) {
        let Self { places, motions, pressures, .. } = self;
        let (count, neighbours) = (self.index.keys().len(), &self.neighbours[first / CHUNK]);
        self.simd.run(Forces { model, count, places, motions, pressures, first, neighbours, felt });
    }

    /// Moves the sorted walkers, once their pressures are known.
    pub fn advance(&mut self, walkers: &mut [Walker], strider: &Strider, time_s: f64) {
        let mut keys = std::mem::take(&mut self.keys);
        let jobs = walkers.chunks_mut(CHUNK).zip(keys.chunks_mut(CHUNK)).enumerate();
        for_each_job(jobs, |(number, (walkers, keys))| {
            let (mut felt, mut walls) = (vec![Felt::NOBODY; walkers.len()], Vec::new());
            self.feel(strider.model, number * CHUNK, &mut felt);
            for ((walker, felt), key) in walkers.iter_mut().zip(felt).zip(keys) {
                strider.stride(walker, felt, time_s, &mut walls);
                *key = key_of(walker);
            }
        });
        self.keys = keys;
    }
}

/// The dynamic rest density of van Toll et al. (2021): people accept what they have lately had.
#[inline]
fn press(walker: &mut Walker, density: f32, model: &Model) {
    let stands = walker.heading == Vec2::ZERO;
    let most = model.rest_density * if stands { STANDING_TOLERANCE } else { 1.0 };
    let usual = walker.usual_density.min(most);
    walker.density = density;
    walker.pressure = model.stiffness * (density - usual).max(0.0);
    // Somebody who stands may have sleeping neighbours, whom the density leaves out.
    if !stands || density > usual {
        walker.usual_density = usual + (density - usual) * model.substep_s * (1.0 / HABITUATION_S);
    }
}
