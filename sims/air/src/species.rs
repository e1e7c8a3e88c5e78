//! How each substance is published.

use crate::draw::{CELL_MEAN, Grid, LEAST_SIGMA, Ration, for_interpolation};
use crate::open::{Detail, Matter};
use crate::streets::{Allowance, CELLS_M};
use glam::DVec2;
use rescuesim_sim_sdk::geometry::Map;
use rescuesim_sim_sdk::proto::LayerSpec;
use rescuesim_sim_sdk::settings::{CARBON_MONOXIDE, SOOT, Settings};
use rescuesim_sim_sdk::world::Column;
use rescuesim_sim_sdk::world::standard::{
    BUILDINGS, HEAD_HEIGHT_M, SENSORS, indoor_column_name, indoor_parts_name,
};
use rescuesim_sim_sdk::{Glimpses, Result, Setup, part_layers, smoke_part_count, steady_layers};
use std::iter;

const UNIT: &str = "mg/m3";
/// The smoke of a flame takes away 8,700 m2/kg of light (Mulholland and Croarkin 2000).
const SOOT_EXTINCTION: f64 = 8700e-6;
/// Our own guesses, mg/m3: sight is down to 7 m at the first, and to 350 m at the second.
const SOOT_HARMFUL: f64 = 50.0;
const SOOT_SMELL: f64 = 1.0;
const SMOKE_HEIGHTS_M: [f64; 6] = [HEAD_HEIGHT_M, 8.0, 20.0, 50.0, 120.0, 300.0];
/// Each costs as much as the street's does. Floors that are nearer than a storey share one.
const MOST_NOSE_HEIGHTS: usize = 8;
const LEAST_STOREY_M: f64 = 1.0;
/// For a gas that does no harm, mg/m3.
const DEFAULT_CUT_OFF: f64 = 0.001;
/// Of the layers that doses come from, on any map: those among buildings, and two more for the
/// narrowest puffs.
const DOSE_CELLS_M: [f64; 7] =
    [CELLS_M[0], CELLS_M[1], CELLS_M[2], CELLS_M[3], CELLS_M[4], 0.125, 0.03125];
/// Smoke comes out of whole buildings, so it needs only the first of them.
const SMOKE_SCALES: usize = 4;
/// For all the parts of a cycle. Each puff takes about a tile, so this bounds the memory when
/// hundreds of leaks start within one long cycle.
const POISON_RATION: Ration =
    Ration { least_sigma: LEAST_SIGMA, shared_cell_m: 2.0, puffs: 20_000 };
/// Smoke's effects are nearly linear, so coarser cells will do.
const SMOKE_RATION: Ration = Ration { least_sigma: 1.0, shared_cell_m: 8.0, puffs: 300 };
/// Nearly three digits, so that agents can follow a gradient.
const LAYER_BITS: u32 = 9;
/// Within 0.8 %, which is less than the error of interpolation.
const PART_BITS: u32 = 7;
pub const INDOOR_BITS: u32 = 12;
const FINE_CELLS: Allowance =
    Allowance { finest: CELLS_M.len() - 1, cells: 24.0, anchors: 64, slice_s: 3.0 };
/// From 8 m, since a whole town may burn.
const ROUGH_CELLS: Allowance = Allowance { finest: 2, cells: 12.0, anchors: 6, slice_s: 10.0 };
const FINE_SPACING_SIGMAS: f64 = 1.0;
/// A row of puffs then ripples by 0.03 %.
const ROUGH_SPACING_SIGMAS: f64 = 1.5;

pub struct Species {
    /// Of the mean over the cycle.
    pub layer: LayerSpec,
    pub grid: Grid,
    /// Whether it has many wide sources, as smoke and pheromones have, and so gets coarser cells.
    pub is_rough: bool,
    /// The grids that doses come from, coarsest first. Without any they come from `grid`.
    pub scales: Vec<Grid>,
    /// For each part of the cycle, the name of its layer at each of the `scales`.
    pub parts: Vec<Vec<String>>,
    /// Likewise, for what is the same in all parts.
    pub steady: Vec<String>,
    pub glimpses: Glimpses,
    pub matter: Matter,
    indoor_column: String,
    parts_column: String,
}

impl Species {
    pub fn new(name: String, setup: &Setup) -> Result<Self> {
        let (settings, map) = (&setup.settings, setup.map.bounds());
        let (gas, leaks) = (settings.gas(&name), name != SOOT && settings.is_released(&name));
        let is_rough = !leaks && !settings.substances.iter().any(|own| own.name == name);
        let cell_m = settings.air.cell_m(map.size())? * if is_rough { 2.0 } else { 1.0 };
        let mut layer = LayerSpec { name, unit: UNIT.into(), cell_m, ..LayerSpec::default() };
        if let Some(gas) = &gas {
            let per_ppm = settings.weather.gas_density(gas.molar_mass);
            (layer.heights_m, layer.team) = (vec![HEAD_HEIGHT_M], gas.team);
            layer.harmful_above = gas.harmful_ppm.unwrap_or(0.0) * per_ppm;
            layer.smell_threshold =
                gas.smell_ppm.map_or(layer.harmful_above / 10.0, |ppm| ppm * per_ppm);
        } else {
            layer.heights_m = SMOKE_HEIGHTS_M.into();
            (layer.harmful_above, layer.smell_threshold) = (SOOT_HARMFUL, SOOT_SMELL);
            layer.extinction = SOOT_EXTINCTION;
        }
        let (poisons, matter) = (settings.is_poison(&layer.name), Matter::new(gas.as_ref()));
        let cut_off = cut_off(&layer, if is_rough { 1e-3 } else { 1e-4 });
        let heights_m = layer.heights_m.clone();
        let grid = Grid { cell_m, widening: CELL_MEAN, heights_m, bits: LAYER_BITS, cut_off, map };
        let is_smoke = [SOOT, CARBON_MONOXIDE].contains(&layer.name.as_str());
        let rough_parts = if is_smoke { smoke_part_count(settings) } else { 1 };
        let (scales, part_count) = match has_people(settings) {
            true if poisons => (dose_scales(&grid, &setup.map, DOSE_CELLS_M.len()), usize::MAX),
            true if is_rough => (dose_scales(&grid, &setup.map, SMOKE_SCALES), rough_parts),
            _ => (Vec::new(), 0),
        };
        let parts: Vec<_> = part_layers(&layer.name, settings.cycle.0).take(part_count).collect();
        let is_glimpsed = parts.len() > 1 && (poisons || layer.name == SOOT);
        let glimpses = if is_glimpsed {
            Glimpses::new(&layer.name, settings.cycle.0)
        } else {
            Glimpses::default()
        };
        let steady = steady_layers(&layer.name);
        let (indoor_column, parts_column) =
            (indoor_column_name(&layer.name), indoor_parts_name(&layer.name));
        Ok(Self {
            layer,
            grid,
            is_rough,
            scales,
            parts,
            steady,
            glimpses,
            matter,
            indoor_column,
            parts_column,
        })
    }

