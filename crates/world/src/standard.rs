//! The names that `proto/rescuesim/v1/standard.proto` agrees on and explains.

use crate::{Column, World};
use glam::Vec2;
use rescuesim_proto::{
    BodyKind, BodyStatus, CommandSpec, ContributionSpec, FieldSpec, ParameterSpec, ParameterType,
};

pub const BODIES: &str = "bodies";
pub const BUILDINGS: &str = "buildings";
pub const SENSORS: &str = "sensors";

pub const CIVILIAN: u8 = BodyKind::Civilian as u8;
pub const WAITING: u8 = BodyStatus::Waiting as u8;
pub const PRESENT: u8 = BodyStatus::Present as u8;
pub const EVACUATED: u8 = BodyStatus::Evacuated as u8;

pub const FULL_HIT_POINTS: f32 = 10_000.0;
/// Of eyes and nose, above the feet.
pub const HEAD_HEIGHT_M: f64 = 1.5;

pub const KIND: Column<u8> = Column::new(BODIES, "kind", "").seen(0.0);
pub const TEAM: Column<u8> = Column::new(BODIES, "team", "").seen(0.0);
pub const GROUP: Column<u32> = Column::new(BODIES, "group", "");
pub const GOAL: Column<u32> = Column::new(BODIES, "goal", "");
pub const APPEAR_S: Column<f32> = Column::new(BODIES, "appear_s", "s");
pub const STATUS: Column<u8> = Column::new(BODIES, "status", "").felt();
pub const POSITION: Column<Vec2> = Column::new(BODIES, "position", "m").seen(0.0);
pub const Z: Column<f32> = Column::new(BODIES, "z", "m").seen(0.0);
pub const AREA: Column<u32> = Column::new(BODIES, "area", "").seen(0.0);
pub const VELOCITY: Column<Vec2> = Column::new(BODIES, "velocity", "m/s").seen(0.0);
pub const PRESSURE: Column<f32> = Column::new(BODIES, "pressure", "m/s2").felt();
pub const TRACK: Column<Vec2> = Column::new(BODIES, "track", "m");
pub const HIT_POINTS: Column<f32> =
    Column::new(BODIES, "hit_points", "").starting_at(FULL_HIT_POINTS as f64).seen(1000.0);

pub const HEAT_RELEASE: Column<f32> = Column::new(BUILDINGS, "heat_release", "W").seen(1e5);
pub const BURNT: Column<f32> = Column::new(BUILDINGS, "burnt", "").seen(0.125);

pub const HARM: &str = "harm";
pub const SLOW: &str = "slow";
pub const EMIT: &str = "emit";

pub const MOVE: &str = "move";
pub const STOP: &str = "stop";
pub const DEPOSIT: &str = "deposit";
pub const MAX_PATH_POINTS: usize = 256;

/// Hit points by row of `bodies`, which are full if no simulator keeps them.
pub fn hit_points(world: &World) -> impl Fn(usize) -> f32 + Sync + '_ {
    let column = world.column(HIT_POINTS);
    move |row| column.map_or(FULL_HIT_POINTS, |values| values[row])
}

pub fn harm_spec() -> ContributionSpec {
    to_bodies(HARM, FieldSpec::new("hit_points", "", Some(0.0), None))
}

pub fn slow_spec() -> ContributionSpec {
    to_bodies(
        SLOW,
        FieldSpec { default_value: 1.0, ..FieldSpec::new("factor", "", Some(0.0), Some(1.0)) },
    )
}

fn to_bodies(name: &str, field: FieldSpec) -> ContributionSpec {
    ContributionSpec {
        name: name.into(),
        table: BODIES.into(),
        fields: vec![field],
        ..Default::default()
    }
}

/// The fields of an emission that cannot be negative, with their units.
const EMISSION_SIZES: [(&str, &str); 6] = [
    ("z", "m"),
    ("mass", "kg"),
    ("start_s", "s"),
    ("duration_s", "s"),
    ("radius", "m"),
    ("heat", "W"),
];

pub fn emit_spec(substances: Vec<String>) -> ContributionSpec {
    let place = ["x", "y"].map(|name| FieldSpec::new(name, "m", None, None));
    let sizes = EMISSION_SIZES.map(|(name, unit)| FieldSpec::new(name, unit, Some(0.0), None));
    let fields = place.into_iter().chain(sizes).collect();
    ContributionSpec { name: EMIT.into(), fields, subjects: substances, ..Default::default() }
}

pub fn move_spec() -> CommandSpec {
    let path =
        ParameterSpec::new("path", ParameterType::Numbers, "m", 2..=2 * MAX_PATH_POINTS as u32);
    CommandSpec { name: MOVE.into(), parameters: vec![path], action: true, ..Default::default() }
}

pub fn stop_spec() -> CommandSpec {
    CommandSpec { name: STOP.into(), action: true, ..Default::default() }
}

pub fn deposit_spec() -> CommandSpec {
    let parameters = vec![
        ParameterSpec::new("kind", ParameterType::Text, "", 1..=64),
        ParameterSpec::new("mass", ParameterType::Numbers, "kg", 1..=1),
    ];
    CommandSpec { name: DEPOSIT.into(), parameters, ..Default::default() }
}
