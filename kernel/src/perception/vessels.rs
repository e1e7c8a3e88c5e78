//! Which tanks and pipes an agent sees.

use super::floors::{AreaFacts, Floors};
use glam::DVec2;
use rescuesim_world::World;
use rescuesim_world::standard::{VALVE, VESSEL_AREA, VESSEL_POSITION};

/// Their rows, ascending. `shows` says whether a point of an area is in sight.
pub(super) fn seen(
    world: &World,
    floors: &Floors,
    is_flying: bool,
    shows: impl Fn(DVec2, &AreaFacts) -> bool,
) -> Vec<usize> {
    let areas = world.column(VESSEL_AREA).unwrap_or_default();
    let is_seen = |&row: &usize| {
        let area = floors.area(areas[row]);
        let mut places = [VESSEL_POSITION, VALVE].into_iter().filter_map(|it| world.column(it));
        !(is_flying && area.has_roof()) && places.any(|all| shows(all[row].as_dvec2(), &area))
    };
    (0..areas.len()).filter(is_seen).collect()
}
