//! `move`, `stop` and `slow`.

use crate::scene::*;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind};
use rescuesim_sim_sdk::proto::{Command, OutcomeStatus};
use rescuesim_sim_sdk::world::standard::*;

fn door_with_agent() -> Scene {
    hall_with_door(1.0).with([agent(3.0, -10.0)]).with_everybody_at(1.0)
}

#[test]
fn an_agent_passes_its_points_and_resending_changes_nothing() {
    let order = [move_to(1, &[-3.0, -10.0, 3.0, 7.5])];
    let (mut told_once, mut nagged) = (door_with_agent().start(), door_with_agent().start());
    assert_eq!(told_once.step_with(&order, &[]).outcomes[0].status(), OutcomeStatus::Partial);
    while nagged.step_with(&order, &[]).outcomes[0].status() == OutcomeStatus::Partial {
        told_once.run_to(nagged.time_s());
        assert!(nagged.time_s() < 60.0 && told_once.positions() == nagged.positions());
    }
    assert_near(nagged.time_s(), 6.0 + 10.4 + 4.0 + 4.3, 1.5);
    assert_eq!(nagged.step_with(&order, &[]).outcomes[0].status(), OutcomeStatus::Done);
    assert!(nagged.positions()[0].distance([3.0, 7.5].into()) <= 0.1);
    assert_eq!(nagged.column(STATUS), [PRESENT]);
}

#[test]
fn an_agent_stands_until_it_is_sent_and_after_a_stop() {
    let mut run = door_with_agent().start();
    run.run_to(3.0);
    run.step_with(&[move_to(1, &[3.0, -1.0])], &[]);
    let stopped = run.step_with(&[Command { agent: 1, ..Command::new(STOP) }], &[]);
    assert_eq!(stopped.outcomes[0].status(), OutcomeStatus::Done);
    run.run_to(10.0);
    assert_near(run.positions()[0].y, -9.2, 0.2);
}

#[test]
fn agents_sent_to_one_point_all_arrive() {
    let agents =
        block([-3.0, -14.0], [4, 3], 1.5).into_iter().map(|body| agent(body.at.x, body.at.y));
    let mut run = hall_with_door(1.0).with(agents).in_cycles_of(60.0).start();
    let orders: Vec<_> = (1..=12).map(|id| move_to(id, &[3.4, 4.1])).collect();
    assert!(run.step_with(&orders, &[]).outcomes.iter().all(|o| o.status() == OutcomeStatus::Done));
}

#[test]
fn agents_get_past_each_other_in_a_narrow_passage() {
    for width_m in [0.3, 0.4, 0.5, 0.6] {
        let agents = [-2.0, -1.0, 5.0, 6.0].map(|y| agent(0.0, y));
        let mut run = hall_with_door(width_m).with(agents).in_cycles_of(60.0).start();
        let ends = [[2.0, 6.0], [-2.0, 6.0], [2.0, -4.0], [-2.0, -4.0]];
        let orders: Vec<_> = (1..).zip(ends).map(|(id, end)| move_to(id, &end)).collect();
        let outcomes = run.step_with(&orders, &[]).outcomes;
        assert!(
            outcomes.iter().all(|o| o.status() == OutcomeStatus::Done),
            "{width_m} m: {outcomes:?}"
        );
    }
}

#[test]
fn a_refusal_says_why() {
    let mut scene = door_with_agent().with([agent(-3.0, -10.0), person(0.0, -14.0)]);
    scene.map.areas.push(Area::new(AreaId(2), AreaKind::Room, rectangle([10.0, 0.0, 12.0, 2.0])));
    let mut run = scene.start();
    for (command, reason) in [
        (move_to(1, &[0.0, 0.0, 2.0, 2.0]), "point 2, [2.00, 2.00], is off the walkable area"),
        (move_to(1, &[1e300, -1e300]), "is off the walkable area"),
        (move_to(1, &[11.0, 1.0]), "no way to point 1"),
        (move_to(1, &[0.0, 0.0, 0.0]), "an x and a y"),
        (move_to(2, &[0.0, 0.0]), "cannot walk, because of `burial`"),
        (move_to(3, &[0.0, 0.0]), "not an agent"),
        (move_to(9, &[0.0, 0.0]), "not an agent"),
    ] {
        let outcome = &run.step_with(&[command], &[slow(2, "burial", 0.0)]).outcomes[0];
        assert!(
            outcome.status() == OutcomeStatus::Refused && outcome.reason.contains(reason),
            "{outcome:?}"
        );
    }
    assert_eq!(run.positions()[0], [3.0, -10.0].into());
}

#[test]
fn slowing_factors_multiply_and_hold_until_replaced() {
    let mut run = hall_with_door(1.0).with([person(0.0, -14.0)]).with_everybody_at(1.0).start();
    for (contributions, speed) in [
        (vec![slow(1, "gas", 0.5), slow(1, "smoke", 0.4)], 0.2),
        (vec![slow(1, "gas", 0.0)], 0.0),
        (vec![slow(1, "gas", 1.0)], 0.4),
    ] {
        run.step_with(&[], &contributions);
        run.run_to(run.time_s() + 3.0);
        assert_near(run.column(VELOCITY)[0].length(), speed, 0.01);
    }
}

#[test]
fn somebody_who_lies_in_the_door_blocks_nobody() {
    let alone = hall_with_door(0.6).with([person(0.0, -5.0)]);
    let mut run = alone.clone().with([person(0.0, 1.0)]).start();
    run.step_with(&[], &[slow(2, "death", 0.0)]);
    assert_eq!(run.evacuate(1), alone.start().evacuate(1));
    assert_eq!(run.positions()[1], [0.0, 1.0].into());
}
