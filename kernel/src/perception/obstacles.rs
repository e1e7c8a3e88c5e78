//! Which obstacles an agent sees.

use super::floors::{AreaFacts, Floors};
use glam::DVec2;
use rescuesim_geometry::{AreaKind, Bounds, Polygon};
use rescuesim_world::World;
use rescuesim_world::standard::{OBSTACLE_AREA, blocking_rows, outline};

pub(super) struct Obstacles {
    /// The road and the row of each that lies on one, in order.
    on_roads: Vec<(u32, usize)>,
    elsewhere: Vec<(usize, Bounds, Polygon, AreaFacts)>,
}

impl Obstacles {
    pub fn new(world: &World, time_s: f64, floors: &Floors) -> Self {
        let areas = world.column(OBSTACLE_AREA).unwrap_or_default();
        let all = blocking_rows(world, time_s).filter_map(|row| Some((*areas.get(row)?, row)));
        let (mut on_roads, others): (Vec<_>, Vec<_>) =
            all.partition(|&(area, _)| floors.area(area).kind == AreaKind::Road);
        on_roads.sort();
        let elsewhere = others.into_iter().map(|(area, row)| {
            let shape = outline(world, row);
            (row, shape.bounds(), shape, floors.area(area))
        });
        Self { on_roads, elsewhere: elsewhere.collect() }
    }

    /// Their rows, ascending. `areas` are those in view, and `shows` says whether a point of an area is.
    pub fn seen(
        &self,
        areas: &[u32],
        eye: DVec2,
        range_m: f64,
        shows: impl Fn(DVec2, &AreaFacts) -> bool,
    ) -> Vec<usize> {
        let on_roads = areas.iter().flat_map(|&area| {
            let from_here = &self.on_roads[self.on_roads.partition_point(|entry| entry.0 < area)..];
            from_here.iter().take_while(move |entry| entry.0 == area).map(|entry| entry.1)
        });
        let in_range = Bounds { min: eye, max: eye }.grown(range_m);
        let elsewhere = self.elsewhere.iter().filter(|(_, bounds, shape, area)| {
            let shows = |point| shows(point, area);
            let shows_a_side = || shape.edges().any(|edge| shows(edge.nearest_to(eye)));
            bounds.meets(&in_range) && (shape.contains(eye) && shows(eye) || shows_a_side())
        });
        let mut rows: Vec<usize> = on_roads.chain(elsewhere.map(|entry| entry.0)).collect();
        rows.sort_unstable();
        rows
    }
}
