//! Where doors have room, and cutting them into the walls.

use super::PASSAGE_M;
use super::blocks::Block;
use super::lines::Lines;
use super::shapes::{Strip, middle};
use glam::DVec2;
use rescuesim_geometry::overlay::snapped;
use rescuesim_geometry::{AreaKind, Bounds, Polygon, Segment};
use std::collections::BTreeMap;

/// The second is for where the first has no room.
const WIDTHS_M: [f64; 2] = [1.6, PASSAGE_M];
/// Of wall beside a door.
const JAMB_M: f64 = 0.05;
/// From a wall to the middle of a path along it.
pub const STAND_OFF_M: f64 = PASSAGE_M / 2.0 + 0.05;
/// Between the places along a wall that are tried.
const SPACING_M: f64 = 6.0;
/// How far an entrance may lie from its wall, and the least distance between two doors.
const ENTRANCE_REACH_M: f64 = 2.0;
/// Walls that are nearer to each other are one.
const SAME_WALL_M: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WallId {
    pub block: usize,
    pub edge: usize,
}

/// All that a path must not cross. Those of blocks say which they are.
pub type Walls = Lines<Option<WallId>>;

#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub wall: WallId,
    /// With its block to the left.
    pub opening: Segment,
    /// The wall that it leads through into the next building; `None` if it leads outdoors.
    pub beyond: Option<WallId>,
    pub is_entrance: bool,
}

/// What lies before an opening, between two distances from it.
fn before(opening: Segment, start_m: f64, end_m: f64) -> Strip {
    let (from, outwards) = (middle(opening), (opening.from - opening.to).perp());
    let axis = Segment { from, to: from + outwards };
    Strip { axis, width_m: opening.length() + JAMB_M }.between(start_m, end_m)
}

/// Where a path to an opening ends.
pub fn front(opening: Segment) -> DVec2 {
    before(opening, 0.0, STAND_OFF_M).axis.to
}

/// The ground before an opening. It reaches in a little, so that it covers the whole edge.
pub fn apron(opening: Segment) -> Polygon {
    before(opening, -JAMB_M, PASSAGE_M + 0.2).shape()
}

/// As near to a distance along the wall as there is room.
fn opening_at(wall: Segment, at_m: f64, width_m: f64) -> Option<Segment> {
    let (least_m, most_m) = (JAMB_M, wall.length() - JAMB_M - width_m);
    let start_m = (least_m <= most_m).then(|| (at_m - width_m / 2.0).clamp(least_m, most_m))?;
    let jamb = |at_m| snapped(wall.from.move_towards(wall.to, at_m));
    Some(Segment { from: jamb(start_m), to: jamb(start_m + width_m) })
}

/// Every door to the outside that a block might get: at its entrances, and all along its walls.
pub fn outer(index: usize, block: &Block, walls: &Walls) -> Vec<Door> {
    let shape = &block.area.shape;
    let is_plan = block.area.kind != AreaKind::Building;
    let own: Vec<_> = shape.edges().take(if is_plan { shape.rings[0].len() } else { !0 }).collect();
    let door_at = |edge: usize, at_m: f64, is_entrance: bool| {
        let wall = WallId { block: index, edge };
        let mut openings = WIDTHS_M.into_iter().filter_map(|it| opening_at(own[edge], at_m, it));
        let opening = openings.find(|&opening| {
            let room = before(opening, -SAME_WALL_M, 2.0 * STAND_OFF_M);
            walls.meeting(room).all(|(_, other)| other == Some(wall))
        })?;
        Some(Door { wall, opening, beyond: None, is_entrance })
    };
    let entrances = block.entrances.iter().filter_map(|&point| {
        let away_m = |&edge: &usize| own[edge].distance_to(point);
        let mut near: Vec<_> = (0..own.len()).filter(|it| away_m(it) < ENTRANCE_REACH_M).collect();
        near.sort_by(|a, b| away_m(a).total_cmp(&away_m(b)));
        let along_m = |wall: Segment| wall.nearest_to(point).distance(wall.from);
        near.into_iter().find_map(|edge| door_at(edge, along_m(own[edge]), true))
    });
    let mut doors: Vec<Door> = Vec::new();
    let is_apart = |door: &Door, others: &[Door]| {
        let away_m = |other: &Door| middle(other.opening).distance(middle(door.opening));
        others.iter().all(|other| other.wall != door.wall || away_m(other) > ENTRANCE_REACH_M)
    };
    for door in entrances {
        doors.extend(is_apart(&door, &doors).then_some(door));
    }
    let entrances = doors.len();
    for (edge, wall) in own.iter().enumerate() {
        let count = (wall.length() / SPACING_M).round().max(1.0);
        let places_m = (0..count as usize).map(|k| (k as f64 + 0.5) / count * wall.length());
        for door in places_m.filter_map(|at_m| door_at(edge, at_m, false)) {
            doors.extend(is_apart(&door, &doors[..entrances]).then_some(door));
        }
    }
    doors
}

