//! The names that `proto/rescuesim/v1/standard.proto` agrees on and explains.

mod commands;
mod events;
mod slides;
mod vessels;

pub use commands::*;
pub use events::*;
pub use slides::*;
pub use vessels::*;

use crate::{Column, ListColumn, World};
use glam::Vec2;
use rescuesim_geometry::Polygon;
use rescuesim_proto::{BodyKind, BodyStatus, ContributionSpec, FieldSpec};

pub const BODIES: &str = "bodies";
pub const BUILDINGS: &str = "buildings";
pub const SENSORS: &str = "sensors";
pub const OBSTACLES: &str = "obstacles";
pub const REFUGES: &str = "refuges";
/// Only in perceptions.
pub const AREAS: &str = "areas";

pub const CIVILIAN: u8 = BodyKind::Civilian as u8;
pub const FIRE_BRIGADE: u8 = BodyKind::FireBrigade as u8;
pub const AMBULANCE: u8 = BodyKind::Ambulance as u8;
pub const POLICE: u8 = BodyKind::Police as u8;
pub const DRONE: u8 = BodyKind::Drone as u8;
pub const FIRE_STATION: u8 = BodyKind::FireStation as u8;
pub const AMBULANCE_CENTRE: u8 = BodyKind::AmbulanceCentre as u8;
pub const POLICE_OFFICE: u8 = BodyKind::PoliceOffice as u8;
/// The agents that walk.
pub const PLATOONS: [u8; 3] = [FIRE_BRIGADE, AMBULANCE, POLICE];
pub const CENTRES: [u8; 3] = [FIRE_STATION, AMBULANCE_CENTRE, POLICE_OFFICE];
pub const OBJECT: u8 = BodyKind::Object as u8;
pub const VEHICLE: u8 = BodyKind::Vehicle as u8;
pub const ANIMAL: u8 = BodyKind::Animal as u8;
/// Neither people nor agents.
pub const THINGS: [u8; 3] = [OBJECT, VEHICLE, ANIMAL];

pub const WAITING: u8 = BodyStatus::Waiting as u8;
pub const PRESENT: u8 = BodyStatus::Present as u8;
pub const EVACUATED: u8 = BodyStatus::Evacuated as u8;
pub const CARRIED: u8 = BodyStatus::Carried as u8;
pub const FLYING: u8 = BodyStatus::Flying as u8;
pub const FIXED: u8 = BodyStatus::Fixed as u8;

pub const FULL_HIT_POINTS: f32 = 10_000.0;
/// Of eyes and nose, above the feet.
pub const HEAD_HEIGHT_M: f64 = 1.5;

pub const KIND: Column<u8> = Column::new(BODIES, "kind", "").seen(0.0);
pub const TEAM: Column<u8> = Column::new(BODIES, "team", "").seen(0.0);
pub const GROUP: Column<u32> = Column::new(BODIES, "group", "");
pub const GOAL: Column<u32> = Column::new(BODIES, "goal", "");
pub const APPEAR_S: Column<f32> = Column::new(BODIES, "appear_s", "s");
pub const STATUS: Column<u8> = Column::new(BODIES, "status", "").seen(0.0);
pub const POSITION: Column<Vec2> = Column::new(BODIES, "position", "m").seen(0.0);
pub const Z: Column<f32> = Column::new(BODIES, "z", "m").seen(0.0);
pub const AREA: Column<u32> = Column::new(BODIES, "area", "").seen(0.0);
pub const VELOCITY: Column<Vec2> = Column::new(BODIES, "velocity", "m/s").seen(0.0);
pub const PRESSURE: Column<f32> = Column::new(BODIES, "pressure", "m/s2").felt();
pub const TRACK: Column<Vec2> = Column::new(BODIES, "track", "m");
pub const HIT_POINTS: Column<f32> =
    Column::new(BODIES, "hit_points", "").starting_at(FULL_HIT_POINTS as f64).seen(1000.0);
pub const DAMAGE: Column<f32> = Column::new(BODIES, "damage", "1/min").seen(50.0);
pub const BURIEDNESS: Column<f32> = Column::new(BODIES, "buriedness", "min").seen(0.0);
pub const CARRIER: Column<u32> = Column::new(BODIES, "carrier", "").seen(0.0);
pub const CALL: Column<u8> = Column::new(BODIES, "call", "");
pub const TRAPPED: Column<u8> = Column::new(BODIES, "trapped", "");
pub const WATER: Column<f32> = Column::new(BODIES, "water", "kg").felt();

