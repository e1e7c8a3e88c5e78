//! The values of one row, or at one point.

use crate::{Run, packet::Packet};
use anyhow::Result;
use bytes::Bytes;
use glam::dvec3;
use rescuesim_proto::{ColumnSpec, ValueType};
use rescuesim_record::{is_internal_column, is_internal_layer};
use rescuesim_world::Id;
use rescuesim_world::packed::{COUNT_BYTES, number, size_of_value};
use rescuesim_world::standard::HEAD_HEIGHT_M;
use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
pub struct RowAt {
    cycle: u32,
    table: String,
    id: Id,
}

#[derive(Deserialize)]
pub struct PointAt {
    cycle: u32,
    x: f64,
    y: f64,
}

pub fn row(run: &Run, RowAt { cycle, table, id }: &RowAt) -> Result<Bytes> {
    let replay = run.at(*cycle)?;
    let row = replay.world().table(table).and_then(|table| {
        let row = table.row_of(*id)?;
        let columns = table.columns().filter(|it| !is_internal_column(&it.spec));
        Some(Map::from_iter(columns.map(|it| (it.spec.name.clone(), cell(&it.spec, it.row(row))))))
    });
    Ok(Packet::of(row))
}

/// `bytes` are one row of the column, as it travels.
pub fn cell(spec: &ColumnSpec, bytes: &[u8]) -> Value {
    let (kind, is_list) = (spec.r#type(), spec.width == 0);
    let bytes = &bytes[if is_list { COUNT_BYTES } else { 0 }..];
    let value = |bytes: &[u8]| match kind {
        ValueType::F32 | ValueType::F64 => Value::from(number(kind, bytes)),
        _ => Value::from(number(kind, bytes) as u32),
    };
    let is_letters =
        |text: &&str| is_list && kind == ValueType::U8 && !text.contains(char::is_control);
    match str::from_utf8(bytes).ok().filter(is_letters) {
        Some(text) => text.into(),
        None if spec.width == 1 => value(bytes),
        None => bytes.chunks_exact(size_of_value(kind)).map(value).collect(),
    }
}

pub fn point(run: &Run, &PointAt { cycle, x, y }: &PointAt) -> Result<Bytes> {
    let replay = run.at(cycle)?;
    let layers = replay
        .world()
        .layers()
        .filter(|layer| !is_internal_layer(replay.world().schema(), &layer.spec.name));
    let values =
        layers.map(|it| (it.spec.name.clone(), it.sample(dvec3(x, y, HEAD_HEIGHT_M)).into()));
    Ok(Packet::of(Map::from_iter(values)))
}
