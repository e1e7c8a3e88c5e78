//! Which tiles a nest has: it opens them ahead of the gas, and gives up those with only a trace.

use super::Setting;
use super::cells::*;
use super::nest::Nest;
use super::patch::{Lot, Patch};
use rescuesim_sim_sdk::world::Tile;

/// Gas that is this faint beside the nest's highest level ever is left to the coarser nest.
const FAINT: f32 = 1e-4;
/// And for each nest at most this many times the lowest published level. The coarser the next nest,
/// the farther it smears a trace, and the coarsest loses it.
const FAINT_CUT_OFFS: [f64; CELLS_M.len()] = [0.1, 1.0, 10.0, 1000.0, 1000.0];

impl Nest {
    pub fn faint(&self, setting: Setting) -> f32 {
        let unseen = setting.cut_off * FAINT_CUT_OFFS[self.index];
        (FAINT * self.contents.record).min(unseen as f32)
    }

    fn spills(patch: &Patch, side: usize, faint: f32) -> bool {
        edge(side).any(|cell| patch.peaks[cell] > faint)
    }

    /// The empty tiles that gas is about to enter, and may.
    pub fn wanted(&self, setting: Setting) -> Vec<Key> {
        let (faint, cell_m) = (self.faint(setting), CELLS_M[self.index]);
        let watched = setting.air.terrain.watched.grown(4.0 * cell_m);
        let beside = self.patches.iter().flat_map(|(key, patch)| {
            let sides = (0..4).filter(move |&side| Self::spills(patch, side, faint));
            sides.map(|side| key.beside(SIDES[side]))
        });
        let is_allowed = |key: &Key| {
            key.bounds(cell_m).meets(&watched)
                && (self.index == 0 || self.contents.anchors.cover(*key, setting.allowance))
        };
        beside.filter(|key| !self.patches.contains_key(key)).filter(is_allowed).collect()
    }

    /// What has left for the coarser nest.
    pub fn take_shed(&mut self, setting: Setting) -> Vec<Lot> {
        let mut lots = Vec::new();
        self.patches.values_mut().for_each(|patch| patch.take_shed(setting.town, &mut lots));
        lots
    }

    /// Clears the sums, and gives up the tiles that hold only a trace, which it returns.
    pub fn tidy(&mut self, now_s: f64, setting: Setting) -> Vec<Lot> {
        let faint = self.faint(setting);
        let is_idle = |(key, patch): &(&Key, &Patch)| {
            let beside = |side: usize| self.patches.get(&key.beside(SIDES[side ^ 1]));
            let is_reached =
                |side| beside(side).is_some_and(|other| Self::spills(other, side, faint));
            !patch.is_fed && patch.peak() <= faint && !(0..4).any(is_reached)
        };
        let idle: Vec<Key> = if self.is_resting() {
            Vec::new()
        } else {
            self.patches.iter().filter(is_idle).map(|(&key, _)| key).collect()
        };
        let mut lots = Vec::new();
        for key in idle {
            if let Some((mut patch, own)) =
                self.patches.remove(&key).zip(self.contents.gas.remove(&key))
            {
                let alone = Around { own: &own, sides: [None; 4] };
                patch.shed = (0..own.len()).map(|level| alone.plane(level)).collect();
                patch.take_shed(setting.town, &mut lots);
                self.breeze = None;
            }
        }
        for patch in self.patches.values_mut() {
            patch.sums.fill(Tile::default());
            patch.is_fed = false;
        }
        self.needs_sponges |=
            self.contents.anchors.weigh(now_s, |key| self.patches.contains_key(&key));
        lots
    }
}
