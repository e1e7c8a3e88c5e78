//! Strategy Six with shelters or roads for its neighbourhood.

use super::herd::{extremum, pursue};
use crate::ground::Ground;
use crate::walker::{Task, Walker};
use crate::ways::goals::Goals;
use glam::{DVec2, DVec3, Vec3};
use rescuesim_sim_sdk::geometry::{AreaKind, Bounds};
use rescuesim_sim_sdk::settings::Strategy;

/// How far onto a road people go.
const VERGE_M: f64 = 1.0;

pub struct Flight<'a> {
    pub ground: &'a Ground,
    pub form: Strategy,
    pub radius_m: f64,
    pub opponent: DVec3,
}

impl Flight<'_> {
    /// Gives it the chosen exit or refuge for good, if it has any in its neighbourhood.
    pub fn take_shelter(&self, walker: &mut Walker, goals: &Goals) {
        let (ground, here) = (self.ground, walker.position);
        let exits = ground.map.exits.iter().map(|exit| &exit.shape);
        let refuges =
            ground.refuges.iter().filter_map(|&id| ground.map.area(id)).map(|area| &area.shape);
        let shelters =
            exits.chain(refuges).zip(1..).map(|(shape, goal)| (shape.nearest_on_edge(here), goal));
        let is_open =
            |goal| goals.to_exit(ground, goal, None).is_open_from(&ground.mesh, walker.cell);
        let near = shelters
            .filter(|&(point, goal)| point.distance(here) <= self.radius_m && is_open(goal));
        if let Some((_, goal)) = self.choose(walker, near.collect()) {
            (walker.exit, walker.has_fled, walker.slack.cell_m) = (goal, true, 0.0);
            walker.take_up(Task::Leave);
        }
    }

    /// The velocity towards the chosen road among those in sight, or none on a road.
    pub fn make_for_road(&self, walker: &Walker) -> Option<Vec3> {
        let (mesh, here) = (&self.ground.mesh, walker.position);
        let is_road = |cell| self.ground.area(cell).kind == AreaKind::Road;
        if is_road(walker.cell) {
            return Some(Vec3::ZERO);
        }
        let cells = mesh.cells_near(Bounds::around([here]).grown(self.radius_m));
        let spots = cells.filter(|&cell| is_road(cell)).filter_map(|cell| {
            let (_, edge) = mesh.nearest_among([cell].into_iter(), here)?;
            let spot = edge.move_towards(mesh.middle(cell), VERGE_M);
            let is_near = edge.distance(here) <= self.radius_m;
            (is_near && mesh.walk(walker.cell, here, spot).cell == cell).then_some((spot, ()))
        });
        self.choose(walker, spots.collect()).map(|(spot, ())| pursue(walker, spot.extend(0.0)))
    }

    /// The centre form takes the one that is nearest to the centre.
    fn choose<T>(&self, walker: &Walker, places: Vec<(DVec2, T)>) -> Option<(DVec2, T)> {
        let points = places.iter().map(|place| place.0.extend(walker.z_m.into()));
        let best = extremum(self.form, points, walker.point(), self.opponent)?.truncate();
        places.into_iter().min_by_key(|place| place.0.distance_squared(best).to_bits())
    }
}
