//! What never changes in a run: its tables, layers, groups, agents and wind.

use crate::frame::SENSOR_POSITION;
use crate::{Run, packet::Packet};
use anyhow::Result;
use bytes::Bytes;
use rescuesim_proto::{ColumnSpec, LayerSpec, Schema};
use rescuesim_record::{
    THREAT_MINUTES, Threat, is_internal_column, is_internal_layer, value_names,
};
use rescuesim_settings::{ADULT, Group, SOOT, Settings};
use rescuesim_world::standard::*;
use rescuesim_world::{Column, World};
use serde_json::{Map, Value, json};

const FIRE_STATES: [&str; 9] = [
    "untouched",
    "heating",
    "burning",
    "inferno",
    "wetted",
    "put out early",
    "put out",
    "put out late",
    "burnt out",
];

pub fn describe(run: &Run) -> Result<Bytes> {
    let (scene, schema, settings) = (run.recording.scene(), run.recording.schema(), &run.settings);
    let setup = scene.setup.as_ref();
    let sensor_position = SENSOR_POSITION.spec();
    let tables = schema.tables.iter().map(|table| {
        let columns = schema.columns.iter().chain([&sensor_position]);
        let columns = Value::from_iter(columns.filter(|it| it.table == table.name).map(column));
        json!({ "name": table.name, "owner": table.owner, "columns": columns })
    });
    let mut start = World::new(scene.schema.clone().unwrap_or_default());
    scene.world.iter().try_for_each(|delta| start.apply(delta))?;
    Ok(Packet::of(json!({
        "name": if scene.name.is_empty() { "run" } else { &scene.name },
        "credit": scene.credit,
        "seed": setup.map_or(0, |setup| setup.seed).to_string(),
        "cycle_s": setup.map_or(1.0, |setup| setup.cycle_s),
        "planned_cycles": setup.map_or(0, |setup| setup.last_cycle),
        "progress": run.progress(),
        "can_steer": run.link().is_some(),
        "simulators": scene.simulators,
        "teams": scene.teams,
        "tables": Value::from_iter(tables),
        "layers": Value::from_iter(schema.layers.iter().map(|it| layer(it, schema, settings))),
        "groups": Value::from_iter(settings.groups.iter().map(|it| group(it, settings))),
        "agents": agents(&start),
        "wind": settings.weather.wind_course(),
    })))
}

fn column(spec: &ColumnSpec) -> Value {
    json!({
        "name": spec.name,
        "owner": spec.owner,
        "type": format!("{:?}", spec.r#type()).to_lowercase(),
        "width": spec.width,
        "unit": spec.unit,
        "default": spec.default_value,
        "internal": is_internal_column(spec),
        "labels": labels(spec),
    })
}

fn labels(spec: &ColumnSpec) -> Option<Map<String, Value>> {
    let is = |column: Column<u8>| (&*spec.table, &*spec.name) == (column.table, column.name);
    let names = match () {
        _ if is(FIERYNESS) => FIRE_STATES.map(String::from).into(),
        _ if is(TRAPPED) => ["no", "yes"].map(String::from).into(),
        _ => value_names(spec),
    };
    let names = names.iter().enumerate().filter(|(_, name)| *name != "unspecified");
    let labels = names.map(|(value, name)| (value.to_string(), name.replace('_', " ").into()));
    Some(Map::from_iter(labels)).filter(|labels| !labels.is_empty())
}

fn layer(spec: &LayerSpec, schema: &Schema, settings: &Settings) -> Value {
    let name = spec.name.strip_suffix(".peak").unwrap_or(&spec.name);
    let gas = settings.gas(name);
    let mut pheromones = settings.pheromones.iter();
    let role = match name {
        SOOT => "smoke",
        LANDSLIDE => "landslide",
        _ if pheromones.any(|it| it.name == name || it.air_layer().as_deref() == Some(name)) => {
            "pheromone"
        }
        _ if gas.is_some() => "gas",
        _ => "other",
    };
    let threats = Threat::all_of(name, settings, THREAT_MINUTES).into_iter().map(|threat| {
        let name = format!("AEGL-{}", threat.level);
        json!({ "name": name, "meaning": threat.meaning, "value": threat.mg_m3 })
    });
    json!({
        "name": spec.name,
        "owner": spec.owner,
        "role": role,
        "unit": spec.unit,
        "cell_m": spec.cell_m,
        "heights_m": spec.heights_m,
        "internal": is_internal_layer(schema, &spec.name),
        "extinction": spec.extinction,
        "smell_threshold": spec.smell_threshold,
        "harmful_above": spec.harmful_above,
        "threats": Value::from_iter(threats),
    })
}

fn group(group: &Group, settings: &Settings) -> Value {
    let kind = settings.kind_of(group);
    json!({
        "name": group.name,
        "kind": group.kind.as_deref().unwrap_or(ADULT),
        "person": kind.person,
        "moves": kind.moves,
        "size": kind.size,
    })
}

fn agents(start: &World) -> Value {
    let [kinds, teams] = [KIND, TEAM].map(|column| start.column(column).unwrap_or_default());
    let agents = start.ids(BODIES).iter().zip(kinds).zip(teams).filter(|(_, team)| **team != 0);
    agents.map(|((id, kind), team)| json!({ "id": id, "kind": kind, "team": team })).collect()
}
