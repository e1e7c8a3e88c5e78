//! Harms add up to death, and wounds grow until they are treated.

use crate::rig::{Rig, assert_near, assert_restarts_change_nothing};
use crate::street::*;
use glam::Vec2;
use rescuesim_health::Health;
use rescuesim_sim_sdk::proto::Call;
use rescuesim_sim_sdk::world::{Id, standard::*};

fn harm(rig: &mut Rig, cause: &str, harms: &[(Id, f32)]) {
    rig.act(|out| out.harm(cause, harms));
}

#[test]
fn harms_add_and_the_dead_lie_still_and_die_once() {
    let mut rig = Rig::new("", &[Vec2::ZERO; 3], simulators![Health]);
    harm(&mut rig, "crush", &[(Id(2), 4000.0), (Id(1), 100.0), (Id(2), 4000.0), (Id(9), 5.0)]);
    harm(&mut rig, "gas", &[(Id(1), 50.0), (Id(2), 9000.0)]);
    harm(rig.run(1.0).restart(), "crush", &[(Id(2), 1.0)]);
    assert_eq!(rig.run(50.0).values("bodies", "hit_points"), [9850.0, 0.0, 10_000.0]);
    assert_eq!([1, 2].map(|person| rig.speed_factor(person)), [1.0, 0.0]);
    let tolls = ["crush.deaths", "crush.lost_hit_points", "gas.deaths", "gas.lost_hit_points"];
    assert_eq!(tolls.map(|name| rig.figures[name]), [0.0, 8100.0, 1.0, 2050.0]);
    assert_eq!(rig.steps, 2);
}

#[test]
fn harms_too_small_for_the_column_are_not_lost() {
    let mut rig = Rig::new("", &[Vec2::ZERO], simulators![Health]);
    for _ in 0..5000 {
        harm(&mut rig, "gas", &[(Id(1), 0.0002)]);
        rig.run(1.0).restart();
    }
    assert_near(10_000.0 - rig.values("bodies", "hit_points")[0], 1.0, 0.002);
}

#[test]
fn wounds_grow_each_minute_by_the_formula_and_the_dead_keep_their_damage() {
    let growth = "{ square = 0.001, steady = 0.5, noise_mean = 0.25, noise_spread = 0 }";
    let mut rig = street(&format!("health.burial_growth = {growth}"), &[(CIVILIAN, ON_ROAD)]);
    wound(&mut rig, "burial", &[(1, 60.0), (1, 40.0)]);
    assert_eq!(rig.run(59.0).values(BODIES, "hit_points"), [10_000.0]);
    let (mut damage, mut hit_points) = (100.0_f64, 10_000.0);
    rig.run(1.0);
    while hit_points > 0.0 {
        damage += 0.001 * damage * damage + 0.75;
        hit_points = (hit_points - damage.round()).max(0.0);
        assert_eq!(rig.values(BODIES, "hit_points"), [hit_points]);
        assert_eq!(rig.run(59.0).values(BODIES, "damage"), [damage.round()]);
        rig.run(1.0);
    }
    assert_eq!([rig.figures["burial.deaths"], rig.figures["burial.lost_hit_points"]], [1.0, 1e4]);
    let steps = rig.steps;
    assert_eq!(rig.run(600.0).steps, steps);
}

#[test]
fn wounds_and_calls_do_not_depend_on_the_cycle_or_on_restarts() {
    let new_rig = |cycle: &str| {
        let mut rig = street(&format!("cycle = '{cycle}'"), &[(CIVILIAN, ON_ROAD); 40]);
        wound(&mut rig, "collapse", &Vec::from_iter((1..=40).map(|id| (id, 9.0 * id as f32))));
        wound(&mut rig, "burial", &[(1, f32::MAX), (1, f32::MAX), (2, 15.0)]);
        rig
    };
    let hashes = ["0.3s", "1s", "45s", "60s"].map(|cycle| new_rig(cycle).run(1800.0).world.hash());
    assert_eq!(hashes, [hashes[0]; 4]);
    let hit_points = |cycle| new_rig(cycle).run(1800.0).values(BODIES, "hit_points");
    assert_eq!(hit_points("180s"), hit_points("60s"));
    assert_restarts_change_nothing(|| new_rig("20s"), 420.0);
    assert!(new_rig("1s").run(1800.0).steps <= 4 * 30);
}

