//! Which way people take, and where they head along it. `docs/ways.md` describes the methods.
//!
//! `goals` keeps a field of ways for each goal, searched with the `tolls` of the ground and of the
//! `hindrances` that the last `review` found. `navigate` follows a way, and `trace` picks the heading.

pub mod goals;
pub mod hindrances;
pub mod memo;
pub mod navigate;
pub mod review;
mod tolls;
mod trace;
