//! Splits the buildings among the agents of one kind, and picks the next one to look into.

use super::radio::{Job, Note};
use super::turn::{Turn, cheapest};
use crate::command::Command;
use crate::{Row, WorldModel};
use glam::DVec2;
use rescuesim_geometry::AreaKind;
use rescuesim_world::standard::*;
use std::collections::BTreeMap;

/// A building of somebody else's sector counts as this much further away, min.
const TRESPASS: f64 = 4.0;
/// From this near to a building's middle one sees who is in it.
const LOOKING_M: f64 = 3.0;

pub struct Search {
    /// The id and the middle of each, and whether it is in the agent's sector.
    buildings: Vec<(u32, DVec2, bool)>,
    /// When the agent last saw each building.
    seen_s: BTreeMap<u32, f64>,
}

/// Tells whether a place is nearer to this agent's start than to that of any other of its kind.
pub fn sector(model: &WorldModel) -> impl Fn(DVec2) -> bool + use<> {
    let (me, team) = (model.id, || model.common.teammates());
    let kind = team().find(|agent| agent.id() == me).map(|agent| agent.value(KIND));
    // The nudge shares the map out among those who start on one spot.
    let home = |agent: Row| {
        let nudge = DVec2::from_angle(f64::from(agent.id().0));
        (agent.id(), agent.value(POSITION).as_dvec2() + nudge)
    };
    let homes = Vec::from_iter(team().filter(|agent| Some(agent.value(KIND)) == kind).map(home));
    move |place| {
        cheapest(homes.iter().map(|&(id, at)| (at.distance_squared(place), id))) == Some(me)
    }
}

impl Search {
    pub fn new(model: &WorldModel) -> Self {
        let (common, is_mine) = (&model.common, sector(model));
        let is_seen = |name| common.schema.columns.iter().any(|column| column.name == name);
        let has_disaster = is_seen(BROKENNESS.name) || is_seen(FIERYNESS.name);
        let areas = common.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let buildings = areas.filter(|_| has_disaster).filter_map(|area| {
            common.heart_of(area.id).map(|middle| (area.id.0, middle, is_mine(middle)))
        });
        Self { buildings: buildings.collect(), seen_s: BTreeMap::new() }
    }

    /// Ticks off the buildings that are whole, and the one that the agent has looked into.
    pub fn look(&mut self, turn: &mut Turn) {
        let (now, common) = (turn.now, &turn.model.common);
        for building in now.seen(BUILDINGS).filter(|_| now.cycle > 1) {
            let id = building.id().0;
            let middle = common.heart_of(now.area()).filter(|_| now.area().0 == id);
            let is_inside = middle.is_some_and(|at| at.distance(now.position()) < LOOKING_M)
                && now.own.value(KIND) != DRONE;
            let is_done = building.value(BROKENNESS) == 0 || building.value(FIERYNESS) == 8;
            if (is_inside || is_done) && !turn.board.searched.contains(&id) {
                turn.board.tell(Note::Searched(id), now);
            }
            self.seen_s.insert(id, now.time_s);
        }
    }

    pub fn go_on(&self, turn: &mut Turn) -> Option<Command> {
        let flies = turn.now.own.value(KIND) == DRONE;
        let place = if flies { None } else { self.next(turn) };
        place.or_else(|| self.patrol(turn)).map(|place| turn.go(place))
    }

    /// The nearest building that nobody has searched or is making for.
    pub fn next(&self, turn: &mut Turn) -> Option<DVec2> {
        let (board, rivals) = (&turn.board, turn.board.rivals(turn.model.id));
        let is_open = |id: &u32| {
            !(board.searched.contains(id) || board.fires.contains(id))
                && rivals.get(&Job::Search(*id)).is_none_or(|&rivals| rivals == 0)
        };
        let open = self.buildings.iter().filter(|(id, ..)| is_open(id));
        let priced = open.filter_map(|&(id, middle, is_mine)| {
            Some((turn.minutes_to(middle)? + if is_mine { 0.0 } else { TRESPASS }, (id, middle)))
        });
        let (id, middle) = cheapest(priced)?;
        if turn.now.own.value(KIND) == POLICE {
            turn.claim(Job::Search(id));
        }
        Some(middle)
    }

    /// The building of its sector that it has not seen for longest, since fires come and go.
    fn patrol(&self, turn: &Turn) -> Option<DVec2> {
        turn.limit(EXTINGUISH, "reach_m")?;
        let own = self.buildings.iter().filter(|(id, _, is_mine)| {
            *is_mine
                && !turn.board.fires.contains(id)
                && self.seen_s.get(id) != Some(&turn.now.time_s)
        });
        cheapest(own.filter_map(|&(id, middle, _)| {
            let seen_s = self.seen_s.get(&id).copied().unwrap_or_default();
            Some((seen_s / 60.0 + turn.minutes_to(middle)?, middle))
        }))
    }
}
