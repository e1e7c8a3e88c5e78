//! Areas, the navigation mesh and line of sight. Lengths are metres from the map's local origin.

mod boxes;
mod cliffs;
mod map;
mod nav;
pub mod overlay;
mod polygon;
mod relief;
mod sight;
mod solids;
mod thinning;

pub use boxes::Boxes;
pub use cliffs::{Surface, Travel};
pub use map::{Area, AreaId, AreaKind, Edge, Exit, Facility, Hydrant, Map, Material};
pub use nav::{
    Bend, CellId, Field, Gap, LEAST_GAP_M, Mesher, NavError, NavMesh, Room, Side, SideId, Target,
    Tolls, Walk, Way, convex, first_bend,
};
pub use polygon::{Bounds, Polygon, Segment, encloses};
pub use relief::Relief;
pub use sight::{Sight, View};
pub use solids::{Solid, Solids};
pub use thinning::{thinned, thinned_line};
