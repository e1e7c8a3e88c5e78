//! Packs what agents perceive, as the schema allows.

use crate::registry::is_open_to;
use glam::DVec3;
use rescuesim_proto::{Sighting, Smell, Visibility};
use rescuesim_world::packed::{number, pack, push_number, size_of_value};
use rescuesim_world::{ColumnData, Id, Layer, World};

pub(super) fn sighting(
    world: &World,
    name: &str,
    rows_by_agent: &[Vec<usize>],
    sense: Visibility,
    team: u8,
) -> Sighting {
    let counts: Vec<u32> = rows_by_agent.iter().map(|rows| rows.len() as u32).collect();
    let (rows, table_ids) = (rows_by_agent.concat(), world.ids(name));
    let ids: Vec<Id> = rows.iter().map(|&row| table_ids[row]).collect();
    let columns = world.table(name).into_iter().flat_map(|table| table.columns());
    let columns = columns
        .filter(|column| [sense, Visibility::Sight].contains(&column.spec.visibility()))
        .filter(|column| is_open_to(team, column.spec.team))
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
            push_number(kind, rounded(number(kind, value), rounding), &mut bytes);
        }
    }
    bytes
}

/// As in the league, half of an odd step counts from the whole number below.
fn rounded(value: f64, step: f64) -> f64 {
    let shift = if step > 1.0 && step % 2.0 == 1.0 { 0.5 } else { 0.0 };
    ((value + shift) / step).round() * step
}

#[derive(Clone, Copy)]
pub(super) struct Nose {
    pub at: DVec3,
    pub is_flying: bool,
}

pub(super) fn smell(layer: &Layer, noses: &[Option<Nose>]) -> Smell {
    let top_m = layer.spec.heights_m.last().copied().unwrap_or_default();
    let reading = |Nose { at: nose, is_flying }| {
        let (level, cell_m) = (layer.sample(nose), layer.spec.cell_m);
        let slope = |axis: DVec3| {
            (layer.sample(nose + axis * cell_m / 2.0) - layer.sample(nose - axis * cell_m / 2.0))
                / cell_m as f32
        };
        // A sample above the top would tell a drone what lies on the ground.
        (f64::from(level) >= layer.spec.smell_threshold && !(is_flying && nose.z > top_m))
            .then(|| [level, slope(DVec3::X), slope(DVec3::Y)])
    };
    let readings: Vec<[f32; 3]> =
        noses.iter().map(|nose| nose.and_then(reading).unwrap_or_default()).collect();
    Smell { layer: layer.spec.name.clone(), readings: pack(&readings) }
}
