//! How the police clear rubble. The house's debris lies on the road from x 4 to 36 and from y 4 to 10.

use crate::rig::{Rig, assert_near};
use crate::street::*;
use glam::{Vec2, dvec2, vec2};
use rand::RngExt;
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus::*};
use rescuesim_sim_sdk::world::{Id, random, standard::*};

const BEFORE_HEAP: Vec2 = vec2(20.0, 3.0);

fn clear(obstacle: f64) -> Command {
    Command::new(CLEAR).with_numbers("obstacle", [obstacle])
}

fn clear_way(x: f64, y: f64) -> Command {
    Command::new(CLEAR_WAY).with_numbers("towards", [x, y])
}

fn blocked(cycle_s: f64, police: &[Vec2]) -> Rig {
    let police: Vec<_> = police.iter().map(|&place| (POLICE, place)).collect();
    let keys = format!("cycle = '{cycle_s}s'\ncollapse.falls = false\n{}", ruin(6.0));
    let mut rig = street(&keys, &police);
    rig.run(cycle_s);
    rig
}

#[test]
fn clear_shrinks_a_heap_about_its_centroid_and_police_add_up() {
    let mut rig = blocked(60.0, &[BEFORE_HEAP; 2]);
    let (whole_m2, before) = (rig.figures["rubble_m2"], heaps(&rig).remove(0));
    let both = [(1, &clear(1.0)), (2, &clear(1.0))];
    let left = (Partial, format!("{:.1} m2 are left", whole_m2 - 30.0));
    assert_eq!(rig.order(&both), [left.clone(), left]);
    let after = heaps(&rig).remove(0);
    assert_near(after.bounds().size().x / before.bounds().size().x, 1.0 - 30.0 / whole_m2, 1e-5);
    assert!(after.centroid().distance(before.centroid()) < 1e-4);
    assert_near(rig.figures["cleared_m2"], 30.0, 1e-9);
    (0..4).for_each(|_| assert_eq!(statuses(&rig.order(&both)), [Partial; 2]));
    assert_eq!(statuses(&rig.order(&both)), [Done; 2]);
    let figures = ["blockades", "rubble_m2", "cleared_m2"].map(|name| rig.figures[name]);
    assert_eq!((figures, heaps(&rig).len()), ([0.0, 0.0, whole_m2], 0));
}

#[test]
fn clear_way_cuts_a_strip_at_the_rate_and_the_halves_get_new_ids() {
    let mut rig = blocked(60.0, &[BEFORE_HEAP]);
    let north = [(1, &clear_way(20.0, 1e300))];
    assert_eq!(statuses(&rig.order(&north)), [Partial]);
    assert_near(rig.figures["cleared_m2"], 15.0, 0.002);
    assert_eq!(rig.world.ids(OBSTACLES), [Id(1)]);
    assert_eq!(statuses(&rig.order(&north)), [Done]);
    assert_near(rig.figures["cleared_m2"], 4.0 * 6.0, 1e-4);
    assert_eq!(rig.world.ids(OBSTACLES), [Id(2), Id(3)]);
    assert!(heaps(&rig).iter().all(|heap| (heap.distance_to(dvec2(20.0, 7.0)) - 2.0).abs() < 1e-3));
}

#[test]
fn a_strip_ends_at_its_target_or_its_reach_and_a_second_sweep_changes_nothing() {
    for (towards_x, length_m) in [(18.0, 3.0), (90.0, 10.0)] {
        let mut rig = blocked(600.0, &[vec2(15.0, 7.0)]);
        let sweep = [(1, &clear_way(towards_x, 7.01))];
        assert_eq!(statuses(&rig.order(&sweep)), [Done]);
        assert_near(rig.figures["cleared_m2"], 4.0 * (length_m + 0.514), 1e-3);
        let end = dvec2(15.0 + length_m, 7.0);
        assert!(heaps(&rig).iter().all(|heap| heap.distance_to(end) > 0.003));
        assert!(!heaps(&rig).iter().any(|heap| heap.contains(dvec2(15.0, 7.0))));
        let hash = rig.world.hash();
        assert_eq!((statuses(&rig.order(&sweep)), rig.world.hash()), (vec![Done], hash));
    }
}

