//! The columns and layers that the page has asked for, as arrays that suit the GPU.

use crate::map::triangulate;
use crate::packet::{Element, Packet};
use crate::{Run, grid};
use anyhow::Result;
use bytes::Bytes;
use glam::{DVec2, Vec2, dvec2};
use rescuesim_proto::ValueType;
use rescuesim_world::packed::{COUNT_BYTES, size_of_value, unpack_list};
use rescuesim_world::standard::{OUTLINE, SENSORS};
use rescuesim_world::{Column, ColumnData, Id, Table};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// The world has no such column, but the scenario says where its sensors stand.
pub const SENSOR_POSITION: Column<Vec2> = Column::new(SENSORS, "position", "m");

#[derive(Deserialize)]
pub struct Wanted {
    cycle: u32,
    /// As in `bodies:position:z,buildings:burnt`.
    #[serde(default)]
    tables: String,
    /// As in `soot,chlorine@1.5`.
    #[serde(default)]
    layers: String,
}

pub fn encode(run: &Run, wanted: &Wanted) -> Result<Bytes> {
    let (replay, mut packet) = (run.at(wanted.cycle)?, Packet::default());
    let (mut tables, mut layers) = (Map::new(), Map::new());
    let parts = wanted.tables.split(',').map(|part| part.split_once(':').unwrap_or((part, "")));
    for (name, columns) in BTreeMap::from_iter(parts) {
        let Some(table) = replay.world().table(name) else { continue };
        let wanted = BTreeSet::from_iter(columns.split(':'));
        let mut encoded = encode_table(table, &wanted, &mut packet);
        if name == SENSORS && wanted.contains(SENSOR_POSITION.name) {
            let points: Vec<_> = table.ids().iter().map(|&id| sensor_position(run, id)).collect();
            let values: &[f32] = bytemuck::cast_slice(&points);
            encoded["columns"][SENSOR_POSITION.name] = numbers(values, 2, &mut packet);
        }
        tables.insert(name.into(), encoded);
    }
    for key in BTreeSet::from_iter(wanted.layers.split(',')) {
        let (name, height) = key.split_once('@').unwrap_or((key, ""));
        let Some(layer) = replay.world().layer(name) else { continue };
        let height_m = height.parse().ok().filter(|height: &f64| height.is_finite());
        layers.insert(key.into(), grid::encode(layer, height_m, &mut packet));
    }
    let (cycle, time_s) = (replay.cycle(), replay.time_s());
    Ok(packet.finish(json!({"cycle": cycle, "time_s": time_s, "tables": tables, "layers": layers})))
}

fn sensor_position(run: &Run, id: Id) -> Vec2 {
    let sensor = run.settings.sensors.get((id.0 as usize).wrapping_sub(1));
    sensor.map_or(Vec2::ZERO, |it| (dvec2(it.at.0[0], it.at.0[1]) - run.map.origin).as_vec2())
}

fn encode_table(table: &Table, wanted: &BTreeSet<&str>, packet: &mut Packet) -> Value {
    let columns = wanted.iter().filter_map(|&name| {
        Some((name.into(), encode_column(table.column(name)?, table.ids().len(), packet)))
    });
    let columns = Map::from_iter(columns);
    json!({ "ids": packet.array::<u32>(bytemuck::cast_slice(table.ids())), "columns": columns })
}

fn encode_column(column: &ColumnData, rows: usize, packet: &mut Packet) -> Value {
    let width = column.spec.width as usize;
    let mut encoded = match column.spec.r#type() {
        ValueType::U8 | ValueType::Unspecified => numbers::<u8>(&all(column, rows), width, packet),
        ValueType::U32 => numbers::<u32>(&all(column, rows), width, packet),
        ValueType::F32 => numbers::<f32>(&all(column, rows), width, packet),
        ValueType::F64 => {
            let narrow = |&value: &f64| (value as f32).clamp(f32::MIN, f32::MAX);
            numbers(&Vec::from_iter(all(column, rows).iter().map(narrow)), width, packet)
        }
    };
    if column.holds_lists() {
        let size = size_of_value(column.spec.r#type());
        let mut starts = vec![0];
        for row in 0..rows {
            starts.push(starts[row] + ((column.row(row).len() - COUNT_BYTES) / size) as u32);
        }
        encoded["starts"] = packet.array(&starts);
        if column.spec.name == OUTLINE.0.name && column.spec.r#type() == ValueType::F32 {
            encoded["triangles"] = packet.array(&fill(&all(column, rows), &starts));
        }
    }
    encoded
}

