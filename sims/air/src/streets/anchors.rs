//! Where a nest keeps gas: round the places where gas is poured in. Farther out a sponge passes it
//! to the next coarser nest, so the work follows the sources and not the size of the cloud.

use super::cells::{CELLS, Key, Plane, SIDE};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use std::{array, collections::BTreeMap};

/// Places within a square of this many cells are one anchor.
const SNAP: i32 = 8;
/// The sponge grows to its full strength over this many cells, and the nest ends a little farther.
const SPONGE_CELLS: f32 = 16.0;
const LAST_CELLS: f32 = 4.0;
/// An anchor stays at least this long after its last gas.
const LINGER_S: f64 = 60.0;

/// How much of its finer nests a substance may have.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// The index of its finest nest, if the town needs that.
    pub finest: usize,
    /// From an anchor to its sponge.
    pub cells: f32,
    /// In each nest. Any further sources start in a coarser one.
    pub anchors: usize,
    /// The nests pass gas on, and take the weather, at least this often.
    pub slice_s: f64,
}

/// Each with the time of its last gas.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Anchors(BTreeMap<[i32; 2], f64>);

impl Anchors {
    /// `None` if there is no room for it, and otherwise whether it is new.
    pub fn drop_at(&mut self, cell: IVec2, time_s: f64, allowance: Allowance) -> Option<bool> {
        let anchor = (cell.div_euclid(IVec2::splat(SNAP)) * SNAP + SNAP / 2).to_array();
        (self.0.len() < allowance.anchors || self.0.contains_key(&anchor))
            .then(|| self.0.insert(anchor, time_s).is_none())
    }

    /// Forgets those whose tile is empty, and says whether there were any.
    pub fn weigh(&mut self, now_s: f64, holds_gas: impl Fn(Key) -> bool) -> bool {
        let before = self.0.len();
        self.0
            .retain(|&cell, fed_s| now_s - *fed_s < LINGER_S || holds_gas(Key::of(cell.into()).0));
        self.0.len() < before
    }

    /// Those whose sponge ends beyond the nearest point of a tile.
    fn reaching(&self, key: Key, allowance: Allowance) -> impl Iterator<Item = Vec2> {
        let (first, last) = (key.first_cell().as_vec2(), (key.first_cell() + SIDE).as_vec2());
        let reach = allowance.cells + SPONGE_CELLS + LAST_CELLS;
        let anchors = self.0.keys().map(|&cell| IVec2::from(cell).as_vec2());
        anchors.filter(move |anchor| anchor.distance(anchor.clamp(first, last)) < reach)
    }

    pub fn cover(&self, key: Key, allowance: Allowance) -> bool {
        self.reaching(key, allowance).next().is_some()
    }

    /// `None` if the tile has none.
    pub fn sponge(&self, key: Key, allowance: Allowance) -> Option<Box<Plane>> {
        let anchors: Vec<Vec2> = self.reaching(key, allowance).collect();
        let sponge: [f32; CELLS] = array::from_fn(|index| {
            let point = key.cell(index).as_vec2() + 0.5;
            let gap = anchors.iter().map(|anchor| anchor.distance(point)).fold(f32::MAX, f32::min);
            let depth = ((gap - allowance.cells) / SPONGE_CELLS).clamp(0.0, 1.0);
            depth * depth
        });
        sponge.iter().any(|&strength| strength > 0.0).then(|| Box::new(sponge))
    }
}
