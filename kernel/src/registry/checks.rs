//! Whether one item of a registration is sound.

use super::Item;
use rescuesim_proto::*;
use rescuesim_world::standard::*;
use std::collections::BTreeMap;

const MAX_NAME_BYTES: usize = 64;
const MAX_WIDTH: u32 = 256;
const MAX_HEIGHTS: usize = 64;

/// The rule for every name in a schema, that of an owner included.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    Err(format!(
        "{name:?} is not a name of 1 to {MAX_NAME_BYTES} letters, digits, `_`, `-` and `.`"
    ))
}

pub(super) fn check_columns(columns: &[ColumnSpec], known: &Schema) -> Result<(), String> {
    let numbers = [HIT_POINTS, DAMAGE, BURIEDNESS, WATER, RUBBLE].map(|column| column.spec());
    let others = [VELOCITY.spec(), CARRIER.spec(), CALL.spec(), FIERYNESS.spec(), OUTLINE.spec()];
    let standard = [numbers, others].concat();
    let agreed = standard.iter().chain(&known.columns).map(|spec| (spec.name(), spec)).collect();
    columns.iter().try_for_each(|column| check_column(column, &agreed))
}

fn check_column(column: &ColumnSpec, agreed: &BTreeMap<String, &ColumnSpec>) -> Result<(), String> {
    check_name(&column.name)?;
    let name = column.name();
    if column.r#type() == ValueType::Unspecified || column.width > MAX_WIDTH {
        return Err(format!(
            "the column `{name}` needs a type, and a width of at most {MAX_WIDTH}"
        ));
    }
    if column.width == 0 && column.rounding != 0.0 {
        return Err(format!("the column `{name}` holds lists, which cannot be rounded"));
    }
    if !(column.default_value as f32).is_finite() || !is_size(column.rounding) {
        return Err(format!(
            "the column `{name}` needs a finite default, and a rounding of 0 or more"
        ));
    }
    match agreed.get(&name) {
        Some(agreed) if (agreed.r#type, agreed.width) != (column.r#type, column.width) => {
            Err(format!(
                "the column `{name}` must hold {} of {:?} in each row",
                agreed.width,
                agreed.r#type()
            ))
        }
        _ => Ok(()),
    }
}

pub(super) fn check_layer(layer: &LayerSpec) -> Result<(), String> {
    let (name, heights) = (&layer.name, &layer.heights_m);
    if !(0.01..=10_000.0).contains(&layer.cell_m) {
        return Err(format!(
            "the layer `{name}` has cells of {} m, outside 0.01 to 10000",
            layer.cell_m
        ));
    }
    let ascend =
        heights.iter().all(|height| height.is_finite()) && heights.is_sorted_by(|a, b| a < b);
    if !ascend || !(1..=MAX_HEIGHTS).contains(&heights.len()) {
        return Err(format!(
            "the layer `{name}` needs 1 to {MAX_HEIGHTS} heights in ascending order"
        ));
    }
    if ![layer.extinction, layer.smell_threshold, layer.harmful_above].into_iter().all(is_size) {
        return Err(format!(
            "the layer `{name}` has an extinction or a threshold that is not 0 or more"
        ));
    }
    Ok(())
}

pub(super) fn check_command(command: &CommandSpec) -> Result<(), String> {
    let is_faulty = |p: &&ParameterSpec| {
        p.r#type() == ParameterType::Unspecified || p.min_length > p.max_length
    };
    command.parameters.iter().find(is_faulty).map_or(Ok(()), |parameter| {
        Err(format!(
            "the parameter `{}` of `{}` needs a type and a range of lengths",
            parameter.name, command.name
        ))
    })
}

fn is_size(value: f64) -> bool {
    value.is_finite() && value >= 0.0
}
