//! Who follows which of Strategies Three to Six, and when.

use super::herd::Herd;
use super::mind::Mind;
use crate::balls::{Ball, Balls};
use crate::solver::{Solver, State, navigator};
use crate::walker::Walker;
use glam::{DVec2, DVec3};
use rescuesim_sim_sdk::settings::{Group, Settings, Strategy, Targets};
use rescuesim_sim_sdk::world::random;
use std::collections::BTreeMap;

/// How often people make up their minds. The constants are our own guesses.
const DECISION_S: f64 = 0.25;
/// The defaults of `alarm`, and of `neighbourhood` within a group and for shelters and roads.
const ALARM_M: f64 = 3.0;
const NEIGHBOURS_M: f64 = 1.0;
const HAVENS_M: f64 = 50.0;

/// Of the groups with a strategy, by the column `group`.
pub struct Plans {
    seed: u64,
    by_group: BTreeMap<u16, Plan>,
}

pub struct Plan {
    pub strategy: Strategy,
    pub food: Option<DVec3>,
    /// `None` for every danger.
    pub opponent: Option<u16>,
    pub alarm_m: f64,
    pub neighbourhood_m: f64,
    pub targets: Targets,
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
