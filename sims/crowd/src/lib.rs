//! Moves people and agents: SPH with a speed-headway law.
