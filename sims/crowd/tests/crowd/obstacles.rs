//! Rubble that comes and goes.

use crate::scene::*;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind};
use rescuesim_sim_sdk::proto::{Command, Outcome, OutcomeStatus};
use rescuesim_sim_sdk::settings::{Group, MapPoint};
use rescuesim_sim_sdk::world::standard::*;

const ACROSS_THE_HALL: (u32, [f64; 4]) = (1, [-4.0, -6.0, 4.0, -4.0]);

/// Roads 1 to 4 round a block: 1 runs along the south from x 0 to 30, and 3 along the north.
fn ring_road() -> Scene {
    let ring = |corners: [(f64, f64); 4]| corners.map(Into::into).to_vec();
    let [outer, inner] =
        [0.0, 4.0].map(|m| [(m, m), (30.0 - m, m), (30.0 - m, 30.0 - m), (m, 30.0 - m)]);
    let road = |side: usize| {
        let (next, mut shape) = ((side + 1) % 4, rectangle([0.0; 4]));
        shape.rings = vec![ring([outer[side], outer[next], inner[next], inner[side]])];
        let id = |side: usize| AreaId(side as u32 % 4 + 1);
        let neighbours = vec![None, Some(id(side + 1)), None, Some(id(side + 3))];
        Area { neighbours, ..Area::new(id(side), AreaKind::Road, shape) }
    };
    let mut scene = Scene::new(rectangle([0.0, 0.0, 1.0, 1.0]));
    scene.map.areas = (0..4).map(road).collect();
    scene.with([agent(6.0, 2.0)]).with_everybody_at(2.0).in_cycles_of(60.0)
}

fn through(areas: &[u32], end: [f64; 2]) -> Command {
    move_to(1, &end).with_numbers("areas", areas.iter().map(|&area| area.into()))
}

fn order(run: &mut Run, command: Command) -> Outcome {
    run.step_with(&[command], &[]).outcomes.remove(0)
}

#[test]
fn people_turn_aside_at_once_and_never_enter_an_obstacle() {
    let mut run = hall_with_door(2.0).with(block([-2.0, -14.0], [5, 4], 0.8)).start();
    run.step();
    let rubble = [-4.0, -6.0, 2.0, -4.0];
    run.obstruct(&[(1, rubble)]);
    while run.evacuated() < 20 {
        assert!(run.step().outcomes.is_empty() && run.time_s() < 60.0);
        assert!(run.positions().iter().all(|at| !rectangle(rubble).contains(at.as_dvec2())));
    }
}

#[test]
fn the_cut_off_and_the_caught_are_trapped_until_the_way_is_clear() {
    let late = Body { appear_s: Some(2.0), ..person(1.0, -5.0) };
    let on_route = Body { group: 1, ..person(2.0, -12.0) };
    let mut scene =
        hall_with_door(1.0).with([person(0.0, -12.0), person(0.0, -5.0), on_route, late]);
    scene.settings.groups = vec![Group { route: vec![MapPoint([3.0, -1.0])], ..Group::default() }];
    let mut run = scene.start();
    run.obstruct(&[ACROSS_THE_HALL]);
    run.run_to(30.0);
    run.step();
    assert_eq!(run.trapped(), 4);
    assert_eq!((run.positions()[1], run.column(STATUS)[3]), ([0.0, -5.0].into(), WAITING));
    run.obstruct(&[]);
    assert!(run.evacuate(4) < 60.0);
}

#[test]
fn an_agent_waits_at_the_rubble_and_goes_on_once_it_is_gone() {
    let mut run = hall_with_door(1.0).with([agent(3.0, -14.0)]).start();
    run.obstruct(&[ACROSS_THE_HALL]);
    assert_eq!(order(&mut run, move_to(1, &[0.0, 6.0])).reason, "on its way to point 1 of 1");
    run.run_to(20.0);
    assert!(order(&mut run, move_to(1, &[0.0, 6.0])).reason.starts_with(BLOCKED));
    assert_near(run.positions()[0].y, -6.6, 0.5);
    let strides = run.crowd.strides();
    run.run_to(40.0);
    assert!(run.crowd.strides() < strides + 20, "it waits asleep");
    run.obstruct(&[]);
    run.run_to(60.0);
    assert_near(run.positions()[0].y, 6.0, 0.2);
}

