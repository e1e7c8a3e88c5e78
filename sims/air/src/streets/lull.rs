//! Rests a nest whose gas has settled, for as long as what drives it stays the same.

use super::Setting;
use super::cells::{CELLS_M, Key};
use super::nest::Nest;
use super::patch::{Breeze, Lot};
use super::pour::Pour;
use crate::draw::MG_PER_KG;
use rescuesim_sim_sdk::world::Tile;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, iter, ops::Range};

/// Gas has settled if no cell changes by this share within one such span of the run.
const TOLERANCE: f64 = 0.002;
const SPAN_S: f64 = 30.0;

/// All that acts on a nest from outside.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Drive {
    breeze: Breeze,
    /// The gas's weight, the rate at which the finer nest sheds, and each pour's place and rate.
    figures: Vec<f64>,
    inflow_mg: f64,
}

/// What a nest gives up within a slice.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outflow {
    pub lots: Vec<Lot>,
    pub decayed_mg: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lull {
    /// At the start of the span, or of the rest.
    drive: Drive,
    /// The gas then, unless the drive has changed since.
    before: Option<BTreeMap<Key, Vec<Tile>>>,
    /// While it rests, that of its last step.
    outflow: Option<Outflow>,
}

pub fn mass_mg(lots: &[Lot]) -> f64 {
    lots.iter().flat_map(|lot| lot.masses_mg).sum()
}

impl Drive {
    pub fn new(
        nest: usize,
        times_s: &Range<f64>,
        (pours, until_s): (&[Pour], f64),
        lots: &[Lot],
        gravity: f64,
        setting: Setting,
    ) -> Self {
        let (middle_s, length_s) =
            (times_s.start.midpoint(times_s.end), times_s.end - times_s.start);
        let breeze = Breeze::new(middle_s, CELLS_M[nest], setting.town.levels(nest), setting.air);
        let mut inflow_mg = mass_mg(lots);
        let mut figures = vec![gravity, inflow_mg / length_s];
        for pour in pours {
            let due_mg = pour.due_kg(until_s).max(0.0) * MG_PER_KG;
            let first = pour.cells.iter().next().filter(|_| due_mg > 0.0);
            let Some((key, cells)) = first else { continue };
            let (_, index, per_kg) = cells[0];
            let cell = key.cell(index).as_dvec2();
            figures.extend([cell.x, cell.y, per_kg.into(), due_mg / length_s]);
            inflow_mg += due_mg;
        }
        Self { breeze, figures, inflow_mg }
    }

    fn is_like(&self, other: &Self) -> bool {
        let mut pairs = iter::zip(&self.figures, &other.figures);
        self.breeze == other.breeze
            && self.figures.len() == other.figures.len()
            && pairs.all(|(&one, &other)| is_near(one, other, 0.0))
    }
}

impl Outflow {
    fn mass_mg(&self) -> f64 {
        mass_mg(&self.lots) + self.decayed_mg
    }
}

fn is_near(one: f64, other: f64, slack: f64) -> bool {
    (one - other).abs() <= TOLERANCE * one.abs() + slack
}

impl Nest {
    pub fn is_resting(&self) -> bool {
        self.contents.lull.outflow.is_some()
    }

    /// In place of a step, if it still may: as much leaves as comes, and where it did before.
    pub fn rest(&mut self, drive: &Drive, may_rest: bool, length_s: f64) -> Option<Outflow> {
        let lull = &mut self.contents.lull;
        if !(may_rest && lull.drive.is_like(drive)) {
            (lull.before, lull.outflow) = (None, None);
        }
        let mut outflow = lull.outflow.clone()?;
        let scale = drive.inflow_mg / outflow.mass_mg();
        outflow.lots.iter_mut().flat_map(|lot| &mut lot.masses_mg).for_each(|mg| *mg *= scale);
        outflow.decayed_mg *= scale;
        for (patch, gas) in self.patches.values_mut().zip(self.contents.gas.values()) {
            let sums = patch.sums.as_flattened_mut().as_flattened_mut();
            let cells = iter::zip(sums, gas.as_flattened().as_flattened());
            cells.for_each(|(sum, value)| *sum += length_s as f32 * value);
        }
        Some(outflow)
    }

    /// After a step. At the end of each span it sees whether the gas has settled.
    pub fn watch(
        &mut self,
        drive: Drive,
        outflow: &Outflow,
        times_s: &Range<f64>,
        setting: Setting,
    ) {
        let spans = |time_s: f64| (time_s / SPAN_S + 1e-9).floor();
        if spans(times_s.start) == spans(times_s.end) {
            return;
        }
        let before = self.contents.lull.before.take();
        let has_settled = drive.inflow_mg > 0.0
            && outflow.mass_mg() > 0.0
            && before.is_some_and(|before| self.still_holds(&before, self.faint(setting)));
        let before = (!has_settled).then(|| self.contents.gas.clone());
        self.contents.lull = Lull { drive, before, outflow: has_settled.then(|| outflow.clone()) };
    }

    fn still_holds(&self, before: &BTreeMap<Key, Vec<Tile>>, faint: f32) -> bool {
        let now = &self.contents.gas;
        [(now, before), (before, now)].into_iter().all(|(one, other)| {
            one.iter().all(|(key, tiles)| {
                let others = other.get(key).into_iter().flatten().flatten().flatten();
                let mut pairs =
                    tiles.iter().flatten().flatten().zip(others.chain(iter::repeat(&0.0)));
                pairs.all(|(&one, &other)| is_near(one.into(), other.into(), faint.into()))
            })
        })
    }
}
