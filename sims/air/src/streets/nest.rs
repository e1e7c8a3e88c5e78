//! The gas on the cells of one width.

use super::Setting;
use super::anchors::Anchors;
use super::cells::*;
use super::flows::{Flows, bearings_of};
use super::gravity::{HEAVY_LEVELS, Weight};
use super::lull::Lull;
use super::patch::{Breeze, Lot, Patch};
use super::pour::Pour;
use super::stencil::{Pace, Stride};
use crate::draw::largest;
use rayon::prelude::*;
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, mem, ops::Range};

/// The sponge takes a cell's gas while the wind crosses this many cells.
const SOAKING_CELLS: f64 = 2.0;
const PATCHES_A_JOB: usize = 12;

/// All that a checkpoint needs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Contents {
    /// By level, mg/m3.
    pub gas: BTreeMap<Key, Vec<Tile>>,
    pub anchors: Anchors,
    pub lull: Lull,
    /// The highest level ever, and the largest weight of gas in the last step.
    pub record: f32,
    load: f32,
    /// Filled only for a checkpoint.
    slumps: Vec<Vec<f32>>,
}

pub struct Nest {
    /// In [`CELLS_M`].
    pub index: usize,
    pub contents: Contents,
    /// One for each tile of gas.
    pub patches: BTreeMap<Key, Patch>,
    /// What the patches are set to, unless they have changed since.
    pub breeze: Option<Breeze>,
    /// [`Patch::fastest_loss`] among the heavy levels, and among all.
    fastest_loss: [f32; 2],
    pub needs_sponges: bool,
}

impl Nest {
    pub fn new(index: usize) -> Self {
        let (contents, patches) = Default::default();
        Self { index, contents, patches, breeze: None, fastest_loss: [0.0; 2], needs_sponges: true }
    }

    pub fn saved(&self) -> Contents {
        let flat = |patch: &Patch| patch.slump.as_flattened().as_flattened().to_vec();
        Contents { slumps: self.patches.values().map(flat).collect(), ..self.contents.clone() }
    }

    pub fn restore(&mut self, mut contents: Contents, setting: Setting, flows: &mut Flows) {
        for (&key, slump) in contents.gas.keys().zip(mem::take(&mut contents.slumps)) {
            self.open(key, setting, flows).slump = slump.as_chunks().0.as_chunks().0.to_vec();
        }
        self.contents = contents;
    }

    fn open(&mut self, key: Key, setting: Setting, flows: &mut Flows) -> &mut Patch {
        self.patches.entry(key).or_insert_with(|| {
            let patch = Patch::new(flows.layout(self.index, key, setting.town, setting.air));
            self.contents.gas.insert(key, patch.next.clone());
            (self.breeze, self.needs_sponges) = (None, true);
            patch
        })
    }

    /// What falls into a solid cell goes to the first open one above it.
    pub fn receive(&mut self, lots: &[Lot], share: f64, setting: Setting, flows: &mut Flows) {
        let area_m2 = CELLS_M[self.index] * CELLS_M[self.index];
        for lot in lots {
            let (key, index) = Key::of(lot.cell);
            let patch = self.open(key, setting, flows);
            let (floor, mut added) = (patch.layout.floor(index), [0.0; TOPS_M.len()]);
            for (level, mass_mg) in lot.masses_mg.into_iter().enumerate() {
                let level = level.max(floor);
                added[level] += (share * mass_mg / (area_m2 * thickness_m(level))) as f32;
            }
            (patch.is_fed, patch.peaks[index]) = (true, patch.peaks[index] + largest(&added));
            for (tile, added) in self.contents.gas.get_mut(&key).into_iter().flatten().zip(added) {
                *value_mut(tile, index) += added;
            }
        }
    }

    /// `gravity` is the reduced gravity of each mg/m3. What is poured by `pour_until_s` counts as
    /// having come within the time. Returns what has decayed, mg.
    pub fn advance(
        &mut self,
        times_s: Range<f64>,
        (pours, pour_until_s): (&mut [Pour], f64),
        gravity: f64,
        setting: Setting,
        flows: &mut Flows,
    ) -> f64 {
        for pour in pours.iter().filter(|pour| pour.due_kg(pour_until_s) > 0.0) {
            pour.cells.keys().for_each(|&key| self.open(key, setting, flows).is_fed = true);
        }
        if self.patches.is_empty() {
            return 0.0;
        }
        let (cell_m, levels) = (CELLS_M[self.index], setting.town.levels(self.index));
        let breeze = Breeze::new(times_s.start.midpoint(times_s.end), cell_m, levels, setting.air);
        // The coarsest nest has none to pass its gas to.
        let per_m = if self.index == 0 { 0.0 } else { 1.0 / (SOAKING_CELLS * cell_m) };
        let soaking: Vec<f32> =
            (0..levels).map(|at| (breeze.speed_at(at) * per_m) as f32).collect();
        let (mut time_s, mut decayed_mg) = (times_s.start, 0.0);
        while time_s < times_s.end {
            self.set_patches(&breeze, gravity > 0.0, setting, flows);
            let load = self.contents.load;
            let weight =
                (gravity > 0.0).then(|| Weight::new(gravity, load, cell_m, breeze.friction));
            let heavy_loss =
                self.fastest_loss[0] + weight.as_ref().map_or(0.0, Weight::fastest_loss);
            let left_s = times_s.end - time_s;
            let steps = (left_s * f64::from(self.fastest_loss[1].max(heavy_loss))).ceil().max(1.0);
            let step_s = left_s / steps;
            time_s = if steps == 1.0 { times_s.end } else { time_s + step_s };
            self.pour(pours, if steps == 1.0 { pour_until_s } else { time_s });
            self.step(&Pace { step_s: step_s as f32, soaking: &soaking, weight }, setting);
            decayed_mg += self.decay(setting.air.matter.left_after(step_s) as f32);
            for key in self.wanted(setting) {
                self.open(key, setting, flows);
            }
        }
        decayed_mg
    }

