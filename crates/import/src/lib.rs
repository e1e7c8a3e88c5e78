//! Turns maps, terrain and surveys of real places into a scenario.
//!
//! Each file is opened in its own coordinates. Together they settle a [`Frame`], in which each gives
//! its [`Features`]. Those are laid out as a map.

pub mod error;
pub mod features;
pub mod frame;
pub mod layout;
pub mod osm;
pub mod projection;
pub mod report;
pub mod survey;

pub use error::{ImportError, Result};
pub use features::Features;
pub use frame::{Coverage, Frame};
pub use projection::Projection;
pub use report::Report;
