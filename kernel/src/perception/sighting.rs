//! Packs what agents perceive, as the schema allows.

use glam::DVec3;
use rescuesim_proto::{Sighting, Smell, Visibility};
use rescuesim_world::packed::{number, pack, push_number, size_of_value};
use rescuesim_world::{ColumnData, Id, Layer, World};

pub(super) fn sighting(
    world: &World,
    name: &str,
    rows_by_agent: &[Vec<usize>],
    sense: Visibility,
) -> Sighting {
    let counts: Vec<u32> = rows_by_agent.iter().map(|rows| rows.len() as u32).collect();
    let (rows, table_ids) = (rows_by_agent.concat(), world.ids(name));
    let ids: Vec<Id> = rows.iter().map(|&row| table_ids[row]).collect();
    let columns = world.table(name).into_iter().flat_map(|table| table.columns());
    let columns = columns
        .filter(|column| [sense, Visibility::Sight].contains(&column.spec.visibility()))
        .map(|column| {
            let rounding = if sense == Visibility::Sight { column.spec.rounding } else { 0.0 };
            (column.spec.name.clone(), values(column, &rows, rounding).into())
        });
    Sighting {
        table: name.into(),
        counts: pack(&counts),
        ids: pack(&ids),
        columns: columns.collect(),
    }
}

fn values(column: &ColumnData, rows: &[usize], rounding: f64) -> Vec<u8> {
    let (kind, mut bytes) = (column.spec.r#type(), Vec::new());
    for exact in rows.iter().map(|&row| column.row(row)) {
        if rounding == 0.0 {
            bytes.extend_from_slice(exact);
            continue;
        }
        for value in exact.chunks_exact(size_of_value(kind)) {
            push_number(kind, (number(kind, value) / rounding).round() * rounding, &mut bytes);
        }
    }
    bytes
}

pub(super) fn smell(layer: &Layer, noses: &[Option<DVec3>]) -> Smell {
    let reading = |nose: DVec3| {
        let (level, cell_m) = (layer.sample(nose), layer.spec.cell_m);
        let slope = |axis: DVec3| {
            (layer.sample(nose + axis * cell_m / 2.0) - layer.sample(nose - axis * cell_m / 2.0))
                / cell_m as f32
        };
        (f64::from(level) >= layer.spec.smell_threshold)
            .then(|| [level, slope(DVec3::X), slope(DVec3::Y)])
    };
    let readings: Vec<[f32; 3]> =
        noses.iter().map(|nose| nose.and_then(reading).unwrap_or_default()).collect();
    Smell { layer: layer.spec.name.clone(), readings: pack(&readings) }
}
