//! Neighbour search and smoothing kernels.
