//! The first pass of a step: who is near whom, and how dense it is there.

use crate::{Columns, Index, Kernels, LaneWork, Lanes, Select, Simd, SimdMask, Sweep, load, store};
use std::ops::Range;

/// In a plane, particles that differ more in height are on different floors, and do not meet.
pub const SAME_FLOOR_M: f32 = 1.5;
/// Squared, far beyond any reach.
const ANOTHER_FLOOR_M2: f32 = 1e6;

/// A [`crate::Grid::place`] for each particle, in the order of the [`Index`].
pub type Places = Columns<6>;

/// The places of as many particles in a row as there are lanes, in `D` dimensions: 2 or 3.
pub struct Block<'a, V, const D: usize> {
    all: [&'a [f32]; 6],
    own: [V; 6],
}

impl<'a, V: Copy, const D: usize> Block<'a, V, D> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, all: [&'a [f32]; 6], first: usize) -> Self
    where
        V: Lanes<S>,
    {
        Self { all, own: load(simd, all, first) }
    }

    #[inline(always)]
    pub fn masses(&self) -> V {
        self.own[5]
    }

    #[inline(always)]
    pub fn mass_of(&self, other: usize) -> f32 {
        self.all[5][other]
    }

    /// The vector from `other` to each particle of the block, and its squared length, which is out
    /// of reach between floors.
    #[inline(always)]
    pub fn away_from<S: Simd>(&self, simd: S, other: usize) -> ([V; 3], V)
    where
        V: Lanes<S>,
    {
        let Self { all, own } = self;
        let x = (own[0] - all[0][other]) + (own[2] - all[2][other]);
        let y = (own[1] - all[1][other]) + (own[3] - all[3][other]);
        let (z, level) = (own[4] - all[4][other], x * x + y * y);
        let squared = match D {
            3 => level + z * z,
            _ => z.abs().simd_lt(SAME_FLOOR_M).select(level, V::splat(simd, ANOTHER_FLOOR_M2)),
        };
        ([x, y, z], squared)
    }
}

/// The neighbours of each block of a chunk.
#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    /// Block after block. Each may be longer than its last end.
    within_reach: Vec<u32>,
    within_kernel: Vec<u32>,
    ends: Vec<[usize; 2]>,
}

/// The particles that are near to any of a block's own, in ascending order.
pub struct Near<'a> {
    pub within_reach: &'a [u32],
    pub within_kernel: &'a [u32],
}

impl Neighbours {
    /// Read it at the SIMD level that made it.
    #[inline]
    pub fn by_block(&self) -> impl Iterator<Item = Near<'_>> {
        self.ends.iter().scan([0, 0], |next_starts, &ends| {
            let starts = std::mem::replace(next_starts, ends);
            Some(Near {
                within_reach: &self.within_reach[starts[0]..ends[0]],
                within_kernel: &self.within_kernel[starts[1]..ends[1]],
            })
        })
    }
}

/// Finds the neighbours and the densities of one chunk, in `D` dimensions.
pub struct Survey<'a, const D: usize> {
    pub index: &'a Index,
    pub places: &'a Places,
    pub chunk: Range<usize>,
    /// At least the kernels' radius, and at most the grid's cell. In a plane of several floors that
    /// cell must also exceed [`SAME_FLOOR_M`].
    pub reach_m: f32,
    pub kernels: Kernels,
    pub neighbours: &'a mut Neighbours,
    /// For each particle of the chunk, itself included: mass for each m2 or m3.
    pub densities: &'a mut [f32],
}

impl<const D: usize> LaneWork for Survey<'_, D> {
    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) {
        let Neighbours { within_reach, within_kernel, ends } = self.neighbours;
        let (keys, kernels) = (self.index.keys(), self.kernels);
        let places = self.places.slices(keys.len());
        let [reach_m2, kernel_m2] =
            [self.reach_m, kernels.radius_m()].map(|metres| metres * metres);
        let mut sweeps = self.index.sweeps(keys[self.chunk.start]);
        let (mut ranges, mut in_reach, mut in_kernel) = (Vec::with_capacity(3 * V::LEN), 0, 0);
        ends.clear();
        for first in self.chunk.clone().step_by(V::LEN) {
            let own_keys = &keys[first..self.chunk.end.min(first + V::LEN)];
            Sweep::around_all(&mut sweeps, own_keys, &mut ranges);
            let candidates: usize = ranges.iter().map(Range::len).sum();
            let within_reach = at_least(within_reach, in_reach + candidates);
            let within_kernel = at_least(within_kernel, in_kernel + candidates);
            let (block, kernel_start) = (Block::<V, D>::new(simd, places, first), in_kernel);
            for range in &ranges {
                for other in range.clone() {
                    let (_, distance_squared) = block.away_from(simd, other);
                    // Written in any case and kept only if near, which needs no branch.
                    (within_reach[in_reach], within_kernel[in_kernel]) =
                        (other as u32, other as u32);
                    in_reach += usize::from(distance_squared.simd_lt(reach_m2).any_true());
                    in_kernel += usize::from(distance_squared.simd_lt(kernel_m2).any_true());
                }
            }
            ends.push([in_reach, in_kernel]);

            let mut density = V::splat(simd, 0.0);
            for &other in &within_kernel[kernel_start..in_kernel] {
                let other = other as usize;
                density += kernels.weight(block.away_from(simd, other).1) * block.mass_of(other);
            }
            store(density, self.densities, first - self.chunk.start);
        }
    }
}

#[inline(always)]
fn at_least(list: &mut Vec<u32>, length: usize) -> &mut [u32] {
    if list.len() < length {
        list.resize(length, 0);
    }
    list
}
