//! The tables that a run starts with.

use crate::site::Site;
use glam::Vec2;
use rescuesim_geometry::AreaId;
use rescuesim_proto::{ColumnDelta, ColumnSpec, Delta, Schema, TableDelta, TableSpec};
use rescuesim_world::{Column, Value, packed::pack, standard::*};

/// Who somebody is, in the terms of the columns of the same names.
#[derive(Clone, Copy, Default)]
pub(crate) struct Role {
    pub kind: u8,
    pub team: u8,
    pub group: u32,
    pub goal: u32,
    pub appear_s: f32,
}

impl Role {
    /// While it is not waiting.
    pub fn status(self) -> u8 {
        match self.kind {
            DRONE => FLYING,
            kind if CENTRES.contains(&kind) => FIXED,
            _ => PRESENT,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub role: Role,
    pub position: Vec2,
    pub z: f32,
    pub area: AreaId,
    pub is_waiting: bool,
}

pub(crate) fn tables(bodies: &[Body], site: &Site, drone_height_m: f64) -> (Schema, Delta) {
    let z = |body: &Body| if body.role.kind == DRONE { drone_height_m as f32 } else { body.z };
    let (specs, columns) = [
        column(KIND, bodies, |body| body.role.kind),
        column(TEAM, bodies, |body| body.role.team),
        column(GROUP, bodies, |body| body.role.group),
        column(GOAL, bodies, |body| body.role.goal),
        column(APPEAR_S, bodies, |body| body.role.appear_s),
        column(STATUS, bodies, |body| if body.is_waiting { WAITING } else { body.role.status() }),
        column(POSITION, bodies, |body| body.position),
        column(Z, bodies, z),
        column(AREA, bodies, |body| body.area.0),
    ]
    .into_iter()
    .unzip();
    let table = |name: &str, ids: Vec<u32>, columns| TableDelta {
        table: name.into(),
        added_ids: pack(&ids),
        columns,
        ..TableDelta::default()
    };
    let parts = vec![
        table(BODIES, (1..=bodies.len() as u32).collect(), columns),
        table(BUILDINGS, site.buildings().collect(), Vec::new()),
    ];
    let tables = parts.iter().map(|part| TableSpec::new(&part.table)).collect();
    let schema = Schema { tables, columns: specs, ..Schema::default() };
    (schema, Delta { tables: parts, ..Delta::default() })
}

fn column<T: Value>(
    column: Column<T>,
    bodies: &[Body],
    value: impl Fn(&Body) -> T,
) -> (ColumnSpec, ColumnDelta) {
    (column.spec(), column.delta(&Vec::from_iter(bodies.iter().map(value))))
}