/// A door that it might get into each later building that stands too near for a path between them.
pub fn inner(index: usize, blocks: &[Block], walls: &Walls) -> Vec<Door> {
    let is_building = |index: usize| blocks[index].area.kind == AreaKind::Building;
    let mut doors = BTreeMap::new();
    for (edge, own) in blocks[index].area.shape.edges().enumerate() {
        let wall = WallId { block: index, edge };
        for (other, beyond) in walls.near(Bounds::around([own.from, own.to]).grown(PASSAGE_M)) {
            let Some(beyond) = beyond.filter(|it| it.block > index) else { continue };
            let [from, to] = [other.to, other.from].map(|end| own.nearest_to(end));
            let facing = Segment { from, to };
            let is_opposite = (to - from).dot(own.to - own.from) > 0.0
                && (own.to - own.from).normalize().dot((other.to - other.from).normalize()) < -0.95;
            let is_free = |&opening: &Segment| {
                let gap_m = other.distance_to(opening.from).max(other.distance_to(opening.to));
                let is_before = before(opening, -SAME_WALL_M, PASSAGE_M).meets(other);
                let mut met = walls.meeting(before(opening, -SAME_WALL_M, gap_m + SAME_WALL_M));
                is_before
                    && gap_m < PASSAGE_M
                    && met.all(|(_, id)| id == Some(wall) || id == Some(beyond))
            };
            if is_opposite && is_building(index) && !doors.contains_key(&beyond.block) {
                let openings = WIDTHS_M.map(|it| opening_at(facing, facing.length() / 2.0, it));
                let door =
                    |opening| Door { wall, opening, beyond: Some(beyond), is_entrance: false };
                let found = openings.into_iter().flatten().find(is_free);
                doors.extend(found.map(|opening| (beyond.block, door(opening))));
            }
        }
    }
    doors.into_values().collect()
}

/// Makes each door an edge of its own. The building beyond an inner door reaches out to it.
pub fn open(blocks: &mut [Block], doors: &[Door]) {
    let mut by_wall = BTreeMap::<WallId, Vec<Segment>>::new();
    for door in doors {
        by_wall.entry(door.wall).or_default().push(door.opening);
        if let Some(beyond) = door.beyond {
            by_wall.entry(beyond).or_default().push(door.opening.reversed());
        }
    }
    for (block, Block { area, .. }) in blocks.iter_mut().enumerate() {
        let walls: Vec<_> = area.shape.edges().collect();
        let mut walls = walls.into_iter().enumerate();
        for ring in &mut area.shape.rings {
            for (edge, wall) in walls.by_ref().take(std::mem::take(ring).len()) {
                let mut openings = by_wall.remove(&WallId { block, edge }).unwrap_or_default();
                openings.sort_by_key(|opening| opening.from.distance(wall.from).to_bits());
                let foot = |jamb: DVec2| {
                    (wall.distance_to(jamb) > SAME_WALL_M).then(|| snapped(wall.nearest_to(jamb)))
                };
                ring.push(wall.from);
                for Segment { from, to } in openings {
                    ring.extend([foot(from), Some(from), Some(to), foot(to)].into_iter().flatten());
                }
            }
        }
        area.neighbours = vec![None; area.shape.edges().count()];
    }
}