/// Row after row, and lists without their counts.
fn all<T: rescuesim_world::Value>(column: &ColumnData, rows: usize) -> Cow<'_, [T]> {
    if !column.holds_lists() {
        return column.values().unwrap_or_default().into();
    }
    (0..rows).flat_map(|row| unpack_list(column.row(row))).collect()
}

fn numbers<T: Element + Into<f64>>(values: &[T], width: usize, packet: &mut Packet) -> Value {
    let widen = |(min, max): (f64, f64), value: f64| {
        (if value < min { value } else { min }, if value > max { value } else { max })
    };
    let none = (f64::INFINITY, f64::NEG_INFINITY);
    let (min, max) = if values.is_empty() {
        (0.0, 0.0)
    } else if width <= 1 {
        values.iter().map(|&value| value.into()).fold(none, widen)
    } else {
        let square = |row: &[T]| row.iter().map(|&it| it.into() * it.into()).sum();
        let (min, max) = values.chunks_exact(width).map(square).fold(none, widen);
        (min.sqrt(), max.sqrt())
    };
    json!({ "values": packet.array(values), "width": width, "min": min, "max": max })
}

/// Triangles over the outlines, as indices of their corners.
fn fill(coordinates: &[f32], starts: &[u32]) -> Vec<u32> {
    let shapes = starts.array_windows().flat_map(|&[start, end]| {
        let corners = coordinates[start as usize..end as usize].as_chunks().0.iter();
        let ring: Vec<DVec2> = corners.map(|&corner| Vec2::from(corner).as_dvec2()).collect();
        triangulate(&[ring]).into_iter().flatten().map(move |corner| start / 2 + corner)
    });
    shapes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_proto::{ColumnDelta, Delta, Schema, TableDelta};
    use rescuesim_world::packed::{pack, push_list, unpack};
    use rescuesim_world::{ListColumn, World};

    #[test]
    fn a_strangers_lists_and_doubles_are_sent_and_its_outlines_filled() {
        const SHORE: ListColumn<f32> = ListColumn(Column::new("ponds", "outline", "m"));
        const FLOW: Column<DVec2> = Column::new("ponds", "flow", "m/s");
        let dart = [0.0, 0.0, 2.0, 1.0, 4.0, 0.0, 2.0, 3.0f32];
        let mut lists = Vec::new();
        [&dart[..6], &[], &dart].iter().for_each(|list| push_list(list, &mut lists));
        let shores = ColumnDelta { values: lists.into(), ..SHORE.0.delta(&[]) };
        let flows = FLOW.delta(&[dvec2(3.0, -4.0), DVec2::X, DVec2::Y]);
        let (added_ids, columns) = (pack(&[2u32, 5, 9]), vec![shores, flows]);
        let part = TableDelta { table: "ponds".into(), added_ids, columns, ..Default::default() };
        let columns = vec![SHORE.spec(), FLOW.spec()];
        let mut world = World::new(Schema { columns, ..Schema::default() });
        world.apply(&Delta { tables: vec![part], ..Delta::default() }).unwrap();

        let (wanted, mut packet) = (["flow", "outline"].into(), Packet::default());
        let table = encode_table(world.table("ponds").unwrap(), &wanted, &mut packet);
        let bytes = packet.finish("");
        let array = |array: &Value| {
            let [start, count] = [1, 2].map(|at| array["$array"][at].as_u64().unwrap() as usize);
            Vec::from_iter(unpack::<u32>(&bytes[8 + start..]).take(count))
        };
        let [flow, outline] = ["flow", "outline"].map(|name| &table["columns"][name]);
        assert!(flow["min"] == 1.0 && flow["max"] == 5.0);
        assert_eq!(array(&flow["values"])[..2], [3.0, -4.0].map(f32::to_bits));
        assert_eq!(array(&outline["starts"]), [0, 6, 6, 14]);
        // Both of the dart's triangles meet at its notch, which is corner 4.
        let mut corners = array(&outline["triangles"]);
        corners.sort();
        assert_eq!(corners, [0, 1, 2, 3, 4, 4, 5, 6, 6]);
    }
}
