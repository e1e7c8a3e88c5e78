//! What a person breathes of one substance, along their track.

use crate::indoors::IndoorLevels;
use crate::{Breathers, Exposed, SLACK_S};
use glam::{DVec3, Vec2, ivec2};
use rescuesim_geometry::{Bounds, Solids};
use rescuesim_settings::Settings;
use rescuesim_world::{Layer, TILE_SIDE, World};
use std::collections::BTreeMap;

/// A cloud can pass a walker within a few seconds, so the mean over a longer time hides its peak.
const LONGEST_PART_S: f64 = 1.0;
const MAX_SCALES: usize = 7;

/// The layers that may add up to what stays the same all through a cycle, coarsest first.
pub fn steady_layers(substance: &str) -> Vec<String> {
    at_every_scale(format!("{substance}.steady"))
}

/// For each of some equal parts of a cycle, the layers that may add up to the rest.
pub fn part_layers(substance: &str, cycle_s: f64) -> impl Iterator<Item = Vec<String>> {
    (1..=part_count(cycle_s)).map(move |part| at_every_scale(format!("{substance}.part{part}")))
}

/// How many equal parts of a cycle doses follow.
pub fn part_count(cycle_s: f64) -> usize {
    ((cycle_s - SLACK_S) / LONGEST_PART_S).ceil().max(1.0) as usize
}

/// Likewise, for smoke and heat.
pub fn smoke_part_count(settings: &Settings) -> usize {
    if settings.air.even_smoke { 1 } else { part_count(settings.cycle.0) }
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
}

struct Indoors<'a> {
    solids: &'a Solids,
    levels: IndoorLevels<'a>,
    /// What the air does not know of: by row of `buildings`, mg/m3 in each of its parts.
    added: BTreeMap<usize, Vec<f32>>,
    /// Round the buildings that hold any.
    reach: Option<Bounds>,
}

impl Indoors<'_> {
    fn find_reach(&mut self) {
        let filled =
            self.solids.all.iter().enumerate().filter(|(row, _)| {
                self.levels.at(*row, None) > 0.0 || self.added.contains_key(row)
            });
        let mut corners = filled.flat_map(|(_, solid)| &solid.shape.rings[0]).copied().peekable();
        self.reach = corners.peek().is_some().then(|| Bounds::around(corners));
    }

    /// At a point where the layers hold `outdoors`, which counts indoors too unless the air says
    /// what is there.
    fn level(&self, nose: DVec3, part: usize, outdoors: f32) -> f32 {
        // Most people are far from all gas, and are spared the search for their building.
        let let_in = if self.levels.means.is_empty() { outdoors } else { 0.0 };
        if let_in == outdoors && !self.reach.is_some_and(|reach| reach.contains(nose.truncate())) {
            return outdoors;
        }
        self.solids.building_at(nose).map_or(outdoors, |row| {
            let added = self.added.get(&row).map(|parts| &parts[part]);
            let_in + self.levels.at(row, Some(part)) + added.unwrap_or(&0.0)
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
        let levels = IndoorLevels::of(world, substance);
        let inside = |solids| Indoors { solids, levels, added: BTreeMap::new(), reach: None };
        let mut indoors = breathers.solids.as_ref().map(inside);
        indoors.iter_mut().for_each(Indoors::find_reach);
        let is_indoors = indoors.as_ref().is_some_and(|indoors| indoors.reach.is_some());
        let is_outdoors = parts.iter().any(|part| !part.is_empty());
        (is_indoors || is_outdoors).then_some(Self { parts, indoors })
    }

    /// Adds mg/m3 that the air does not know of to some rows of `buildings`, in equal parts of the cycle.
    pub fn add_indoors(&mut self, levels: impl Iterator<Item = (usize, Vec<f32>)>) {
        if let Some(indoors) = &mut self.indoors {
            indoors
                .added
                .extend(levels.map(|(row, parts)| (row, regrouped(&parts, self.parts.len()))));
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
            let level = self.indoors.as_ref().map_or(outdoors, |it| it.level(nose, part, outdoors));
            if level > 0.0 { effect(level.into()) } else { 0.0 }
        };
        let (mut sum, mut last, mut value) = (0.0, None, 0.0);
        for sample in 0..samples {
            let Some(point) = body.point_in(sample, samples) else { break };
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

/// The means in another number of equal parts.
fn regrouped(levels: &[f32], count: usize) -> Vec<f32> {
    let mean = |part: usize| {
        let within =
            &levels[part * levels.len() / count..((part + 1) * levels.len()).div_ceil(count)];
        within.iter().sum::<f32>() / within.len() as f32
    };
    (0..count).map(mean).collect()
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
