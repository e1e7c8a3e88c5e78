//! A street for the tests of quakes and rescue. Two roads run along y 0 to 10 and meet at x 0. A house
//! and a refuge stand north of them, and a square lies to the south.

use crate::rig::{self, Rig};
use glam::{Vec2, dvec2, vec2};
use rescuesim_collapse::Collapse;
use rescuesim_health::Health;
use rescuesim_sim_sdk::Setup;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Exit, Polygon};
use rescuesim_sim_sdk::proto::OutcomeStatus;
use rescuesim_sim_sdk::world::{Id, standard::*};

pub const IN_HOUSE: Vec2 = vec2(20.0, 15.0);
pub const IN_REFUGE: Vec2 = vec2(-85.0, 15.0);
pub const ON_ROAD: Vec2 = vec2(50.0, 5.0);
pub const ON_SQUARE: Vec2 = vec2(0.0, -30.0);
pub const IN_EXIT: Vec2 = vec2(99.0, 5.0);
/// Wounds grow by exactly 1 a minute, and shrink by as much in a bed.
pub const STEADY_WOUNDS: &str = "
    health.collapse_growth = { square = 0, steady = 1, noise_mean = 0, noise_spread = 0 }
    health.burial_growth = { square = 0, steady = 1, noise_mean = 0, noise_spread = 0 }\n";

pub fn area(id: u32, kind: AreaKind, [left, bottom, right, top]: [f64; 4]) -> Area {
    Area::new(AreaId(id), kind, Polygon::rectangle(dvec2(left, bottom), dvec2(right, top)))
}

/// The house is of wood and has two floors. The refuge is of concrete and has one bed.
pub fn setup(scenario: &str) -> Setup {
    let mut setup = rig::setup(scenario);
    let refuge = area(5, AreaKind::Building, [-90.0, 10.0, -80.0, 20.0]);
    let material = rescuesim_sim_sdk::geometry::Material::Concrete;
    setup.map.areas = vec![
        area(1, AreaKind::Road, [-100.0, 0.0, 0.0, 10.0]),
        area(2, AreaKind::Road, [0.0, 0.0, 100.0, 10.0]),
        area(3, AreaKind::Ground, [-100.0, -60.0, 100.0, 0.0]),
        Area { floors: 2, ..area(4, AreaKind::Building, [10.0, 10.0, 30.0, 20.0]) },
        Area { refuge: true, beds: 1, material, ..refuge },
    ];
    let shape = Polygon::rectangle(dvec2(98.0, 0.0), dvec2(100.0, 10.0));
    setup.map.exits = vec![Exit { name: "east".into(), shape, level: 0 }];
    setup
}

pub fn street(scenario: &str, bodies: &[(u8, Vec2)]) -> Rig {
    peopled(setup(scenario), bodies)
}

pub fn peopled(setup: Setup, bodies: &[(u8, Vec2)]) -> Rig {
    let (kinds, places): (Vec<_>, Vec<_>) = bodies.iter().copied().unzip();
    let mut rig = Rig::on(setup, &places, simulators![Collapse, Health]);
    rig.act(|out| out.write(KIND, &kinds));
    rig
}

/// Keys for a quake at the start that destroys the house alone, and throws its debris this far.
pub fn ruin(reach_m: f64) -> String {
    let extent = reach_m / 6.0;
    format!(
        "quake = [{{}}]
        collapse.odds = {{ wood = [0, 0, 0, 1], steel = [0, 0, 0, 0], concrete = [0, 0, 0, 0] }}
        collapse.brokenness_spread = [0, 0, 0, 0]
        collapse.extent = [{extent:?}, {extent:?}]\n"
    )
}

pub fn heaps(rig: &Rig) -> Vec<Polygon> {
    (0..rig.world.ids(OBSTACLES).len()).map(|row| outline(&rig.world, row)).collect()
}

pub fn wound(rig: &mut Rig, cause: &str, damage: &[(u32, f32)]) {
    rig.act(|out| out.wound(cause, &Vec::from_iter(damage.iter().map(|&(id, d)| (Id(id), d)))));
}

pub fn statuses(outcomes: &[(OutcomeStatus, String)]) -> Vec<OutcomeStatus> {
    outcomes.iter().map(|(status, _)| *status).collect()
}

#[track_caller]
pub fn assert_refused(outcomes: &[(OutcomeStatus, String)], reasons: &[&str]) {
    assert_eq!(statuses(outcomes), vec![OutcomeStatus::Refused; reasons.len()], "{outcomes:?}");
    for ((_, found), expected) in outcomes.iter().zip(reasons) {
        assert!(found.contains(expected), "`{found}` lacks `{expected}`");
    }
}
