//! What a way costs beyond its length. The constants are our own guesses.

use super::hindrances::Hindrances;
use crate::ground::Ground;
use crate::model::slope_share;
use rescuesim_sim_sdk::geometry::{CellId, Segment, SideId, Tolls};
use rescuesim_sim_sdk::settings::{Kind, Moves};

/// For entering or leaving a one-way area the wrong way, and for a gap that is too narrow. It is
/// finite, so that whoever has no other way still tries this one.
const FORBIDDEN_M: f64 = 5000.0;
/// What each metre against a one-way area's direction adds, beyond the first few.
const WRONG_WAY_FACTOR: f64 = 20.0;
const MANOEUVRE_M: f64 = 3.0;

pub struct Terrain<'a> {
    pub ground: &'a Ground,
    /// Of those whom the way is for.
    pub kind: &'a Kind,
    /// Gaps must be this wide, if that is more than the mesh sees to.
    pub least_width_m: Option<f64>,
    /// For those who heed them, with the subjects that they know of.
    pub hindrances: Option<(&'a Hindrances, u8)>,
}

impl Tolls for Terrain<'_> {
    fn along(&self, cell: CellId, line: Segment) -> f64 {
        let (floor, step) = (self.ground.floor(cell), line.to - line.from);
        let walks = self.kind.moves == Moves::Walks;
        let mut toll_m = if walks { self.ground.hill_toll_m(cell, line) } else { 0.0 };
        if floor.is_sloping() || floor.surcharge > 0.0 {
            let share = slope_share(self.kind, floor.slope.dot(step.normalize_or_zero()));
            toll_m += step.length() * ((1.0 + floor.surcharge) / share - 1.0);
        }
        if let Some(direction) = floor.one_way {
            toll_m += WRONG_WAY_FACTOR * (-step.dot(direction) - MANOEUVRE_M).max(0.0);
        }
        let Some((hindrances, knows)) = self.hindrances else { return toll_m };
        if hindrances.may_be_jammed(cell) {
            toll_m += hindrances.jam_toll_m(line, |point| floor.z_at(point));
        }
        if knows != 0 {
            toll_m += hindrances.danger_toll_m(line, knows).map_or(0.0, |danger| danger.0);
        }
        toll_m
    }

    fn across(&self, side: SideId) -> f64 {
        let (ground, mesh) = (self.ground, &self.ground.mesh);
        let (side, Segment { from, to }) = (mesh.side(side), mesh.side(side).segment);
        let is_wrong_way = mesh.beyond(side).is_some_and(|next| {
            let mut directions =
                [side.cell, next].into_iter().filter_map(|cell| ground.floor(cell).one_way);
            directions.any(|direction| direction.dot((to - from).perp().normalize()) > 0.5)
                && mesh.area_of(next) != mesh.area_of(side.cell)
        });
        let is_too_narrow = self.least_width_m.is_some_and(|width_m| {
            let room_m =
                |share| 2.0 * mesh.wall_clearance(side.cell, from.lerp(to, share), width_m);
            [0.25, 0.5, 0.75].into_iter().all(|share| room_m(share) < width_m)
        });
        if is_wrong_way || is_too_narrow { FORBIDDEN_M } else { 0.0 }
    }
}
