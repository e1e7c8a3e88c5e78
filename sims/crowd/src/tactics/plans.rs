//! Who follows which of Strategies Three to Six, and when.

use super::havens::Flight;
use super::herd::{Herd, pursue, roaming_speed, towards};
use crate::balls::{Ball, Balls};
use crate::model::REACH_M;
use crate::solver::{Solver, State, navigator};
use crate::walker::{Helm, Task, Walker};
use crate::ways::navigate::Navigator;
use glam::{DVec2, DVec3, Vec2, Vec3};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::settings::{Group, Moves, Settings, Strategy, Targets};
use rescuesim_sim_sdk::world::random;
use std::collections::BTreeMap;
use std::f32::consts::PI;

/// How often people make up their minds. The constants are our own guesses.
const DECISION_S: f64 = 0.25;
/// The defaults of `alarm`, and of `neighbourhood` within a group and for shelters and roads.
const ALARM_M: f64 = 3.0;
const NEIGHBOURS_M: f64 = 1.0;
const HAVENS_M: f64 = 50.0;
/// Those who roam turn away from a wall that is this near ahead.
const WALL_AHEAD_M: f32 = 2.0;
/// Swimmers roam at this share of their speed.
const CRUISING_SHARE: f32 = 0.5;

/// Of the groups with a strategy, by the column `group`.
pub struct Plans {
    seed: u64,
    by_group: BTreeMap<u16, Plan>,
}

struct Plan {
    strategy: Strategy,
    food: Option<DVec3>,
    /// `None` for every danger.
    opponent: Option<u16>,
    alarm_m: f64,
    neighbourhood_m: f64,
    targets: Targets,
}

impl Plans {
    pub fn new(settings: &Settings, origin: DVec2) -> Self {
        let plan = |(group, number): (&Group, u16)| {
            let targets = group.targets.unwrap_or_default();
            let opponent = group.opponent.as_ref().and_then(|name| settings.group_named(name));
            let usual_m = if targets == Targets::Group { NEIGHBOURS_M } else { HAVENS_M };
            let plan = Plan {
                strategy: group.strategy?,
                food: group.food.map(|food| food.local(origin)),
                opponent: opponent.map(|index| index as u16 + 1),
                alarm_m: group.alarm.unwrap_or(ALARM_M),
                neighbourhood_m: group.neighbourhood.unwrap_or(usual_m),
                targets,
            };
            Some((number, plan))
        };
        Self {
            seed: settings.seed,
            by_group: settings.groups.iter().zip(1..).filter_map(plan).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_group.is_empty()
    }
}

impl Solver {
    /// With the throng sorted.
    pub fn follow_strategies(&mut self, time_s: f64) {
        let decision = (time_s / DECISION_S) as u64 + 1;
        if self.plans.is_empty()
            || std::mem::replace(&mut self.state.decision, decision) == decision
        {
            return;
        }
        let State { population, traffic, orders, .. } = &self.state;
        let mut herds = BTreeMap::<u16, Vec<Walker>>::new();
        let alert =
            population.awake().chain(traffic.vehicles()).filter(|walker| walker.build.is_alert);
        alert
            .filter(|walker| walker.is_on_map())
            .for_each(|w| herds.entry(w.group).or_default().push(*w));

        let (navigator, mut decided) =
            (navigator(&self.model, &self.ground, &self.goals, orders), BTreeMap::new());
        for (number, plan) in &self.plans.by_group {
            let Some(members) = herds.get(number) else { continue };
            let opponents = match plan.opponent {
                Some(group) => herds
                    .get(&group)
                    .into_iter()
                    .flatten()
                    .map(|w| Ball::point(w.point()))
                    .collect(),
                None if plan.strategy.is_extremum() => self.dangers(time_s),
                None => Balls::default(),
            };
            let chance = random::stream(
                self.plans.seed,
                "crowd.strategy",
                decision << 16 | u64::from(*number),
            );
            let mut mind = Mind {
                solver: self,
                navigator: &navigator,
                plan,
                herd: Herd::new(members, chance),
                time_s,
            };
            decided.insert(*number, mind.decide(members, &opponents).into_iter());
        }
        let alert = self
            .state
            .population
            .awake_mut()
            .filter(|walker| walker.build.is_alert && walker.is_on_map());
        for walker in alert {
            *walker = decided.get_mut(&walker.group).and_then(Iterator::next).unwrap_or(*walker);
        }
    }

    /// Warnings, falling objects and vehicles.
    fn dangers(&self, time_s: f64) -> Balls {
        let State { review, events, traffic, .. } = &self.state;
        let ball = |middle, radius_m| Ball { middle, radius_m, value: 0.0 };
        let warnings =
            review.warnings().map(|w| ball(w.position.as_dvec2().extend(0.0), w.radius_m.into()));
        let drops = events.loose_by(time_s).iter().map(|drop| {
            ball(drop.fall.position.extend(drop.floor_z_m.into()), drop.fall.size.length() / 2.0)
        });
        let vehicles =
            traffic.vehicles().map(|vehicle| ball(vehicle.point(), vehicle.build.radius_m.into()));
        warnings.chain(drops).chain(vehicles).collect()
    }
}

/// Of one group, at one decision.
struct Mind<'a> {
    solver: &'a Solver,
    navigator: &'a Navigator<'a>,
    plan: &'a Plan,
    herd: Herd<'a>,
    time_s: f64,
}

impl Mind<'_> {
    /// The members, as they are once they have made up their minds.
    fn decide(&mut self, members: &[Walker], opponents: &Balls) -> Vec<Walker> {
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
        if f64::from(walker.sets_off_s) > self.time_s {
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
            return Some(pursue(walker, food));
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
