//! Gives a walker its heading, and says how far that will hold.

use super::goals::{Goal, Goals};
use super::trace::{LEAST_BERTH_M, inset};
use crate::errand::Errand;
use crate::ground::Ground;
use crate::model::Model;
use crate::walker::{ADULT_RADIUS_M, THINNEST_M, Task, Walker};
use glam::{DVec2, FloatExt};
use rescuesim_sim_sdk::geometry::{CellId, LEAST_GAP_M};
use rescuesim_sim_sdk::settings::PathMethod;
use std::sync::Mutex;

/// How many sides ahead people look.
const FORESIGHT: usize = 16;
/// Turning right round counts for between so many metres, by the person. Otherwise people would
/// dither between two ways. All distances here are our own guesses.
const RELUCTANCE_M: (f64, f64) = (4.0, 30.0);
/// A point on the way counts as passed from this near, or on drawing level with it from the second.
const PASSING_M: f64 = 0.5;
const DRAWING_LEVEL_M: f64 = 3.0;
/// An agent has arrived from this near, or from the second if others keep it from getting nearer.
const ARRIVAL_M: f64 = 0.1;
pub const CROWDED_ARRIVAL_M: f64 = 1.5;
/// An agent that can get no further for so long waits at the obstacles, if it is this near to them.
const GIVING_UP_S: f32 = 1.0;
const WAITING_M: f64 = 5.0;
/// With an adult half a metre away, 1/m2.
const TOUCHED_DENSITY: f32 = 1.8;
/// An agent slows down as if to stop in this time.
const BRAKING_S: f64 = 0.5;
/// So does anybody who is this near to a goal no wider than that, and off course by this sine.
const SMALL_GOAL_M: f64 = 1.0;
const OFF_COURSE: f32 = 0.2;

pub struct Navigator<'a> {
    pub model: &'a Model,
    pub ground: &'a Ground,
    pub goals: &'a Goals,
    /// Each is only ever locked by its own walker.
    pub errands: &'a [Mutex<Errand>],
}

