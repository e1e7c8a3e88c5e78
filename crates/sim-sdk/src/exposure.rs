//! Who breathes what, for every simulator that keeps a dose.

use crate::{Result, required};
use glam::{DVec3, Vec2, ivec2};
use rescuesim_geometry::Bounds;
use rescuesim_proto::ColumnName;
use rescuesim_world::standard::*;
use rescuesim_world::{Id, Layer, TILE_SIDE, World};

/// A cloud can pass a person within a few seconds, so the mean over a longer time hides its peak.
const LONGEST_PART_S: f64 = 3.0;

/// A living body that was on the map during the cycle.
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
    Ok((0..ids.len()).filter_map(move |row| {
        let track = &tracks[row * parts..][..parts];
        let on_map = match status[row] {
            PRESENT => parts,
            // From the moment it left, its track stays at its last position.
            EVACUATED => track.iter().take_while(|&&point| point != positions[row]).count(),
            _ => 0,
        };
        let body =
            Exposed { id: ids[row], row, parts, track: &track[..on_map], feet_z: feet_z[row] };
        (on_map > 0 && hit_points(row) > 0.0).then_some(body)
    }))
}

/// The layers that may hold a substance's mean over each of some equal parts of a long cycle.
pub fn part_layers(substance: &str, cycle_s: f64) -> Vec<String> {
    match (cycle_s / LONGEST_PART_S).ceil() as usize {
        0 | 1 => Vec::new(),
        count => (1..=count).map(|part| format!("{substance}.part{part}")).collect(),
    }
}

/// A substance as it was in the air during the last cycle.
pub struct Inhaled<'a> {
    whole: &'a Layer,
    parts: Vec<&'a Layer>,
    /// Outside it the air is clean, which spares most people the search for a tile.
    reach: Bounds,
}

impl<'a> Inhaled<'a> {
    /// `None` if there is none of it. Subscribe to its layer, and to its [`part_layers`] if its
    /// effect is not linear.
    pub fn of(world: &'a World, substance: &str, cycle_s: f64) -> Option<Self> {
        let whole = world.layer(substance).filter(|layer| !layer.tiles().is_empty())?;
        let names = part_layers(substance, cycle_s);
        let parts = names.iter().map_while(|name| world.layer(name)).collect();
        let tiles = Bounds::around(whole.tiles().keys().map(|key| ivec2(key.x, key.y).as_dvec2()));
        // Interpolation reaches half a cell past a tile.
        let [min, max] =
            [tiles.min * TILE_SIDE as f64 - 0.5, (tiles.max + 1.0) * TILE_SIDE as f64 + 0.5];
        let reach = Bounds { min: min * whole.spec.cell_m, max: max * whole.spec.cell_m };
        Some(Self { whole, parts, reach })
    }

    /// The mean along a body's track of `effect`, which takes mg/m3 and counts as 0 in clean air.
    pub fn mean(&self, body: &Exposed, effect: impl Fn(f64) -> f64) -> f64 {
        if !body.track.iter().any(|point| self.reach.contains(point.as_dvec2())) {
            return 0.0;
        }
        let samples = body.parts.max(self.parts.len());
        let mut sum = 0.0;
        for sample in 0..samples {
            let index_among = |count: usize| (2 * sample + 1) * count / (2 * samples);
            let Some(&point) = body.track.get(index_among(body.parts)) else { break };
            let nose = body.nose(point);
            let level = self.whole.sample(nose);
            if level > 0.0 {
                let part = self.parts.get(index_among(self.parts.len()));
                sum += effect(part.map_or(level, |part| part.sample(nose)).into());
            }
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
        let names = ["gas", "gas.part1", "gas.part2"];
        let flat = LayerSpec { cell_m: 1.0, heights_m: vec![1.5], ..LayerSpec::default() };
        let mut world = World::new(Schema {
            columns: vec![STATUS.spec(), POSITION.spec(), Z.spec(), TRACK.spec_repeated(4)],
            layers: names.map(|name| LayerSpec { name: name.into(), ..flat.clone() }).into(),
            ..Schema::default()
        });
        let (cloud, exit, clear) = (vec2(4.0, 4.0), vec2(9.0, 9.0), vec2(40.0, 4.0));
        let tracks =
            [[clear, cloud, cloud, cloud], [cloud, exit, exit, exit], [exit; 4], [cloud; 4]];
        let mut out = Output::new(&world);
        out.change_rows(BODIES, &[], &[Id(1), Id(2), Id(3), Id(4)]);
        out.write(STATUS, &[PRESENT, EVACUATED, EVACUATED, WAITING]);
        out.write(POSITION, &tracks.map(|track| track[3]));
        out.write(TRACK, tracks.as_flattened());
        for (name, level) in names.into_iter().zip([4.0, 2.0, 6.0]) {
            out.write_tiles(name, [(TileKey { x: 0, y: 0, z: 0 }, Some(&[[level; 16]; 16]))]);
        }
        world.apply(&out.finish().delta.unwrap()).unwrap();

        let gas = Inhaled::of(&world, "gas", 6.0).unwrap();
        let doses = exposed(&world).unwrap().map(|body| gas.mean(&body, |level| level * level));
        assert_eq!(doses.collect::<Vec<_>>(), [(4.0 + 36.0 + 36.0) / 4.0, 4.0 / 4.0]);
    }
}