pub const HEAT_RELEASE: Column<f32> = Column::new(BUILDINGS, "heat_release", "W").seen(1e5);
pub const HEAT_PARTS: Column<f32> = Column::new(BUILDINGS, "heat_parts", "W");
pub const BURNT: Column<f32> = Column::new(BUILDINGS, "burnt", "").seen(0.125);
pub const FIERYNESS: Column<u8> = Column::new(BUILDINGS, "fieryness", "").seen(0.0);
pub const TEMPERATURE: Column<f32> = Column::new(BUILDINGS, "temperature", "K").seen(1.0);
pub const BROKENNESS: Column<u8> = Column::new(BUILDINGS, "brokenness", "%").seen(0.0);
/// The values of [`FIERYNESS`] with which a building burns.
pub const BURNING: std::ops::RangeInclusive<u8> = 1..=3;

pub const OUTLINE: ListColumn<Vec2> = ListColumn(Column::new(OBSTACLES, "outline", "m").seen(0.0));
pub const OBSTACLE_POSITION: Column<Vec2> = Column::new(OBSTACLES, "position", "m").seen(0.0);
pub const OBSTACLE_AREA: Column<u32> = Column::new(OBSTACLES, "area", "").seen(0.0);
pub const RUBBLE: Column<f32> = Column::new(OBSTACLES, "rubble", "m2").seen(0.0);
pub const BLOCKS_FROM_S: Column<f32> = Column::new(OBSTACLES, "from_s", "s");
pub const BLOCKS_UNTIL_S: Column<f32> = Column::new(OBSTACLES, "until_s", "s");

pub const OCCUPIED_BEDS: Column<u32> = Column::new(REFUGES, "occupied_beds", "").seen(0.0);
pub const QUEUE: Column<u32> = Column::new(REFUGES, "queue", "").seen(0.0);

pub const HARM: &str = "harm";
pub const SLOW: &str = "slow";
pub const EMIT: &str = "emit";
pub const WOUND: &str = "wound";
pub const BURY: &str = "bury";
pub const CARRY: &str = "carry";
/// The subjects of a [`WOUND`].
pub const WOUND_CAUSES: [&str; 2] = ["collapse", "burial"];

/// Hit points by row of `bodies`, which are full if no simulator keeps them.
pub fn hit_points(world: &World) -> impl Fn(usize) -> f32 + Sync + '_ {
    let column = world.column(HIT_POINTS);
    move |row| column.map_or(FULL_HIT_POINTS, |values| values[row])
}

/// Of a row of `obstacles`.
pub fn outline(world: &World, row: usize) -> Polygon {
    shape_of(&world.list(OUTLINE, row).unwrap_or_default())
}

pub fn shape_of(outline: &[Vec2]) -> Polygon {
    Polygon { rings: vec![outline.iter().map(|corner| corner.as_dvec2()).collect()] }
}

/// The name of the column of `buildings` that holds a substance's level indoors.
pub fn indoor_column_name(substance: &str) -> String {
    format!("indoor.{substance}")
}

/// Likewise, for that level in each part of the cycle.
pub fn indoor_parts_name(substance: &str) -> String {
    format!("indoor_parts.{substance}")
}

/// The name of the column of `bodies` that holds what each agent has left of a pheromone.
pub fn budget_column_name(pheromone: &str) -> String {
    format!("budget.{pheromone}")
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

pub fn wound_spec() -> ContributionSpec {
    let spec = to_bodies(WOUND, FieldSpec::new("damage", "1/min", Some(0.0), None));
    ContributionSpec { subjects: WOUND_CAUSES.map(String::from).into(), ..spec }
}

pub fn bury_spec() -> ContributionSpec {
    to_bodies(BURY, FieldSpec::new("buriedness", "min", Some(0.0), None))
}

pub fn carry_spec() -> ContributionSpec {
    to_bodies(CARRY, FieldSpec::new("carrier", "", Some(0.0), None))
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
const EMISSION_SIZES: [(&str, &str); 7] = [
    ("z", "m"),
    ("mass", "kg"),
    ("start_s", "s"),
    ("duration_s", "s"),
    ("radius", "m"),
    ("heat", "W"),
    ("temperature", "K"),
];

pub fn emit_spec(substances: Vec<String>) -> ContributionSpec {
    let place = ["x", "y"].map(|name| FieldSpec::new(name, "m", None, None));
    let sizes = EMISSION_SIZES.map(|(name, unit)| FieldSpec::new(name, unit, Some(0.0), None));
    let shares =
        ["liquid_fraction", "vented"].map(|name| FieldSpec::new(name, "", Some(0.0), Some(1.0)));
    let fields = place.into_iter().chain(sizes).chain(shares).collect();
    ContributionSpec { name: EMIT.into(), fields, subjects: substances, ..Default::default() }
}
