//! Puts blocks, ramps, pieces of road and water together as a map.

use super::access::MAJOR_SHARE;
use super::blocks::Block;
use super::doors::Door;
use super::islands::parts;
use super::levels::{Node, place};
use super::pieces;
use super::ramps::Ramp;
use super::shapes::around;
use super::sheets::Sheets;
use crate::Report;
use crate::features::Shelter;
use glam::DVec2;
use rayon::prelude::*;
use rescuesim_geometry::overlay::on_grid;
use rescuesim_geometry::{Area, AreaId, AreaKind, Boxes, Hydrant, Map, NavMesh, Polygon, Segment};
use std::collections::{BTreeMap, BTreeSet};

const WATER_DEPTH_M: f64 = 2.5;
/// From a hydrant to the road that it serves.
const HOSE_M: f64 = 15.0;
/// Less ground than this is dropped without a word.
const SCRAP_M2: f64 = 20.0;

/// Until it is finished, the id of an area is its index.
pub struct Assembly {
    /// The blocks come first.
    pub areas: Vec<Area>,
    /// By block.
    names: Vec<String>,
    pub shelters: Vec<Shelter>,
}

/// The areas that hang together.
pub struct Parts {
    /// By area.
    pub part_of: Vec<usize>,
    /// By part, its roads.
    pub sizes_m2: Vec<f64>,
    /// From this size on, a part is a network in its own right.
    pub major_m2: f64,
}

impl Assembly {
    pub fn new(
        sheets: &Sheets,
        blocks: Vec<Block>,
        ramps: &[Ramp],
        doors: &[Door],
        origin: DVec2,
        report: &mut Report,
    ) -> Self {
        // By level and by its ends as the ground has them, each opening and the area behind it.
        let mut openings = BTreeMap::new();
        let outer = doors.iter().filter(|door| door.beyond.is_none());
        let outer = outer.map(|door| ((0, door.opening), door.wall.block));
        let ends = ramps.iter().zip(blocks.len()..).flat_map(|(it, at)| it.ends().map(|e| (e, at)));
        for ((level, opening), index) in outer.chain(ends) {
            openings.insert((level, key(opening.reversed())), index);
        }
        let jambs: BTreeSet<_> = openings.keys().flat_map(|&(_, ends)| ends).collect();
        let cut = |level| (level, pieces::cut(&sheets.open(level, &blocks, ramps), &jambs));
        let levels: Vec<_> = Vec::from_iter(sheets.levels()).into_par_iter().map(cut).collect();

        let parted = blocks.into_iter().map(|block| (block.area, block.name, block.shelter));
        let (areas, names, shelters) = parted.collect();
        let mut assembly = Self { areas, names, shelters };
        assembly.areas.extend(ramps.iter().map(|ramp| ramp.area(AreaId(0))));
        for (level, pieces) in levels {
            let first = assembly.areas.len();
            for piece in pieces {
                let ids = piece.neighbours.iter().map(|it| it.map(|index| id(first + index)));
                assembly.areas.push(Area {
                    level,
                    floor_z: f64::from(level) * Area::STOREY_HEIGHT,
                    neighbours: ids.collect(),
                    ..Area::new(AreaId(0), AreaKind::Road, piece.shape.clone())
                });
                for edge in piece.shape.edges() {
                    if let Some(&behind) = openings.get(&(level, key(edge))) {
                        assembly.join([assembly.areas.len() - 1, behind], edge);
                    }
                }
            }
        }
        for door in doors {
            door.beyond.inspect(|it| assembly.join([door.wall.block, it.block], door.opening));
        }
        assembly.drop_unsound(origin, report);
        assembly
    }

    /// The first has the edge, and the second has it the other way round.
    fn join(&mut self, [one, other]: [usize; 2], edge: Segment) {
        let find =
            |area: usize, edge| self.areas[area].shape.edges().position(|it| key(it) == edge);
        if let (Some(own), Some(theirs)) = (find(one, key(edge)), find(other, key(edge.reversed())))
        {
            self.areas[one].neighbours[own] = Some(id(other));
            self.areas[other].neighbours[theirs] = Some(id(one));
        }
    }

    /// Rounding can fold a hairline of a piece. It is emptied, and nothing leads into it any more.
    fn drop_unsound(&mut self, origin: DVec2, report: &mut Report) {
        let is_sound = |area: &Area| {
            let alone = Area::new(AreaId(1), area.kind, area.shape.clone());
            NavMesh::new(&Map { areas: vec![alone], ..Map::default() }).is_ok()
        };
        let is_sound: Vec<_> = self.areas.par_iter().map(is_sound).collect();
        for (index, area) in self.areas.iter_mut().enumerate() {
            for neighbour in &mut area.neighbours {
                neighbour.take_if(|other| !is_sound[index] || !is_sound[other.0 as usize]);
            }
            if !is_sound[index] {
                let shape = std::mem::replace(&mut area.shape, Polygon { rings: Vec::new() });
                let road = || (shape.area_m2() > 1.0).then(|| place(shape.centroid() + origin));
                let which = self.names.get(index).cloned().or_else(road);
                which.inspect(|which| report.drop("shapes beyond repair", which));
            }
        }
    }

