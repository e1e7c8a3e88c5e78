//! The columns that the crowd publishes, by row of `bodies`.

use crate::ground::Ground;
use crate::walker::{Task, Walker};
use glam::{DVec2, Vec2};
use rescuesim_sim_sdk::geometry::AreaId;
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::{
    AREA, CARRIED, EVACUATED, POSITION, PRESENT, PRESSURE, STATUS, VELOCITY, Z,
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
    /// `trapped` lists rows in ascending order.
    pub fn read(world: &World, trapped: &[u32]) -> Result<Self> {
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
            is_trapped: trapped.binary_search(&(row as u32)).is_ok(),
        };
        Ok(Self { rows: (0..positions.len()).map(row).collect() })
    }

    #[inline]
    pub fn show(&mut self, walker: &Walker, ground: &Ground) {
        let is_out = walker.task == Task::Evacuated;
        self.rows[walker.row as usize] = Row {
            position: walker.position.as_vec2(),
            velocity: walker.velocity,
            pressure: if is_out { 0.0 } else { walker.pressure },
            z_m: ground.floor(walker.cell).z_m,
            area: ground.mesh.area_of(walker.cell).0,
            status: if is_out { EVACUATED } else { PRESENT },
            is_trapped: matches!(walker.task, Task::Trapped(_)),
        };
    }

    pub fn show_caught(&mut self, row: u32, is_trapped: bool) {
        let row = &mut self.rows[row as usize];
        *row = Row { velocity: Vec2::ZERO, pressure: 0.0, status: PRESENT, is_trapped, ..*row };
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

    pub fn trapped(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().zip(0..).filter(|(row, _)| row.is_trapped).map(|(_, index)| index)
    }

    pub fn publish(&self, out: &mut Output) {
        out.write(STATUS, &self.column(|row| row.status));
        out.write(POSITION, &self.column(|row| row.position));
        out.write(Z, &self.column(|row| row.z_m));
        out.write(AREA, &self.column(|row| row.area));
        out.write(VELOCITY, &self.column(|row| row.velocity));
        out.write(PRESSURE, &self.column(|row| row.pressure));
        out.report("trapped", self.trapped().count() as f64);
    }

    fn column<T>(&self, value: impl Fn(&Row) -> T) -> Vec<T> {
        self.rows.iter().map(value).collect()
    }
}
