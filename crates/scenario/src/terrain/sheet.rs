//! Whole surfaces, and what is left of them once they have made room for each other.

use crate::overlay;
use rescuesim_geometry::{Area, AreaId, AreaKind, Boxes, Polygon, Segment};
use rescuesim_settings::Fault;

/// A thinner part is rounding, and [seams](super::seams) close over the crack that it leaves.
const LEAST_WIDTH_M: f64 = 0.001;

/// With the index of its table.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Map,
    Floor(usize),
    Stair(usize),
    Water(usize),
}

impl Source {
    pub fn key(self) -> String {
        match self {
            Self::Map => "map".into(),
            Self::Floor(index) => format!("floor.{index}.walkable"),
            Self::Stair(index) => format!("stair.{index}"),
            Self::Water(index) => format!("water.{index}.area"),
        }
    }
}

pub(super) struct Sheet {
    pub area: Area,
    pub source: Source,
    /// Of a flight: its two open edges, each with the level that it leads onto.
    pub ends: Vec<(Segment, i32)>,
}

impl Sheet {
    pub fn new(area: Area, source: Source) -> Self {
        Self { area, source, ends: Vec::new() }
    }

    /// Under the next id.
    pub fn add_to(mut self, sheets: &mut Vec<Self>) {
        self.area.id = AreaId(sheets.last().map_or(0, |last| last.area.id.0) + 1);
        sheets.push(self);
    }

    pub fn name(&self) -> String {
        match (self.source, self.area.kind) {
            (Source::Map, AreaKind::Building) => format!("building {}", self.area.id.0),
            (Source::Map, AreaKind::Road) => format!("road {}", self.area.id.0),
            (Source::Map, _) => "the ground".into(),
            (source, _) => format!("`{}`", source.key()),
        }
    }
}

/// A piece of a sheet. Its edges are walls until the seams are joined, unless it is the whole.
pub(super) struct Part {
    pub area: Area,
    pub sheet: usize,
    pub is_whole: bool,
}

impl Part {
    /// Those of `shapes` that have some width, each on the surface of `area`.
    pub fn several(area: &Area, sheet: usize, shapes: Vec<Polygon>) -> impl Iterator<Item = Self> {
        let has_width = |shape: &Polygon| {
            let rim_m: f64 = shape.edges().map(|edge| edge.length()).sum();
            2.0 * shape.area_m2() > LEAST_WIDTH_M * rim_m
        };
        shapes.into_iter().filter(has_width).map(move |shape| {
            let floor_z = area.floor_at(shape.rings[0][0]);
            let neighbours = vec![None; shape.edges().count()];
            Self { area: Area { shape, neighbours, floor_z, ..*area }, sheet, is_whole: false }
        })
    }
}

/// A hole that one sheet makes in the earlier sheets of a level.
pub(super) struct Cut {
    shape: Polygon,
    level: i32,
    by: usize,
    /// If set, sheets at other heights are spared.
    pub z: Option<f64>,
}

impl Cut {
    /// By the sheet that is added next.
    pub fn by_next(sheets: &[Sheet], shape: Polygon, level: i32) -> Self {
        Self { shape, level, by: sheets.len(), z: None }
    }

    fn reaches(&self, sheets: &[Sheet], index: usize) -> bool {
        let (area, cutter) = (&sheets[index].area, &sheets[self.by].area);
        let is_spared = area.kind == AreaKind::Stair
            || (area.kind, cutter.kind) == (AreaKind::Building, AreaKind::Water)
            || self.z.is_some_and(|z| z != area.floor_z);
        index < self.by && area.level == self.level && !is_spared
    }
}

/// In the order of the sheets.
pub(super) fn cut(sheets: &[Sheet], cuts: &[Cut], is_league: bool) -> Result<Vec<Part>, Fault> {
    let (boxes, mut parts) = (Boxes::new(cuts.iter().map(|cut| cut.shape.bounds())), Vec::new());
    for (index, sheet @ Sheet { area, source, .. }) in sheets.iter().enumerate() {
        let near = boxes.meeting(area.shape.bounds()).into_iter().map(|cut| &cuts[cut]);
        let near: Vec<_> = near.filter(|cut| cut.reaches(sheets, index)).collect();
        if near.is_empty() {
            parts.push(Part { area: area.clone(), sheet: index, is_whole: true });
            continue;
        }
        let holes: Vec<_> = near.iter().map(|cut| cut.shape.clone()).collect();
        let rest = overlay::difference(std::slice::from_ref(&area.shape), &holes);
        let rest: Vec<_> = Part::several(area, index, rest).collect();
        let is_building = area.kind == AreaKind::Building;
        let (problem, remedy) = match rest.len() {
            0 if is_building || is_league || *source != Source::Map => {
                ("leaves nothing of", "move or shrink it, or remove what it covers")
            }
            2.. if is_building => ("cuts off a part of", "leave a way round it, or none behind it"),
            _ => {
                parts.extend(rest);
                continue;
            }
        };
        let is_inside = |cut: &&&Cut| !overlay::intersection(&cut.shape, &area.shape).is_empty();
        let cutter = &sheets[near.iter().rfind(is_inside).unwrap_or(&near[0]).by];
        let problem = format!("{} {problem} {}", cutter.name(), sheet.name());
        return Err(Fault::new(cutter.source.key(), problem, remedy));
    }
    Ok(parts)
}

/// A shape that is overlaid with many small ones, which need not see its faraway holes.
pub(super) struct Holed<'a> {
    shape: &'a Polygon,
    holes: Boxes,
}

impl<'a> Holed<'a> {
    pub fn new(shape: &'a Polygon) -> Self {
        let bounds = |ring: &Vec<_>| rescuesim_geometry::Bounds::around(ring.iter().copied());
        Self { shape, holes: Boxes::new(shape.rings[1..].iter().map(bounds)) }
    }

    pub fn intersection(&self, other: &Polygon) -> Vec<Polygon> {
        let holes = self.holes.meeting(other.bounds()).into_iter().map(|hole| hole + 1);
        let rings = std::iter::once(0).chain(holes).map(|ring| self.shape.rings[ring].clone());
        overlay::intersection(&Polygon { rings: rings.collect() }, other)
    }
}
