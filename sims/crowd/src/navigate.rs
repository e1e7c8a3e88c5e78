//! Gives a walker its heading, and says how far that will hold.

use crate::errand::Errand;
use crate::goals::Goals;
use crate::ground::Ground;
use crate::walker::{BODY_RADIUS_M, THINNEST_M, Task, Walker};
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Bend, CellId, Field, Segment, SideId, first_bend};
use std::sync::Mutex;

/// How many sides ahead people look.
const FORESIGHT: usize = 16;
/// Everybody keeps this from a corner, and some keep up to the second, so that a crowd uses the
/// width of a street. All distances here are our own guesses.
const LEAST_BERTH_M: f64 = 0.25;
const WIDEST_BERTH_M: f64 = 4.0;
/// A heading holds for this share of the distance to the next bend, within these limits.
const HEADING_SHARE: f64 = 0.4;
const HEADING_HOLDS_M: (f64, f64) = (0.2, 10.0);
/// A point on the way counts as passed from this near, or on drawing level with it from the second.
const PASSING_M: f64 = 0.5;
const DRAWING_LEVEL_M: f64 = 3.0;
/// An agent has arrived from this near, or from the second if others keep it from getting nearer.
const ARRIVAL_M: f64 = 0.1;
pub const CROWDED_ARRIVAL_M: f64 = 1.5;
/// An agent slows down as if to stop in this time.
const BRAKING_S: f64 = 0.5;

pub struct Navigator<'a> {
    pub ground: &'a Ground,
    pub goals: &'a Goals,
    /// Each is only ever locked by its own walker.
    pub errands: &'a [Mutex<Errand>],
}

impl Navigator<'_> {
    pub fn set_heading(&self, walker: &mut Walker, is_held_up: bool) {
        walker.pace = walker.speed;
        if let Task::Join(route) = walker.task {
            let leg = self.goals.nearest_leg(route, walker.position);
            walker.take_up(leg.map_or(Task::Leave, Task::Follow));
        }
        if let Task::Follow(number) = walker.task {
            let (point, _) = self.goals.point(number);
            let is_level =
                (walker.position - point.leg.to).dot(point.leg.to - point.leg.from) >= 0.0;
            let near_m = if is_level { DRAWING_LEVEL_M } else { PASSING_M };
            if self.is_near(walker, (point.cell, point.leg.to), near_m) {
                walker.take_up(point.next.map_or(Task::Leave, Task::Follow));
                walker.slack.cell_m = 0.0;
            }
        }
        match walker.task {
            Task::Leave if self.ground.is_at_goal(walker.cell, walker.position, walker.exit) => {
                walker.take_up(Task::Evacuated);
            }
            Task::Leave if self.is_up_against_exit(walker) => walker.take_up(Task::Evacuated),
            Task::Leave => self.follow(walker, self.goals.to_exit(walker.exit)),
            Task::Follow(number) => self.follow(walker, self.goals.point(number).1),
            Task::Errand(number) => {
                let mut errand = self.errands[number as usize].lock().expect("nobody panics");
                self.run(walker, &mut errand, is_held_up);
            }
            _ => {}
        }
    }

    /// An exit along a wall may be too thin for anybody's middle to get in.
    fn is_up_against_exit(&self, walker: &Walker) -> bool {
        let (mesh, field) = (&self.ground.mesh, self.goals.to_exit(walker.exit));
        let is_touched = |way| {
            let last = field.crossings(way).take(FORESIGHT).last().map_or(way, |(_, rest)| rest);
            let point = field.next_line(mesh, last).nearest_to(walker.position);
            field.crossings(last).next().is_none()
                && point.distance(walker.position) < f64::from(BODY_RADIUS_M)
        };
        walker.radius_m < THINNEST_M.midpoint(BODY_RADIUS_M) && walker.way.is_some_and(is_touched)
    }

    /// And with no wall between.
    fn is_near(&self, walker: &Walker, (cell, point): (CellId, DVec2), near_m: f64) -> bool {
        let mesh = &self.ground.mesh;
        point.distance(walker.position) < near_m && {
            let walk = mesh.walk(walker.cell, walker.position, point);
            walk.point.distance(point) < 1e-6 && mesh.level_of(walk.cell) == mesh.level_of(cell)
        }
    }

    fn follow(&self, walker: &mut Walker, field: &Field) {
        let mesh = &self.ground.mesh;
        // Keeping to a way, rather than choosing afresh, rules out dithering between two.
        let kept = walker.way.and_then(|way| {
            let ahead = field.crossings(way).map(|(_, rest)| rest).take(FORESIGHT);
            [way].into_iter().chain(ahead).find(|&way| field.cell_of(mesh, way) == walker.cell)
        });
        walker.way = kept.or_else(|| field.way_from(mesh, walker.cell, walker.position));
        let Some(way) = walker.way else { return walker.take_up(Task::Trapped) };
        let crossings = field.crossings(way).take(FORESIGHT);
        let position = walker.position;
        let aim = || {
            let last = crossings.clone().last().map_or(way, |(_, rest)| rest);
            nearest_clear_of_ends(field.next_line(mesh, last), position)
        };
        self.steer(walker, crossings.clone().map(|(side, _)| side), aim);
    }

    fn run(&self, walker: &mut Walker, errand: &mut Errand, is_held_up: bool) {
        let (mesh, position) = (&self.ground.mesh, walker.position);
        while let Some(&(cell, point)) = errand.points.get(errand.next) {
            let (away_m, is_last) =
                (point.distance(position), errand.next + 1 == errand.points.len());
            let near_m = match (is_held_up, is_last) {
                (true, _) => CROWDED_ARRIVAL_M,
                (false, true) => ARRIVAL_M,
                (false, false) => PASSING_M,
            };
            if self.is_near(walker, (cell, point), near_m) {
                errand.pass_point();
                continue;
            }
            self.steer(walker, errand.way_from(mesh, (walker.cell, position)), || point);
            if away_m < CROWDED_ARRIVAL_M {
                walker.slack.heading_m = 0.0;
            }
            if is_last {
                walker.pace = walker.speed.min((away_m.max(ARRIVAL_M) / BRAKING_S) as f32);
            }
            return;
        }
        walker.take_up(Task::Stand);
    }

    fn steer(
        &self,
        walker: &mut Walker,
        sides: impl Iterator<Item = SideId>,
        aim: impl FnOnce() -> DVec2,
    ) {
        let berth = |room_m: f64| {
            let widest_m = (0.45 * room_m).min(WIDEST_BERTH_M);
            let least_m = LEAST_BERTH_M.min(widest_m);
            least_m + (widest_m - least_m) * f64::from(walker.berth_share)
        };
        let gaps = sides.map(|side| self.ground.mesh.gap(side, berth));
        let Bend { corner, heading, .. } = first_bend(walker.position, gaps, aim);
        let ahead_m = (corner - walker.position).dot(heading);
        walker.heading = heading.as_vec2();
        walker.slack.heading_m =
            (HEADING_SHARE * ahead_m).clamp(HEADING_HOLDS_M.0, HEADING_HOLDS_M.1) as f32;
    }
}

fn nearest_clear_of_ends(line: Segment, position: DVec2) -> DVec2 {
    let share = (LEAST_BERTH_M / line.length()).min(0.5);
    let inner =
        Segment { from: line.from.lerp(line.to, share), to: line.to.lerp(line.from, share) };
    inner.nearest_to(position)
}
