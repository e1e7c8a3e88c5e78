//! Who breathes, and where, for every simulator that keeps a dose.

use crate::{Result, required};
use glam::{DVec3, Vec2};
use rescuesim_geometry::{AreaKind, Map, Solids};
use rescuesim_proto::ColumnName;
use rescuesim_world::standard::*;
use rescuesim_world::{Column, Id, World};

/// A living person who was on the map during the cycle.
pub struct Exposed<'a> {
    pub id: Id,
    /// In the table `bodies`.
    pub row: usize,
    /// The number of equal parts that the cycle is cut into.
    pub parts: usize,
    /// The share of a lethal dose that would now kill it. The dead take no more, within a long cycle too.
    pub vitality: f64,
    /// Shorter than `parts` if the body was evacuated on the way.
    track: &'a [Vec2],
    feet_z: f32,
}

impl Exposed<'_> {
    /// Where it was in the middle of one of `count` equal parts of the cycle, unless it had left.
    pub fn point_in(&self, part: usize, count: usize) -> Option<Vec2> {
        let place = ((2 * part + 1) * self.parts) as f32 / (2 * count) as f32;
        let nearest = *self.track.get(place as usize)?;
        let Some(last_leg) = self.track.len().checked_sub(2) else { return Some(nearest) };
        let leg = ((place - 0.5) as usize).min(last_leg);
        let step = self.track[leg + 1] - self.track[leg];
        Some(nearest + step * (place.fract() - 0.5))
    }

    /// When it stands at a point.
    pub fn nose(&self, point: Vec2) -> DVec3 {
        point.as_dvec2().extend(f64::from(self.feet_z) + HEAD_HEIGHT_M)
    }
}

/// What [`exposed`] needs a subscription to.
pub fn exposure_columns() -> Vec<ColumnName> {
    vec![
        KIND.full_name(),
        STATUS.full_name(),
        POSITION.full_name(),
        Z.full_name(),
        TRACK.full_name(),
        HIT_POINTS.full_name(),
    ]
}

pub fn exposed(world: &World) -> Result<impl Iterator<Item = Exposed<'_>>> {
    let (ids, status, feet_z) = (world.ids(BODIES), required(world, STATUS)?, required(world, Z)?);
    let positions = required(world, POSITION)?;
    let tracks = world.column(TRACK).unwrap_or(positions);
    let (parts, hit_points) = (tracks.len() / ids.len().max(1), hit_points(world));
    let kinds = required(world, KIND)?;
    Ok((0..ids.len()).filter(|&row| !THINGS.contains(&kinds[row])).filter_map(move |row| {
        let track = &tracks[row * parts..][..parts];
        let on_map = match status[row] {
            PRESENT | CARRIED => parts,
            // From the moment it left, its track stays at its last position.
            EVACUATED => track.iter().take_while(|&&point| point != positions[row]).count(),
            _ => 0,
        };
        let body = Exposed {
            id: ids[row],
            row,
            parts,
            vitality: (hit_points(row) / FULL_HIT_POINTS).into(),
            track: &track[..on_map],
            feet_z: feet_z[row],
        };
        (on_map > 0 && hit_points(row) > 0.0).then_some(body)
    }))
}

/// Tells those who breathe the air from divers, and the air indoors from that outside.
pub struct Breathers {
    /// The ids of the map's waters, ascending.
    waters: Vec<u32>,
    /// `None` on a map without buildings.
    pub(crate) solids: Option<Solids>,
}

impl Breathers {
    pub fn new(map: &Map) -> Self {
        let waters = map.areas.iter().filter(|area| area.kind == AreaKind::Water);
        let has_buildings = map.areas.iter().any(|area| area.kind == AreaKind::Building);
        Self {
            waters: waters.map(|area| area.id.0).collect(),
            solids: has_buildings.then(|| Solids::of(map)),
        }
    }

    /// What [`Self::all_in`] and [`crate::Inhaled`] need a subscription to.
    pub fn columns<S: AsRef<str>>(&self, substances: impl Iterator<Item = S>) -> Vec<ColumnName> {
        let indoors = |name: S| {
            [indoor_column_name, indoor_parts_name]
                .map(|of| Column::<f32>::new(BUILDINGS, &of(name.as_ref()), "").full_name())
        };
        let area = (!self.waters.is_empty()).then(|| AREA.full_name());
        exposure_columns().into_iter().chain(area).chain(substances.flat_map(indoors)).collect()
    }

    /// The [`exposed`] who are not under water.
    pub fn all_in<'a>(&self, world: &'a World) -> Result<impl Iterator<Item = Exposed<'a>>> {
        let areas = world.column(AREA).unwrap_or_default();
        let is_in_water =
            move |row| areas.get(row).is_some_and(|id| self.waters.binary_search(id).is_ok());
        Ok(exposed(world)?.filter(move |body| !(body.feet_z < 0.0 && is_in_water(body.row))))
    }
}
