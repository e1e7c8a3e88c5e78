//! The buildings as rooms of air: their sizes, how leaky they are, and where they lie on a layer.

use crate::Transport;
use crate::draw::{Grid, rounded_to};
use glam::{DVec2, DVec3, ivec2};
use rescuesim_sim_sdk::geometry::{AreaKind, Bounds, Solids};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;
use rescuesim_sim_sdk::world::{Layer, TILE_SIDE, TileKey, Tiles};
use rescuesim_sim_sdk::{Emission, Setup};
use std::collections::{BTreeMap, BTreeSet};
use std::{array, f64::consts::PI, sync::OnceLock};

/// The air that seeps in is that at so many points, this far outside the walls.
const INTAKES: usize = 12;
const INTAKE_GAP_M: f64 = 1.0;
/// Indoor levels keep changing for an hour, so a layer has them to 3 % only.
const PAINTED_BITS: u32 = 5;

pub struct House {
    row: usize,
    pub volume: f64,
    /// While it is whole.
    pub changes_per_hour: f64,
    /// How it lets its air out.
    outlet: Emission,
    intakes: OnceLock<Vec<DVec2>>,
}

impl House {
    /// An emission from all round it, at the times of another.
    pub fn outflow(&self, mass_kg: f64, times: &Emission) -> Emission {
        let Emission { start_s, duration_s, .. } = *times;
        Emission { mass_kg: mass_kg as f32, start_s, duration_s, ..self.outlet }
    }

    /// The mean round its walls, at street level.
    pub fn air_round(&self, outdoors: &Layer, air: Transport) -> f64 {
        let intakes = self
            .intakes
            .get_or_init(|| solids(air).map_or(Vec::new(), |all| self.find_intakes(all)));
        let levels = intakes.iter().map(|point| outdoors.sample(point.extend(HEAD_HEIGHT_M)));
        f64::from(levels.sum::<f32>()) / intakes.len().max(1) as f64
    }

    /// Evenly along its walls, but where they meet others. A building that is walled in all round
    /// breathes through its roof.
    fn find_intakes(&self, solids: &Solids) -> Vec<DVec2> {
        let shape = &solids.all[self.row].shape;
        let gap_m = shape.edges().map(|edge| edge.length()).sum::<f64>() / INTAKES as f64;
        let (mut intakes, mut next_m) = (Vec::new(), gap_m / 2.0);
        for edge in shape.edges() {
            let along = (edge.to - edge.from).normalize_or_zero();
            while next_m < edge.length() {
                let sides = [1.0, -1.0].map(|side| side * INTAKE_GAP_M * along.perp());
                let sides = sides.into_iter().map(|aside| edge.from + next_m * along + aside);
                intakes
                    .extend(sides.filter(|point| solids.at(point.extend(HEAD_HEIGHT_M)).is_none()));
                next_m += gap_m;
            }
            next_m -= edge.length();
        }
        if intakes.is_empty() { vec![shape.centroid()] } else { intakes }
    }
}

/// In the order of the rows of `buildings`.
pub struct Houses {
    pub all: Vec<House>,
}

impl Houses {
    pub fn new(setup: &Setup) -> Self {
        let buildings = &setup.settings.buildings;
        let own: BTreeMap<u32, f64> =
            buildings.iter().filter_map(|own| Some((own.id, own.changes_per_hour?))).collect();
        let areas = setup.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let houses = areas.enumerate().map(|(row, area)| House {
            row,
            volume: (area.shape.area_m2() * area.height).max(1.0),
            changes_per_hour: *own.get(&area.id.0).unwrap_or(&setup.settings.air.changes_per_hour),
            outlet: Emission {
                position: area.shape.centroid().extend(HEAD_HEIGHT_M).as_vec3(),
                radius_m: (area.shape.area_m2() / PI).sqrt() as f32,
                vented: 1.0,
                ..Emission::default()
            },
            intakes: OnceLock::new(),
        });
        Self { all: houses.collect() }
    }

    pub fn row_at(&self, point: DVec3, air: Transport) -> Option<usize> {
        solids(air)?.building_at(point)
    }

    /// Those that the lowest tiles of a layer may reach; some come twice.
    pub fn rows_under(&self, layer: &Layer, air: Transport) -> impl Iterator<Item = usize> {
        let keys = layer.tiles().keys().take_while(|key| key.z == 0);
        let near = keys.filter_map(move |&key| {
            Some(solids(air)?.indices_near(bounds(key, layer.spec.cell_m)))
        });
        near.flatten().filter(|&row| row < self.all.len())
    }
}

/// Which solid each cell of a flat layer lies in. It fills as tiles are met.
#[derive(Default)]
pub struct Footprints(BTreeMap<TileKey, Option<Box<[u32; TILE_SIDE * TILE_SIDE]>>>);

impl Footprints {
    const OUTDOORS: u32 = u32::MAX;

    /// Puts the indoor levels in the place of what the solids' cells hold.
    pub fn paint(&mut self, tiles: &mut Tiles, grid: &Grid, indoors: &[f32], solids: &Solids) {
        let mut keys: BTreeSet<TileKey> = tiles.keys().copied().collect();
        let filled =
            solids.all.iter().zip(indoors).filter(|(_, level)| f64::from(**level) >= grid.cut_off);
        for Bounds { min, max } in filled.map(|(solid, _)| solid.shape.bounds()) {
            let [from, to] =
                [min, max].map(|at| TileKey::of_cell((at / grid.cell_m).floor().as_ivec2(), 0).0);
            keys.extend(
                (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| TileKey { z: 0, y, x })),
            );
        }
        for key in keys {
            let found = self.0.entry(key).or_insert_with(|| Self::find(key, grid.cell_m, solids));
            let Some(inside) = found else { continue };
            let cells = tiles.entry(key).or_default().as_flattened_mut().iter_mut();
            for (cell, &solid) in
                cells.zip(inside.iter()).filter(|(_, solid)| **solid != Self::OUTDOORS)
            {
                *cell = indoors
                    .get(solid as usize)
                    .map_or(0.0, |&level| rounded_to(PAINTED_BITS, level));
            }
        }
    }

    fn find(
        key: TileKey,
        cell_m: f64,
        solids: &Solids,
    ) -> Option<Box<[u32; TILE_SIDE * TILE_SIDE]>> {
        let region = bounds(key, cell_m);
        solids.near(region).next()?;
        Some(Box::new(array::from_fn(|cell| {
            let place =
                ivec2((cell % TILE_SIDE) as i32, (cell / TILE_SIDE) as i32).as_dvec2() + 0.5;
            let solid = solids.at((region.min + place * cell_m).extend(HEAD_HEIGHT_M));
            solid.map_or(Self::OUTDOORS, |index| index as u32)
        })))
    }
}

fn bounds(key: TileKey, cell_m: f64) -> Bounds {
    let side_m = TILE_SIDE as f64 * cell_m;
    let min = ivec2(key.x, key.y).as_dvec2() * side_m;
    Bounds { min, max: min + side_m }
}

fn solids(air: Transport<'_>) -> Option<&Solids> {
    air.terrain.town.as_ref().map(|town| &town.solids)
}
