//! Which building a floor is in.

use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Map, Solids};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;

pub struct Buildings {
    /// By row of the table `buildings`.
    pub ids: Vec<AreaId>,
    /// Only if there are storeys that could lie inside them.
    solids: Option<Solids>,
}

impl Buildings {
    pub fn of(map: &Map) -> Self {
        let buildings = map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let ids = Vec::from_iter(buildings.map(|area| area.id));
        let has_storeys = !ids.is_empty() && map.areas.iter().any(is_storey);
        Self { solids: has_storeys.then(|| Solids::of(map)), ids }
    }

    /// Of somebody who stands on an area, at a point of it.
    pub fn row_at(&self, area: &Area, point: impl FnOnce() -> DVec2) -> Option<u32> {
        let row = if area.kind == AreaKind::Building {
            self.ids.binary_search(&area.id).ok()
        } else {
            let (solids, point) = (self.solids.as_ref().filter(|_| is_storey(area))?, point());
            solids.building_at(point.extend(area.floor_at(point) + HEAD_HEIGHT_M))
        };
        row.map(|row| row as u32)
    }
}

fn is_storey(area: &Area) -> bool {
    matches!(area.kind, AreaKind::Room | AreaKind::Stair)
}
