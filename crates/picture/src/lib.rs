//! Draws a map and what is on it as a PNG.
//!
//! A [`Canvas`] takes shapes in the map's local metres, and pens and marks in pixels. A [`Drawing`] is a
//! canvas with a map on it, and its legend. A [`Page`] puts a title, that legend, a scale and north round it.

mod canvas;
mod colour;
mod hills;
mod layers;
mod map;
mod mark;
mod page;
mod scale;
mod state;
mod text;
pub mod words;

pub use canvas::{Canvas, Pen};
pub use colour::Colour;
pub use layers::cells;
pub use map::{Drawing, draw_map};
pub use mark::Mark;
pub use page::{Entry, Page, round_down};
pub use scale::Scale;
