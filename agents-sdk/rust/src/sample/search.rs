//! Splits the buildings among the agents of one kind, and picks the next place to look into.

use super::deposits::Deposits;
use super::radio::{Job, Note};
use super::turn::{Turn, cheapest};
use crate::command::Command;
use crate::{Id, Places, WorldModel};
use glam::DVec2;
use rescuesim_geometry::AreaId;
use rescuesim_world::standard::*;
use std::collections::{BTreeMap, BTreeSet};

/// A building of somebody else's sector counts as this much further away, min.
const TRESPASS: f64 = 4.0;
/// And one that a call may have come from as this much nearer.
const SUSPICION: f64 = 8.0;
/// From this near to a building's middle one sees who is in it.
const LOOKING_M: f64 = 3.0;
/// A building is no further than this from the street that it is watched from.
const WATCHING_M: f64 = 100.0;
const FEW: usize = 200;

pub struct Search {
    pub has_disaster: bool,
    deposits: Option<Deposits>,
    sector: BTreeSet<AreaId>,
    /// Where to watch each building of the sector from, if there can be fires.
    rounds: Places,
    /// Those that nobody has searched, once it is quicker to weigh them all than to find the nearest.
    last_few: Option<Vec<(AreaId, DVec2)>>,
    building_count: usize,
    /// When the agent last saw each building.
    seen_s: BTreeMap<AreaId, f64>,
}

