//! Depth-averaged SPH: the particles of one slide, and their steps.

use crate::bed::Bed;
use crate::forces::Forces;
use crate::particle::{Friction, GRAVITY, Particle};
use glam::{Vec3, vec2};
use rescuesim_sph::{
    CHUNK, Columns, Grid, Index, Kernels, Key, Neighbours, Places, SimdLevel, Survey, for_each_job,
};
use serde::{Deserialize, Serialize};

/// The kernels' radius in mean spacings, which gives about 28 neighbours.
const RADIUS_SPACINGS: f32 = 3.0;
/// It follows the spacing as the flow spreads, from the first radius to this multiple of it, whenever
/// it is out by the second ratio.
const MOST_GROWTH: f32 = 4.0;
const RADIUS_SLACK: f32 = 1.05;
/// In a step, a wave crosses at most this share of the radius.
const COURANT: f32 = 0.3;
/// Finer terrain than this makes the steps no shorter.
const FINEST_TERRAIN_M: f64 = 2.0;
const SHORTEST_STEP_S: f32 = 0.002;
/// It has stopped when its speed has fallen to this share of its highest.
const STOPPING_SHARE: f64 = 0.05;

#[derive(Serialize, Deserialize)]
pub struct Flow {
    pub particles: Vec<Particle>,
    pub radius_m: f32,
    /// What has left the map.
    pub lost_m3: f64,
    friction: Friction,
    first_radius_m: f32,
    last_step_s: f32,
    /// Root mean squares over the volume, so that a small, fast tongue counts.
    speed: f64,
    top_speed: f64,
    #[serde(skip)]
    work: Work,
}

#[derive(Default)]
struct Work {
    index: Index,
    sorted: Vec<Particle>,
    places: Places,
    motions: Columns<5>,
    results: Columns<5>,
    neighbours: Vec<Neighbours>,
}

/// What bounds the next step.
struct Extremes {
    speed: f32,
    thickness_m: f32,
}

impl Flow {
    pub fn new(particles: Vec<Particle>, spacing_m: f64, friction: Friction) -> Self {
        let radius_m = RADIUS_SPACINGS * spacing_m as f32;
        Self {
            particles,
            radius_m,
            lost_m3: 0.0,
            friction,
            first_radius_m: radius_m,
            last_step_s: 0.0,
            speed: 0.0,
            top_speed: 0.0,
            work: Work::default(),
        }
    }

    /// Ask only once it has been advanced.
    pub fn has_stopped(&self) -> bool {
        self.speed <= STOPPING_SHARE * self.top_speed
    }

    pub fn halt(&mut self) {
        self.particles.iter_mut().for_each(|particle| particle.velocity = Vec3::ZERO);
    }

    pub fn volume_m3(&self) -> f64 {
        self.particles.iter().fold(0.0, |sum, particle| sum + f64::from(particle.volume_m3))
    }

    pub fn advance(&mut self, bed: &Bed, simd: SimdLevel, time_s: f32) {
        let mut left_s = time_s;
        while left_s > 0.0 && !self.particles.is_empty() {
            let extremes = self.extremes();
            let step_s = left_s / (left_s / self.longest_step_s(bed, &extremes)).ceil();
            self.sort();
            self.find_thicknesses(simd);
            self.move_on(bed, simd, step_s);
            self.drop_the_lost(bed);
            self.fit_radius();
            left_s -= step_s;
        }
        let energies = self.particles.iter().map(|it| it.volume_m3 * it.velocity.length_squared());
        let energy = energies.map(f64::from).sum::<f64>();
        self.speed = (energy / self.volume_m3().max(f64::MIN_POSITIVE)).sqrt();
        self.top_speed = self.top_speed.max(self.speed);
    }

    fn extremes(&self) -> Extremes {
        let most = |(squared, thickness_m): (f32, f32), it: &Particle| {
            (squared.max(it.velocity.truncate().length_squared()), thickness_m.max(it.thickness_m))
        };
        let (squared, thickness_m) = self.particles.iter().fold((0.0, 0.0), most);
        Extremes { speed: squared.sqrt(), thickness_m }
    }

    /// No particle may skip a cell of the terrain.
    fn longest_step_s(&self, bed: &Bed, most: &Extremes) -> f32 {
        let for_waves_s = COURANT * self.radius_m / (GRAVITY * most.thickness_m).sqrt();
        let for_terrain_s = bed.relief.cell_m.max(FINEST_TERRAIN_M) as f32 / most.speed;
        for_waves_s.min(for_terrain_s).max(SHORTEST_STEP_S)
    }

