//! Which obstacles an agent sees.

use glam::DVec2;
use rescuesim_geometry::{Bounds, Polygon};
use rescuesim_world::World;
use rescuesim_world::standard::{OBSTACLE_AREA, outline};

pub(super) struct Obstacles {
    /// The road and the row of each that lies on one, in order.
    on_roads: Vec<(u32, usize)>,
    elsewhere: Vec<(usize, Bounds, Polygon)>,
}

impl Obstacles {
    pub fn new(world: &World, is_road: impl Fn(u32) -> bool) -> Self {
        let all = world.column(OBSTACLE_AREA).unwrap_or_default().iter().copied().zip(0..);
        let (mut on_roads, others): (Vec<_>, Vec<_>) = all.partition(|&(area, _)| is_road(area));
        on_roads.sort();
        let shapes = others.into_iter().map(|(_, row)| (row, outline(world, row)));
        Self {
            on_roads,
            elsewhere: shapes.map(|(row, shape)| (row, shape.bounds(), shape)).collect(),
        }
    }

    /// Their rows, ascending. `areas` are those in view, and `shows` says whether a point is.
    pub fn seen(
        &self,
        areas: &[u32],
        eye: DVec2,
        range_m: f64,
        shows: impl Fn(DVec2) -> bool,
    ) -> Vec<usize> {
        let on_roads = areas.iter().flat_map(|&area| {
            let from_here = &self.on_roads[self.on_roads.partition_point(|entry| entry.0 < area)..];
            from_here.iter().take_while(move |entry| entry.0 == area).map(|entry| entry.1)
        });
        let in_range = Bounds { min: eye, max: eye }.grown(range_m);
        let elsewhere = self.elsewhere.iter().filter(|(_, bounds, shape)| {
            let shows_a_side = || shape.edges().any(|edge| shows(edge.nearest_to(eye)));
            bounds.meets(&in_range) && (shape.contains(eye) && shows(eye) || shows_a_side())
        });
        let mut rows: Vec<usize> = on_roads.chain(elsewhere.map(|entry| entry.0)).collect();
        rows.sort_unstable();
        rows
    }
}
