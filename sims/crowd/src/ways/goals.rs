//! The ways that civilians share: a field for each exit in use, and for each point of a route.

use super::hindrances::{Hindrances, News, SUBJECTS};
use super::tolls::Terrain;
use crate::flight::escapes::Escapes;
use crate::ground::Ground;
use crate::walker::Walker;
use glam::DVec2;
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::{AreaId, AreaKind, CellId, Field, NavMesh, Segment, Target};
use rescuesim_sim_sdk::settings::{Group, Kind, Moves, Settings};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

/// Of the legs that are about equally near, people join a route at the earliest.
const EQUALLY_NEAR_M: f64 = 3.0;

pub struct Goals {
    /// By the value of the column `goal`, and by what is known. All are worked out when they are first
    /// needed.
    by_exit: Vec<[OnceLock<Goal>; 1 + (1 << SUBJECTS)]>,
    /// Shared by the routes that pass the same point.
    to_points: Vec<OnceLock<Goal>>,
    points: Vec<RoutePoint>,
    /// For each group, its part of `points`.
    routes: Vec<Range<u32>>,
    /// Whom the ways are made for.
    kind: Kind,
    pub hindrances: Hindrances,
    /// While there are warnings, and people who respond to them.
    pub escapes: Option<Escapes>,
}

pub struct Goal {
    pub targets: Vec<Target>,
    components: BTreeSet<u32>,
    /// The subjects whose warnings it heeds, beside jams; `None` if it heeds neither.
    knows: Option<u8>,
    field: OnceLock<Field>,
}

pub struct RoutePoint {
    /// The leg that ends here, which has no length at the start of a route that does not repeat.
    pub leg: Segment,
    pub next: Option<u32>,
    area: AreaId,
    goal: usize,
}

impl Goal {
    fn new(mesh: &NavMesh, targets: Vec<Target>, knows: Option<u8>) -> Self {
        let components = targets.iter().map(|target| mesh.component(target.cell)).collect();
        Self { targets, components, knows, field: OnceLock::new() }
    }

    pub fn is_open_from(&self, mesh: &NavMesh, cell: CellId) -> bool {
        self.components.contains(&mesh.component(cell))
    }

    /// Whether its ways follow the hindrances.
    pub fn is_changeable(&self) -> bool {
        self.knows.is_some()
    }

    /// Of a route's point; `None` while an obstacle covers it.
    pub fn spot(&self) -> Option<(CellId, DVec2)> {
        self.targets.first().map(|target| (target.cell, target.segment.to))
    }
}

impl Goals {
    /// For the groups that drive, or else for all others.
    pub fn new(ground: &Ground, settings: &Settings, drives: bool) -> Result<Self> {
        let kinds = Vec::from_iter(settings.groups.iter().map(|group| settings.kind_of(group)));
        let vehicles = kinds.iter().filter(|kind| drives && kind.moves == Moves::Drives);
        let widest = vehicles.max_by(|a, b| a.size[0].total_cmp(&b.size[0]));
        let mut goals = Self {
            by_exit: Vec::from_iter(
                (0..=ground.exit_count() + ground.refuges.len()).map(|_| Default::default()),
            ),
            to_points: Vec::new(),
            points: Vec::new(),
            routes: Vec::new(),
            kind: widest.copied().unwrap_or_else(|| settings.kind_of(&Group::default())),
            hindrances: Hindrances::default(),
            escapes: None,
        };
        let mut goal_at = BTreeMap::new();
        for (index, (group, kind)) in settings.groups.iter().zip(&kinds).enumerate() {
            let first = goals.points.len() as u32;
            if (kind.moves == Moves::Drives) == drives {
                let added = goals.add_route(ground, (group, kind), &mut goal_at);
                added.with_context(|| {
                    format!("the route of `group.{index}` leaves its ground: move it")
                })?;
            }
            goals.routes.push(first..goals.points.len() as u32);
        }
        goals.to_points.resize_with(goal_at.len(), OnceLock::new);
        Ok(goals)
    }