#[test]
fn an_agent_under_rubble_is_told_so() {
    let mut run = hall_with_door(1.0).with([agent(0.0, -5.0)]).start();
    run.obstruct(&[ACROSS_THE_HALL]);
    assert_eq!(
        order(&mut run, move_to(1, &[0.0, 6.0])).reason,
        "blocked: it is caught in an obstacle"
    );
}

#[test]
fn a_move_goes_round_unless_it_names_its_areas() {
    let mut run = ring_road().start();
    run.obstruct(&[(1, [14.0, -1.0, 16.0, 5.0])]);
    assert!(order(&mut run, through(&[2], [28.0, 10.0])).reason.starts_with(BLOCKED));
    assert_near(run.positions()[0].x, 13.4, 0.5);
    assert_eq!(order(&mut run, move_to(1, &[28.0, 10.0])).status(), OutcomeStatus::Done);
}

#[test]
fn named_areas_are_kept_to_and_checked() {
    let mut run = ring_road().in_cycles_of(10.0).start();
    order(&mut run, through(&[2, 3], [6.0, 28.0]));
    run.step();
    assert_eq!(run.column(AREA), [2]);
    run.run_to(60.0);
    assert!(run.positions()[0].distance([6.0, 28.0].into()) < 0.2);
    order(&mut run, through(&[2], [28.0, 10.0]));
    run.run_to(90.0);
    assert_eq!(order(&mut run, through(&[2], [1e300, 0.0])).status(), OutcomeStatus::Done);
    assert_near(run.positions()[0].x, 29.7, 0.4);
    for (areas, reason) in [([4], "no way from area 2 to area 4"), ([9], "the map has no area 9")] {
        let outcome = order(&mut run, through(&areas, [2.0, 10.0]));
        assert!(outcome.status() == OutcomeStatus::Refused && outcome.reason.contains(reason));
    }
}

#[test]
fn an_agent_that_wedges_itself_in_is_blocked() {
    let mut run = hall_with_door(1.0).with([agent(3.0, -14.5)]).in_cycles_of(60.0).start();
    run.obstruct(&[(1, [-4.0, -13.0, 3.35, -1.0]), (1, [-4.0, -1.5, 4.0, -1.0])]);
    assert!(order(&mut run, move_to(1, &[0.0, 6.0])).reason.starts_with(BLOCKED));
}

#[test]
fn a_chink_between_rubble_and_a_doorpost_is_no_way() {
    let area = |id, bounds, neighbours: [u32; 4]| Area {
        neighbours: neighbours.map(|id| (id > 0).then_some(AreaId(id))).into(),
        ..Area::new(AreaId(id), AreaKind::Road, rectangle(bounds))
    };
    let mut street = area(1, [0.0, 0.0, 8.0, 8.0], [2, 0, 0, 0]);
    street.shape.rings[0].insert(1, [4.0, 0.0].into());
    street.neighbours.insert(1, Some(AreaId(3)));
    let mut scene = hall_with_door(1.0).with([agent(2.0, 4.0)]).in_cycles_of(60.0);
    scene.map.areas = vec![
        street,
        area(2, [0.0, -8.0, 4.0, 0.0], [0, 0, 1, 0]),
        area(3, [4.0, -8.0, 8.0, 0.0], [0, 0, 1, 0]),
    ];
    let mut run = scene.start();
    run.obstruct(&[(1, [4.2, -1.0, 9.0, 9.0])]);
    assert!(order(&mut run, move_to(1, &[6.0, -4.0])).reason.starts_with(BLOCKED));
}
