//! What each member of a group with a strategy does next. The constants are our own guesses.

use super::havens::Flight;
use super::herd::{Herd, pursue, roaming_speed, towards};
use super::plans::Plan;
use crate::balls::Balls;
use crate::model::REACH_M;
use crate::solver::Solver;
use crate::walker::{Helm, Task, Walker};
use crate::ways::navigate::Navigator;
use glam::{Vec2, Vec3};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::settings::{Moves, Strategy, Targets};
use std::f32::consts::PI;

/// Those who roam turn away from a wall that is this near ahead.
const WALL_AHEAD_M: f32 = 2.0;
/// Swimmers roam at this share of their speed.
const CRUISING_SHARE: f32 = 0.5;

/// Of one group, at one decision.
pub struct Mind<'a> {
    pub solver: &'a Solver,
    pub navigator: &'a Navigator<'a>,
    pub plan: &'a Plan,
    pub herd: Herd<'a>,
    pub time_s: f64,
}

impl Mind<'_> {
    /// The members, as they are once they have made up their minds.
    pub fn decide(&mut self, members: &[Walker], opponents: &Balls) -> Vec<Walker> {
        let &Plan { strategy, alarm_m, neighbourhood_m, targets, .. } = self.plan;
        let flights = match strategy {
            Strategy::Defend => self.herd.defend(opponents, alarm_m),
            form if form.is_extremum() && targets == Targets::Group => {
                self.herd.flee_locally(form, opponents, alarm_m, neighbourhood_m)
            }
            _ => vec![None; members.len()],
        };
        let decide = |(&(mut walker), flight): (&Walker, Option<Vec3>)| {
            if !matches!(walker.helm, Helm::Dodge(_)) {
                let flight = flight.or_else(|| self.seek_haven(&mut walker, opponents));
                match flight.or_else(|| self.at_ease(&mut walker, opponents)) {
                    Some(velocity) => walker.steer(Helm::Strategy, velocity),
                    None => walker.release(),
                }
            }
            walker
        };
        members.iter().zip(flights).map(decide).collect()
    }

    fn seek_haven(&self, walker: &mut Walker, opponents: &Balls) -> Option<Vec3> {
        let &Plan { strategy: form, alarm_m, neighbourhood_m: radius_m, targets, .. } = self.plan;
        if targets == Targets::Group || walker.has_fled {
            return None;
        }
        // Whoever has begun to run for a road keeps on until it is there.
        let is_running =
            walker.helm == Helm::Strategy && walker.pace > 0.0 && walker.has_somewhere_to_go();
        let nearest = opponents.nearest(walker.point());
        let opponent =
            nearest.filter(|ball| is_running || ball.distance_m(walker.point()) <= alarm_m)?.middle;
        let flight = Flight { ground: self.navigator.ground, form, radius_m, opponent };
        let away = -towards(walker, opponent) * walker.speed;
        if targets == Targets::Roads {
            return flight.make_for_road(walker).or((!is_running).then_some(away));
        }
        flight.take_shelter(walker, self.navigator.goals);
        walker.sets_off_s = walker.sets_off_s.min(self.time_s as f32);
        (!walker.has_fled).then_some(away)
    }

    /// `None` leaves it to its task.
    fn at_ease(&mut self, walker: &mut Walker, opponents: &Balls) -> Option<Vec3> {
        if f64::from(walker.sets_off_s) > self.time_s || walker.alarm.has_helm() {
            return None;
        }
        let prey = || opponents.nearest(walker.point());
        match (self.plan.strategy, walker.task) {
            (Strategy::Forage, _) => self.forage(walker),
            (Strategy::Hunt, _) if prey().is_some() => {
                prey().map(|prey| pursue(walker, prey.middle))
            }
            (Strategy::Migrate, Task::Join(_) | Task::Follow(_)) => {
                self.navigator.set_heading(walker, false);
                let is_on_route =
                    matches!(walker.task, Task::Follow(_)) && walker.heading != Vec2::ZERO;
                is_on_route.then(|| self.herd.migrate(walker) * self.roaming_speed(walker))
            }
            (_, Task::Stand | Task::Trapped(_)) => {
                let way = self.herd.roam(walker);
                Some(self.off_walls(walker, way) * self.roaming_speed(walker))
            }
            _ => None,
        }
    }

    /// Food that is out of sight is the one point of the group's route.
    fn forage(&self, walker: &mut Walker) -> Option<Vec3> {
        let (food, mesh) = (self.plan.food?, &self.navigator.ground.mesh);
        if mesh.walk(walker.cell, walker.position, food.truncate()).wall.is_none() {
            walker.task = Task::Stand;
            return Some(self.herd.feed(walker, food));
        }
        if !matches!(walker.task, Task::Join(_) | Task::Follow(_) | Task::Trapped(Some(_))) {
            walker.take_up(Task::Join(u32::from(walker.group) - 1));
        }
        None
    }

    fn off_walls(&self, walker: &Walker, way: Vec3) -> Vec3 {
        if walker.slack.walls_m > WALL_AHEAD_M {
            return way;
        }
        let ahead = walker.position + (way.truncate() * WALL_AHEAD_M).as_dvec2();
        let wall = self.navigator.ground.mesh.walk(walker.cell, walker.position, ahead).wall;
        let inwards =
            wall.map(|wall| (wall.to - wall.from).perp().normalize().as_vec2().extend(0.0));
        inwards.map_or(way, |inwards| way.reflect(inwards))
    }

    /// The density is that of the others within reach.
    fn roaming_speed(&self, walker: &Walker) -> f32 {
        if walker.build.moves == Moves::Swims {
            return CRUISING_SHARE * walker.speed;
        }
        let Solver { throng, state, model, .. } = self.solver;
        let near =
            throng.within(Bounds::around([walker.position]).grown(REACH_M.into()), walker.z_m);
        let is_near = |&slot: &usize| {
            state.population.thronged[slot].point().distance(walker.point()) < REACH_M.into()
        };
        let density =
            near.filter(is_near).count().saturating_sub(1) as f32 / (PI * REACH_M * REACH_M);
        roaming_speed(density) * walker.speed / model.breeds[0].kind.speed as f32
    }
}