impl Navigator<'_> {
    pub fn set_heading(&self, walker: &mut Walker, is_held_up: bool) {
        walker.pace = walker.speed;
        if walker.alarm.has_helm() && self.escape(walker) {
            return;
        }
        self.notice_dangers(walker);
        if let Task::Join(route) = walker.task {
            walker.take_up(Task::Follow(self.goals.leg_to_join(&self.ground.mesh, route, walker)));
        }
        if let Task::Follow(number) = walker.task {
            let point = self.goals.point(number);
            let is_level =
                (walker.position - point.leg.to).dot(point.leg.to - point.leg.from) >= 0.0;
            let near_m = if is_level { DRAWING_LEVEL_M } else { PASSING_M };
            let spot = self.goals.to_point(self.ground, number).spot();
            if spot.is_none_or(|spot| self.is_near(walker, spot, near_m)) {
                walker.take_up(point.next.map_or(Task::Leave, Task::Follow));
                walker.slack.cell_m = 0.0;
            }
        }
        match walker.task {
            Task::Leave if self.ground.is_at_goal(walker.cell, walker.position, walker.exit) => {
                walker.take_up(Task::Evacuated);
            }
            Task::Leave if self.is_up_against_exit(walker) => walker.take_up(Task::Evacuated),
            Task::Leave => self.follow(walker, self.exit_of(walker), None),
            Task::Follow(number) => {
                self.follow(walker, self.goals.to_point(self.ground, number), Some(number));
            }
            Task::Errand(number) => {
                let mut errand = self.errands[number as usize].lock().expect("nobody panics");
                self.run(walker, (number, &mut errand), is_held_up);
            }
            _ => {}
        }
    }

    fn heeds_hindrances(&self, walker: &Walker) -> bool {
        self.model.breed(walker).heeds_hindrances()
            && !walker.is_agent()
            && !walker.alarm.has_helm()
    }

    fn notice_dangers(&self, walker: &mut Walker) {
        let hindrances = &self.goals.hindrances;
        if hindrances.subjects & !walker.knows != 0
            && self.heeds_hindrances(walker)
            && self.ground.floor(walker.cell).building.is_none()
        {
            let knows = hindrances.notice(walker.knows, walker.position);
            (walker.way, walker.knows) = (walker.way.filter(|_| knows == walker.knows), knows);
        }
    }

    fn exit_of(&self, walker: &Walker) -> &Goal {
        let knows = self.heeds_hindrances(walker).then_some(walker.knows);
        self.goals.to_exit(self.ground, walker.exit, knows)
    }

    /// An exit along a wall may be too thin for anybody's middle to get in.
    fn is_up_against_exit(&self, walker: &Walker) -> bool {
        let mesh = &self.ground.mesh;
        let is_touched = |way| {
            let field = self.goals.field(self.ground, self.exit_of(walker));
            let last = field.crossings(way).take(FORESIGHT).last().map_or(way, |(_, rest)| rest);
            let point = field.next_line(mesh, last).nearest_to(walker.position);
            field.crossings(last).next().is_none()
                && point.distance(walker.position) < f64::from(walker.build.radius_m)
        };
        is_squeezed(walker) && walker.way.is_some_and(is_touched)
    }

    /// And with no wall between.
    fn is_near(&self, walker: &Walker, (cell, point): (CellId, DVec2), near_m: f64) -> bool {
        let mesh = &self.ground.mesh;
        point.distance(walker.position) < near_m && {
            let walk = mesh.walk(walker.cell, walker.position, point);
            walk.point.distance(point) < 1e-6 && mesh.level_of(walk.cell) == mesh.level_of(cell)
        }
    }

    fn follow(&self, walker: &mut Walker, goal: &Goal, route_point: Option<u32>) {
        let mesh = &self.ground.mesh;
        if !goal.is_open_from(mesh, walker.cell) {
            return walker.take_up(Task::Trapped(route_point));
        }
        let field = self.goals.field(self.ground, goal);
        // Keeping to a way, rather than choosing afresh, rules out dithering between two.
        let kept = walker.way.and_then(|way| {
            let ahead = field.crossings(way).map(|(_, rest)| rest).take(FORESIGHT);
            [way].into_iter().chain(ahead).find(|&way| field.cell_of(mesh, way) == walker.cell)
        });
        let (position, heading) = (walker.position, walker.heading.as_dvec2());
        let reluctance = |towards: DVec2| {
            let turn = (1.0 - heading.dot((towards - position).normalize_or_zero())) / 2.0;
            let own_m = RELUCTANCE_M.0.lerp(RELUCTANCE_M.1, f64::from(walker.quirk()));
            if goal.is_changeable() && heading != DVec2::ZERO { turn.max(0.0) * own_m } else { 0.0 }
        };
        let tolls = self.goals.tolls(self.ground, goal);
        walker.way =
            kept.or_else(|| field.way_from(mesh, (walker.cell, position), &tolls, reluctance));
        let Some(way) = walker.way else { return walker.take_up(Task::Trapped(route_point)) };
        let crossings = field.crossings(way).take(FORESIGHT);
        let (method, mut small_goal_m) = (self.model.breed(walker).path, f64::INFINITY);
        let aim = || {
            let last = crossings.clone().last().map_or(way, |(_, rest)| rest);
            let line = field.next_line(mesh, last);
            let point = inset(line, LEAST_BERTH_M).nearest_to(position);
            if route_point.is_none() && line.length() < SMALL_GOAL_M {
                small_goal_m = point.distance(position);
            }
            point
        };
        self.trace(walker, method, crossings.clone().map(|(side, _)| side), aim);
        // At full pace it would circle the goal.
        let drift = walker.velocity.perp_dot(walker.heading).abs();
        if small_goal_m < SMALL_GOAL_M && drift > OFF_COURSE * walker.velocity.length() {
            brake(walker, small_goal_m);
        }
    }

    fn run(&self, walker: &mut Walker, (number, errand): (u32, &mut Errand), is_held_up: bool) {
        let here = (walker.cell, walker.position);
        let is_thwarted = walker.thwarted_s > GIVING_UP_S;
        while let Some(aim) = errand.aim(self.ground, here) {
            let (away_m, is_last) = (aim.point.distance(here.1), errand.is_on_last_leg());
            let near_m = if is_held_up || is_thwarted {
                CROWDED_ARRIVAL_M
            } else if aim.falls_short || !is_last {
                PASSING_M
            } else {
                ARRIVAL_M + if is_squeezed(walker) { ADULT_RADIUS_M.into() } else { 0.0 }
            };
            let is_there = self.is_near(walker, (aim.cell, aim.point), near_m);
            let is_in_queue = (is_held_up || is_thwarted) && away_m < WAITING_M;
            if aim.falls_short && (is_there || is_in_queue) || !is_there && is_wedged(walker) {
                errand.is_waiting = true;
                return walker.take_up(Task::Blocked(number));
            } else if is_there {
                errand.pass_point();
                continue;
            }
            let sides = errand.way_to(aim, &self.ground.mesh, here);
            self.trace(walker, PathMethod::Funnel, sides, || aim.point);
            if is_last || aim.falls_short {
                brake(walker, away_m);
            } else if away_m < CROWDED_ARRIVAL_M {
                walker.slack.heading_m = 0.0;
            }
            return;
        }
        walker.take_up(Task::Stand);
    }
}

fn is_squeezed(walker: &Walker) -> bool {
    walker.clearance_m < THINNEST_M.midpoint(walker.build.radius_m)
}

/// Only walls make it this thin, but with somebody up against it they may not be what stops it.
fn is_wedged(walker: &Walker) -> bool {
    f64::from(walker.clearance_m) < LEAST_GAP_M / 2.0
        && walker.density < TOUCHED_DENSITY
        && walker.thwarted_s > 3.0 * GIVING_UP_S
}

fn brake(walker: &mut Walker, away_m: f64) {
    walker.pace = walker.speed.min((away_m.max(ARRIVAL_M) / BRAKING_S) as f32);
    if away_m < CROWDED_ARRIVAL_M {
        walker.slack.heading_m = 0.0;
    }
}
