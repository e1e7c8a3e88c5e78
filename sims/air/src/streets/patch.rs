//! One tile that holds gas: what carries the gas there now, and what a step leaves behind.

use super::cells::*;
use super::flows::{Flow, bearings_of};
use super::layout::{HEIRS_A_SIDE, Layout, in_window};
use super::town::Town;
use crate::Transport;
use crate::draw::largest;
use glam::{DVec2, IVec2, ivec2};
use libm::pow;
use rescuesim_sim_sdk::world::{TILE_SIDE, Tile};
use serde::{Deserialize, Serialize};
use std::{array, mem, sync::Arc};

/// The eddies that cells of 1 m leave out are this wide, m. They grow with the cells to the power
/// 4/3 (Richardson 1926). Our own choice.
const EDDY_M: f64 = 0.35;
/// A step may carry off this many times what the wind alone would, because of its slopes.
const SLOPE_ALLOWANCE: f32 = 1.6;

/// The weather of one moment, as one nest needs it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Breeze {
    pub wind: DVec2,
    /// Never below a calm's, m/s.
    speed: f64,
    pub friction: f64,
    /// What the substance's own spread multiplies diffusion by.
    spread: f64,
    /// Sideways, m2/s.
    diffusivity: f64,
    /// For each level: its share of the wind, that over the share at the start of the run, and the
    /// diffusivity at its top.
    levels: Vec<[f64; 3]>,
}

impl Breeze {
    pub fn new(time_s: f64, cell_m: f64, levels: usize, air: Transport) -> Self {
        let (sky, first) = (air.atmosphere.sky(time_s), air.atmosphere.sky(0.0));
        let level = |level: usize| {
            let share = sky.wind_share(middle_m(level));
            [share, share / first.wind_share(middle_m(level)), sky.diffusivity(TOPS_M[level])]
        };
        Self {
            wind: air.atmosphere.wind.velocity(time_s),
            speed: sky.speed,
            friction: sky.friction(),
            spread: air.matter.spread * air.matter.spread,
            diffusivity: sky.gusts() * EDDY_M * pow(cell_m, 4.0 / 3.0),
            levels: (0..levels).map(level).collect(),
        }
    }

    /// At a level and far from buildings, but never below a calm's, m/s.
    pub fn speed_at(&self, level: usize) -> f64 {
        self.speed * self.levels[level][0]
    }
}

/// What passes the faces of one level, all 0 where they are shut.
#[derive(Clone)]
pub struct Faces {
    /// Along x and along y, cells/s.
    pub winds: [Plane; 2],
    /// The share of a difference that diffuses through in a second.
    pub mixing: [Plane; 2],
    /// Through the top of each cell, m/s.
    pub upward_mixing: Plane,
}

pub struct Patch {
    pub layout: Arc<Layout>,
    pub faces: Vec<Faces>,
    /// From 0 to 1: how quickly each column passes its gas to the coarser nest.
    pub sponge: Option<Box<Plane>>,
    /// For the lowest levels, the flow of heavy gas under its own weight, cells/s.
    pub slump: Vec<[Plane; 2]>,
    /// The result of a step, mg/m3.
    pub next: Vec<Tile>,
    /// Its largest value in each column, and the largest weight of gas on the ground, m2/s2.
    pub peaks: Plane,
    pub load: f32,
    /// Over time, mg s/m3.
    pub sums: Vec<Tile>,
    /// What has left for the coarser nest, mg/m3. The rim has what blew out.
    pub shed: Vec<Plane>,
    /// Whether gas has been put in since the sums were last read.
    pub is_fed: bool,
}

/// Mass on its way into a column, by level.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lot {
    pub cell: IVec2,
    pub masses_mg: [f64; TOPS_M.len()],
}

impl Patch {
    pub fn new(layout: Arc<Layout>) -> Self {
        let tiles = vec![Tile::default(); layout.levels];
        Self {
            faces: Vec::new(),
            sponge: None,
            slump: Vec::new(),
            next: tiles.clone(),
            peaks: [0.0; CELLS],
            load: 0.0,
            sums: tiles,
            shed: vec![[0.0; CELLS]; layout.levels],
            is_fed: false,
            layout,
        }
    }

