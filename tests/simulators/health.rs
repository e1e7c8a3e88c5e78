//! Harms add up to death.

use crate::rig::{Rig, assert_near};
use glam::Vec2;
use rescuesim_health::Health;
use rescuesim_sim_sdk::world::Id;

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