#[test]
fn a_bad_wound_or_a_faint_stops_a_civilian_but_no_agent() {
    let kinds = [CIVILIAN, CIVILIAN, CIVILIAN, CIVILIAN, AMBULANCE];
    let mut rig = street(STEADY_WOUNDS, &kinds.map(|kind| (kind, ON_ROAD)));
    wound(&mut rig, "collapse", &[(1, 10.0), (2, 9.0), (3, 1.0), (5, 50.0)]);
    harm(&mut rig, "gas", &[(Id(3), 8000.0), (Id(4), 8000.0)]);
    let factors = |rig: &Rig| [1, 2, 3, 4, 5].map(|body| rig.speed_factor(body));
    assert_eq!(factors(rig.run(1.0)), [0.0, 1.0, 0.0, 1.0, 1.0]);
    assert_eq!(factors(rig.run(600.0)), [0.0, 0.0, 0.0, 1.0, 1.0]);
    assert_eq!(rig.slows_sent, 3);
}

#[test]
fn conscious_civilians_call_at_the_stated_odds_for_one_cycle() {
    let mut bodies = vec![(CIVILIAN, IN_HOUSE); 8000];
    bodies[7000..].fill((POLICE, IN_HOUSE));
    let mut rig = street("health.help_odds = 0.3", &bodies);
    let each =
        |ids: std::ops::RangeInclusive<u32>, amount| Vec::from_iter(ids.map(|id| (Id(id), amount)));
    rig.act(|out| {
        out.bury(&[each(1..=3000, 30.0), each(6001..=8000, 30.0)].concat());
        out.wound("collapse", &each(3001..=8000, 2.0));
        out.harm("gas", &each(6001..=7000, 7600.0));
    });
    let calls = rig.run(60.0).world.column(CALL).unwrap();
    let count =
        |calls: &[u8], call: Call| calls.iter().filter(|&&c| c == call as u8).count() as f64;
    assert_near(count(&calls[..3000], Call::Help), 900.0, 0.1);
    assert_near(count(&calls[3000..6000], Call::Ouch), 300.0, 0.2);
    assert_eq!(count(&calls[..3000], Call::Ouch) + count(&calls[3000..], Call::Help), 0.0);
    assert_eq!(count(&calls[6000..], Call::Ouch), 0.0);
    assert_eq!(rig.run(1.0).world.column(CALL).unwrap(), [0; 8000]);
}

#[test]
fn an_agent_is_healed_as_it_passes_through_a_refuge() {
    let mut rig = street(STEADY_WOUNDS, &[(POLICE, ON_ROAD)]);
    wound(&mut rig, "collapse", &[(1, 20.0)]);
    rig.run(70.0).place(&[IN_REFUGE]).run(1.0).place(&[ON_ROAD]).run(300.0);
    assert_eq!(["hit_points", "damage"].map(|name| rig.values(BODIES, name)[0]), [9979.0, 0.0]);
}

#[test]
fn the_wounded_who_walk_to_safety_are_cared_for() {
    let mut rig = street(STEADY_WOUNDS, &[IN_REFUGE, IN_REFUGE, IN_EXIT].map(|at| (CIVILIAN, at)));
    wound(&mut rig, "collapse", &[(1, 5.0), (2, 5.0), (3, 5.0)]);
    rig.act(|out| out.write(STATUS, &[EVACUATED; 3]));
    assert_eq!(rig.run(60.0).values(BODIES, "damage"), [4.0, 6.0, 0.0]);
    assert_eq!(rig.values(BODIES, "hit_points"), [10_000.0, 9994.0, 10_000.0]);
}

#[test]
fn with_nobody_hurt_it_takes_no_step_and_keeps_nothing() {
    let mut rig = Rig::new("", &vec![Vec2::ZERO; 100_000], simulators![Health]);
    assert_eq!(rig.run(600.0).steps, 0);
    assert!(rig.saved_bytes() < 100);
}

#[test]
fn others_see_health_to_the_scenarios_precision() {
    let rig = street("health = { hit_point_rounding = 250, damage_rounding = 25 }", &[]);
    let rounding = |name| rig.world.table(BODIES).unwrap().column(name).unwrap().spec.rounding;
    assert_eq!(["hit_points", "damage"].map(rounding), [250.0, 25.0]);
}
