//! Sorts bodies by how much work they need in the coming round.
//!
//! The map is divided into tiles so large that bodies in tiles that do not touch cannot come within
//! reach of each other in one round. A body with nobody in the nine tiles round it is lone, and one
//! that rests with nothing stirring there sleeps. The rest are thronged. A tile takes in all floors,
//! since stairs join them. Swimmers are always awake.

use crate::walker::{Task, Walker};
use glam::DVec2;
use rescuesim_sim_sdk::settings::Moves;
use rescuesim_sph::{Grid, Index, Key, Sweep};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, Serialize, Deserialize)]
pub struct Population {
    pub thronged: Vec<Walker>,
    pub lone: Vec<Walker>,
    pub swimming: Vec<Walker>,
    asleep: BTreeMap<Key, Vec<Walker>>,
    /// By row: the tile in which it last fell asleep.
    beds: Vec<Key>,
    /// The bits of the time at which a sleeper sets off, and its tile.
    alarms: BTreeSet<(u32, Key)>,
    /// By row: those who cannot move, and whom others step over.
    pub lying: BTreeMap<u32, Walker>,
    #[serde(skip)]
    by_tile: Index,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Thronged,
    Lone,
    Sleep,
}

impl Population {
    pub fn new(rows: usize, mut thronged: Vec<Walker>) -> Self {
        let swimming =
            thronged.extract_if(.., |walker| walker.build.moves == Moves::Swims).collect();
        Self { thronged, swimming, beds: vec![Key::GONE; rows], ..Self::default() }
    }

    pub fn add(&mut self, walker: Walker) {
        if walker.lies() {
            // The ways may be worked out anew before it gets up.
            self.lying.insert(walker.row, Walker { way: None, ..walker });
        } else if walker.build.moves == Moves::Swims {
            self.swimming.push(walker);
        } else {
            self.thronged.push(walker);
        }
    }

    /// Takes out those of the rows that are on the map.
    pub fn take(&mut self, rows: &BTreeSet<u32>) -> BTreeMap<u32, Walker> {
        let mut taken = BTreeMap::new();
        if rows.is_empty() {
            return taken;
        }
        for row in rows {
            self.wake(self.beds[*row as usize]);
            taken.extend(self.lying.remove_entry(row));
        }
        for walker in self.awake_mut() {
            if walker.is_on_map() && rows.contains(&walker.row) {
                taken.insert(walker.row, *walker);
                walker.task = Task::Gone;
            }
        }
        taken
    }

    pub fn take_all(&mut self) -> Vec<Walker> {
        let emptied = Self { beds: std::mem::take(&mut self.beds), ..Self::default() };
        let Self { mut thronged, lone, swimming, asleep, lying, .. } =
            std::mem::replace(self, emptied);
        thronged.extend(lone.into_iter().chain(asleep.into_values().flatten()));
        thronged.extend(lying.into_values().chain(swimming));
        thronged.retain(Walker::is_on_map);
        thronged
    }

    pub fn awake(&self) -> impl Iterator<Item = &Walker> {
        let all = self.thronged.iter().chain(&self.lone).chain(&self.swimming);
        all.filter(|walker| walker.task != Task::Gone)
    }

    pub fn asleep(&self) -> impl Iterator<Item = &Walker> {
        self.asleep.values().flatten()
    }

    pub fn awake_mut(&mut self) -> impl Iterator<Item = &mut Walker> {
        let all = self.thronged.iter_mut().chain(&mut self.lone).chain(&mut self.swimming);
        all.filter(|walker| walker.task != Task::Gone)
    }

    /// Keeps those that pass the test from resting in the coming round.
    pub fn rouse(&mut self, is_roused: impl Fn(&Walker) -> bool) {
        let tiles = self.asleep.iter().filter(|(_, sleepers)| sleepers.iter().any(&is_roused));
        Vec::from_iter(tiles.map(|(&tile, _)| tile)).into_iter().for_each(|tile| self.wake(tile));
        self.awake_mut()
            .filter(|walker| is_roused(walker))
            .for_each(|walker| walker.is_still = false);
    }

    /// Changes everybody who is on their feet, and wakes those for whom `change` returns true.
    pub fn revise(&mut self, mut change: impl FnMut(&mut Walker) -> bool) {
        self.awake_mut().filter(|walker| walker.is_on_map()).for_each(|walker| _ = change(walker));
        let mut woken = Vec::new();
        for (&tile, sleepers) in &mut self.asleep {
            sleepers.iter_mut().for_each(|walker| woken.extend(change(walker).then_some(tile)));
        }
        woken.into_iter().for_each(|tile| self.wake(tile));
    }

    /// When somebody next has to move: at once if anybody is awake.
    pub fn next_stir_s(&self) -> f64 {
        let alarm_s = self.alarms.first().map_or(f32::INFINITY, |alarm| f32::from_bits(alarm.0));
        if self.awake().next().is_some() { 0.0 } else { f64::from(alarm_s) }
    }

    pub fn mostly_stirs_by(&self, time_s: f64) -> bool {
        let awake = self.thronged.iter().chain(&self.lone);
        let resting = awake.filter(|walker| walker.rests_until(time_s)).count();
        let stirring = self.thronged.len() + self.lone.len() - resting;
        // Nobody counts a million sleepers for the sake of a few who stir.
        stirring > resting + self.asleep().take(stirring).count()
    }

