//! Who breathes what, for every simulator that keeps a dose.

use crate::{Result, required};
use glam::{DVec3, Vec2, ivec2};
use rescuesim_geometry::{AreaKind, Bounds, Map};
use rescuesim_proto::ColumnName;
use rescuesim_world::standard::*;
use rescuesim_world::{Id, Layer, TILE_SIDE, World};

/// A cloud can pass a person within a few seconds, so the mean over a longer time hides its peak.
const LONGEST_PART_S: f64 = 3.0;
const MAX_SCALES: usize = 7;

/// A living person who was on the map during the cycle.
pub struct Exposed<'a> {
    pub id: Id,
    /// In the table `bodies`.
    pub row: usize,
    /// The number of equal parts that the cycle is cut into.
    pub parts: usize,
    /// Shorter than `parts` if the body was evacuated on the way.
    track: &'a [Vec2],
    feet_z: f32,
}

impl Exposed<'_> {
    /// Where its nose was in each part of the cycle, for as long as it was on the map.
    pub fn breathing_points(&self) -> impl ExactSizeIterator<Item = DVec3> + '_ {
        self.track.iter().map(|&point| self.nose(point))
    }

    fn nose(&self, point: Vec2) -> DVec3 {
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
        let body =
            Exposed { id: ids[row], row, parts, track: &track[..on_map], feet_z: feet_z[row] };
        (on_map > 0 && hit_points(row) > 0.0).then_some(body)
    }))
}

/// Tells those who breathe the air from divers.
pub struct Breathers {
    /// The ids of the map's waters, ascending.
    waters: Vec<u32>,
}

impl Breathers {
    pub fn new(map: &Map) -> Self {
        let waters = map.areas.iter().filter(|area| area.kind == AreaKind::Water);
        Self { waters: waters.map(|area| area.id.0).collect() }
    }

    /// What [`Self::all_in`] needs a subscription to.
    pub fn columns(&self) -> Vec<ColumnName> {
        let area = (!self.waters.is_empty()).then(|| AREA.full_name());
        exposure_columns().into_iter().chain(area).collect()
    }

    /// The [`exposed`] who are not under water.
    pub fn all_in<'a>(&self, world: &'a World) -> Result<impl Iterator<Item = Exposed<'a>>> {
        let areas = world.column(AREA).unwrap_or_default();
        let is_in_water =
            move |row| areas.get(row).is_some_and(|id| self.waters.binary_search(id).is_ok());
        Ok(exposed(world)?.filter(move |body| !(body.feet_z < 0.0 && is_in_water(body.row))))
    }
}

/// The layers that may add up to what stays the same all through a cycle, coarsest first.
pub fn steady_layers(substance: &str) -> Vec<String> {
    at_every_scale(format!("{substance}.steady"))
}

/// For each of some equal parts of a cycle, the layers that may add up to the rest.
pub fn part_layers(substance: &str, cycle_s: f64) -> impl Iterator<Item = Vec<String>> {
    let parts = 1..=(cycle_s / LONGEST_PART_S).ceil() as usize;
    parts.map(move |part| at_every_scale(format!("{substance}.part{part}")))
}

fn at_every_scale(coarsest: String) -> Vec<String> {
    let finer = (1..MAX_SCALES).map(|scale| format!("{coarsest}.fine{scale}"));
    [coarsest.clone()].into_iter().chain(finer).collect()
}

/// What [`Inhaled`] needs a subscription to.
pub fn inhaled_layers(substance: &str, cycle_s: f64) -> impl Iterator<Item = String> {
    let parts = part_layers(substance, cycle_s).flatten();
    parts.chain(steady_layers(substance)).chain([substance.into()])
}

/// A layer that is not empty.
#[derive(Clone, Copy)]
struct Patch<'a> {
    layer: &'a Layer,
    /// Outside it the layer is 0, which spares most people the search for a tile.
    reach: Bounds,
}

impl<'a> Patch<'a> {
    fn of(layer: &'a Layer) -> Option<Self> {
        layer.tiles().first_key_value()?;
        let tiles = Bounds::around(layer.tiles().keys().map(|key| ivec2(key.x, key.y).as_dvec2()));
        // Interpolation reaches half a cell past a tile.
        let [min, max] =
            [tiles.min * TILE_SIDE as f64 - 0.5, (tiles.max + 1.0) * TILE_SIDE as f64 + 0.5];
        let reach = Bounds { min: min * layer.spec.cell_m, max: max * layer.spec.cell_m };
        Some(Self { layer, reach })
    }
}

