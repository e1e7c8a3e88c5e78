//! What a person breathes of one substance, along their track.

use crate::{Breathers, Exposed};
use glam::{DVec3, Vec2, ivec2};
use rescuesim_geometry::{Bounds, Solids};
use rescuesim_world::standard::{BUILDINGS, indoor_column_name, indoor_ends_name};
use rescuesim_world::{Column, Layer, TILE_SIDE, World};

/// A cloud can pass a walker within a few seconds, so the mean over a longer time hides its peak.
const LONGEST_PART_S: f64 = 1.0;
const MAX_SCALES: usize = 7;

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
    /// `None` if the map has no buildings.
    indoors: Option<Indoors<'a>>,
    cycle_s: f32,
}

struct Indoors<'a> {
    solids: &'a Solids,
    /// By row of `buildings`, mg/m3.
    levels: Vec<f32>,
    /// The means that the air gave, and its levels at the start and the end of the cycle.
    swings: Option<(&'a [f32], &'a [Vec2])>,
    /// Whether the layers count indoors too, because the air does not say what is there.
    is_open: bool,
    /// Round the buildings that hold any.
    reach: Option<Bounds>,
}

/// The level in a building at some share of the cycle, from its mean and its first and last levels.
pub(crate) fn indoors_at(time: f32, mean: f32, Vec2 { x: first, y: last }: Vec2) -> f32 {
    match (last - mean) / (last - first) {
        jump @ 0.0..=1.0 if time < jump => first,
        0.0..=1.0 => last,
        _ => mean,
    }
}

impl Indoors<'_> {
    fn find_reach(&mut self) {
        let filled = self.solids.all.iter().zip(&self.levels).filter(|(_, level)| **level > 0.0);
        let mut corners = filled.flat_map(|(solid, _)| &solid.shape.rings[0]).copied().peekable();
        self.reach = corners.peek().is_some().then(|| Bounds::around(corners));
    }

    /// How far a building is above its mean, at some share of the cycle.
    fn swing(&self, row: usize, time: f32) -> f32 {
        self.swings
            .map_or(0.0, |(means, ends)| indoors_at(time, means[row], ends[row]) - means[row])
    }

    /// At a point where the layers hold `outdoors`.
    fn level(&self, nose: DVec3, time: f32, outdoors: f32) -> f32 {
        // Most people are far from all gas, and are spared the search for their building.
        let let_in = if self.is_open { outdoors } else { 0.0 };
        if let_in == outdoors && !self.reach.is_some_and(|reach| reach.contains(nose.truncate())) {
            return outdoors;
        }
        let row = self.solids.building_at(nose);
        row.map_or(outdoors, |row| {
            let_in + self.levels.get(row).unwrap_or(&0.0) + self.swing(row, time)
        })
    }
}

impl<'a> Inhaled<'a> {
    /// `None` if there is none of it. Its own layer counts only if it has no [`part_layers`].
    pub fn of(
        world: &'a World,
        breathers: &'a Breathers,
        substance: &str,
        cycle_s: f64,
    ) -> Option<Self> {
        let patches = |names: Vec<String>| {
            world.layer(&names[0])?;
            Some(names.iter().map_while(|name| world.layer(name)).filter_map(Patch::of).collect())
        };
        let mut parts: Vec<Vec<_>> = part_layers(substance, cycle_s).map_while(patches).collect();
        if parts.is_empty() {
            parts.push(patches(vec![substance.into()]).unwrap_or_default());
        }
        let steady: Vec<_> = patches(steady_layers(substance)).unwrap_or_default();
        parts.iter_mut().for_each(|part| part.extend(&steady));
        let levels = world.column(Column::new(BUILDINGS, &indoor_column_name(substance), ""));
        let ends = world.column(Column::new(BUILDINGS, &indoor_ends_name(substance), ""));
        let mut indoors = breathers.solids.as_ref().map(|solids| Indoors {
            solids,
            levels: levels.unwrap_or_default().into(),
            swings: levels.zip(ends),
            is_open: levels.is_none(),
            reach: None,
        });
        indoors.iter_mut().for_each(Indoors::find_reach);
        let is_indoors = indoors.as_ref().is_some_and(|indoors| indoors.reach.is_some());
        let is_outdoors = parts.iter().any(|part| !part.is_empty());
        (is_indoors || is_outdoors).then_some(Self { parts, indoors, cycle_s: cycle_s as f32 })
    }

    /// Adds mg/m3 that the air does not know of to some rows of `buildings`.
    pub fn add_indoors(&mut self, levels: impl Iterator<Item = (usize, f32)>) {
        if let Some(indoors) = &mut self.indoors {
            indoors.levels.resize(indoors.solids.all.len(), 0.0);
            levels.for_each(|(row, level)| indoors.levels[row] += level);
            indoors.find_reach();
        }
    }

    /// The mean along a body's track of `effect`, which takes mg/m3 and counts as 0 in clean air.
    pub fn mean(&self, body: &Exposed, effect: impl Fn(f64) -> f64) -> f64 {
        let samples = body.parts.max(self.parts.len());
        let effect_at = |(point, part): (Vec2, usize)| {
            let nose = body.nose(point);
            let near =
                self.parts[part].iter().filter(|patch| patch.reach.contains(nose.truncate()));
            let outdoors: f32 = near.map(|patch| patch.layer.sample(nose)).sum();
            let time = (part as f32 + 0.5) / self.parts.len() as f32;
            let level = self.indoors.as_ref().map_or(outdoors, |it| it.level(nose, time, outdoors));
            if level > 0.0 { effect(level.into()) } else { 0.0 }
        };
        let (mut sum, mut last, mut value) = (0.0, None, 0.0);
        for sample in 0..samples {
            let Some(point) = body.point_in(sample, samples, self.cycle_s) else { break };
            // Many lie still all through a long cycle.
            let here = (point, (2 * sample + 1) * self.parts.len() / (2 * samples));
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
    use crate::{Output, exposed};
    use glam::vec2;
    use rescuesim_geometry::Map;
    use rescuesim_proto::{LayerSpec, Schema};
    use rescuesim_world::{Id, TileKey, standard::*};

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

        let breathers = Breathers::new(&Map::default());
        let gas = Inhaled::of(&world, &breathers, "gas", 6.0).unwrap();
        let doses = exposed(&world).unwrap().map(|body| gas.mean(&body, |level| level * level));
        let walked = (4.0 + 36.0 + 36.0) / 4.0;
        assert_eq!(doses.collect::<Vec<_>>(), [walked, 4.0 / 4.0, walked]);
    }
}
