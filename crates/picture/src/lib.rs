//! Draws a map and what is on it as a PNG.
//!
//! A [`Canvas`] takes shapes in the map's local metres, and pens and marks in pixels. A [`Page`] puts
//! a title, a legend, a scale and north round it.

mod canvas;
mod colour;
mod hills;
mod map;
mod mark;
mod page;
mod text;

pub use canvas::{Canvas, Pen};
pub use colour::Colour;
pub use map::draw_map;
pub use mark::Mark;
pub use page::{Entry, Page};