/// A substance as it was in the air during the last cycle.
pub struct Inhaled<'a> {
    /// For each equal part of the cycle, the layers that add up to its mean.
    parts: Vec<Vec<Patch<'a>>>,
}

impl<'a> Inhaled<'a> {
    /// `None` if there is none of it. Its own layer counts only if it has no [`part_layers`].
    pub fn of(world: &'a World, substance: &str, cycle_s: f64) -> Option<Self> {
        let patches = |names: Vec<String>| {
            world.layer(&names[0])?;
            Some(names.iter().map_while(|name| world.layer(name)).filter_map(Patch::of).collect())
        };
        let mut parts: Vec<Vec<_>> = part_layers(substance, cycle_s).map_while(patches).collect();
        if parts.is_empty() {
            parts.extend(patches(vec![substance.into()]));
        }
        let steady: Vec<_> = patches(steady_layers(substance)).unwrap_or_default();
        parts.iter_mut().for_each(|part| part.extend(&steady));
        parts.iter().any(|part| !part.is_empty()).then_some(Self { parts })
    }

    /// The mean along a body's track of `effect`, which takes mg/m3 and counts as 0 in clean air.
    pub fn mean(&self, body: &Exposed, effect: impl Fn(f64) -> f64) -> f64 {
        let samples = body.parts.max(self.parts.len());
        let effect_at = |(point, part): (Vec2, usize)| {
            let nose = body.nose(point);
            let near =
                self.parts[part].iter().filter(|patch| patch.reach.contains(nose.truncate()));
            let level: f32 = near.map(|patch| patch.layer.sample(nose)).sum();
            if level > 0.0 { effect(level.into()) } else { 0.0 }
        };
        let (mut sum, mut last, mut value) = (0.0, None, 0.0);
        for sample in 0..samples {
            let index_among = |count: usize| (2 * sample + 1) * count / (2 * samples);
            let Some(&point) = body.track.get(index_among(body.parts)) else { break };
            // Many lie still all through a long cycle.
            let here = (point, index_among(self.parts.len()));
            if last.replace(here) != Some(here) {
                value = effect_at(here);
            }
            sum += value;
        }
        sum / samples as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Output;
    use glam::vec2;
    use rescuesim_proto::{LayerSpec, Schema};
    use rescuesim_world::TileKey;

    #[test]
    fn a_dose_follows_the_track_through_the_parts_of_a_cycle_until_the_body_leaves() {
        let names = ["gas", "gas.part1", "gas.part2", "gas.part2.fine1", "gas.steady"];
        let flat = LayerSpec { cell_m: 1.0, heights_m: vec![1.5], ..LayerSpec::default() };
        let mut world = World::new(Schema {
            columns: vec![
                KIND.spec(),
                STATUS.spec(),
                POSITION.spec(),
                Z.spec(),
                TRACK.spec_repeated(4),
            ],
            layers: names.map(|name| LayerSpec { name: name.into(), ..flat.clone() }).into(),
            ..Schema::default()
        });
        let (cloud, exit, clear) = (vec2(4.0, 4.0), vec2(9.0, 9.0), vec2(40.0, 4.0));
        let (walks, leaves) = ([clear, cloud, cloud, cloud], [cloud, exit, exit, exit]);
        let tracks = [walks, leaves, [exit; 4], [cloud; 4], walks, walks, [cloud; 4]];
        let mut out = Output::new(&world);
        out.change_rows(BODIES, &[], &[1, 2, 3, 4, 5, 6, 7].map(Id));
        out.write(STATUS, &[PRESENT, EVACUATED, EVACUATED, WAITING, CARRIED, FLYING, FIXED]);
        out.write(POSITION, &tracks.map(|track| track[3]));
        out.write(TRACK, tracks.as_flattened());
        for (name, level) in names.into_iter().zip([4.0, 1.5, 4.5, 1.0, 0.5]) {
            out.write_tiles(name, [(TileKey { x: 0, y: 0, z: 0 }, Some(&[[level; 16]; 16]))]);
        }
        world.apply(&out.finish().delta.unwrap()).unwrap();

        let gas = Inhaled::of(&world, "gas", 6.0).unwrap();
        let doses = exposed(&world).unwrap().map(|body| gas.mean(&body, |level| level * level));
        let walked = (4.0 + 36.0 + 36.0) / 4.0;
        assert_eq!(doses.collect::<Vec<_>>(), [walked, 4.0 / 4.0, walked]);
    }
}
