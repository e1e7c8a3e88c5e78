//! One sub-step of the bodies that are near each other: on floors if `D` is 2, in water if it is 3.

use crate::forces::{Felt, Forces, Motions, Pressures, motion_of};
use crate::model::{Model, REACH_M, SMOOTHING_M};
use crate::stride::Strider;
use crate::walker::{Task, Walker};
use glam::Vec2;
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sph::{
    CHUNK, Grid, Index, Kernels, Key, Neighbours, Places, SAME_FLOOR_M, SimdLevel, Survey,
    for_each_job,
};

/// How long people take to get used to a density. Both values are our own.
const HABITUATION_S: f32 = 0.8;
/// Those who stand need no room to step, and accept this many times the rest density.
const STANDING_TOLERANCE: f32 = 2.0;

/// Working space, none of which has to be saved.
#[derive(Default)]
pub struct Throng<const D: usize> {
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

impl<const D: usize> Throng<D> {
    /// Swimmers do not look ahead.
    const REACH_M: f32 = if D == 2 { REACH_M } else { SMOOTHING_M };

    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, ..Self::default() }
    }

    fn grid() -> Grid {
        Grid::new(Self::REACH_M.into())
    }

    fn kernels() -> Kernels {
        if D == 2 { Kernels::in_plane(SMOOTHING_M) } else { Kernels::in_space(SMOOTHING_M) }
    }

    fn key_of(walker: &Walker) -> Key {
        if walker.is_on_map() {
            Self::grid().key(walker.felt_position(), walker.z_m)
        } else {
            Key::GONE
        }
    }

    /// Call it after changing walkers in any way but by appending some.
    pub fn forget_keys(&mut self) {
        self.keys.clear();
    }

    /// Puts the walkers in order of cell, and copies what their neighbours need into columns.
    /// Returns those who have been evacuated since the last call.
    pub fn sort(&mut self, walkers: &mut Vec<Walker>, model: &Model) -> Vec<Walker> {
        self.keys.extend(walkers[self.keys.len()..].iter().map(Self::key_of));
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
        for_each_job(jobs, |((sorted, order), (mut places, mut motions))| {
            for (slot, (walker, &old)) in sorted.iter_mut().zip(order).enumerate() {
                *walker = walkers[old as usize];
                let mass = model.breed(walker).mass;
                let place = Self::grid().place(walker.felt_position(), walker.z_m, mass);
                places.iter_mut().zip(place).for_each(|(column, value)| column[slot] = value);
                let motion = motion_of(walker);
                motions.iter_mut().zip(motion).for_each(|(column, value)| column[slot] = value);
            }
        });
        std::mem::swap(walkers, &mut self.sorted);
        evacuated
    }

    /// The slots of the sorted walkers within these bounds on the floor at `z_m`, and of some more.
    pub fn within(&self, bounds: Bounds, z_m: f32) -> impl Iterator<Item = usize> {
        let (grid, Bounds { min, max }) = (Self::grid(), bounds.grown(0.002));
        self.index.within(grid.key(min, z_m - SAME_FLOOR_M), grid.key(max, z_m + SAME_FLOOR_M))
    }

    /// Of the sorted walkers.
    pub fn find_pressures(&mut self, walkers: &mut [Walker], model: &Model) {
        let (simd, index, places) = (self.simd, &self.index, &self.places);
        self.neighbours.resize_with(walkers.len().div_ceil(CHUNK), Neighbours::default);
        let results = self.pressures.chunks_mut(walkers.len()).zip(&mut self.neighbours);
        let jobs = walkers.chunks_mut(CHUNK).zip(results).enumerate();
        for_each_job(jobs, |(number, (walkers, ([rooms, pressures], neighbours)))| {
            let chunk = number * CHUNK..number * CHUNK + walkers.len();
            let (reach_m, kernels, densities) = (Self::REACH_M, Self::kernels(), &mut *rooms);
            simd.run(Survey::<D> { index, places, chunk, reach_m, kernels, neighbours, densities });
            for ((walker, room), pressure) in walkers.iter_mut().zip(rooms).zip(pressures) {
                press(walker, *room, model);
                (*room, *pressure) = (model.breed(walker).mass / *room, walker.pressure);
            }
        });
    }

    /// What the chunk from `first` on feels, once the pressures are known.
    pub fn feel(&self, model: &Model, first: usize, walkers: &[Walker]) -> Vec<Felt> {
        let Self { places, motions, pressures, .. } = self;
        let (count, neighbours) = (self.index.keys().len(), &self.neighbours[first / CHUNK]);
        let (mut felt, kernels) = (vec![Felt::NOBODY; walkers.len()], Self::kernels());
        self.simd.run(Forces::<D> {
            model,
            kernels,
            count,
            places,
            motions,
            pressures,
            first,
            walkers,
            neighbours,
            felt: &mut felt,
        });
        felt
    }

    /// Moves the sorted walkers through a sub-step.
    pub fn advance(&mut self, walkers: &mut [Walker], strider: &Strider, time_s: f64) {
        self.find_pressures(walkers, strider.model);
        let mut keys = std::mem::take(&mut self.keys);
        let jobs = walkers.chunks_mut(CHUNK).zip(keys.chunks_mut(CHUNK)).enumerate();
        for_each_job(jobs, |(number, (walkers, keys))| {
            let (felt, mut walls) = (self.feel(strider.model, number * CHUNK, walkers), Vec::new());
            for ((walker, felt), key) in walkers.iter_mut().zip(&felt).zip(keys) {
                strider.stride(walker, felt, time_s, &mut walls);
                *key = Self::key_of(walker);
            }
        });
        self.keys = keys;
    }
}

/// The crowd paper's equation 10. A liquid has the dynamic rest density of van Toll et al. (2021):
/// people accept what they have lately had.
#[inline]
fn press(walker: &mut Walker, density: f32, model: &Model) {
    let (stands, breed) = (walker.heading == Vec2::ZERO, model.breed(walker));
    let most = breed.rest_density * if stands { STANDING_TOLERANCE } else { 1.0 };
    let usual = walker.usual_density.min(most);
    walker.density = density;
    walker.pressure = breed.stiffness * (density - usual).max(0.0);
    // Somebody who stands may have sleeping neighbours, whom the density leaves out.
    if !walker.build.is_solid && (!stands || density > usual) {
        walker.usual_density = usual + (density - usual) * model.substep_s * (1.0 / HABITUATION_S);
    }
}
