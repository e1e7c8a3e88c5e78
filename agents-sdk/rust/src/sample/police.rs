//! Police join their sector to its neighbours, free their teammates and open the way into buildings.

use super::radio::Job;
use super::search::{Search, sector};
use super::turn::{Turn, cheapest};
use crate::WorldModel;
use crate::command::{self, Command, OutcomeStatus};
use glam::DVec2;
use rescuesim_world::standard::*;

/// A place counts as reached from this near, and a bend of the way as passed.
const NEAR_M: f64 = 2.5;

#[derive(Default)]
pub struct Police {
    /// Places to open the way to, and for whom if somebody has called.
    errands: Vec<DVec2>,
    caller: Option<u32>,
    /// Where it last cleared, and the end of that strip if it is yet to walk there.
    cleared_at: DVec2,
    strip_end: Option<DVec2>,
}

impl Police {
    /// Each opens the way to the nearest refuge or colleague that is nearer to a refuge than itself.
    /// Together those ways join everybody to a refuge.
    pub fn new(model: &WorldModel) -> Self {
        let (common, is_mine) = (&model.common, sector(model));
        let starts = |is_police: bool| {
            let walkers = common.teammates().filter(|agent| PLATOONS.contains(&agent.value(KIND)));
            let agents = walkers.filter(move |agent| (agent.value(KIND) == POLICE) == is_police);
            agents.map(|agent| (agent.id(), agent.value(POSITION).as_dvec2()))
        };
        let Some((_, home)) = starts(true).find(|&(id, _)| id == model.id) else {
            return Self::default();
        };
        let refuges = common.map.areas.iter().filter(|area| area.refuge);
        let refuges = Vec::from_iter(refuges.filter_map(|area| common.heart_of(area.id)));
        let remoteness =
            |at: DVec2| refuges.iter().map(|r| r.distance(at)).fold(f64::MAX, f64::min);
        let inner = starts(true).map(|(_, at)| at).filter(|&at| remoteness(at) < remoteness(home));
        let link = cheapest(inner.chain(refuges.clone()).map(|at| (at.distance(home), at)));
        let teammates = starts(false).map(|(_, at)| at).filter(|&at| is_mine(at));
        Self { errands: teammates.chain(link).collect(), ..Self::default() }
    }

    pub fn work(&mut self, turn: &mut Turn, search: &Search) -> Option<Command> {
        let (reach_m, here) = (turn.limit(CLEAR_WAY, "reach_m")?, turn.now.position());
        self.errands
            .retain(|&place| place.distance(here) > NEAR_M && turn.minutes_to(place).is_some());
        let goal =
            self.next_errand(turn).or_else(|| search.next(turn)).or_else(|| self.answer(turn))?;

        let is_unfinished =
            turn.outcome(CLEAR_WAY).is_some_and(|o| o.status() == OutcomeStatus::Partial);
        if !(turn.is_blocked() || is_unfinished) {
            let strip_end = self.strip_end.take();
            return Some(turn.go(strip_end.unwrap_or(goal)));
        }
        let path = turn.model.path_to(goal).unwrap_or_default();
        let bend = path.into_iter().find(|bend| bend.distance(here) > NEAR_M).unwrap_or(goal);
        // Stopped twice on one spot, it has cleared where `move` does not lead, and must walk there.
        if self.cleared_at.distance(here) < NEAR_M && !is_unfinished {
            self.strip_end = Some(here.move_towards(bend, reach_m));
        }
        self.cleared_at = here;
        Some(command::clear_way(here + (bend - here).normalize_or_zero() * reach_m))
    }

    fn next_errand(&mut self, turn: &mut Turn) -> Option<DVec2> {
        self.caller = self.caller.filter(|_| !self.errands.is_empty());
        let here = turn.now.position();
        match self.caller {
            Some(caller) => {
                turn.claim(Job::Unblock(caller));
                self.errands.first().copied()
            }
            None => cheapest(self.errands.iter().map(|&place| (place.distance(here), place))),
        }
    }

    /// Takes the nearest call that nobody else has.
    fn answer(&mut self, turn: &mut Turn) -> Option<DVec2> {
        let rivals = turn.board.rivals(turn.model.id);
        let open =
            turn.board.calls.iter().filter(|(id, _)| !rivals.contains_key(&Job::Unblock(id.0)));
        let priced = open.filter_map(|(id, (places, _))| {
            Some((turn.minutes_to(places[0].as_dvec2())?, (id.0, *places)))
        });
        let (caller, places) = cheapest(priced)?;
        (self.caller, self.errands) = (Some(caller), places.map(|at| at.as_dvec2()).into());
        self.next_errand(turn)
    }
}
