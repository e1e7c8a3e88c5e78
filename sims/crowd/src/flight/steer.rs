//! The heading of somebody who is alarmed.

use super::Alarm;
use super::escapes::{Guide, Routes};
use crate::walker::Walker;
use crate::ways::navigate::Navigator;
use glam::{DVec2, FloatExt, Vec2};
use rescuesim_sim_sdk::geometry::{NavMesh, Segment, SideId};
use rescuesim_sim_sdk::settings::PathMethod;
use std::f64::consts::TAU;

/// People straighten their way over so many squares, or as far as the air is clean; but over no more
/// places than the second.
const STRAIGHT_SQUARES: f64 = 4.0;
const MOST_PLACES: usize = 24;
/// From this near to its exit, a walker goes as anybody does.
const LAST_STEPS_M: f64 = 3.0;
/// Those who enter a shelter try so many directions, and go up to this far into it.
const INWARD_TRIES: u32 = 8;
const INWARDS_M: f64 = 15.0;

impl Navigator<'_> {
    /// Returns false to leave it to its task.
    pub fn escape(&self, walker: &mut Walker) -> bool {
        let Some(escapes) = &self.goals.escapes else { return false };
        let guide = Guide { ground: self.ground, goals: self.goals, escapes };
        let goes_on = match walker.alarm {
            Alarm::Unaware | Alarm::Startled(_) => return false,
            Alarm::Leaving => return self.take(guide, guide.way_out(walker.exit), walker),
            Alarm::Fleeing(_) => self.take(guide, guide.flight(walker.response), walker),
            Alarm::Entering => walker.heading == Vec2::ZERO && self.step_inside(walker),
            Alarm::Waiting => false,
        };
        if !goes_on {
            // The next look sees to one who has only just got into a shelter.
            let is_in = matches!(walker.alarm, Alarm::Fleeing(_)) && self.step_inside(walker);
            walker.alarm = if is_in { Alarm::Entering } else { Alarm::Waiting };
            if !is_in {
                walker.take_up(walker.task);
            }
        }
        true
    }

    /// Returns false at the end of the way.
    fn take(&self, guide: Guide, routes: &Routes, walker: &mut Walker) -> bool {
        let Some(start) = guide.place_of(walker) else { return false };
        let (here, places, threats) =
            (walker.position, &guide.lattice().places, &guide.escapes.threats);
        let clear_m = f64::from(threats.at(here).clearance_m);
        let straight_m = clear_m.max(STRAIGHT_SQUARES * threats.frame.side_m);
        let onward =
            |&place: &u32| Some(routes.legs[place as usize].next).filter(|&next| next != place);
        let way = std::iter::successors(Some(start), onward).take(MOST_PLACES);
        let is_near = |&place: &u32| places[place as usize].spot.distance(here) < straight_m;
        let count = 2 + way.clone().skip(2).take_while(is_near).count();
        let (steps, last) = way.clone().take(count).enumerate().last().unwrap_or((0, start));
        let target = routes.targets.get(&last).filter(|_| onward(&last).is_none());
        let aim = target.map_or(places[last as usize].spot, |line| line.nearest_to(here));
        let is_there = match target {
            Some(line) => is_within_steps(self, walker, *line),
            None => steps == 0,
        };
        if !is_there {
            let sides = way.take(steps).filter_map(|place| routes.legs[place as usize].side);
            let sides = without_loops(&self.ground.mesh, sides);
            self.trace(walker, PathMethod::Funnel, sides.iter().copied(), || aim);
            walker.way = None;
        }
        !is_there
    }

    /// Heads into the room that there is, so as not to stop in the door. Returns false outdoors.
    fn step_inside(&self, walker: &mut Walker) -> bool {
        let (ground, here) = (self.ground, walker.position);
        let Some(building) = ground.floor(walker.cell).building else { return false };
        let room = |turn: u32| {
            let turns = (f64::from(turn) + f64::from(walker.quirk())) / f64::from(INWARD_TRIES);
            let walk = ground.mesh.walk(
                walker.cell,
                here,
                here + DVec2::from_angle(TAU * turns) * INWARDS_M,
            );
            (ground.floor(walk.cell).building == Some(building)).then_some(walk.point - here)
        };
        let most = (0..INWARD_TRIES).filter_map(room).max_by_key(|room| room.length().to_bits());
        let (heading, room_m) = most.unwrap_or_default().as_vec2().normalize_and_length();
        (walker.heading, walker.slack.heading_m) =
            (heading, room_m * 0.4.lerp(0.9, walker.berth_share));
        room_m > 0.0
    }
}

/// A way that comes back into a cell may as well stay in it, and the funnel could not follow it.
fn without_loops(mesh: &NavMesh, sides: impl Iterator<Item = SideId>) -> Vec<SideId> {
    let mut kept = Vec::new();
    for side in sides {
        kept.push(side);
        let entered = mesh.beyond(mesh.side(side));
        let left = kept.iter().position(|&earlier| Some(mesh.side(earlier).cell) == entered);
        kept.truncate(left.unwrap_or(kept.len()));
    }
    kept
}

fn is_within_steps(navigator: &Navigator, walker: &Walker, target: Segment) -> bool {
    target.distance_to(walker.position) < LAST_STEPS_M
        || navigator.ground.is_at_goal(walker.cell, walker.position, walker.exit)
}