/// The agent's part of the buildings, when agents and buildings are halved again and again, from
/// west to east and from south to north in turn.
fn sector(
    me: Id,
    mut agents: Vec<(Id, DVec2)>,
    mut buildings: Vec<(AreaId, DVec2)>,
) -> BTreeSet<AreaId> {
    for axis in [0, 1].into_iter().cycle() {
        if agents.len() < 2 || buildings.is_empty() {
            break;
        }
        let half = agents.len() / 2;
        let share = buildings.len() * half / agents.len();
        agents.sort_by(|a, b| a.1[axis].total_cmp(&b.1[axis]));
        // A row of buildings along the cut parts at one place.
        let millimetres = |at: DVec2| [at[axis], at[1 - axis]].map(|m| (m * 1e3).round() as i64);
        buildings.select_nth_unstable_by_key(share, |&(id, at)| (millimetres(at), id));
        let upper = (buildings.split_off(share), agents.split_off(half));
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
        let is_at_risk = is_seen(BROKENNESS.name) || is_seen(FIERYNESS.name);
        let buildings = Vec::from_iter(common.buildings.all().take_while(|_| is_at_risk));
        let deposits = Deposits::new(model);
        let has_disaster = !buildings.is_empty() || deposits.is_some();
        let kind = common.teammates().find(|agent| agent.id() == me).map(|own| own.value(KIND));
        let peers = common.teammates().filter(|agent| Some(agent.value(KIND)) == kind);
        let peers = peers.map(|agent| (agent.id(), agent.value(POSITION).as_dvec2()));
        let sector = sector(me, peers.collect(), buildings);
        let watched = sector.iter().take_while(|_| common.limit(EXTINGUISH, "reach_m").is_some());
        let rounds = watched.filter_map(|&id| Some((id, common.street_near(id)?.0))).collect();
        let (building_count, seen_s) = (common.buildings.all().count(), BTreeMap::new());
        Self { has_disaster, deposits, sector, rounds, last_few: None, building_count, seen_s }
    }

    /// Ticks off the buildings that are whole, and the one that the agent has looked into.
    pub fn look(&mut self, turn: &mut Turn) {
        let (now, common) = (turn.now, &turn.model.common);
        for building in now.seen(BUILDINGS).filter(|_| now.cycle > 1) {
            let id = building.id().0;
            let middle = (now.area().0 == id).then(|| common.heart_of(now.area())).flatten();
            let is_inside = middle.is_some_and(|at| at.distance(now.position()) < LOOKING_M)
                && now.own.value(KIND) != DRONE;
            let is_done = building.value(BROKENNESS) == 0 || building.value(FIERYNESS) == 8;
            if (is_inside || is_done) && !turn.board.searched.contains(&id) {
                turn.board.tell(Note::Searched(id), now);
            }
            self.seen_s.insert(AreaId(id), now.time_s);
        }
        self.deposits.iter_mut().for_each(|deposits| deposits.look(turn));
        let searched = &turn.board.searched;
        if self.building_count < searched.len() + FEW {
            let few = self.last_few.get_or_insert_with(|| common.buildings.all().collect());
            few.retain(|(id, _)| !searched.contains(&id.0));
        }
        // What it cannot see from the street, it need not come back for at once.
        let here = turn.board.destination;
        if here.distance(now.position()) < LOOKING_M && turn.limit(EXTINGUISH, "reach_m").is_some()
        {
            let near = common.buildings.within(WATCHING_M, here).map(|(id, _)| id);
            let watched = near.filter(|&id| common.street_near(id).is_some_and(|it| it.0 == here));
            self.seen_s.extend(watched.map(|id| (id, now.time_s)));
        }
    }

    /// A call tells who is buried, but only roughly where.
    pub fn listen(&self, turn: &mut Turn) {
        let (now, common) = (turn.now, &turn.model.common);
        let is_known = |body| turn.board.patients.contains_key(body);
        let Some(call) = now.heard().find(|heard| heard.data == "Help" && !is_known(&heard.sender))
        else {
            return;
        };
        let earshot_m = common.briefing.channels[call.channel as usize].range_m;
        for (AreaId(id), _) in common.buildings.within(earshot_m, now.position()) {
            if !turn.board.searched.contains(&id) && !turn.board.suspects.contains(&id) {
                turn.board.tell(Note::Suspect(id), now);
            }
        }
    }

    /// A deposit comes first. Fires grow fast, so it then has a look at each building of its sector
    /// before it enters any.
    pub fn go_on(&mut self, turn: &mut Turn) -> Option<Command> {
        if let Some((_, job, place)) = self.deposits.as_ref().and_then(|it| it.next(turn)) {
            turn.claim(job, place);
            return Some(turn.go(place));
        }
        let walks = turn.now.own.value(KIND) != DRONE;
        let enter = || walks.then(|| self.next_building(turn)).flatten().map(|(_, _, place)| place);
        let place = self.patrol(turn, 0.0).or_else(enter);
        let place = place.or_else(|| self.deposits.as_mut()?.scout(turn, 0.0));
        let place = place.or_else(|| self.patrol(turn, f64::MAX));
        let place = place.or_else(|| self.deposits.as_mut()?.scout(turn, f64::MAX));
        place.map(|place| turn.go(place))
    }

    /// The next place to search, and its cost, min.
    pub fn next(&self, turn: &Turn) -> Option<(f64, Job, DVec2)> {
        self.deposits.as_ref().and_then(|it| it.next(turn)).or_else(|| self.next_building(turn))
    }

    /// The nearest that nobody has searched and no police make for.
    fn next_building(&self, turn: &Turn) -> Option<(f64, Job, DVec2)> {
        let (common, board) = (&turn.model.common, &turn.board);
        let suspects = board.suspects.iter().map(|&id| AreaId(id));
        let suspects = suspects.filter_map(|id| Some((id, common.heart_of(id)?)));
        let price = |(area @ AreaId(id), middle): (AreaId, DVec2)| {
            (!board.searched.contains(&id) && !board.fires.contains_key(&id)).then_some(())?;
            let (minutes, ahead) = turn.weigh(Job::Search(id), middle)?;
            let trespass = if self.sector.contains(&area) { 0.0 } else { TRESPASS };
            let suspicion = if board.suspects.contains(&id) { SUSPICION } else { 0.0 };
            (ahead == 0 && turn.model.can_reach(area))
                .then(|| minutes + trespass - turn.persistence(middle) - suspicion)
        };
        let (cost, (AreaId(id), middle)) = match &self.last_few {
            Some(few) => turn.cheapest_of(&Places::from_iter([]), few.iter().copied(), price),
            None => turn.cheapest_of(&common.buildings, suspects, price),
        }?;
        Some((cost, Job::Search(id), middle))
    }

    /// Past the buildings of its sector that it has not seen since then, if there can be fires.
    fn patrol(&self, turn: &Turn, since_s: f64) -> Option<DVec2> {
        let price =
            |view: (_, _)| (self.seen_s(view.0) < since_s).then(|| self.watching(turn, view))?;
        turn.cheapest_of(&self.rounds, [], price).map(|(_, (_, place))| place)
    }

    pub fn seen_s(&self, building: AreaId) -> f64 {
        self.seen_s.get(&building).copied().unwrap_or(-1.0)
    }

    /// Of these buildings, each with where to see it from, the place for one that is near and has
    /// long been out of sight.
    pub fn stalest(
        &self,
        turn: &Turn,
        views: impl Iterator<Item = (AreaId, DVec2)>,
    ) -> Option<DVec2> {
        cheapest(views.filter_map(|view| Some((self.watching(turn, view)?, view.1))))
    }

    /// What it costs to go and look at a building, min.
    fn watching(&self, turn: &Turn, (building, place): (AreaId, DVec2)) -> Option<f64> {
        let seen_s = self.seen_s(building);
        (seen_s < turn.now.time_s && place.distance(turn.now.position()) > LOOKING_M)
            .then_some(())?;
        Some(seen_s.max(0.0) / 60.0 + turn.minutes_to(place)? - turn.persistence(place))
    }
}
