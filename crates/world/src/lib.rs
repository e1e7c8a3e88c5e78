//! Tables, layers, deltas and the state hash.

mod column;
mod column_data;
mod error;
mod layer;
pub mod packed;
pub mod random;
pub mod standard;
mod table;
mod world;

pub use column::{Column, Id, ListColumn, Value};
pub use column_data::ColumnData;
pub use error::DeltaError;
pub use layer::{Layer, TILE_SIDE, Tile, TileKey, Tiles};
pub use table::Table;
pub use world::World;