    /// Puts the particles in order of cell, and copies what their neighbours need into columns.
    fn sort(&mut self) {
        let (grid, count) = (Grid::new(self.radius_m.into()), self.particles.len());
        let Work { index, sorted, places, motions, .. } = &mut self.work;
        let keys: Vec<Key> = self.particles.iter().map(|it| grid.key(it.position, 0.0)).collect();
        index.sort(&keys);
        sorted.clear();
        sorted.extend(index.order().iter().map(|&old| self.particles[old as usize]));
        std::mem::swap(sorted, &mut self.particles);
        let columns = places.chunks_mut(count).zip(motions.chunks_mut(count));
        for (particles, (mut places, [x, y, z, shears, _])) in
            self.particles.chunks(CHUNK).zip(columns)
        {
            for (slot, particle) in particles.iter().enumerate() {
                let place = grid.place(particle.position, 0.0, particle.mass());
                places.iter_mut().zip(place).for_each(|(column, value)| column[slot] = value);
                (x[slot], y[slot], z[slot]) = particle.velocity.into();
                shears[slot] = self.friction.velocity(particle.velocity.length());
            }
        }
    }

    fn find_thicknesses(&mut self, simd: SimdLevel) {
        let (count, reach_m) = (self.particles.len(), self.radius_m);
        let Work { index, places, motions, neighbours, .. } = &mut self.work;
        let (index, places, kernels) = (&*index, &*places, Kernels::in_plane(reach_m));
        neighbours.resize_with(count.div_ceil(CHUNK), Neighbours::default);
        let jobs = motions.chunks_mut(count).zip(neighbours).enumerate();
        for_each_job(jobs, |(number, ([.., densities], neighbours))| {
            let chunk = number * CHUNK..number * CHUNK + densities.len();
            simd.run(Survey::<2> { index, places, chunk, reach_m, kernels, neighbours, densities });
        });
    }

    /// A leapfrog: velocities hold for the middle of a step.
    fn move_on(&mut self, bed: &Bed, simd: SimdLevel, step_s: f32) {
        let time_s = step_s.midpoint(std::mem::replace(&mut self.last_step_s, step_s));
        let (count, radius_m, friction) = (self.particles.len(), self.radius_m, self.friction);
        let Work { places, motions, results, neighbours, .. } = &mut self.work;
        let (places, motions) = (places.slices(count), motions.slices(count));
        let mean_thickness_m = motions[4].iter().sum::<f32>() / count as f32;
        let (kernels, wave_speed) =
            (Kernels::in_plane(radius_m), (GRAVITY * mean_thickness_m).sqrt());
        let jobs =
            self.particles.chunks_mut(CHUNK).zip(results.chunks_mut(count)).zip(&*neighbours);
        for_each_job(jobs.enumerate(), |(number, ((particles, mut found), neighbours))| {
            let (first, results) = (number * CHUNK, found.each_mut().map(|column| &mut **column));
            simd.run(Forces {
                kernels,
                places,
                motions,
                first,
                neighbours,
                wave_speed,
                time_s,
                results,
            });
            for (slot, particle) in particles.iter_mut().enumerate() {
                let [fall_x, fall_y, nudge @ ..] = found.each_ref().map(|column| column[slot]);
                particle.thickness_m = motions[4][first + slot];
                particle.accelerate(vec2(fall_x, fall_y), nudge.into(), friction, time_s);
                particle.travel(bed, radius_m, step_s);
            }
        });
    }

    fn drop_the_lost(&mut self, bed: &Bed) {
        let lost = self.particles.extract_if(.., |it| !bed.bounds.contains(it.position));
        self.lost_m3 += lost.map(|particle| f64::from(particle.volume_m3)).sum::<f64>();
    }

    fn fit_radius(&mut self) {
        let crowding: f32 = self.particles.iter().map(|it| it.thickness_m / it.mass()).sum();
        let spacing_m = (self.particles.len() as f32 / crowding).sqrt();
        let (least_m, most_m) = (self.first_radius_m, MOST_GROWTH * self.first_radius_m);
        let wanted_m = (RADIUS_SPACINGS * spacing_m).clamp(least_m, most_m);
        if wanted_m > RADIUS_SLACK * self.radius_m || self.radius_m > RADIUS_SLACK * wanted_m {
            self.radius_m = wanted_m;
        }
    }
}
