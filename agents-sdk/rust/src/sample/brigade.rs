//! Fire brigades put out fires, and otherwise dig for the buried.

use super::radio::Job;
use super::turn::{Turn, cheapest};
use crate::Id;
use crate::command::{self, Command};
use rescuesim_geometry::AreaId;
use rescuesim_world::standard::*;

/// More would spend longer walking there than they save.
const MOST_DIGGERS: usize = 3;
/// From being dug out to a bed, min.
const TRANSPORT: f64 = 10.0;

pub fn work(turn: &mut Turn) -> Option<Command> {
    fight_fire(turn).or_else(|| dig(turn))
}

fn fight_fire(turn: &mut Turn) -> Option<Command> {
    let (reach_m, tank_kg) =
        (turn.limit(EXTINGUISH, "reach_m")?, turn.limit(EXTINGUISH, "tank_kg")?);
    let (water_kg, here) = (f64::from(turn.now.own.value(WATER)), turn.now.position());
    if turn.is_in_refuge() && water_kg < tank_kg {
        return Some(command::stop());
    } else if water_kg < 1.0 {
        return turn.go_to_refuge();
    }
    // A young fire takes the least water.
    let common = &turn.model.common;
    let in_reach = |id: Id| {
        common.map.area(AreaId(id.0)).is_some_and(|b| b.shape.centroid().distance(here) < reach_m)
    };
    let burning = turn.now.seen(BUILDINGS).filter(|b| BURNING.contains(&b.value(FIERYNESS)));
    let near = burning.filter(|building| in_reach(building.id()));
    if let Some(building) = cheapest(near.map(|b| (b.value(HEAT_RELEASE).into(), b.id()))) {
        return Some(command::extinguish(building, None));
    }
    let fronts = turn.board.fires.iter().filter_map(|&id| common.doorstep_of(AreaId(id)));
    let place = cheapest(fronts.filter_map(|place| Some((turn.minutes_to(place)?, place))))?;
    Some(turn.go(place))
}

/// For the one who can be out soonest, and alive.
fn dig(turn: &mut Turn) -> Option<Command> {
    let buried = turn.board.patients.iter().filter(|(_, patient)| patient.buriedness > 0);
    let priced = buried.filter_map(|(&id, patient)| {
        let place = patient.position.as_dvec2();
        let (walking, ahead) = turn.weigh(Job::Dig(id), place)?;
        let digging = f64::from(patient.buriedness) / (ahead + 1) as f64;
        let is_useful = ahead < MOST_DIGGERS
            && (ahead == 0 || walking < digging)
            && walking + digging + TRANSPORT < patient.lifetime.into();
        is_useful.then_some((2.0 * walking + digging, (id, place)))
    });
    let (id, place) = cheapest(priced)?;
    turn.claim(Job::Dig(id), place);
    Some(if turn.at_hand(id).is_some() { command::rescue(Id(id)) } else { turn.go(place) })
}
