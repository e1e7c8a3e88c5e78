//! Where a `move` leads, and how far the obstacles let an agent follow it.

use crate::ground::Ground;
use glam::DVec2;
use rescuesim_sim_sdk::geometry::{AreaId, CellId, Map, NavMesh};
use rescuesim_sim_sdk::proto::Command;
use rescuesim_sim_sdk::world::standard::MAX_PATH_POINTS;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// How far from an obstacle an agent means to wait.
const STAND_OFF_M: f64 = 0.3;
/// Beyond any map.
const FAR_M: f64 = 1e6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Itinerary {
    pub stops: Vec<(AreaId, DVec2)>,
    /// Those to keep to, in the command's order and as a set. None means any.
    areas: Vec<AreaId>,
    allowed: BTreeSet<AreaId>,
}

/// A place that can be reached.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Aim {
    pub cell: CellId,
    pub point: DVec2,
    /// Whether it only stands in for a stop that obstacles cut off.
    pub falls_short: bool,
}

pub fn points_of(command: &Command) -> Result<Vec<DVec2>, String> {
    let (pairs, odd) = command.numbers("path").as_chunks::<2>();
    if !odd.is_empty() || !(1..=MAX_PATH_POINTS).contains(&pairs.len()) {
        return Err(format!("`path` needs an x and a y for each of 1 to {MAX_PATH_POINTS} points"));
    }
    Ok(pairs.iter().map(|&pair| pair.into()).collect())
}

impl Itinerary {
    /// Where areas lie over one another, a point means the one nearest to the agent's level.
    pub fn new(command: &Command, ground: &Ground, here: (CellId, DVec2)) -> Result<Self, String> {
        let (mesh, start) = (&ground.clear_mesh, clear_spot(ground, here).0);
        let (points, first) = (points_of(command)?, mesh.area_of(start));
        let areas = areas_of(command, &ground.map, first)?;
        let allowed = areas.iter().copied().collect();
        let mut itinerary = Self { stops: Vec::new(), areas, allowed };
        let is_cut_off = |cell| mesh.component(cell) != mesh.component(start);
        let rank = |&cell: &_| {
            (is_cut_off(cell), mesh.level_of(cell).abs_diff(mesh.level_of(start)), cell)
        };
        for (point, number) in points.into_iter().zip(1..) {
            let cells = mesh.cells_at(point).filter(|&c| itinerary.allows(mesh.area_of(c), first));
            let stop = cells.min_by_key(rank).map(|cell| (cell, point)).or_else(|| {
                let cells = mesh.cells_of(*itinerary.areas.last()?).filter(|&c| !is_cut_off(c));
                stand_off(mesh, cells, point.clamp(DVec2::splat(-FAR_M), DVec2::splat(FAR_M)))
            });
            match stop {
                None if itinerary.areas.is_empty() => {
                    return Err(format!("point {number}, {point:.2}, is off the walkable area"));
                }
                Some((cell, spot)) if !is_cut_off(cell) => {
                    itinerary.stops.push((mesh.area_of(cell), spot));
                }
                _ => return Err(format!("there is no way to point {number}, {point:.2}")),
            }
        }
        Ok(itinerary)
    }

    /// Whether `again` asks for the same, be it from an area further on.
    pub fn goes_on_as(&self, again: &Self) -> bool {
        self.stops == again.stops
            && self.areas.is_empty() == again.areas.is_empty()
            && self.areas.ends_with(&again.areas)
    }

    /// For an agent who is now in `start`.
    pub fn allows(&self, area: AreaId, start: AreaId) -> bool {
        self.areas.is_empty() || area == start || self.allowed.contains(&area)
    }

    /// The stop; or else, in the last area on the way there that can be reached, the place nearest
    /// to the next.
    pub fn aim(&self, ground: &Ground, here: (CellId, DVec2), stop: usize) -> Aim {
        let (mesh, (area, point)) = (&ground.mesh, self.stops[stop]);
        let is_reached = self.reach(mesh, here.0);
        let spot = ground.footing(point, area).filter(|&(cell, _)| is_reached(cell));
        let (cell, nearest) = spot.unwrap_or_else(|| {
            let areas = self.areas_to(ground, here, (area, point));
            let in_each = areas.iter().enumerate().rev().map(|(index, &area)| {
                let door = areas.get(index + 1).and_then(|&next| door(&ground.map, area, next));
                let cells = mesh.cells_of(area).filter(|&cell| is_reached(cell));
                stand_off(mesh, cells, door.unwrap_or(point))
            });
            in_each.flatten().next().unwrap_or(here)
        });
        Aim { cell, point: nearest, falls_short: spot.is_none() }
    }

