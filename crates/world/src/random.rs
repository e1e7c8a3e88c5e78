//! One random stream for each purpose, so that one more draw here never changes a draw there.

use rand::{SeedableRng, rngs::ChaCha8Rng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub type Stream = ChaCha8Rng;

/// `index` tells apart the streams of one purpose: a body's id, a group's number or a cycle.
pub fn stream(seed: u64, purpose: &str, index: u64) -> Stream {
    let mut stream = Stream::seed_from_u64(derive_seed(seed, purpose));
    stream.set_stream(index);
    stream
}

pub fn derive_seed(seed: u64, purpose: &str) -> u64 {
    xxh3_64_with_seed(purpose.as_bytes(), seed)
}
