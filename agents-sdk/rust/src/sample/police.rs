//! Police free the teammates who call for them, and open the way into each broken building
//! and each deposit.

use super::radio::Job;
use super::search::Search;
use super::turn::{Turn, cheapest};
use crate::command::{self, Command, OutcomeStatus};
use glam::DVec2;
use rescuesim_world::standard::*;

/// A place counts as reached from this near, and a bend of the way as passed.
const NEAR_M: f64 = 2.5;
/// A call comes before a search that is less than this much nearer, min.
const URGENCY: f64 = 4.0;
/// How far they go on opening a caller's way.
const ESCORT_M: f64 = 20.0;

#[derive(Default)]
pub struct Police {
    /// With the places to open the way to, the last one first.
    job: Option<(Job, Vec<DVec2>)>,
    /// Where it last cleared, and the end of that strip if it is yet to walk there.
    cleared_at: DVec2,
    strip_end: Option<DVec2>,
}

impl Police {
    pub fn work(&mut self, turn: &mut Turn, search: &Search) -> Option<Command> {
        let (reach_m, here) = (turn.limit(CLEAR_WAY, "reach_m")?, turn.now.position());
        let goal = self.goal(turn, search)?;
        let is_unfinished =
            turn.outcome(CLEAR_WAY).is_some_and(|o| o.status() == OutcomeStatus::Partial);
        if !(turn.is_blocked() || is_unfinished) {
            // Naming the areas keeps it from going round what it is there to clear.
            turn.board.destination = goal;
            let end = self.strip_end.take().unwrap_or(goal);
            return Some(command::move_through(
                &turn.model.areas_to(goal).unwrap_or_default(),
                end,
            ));
        }
        let path = turn.model.path_to(goal)?;
        let bend = path.into_iter().find(|bend| bend.distance(here) > NEAR_M).unwrap_or(goal);
        // Stopped twice on one spot, it has cleared where `move` does not lead, and must walk there.
        if self.cleared_at.distance(here) < NEAR_M && !is_unfinished {
            self.strip_end = Some(here.move_towards(bend, reach_m));
        }
        self.cleared_at = here;
        Some(command::clear_way(here + (bend - here).normalize_or_zero() * reach_m))
    }

    /// It sees a job through, unless somebody else has it or has done it.
    fn goal(&mut self, turn: &mut Turn, search: &Search) -> Option<DVec2> {
        let here = turn.now.position();
        self.job.take_if(|(job, places)| {
            places.pop_if(|place| place.distance(here) < NEAR_M);
            let is_done = turn.board.is_searched(*job);
            let weight = places.last().and_then(|&place| turn.weigh(*job, place));
            is_done || weight.is_none_or(|(_, ahead)| ahead > 0)
        });
        if self.job.is_none() {
            let calls = turn.board.calls.iter().filter_map(|(caller, ([at, goal], _))| {
                let (job, at) = (Job::Unblock(caller.0), at.as_dvec2());
                let (minutes, ahead) = turn.weigh(job, at)?;
                (ahead == 0).then_some((minutes - URGENCY, (job, at, Some(goal.as_dvec2()))))
            });
            let search = search.next(turn).map(|(cost, job, place)| (cost, (job, place, None)));
            let (job, first, onward) = cheapest(calls.chain(search))?;
            let onward = onward.and_then(|goal| {
                let path = turn.model.common.path_between(first, goal)?;
                path.into_iter().find(|bend| bend.distance(first) > ESCORT_M).or(Some(goal))
            });
            self.job = Some((job, onward.into_iter().chain([first]).collect()));
        }
        let (job, places) = self.job.as_ref()?;
        places.last().copied().inspect(|&place| turn.claim(*job, place))
    }
}