    /// Tells the cells that can be walked to from `start`.
    fn reach<'a>(&'a self, mesh: &'a NavMesh, start: CellId) -> impl Fn(CellId) -> bool {
        let (mut is_reached, mut open) = (Vec::new(), Vec::new());
        if !self.areas.is_empty() {
            (is_reached, open) = (vec![false; mesh.cells().len()], vec![start]);
        }
        while let Some(cell) = open.pop() {
            if self.allows(mesh.area_of(cell), mesh.area_of(start))
                && !std::mem::replace(&mut is_reached[cell.0 as usize], true)
            {
                open.extend(mesh.sides_of(cell).iter().filter_map(|side| mesh.beyond(side)));
            }
        }
        move |cell| match is_reached.get(cell.0 as usize) {
            Some(&is_reached) => is_reached,
            None => mesh.component(cell) == mesh.component(start),
        }
    }

    /// Those that it would pass on the way to a stop if there were no obstacles.
    fn areas_to(
        &self,
        ground: &Ground,
        here: (CellId, DVec2),
        (area, point): (AreaId, DVec2),
    ) -> Vec<AreaId> {
        if let Some(last) = self.areas.iter().rposition(|&listed| listed == area) {
            return self.areas[..=last].to_vec();
        }
        let mesh = &ground.clear_mesh;
        let end = mesh.nearest_in(point, area, STAND_OFF_M);
        end.and_then(|end| mesh.areas_between(clear_spot(ground, here), end)).unwrap_or_default()
    }
}

/// With `start` first, unless the command names it or has none.
fn areas_of(command: &Command, map: &Map, start: AreaId) -> Result<Vec<AreaId>, String> {
    let known = |&id: &f64| {
        let area = map.area(AreaId(id as u32)).filter(|area| f64::from(area.id.0) == id);
        area.map(|area| area.id).ok_or_else(|| format!("the map has no area {id}"))
    };
    let mut areas: Vec<_> = command.numbers("areas").iter().map(known).collect::<Result<_, _>>()?;
    if !areas.is_empty() && !areas.contains(&start) {
        areas.insert(0, start);
    }
    let (mut unjoined, mut open) = (BTreeSet::from_iter(areas.iter().copied()), vec![start]);
    // Two areas are joined if either names the other.
    let mut joins = BTreeSet::new();
    for area in unjoined.iter().filter_map(|&id| map.area(id)) {
        let named = area.neighbours.iter().flatten().filter(|id| unjoined.contains(id));
        joins.extend(named.flat_map(|&other| [(area.id, other), (other, area.id)]));
    }
    while let Some(id) = open.pop() {
        if unjoined.remove(&id) {
            open.extend(joins.range((id, AreaId(0))..=(id, AreaId(u32::MAX))).map(|join| join.1));
        }
    }
    match unjoined.first() {
        Some(area) => Err(format!("`areas` has no way from area {} to area {}", start.0, area.0)),
        None => Ok(areas),
    }
}

/// The same place in the mesh without obstacles.
fn clear_spot(ground: &Ground, (cell, point): (CellId, DVec2)) -> (CellId, DVec2) {
    let spot = ground.clear_mesh.nearest_in(point, ground.mesh.area_of(cell), FAR_M);
    spot.expect("obstacles only take ground away")
}

/// The middle of the widest opening between two areas.
fn door(map: &Map, from: AreaId, to: AreaId) -> Option<DVec2> {
    let openings = map.area(from)?.edges().filter(|edge| edge.neighbour == Some(to));
    let widest = openings.map(|edge| edge.segment).max_by_key(|line| line.length().to_bits())?;
    Some(widest.from.midpoint(widest.to))
}

fn stand_off(
    mesh: &NavMesh,
    cells: impl Iterator<Item = CellId>,
    towards: DVec2,
) -> Option<(CellId, DVec2)> {
    let (cell, spot) = mesh.nearest_among(cells, towards)?;
    Some((cell, spot.move_towards(mesh.middle(cell), STAND_OFF_M)))
}
