//! Turns a recording into files for other tools, in the map's own coordinates.
//! `docs/exports.md` has the formats.

mod layer;
mod map;
mod moment;
mod places;
mod tables;
mod tracks;
mod trajectories;
mod zones;

pub use layer::{Slice, layer};
pub use map::{MapView, map};
pub use moment::Moment;
pub use places::Coordinates;
pub use tables::{Rows, commands, table};
pub use tracks::tracks;
pub use trajectories::trajectories;
pub use zones::{Exposure, zones};

use rescuesim_record::{BadInput, whole_layers};
use rescuesim_settings::suggest;
use rescuesim_world::{Layer, World};
use std::path::Path;

/// What the user should know of a file.
pub type Notes = Vec<String>;

/// In lower case.
fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn layer_named<'a>(world: &'a World, name: &str) -> Result<&'a Layer, BadInput> {
    world.layer(name).ok_or_else(|| {
        let known = whole_layers(world).map(|layer| &*layer.spec.name);
        BadInput(format!("the run has no layer `{name}`: {}", suggest(name, known)))
    })
}
