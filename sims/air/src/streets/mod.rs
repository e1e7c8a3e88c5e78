//! Carries a substance among buildings, on nests of cells that widen with the distance from its
//! sources. Gas only ever passes to a coarser nest, and the nests add up to the whole.

mod anchors;
mod balance;
mod cells;
mod extent;
mod flows;
mod gravity;
mod layout;
mod lull;
mod nest;
mod patch;
mod pour;
mod reading;
mod stencil;
mod town;
mod wakes;

pub use anchors::Allowance;
pub use cells::CELLS_M;
pub use flows::Flows;
pub use reading::Tap;
pub use town::Town;

use crate::Transport;
use crate::budget::Budget;
use crate::draw::MG_PER_KG;
use crate::open::Arrival;
use glam::{DVec2, IVec2};
use lull::{Drive, Outflow};
use nest::{Contents, Nest};
use patch::Lot;
use pour::Pour;
use rescuesim_sim_sdk::world::Tiles;
use rescuesim_sim_sdk::world::standard::GRAVITY;
use rescuesim_sph::SimdLevel;
use serde::{Deserialize, Serialize};
use std::{array, ops::Range};

const NESTS: usize = CELLS_M.len();

/// All that stays the same for one substance.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub air: Transport<'a>,
    pub town: &'a Town,
    pub allowance: Allowance,
    /// The lowest level that is published, mg/m3.
    pub cut_off: f64,
    pub simd: SimdLevel,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Totals {
    /// What has decayed, and what has blown out of the coarsest nest.
    closed: Budget,
    /// What a kg of the gas in the cells adds to the mass of the air, on average.
    excess: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Saved([Contents; NESTS], Totals);

pub struct Streets {
    /// Coarsest first.
    nests: [Nest; NESTS],
    /// For each nest, what comes in this part of a cycle.
    pours: [Vec<Pour>; NESTS],
    totals: Totals,
}

impl Default for Streets {
    fn default() -> Self {
        Self {
            nests: array::from_fn(Nest::new),
            pours: Default::default(),
            totals: Totals::default(),
        }
    }
}

impl Streets {
    pub fn is_empty(&self) -> bool {
        self.nests.iter().all(|nest| nest.patches.is_empty())
    }

    pub fn saved(&self) -> Saved {
        Saved(self.nests.each_ref().map(Nest::saved), self.totals)
    }

    pub fn restore(&mut self, Saved(nests, totals): Saved, setting: Setting, flows: &mut Flows) {
        *self = Self { totals, ..Self::default() };
        self.nests
            .iter_mut()
            .zip(nests)
            .for_each(|(nest, saved)| nest.restore(saved, setting, flows));
    }

    /// Each goes to the coarsest nest that can hold its shape, or to the first that has room.
    pub fn expect(&mut self, arrivals: Vec<Arrival>, now_s: f64, setting: Setting) {
        self.pours = Default::default();
        let is_heavy = self.totals.excess > 0.0 || arrivals.iter().any(|lot| lot.excess > 0.0);
        let mut held_kg = if is_heavy { self.mass_kg(|_, _| 1.0) } else { 0.0 };
        for arrival in arrivals {
            let mass_kg: f64 = arrival.masses_kg.iter().map(|lot| lot.1).sum();
            held_kg += mass_kg;
            self.totals.excess +=
                (arrival.excess - self.totals.excess) * mass_kg / held_kg.max(f64::MIN_POSITIVE);
            let suited = CELLS_M.partition_point(|&cell_m| cell_m > arrival.puff.sigma_m / 1.5);
            let mut chosen = 0;
            for nest in self.nests[1..].iter_mut().take(
                suited
                    .min(setting.town.finest_at(arrival.puff.centre))
                    .min(setting.allowance.finest),
            ) {
                let cell =
                    (arrival.puff.centre.truncate() / CELLS_M[nest.index]).floor().as_ivec2();
                let Some(is_new) = nest.contents.anchors.drop_at(cell, now_s, setting.allowance)
                else {
                    break;
                };
                (chosen, nest.needs_sponges) = (nest.index, nest.needs_sponges || is_new);
            }
            self.pours[chosen].push(Pour::new(arrival, chosen, setting.town));
        }
    }

    /// Adds to the sums of each cell over time. The last slice pours all that is left.
    pub fn advance(&mut self, times_s: Range<f64>, setting: Setting, flows: &mut Flows) {
        let gravity = GRAVITY * self.totals.excess / (MG_PER_KG * setting.air.atmosphere.density());
        let slices =
            ((times_s.end - times_s.start) / setting.allowance.slice_s - 1e-9).ceil().max(1.0);
        for slice in 0..slices as u32 {
            let [from_s, to_s] = [slice, slice + 1]
                .map(|end| times_s.start + (times_s.end - times_s.start) * f64::from(end) / slices);
            let until_s = if f64::from(slice + 1) == slices { f64::INFINITY } else { to_s };
            self.advance_slice(from_s..to_s, until_s, gravity, setting, flows);
        }
    }

    fn advance_slice(
        &mut self,
        times_s: Range<f64>,
        until_s: f64,
        gravity: f64,
        setting: Setting,
        flows: &mut Flows,
    ) {
        // A nest that is still stepped may shed its gas anywhere, so no coarser one can rest.
        let (mut lots, mut may_rest) = (Vec::new(), true);
        for (nest, pours) in self.nests.iter_mut().zip(&mut self.pours).rev() {
            let drive = Drive::new(nest.index, &times_s, (pours, until_s), &lots, gravity, setting);
            let outflow = nest.rest(&drive, may_rest, times_s.end - times_s.start);
            let outflow = outflow.unwrap_or_else(|| {
                // Half before and half after, since it came evenly over the slice.
                nest.receive(&lots, 0.5, setting, flows);
                let decayed_mg =
                    nest.advance(times_s.clone(), (pours, until_s), gravity, setting, flows);
                nest.receive(&lots, 0.5, setting, flows);
                let outflow = Outflow { lots: nest.take_shed(setting), decayed_mg };
                if may_rest {
                    nest.watch(drive, &outflow, &times_s, setting);
                }
                may_rest &= nest.patches.is_empty();
                outflow
            });
            if nest.is_resting() {
                pours.iter_mut().for_each(|pour| _ = pour.take_kg(until_s));
            }
            self.totals.closed.decayed_kg += outflow.decayed_mg / MG_PER_KG;
            lots = outflow.lots;
        }
        self.lose(&lots);
    }

    /// For each nest, the sums at each height, times a factor.
    pub fn sums(&self, heights_m: &[f64], factor: f64) -> Vec<Tiles> {
        self.nests.iter().map(|nest| reading::sums(nest, heights_m, factor)).collect()
    }

    /// The sum at a point that has a tap for each nest, mg s/m3.
    pub fn sum_at(&self, taps: &[Tap]) -> f64 {
        taps.iter().zip(&self.nests).map(|(tap, nest)| tap.read(nest)).sum()
    }

    /// Clears the sums, and gives up the tiles that hold only a trace.
    pub fn tidy(&mut self, now_s: f64, setting: Setting, flows: &mut Flows) {
        let mut lots = Vec::new();
        for nest in self.nests.iter_mut().rev() {
            nest.receive(&lots, 1.0, setting, flows);
            lots = nest.tidy(now_s, setting);
        }
        self.lose(&lots);
    }

    fn lose(&mut self, lots: &[Lot]) {
        self.totals.closed.left_map_kg += lull::mass_mg(lots) / MG_PER_KG;
    }

    fn mass_kg(&self, counted: impl Fn(IVec2, f64) -> f64) -> f64 {
        let in_nest = |nest: &Nest| nest.mass_mg(|cell| counted(cell, CELLS_M[nest.index]));
        self.nests.iter().map(in_nest).sum::<f64>() / MG_PER_KG
    }

    pub fn budget(&self, air: Transport) -> Budget {
        let over_map = |cell: IVec2, cell_m: f64| {
            let up_to =
                |corner: DVec2| (corner / cell_m - cell.as_dvec2()).clamp(DVec2::ZERO, DVec2::ONE);
            (up_to(air.terrain.map.max) - up_to(air.terrain.map.min)).element_product()
        };
        let airborne_kg = self.mass_kg(over_map);
        let left_map_kg = (self.mass_kg(|_, _| 1.0) - airborne_kg).max(0.0);
        self.totals.closed + Budget { airborne_kg, left_map_kg, ..Budget::default() }
    }
}
