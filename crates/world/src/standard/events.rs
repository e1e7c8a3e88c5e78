//! What happens within a cycle, and is therefore published ahead.

use super::{BLOCKS_FROM_S, BLOCKS_UNTIL_S, OBSTACLES, shape_of};
use crate::{Column, ListColumn, World};
use glam::{DVec2, Vec2};
use rescuesim_geometry::{AreaId, Polygon};
use rescuesim_proto::{ColumnSpec, ContributionSpec, FieldSpec};

pub const FALLING: &str = "falling";
pub const FALL_POSITION: Column<Vec2> = Column::new(FALLING, "position", "m");
pub const FALL_SIZE: Column<Vec2> = Column::new(FALLING, "size", "m");
pub const FALL_Z: Column<f32> = Column::new(FALLING, "z", "m");
pub const FALL_HEIGHT: Column<f32> = Column::new(FALLING, "height", "m");
pub const FALL_FROM_S: Column<f32> = Column::new(FALLING, "from_s", "s");
pub const FALL_AREA: Column<u32> = Column::new(FALLING, "area", "");
pub const FALL_HARM: Column<f32> = Column::new(FALLING, "harm", "");
pub const GRAVITY: f64 = 9.81;

pub const FRONTS: &str = "fronts";
pub const FRONT_OUTLINE: ListColumn<Vec2> = ListColumn(Column::new(FRONTS, "outline", "m"));
pub const FRONT_LEVEL: Column<f32> = Column::new(FRONTS, "level", "");
pub const FRONT_ORIGIN: Column<Vec2> = Column::new(FRONTS, "origin", "m");
pub const FRONT_DIRECTION: Column<Vec2> = Column::new(FRONTS, "direction", "");
pub const FRONT_SPEED: Column<f32> = Column::new(FRONTS, "speed", "m/s");
pub const FRONT_FROM_S: Column<f32> = Column::new(FRONTS, "from_s", "s");
pub const FRONT_UNTIL_S: Column<f32> = Column::new(FRONTS, "until_s", "s");

pub const SHAKE: &str = "shake";
pub const AVOID: &str = "avoid";
pub const HINDER: &str = "hinder";

/// A row of `falling`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fall {
    pub position: DVec2,
    pub size: DVec2,
    pub z: f64,
    pub height: f64,
    pub from_s: f64,
    pub area: AreaId,
    pub harm: f32,
}

impl Fall {
    pub fn columns() -> Vec<ColumnSpec> {
        let numbers = [FALL_Z, FALL_HEIGHT, FALL_FROM_S, FALL_HARM].map(|column| column.spec());
        [&[FALL_POSITION.spec(), FALL_SIZE.spec(), FALL_AREA.spec()][..], &numbers].concat()
    }

    pub fn all_in(world: &World) -> Vec<Self> {
        let [positions, sizes] = [FALL_POSITION, FALL_SIZE].map(|column| world.column(column));
        let [zs, heights, from_s, harms] =
            [FALL_Z, FALL_HEIGHT, FALL_FROM_S, FALL_HARM].map(|column| world.column(column));
        let areas = world.column(FALL_AREA);
        let read = |row: usize| {
            Some(Self {
                position: positions?.get(row)?.as_dvec2(),
                size: sizes?[row].as_dvec2(),
                z: zs?[row].into(),
                height: heights?[row].into(),
                from_s: from_s?[row].into(),
                area: AreaId(areas?[row]),
                harm: harms?[row],
            })
        };
        (0..).map_while(read).collect()
    }

    /// When its underside has come down to a height.
    pub fn reaches_s(&self, z: f64) -> f64 {
        self.from_s + (2.0 * (self.z - z).max(0.0) / GRAVITY).sqrt()
    }
}

/// A row of `fronts`.
#[derive(Clone, Debug, PartialEq)]
pub struct Front {
    pub space: Polygon,
    pub level: i32,
    pub origin: DVec2,
    /// Zero for a circle that grows.
    pub direction: DVec2,
    pub speed: f64,
    pub from_s: f64,
    pub until_s: f64,
}

