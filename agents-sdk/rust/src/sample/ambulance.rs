//! Ambulances carry those who cannot walk to a refuge.

use super::radio::Job;
use super::turn::{Turn, cheapest};
use crate::Id;
use crate::command::{self, Command};
use rescuesim_world::standard::*;

/// It sets off for somebody who is still buried if a brigade is within this many minutes of done.
const NEARLY_OUT: u8 = 20;

pub fn work(turn: &mut Turn) -> Option<Command> {
    let me = turn.model.id;
    if turn.now.seen(BODIES).any(|body| body.value(CARRIER) == me.0) {
        turn.set_about("carrying somebody to a refuge");
        return if turn.is_in_refuge() {
            Some(command::unload())
        } else {
            turn.go_to_nearest(turn.refuges().collect())
        };
    }
    turn.refuges().next()?;
    let agents = &turn.model.common.briefing.agents;
    let civilians = turn.board.patients.iter().filter(|(id, _)| agents.binary_search(id).is_err());
    let priced = civilians.filter_map(|(&id, patient)| {
        let is_dug_for = || turn.board.claimants(Job::Dig(id)).next().is_some();
        let is_ready = patient.buriedness == 0 || patient.buriedness <= NEARLY_OUT && is_dug_for();
        let place = patient.position.as_dvec2();
        let (walking, ahead) = turn.weigh(Job::Carry(id), place)?;
        (is_ready && ahead == 0).then_some((walking + f64::from(patient.buriedness), (id, place)))
    });
    let (id, place) = cheapest(priced)?;
    turn.claim(Job::Carry(id), place);
    Some(match turn.at_hand(id).map(|body| body.value(BURIEDNESS)) {
        Some(0.0) => command::load(Id(id)),
        Some(_) => command::stop(),
        None => turn.go(place),
    })
}