    /// Food is a route of one point, for when it is out of sight.
    fn add_route(
        &mut self,
        ground: &Ground,
        (group, kind): (&Group, &Kind),
        goal_at: &mut BTreeMap<(AreaId, [u64; 2]), usize>,
    ) -> Option<()> {
        let (origin, mesh, first) = (ground.map.origin, &ground.clear_mesh, self.points.len());
        let food = group.food.map(|food| food.local(origin).truncate());
        let route = Vec::from_iter(group.route.iter().map(|point| point.local(origin)).chain(food));
        for (index, &to) in route.iter().enumerate() {
            let rank = |&cell: &CellId| {
                let is_wet = ground.area(cell).kind == AreaKind::Water;
                let level = mesh.level_of(cell);
                (is_wet != (kind.moves == Moves::Swims), level.abs_diff(group.level), level, cell)
            };
            let (area, count) = (mesh.area_of(mesh.cells_at(to).min_by_key(rank)?), route.len());
            let unused = goal_at.len();
            let goal = *goal_at.entry((area, to.to_array().map(f64::to_bits))).or_insert(unused);
            let from =
                if group.repeat || index > 0 { route[(index + count - 1) % count] } else { to };
            let next =
                (group.repeat || index + 1 < count).then_some((first + (index + 1) % count) as u32);
            self.points.push(RoutePoint { leg: Segment { from, to }, next, area, goal });
        }
        Some(())
    }

    /// For when the mesh has changed.
    pub fn forget_ways(&mut self, news: &News, ground: &Ground) {
        let all = self.by_exit.iter_mut().flatten().chain(&mut self.to_points);
        all.for_each(|goal| *goal = OnceLock::new());
        self.escapes.iter_mut().for_each(Escapes::forget_ways);
        self.hindrances = Hindrances::new(news, &ground.mesh);
    }

    /// Outdates the ways that follow the hindrances.
    pub fn heed(&mut self, news: &News, ground: &Ground) {
        let goals = self.by_exit.iter_mut().flatten().filter_map(OnceLock::get_mut);
        goals.filter(|goal| goal.is_changeable()).for_each(|goal| goal.field = OnceLock::new());
        self.hindrances = Hindrances::new(news, &ground.mesh);
    }

    /// `knows` is as in [`Goal`].
    pub fn to_exit(&self, ground: &Ground, exit: u32, knows: Option<u8>) -> &Goal {
        let knows = knows.map(|knows| knows & self.hindrances.subjects);
        let goal = &self.by_exit[exit as usize][knows.map_or(0, |knows| usize::from(knows) + 1)];
        goal.get_or_init(|| Goal::new(&ground.mesh, ground.targets(exit), knows))
    }

    pub fn field<'a>(&self, ground: &Ground, goal: &'a Goal) -> &'a Field {
        let search = || Field::new(&ground.mesh, goal.targets.clone(), &self.tolls(ground, goal));
        goal.field.get_or_init(search)
    }

    pub fn tolls<'a>(&'a self, ground: &'a Ground, goal: &Goal) -> Terrain<'a> {
        let least_width_m = (self.kind.moves == Moves::Drives).then_some(self.kind.size[0]);
        let hindrances = goal.knows.map(|knows| (&self.hindrances, knows));
        Terrain { ground, kind: &self.kind, least_width_m, hindrances }
    }

    pub fn point(&self, number: u32) -> &RoutePoint {
        &self.points[number as usize]
    }

    pub fn to_point(&self, ground: &Ground, number: u32) -> &Goal {
        let point = self.point(number);
        self.to_points[point.goal].get_or_init(|| {
            let spot = ground.footing(point.leg.to, point.area);
            let target = spot.map(|(cell, spot)| Target::point(cell, spot));
            Goal::new(&ground.mesh, Vec::from_iter(target), None)
        })
    }

    /// The number of the point at the end of the nearest leg with no wall before it; or else the first.
    pub fn leg_to_join(&self, mesh: &NavMesh, route: u32, walker: &Walker) -> u32 {
        let (numbers, here) = (self.routes[route as usize].clone(), walker.position);
        let spot = |number: u32| self.point(number).leg.nearest_to(here);
        let mut legs: Vec<_> = numbers.clone().map(|n| (spot(n).distance(here), n)).collect();
        legs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_in_sight = |number| mesh.walk(walker.cell, here, spot(number)).wall.is_none();
        let Some(&(nearest_m, nearest)) = legs.iter().find(|leg| is_in_sight(leg.1)) else {
            return numbers.start;
        };
        if self.point(numbers.end - 1).next.is_some() {
            return nearest;
        }
        // The leg before the nearest one is as near to somebody who has already passed its end.
        let is_passed = |number: u32| {
            let leg = self.point(number).leg;
            leg.nearest_to(here) == leg.to && number + 1 < numbers.end
        };
        let near = legs.iter().take_while(|leg| leg.0 <= nearest_m + EQUALLY_NEAR_M);
        let earlier = near.map(|leg| leg.1).filter(|&n| n < nearest && !is_passed(n));
        earlier.filter(|&number| is_in_sight(number)).min().unwrap_or(nearest)
    }
}
