//! Earth that moves, and what it leaves.

use rescuesim_proto::{ContributionSpec, FieldSpec};

/// The layer, and the subject of what a slide contributes.
pub const LANDSLIDE: &str = "landslide";
pub const SWEEP: &str = "sweep";
pub const DEBRIS: &str = "debris";

const MOST_COORDINATE_M: f32 = 1e6;
const MOST_SPEED: f32 = 1000.0;

/// The name of the layer that holds the most that each cell of another has had.
pub fn peak_layer_name(layer: &str) -> String {
    format!("{layer}.peak")
}

pub fn sweep_spec() -> ContributionSpec {
    let velocity = ["velocity_x", "velocity_y"]
        .map(|name| FieldSpec::new(name, "m/s", Some(-MOST_SPEED), Some(MOST_SPEED)));
    let sizes = [("until_s", "s"), ("thickness", "m"), ("harm", ""), ("buriedness", "min")]
        .map(|(name, unit)| FieldSpec::new(name, unit, Some(0.0), None));
    let fields = square_fields().chain(velocity).chain(sizes).collect();
    ContributionSpec { name: SWEEP.into(), fields, ..Default::default() }
}

pub fn debris_spec() -> ContributionSpec {
    ContributionSpec {
        name: DEBRIS.into(),
        fields: square_fields().collect(),
        ..Default::default()
    }
}

fn square_fields() -> impl Iterator<Item = FieldSpec> {
    let place = ["x", "y"]
        .map(|name| FieldSpec::new(name, "m", Some(-MOST_COORDINATE_M), Some(MOST_COORDINATE_M)));
    let side = FieldSpec::new("side", "m", Some(0.01), Some(MOST_COORDINATE_M));
    let from = FieldSpec::new("from_s", "s", Some(0.0), None);
    place.into_iter().chain([FieldSpec { default_value: 1.0, ..side }, from])
}
