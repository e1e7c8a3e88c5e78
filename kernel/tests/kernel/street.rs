//! The map and the bodies that the tests start from.

use glam::{DVec2, Vec2, vec2};
use rescuesim_geometry::{Area, AreaId, AreaKind, Map, Polygon};
use rescuesim_proto::*;
use rescuesim_settings::Settings;
use rescuesim_wire::encode_map;
use rescuesim_world::packed::pack;
use rescuesim_world::standard::*;
use rescuesim_world::{Column, Value};

pub const ROAD: u32 = 1;
pub const HOUSE: u32 = 2;

pub fn area(id: u32, kind: AreaKind, min: [f64; 2], max: [f64; 2]) -> Area {
    Area::new(AreaId(id), kind, Polygon::rectangle(DVec2::from(min), DVec2::from(max)))
}

/// A road with a closed house beside it.
pub fn street() -> Vec<Area> {
    vec![
        area(ROAD, AreaKind::Road, [0.0, 0.0], [100.0, 10.0]),
        area(HOUSE, AreaKind::Building, [0.0, 10.0], [10.0, 20.0]),
    ]
}

#[derive(Clone, Copy)]
pub struct Body {
    pub kind: u8,
    pub team: u8,
    pub status: u8,
    pub position: Vec2,
    pub z: f32,
    pub area: u32,
}

impl Body {
    /// Of the red team, on the road.
    pub fn agent(kind: u8, x: f32, y: f32) -> Self {
        let (status, z) = match kind {
            DRONE => (FLYING, 30.0),
            _ if CENTRES.contains(&kind) => (FIXED, 0.0),
            _ => (PRESENT, 0.0),
        };
        Self { kind, team: 1, status, position: vec2(x, y), z, area: ROAD }
    }

    pub fn civilian(x: f32, y: f32) -> Self {
        Self { team: 0, ..Self::agent(CIVILIAN, x, y) }
    }

    pub fn blue(self) -> Self {
        Self { team: 2, ..self }
    }

    pub fn inside(self, area: u32) -> Self {
        Self { area, ..self }
    }
}

/// Agent 1 is red and agent 2 blue. From agent 1, civilian 3 is in plain view, 4 is in the house
/// and 5 is out of range.
pub fn passers_by() -> [Body; 5] {
    [
        Body::agent(POLICE, 5.0, 5.0),
        Body::agent(POLICE, 95.0, 5.0).blue(),
        Body::civilian(25.0, 5.0),
        Body::civilian(5.0, 15.0).inside(HOUSE),
        Body::civilian(50.0, 5.0),
    ]
}

/// Bodies are numbered from 1.
pub fn scene(settings: &Settings, areas: Vec<Area>, bodies: &[Body]) -> Scene {
    let (columns, values) = [
        filled(KIND, bodies, |body| body.kind),
        filled(TEAM, bodies, |body| body.team),
        filled(STATUS, bodies, |body| body.status),
        filled(POSITION, bodies, |body| body.position),
        filled(Z, bodies, |body| body.z),
        filled(AREA, bodies, |body| body.area),
    ]
    .into_iter()
    .unzip();
    let rows = |table: &str, ids: Vec<u32>, columns| TableDelta {
        table: table.into(),
        added_ids: pack(&ids),
        columns,
        ..Default::default()
    };
    let buildings = areas.iter().filter(|area| area.kind == AreaKind::Building);
    let tables = vec![
        rows(BODIES, (1..=bodies.len() as u32).collect(), values),
        rows(BUILDINGS, buildings.map(|area| area.id.0).collect(), vec![]),
    ];
    Scene {
        setup: Some(Setup {
            map: Some(encode_map(&Map { areas, ..Map::default() })),
            scenario_json: serde_json::to_string(settings).unwrap(),
            seed: settings.seed,
            cycle_s: settings.cycle.0,
            last_cycle: settings.cycles(),
        }),
        schema: Some(Schema {
            tables: vec![TableSpec::new(BODIES), TableSpec::new(BUILDINGS)],
            columns,
            ..Default::default()
        }),
        world: Some(Delta { tables, ..Default::default() }),
        simulators: Vec::new(),
        teams: vec!["red".into(), "blue".into()],
        ..Scene::default()
    }
}

fn filled<T: Value>(
    column: Column<T>,
    bodies: &[Body],
    value: fn(&Body) -> T,
) -> (ColumnSpec, ColumnDelta) {
    (column.spec(), column.delta(&Vec::from_iter(bodies.iter().map(value))))
}
