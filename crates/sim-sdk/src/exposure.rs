//! Who breathes what, for every simulator that keeps a dose.

use crate::{Result, required};
use glam::{DVec3, Vec2};
use rescuesim_proto::ColumnName;
use rescuesim_world::standard::*;
use rescuesim_world::{Id, World};

/// A living body on the map.
pub struct Exposed<'a> {
    pub id: Id,
    /// In the table `bodies`.
    pub row: usize,
    track: &'a [Vec2],
    feet_z: f32,
}

impl Exposed<'_> {
    /// Where its nose was in each of some equal parts of the cycle.
    pub fn breathing_points(&self) -> impl ExactSizeIterator<Item = DVec3> + '_ {
        self.track
            .iter()
            .map(|point| point.as_dvec2().extend(f64::from(self.feet_z) + HEAD_HEIGHT_M))
    }
}

/// What [`exposed`] needs a subscription to.
pub fn exposure_columns() -> Vec<ColumnName> {
    vec![
        STATUS.full_name(),
        POSITION.full_name(),
        Z.full_name(),
        TRACK.full_name(),
        HIT_POINTS.full_name(),
    ]
}

pub fn exposed(world: &World) -> Result<impl Iterator<Item = Exposed<'_>>> {
    let (ids, status, feet_z) = (world.ids(BODIES), required(world, STATUS)?, required(world, Z)?);
    let tracks = world.column(TRACK).unwrap_or(required(world, POSITION)?);
    let (points, hit_points) = (tracks.len() / ids.len().max(1), hit_points(world));
    let rows = (0..ids.len()).filter(move |&row| status[row] == PRESENT && hit_points(row) > 0.0);
    Ok(rows.map(move |row| Exposed {
        id: ids[row],
        row,
        track: &tracks[row * points..][..points],
        feet_z: feet_z[row],
    }))
}
