//! Fire brigades put out young fires, dig for the buried, and watch over a blaze's neighbours.

use super::radio::Job;
use super::search::Search;
use super::turn::{Turn, cheapest};
use crate::Id;
use crate::command::{self, Command};
use glam::DVec2;
use rescuesim_geometry::AreaId;
use rescuesim_world::standard::*;

/// More would spend longer walking there than they save.
const MOST_DIGGERS: usize = 3;
/// From being dug out to a bed, min.
const TRANSPORT: f64 = 10.0;
/// The fire that a kg of water is worth spending on, W.
const QUENCHED_W: f64 = 25e3;
/// A wall that is hotter than water leaves it gets this much.
const HOT_K: f32 = 90.0;
const WETTING_KG: f64 = 1500.0;
/// It makes for a fire that has been reported this lately.
const YOUNG_S: f64 = 1200.0;
/// Fire may leap between buildings whose middles are this near.
const LEAP_M: f64 = 120.0;

pub fn work(turn: &mut Turn, search: &Search) -> Option<Command> {
    refill(turn.set_about("refilling"))
        .or_else(|| fight_fire(turn.set_about("fighting a fire"), search))
        .or_else(|| dig(turn))
        .or_else(|| guard(turn.set_about("guarding round a fire"), search))
}

/// Hydrants are slow, so half a tank from one will do.
fn refill(turn: &mut Turn) -> Option<Command> {
    let share = f64::from(turn.now.own.value(WATER)) / turn.limit(EXTINGUISH, "tank_kg")?;
    let hydrants = &turn.model.common.map.hydrants;
    let is_at_hydrant = hydrants.iter().any(|hydrant| hydrant.shape.contains(turn.now.position()));
    if turn.is_in_refuge() && share < 1.0 || is_at_hydrant && share < 0.5 {
        return Some(command::stop());
    }
    let taps = hydrants.iter().map(|hydrant| hydrant.shape.centroid()).chain(turn.refuges());
    if share < 0.05 { turn.go_to_nearest(taps.collect()) } else { None }
}

fn fight_fire(turn: &mut Turn, search: &Search) -> Option<Command> {
    let most_w = QUENCHED_W * f64::from(turn.now.own.value(WATER));
    // The smallest fire first, and then a wall that is about to catch.
    let needs = turn.now.seen(BUILDINGS).filter_map(|building| {
        let (id, heat_w) = (building.id().0, f64::from(building.value(HEAT_RELEASE)));
        stand(turn, id)?;
        match building.value(FIERYNESS) {
            1..=3 => (heat_w < most_w).then_some((heat_w, (id, None))),
            8 => None,
            _ => (building.value(TEMPERATURE) > HOT_K).then_some((most_w, (id, Some(WETTING_KG)))),
        }
    });
    if let Some((id, water_kg)) = cheapest(needs) {
        let middle = turn.model.common.map.area(AreaId(id))?.shape.centroid();
        if middle.distance(turn.now.position()) < turn.limit(EXTINGUISH, "reach_m")? {
            let flow_kg = turn.limit(EXTINGUISH, "water_kg")?.min(turn.now.own.value(WATER).into());
            return Some(command::extinguish(Id(id), water_kg.map(|kg: f64| kg.min(flow_kg))));
        }
        return Some(turn.go(stand(turn, id)?.1));
    }
    let is_news =
        |id, since_s| turn.now.time_s - since_s < YOUNG_S && search.seen_s(AreaId(id)) < since_s;
    let news = turn.board.fires.iter().filter(|&(&id, &since_s)| is_news(id, since_s));
    let place = cheapest(news.filter_map(|(&id, _)| stand(turn, id)))?;
    Some(turn.go(place))
}

/// Goes the rounds of the buildings that the nearest fire may reach next.
fn guard(turn: &mut Turn, search: &Search) -> Option<Command> {
    let (common, fires) = (&turn.model.common, &turn.board.fires);
    let blazes = fires.keys().filter_map(|&id| common.heart_of(AreaId(id)));
    let blaze = cheapest(blazes.map(|blaze| (blaze.distance(turn.now.position()), blaze)))?;
    let at_risk = common.buildings.within(LEAP_M, blaze);
    let place =
        search.stalest(turn, at_risk.filter_map(|(id, _)| Some((id, stand(turn, id.0)?.1))))?;
    Some(turn.go(place))
}

/// Where to hose a building from, and how many minutes away that is.
fn stand(turn: &Turn, building: u32) -> Option<(f64, DVec2)> {
    let (common, reach_m) = (&turn.model.common, turn.limit(EXTINGUISH, "reach_m")?);
    let (place, away_m) = common.street_near(AreaId(building))?;
    (away_m + 1.0 < reach_m).then_some((turn.minutes_to(place)?, place))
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