    pub fn blow<'a>(&mut self, breeze: &Breeze, flow_of: impl Fn(i32) -> &'a Flow) {
        let (layout, speed) = (&self.layout, breeze.wind.length());
        let parts = bearings_of(breeze.wind).into_iter();
        let flows: Vec<_> = parts.map(|(bearing, part)| (flow_of(bearing), part)).collect();
        let faces = |level: usize| {
            let [_, change, upward] = breeze.levels[level];
            let (mut winds, mut stirring) = ([[0.0; CELLS]; 2], [0.0; CELLS]);
            for (flow, part) in &flows {
                let through = flow.winds[level].as_flattened();
                add(winds.as_flattened_mut(), through, part * change / layout.cell_m);
                let gusty = if speed > 0.0 { part / speed } else { 1.0 } * breeze.speed;
                add(&mut stirring, &flow.stirring[level], gusty * change);
            }
            let is_open = |lowest: u8| f32::from(usize::from(lowest) <= level);
            let per_cell = (breeze.spread / (layout.cell_m * layout.cell_m)) as f32;
            let mixing = array::from_fn(|axis| {
                array::from_fn(|face| {
                    let stirred =
                        (stirring[face] + stirring[face.saturating_sub(STRIDES[axis])]) / 2.0;
                    (breeze.diffusivity as f32 + stirred)
                        * per_cell
                        * is_open(layout.walls[axis][in_window(face)])
                })
            });
            let has_above = level + 1 < layout.levels;
            let per_m = if has_above {
                breeze.spread / (middle_m(level + 1) - middle_m(level))
            } else {
                0.0
            };
            let upward_mixing = array::from_fn(|cell| {
                (upward as f32 + stirring[cell])
                    * per_m as f32
                    * is_open(layout.floors[in_window(cell)])
            });
            Faces { winds, mixing, upward_mixing }
        };
        self.faces = (0..layout.levels).map(faces).collect();
    }

    pub fn peak(&self) -> f32 {
        largest(&self.peaks)
    }

    /// All that it keeps for the faces across one axis.
    pub fn across(&mut self, axis: usize) -> impl Iterator<Item = &mut Plane> {
        let faces = self
            .faces
            .iter_mut()
            .flat_map(move |Faces { winds, mixing, .. }| [&mut winds[axis], &mut mixing[axis]]);
        faces.chain(self.slump.iter_mut().map(move |slump| &mut slump[axis]))
    }

    /// The most that a cell of this level loses sideways in a second, as a share of what it holds.
    pub fn fastest_loss(&self, level: usize) -> f32 {
        let Faces { winds, mixing, .. } = &self.faces[level];
        let loss = |cell: usize| {
            let along = |axis: usize| {
                let far = cell + STRIDES[axis];
                let outwards = (-winds[axis][cell]).max(0.0) + winds[axis][far].max(0.0);
                SLOPE_ALLOWANCE * outwards + mixing[axis][cell] + mixing[axis][far]
            };
            along(0) + along(1)
        };
        let rows =
            (0..TILE_SIDE).flat_map(|row| (0..TILE_SIDE).map(move |column| index(column, row)));
        rows.map(loss).fold(0.0, f32::max)
    }

    /// Empties `shed`, into the cells of the coarser nest.
    pub fn take_shed(&mut self, town: &Town, lots: &mut Vec<Lot>) {
        let (layout, heirs) = (&self.layout, self.layout.heirs(town));
        let mut masses_mg = [[0.0; TOPS_M.len()]; HEIRS_A_SIDE * HEIRS_A_SIDE];
        for (level, shed) in self.shed.iter_mut().enumerate() {
            let volume = layout.cell_m * layout.cell_m * thickness_m(level);
            let rows = shed.as_chunks_mut::<WIDTH>().0.iter_mut().zip(heirs.as_chunks::<WIDTH>().0);
            for (values, heirs) in rows.filter(|(values, _)| largest(*values) > 0.0) {
                for (heir, value) in heirs.iter().zip(values) {
                    let (column, level) = heir.at(level);
                    masses_mg[column][level] += f64::from(mem::take(value)) * volume;
                }
            }
        }
        let columns = masses_mg.into_iter().enumerate();
        for (column, masses_mg) in columns.filter(|(_, masses)| masses.iter().any(|&mg| mg > 0.0)) {
            let place = ivec2((column % HEIRS_A_SIDE) as i32, (column / HEIRS_A_SIDE) as i32);
            lots.push(Lot { cell: layout.first_heir() + place, masses_mg });
        }
    }
}

fn add(sums: &mut [f32], values: &[f32], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor as f32);
}