    /// In place of [`Self::regroup`].
    pub fn throng_all(&mut self) {
        self.alarms.clear();
        self.thronged.append(&mut self.lone);
        self.thronged.extend(std::mem::take(&mut self.asleep).into_values().flatten());
    }

    fn wake(&mut self, tile: Key) {
        self.thronged.extend(self.asleep.remove(&tile).into_iter().flatten());
    }

    /// Prepares a round that ends at `end_s`, in which something else stirs at some `spots`.
    /// `retire` is called with everybody who falls asleep or has been evacuated.
    pub fn regroup(
        &mut self,
        tiles: Grid,
        spots: &[DVec2],
        end_s: f64,
        mut retire: impl FnMut(&Walker),
    ) {
        while self.alarms.first().is_some_and(|alarm| f64::from(f32::from_bits(alarm.0)) <= end_s) {
            self.alarms.pop_first().into_iter().for_each(|(_, tile)| self.wake(tile));
        }
        let (mut keys, mut stirring) = (Vec::new(), Vec::new());
        for walker in self.thronged.iter().chain(&self.lone) {
            if walker.task == Task::Evacuated {
                retire(walker);
            }
            let is_here = walker.is_on_map();
            keys.push(if is_here { tiles.key(walker.position, 0.0) } else { Key::GONE });
            stirring.push(!walker.rests_until(end_s));
        }
        keys.extend(spots.iter().map(|&spot| tiles.key(spot, 0.0)));
        stirring.resize(keys.len(), true);
        let (mut needs, disturbed) = self.census(&keys, &stirring);
        for (need, walker) in needs.iter_mut().zip(self.thronged.iter().chain(&self.lone)) {
            if *need == Need::Lone && walker.build.is_alert {
                *need = Need::Thronged;
            }
        }

        let (thronged, lone) = (self.thronged.len(), std::mem::take(&mut self.lone));
        for slot in (0..thronged).filter(|&slot| needs[slot] != Need::Thronged) {
            let walker = self.thronged[slot];
            // Leaving a gap keeps the others in their sorted places.
            self.thronged[slot].task = Task::Gone;
            self.settle(walker, needs[slot], keys[slot], &mut retire);
        }
        for (walker, slot) in lone.into_iter().zip(thronged..) {
            self.settle(walker, needs[slot], keys[slot], &mut retire);
        }
        disturbed.into_iter().for_each(|tile| self.wake(tile));
    }

    /// What each of the bodies in these tiles needs, and the tiles whose sleepers they disturb.
    fn census(&mut self, keys: &[Key], stirring: &[bool]) -> (Vec<Need>, Vec<Key>) {
        self.by_tile.sort(keys);
        let order = self.by_tile.order();
        // With running totals of the bodies, and of those that stir, before each tile.
        let (mut tiles, mut bodies, mut stirrers) = (Vec::new(), vec![0], vec![0]);
        for run in self.by_tile.keys().chunk_by(|a, b| a == b) {
            let slots = &order[bodies[tiles.len()]..][..run.len()];
            let stir = slots.iter().filter(|&&slot| stirring[slot as usize]).count();
            bodies.push(bodies[tiles.len()] + run.len());
            stirrers.push(stirrers[tiles.len()] + stir);
            tiles.push(run[0]);
        }

        let (mut needs, mut disturbed) = (vec![Need::Sleep; keys.len()], Vec::new());
        let mut sweep = Sweep::new(&tiles, tiles.first().copied().unwrap_or(Key::GONE));
        for (index, &tile) in tiles.iter().enumerate() {
            let rows = sweep.around(tile, tile);
            let around = |totals: &[usize]| -> usize {
                rows.iter().map(|row| totals[row.end] - totals[row.start]).sum()
            };
            let disturbed_before = disturbed.len();
            if stirrers[index + 1] > stirrers[index] {
                let sleepers = tile.rows_around(tile).map(|row| self.asleep.range(row));
                disturbed.extend(sleepers.into_iter().flatten().map(|(&tile, _)| tile));
            }
            let need = match (around(&stirrers), around(&bodies)) {
                (0, _) => Need::Sleep,
                (_, 1) if disturbed.len() == disturbed_before => Need::Lone,
                _ => Need::Thronged,
            };
            let slots = &order[bodies[index]..bodies[index + 1]];
            slots.iter().for_each(|&slot| needs[slot as usize] = need);
        }
        (needs, disturbed)
    }

    fn settle(&mut self, walker: Walker, need: Need, tile: Key, retire: &mut impl FnMut(&Walker)) {
        match need {
            _ if !walker.is_on_map() => {}
            Need::Thronged => self.thronged.push(walker),
            Need::Lone => self.lone.push(walker),
            Need::Sleep => {
                retire(&walker);
                if walker.has_somewhere_to_go() {
                    self.alarms.insert((walker.sets_off_s.to_bits(), tile));
                }
                self.beds[walker.row as usize] = tile;
                self.asleep.entry(tile).or_default().push(walker);
            }
        }
    }
}
