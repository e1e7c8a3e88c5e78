//! The first pass of a step: who is near whom, and how dense it is there.

use crate::{Columns, Index, Kernels, LaneWork, Lanes, Select, Simd, SimdMask, Sweep, load, store};
use std::ops::Range;

/// Squared, far beyond any reach.
const ANOTHER_LEVEL_M2: f32 = 1e6;

/// A [`crate::Grid::place`] for each particle, in the order of the [`Index`].
pub type Places = Columns<5>;

/// The places of as many particles in a row as there are lanes.
pub struct Block<'a, V> {
    all: [&'a [f32]; 5],
    own: [V; 5],
}

impl<'a, V> Block<'a, V> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, all: [&'a [f32]; 5], first: usize) -> Self
    where
        V: Lanes<S>,
    {
        let mut own = [V::splat(simd, 0.0); 5];
        for (lanes, column) in own.iter_mut().zip(all) {
            *lanes = load(simd, column, first);
        }
        Self { all, own }
    }

    /// The vector from `other` to each particle of the block, and its squared length, which is out
    /// of reach between levels.
    #[inline(always)]
    pub fn away_from<S: Simd>(&self, simd: S, other: usize) -> (V, V, V)
    where
        V: Lanes<S>,
    {
        let Self { all, own } = self;
        let x = (own[0] - all[0][other]) + (own[2] - all[2][other]);
        let y = (own[1] - all[1][other]) + (own[3] - all[3][other]);
        let same_level = own[4].simd_eq(all[4][other]);
        (x, y, same_level.select(x * x + y * y, V::splat(simd, ANOTHER_LEVEL_M2)))
    }
}

/// For each block of a chunk, the particles within reach of any of its own, in ascending order.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    /// May be longer than the last end.
    found: Vec<u32>,
    ends: Vec<usize>,
}

impl Neighbours {
    /// Read it at the SIMD level that made it.
    #[inline]
    pub fn by_block(&self) -> impl Iterator<Item = &[u32]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.found[std::mem::replace(start, end)..end]))
    }
}

/// Finds the neighbours and the densities of one chunk. Every particle has unit mass.
pub struct Survey<'a> {
    pub index: &'a Index,
    pub places: &'a Places,
    pub chunk: Range<usize>,
    /// At least the kernels' radius, and at most the grid's cell.
    pub reach_m: f32,
    pub kernels: Kernels,
    pub neighbours: &'a mut Neighbours,
    /// For each particle of the chunk, itself included, 1/m2.
    pub densities: &'a mut [f32],
}

impl LaneWork for Survey<'_> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let (keys, Neighbours { found, ends }) = (self.index.keys(), self.neighbours);
        let places = self.places.slices(keys.len());
        let mut sweep = Sweep::new(keys, keys[self.chunk.start]);
        let (mut ranges, mut count) = (Vec::with_capacity(3 * V::LEN), 0);
        ends.clear();
        for first in self.chunk.clone().step_by(V::LEN) {
            sweep.around_all(first..self.chunk.end.min(first + V::LEN), &mut ranges);
            let most = count + ranges.iter().map(Range::len).sum::<usize>();
            found.resize(found.len().max(most), 0);
            let (block, found) = (Block::<V>::new(simd, places, first), found.as_mut_slice());
            let mut density = V::splat(simd, 0.0);
            for range in &ranges {
                for other in range.clone() {
                    let (_, _, distance_squared) = block.away_from(simd, other);
                    density += self.kernels.weight(distance_squared);
                    // Written in any case and kept only if near, which needs no branch.
                    found[count] = other as u32;
                    let is_near = distance_squared.simd_lt(self.reach_m * self.reach_m);
                    count += usize::from(is_near.any_true());
                }
            }
            ends.push(count);
            store(density, self.densities, first - self.chunk.start);
        }
    }
}