impl Front {
    pub fn columns() -> Vec<ColumnSpec> {
        let numbers = [FRONT_LEVEL, FRONT_SPEED, FRONT_FROM_S, FRONT_UNTIL_S].map(|c| c.spec());
        [&[FRONT_OUTLINE.spec(), FRONT_ORIGIN.spec(), FRONT_DIRECTION.spec()][..], &numbers]
            .concat()
    }

    pub fn all_in(world: &World) -> Vec<Self> {
        let read = |row: usize| {
            Some(Self {
                origin: world.column(FRONT_ORIGIN)?.get(row)?.as_dvec2(),
                space: shape_of(&world.list(FRONT_OUTLINE, row)?),
                level: world.column(FRONT_LEVEL)?[row] as i32,
                direction: world.column(FRONT_DIRECTION)?[row].as_dvec2(),
                speed: world.column(FRONT_SPEED)?[row].into(),
                from_s: world.column(FRONT_FROM_S)?[row].into(),
                until_s: world.column(FRONT_UNTIL_S)?[row].into(),
            })
        };
        (0..).map_while(read).collect()
    }

    /// How far it has come.
    pub fn reach_m(&self, time_s: f64) -> f64 {
        self.speed * (time_s.min(self.until_s) - self.from_s).max(0.0)
    }

    /// How far a point is ahead of it, or behind it if that is negative, and the way that it moves there.
    pub fn lead(&self, point: DVec2, time_s: f64) -> (f64, DVec2) {
        let offset = point - self.origin;
        let way = self.direction.try_normalize().unwrap_or_else(|| offset.normalize_or(DVec2::X));
        (offset.dot(way) - self.reach_m(time_s), way)
    }
}

pub fn shake_spec() -> ContributionSpec {
    let fields = [("acceleration", "m/s2"), ("start_s", "s"), ("duration_s", "s")];
    let fields = fields.map(|(name, unit)| FieldSpec::new(name, unit, Some(0.0), None)).into();
    ContributionSpec { name: SHAKE.into(), fields, ..Default::default() }
}

pub fn hinder_spec() -> ContributionSpec {
    let fields = vec![
        FieldSpec::new("x", "m", None, None),
        FieldSpec::new("y", "m", None, None),
        FieldSpec::new("side", "m", Some(0.0), None),
        FieldSpec::new("from_s", "s", Some(0.0), None),
        FieldSpec::new("building", "", Some(0.0), None),
        FieldSpec::new("loss", "", Some(0.0), Some(0.99)),
    ];
    ContributionSpec { name: HINDER.into(), fields, ..Default::default() }
}

pub fn avoid_spec() -> ContributionSpec {
    let fields = vec![
        FieldSpec::new("x", "m", None, None),
        FieldSpec::new("y", "m", None, None),
        FieldSpec::new("radius", "m", Some(0.0), Some(10_000.0)),
        FieldSpec::new("danger", "", Some(0.0), Some(1.0)),
        FieldSpec::new("noticed", "m", Some(0.0), Some(10_000.0)),
        FieldSpec::new("airborne", "", Some(0.0), Some(1.0)),
        FieldSpec::new("building", "", Some(0.0), None),
        FieldSpec::new("from_s", "s", Some(0.0), None),
    ];
    ContributionSpec { name: AVOID.into(), fields, ..Default::default() }
}

/// The rows of `obstacles` that block the way, ascending. The others are published ahead of their
/// time, or are doors that have opened.
pub fn blocking_rows(world: &World, time_s: f64) -> impl Iterator<Item = usize> {
    let [from_s, until_s] = [BLOCKS_FROM_S, BLOCKS_UNTIL_S].map(|column| world.column(column));
    let now_s = time_s as f32;
    (0..world.ids(OBSTACLES).len()).filter(move |&row| {
        from_s.is_none_or(|from_s| from_s[row] <= now_s)
            && until_s.is_none_or(|until_s| until_s[row] == 0.0 || now_s < until_s[row])
    })
}
