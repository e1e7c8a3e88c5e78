//! Which building a floor is in.

use glam::DVec2;
use rescuesim_sim_sdk::geometry::{Area, AreaId, AreaKind, Bounds, Boxes, Map, Polygon};
use rescuesim_sim_sdk::world::standard::HEAD_HEIGHT_M;

pub struct Buildings {
    /// By row of the table `buildings`.
    pub ids: Vec<AreaId>,
    /// Only if there are storeys that could lie inside them: each one's outline and the height of its
    /// roof. Holes do not count, since a stair is cut out of the ground floor.
    shells: Vec<(Polygon, f64)>,
    boxes: Boxes,
}

impl Buildings {
    pub fn of(map: &Map) -> Self {
        let buildings = map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let has_storeys = map.areas.iter().any(is_storey);
        let shell = |area: &Area| {
            (Polygon { rings: area.shape.rings[..1].into() }, area.floor_z + area.height)
        };
        let shells = Vec::from_iter(buildings.clone().filter(|_| has_storeys).map(shell));
        let boxes = Boxes::new(shells.iter().map(|(outline, _)| outline.bounds()));
        Self { ids: buildings.map(|area| area.id).collect(), shells, boxes }
    }

    /// Of somebody who stands on an area, at a point of it.
    pub fn row_at(&self, area: &Area, point: impl FnOnce() -> DVec2) -> Option<u32> {
        let row = if area.kind == AreaKind::Building {
            self.ids.binary_search(&area.id).ok()
        } else {
            let point = is_storey(area).then(point)?;
            self.boxes.meeting(Bounds::around([point])).into_iter().find(|&row| {
                let (outline, roof_m) = &self.shells[row];
                area.floor_at(point) + HEAD_HEIGHT_M < *roof_m && outline.contains(point)
            })
        };
        row.map(|row| row as u32)
    }
}

fn is_storey(area: &Area) -> bool {
    matches!(area.kind, AreaKind::Room | AreaKind::Stair)
}
