//! Splits the buildings among the agents of one kind, and picks the next one to look into.

use super::radio::{Job, Note};
use super::turn::{Turn, cheapest};
use crate::command::Command;
use crate::{Id, WorldModel};
use glam::DVec2;
use rescuesim_geometry::{AreaId, AreaKind};
use rescuesim_world::standard::*;
use std::collections::{BTreeMap, BTreeSet};

/// A building of somebody else's sector counts as this much further away, min.
const TRESPASS: f64 = 4.0;
/// And one that a call may have come from as this much nearer.
const SUSPICION: f64 = 8.0;
/// From this near to a building's middle one sees who is in it.
const LOOKING_M: f64 = 3.0;

pub struct Search {
    /// The id and the middle of each, and whether it is in the agent's sector.
    buildings: Vec<(u32, DVec2, bool)>,
    unsearched: Vec<(u32, DVec2, bool)>,
    /// When the agent last saw each building.
    seen_s: BTreeMap<u32, f64>,
}

/// The agent's part of the buildings, when agents and buildings are halved again and again, from
/// west to east and from south to north in turn.
fn sector(me: Id, mut agents: Vec<(Id, DVec2)>, mut buildings: Vec<(Id, DVec2)>) -> BTreeSet<Id> {
    for axis in [0, 1].into_iter().cycle() {
        if agents.len() < 2 {
            break;
        }
        for list in [&mut agents, &mut buildings] {
            list.sort_by(|a, b| a.1[axis].total_cmp(&b.1[axis]));
        }
        let half = agents.len() / 2;
        let upper =
            (buildings.split_off(buildings.len() * half / agents.len()), agents.split_off(half));
        if upper.1.iter().any(|&(id, _)| id == me) {
            (buildings, agents) = upper;
        }
    }
    buildings.into_iter().map(|(id, _)| id).collect()
}

impl Search {
    pub fn new(model: &WorldModel) -> Self {
        let (common, me) = (&model.common, model.id);
        let is_seen = |name| common.schema.columns.iter().any(|column| column.name == name);
        let has_disaster = is_seen(BROKENNESS.name) || is_seen(FIERYNESS.name);
        let areas =
            common.map.areas.iter().filter(|area| has_disaster && area.kind == AreaKind::Building);
        let all = Vec::from_iter(
            areas.filter_map(|area| Some((Id(area.id.0), common.heart_of(area.id)?))),
        );
        let kind = common.teammates().find(|agent| agent.id() == me).map(|own| own.value(KIND));
        let peers = common.teammates().filter(|agent| Some(agent.value(KIND)) == kind);
        let peers = peers.map(|agent| (agent.id(), agent.value(POSITION).as_dvec2()));
        let mine = sector(me, peers.collect(), all.clone());
        let buildings = all.into_iter().map(|(id, middle)| (id.0, middle, mine.contains(&id)));
        let buildings: Vec<_> = buildings.collect();
        Self { unsearched: buildings.clone(), buildings, seen_s: BTreeMap::new() }
    }

    pub fn has_disaster(&self) -> bool {
        !self.buildings.is_empty()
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
        // What it cannot see from the street, it need not come back for at once.
        let has_arrived = turn.board.destination.distance(now.position()) < LOOKING_M;
        if has_arrived && turn.limit(EXTINGUISH, "reach_m").is_some() {
            let stand = |id| common.street_near(AreaId(id)).map(|(place, _)| place);
            let here = self.buildings.iter().filter(|b| stand(b.0) == Some(turn.board.destination));
            self.seen_s.extend(here.map(|&(id, ..)| (id, now.time_s)));
        }
        self.unsearched.retain(|(id, ..)| !turn.board.searched.contains(id));
    }

    /// A call tells who is buried, but only roughly where.
    pub fn listen(&self, turn: &mut Turn) {
        let (now, channels) = (turn.now, &turn.model.common.briefing.channels);
        let is_known = |body| turn.board.patients.contains_key(body);
        let Some(call) = now.heard().find(|heard| heard.data == "Help" && !is_known(&heard.sender))
        else {
            return;
        };
        for &(id, middle, _) in &self.unsearched {
            let is_in_earshot =
                middle.distance(now.position()) < channels[call.channel as usize].range_m;
            if is_in_earshot && !turn.board.suspects.contains(&id) {
                turn.board.tell(Note::Suspect(id), now);
            }
        }
    }

    /// Fires grow fast, so it has a look at each building of its sector before it enters any.
    pub fn go_on(&self, turn: &mut Turn) -> Option<Command> {
        let walks = turn.now.own.value(KIND) != DRONE;
        let enter = || walks.then(|| self.next(turn)).flatten().map(|(_, _, place)| place);
        let place = self.patrol(turn, 0.0).or_else(enter).or_else(|| self.patrol(turn, f64::MAX));
        place.map(|place| turn.go(place))
    }

    /// The nearest building that nobody has searched and no police make for, and its cost, min.
    pub fn next(&self, turn: &Turn) -> Option<(f64, Job, DVec2)> {
        let open = self.unsearched.iter().filter(|(id, ..)| !turn.board.fires.contains_key(id));
        let priced = open.filter_map(|&(id, middle, is_mine)| {
            let (minutes, ahead) = turn.weigh(Job::Search(id), middle)?;
            let trespass = if is_mine { 0.0 } else { TRESPASS } - turn.persistence(middle);
            let cost = minutes + trespass
                - if turn.board.suspects.contains(&id) { SUSPICION } else { 0.0 };
            (ahead == 0).then_some((cost, (cost, Job::Search(id), middle)))
        });
        cheapest(priced)
    }

    /// Past the buildings of its sector that it has not seen since then, if there can be fires.
    fn patrol(&self, turn: &Turn, since_s: f64) -> Option<DVec2> {
        turn.limit(EXTINGUISH, "reach_m")?;
        self.stalest(turn, |id, _, is_mine| {
            (is_mine && self.seen_s(id) < since_s).then_some(())?;
            let (place, _) = turn.model.common.street_near(AreaId(id))?;
            Some((turn.minutes_to(place)?, place))
        })
    }

    pub fn seen_s(&self, building: u32) -> f64 {
        self.seen_s.get(&building).copied().unwrap_or(-1.0)
    }

    /// A place from which to see a building that is near and has long been out of sight. `view`
    /// gives the minutes to that place, and the place, for the buildings that count.
    pub fn stalest(
        &self,
        turn: &Turn,
        view: impl Fn(u32, DVec2, bool) -> Option<(f64, DVec2)>,
    ) -> Option<DVec2> {
        let unseen = self.buildings.iter().filter(|(id, ..)| self.seen_s(*id) < turn.now.time_s);
        cheapest(unseen.filter_map(|&(id, middle, is_mine)| {
            let (minutes, place) = view(id, middle, is_mine)?;
            let is_elsewhere = place.distance(turn.now.position()) > LOOKING_M;
            is_elsewhere
                .then_some((self.seen_s(id) / 60.0 + minutes - turn.persistence(place), place))
        }))
    }
}