    fn set_patches(
        &mut self,
        breeze: &Breeze,
        is_heavy: bool,
        setting: Setting,
        flows: &mut Flows,
    ) {
        if mem::take(&mut self.needs_sponges) && self.index > 0 {
            for (&key, patch) in &mut self.patches {
                patch.sponge = self.contents.anchors.sponge(key, setting.allowance);
            }
        }
        for patch in self.patches.values_mut() {
            patch.slump.resize(if is_heavy { HEAVY_LEVELS } else { 0 }, [[0.0; CELLS]; 2]);
        }
        if self.breeze.as_ref() == Some(breeze) {
            return;
        }
        let keys: Vec<Key> = self.patches.keys().copied().collect();
        for (bearing, _) in bearings_of(breeze.wind) {
            flows.prepare(self.index, &keys, bearing, setting.town, setting.air);
        }
        for (&key, patch) in &mut self.patches {
            patch.blow(breeze, |bearing| flows.flow(self.index, key, bearing));
        }
        keys.into_iter().for_each(|key| self.stitch(key));
        let among = |levels: Range<usize>| {
            let each = self
                .patches
                .values()
                .flat_map(|patch| levels.clone().map(|at| patch.fastest_loss(at)));
            each.fold(0.0, f32::max)
        };
        let heavy = among(0..HEAVY_LEVELS);
        self.fastest_loss =
            [heavy, among(HEAVY_LEVELS..setting.town.levels(self.index)).max(heavy)];
        self.breeze = Some(breeze.clone());
    }

    /// Gives a tile's west and south faces to its neighbours there, so that both pass the same gas.
    fn stitch(&mut self, key: Key) {
        for axis in 0..2 {
            let Some(own) = self.patches.get_mut(&key) else { return };
            let faces: Vec<f32> =
                own.across(axis).flat_map(|plane| edge(2 * axis).map(|face| plane[face])).collect();
            let Some(other) = self.patches.get_mut(&key.beside(SIDES[2 * axis])) else { continue };
            for (plane, values) in other.across(axis).zip(faces.chunks(TILE_SIDE)) {
                for (cell, &value) in edge(2 * axis + 1).zip(values) {
                    plane[cell + STRIDES[axis]] = value;
                }
            }
        }
    }

    fn pour(&mut self, pours: &mut [Pour], until_s: f64) {
        for pour in pours {
            let mass_kg = pour.take_kg(until_s) as f32;
            for (key, cells) in pour.cells.iter().filter(|_| mass_kg > 0.0) {
                let Some(tiles) = self.contents.gas.get_mut(key) else { continue };
                for &(level, index, per_kg) in cells {
                    *value_mut(&mut tiles[level], index) += mass_kg * per_kg;
                }
            }
        }
    }

    fn step(&mut self, pace: &Pace, setting: Setting) {
        let gas = &self.contents.gas;
        let mut patches: Vec<_> = self.patches.iter_mut().collect();
        patches.par_chunks_mut(PATCHES_A_JOB).for_each(|patches| {
            let scratch = &mut vec![[[0.0; CELLS]; 2]; pace.soaking.len()];
            for (key, patch) in patches {
                let sides = SIDES.map(|side| gas.get(&key.beside(side)).map(Vec::as_slice));
                let around = Around { own: &gas[*key], sides };
                setting.simd.run(Stride { patch, around, pace, scratch });
            }
        });
        self.contents.load = 0.0;
        for (tiles, patch) in self.contents.gas.values_mut().zip(self.patches.values_mut()) {
            mem::swap(tiles, &mut patch.next);
            self.contents.record = self.contents.record.max(patch.peak());
            self.contents.load = self.contents.load.max(patch.load);
        }
    }

    fn decay(&mut self, left: f32) -> f64 {
        if left == 1.0 {
            return 0.0;
        }
        let before_mg = self.mass_mg(|_| 1.0);
        let values =
            self.contents.gas.values_mut().flatten().flat_map(|tile| tile.as_flattened_mut());
        values.for_each(|value| *value *= left);
        before_mg * (1.0 - f64::from(left))
    }
}
