//! Neighbour search and smoothing kernels for smoothed-particle hydrodynamics, on floors or in space.
//!
//! A step sorts the particles with an [`Index`], writes them into [`Places`], and lets each chunk
//! [`Survey`] its neighbours and densities. A solver then sums its own forces over the
//! [`Neighbours`], in a [`LaneWork`].
//!
//! Each lane of a vector is one particle, and neighbours come one at a time in sorted order. No sum
//! crosses lanes or chunks, so every SIMD level and thread count gives the same bits.

mod columns;
mod grid;
mod index;
mod kernels;
mod simd;
mod survey;
#[cfg(test)]
mod tests;

pub use columns::{CHUNK, Columns, for_each_job, load, store};
pub use fearless_simd::{Select, Simd, SimdMask};
pub use grid::{Grid, Key};
pub use index::{Index, Sweep};
pub use kernels::Kernels;
pub use simd::{LaneWork, Lanes, SimdLevel};
pub use survey::{Block, Near, Neighbours, Places, SAME_FLOOR_M, Survey};
