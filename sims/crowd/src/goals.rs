//! The ways that civilians share: a field for each exit in use, and for each point of a route.

use crate::ground::Ground;
use crate::walker::Walker;
use glam::DVec2;
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::{AreaId, CellId, Field, NavMesh, Segment, Target};
use rescuesim_sim_sdk::settings::Group;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

/// Of the legs that are about equally near, people join a route at the earliest.
const EQUALLY_NEAR_M: f64 = 3.0;

#[derive(Default)]
pub struct Goals {
    /// By the value of the column `goal`. All are worked out when they are first needed.
    by_exit: Vec<OnceLock<Goal>>,
    /// Shared by the routes that pass the same point.
    to_points: Vec<OnceLock<Goal>>,
    points: Vec<RoutePoint>,
    /// For each group, its part of `points`.
    routes: Vec<Range<u32>>,
}

pub struct Goal {
    targets: Vec<Target>,
    components: BTreeSet<u32>,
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
    fn new(mesh: &NavMesh, targets: Vec<Target>) -> Self {
        let components = targets.iter().map(|target| mesh.component(target.cell)).collect();
        Self { targets, components, field: OnceLock::new() }
    }

    pub fn is_open_from(&self, mesh: &NavMesh, cell: CellId) -> bool {
        self.components.contains(&mesh.component(cell))
    }

    pub fn field(&self, mesh: &NavMesh) -> &Field {
        self.field.get_or_init(|| Field::new(mesh, self.targets.clone()))
    }

    /// Of a route's point; `None` while an obstacle covers it.
    pub fn spot(&self) -> Option<(CellId, DVec2)> {
        self.targets.first().map(|target| (target.cell, target.segment.to))
    }
}

impl Goals {
    pub fn new(ground: &Ground, groups: &[Group]) -> Result<Self> {
        let (mut goals, mut goal_at, mesh) = (Self::default(), BTreeMap::new(), &ground.clear_mesh);
        for (group_index, group) in groups.iter().enumerate() {
            let (first, count) = (goals.points.len() as u32, group.route.len());
            let local = |index: usize| group.route[index].local(ground.map.origin);
            for index in 0..count {
                let to = local(index);
                let cell = mesh.cells_at(to).min_by_key(|&cell| (mesh.level_of(cell).abs(), cell));
                let area = mesh.area_of(cell.with_context(|| {
                    format!("`group.{group_index}.route.{index}` is off the walkable area: move it")
                })?);
                let unused = goal_at.len();
                let goal = *goal_at.entry(to.to_array().map(f64::to_bits)).or_insert(unused);
                let from =
                    if group.repeat || index > 0 { local((index + count - 1) % count) } else { to };
                let next = (group.repeat || index + 1 < count).then_some((index + 1) % count);
                let next = next.map(|next| first + next as u32);
                goals.points.push(RoutePoint { leg: Segment { from, to }, next, area, goal });
            }
            goals.routes.push(first..goals.points.len() as u32);
        }
        goals.to_points.resize_with(goal_at.len(), OnceLock::new);
        goals.by_exit.resize_with(ground.exit_count() + 1, OnceLock::new);
        Ok(goals)
    }

    /// For when the mesh has changed.
    pub fn forget_ways(&mut self) {
        self.by_exit.iter_mut().chain(&mut self.to_points).for_each(|goal| *goal = OnceLock::new());
    }

    pub fn to_exit(&self, ground: &Ground, exit: u32) -> &Goal {
        self.by_exit[exit as usize].get_or_init(|| Goal::new(&ground.mesh, ground.targets(exit)))
    }

    pub fn point(&self, number: u32) -> &RoutePoint {
        &self.points[number as usize]
    }

    pub fn to_point(&self, ground: &Ground, number: u32) -> &Goal {
        let point = self.point(number);
        self.to_points[point.goal].get_or_init(|| {
            let spot = ground.footing(point.leg.to, point.area);
            let target = spot.map(|(cell, spot)| Target::point(cell, spot));
            Goal::new(&ground.mesh, Vec::from_iter(target))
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