#[test]
fn rubble_that_overlaps_counts_once_against_the_rate() {
    let twice = ruin(3.0).replace("[{}]", "[{}, {}]");
    let mut rig = street(&format!("cycle = '60s'\n{twice}"), &[(POLICE, BEFORE_HEAP)]);
    assert_eq!(statuses(&rig.run(60.0).order(&[(1, &clear_way(20.0, 13.0))])), [Done]);
    assert_near(rig.figures["cleared_m2"], 4.0 * (3.0 + 1.5), 1e-4);
}

#[test]
fn clearing_does_not_depend_on_the_cycle_and_outlines_stay_small() {
    let aslant = clear_way(27.0, 9.0);
    for (command, place) in
        [(&clear(1.0), BEFORE_HEAP), (&aslant, BEFORE_HEAP), (&aslant, vec2(20.0, 7.0))]
    {
        for cycle_s in [0.1, 1.0, 60.0] {
            let mut rig = blocked(cycle_s, &[place]);
            (0..(60.0 / cycle_s) as u32).for_each(|_| _ = rig.order(&[(1, command)]));
            assert_near(rig.figures["cleared_m2"], 15.0, 0.01);
            let corners: usize = heaps(&rig).iter().map(|heap| heap.rings[0].len()).sum();
            assert!(corners < 40, "{corners} corners at {cycle_s} s");
        }
    }
}

#[test]
fn each_refusal_says_why_and_changes_nothing() {
    let mut rig = blocked(60.0, &[BEFORE_HEAP, ON_ROAD, BEFORE_HEAP]);
    rig.act(|out| out.write(STATUS, &[PRESENT, PRESENT, WAITING]));
    let hash = rig.world.hash();
    let outcomes = rig.order(&[
        (1, &clear_way(20.0, 3.0)),
        (1, &clear(1.5)),
        (1, &clear(7.0)),
        (2, &clear(1.0)),
        (3, &clear(1.0)),
        (3, &clear_way(20.0, 9.0)),
    ]);
    let (absent, far) = ("no obstacle 7 within 10 m", "no obstacle 1 within 10 m");
    assert_refused(&outcomes, &["no direction", "not an id", absent, far, "on foot", "on foot"]);
    assert_eq!(rig.world.hash(), hash);
}

#[test]
fn random_clearing_keeps_the_account_never_reuses_an_id_and_survives_restarts() {
    let scenario = format!("cycle = '20s'\n{}", ruin(25.0));
    let mut rigs = [(); 2].map(|()| street(&scenario, &[(POLICE, ON_ROAD); 3]));
    let [fallen_m2, _] = rigs.each_mut().map(|rig| rig.run(20.0).figures["rubble_m2"]);
    let (mut rng, mut newest) = (random::stream(1, "clearing", 0), Id(3));
    for _ in 0..300 {
        let before = rigs[0].world.ids(OBSTACLES).to_vec();
        let [a, b, c, to] =
            [(); 4].map(|()| vec2(rng.random_range(-15.0..55.0), rng.random_range(-15.0..10.0)));
        let aim = clear(rng.random_range(1..=newest.0).into());
        let (sweep, left_m2) = (clear_way(to.x.into(), to.y.into()), rigs[0].figures["rubble_m2"]);
        for rig in &mut rigs {
            rig.place(&[a, b, c]).order(&[(1, &sweep), (2, &aim), (3, &sweep)]);
        }
        assert_eq!(rigs[1].restart().world.hash(), rigs[0].world.hash());

        let (rig, ids) = (&rigs[0], rigs[0].world.ids(OBSTACLES));
        let rubble = rig.values(OBSTACLES, "rubble");
        assert_near(rubble.iter().sum::<f64>() + rig.figures["cleared_m2"], fallen_m2, 1e-6);
        assert!(rig.figures["rubble_m2"] < left_m2 + 0.05);
        assert!(
            heaps(rig).iter().zip(rubble).all(|(heap, m2)| heap.area_m2() < m2 + 0.01 && m2 > 0.99)
        );
        assert!(ids.iter().all(|id| before.contains(id) || *id > newest));
        newest = ids.iter().copied().fold(newest, Id::max);
    }
    assert!(newest.0 > 20 && rigs[0].figures["cleared_m2"] > fallen_m2 / 2.0);
    assert_eq!(rigs[0].figures, rigs[1].figures);
}
