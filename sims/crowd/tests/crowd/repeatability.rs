//! The same bits, whatever the machine and whether or not the run was broken off.

use crate::scene::*;
use rescuesim_crowd::SimdLevel;
use rescuesim_sim_sdk::Simulator;
use rescuesim_sim_sdk::settings::{Group, Seconds};

/// Large enough to be shared between threads, with sleepers, lone walkers and late arrivals.
fn busy_square() -> Scene {
    let mut square = rectangle([0.0, 0.0, 120.0, 40.0]);
    square.rings.extend(rectangle([28.0, 10.0, 31.0, 30.0]).rings);
    let mut scene =
        Scene::new(square).with_exit([33.0, 18.0, 35.0, 22.0]).with_exit([0.0, 0.0, 1.0, 40.0]);
    scene.settings.groups = vec![Group { delay: Seconds(5.5), ..Group::default() }];
    let mixed = block([2.0, 5.0], [50, 50], 0.5).into_iter().zip([1, 1, 2].into_iter().cycle());
    let late = |time_s: u8| Body { appear_s: Some(time_s.into()), ..person(60.0, 5.0) };
    scene
        .with([agent(110.0, 35.0)])
        .with(mixed.map(|(body, goal)| Body { goal, ..body }))
        .with(block([80.0, 5.0], [5, 5], 0.6).iter().map(|&body| Body { group: 1, ..body }))
        .with((0..8).map(late))
}

fn hashes(run: &mut Run, cycles: u32) -> Vec<u64> {
    let step = |_| {
        let order = (run.cycle == 1).then(|| move_to(1, &[100.0, 30.0, 3.0, 20.0]));
        match run.cycle {
            2 => run.obstruct(&[(1, [10.0, 8.0, 13.0, 12.0]), (1, [95.0, 0.0, 96.0, 40.0])]),
            6 => run.obstruct(&[(1, [10.0, 8.0, 11.0, 12.0])]),
            _ => {}
        }
        run.step_with(order.as_slice(), &[]);
        run.world.hash()
    };
    (0..cycles).map(step).collect()
}

#[test]
fn threads_and_simd_levels_give_the_same_bits_and_seeds_do_not() {
    let mut scene = busy_square();
    let wanted = hashes(&mut scene.start(), 7);
    let levels = SimdLevel::available().into_iter().chain([SimdLevel::SIXTEEN_LANES]);
    for (level, threads) in levels.zip([2, 1, 7].into_iter().cycle()) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let found = pool.install(|| hashes(&mut scene.start_at(level), 7));
        assert_eq!(found, wanted, "{level} on {threads} threads");
    }
    scene.settings.seed += 1;
    assert_ne!(hashes(&mut scene.start(), 1)[0], wanted[0]);
}

#[test]
fn a_restored_run_equals_an_unbroken_one() {
    let scene = busy_square();
    let mut unbroken = scene.start();
    hashes(&mut unbroken, 4);
    let mut restored = unbroken.restored(&scene);
    assert_eq!(hashes(&mut restored, 8), hashes(&mut unbroken, 8));
    assert!(restored.crowd.restore(&restored.world, &[200; 9]).is_err());
}
