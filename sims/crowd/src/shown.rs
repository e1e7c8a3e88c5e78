//! The columns that the crowd publishes, by row of `bodies`.

use crate::ground::Ground;
use crate::walker::{Role, Task, Walker};
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{
    AREA, CARRIED, EVACUATED, POSITION, PRESENT, PRESSURE, STATUS, TRAPPED, VELOCITY, Z,
};
use rescuesim_sim_sdk::{Output, Result, required};

#[derive(Default)]
pub struct Shown {
    /// Together, because walkers come in order of place and not of row.
    rows: Vec<Row>,
}

#[derive(Clone, Copy)]
struct Row {
    position: Vec2,
    velocity: Vec2,
    pressure: f32,
    z_m: f32,
    area: u32,
    status: u8,
    is_trapped: bool,
}

impl Shown {
    pub fn read(world: &World) -> Result<Self> {
        let trapped = required(world, TRAPPED)?;
        let (positions, velocities) = (required(world, POSITION)?, required(world, VELOCITY)?);
        let (pressures, heights) = (required(world, PRESSURE)?, required(world, Z)?);
        let (areas, statuses) = (required(world, AREA)?, required(world, STATUS)?);
        let row = |row: usize| Row {
            position: positions[row],
            velocity: velocities[row],
            pressure: pressures[row],
            z_m: heights[row],
            area: areas[row],
            status: statuses[row],
            is_trapped: trapped[row] != 0,
        };
        Ok(Self { rows: (0..positions.len()).map(row).collect() })
    }

    #[inline]
    pub fn show(&mut self, walker: &Walker, ground: &Ground) {
        self.show_in(walker, ground.mesh.area_of(walker.cell));
    }

    #[inline]
    pub fn show_in(&mut self, walker: &Walker, area: AreaId) {
        let is_out = walker.task == Task::Evacuated;
        self.rows[walker.row as usize] = Row {
            position: walker.position.as_vec2(),
            velocity: walker.velocity,
            pressure: if is_out { 0.0 } else { walker.pressure },
            z_m: walker.z_m,
            area: area.0,
            status: if is_out { EVACUATED } else { PRESENT },
            is_trapped: matches!(walker.task, Task::Trapped(_))
                && walker.build.role == Role::Civilian,
        };
    }

    pub fn show_caught(&mut self, row: u32, is_trapped: bool) {
        let row = &mut self.rows[row as usize];
        *row = Row { velocity: Vec2::ZERO, pressure: 0.0, status: PRESENT, is_trapped, ..*row };
    }

    pub fn show_trapped(&mut self, row: u32, is_trapped: bool) {
        self.rows[row as usize].is_trapped = is_trapped;
    }

    pub fn show_carried(&mut self, row: u32, carrier: u32) {
        let carrier = self.rows[carrier as usize];
        self.rows[row as usize] = Row { status: CARRIED, is_trapped: false, ..carrier };
    }

    pub fn show_drone(&mut self, row: u32, at: DVec2, velocity: Vec2, below: Option<AreaId>) {
        let row = &mut self.rows[row as usize];
        let area = below.map_or(row.area, |area| area.0);
        *row = Row { position: at.as_vec2(), velocity, area, ..*row };
    }

    pub fn place(&self, row: u32) -> (AreaId, DVec2) {
        let row = &self.rows[row as usize];
        (AreaId(row.area), row.position.as_dvec2())
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        self.rows.iter().map(|row| row.position)
    }

    /// From the positions `before`, which it brings up to date. The evacuated stay where they left.
    pub fn halfway(&self, before: &mut [Vec2]) -> impl Iterator<Item = Vec2> {
        self.rows.iter().zip(before).map(|(row, before)| {
            let from = std::mem::replace(before, row.position);
            if row.status == EVACUATED { row.position } else { from.midpoint(row.position) }
        })
    }

    pub fn publish(&self, out: &mut Output) {
        out.write(STATUS, &self.column(|row| row.status));
        out.write(POSITION, &self.column(|row| row.position));
        out.write(Z, &self.column(|row| row.z_m));
        out.write(AREA, &self.column(|row| row.area));
        out.write(VELOCITY, &self.column(|row| row.velocity));
        out.write(PRESSURE, &self.column(|row| row.pressure));
        out.write(TRAPPED, &self.column(|row| u8::from(row.is_trapped)));
    }

    fn column<T>(&self, value: impl Fn(&Row) -> T) -> Vec<T> {
        self.rows.iter().map(value).collect()
    }
}
