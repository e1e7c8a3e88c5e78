//! Structures of arrays, and how they are shared out between threads and lanes.

use crate::{Lanes, Simd};
use rayon::prelude::*;

/// Particles in one thread's job: a multiple of every vector width.
pub const CHUNK: usize = 512;

/// `N` numbers for each particle, in an array each.
#[derive(Clone, Debug)]
pub struct Columns<const N: usize>([Vec<f32>; N]);

impl<const N: usize> Default for Columns<N> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl<const N: usize> Columns<N> {
    /// Makes room for `count` particles, and hands out each chunk's part to be filled.
    pub fn chunks_mut(&mut self, count: usize) -> impl Iterator<Item = [&mut [f32]; N]> {
        let mut columns = self.0.each_mut().map(|column| {
            column.resize(count, 0.0);
            column.chunks_mut(CHUNK)
        });
        let next = move |_| columns.each_mut().map(|chunks| chunks.next().expect("equally long"));
        (0..count.div_ceil(CHUNK)).map(next)
    }

    /// Slices of one length, so that one bounds check serves them all.
    #[inline(always)]
    pub fn slices(&self, count: usize) -> [&[f32]; N] {
        let mut slices = [&[][..]; N];
        for (slice, column) in slices.iter_mut().zip(&self.0) {
            *slice = &column[..count];
        }
        slices
    }
}

/// Runs the jobs side by side, unless there are too few to be worth waking another thread.
pub fn for_each_job<T: Send>(jobs: impl Iterator<Item = T>, work: impl Fn(T) + Sync + Send) {
    const LEAST_SHARED_JOBS: usize = 4;
    if jobs.size_hint().0 < LEAST_SHARED_JOBS {
        jobs.for_each(work);
    } else {
        jobs.collect::<Vec<_>>().into_par_iter().for_each(work);
    }
}

/// Each column's values from `first` on. Lanes past the end repeat the last one.
#[inline(always)]
pub fn load<S: Simd, V: Lanes<S>, const N: usize>(
    simd: S,
    columns: [&[f32]; N],
    first: usize,
) -> [V; N] {
    let mut all = [V::splat(simd, 0.0); N];
    for (lanes, values) in all.iter_mut().zip(&columns) {
        *lanes = match values.get(first..first + V::LEN) {
            Some(whole) => V::from_slice(simd, whole),
            None => V::from_fn(simd, |lane| values[(first + lane).min(values.len() - 1)]),
        };
    }
    all
}

/// Stores as many lanes from `first` on as there is room for.
#[inline(always)]
pub fn store<S: Simd, V: Lanes<S>>(lanes: V, values: &mut [f32], first: usize) {
    match values.get_mut(first..first + V::LEN) {
        Some(whole) => lanes.store_slice(whole),
        None => values[first..].iter_mut().zip(lanes.as_slice()).for_each(|(to, &from)| *to = from),
    }
}
