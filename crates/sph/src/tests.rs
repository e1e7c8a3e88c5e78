use crate::*;
use glam::{DVec2, dvec2};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::f64::consts::PI;

const REACH_M: f64 = 2.0;

fn every_level() -> impl Iterator<Item = SimdLevel> {
    SimdLevel::available().into_iter().chain([SimdLevel::SIXTEEN_LANES])
}

struct Integrals(f32);

impl LaneWork for Integrals {
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let (kernels, width) = (Kernels::new(self.0), f64::from(self.0) / 1000.0);
        let (mut density, mut pressure, mut viscosity) = (0.0, 0.0, 0.0);
        for ring in 0..1500 {
            let radius = (f64::from(ring) + 0.5) * width;
            let (at, area) = (V::splat(simd, radius as f32), 2.0 * PI * radius * width);
            density += f64::from(kernels.weight(at * at)[0]) * area;
            // By parts, the kernel's own integral.
            pressure += f64::from(kernels.slope(at)[0]) * radius / 2.0 * area;
            viscosity += f64::from(kernels.laplacian(at)[0]) * area;
        }
        assert!((density - 1.0).abs() < 1e-4 && (pressure - 1.0).abs() < 1e-4);
        assert!((viscosity * f64::from(self.0 * self.0) - 120.0 / 29.0).abs() < 1e-3);
    }
}

#[test]
fn kernels_integrate_to_one() {
    for radius_m in [0.3, 1.0, 7.0] {
        every_level().for_each(|level| level.run(Integrals(radius_m)));
    }
}

/// Lists, for each particle of a chunk, those within reach.
struct Listing<'a>(&'a Places, usize, usize, &'a Neighbours, &'a mut Vec<Vec<usize>>);

impl LaneWork for Listing<'_> {
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let Self(places, count, start, neighbours, lists) = self;
        for (first, near) in (start..).step_by(V::LEN).zip(neighbours.by_block()) {
            let block = Block::<V>::new(simd, places.slices(count), first);
            for lane in 0..V::LEN.min(count - first) {
                let is_near = |&other: &usize| block.away_from(simd, other).2[lane] < 4.0;
                lists.push(
                    near.within_reach.iter().map(|&other| other as usize).filter(is_near).collect(),
                );
            }
        }
    }
}

fn survey(level: SimdLevel, index: &Index, all: &[(DVec2, i16)]) -> (Vec<Vec<usize>>, Vec<f32>) {
    let (mut places, mut lists, mut densities) = (Places::default(), vec![], vec![0.0; all.len()]);
    for (mut columns, chunk) in places.chunks_mut(all.len()).zip(all.chunks(CHUNK)) {
        for (slot, &(position, level)) in chunk.iter().enumerate() {
            let place = Grid::new(REACH_M).place(position, level);
            columns.iter_mut().zip(place).for_each(|(column, value)| column[slot] = value);
        }
    }
    for (start, densities) in (0..).step_by(CHUNK).zip(densities.chunks_mut(CHUNK)) {
        let (neighbours, places) = (&mut Neighbours::default(), &places);
        let (chunk, kernels) = (start..start + densities.len(), Kernels::new(1.0));
        level.run(Survey { index, places, chunk, reach_m: 2.0, kernels, neighbours, densities });
        level.run(Listing(places, all.len(), start, neighbours, &mut lists));
    }
    (lists, densities)
}

#[test]
fn the_survey_equals_all_pairs_as_particles_come_move_and_go() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (grid, mut index, mut all) = (Grid::new(REACH_M), Index::default(), Vec::new());
    for _ in 0..6 {
        // A knot across the origin, a thin spread, and a knot far out; each on two levels.
        for (middle, size) in [(0.0, 9.0), (0.0, 120.0), (-20_000.0, 12.0)].repeat(70) {
            let position = (dvec2(rng.random(), rng.random()) - 0.5) * size + middle;
            all.push((position, rng.random_range(-1..=0)));
        }
        all.iter_mut().for_each(|(at, _)| *at += dvec2(rng.random(), rng.random()) - 0.5);
        let mut keys: Vec<_> = all.iter().map(|&(at, level)| grid.key(at, level)).collect();
        keys.iter_mut().step_by(17).for_each(|key| *key = Key::GONE);
        index.sort(&keys);
        let mut stable: Vec<u32> = (0..keys.len() as u32).filter(|slot| slot % 17 != 0).collect();
        stable.sort_by_key(|&slot| keys[slot as usize]);
        assert_eq!(index.order(), stable);
        all = stable.iter().map(|&slot| all[slot as usize]).collect();

        let (lists, densities) = survey(SimdLevel::default(), &index, &all);
        for (slot, &(at, level)) in all.iter().enumerate() {
            let is_near = |&j: &usize| all[j].1 == level && all[j].0.distance(at) < REACH_M;
            let near: Vec<_> = (0..all.len()).filter(is_near).collect();
            let within = near.iter().map(|&j| (1.0 - all[j].0.distance_squared(at)).max(0.0));
            let density: f64 = within.map(|within| 4.0 / PI * within * within * within).sum();
            assert_eq!(lists[slot], near);
            assert!(near.iter().all(|&j| index.around(grid.key(at, level)).any(|k| k == j)));
            assert!((f64::from(densities[slot]) - density).abs() < 1e-5 * density);
        }
        for level in every_level() {
            assert!(survey(level, &index, &all) == (lists.clone(), densities.clone()), "{level}");
        }
    }
}

#[test]
fn levels_are_chosen_by_name() {
    for level in SimdLevel::available() {
        assert_eq!(level.to_string().parse(), Ok(level));
    }
    assert_eq!("auto".parse(), Ok(SimdLevel::default()));
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert!(foreign.parse::<SimdLevel>().unwrap_err().contains("this processor lacks"));
    assert!("mmx".parse::<SimdLevel>().unwrap_err().contains("choose from auto, scalar"));
}
