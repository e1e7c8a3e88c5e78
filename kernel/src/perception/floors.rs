//! Which storey something is on, and which floors hide it from the air.

use glam::DVec3;
use rescuesim_geometry::{Area, AreaKind, Bounds, Map};

pub(super) struct Floors {
    /// In order of id.
    areas: Vec<AreaFacts>,
    /// The areas above the street.
    slabs: Vec<(Bounds, Area)>,
}

#[derive(Clone, Copy)]
pub(super) struct AreaFacts {
    pub id: u32,
    pub kind: AreaKind,
    pub is_refuge: bool,
    /// Of its floor, in the middle.
    pub z: f64,
    /// Below and above that height. They differ for a stair.
    levels: [i32; 2],
}

impl AreaFacts {
    /// Each half of a stair belongs to the storey at its end.
    pub fn level_at(&self, z: f64) -> i32 {
        self.levels[usize::from(z > self.z)]
    }

    pub fn has_roof(&self) -> bool {
        matches!(self.kind, AreaKind::Building | AreaKind::Room)
    }
}

impl Floors {
    pub fn new(map: &Map) -> Self {
        let facts = |area: &Area| {
            let joined = area.neighbours.iter().flatten().filter_map(|&id| map.area(id));
            let top = joined.filter(|_| area.kind == AreaKind::Stair).map(|next| next.level).max();
            AreaFacts {
                id: area.id.0,
                kind: area.kind,
                is_refuge: area.refuge,
                z: area.floor_at(area.shape.centroid()),
                levels: [area.level, top.unwrap_or(area.level)],
            }
        };
        let slabs = map.areas.iter().filter(|area| area.level > 0);
        Self {
            areas: map.areas.iter().map(facts).collect(),
            slabs: slabs.map(|area| (area.shape.bounds(), area.clone())).collect(),
        }
    }

    /// Open ground for an id that the map lacks.
    pub fn area(&self, id: u32) -> AreaFacts {
        let unknown =
            AreaFacts { id, kind: AreaKind::Ground, is_refuge: false, z: 0.0, levels: [0; 2] };
        let index = self.areas.binary_search_by_key(&id, |area| area.id);
        index.map_or(unknown, |index| self.areas[index])
    }

    /// Whether an upper floor lies between two points.
    pub fn part(&self, from: DVec3, to: DVec3) -> bool {
        let line = Bounds::around([from.truncate(), to.truncate()]);
        self.slabs.iter().filter(|(bounds, _)| bounds.meets(&line)).any(|(_, slab)| {
            let [start, end] = [from, to].map(|point| point.z - slab.floor_at(point.truncate()));
            start * end < 0.0
                && slab.shape.contains(from.lerp(to, start / (start - end)).truncate())
        })
    }
}
