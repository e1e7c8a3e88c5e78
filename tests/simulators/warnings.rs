//! The places that gas, smoke and fire tell the crowd to avoid.

use crate::rig::{Rig, assert_restarts_change_nothing};
use glam::{IVec2, Vec2, vec2};
use rescuesim_air::Air;
use rescuesim_fire::Fire;
use rescuesim_gas::Gas;
use rescuesim_sim_sdk::world::standard::AVOID;
use rescuesim_sim_sdk::{MOST_WARNINGS, Row, Warning};
use rescuesim_smoke::Smoke;

const LEAK: &str =
    "release = [{ substance = 'chlorine', at = [0, 0, 1], rate = 1, duration = '25min' }]";

fn hazards(scenario: &str) -> Rig {
    Rig::new(scenario, &[vec2(-150.0, 0.0)], simulators![Air, Fire, Gas, Smoke])
}

/// Each with the start of the cycle that sent it.
fn sent(rig: &Rig, cause: &str) -> Vec<(f64, Vec<Warning>)> {
    let own = rig.notices.iter().filter(|(_, batch)| batch.name == AVOID && batch.subject == cause);
    own.map(|(time_s, batch)| (*time_s, Warning::all_in(batch))).collect()
}

fn danger(rig: &Rig, cause: &str, point: Vec2) -> f32 {
    let last = sent(rig, cause).pop().unwrap().1.into_iter();
    last.filter(|it| it.position.distance(point) < it.radius_m)
        .fold(0.0, |most, it| it.danger.max(most))
}

fn is_all_clear(warning: Warning) -> bool {
    warning == Warning { from_s: warning.from_s, ..Warning::default() }
}

#[test]
fn a_plume_is_covered_by_few_circles_that_are_seldom_sent_and_then_lifted() {
    let mut rig =
        hazards(&format!("{LEAK}\nsubstance = [{{ name = 'chlorine', neutral = true }}]"));
    let harmful = rig.run(1490.0).layer("chlorine").spec.harmful_above;
    let spots =
        (-10..60).flat_map(|x| (-20..20).map(move |y| vec2(x as f32 + 0.5, y as f32 + 0.5) * 20.0));
    let mut in_cloud =
        spots.filter(|at| rig.level("chlorine", [at.x.into(), at.y.into(), 1.5]) > harmful);
    assert!(
        in_cloud.clone().count() > 100 && in_cloud.all(|at| danger(&rig, "chlorine", at) > 0.0)
    );
    let along = [-40.0, 10.0, 1000.0].map(|x| danger(&rig, "chlorine", vec2(x, 0.0)));
    assert_eq!(along, [0.0, 1.0, 0.25]);

    let all = sent(rig.run(1200.0), "chlorine");
    assert!(all.iter().all(|(_, circles)| circles.len() <= 5 * MOST_WARNINGS));
    assert!(all.windows(2).all(|pair| pair[1].0 - pair[0].0 >= 5.0));
    let while_steady = all.iter().filter(|(time_s, _)| (1200.0..1500.0).contains(time_s)).count();
    assert!(while_steady == 0 && all.len() < 135, "{while_steady} of {}", all.len());
    assert!(matches!(all.last().unwrap().1[..], [last] if is_all_clear(last)));
}

#[test]
fn a_fire_and_its_smoke_are_noticed_from_afar_until_they_are_over() {
    let mut rig = hazards("cycle = '10s'\nfire = [{ building = 2, growth = '1min', fuel = 1e8 }]");
    rig.run(120.0);
    assert_eq!([0.0, -12.0, -60.0].map(|x| danger(&rig, "fire", vec2(x, 0.0))), [1.0, 0.25, 0.0]);
    assert!(danger(&rig, "smoke", vec2(30.0, 0.0)) > 0.0);
    assert_eq!(danger(&rig, "smoke", vec2(-80.0, 0.0)), 0.0);
    let last = |rig: &Rig| ["fire", "smoke"].map(|cause| sent(rig, cause).pop().unwrap().1[0]);
    assert!(last(&rig).iter().all(|circle| circle.noticed_m >= 100.0));
    assert!(last(rig.run(3600.0)).into_iter().all(is_all_clear));
}

#[test]
fn any_number_of_cells_is_covered() {
    let cells: Vec<_> = (-3000..3000).map(|n| IVec2::new(n / 3, n * 7 % 500)).collect();
    let circles = Warning::default().over_cells(cells.clone(), 2.0);
    let is_covered = |at: Vec2| circles.iter().any(|it| it.position.distance(at) <= it.radius_m);
    assert!((16..=MOST_WARNINGS).contains(&circles.len()));
    assert!(cells.iter().all(|cell| is_covered(cell.as_vec2() * 2.0 + 1.0)));
}

#[test]
fn a_restart_changes_no_warning() {
    assert_restarts_change_nothing(
        || hazards(&format!("{LEAK}\nfire = [{{ building = 2 }}]")),
        13.0,
    );
}

#[test]
fn the_circles_round_a_narrow_plume_keep_close_to_it() {
    let half_width = |x: i32| 2 + x / 10;
    let cells =
        (0..400).flat_map(|x| (-half_width(x)..half_width(x)).map(move |y| IVec2::new(x, y)));
    for circle in Warning::default().over_cells(cells.collect(), 1.0) {
        let reach_m = circle.position.y.abs() + circle.radius_m;
        assert!(reach_m < 2.0 * half_width(circle.position.x as i32) as f32 + 4.0, "{circle:?}");
    }
}
