//! Tanks and pipes.

use crate::{Column, ListColumn};
use glam::Vec2;
use rescuesim_proto::{ColumnSpec, VesselState};

pub const VESSELS: &str = "vessels";

pub const VESSEL_POSITION: Column<Vec2> = Column::new(VESSELS, "position", "m").seen(0.0);
pub const VESSEL_AREA: Column<u32> = Column::new(VESSELS, "area", "").seen(0.0);
pub const VALVE: Column<Vec2> = Column::new(VESSELS, "valve", "m").seen(0.0);
pub const VESSEL_SUBSTANCE: ListColumn<u8> =
    ListColumn(Column::new(VESSELS, "substance", "").seen(0.0));
pub const VESSEL_STATE: Column<u8> = Column::new(VESSELS, "state", "").seen(0.0);
pub const CONTENT: Column<f32> = Column::new(VESSELS, "content", "kg").seen(10.0);
pub const OUTFLOW: Column<f32> = Column::new(VESSELS, "outflow", "kg/s").seen(0.1);

/// The [`VESSEL_STATE`] of one that is worth shutting.
pub const LEAKING: u8 = VesselState::Leaking as u8;

pub fn vessel_columns() -> Vec<ColumnSpec> {
    vec![
        VESSEL_POSITION.spec(),
        VESSEL_AREA.spec(),
        VALVE.spec(),
        VESSEL_SUBSTANCE.spec(),
        VESSEL_STATE.spec(),
        CONTENT.spec(),
        OUTFLOW.spec(),
    ]
}
