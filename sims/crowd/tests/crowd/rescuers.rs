//! Carrying, flying, and what other simulators' actions do to a walk.

use crate::scene::*;
use rescuesim_sim_sdk::proto::{Contribution, OutcomeStatus};
use rescuesim_sim_sdk::world::standard::*;

fn carry(id: u32, carrier: f32) -> Contribution {
    contribution(CARRY, "", id, "carrier", carrier)
}

#[test]
fn the_carried_go_with_their_carrier_and_are_out_when_put_down_at_an_exit() {
    let mut run = hall_with_door(1.0).with([agent(0.0, -14.0), person(1.0, -14.0)]).start();
    run.obstruct(&[(1, [0.5, -15.0, 2.0, -13.0])]);
    run.step_with(&[move_to(1, &[0.0, 7.5])], &[slow(2, "wound", 0.0), carry(2, 1.0)]);
    run.run_to(5.0);
    assert_eq!((run.column(STATUS)[1], run.column(CARRIER)), (CARRIED, &[0, 1][..]));
    let halfway = run.positions()[0];
    assert!(run.positions()[1] == halfway && halfway.y > -9.0);

    run.step_with(&[], &[carry(2, 0.0)]);
    run.run_to(30.0);
    assert_eq!((run.column(STATUS)[1], run.positions()[1]), (PRESENT, halfway));
    run.step_with(&[], &[carry(2, 1.0)]);
    run.step_with(&[], &[carry(2, 0.0)]);
    assert_eq!((run.column(STATUS), run.column(CARRIER)), (&[PRESENT, EVACUATED][..], &[0, 0][..]));
}

#[test]
fn another_action_ends_a_walk() {
    let mut run = hall_with_door(1.0).with([agent(0.0, -14.0)]).start();
    run.step_with(&[move_to(1, &[0.0, 7.5])], &[]);
    let stopped_at = run.positions()[0];
    run.engaged = vec![1];
    run.run_to(10.0);
    assert_eq!(run.positions()[0], stopped_at);
}

#[test]
fn a_drone_flies_straight_over_walls_but_not_far_off_the_map() {
    let mut run = hall_with_door(1.0).with([Body { kind: DRONE, ..person(3.0, -14.0) }]).start();
    let order = [move_to(1, &[3.0, 7.0, 8.0, 7.0])];
    assert_eq!(run.step_with(&order, &[]).outcomes[0].status(), OutcomeStatus::Partial);
    run.step();
    assert_eq!((run.positions(), run.column(STATUS)), (&[[3.0, 6.0].into()][..], &[FLYING][..]));
    assert_eq!(run.step_with(&order, &[]).outcomes[0].status(), OutcomeStatus::Done);
    let far = run.step_with(&[move_to(1, &[500.0, 0.0])], &[]);
    assert_eq!(far.outcomes[0].reason, "point 1 is over 100 m off the map");
    assert_eq!(run.positions(), [[8.0, 7.0].into()]);
}

#[test]
fn only_a_crush_harms() {
    let harms = |spacing_m| {
        let mut run = hall_with_door(1.0).with(block([-3.0, -14.0], [12, 12], spacing_m)).start();
        run.step().contributions
    };
    assert!(harms(0.5).is_empty());
    assert!(matches!(&harms(0.15)[..], [harm] if harm.name == HARM && harm.subject == "crush"));
}
