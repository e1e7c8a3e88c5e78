//! What the earth slides over, and the walls that stand in its way.

use glam::{DVec2, Vec3};
use rescuesim_sim_sdk::Result;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::{Bounds, Map, Relief, Segment, Solids};

/// The furthest that a particle looks for walls.
const LOOKOUT_M: f64 = 50.0;
/// What it keeps from one.
const GAP_M: f64 = 0.01;

pub struct Bed {
    pub relief: Relief,
    pub map_bounds: Bounds,
    /// Earth that goes beyond both the map and the terrain is lost.
    pub bounds: Bounds,
    terrain: Bounds,
    solids: Solids,
}

/// The walls near one particle that are higher than its earth is thick.
pub struct Walls(Vec<Segment>);

impl Bed {
    pub fn new(map: Map) -> Result<Self> {
        let (solids, map_bounds) = (Solids::of(&map), map.bounds());
        let relief = map.relief.context("a landslide needs the heights of the ground")?;
        let terrain = relief.bounds();
        let bounds = Bounds::around([map_bounds.min, map_bounds.max, terrain.min, terrain.max]);
        Ok(Self { relief, map_bounds, bounds, terrain, solids })
    }

    /// It turns smoothly from cell to cell, and holds right up to the terrain's edge.
    #[inline]
    pub fn normal(&self, point: DVec2) -> Vec3 {
        let Bounds { min, max } = self.terrain.grown(-1.5 * self.relief.cell_m);
        let point = if self.terrain.contains(point) { point.max(min).min(max) } else { point };
        (-self.relief.slope(point, self.relief.cell_m).as_vec2()).extend(1.0).normalize()
    }

    pub fn is_built_on(&self, point: DVec2) -> bool {
        self.solids.at(point.extend(0.0)).is_some()
    }

    /// No wall is nearer than this.
    pub fn clearance_m(&self, point: DVec2) -> f32 {
        if self.solids.all.is_empty() {
            return f32::INFINITY;
        }
        let near = self.solids.near(Bounds::around([point]).grown(LOOKOUT_M));
        near.map(|solid| solid.shape.distance_to(point)).fold(LOOKOUT_M, f64::min) as f32
    }

    /// Earth that has got onto a roof is free to leave it.
    pub fn walls(&self, point: DVec2, reach_m: f64, thickness_m: f32) -> Walls {
        let near = self.solids.near(Bounds::around([point]).grown(reach_m));
        let high = near.filter(|it| it.roof_m > thickness_m.into() && !it.shape.contains(point));
        let edges = high.flat_map(|solid| solid.shape.edges());
        Walls(edges.filter(|edge| edge.distance_to(point) <= reach_m).collect())
    }
}

impl Walls {
    pub fn bar(&self, way: Segment) -> bool {
        self.0.iter().any(|wall| way.crossing(wall).is_some())
    }

    /// Where a step ends, and the unit vector out of the wall that it has glanced off, if any.
    pub fn deflect(&self, step: Segment) -> (DVec2, Option<DVec2>) {
        let Some((stop, wall)) = self.first_met(step) else { return (step.to, None) };
        let side = (wall.to - wall.from).perp().normalize();
        let outwards = if side.dot(step.to - step.from) > 0.0 { -side } else { side };
        let to = stop + (step.to - stop).reject_from_normalized(outwards) + GAP_M * outwards;
        (self.first_met(Segment { from: stop, to }).map_or(to, |met| met.0), Some(outwards))
    }

    /// With the point just before it.
    fn first_met(&self, step: Segment) -> Option<(DVec2, &Segment)> {
        let met = self.0.iter().filter_map(|wall| Some((step.crossing(wall)?, wall)));
        let (share, wall) = met.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((step.from.lerp(step.to, share).move_towards(step.from, GAP_M), wall))
    }
}
