use crate::*;
use glam::{DVec2, dvec2};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::f64::consts::PI;

const REACH_M: f64 = 2.0;

fn every_level() -> impl Iterator<Item = SimdLevel> {
    SimdLevel::available().into_iter().chain([SimdLevel::SIXTEEN_LANES])
}

/// The kernels, their dimensions, and what the viscosity kernel's Laplacian integrates to.
struct Integrals(Kernels, u32, f64);

impl LaneWork for Integrals {
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let Self(kernels, dimensions, laplacian) = self;
        let (reach, mut sums) = (f64::from(kernels.radius_m()), [0.0; 3]);
        for shell in 0..1500 {
            let radius = (f64::from(shell) + 0.5) * reach / 1000.0;
            let surface =
                if dimensions == 2 { 2.0 * PI * radius } else { 4.0 * PI * radius * radius };
            let (at, size) = (V::splat(simd, radius as f32), surface * reach / 1000.0);
            sums[0] += f64::from(kernels.weight(at * at)[0]) * size;
            // By parts, the kernel's own integral.
            sums[1] += f64::from(kernels.slope(at)[0]) * radius / f64::from(dimensions) * size;
            sums[2] += f64::from(kernels.laplacian(at)[0]) * size * reach * reach / laplacian;
        }
        assert!(sums.iter().all(|sum| (sum - 1.0).abs() < 1e-4), "{sums:?}");
    }
}

#[test]
fn kernels_integrate_to_one() {
    for (radius_m, level) in
        [0.3, 1.0, 7.0].into_iter().flat_map(|r| every_level().map(move |l| (r, l)))
    {
        level.run(Integrals(Kernels::in_plane(radius_m), 2, 120.0 / 29.0));
        level.run(Integrals(Kernels::in_space(radius_m), 3, 15.0));
    }
}

/// Position, height and mass.
type Particle = (DVec2, f32, f32);

/// Lists, for each particle of a chunk, those within reach.
struct Listing<'a, const D: usize>(
    &'a Places,
    usize,
    usize,
    &'a Neighbours,
    &'a mut Vec<Vec<usize>>,
);

impl<const D: usize> LaneWork for Listing<'_, D> {
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let Self(places, count, start, neighbours, lists) = self;
        for (first, near) in (start..).step_by(V::LEN).zip(neighbours.by_block()) {
            let block = Block::<V, D>::new(simd, places.slices(count), first);
            for lane in 0..V::LEN.min(count - first) {
                let is_near = |&other: &usize| block.away_from(simd, other).1[lane] < 4.0;
                lists.push(
                    near.within_reach.iter().map(|&other| other as usize).filter(is_near).collect(),
                );
            }
        }
    }
}

fn survey<const D: usize>(
    level: SimdLevel,
    index: &Index,
    all: &[Particle],
) -> (Vec<Vec<usize>>, Vec<f32>) {
    let (mut places, mut lists, mut densities) = (Places::default(), vec![], vec![0.0; all.len()]);
    for (mut columns, chunk) in places.chunks_mut(all.len()).zip(all.chunks(CHUNK)) {
        for (slot, &(position, z_m, mass)) in chunk.iter().enumerate() {
            let place = Grid::new(REACH_M).place(position, z_m, mass);
            columns.iter_mut().zip(place).for_each(|(column, value)| column[slot] = value);
        }
    }
    for (start, densities) in (0..).step_by(CHUNK).zip(densities.chunks_mut(CHUNK)) {
        let (neighbours, places) = (&mut Neighbours::default(), &places);
        let (chunk, kernels) = (start..start + densities.len(), Kernels::in_plane(1.0));
        level.run(Survey::<D> {
            index,
            places,
            chunk,
            reach_m: 2.0,
            kernels,
            neighbours,
            densities,
        });
        level.run(Listing::<D>(places, all.len(), start, neighbours, &mut lists));
    }
    (lists, densities)
}

fn assert_equals_all_pairs<const D: usize>(index: &Index, all: &[Particle]) {
    let (grid, (lists, densities)) =
        (Grid::new(REACH_M), survey::<D>(SimdLevel::default(), index, all));
    for (slot, &(at, z_m, _)) in all.iter().enumerate() {
        let squared = |j: usize| match (all[j].0.distance_squared(at), all[j].1 - z_m) {
            (level, rise) if D == 3 => level + f64::from(rise * rise),
            (level, rise) if rise.abs() < SAME_FLOOR_M => level,
            _ => f64::INFINITY,
        };
        let near = Vec::from_iter((0..all.len()).filter(|&j| squared(j) < REACH_M * REACH_M));
        let within = near.iter().map(|&j| ((1.0 - squared(j)).max(0.0), f64::from(all[j].2)));
        let density: f64 =
            within.map(|(within, mass)| mass * 4.0 / PI * within * within * within).sum();
        assert_eq!(lists[slot], near);
        let boxed =
            index.within(grid.key(at - REACH_M, z_m - 2.0), grid.key(at + REACH_M, z_m + 2.0));
        assert_eq!(Vec::from_iter(boxed.filter(|j| near.contains(j))), near);
        assert!((f64::from(densities[slot]) - density).abs() < 1e-5 * density);
    }
    for level in every_level() {
        assert!(survey::<D>(level, index, all) == (lists.clone(), densities.clone()), "{level}");
    }
}

#[test]
fn the_survey_equals_all_pairs_as_particles_come_move_and_go() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let (grid, mut index, mut all) = (Grid::new(REACH_M), Index::default(), Vec::<Particle>::new());
    for _ in 0..6 {
        // A knot across the origin, a thin spread, and a knot far out; each in several layers.
        for (middle, size) in [(0.0, 9.0), (0.0, 120.0), (-20_000.0, 12.0)].repeat(70) {
            let position = (dvec2(rng.random(), rng.random()) - 0.5) * size + middle;
            all.push((position, rng.random_range(-4.0..2.0), rng.random_range(0.5..2.0)));
        }
        all.iter_mut().for_each(|(at, ..)| *at += dvec2(rng.random(), rng.random()) - 0.5);
        let mut keys: Vec<_> = all.iter().map(|&(at, z_m, _)| grid.key(at, z_m)).collect();
        keys.iter_mut().step_by(17).for_each(|key| *key = Key::GONE);
        index.sort(&keys);
        let mut stable: Vec<u32> = (0..keys.len() as u32).filter(|slot| slot % 17 != 0).collect();
        stable.sort_by_key(|&slot| keys[slot as usize]);
        assert_eq!(index.order(), stable);
        all = stable.iter().map(|&slot| all[slot as usize]).collect();
        assert_equals_all_pairs::<2>(&index, &all);
        assert_equals_all_pairs::<3>(&index, &all);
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
