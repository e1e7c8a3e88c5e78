//! The crowd paper's six local strategies. `docs/strategies.md` describes them.
//!
//! `dodge` has Strategies One and Two. `herd` has Three to Six as velocities in space, and `plans`
//! says who follows which, and when, for `mind` to decide. `detour` is our own.

pub mod detour;
pub mod dodge;
mod havens;
mod herd;
mod mind;
pub mod plans;