    pub fn readings(&self) -> Column<'_, f32> {
        Column::new(SENSORS, &self.layer.name, UNIT)
    }

    pub fn indoors(&self) -> Column<'_, f32> {
        Column::new(BUILDINGS, &self.indoor_column, UNIT)
    }

    /// Only where doses come from several parts of a cycle.
    pub fn indoor_parts(&self) -> Option<Column<'_, f32>> {
        (self.parts.len() > 1).then(|| Column::new(BUILDINGS, &self.parts_column, UNIT))
    }

    pub fn allowance(&self) -> Allowance {
        if self.is_rough { ROUGH_CELLS } else { FINE_CELLS }
    }

    /// For drawing on one of its grids.
    pub fn detail(&self, grid: &Grid) -> Detail {
        let spacing_sigmas = if self.is_rough { ROUGH_SPACING_SIGMAS } else { FINE_SPACING_SIGMAS };
        Detail { spacing_sigmas, blur_m: grid.blur_m() }
    }

    /// The steady layers, then those of each part.
    pub fn dose_layers(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.steady].into_iter().chain(&self.parts)
    }

    /// A cycle that no doses come from is one part.
    pub fn part_count(&self) -> usize {
        self.parts.len().max(1)
    }

    /// For each of the [`Self::dose_layers`].
    pub fn rations(&self) -> impl Iterator<Item = Ration> {
        let poison = |puffs| Ration { puffs, ..POISON_RATION };
        let [steady, part] = match self.is_rough {
            true => [SMOKE_RATION; 2],
            false => [usize::MAX, POISON_RATION.puffs / self.part_count()].map(poison),
        };
        iter::once(steady).chain(iter::repeat(part))
    }

    pub fn layer_specs(&self) -> impl Iterator<Item = LayerSpec> {
        // Agents perceive the whole cycle only, so these are neither smelt nor seen.
        let parts = self.dose_layers().flat_map(|names| names.iter().zip(&self.scales));
        let parts = parts.map(|(name, grid)| (name, grid.cell_m, &grid.heights_m[..]));
        let glimpses = self.glimpses.layers.iter();
        let glimpses = glimpses.map(|name| (name, self.grid.cell_m, &self.grid.heights_m[..1]));
        let parts = parts.chain(glimpses).map(|(name, cell_m, heights_m)| LayerSpec {
            name: name.clone(),
            unit: UNIT.into(),
            cell_m,
            heights_m: heights_m.into(),
            ..LayerSpec::default()
        });
        [self.layer.clone()].into_iter().chain(parts)
    }
}

fn dose_scales(grid: &Grid, map: &Map, count: usize) -> Vec<Grid> {
    let breathed = Grid { heights_m: nose_heights_m(map), bits: PART_BITS, ..grid.clone() };
    DOSE_CELLS_M[..count].iter().map(|&cell_m| for_interpolation(&breathed, cell_m)).collect()
}

/// In the street and on the floors above it. Doses on floors that are left out are interpolated.
fn nose_heights_m(map: &Map) -> Vec<f64> {
    let flat = map.areas.iter().filter(|area| area.slope == DVec2::ZERO);
    let mut floors_m: Vec<_> = flat.map(|area| area.floor_z.max(0.0)).chain([0.0]).collect();
    floors_m.sort_by(f64::total_cmp);
    floors_m.dedup_by(|higher, lower| *higher - *lower < LEAST_STOREY_M);
    // The lower floors keep theirs, as a cloud changes most near the ground.
    let (last, top) = (floors_m.len() - 1, MOST_NOSE_HEIGHTS - 1);
    let chosen = (0..=last.min(top)).map(|n| n + last.saturating_sub(top) * n.pow(3) / top.pow(3));
    chosen.map(|floor| floors_m[floor] + HEAD_HEIGHT_M).collect()
}

/// Far below harm, and below what agents smell.
fn cut_off(layer: &LayerSpec, share_of_harmful: f64) -> f64 {
    let positive = |level: f64| Some(level).filter(|&level| level > 0.0);
    let harmless = positive(layer.harmful_above * share_of_harmful).unwrap_or(DEFAULT_CUT_OFF);
    positive(layer.smell_threshold / 10.0).map_or(harmless, |unsmelt| unsmelt.min(harmless))
}

fn has_people(settings: &Settings) -> bool {
    !settings.groups.is_empty() || !settings.agents.is_empty() || settings.map.league.is_some()
}
