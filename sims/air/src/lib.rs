//! Carries substances on the wind as Gaussian puffs.
