//! One random stream for each purpose, so that one more draw here never changes a draw there.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub type Stream = ChaCha8Rng;

/// `index` tells apart the streams of one purpose: a body's id, a group's number or a cycle.
pub fn stream(seed: u64, purpose: &str, index: u64) -> Stream {
    let mut stream = Stream::seed_from_u64(derive_seed(seed, purpose));
    stream.set_stream(index);
    stream
}

/// A standard normal draw (Box and Muller 1958).
pub fn normal(stream: &mut Stream) -> f64 {
    let (size, angle): (f64, f64) = (stream.random(), stream.random());
    (-2.0 * libm::log(1.0 - size)).sqrt() * libm::cos(std::f64::consts::TAU * angle)
}

pub fn derive_seed(seed: u64, purpose: &str) -> u64 {
    xxh3_64_with_seed(purpose.as_bytes(), seed)
}
