use crate::{Id, TileKey};

/// Why a delta does not fit the world. Each reads on from "the delta".
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DeltaError {
    #[error("names `{0}`, which nobody has registered")]
    UnknownName(String),
    #[error("names `{0}` twice")]
    Repeated(String),
    #[error("has ids for `{0}` that are not a strictly ascending array of uint32")]
    BadIds(String),
    #[error("names id {id}, which `{table}` does not have")]
    UnknownId { table: String, id: Id },
    #[error("adds id {id}, which `{table}` already has")]
    TakenId { table: String, id: Id },
    #[error("has {found} bytes for `{name}`, which needs {needed}")]
    WrongLength { name: String, found: usize, needed: usize },
    #[error("has bytes for `{name}` that are not {needed} lists of up to 65,536 values")]
    BadLists { name: String, needed: usize },
    #[error("has {value} in `{name}` for id {id}")]
    NotFinite { name: String, id: Id, value: f64 },
    #[error("has {value} in layer `{layer}`, tile {tile}")]
    TileNotFinite { layer: String, tile: TileKey, value: f64 },
    #[error("has tile {tile} for layer `{layer}`, which has only {heights} heights")]
    TileTooHigh { layer: String, tile: TileKey, heights: usize },
    #[error("takes `{name}` past its limit of {limit} {things}")]
    TooLarge { name: String, limit: usize, things: &'static str },
}
