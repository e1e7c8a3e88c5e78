//! What the standard names of `standard.proto` mean to somebody who looks at a run.

use rescuesim_proto::{BodyKind, BodyStatus, Call, ColumnSpec, Schema, VesselState};
use rescuesim_world::standard::*;
use rescuesim_world::{Layer, World};

/// Whether it is a part or a glimpse of another layer.
pub fn is_internal_layer(schema: &Schema, name: &str) -> bool {
    let is_numbered = |word: &str, stem| {
        word.strip_prefix(stem).is_some_and(|number: &str| number.parse::<u32>().is_ok())
    };
    let Some((whole, last)) = name.rsplit_once('.') else { return false };
    let is_piece = last == "steady"
        || ["part", "glimpse", "fine"].into_iter().any(|stem| is_numbered(last, stem));
    is_piece && schema.layers.iter().any(|layer| layer.name == whole)
}

/// Those that are neither internal nor the peak of another.
pub fn whole_layers(world: &World) -> impl Iterator<Item = &Layer> {
    world.layers().filter(|layer| {
        let name = &layer.spec.name;
        let is_peak = name.strip_suffix(".peak").is_some_and(|whole| world.layer(whole).is_some());
        !is_peak && !is_internal_layer(world.schema(), name)
    })
}

/// Whether it holds the moments within a cycle.
pub fn is_internal_column(spec: &ColumnSpec) -> bool {
    [(TRACK.table, TRACK.name), (HEAT_PARTS.table, HEAT_PARTS.name)]
        .contains(&(&spec.table, &spec.name))
        || (spec.table == BUILDINGS && spec.name.starts_with(&indoor_parts_name("")))
}

/// By value, as in `fire_brigade`. Empty for a column that holds no enum.
pub fn value_names(spec: &ColumnSpec) -> Vec<String> {
    macro_rules! names {
        ($values:ty, $prefix:literal, $zero:literal) => {{
            let values = (1..).map_while(|number| <$values>::try_from(number).ok());
            let names = values.map(|value| value.as_str_name()[$prefix.len()..].to_lowercase());
            std::iter::once($zero.into()).chain(names).collect()
        }};
    }
    match (spec.table.as_str(), spec.name.as_str()) {
        (BODIES, "kind") => names!(BodyKind, "BODY_KIND_", "unspecified"),
        (BODIES, "status") => names!(BodyStatus, "BODY_STATUS_", "unspecified"),
        (BODIES, "call") => names!(Call, "CALL_", "silent"),
        (VESSELS, "state") => names!(VesselState, "VESSEL_STATE_", "whole"),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_proto::LayerSpec;

    #[test]
    fn only_the_pieces_of_another_layer_are_left_out() {
        let pieces = ["gas.part12", "gas.part12.fine1", "gas.steady", "gas.glimpse1", "gas.peak"];
        let own = ["gas", "gas.particles", "tide.peak"];
        let layer = |name: &&str| LayerSpec { name: name.to_string(), ..Default::default() };
        let layers = pieces.iter().chain(&own).map(layer).collect();
        let world = World::new(Schema { layers, ..Default::default() });
        assert!(whole_layers(&world).map(|layer| &layer.spec.name).eq(own));
    }
}
