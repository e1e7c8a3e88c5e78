//! The ways that civilians share: a field for each exit in use, and for each point of a route.

use crate::ground::Ground;
use glam::DVec2;
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::{Context, ensure};
use rescuesim_sim_sdk::geometry::{CellId, Field, Segment, Target};
use rescuesim_sim_sdk::settings::Group;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const MAX_FIELD_BYTES: usize = 2_000_000_000;

#[derive(Default)]
pub struct Goals {
    by_exit: BTreeMap<u32, Field>,
    /// Shared by the routes that pass the same point.
    to_points: Vec<Field>,
    points: Vec<RoutePoint>,
    /// For each group, its part of `points`.
    routes: Vec<Range<u32>>,
}

pub struct RoutePoint {
    /// The leg that ends here, which has no length at the start of a route that does not repeat.
    pub leg: Segment,
    pub cell: CellId,
    pub next: Option<u32>,
    field: usize,
}

impl Goals {
    /// `exits` are the values of the column `goal` that are in use.
    pub fn new(ground: &Ground, groups: &[Group], exits: BTreeSet<u32>) -> Result<Self> {
        let (mut goals, mut targets) = (Self::default(), Vec::new());
        let mut field_at = BTreeMap::new();
        for (group_index, group) in groups.iter().enumerate() {
            let (first, count) = (goals.points.len() as u32, group.route.len());
            let local = |index: usize| group.route[index].local(ground.origin);
            for index in 0..count {
                let to = local(index);
                let cells = ground.mesh.cells_at(to);
                let cell = cells.min_by_key(|&cell| (ground.floor(cell).level.abs(), cell));
                let cell = cell.with_context(|| {
                    format!("`group.{group_index}.route.{index}` is off the walkable area: move it")
                })?;
                let field = *field_at.entry(to.to_array().map(f64::to_bits)).or_insert_with(|| {
                    targets.push(Target::point(cell, to));
                    targets.len() - 1
                });
                let from =
                    if group.repeat || index > 0 { local((index + count - 1) % count) } else { to };
                let next = (group.repeat || index + 1 < count).then_some((index + 1) % count);
                let next = next.map(|next| first + next as u32);
                goals.points.push(RoutePoint { leg: Segment { from, to }, cell, next, field });
            }
            goals.routes.push(first..goals.points.len() as u32);
        }

        let most = MAX_FIELD_BYTES / Field::size_in_bytes(&ground.mesh).max(1);
        let wanted = targets.len() + exits.len();
        ensure!(
            wanted <= most,
            "people make for {wanted} different exits and route points, and this map allows {most}: \
             let groups share them"
        );
        let field = |targets| Field::new(&ground.mesh, targets);
        goals.to_points = targets.into_iter().map(|target| field(vec![target])).collect();
        goals.by_exit = exits.into_iter().map(|exit| (exit, field(ground.targets(exit)))).collect();
        Ok(goals)
    }

    pub fn to_exit(&self, exit: u32) -> &Field {
        &self.by_exit[&exit]
    }

    pub fn point(&self, number: u32) -> (&RoutePoint, &Field) {
        let point = &self.points[number as usize];
        (point, &self.to_points[point.field])
    }

    /// The number of the point at the end of the route's nearest leg.
    pub fn nearest_leg(&self, route: u32, position: DVec2) -> Option<u32> {
        let away = |&number: &u32| self.point(number).0.leg.nearest_to(position).distance(position);
        self.routes[route as usize].clone().min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
