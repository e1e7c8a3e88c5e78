//! Liquids and gases.

use super::*;
use rescuesim_air::Air;
use rescuesim_sim_sdk::{Emission, Row};
use std::collections::BTreeSet;

fn in_air(keys: &str, cycle_s: f64) -> Rig {
    let keys = format!("cycle = '{cycle_s}s'\npheromone = [{{ {keys} }}]");
    Rig::new(&keys, &[Vec2::ZERO], simulators![Pheromone, Air])
}

#[test]
fn a_gas_drifts_downwind_decays_and_leaves_nothing_on_the_ground() {
    let mut rig = in_air("form = 'gas', half_life = '20s'", 1.0);
    deposit(&mut rig, 1, "trail", 0.01).run(20.0);
    let spec = &rig.layer("trail").spec;
    assert_eq!((&*spec.unit, (spec.smell_threshold * 1e6).round()), ("mg/m3", 1000.0));
    let most = |sign: f64| {
        (4..20)
            .map(|x| rig.level("trail", [sign * 5.0 * f64::from(x), 0.0, 1.5]))
            .fold(0.0, f64::max)
    };
    assert!(most(1.0) > 0.1 && most(-1.0) == 0.0, "{} and {}", most(1.0), most(-1.0));
    assert_eq!(rig.figures["trail.to_air_kg"], 0.01);
    assert_near(rig.figures["trail.released_kg"], 0.01, 1e-6);
    assert_near(rig.figures["trail.airborne_kg"], 0.005, 0.03);
}

#[test]
fn a_liquid_evaporates_and_decays_at_its_two_rates_whatever_the_cycle() {
    let downwind = [0.25, 1.0, 60.0].map(|cycle_s| {
        let mut rig = in_air("form = 'liquid', half_life = '6min', evaporation = '3min'", cycle_s);
        // Together they halve it in 2 minutes, and two thirds of the loss is vapour.
        deposit(&mut rig, 1, "trail", 0.12).run(240.0);
        assert_near(rig.integral("trail"), 0.03, 1e-3);
        assert_near(booked(&rig, "to_air"), 0.06, 1e-3);
        assert_near(rig.figures["trail-vapour.released_kg"], 0.06, 0.02);
        let level = rig.level("trail-vapour", [60.0, 0.0, 1.5]);
        assert!(level > rig.layer("trail-vapour").spec.smell_threshold);
        rig.run(2400.0);
        assert_eq!(booked(&rig, "on_ground"), 0.0);
        assert_near(rig.figures["trail-vapour.released_kg"], 0.08, 1e-4);
        level
    });
    assert_near(downwind[0], downwind[1], 0.05);
    // The mean over the last minute is of air that left the mark half a minute earlier.
    assert_near(downwind[2], downwind[1] * libm::exp2(0.25), 0.1);
}

/// The places of the emissions that `work` causes, each once.
fn sources(keys: &str, people: &[Vec2], work: impl FnOnce(&mut Rig)) -> (Rig, Vec<[i32; 2]>) {
    let keys = format!("cycle = '0.04s'\npheromone = [{{ {keys} }}]");
    let mut rig = match people {
        [_] => Rig::new(&keys, people, simulators![Walker, Pheromone]),
        _ => Rig::new(&keys, people, simulators![Pheromone]),
    };
    extend(&mut rig, |schema| schema.contributions.push(emit_spec(Vec::new())));
    work(&mut rig);
    let emissions = rig.notices.iter().flat_map(|(_, batch)| Emission::all_in(batch));
    let (mut places, mut sum_kg) = (BTreeSet::new(), 0.0);
    for Emission { position, mass_kg, .. } in emissions {
        places.insert((position.truncate() * 100.0).as_ivec2().to_array());
        sum_kg += f64::from(mass_kg);
    }
    assert_near(sum_kg, booked(&rig, "to_air"), 1e-5);
    (rig, places.into_iter().collect())
}

#[test]
fn a_walker_who_lets_gas_out_in_every_short_cycle_makes_one_source_for_each_cell() {
    for keys in ["form = 'gas'", "form = 'gas', along_track = true"] {
        let (_, places) = sources(keys, &[Vec2::ZERO], |rig| _ = drip(rig, 0.04));
        assert_eq!(places.len(), 15, "of 1,500 deposits");
        assert!(places.iter().all(|&[x, y]| x == 3000 || y == 0), "they lie on the way");
    }
}

#[test]
fn a_thousand_puddles_evaporate_through_a_bounded_number_of_sources() {
    let agents = Vec::from_iter((0..1000).map(|n| vec2((n % 40) as f32, (n / 40) as f32) * 20.0));
    let (rig, places) = sources("form = 'liquid'", &agents, |rig| {
        (1..=1000).for_each(|agent| _ = deposit(rig, agent, "trail", 0.01));
        rig.run(20.0);
    });
    assert!((32..=128).contains(&places.len()), "{}", places.len());
    assert_near(booked(&rig, "deposited"), 10.0, 1e-9);
}

#[test]
fn a_restored_run_lets_the_same_into_the_air() {
    for form in ["liquid", "gas"] {
        let keys = format!("pheromone = [{{ form = '{form}', along_track = true, budget = 1 }}]");
        let new_rig = || Rig::new(&keys, &[Vec2::ZERO], simulators![Walker, Pheromone, Air]);
        let (mut unbroken, mut broken) = (new_rig(), new_rig());
        for _ in 0..20 {
            deposit(&mut unbroken, 1, "trail", 0.01).run(1.0);
            deposit(&mut broken, 1, "trail", 0.01).run(1.0).restart();
        }
        assert_eq!(
            (broken.world.hash(), broken.figures),
            (unbroken.world.hash(), unbroken.figures)
        );
    }
}