    pub fn parts(&self) -> Parts {
        let neighbours = |at: usize| self.areas[at].neighbours.iter().flatten();
        let (part_of, count) =
            parts(self.areas.len(), |index| neighbours(index).map(|other| other.0 as usize));
        let mut sizes_m2 = vec![0.0; count];
        for (area, &part) in self.areas.iter().zip(&part_of) {
            sizes_m2[part] += if area.kind == AreaKind::Road { area.shape.area_m2() } else { 0.0 };
        }
        let major_m2 = MAJOR_SHARE * sizes_m2.iter().copied().fold(0.0, f64::max);
        Parts { part_of, sizes_m2, major_m2 }
    }

    /// Ground is kept if it leads to a refuge or into a plan, or if it is a large part of all.
    fn kept(&self, origin: DVec2, report: &mut Report) -> Vec<bool> {
        let Parts { part_of, sizes_m2, major_m2 } = self.parts();
        let mut is_used = vec![false; sizes_m2.len()];
        for (area, &part) in self.areas.iter().zip(&part_of) {
            is_used[part] |= area.refuge || area.kind == AreaKind::Ground;
        }
        let mut reported = BTreeSet::new();
        let is_kept = |(area, &part): (&Area, &usize)| {
            let is_stray =
                area.kind == AreaKind::Road && !is_used[part] && sizes_m2[part] < major_m2;
            if is_stray && sizes_m2[part] >= SCRAP_M2 && reported.insert(part) {
                let which =
                    format!("{:.0} m2 {}", sizes_m2[part], place(area.shape.centroid() + origin));
                report.drop("stretches of street and ground that nothing leads to", which);
            }
            !is_stray && !area.shape.rings.is_empty()
        };
        self.areas.iter().zip(&part_of).map(is_kept).collect()
    }

    pub fn finish(
        self,
        waters: Vec<Polygon>,
        hydrants: &[DVec2],
        origin: DVec2,
        report: &mut Report,
    ) -> Map {
        let mut count = 0;
        let mut next_id = || {
            count += 1;
            AreaId(count)
        };
        let ids: Vec<_> =
            self.kept(origin, report).into_iter().map(|it| it.then(&mut next_id)).collect();
        let renumber = |(area, id): (Area, &Option<AreaId>)| {
            let neighbours = area.neighbours.iter().map(|it| it.and_then(|it| ids[it.0 as usize]));
            Some(Area { id: (*id)?, neighbours: neighbours.collect(), ..area })
        };
        let mut areas: Vec<_> = self.areas.into_iter().zip(&ids).filter_map(renumber).collect();
        let hydrants = serve(hydrants, &areas);
        areas.extend(waters.into_iter().map(|shape| Area {
            floor_z: -WATER_DEPTH_M,
            height: WATER_DEPTH_M,
            ..Area::new(next_id(), AreaKind::Water, shape)
        }));
        Map { origin, areas, hydrants, ..Map::default() }
    }
}

fn id(index: usize) -> AreaId {
    AreaId(index as u32)
}

fn key(edge: Segment) -> [Node; 2] {
    [edge.from, edge.to].map(on_grid)
}

/// As on the league's maps, a hydrant is a whole piece of road.
fn serve(hydrants: &[DVec2], areas: &[Area]) -> Vec<Hydrant> {
    let is_street = |area: &&Area| area.kind == AreaKind::Road && area.level == 0;
    let streets: Vec<_> = areas.iter().filter(is_street).collect();
    let boxes = Boxes::new(streets.iter().map(|area| area.shape.bounds()));
    let nearest = |&point: &DVec2| {
        let away_m = |&index: &usize| streets[index].shape.distance_to(point);
        let near = boxes.meeting(around(point, HOSE_M)).into_iter();
        near.filter(|it| away_m(it) <= HOSE_M).min_by(|a, b| away_m(a).total_cmp(&away_m(b)))
    };
    let served: BTreeSet<_> =
        hydrants.iter().filter(|it| it.is_finite()).filter_map(nearest).collect();
    let hydrant = |at: usize| Hydrant { shape: streets[at].shape.clone(), area: streets[at].id };
    served.into_iter().map(hydrant).collect()
}
