//! Chooses the vector instructions at run time.

use fearless_simd::{Fallback, Level, Simd, SimdFloat, dispatch, f32x16};
use std::{fmt, str::FromStr};

const NAMES: [&str; 6] = ["scalar", "sse2", "sse4.2", "avx2", "avx512", "neon"];

/// A vector of `f32` with one particle in each lane.
pub trait Lanes<S: Simd>: SimdFloat<S, Element = f32> {}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Lanes<S> for V {}

/// Work that is written once for every SIMD level.
pub trait LaneWork {
    /// Mark it, and all that it calls on vectors, `#[inline(always)]`: only then is it compiled
    /// with the level's instructions.
    fn run<S: Simd, V: Lanes<S>>(self, simd: S);
}

/// A set of vector instructions that this processor has. The default is the best one.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    /// `None` for [`Self::SIXTEEN_LANES`].
    level: Option<Level>,
}

impl SimdLevel {
    /// The width of AVX-512 in scalar code, to check results at that width on any processor.
    pub const SIXTEEN_LANES: Self = Self { name: "scalar in 16 lanes", level: None };

    /// From the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            ("scalar", Some(Level::fallback())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse2", best.as_sse2().map(Level::Sse2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", best.as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Level::Neon)),
        ];
        let present = levels.into_iter().filter(|(_, level)| level.is_some());
        present.map(|(name, level)| Self { name, level }).collect()
    }

    pub fn run(self, work: impl LaneWork) {
        #[inline(always)]
        fn at_native_width<S: Simd>(simd: S, work: impl LaneWork) {
            work.run::<S, S::f32s>(simd);
        }
        match self.level {
            Some(level) => dispatch!(level, simd => at_native_width(simd, work)),
            None => work.run::<_, f32x16<_>>(Fallback::new()),
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available().pop().expect("scalar is always there")
    }
}

impl PartialEq for SimdLevel {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SimdLevel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name == "auto" {
            return Ok(Self::default());
        }
        let available = Self::available();
        available.iter().copied().find(|level| level.name == name).ok_or_else(|| {
            let problem = if NAMES.contains(&name) {
                "this processor lacks"
            } else {
                "there is no SIMD level"
            };
            let names: Vec<_> = available.iter().map(|level| level.name).collect();
            format!("{problem} `{name}`: choose from auto, {}", names.join(", "))
        })
    }
}
