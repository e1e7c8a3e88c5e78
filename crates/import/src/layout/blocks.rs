//! Buildings and floor plans that cross neither themselves nor each other.

use super::PASSAGE_M;
use super::levels::middle_lines;
use super::lines::Lines;
use super::shapes::{area_m2, clipped_ring, sound, thinned};
use crate::Report;
use crate::features::{Footprint, Shelter, Street};
use glam::DVec2;
use rayon::prelude::*;
use rescuesim_geometry::{
    Area, AreaId, AreaKind, Bounds, Boxes, Material, Polygon, Segment, overlay,
};
use rescuesim_settings::MAX_FLOORS;
use std::cmp::Reverse;
use std::slice::from_ref;

const SMALLEST_M2: f64 = 2.0;
/// A thinner wing or buttress is cut off.
const THINNEST_M: f64 = 1.05;
/// How far an outline may be straightened, from the usual to the last resort.
const FLATNESSES_M: [f64; 4] = [0.02, 0.15, 0.3, 0.5];
/// A smaller change is not worth a line in the report.
const SLIGHT_M2: f64 = 0.5;
/// A smaller hole in a plan is a wall or a pillar, and no yard.
const YARD_M2: f64 = 100.0;

/// A building or a floor plan. Its inside is to the left of its edges.
pub struct Block {
    pub name: String,
    pub area: Area,
    pub entrances: Vec<DVec2>,
    pub shelter: Shelter,
}

/// What is left of a footprint, and what was done to it.
#[derive(Default)]
struct Outcome {
    parts: Vec<Polygon>,
    repairs: Vec<&'static str>,
    /// Why nothing is left.
    loss: Option<&'static str>,
}

impl Outcome {
    fn change(&mut self, parts: Vec<Polygon>, repair: &'static str, loss: &'static str) {
        if area_m2(&parts) < SMALLEST_M2 {
            self.loss.get_or_insert(loss);
        } else if area_m2(&self.parts) - area_m2(&parts) > SLIGHT_M2 {
            self.repairs.push(repair);
        }
        self.parts = parts;
    }

    fn cut(&mut self, cutters: &[Polygon], repair: &'static str, loss: &'static str) {
        if !cutters.is_empty() {
            self.change(overlay::difference(&self.parts, cutters), repair, loss);
        }
    }
}

/// Plans come first and stay as they are. Of two buildings, the smaller gives way.
pub fn repair(
    footprints: Vec<Footprint>,
    plans: &[Polygon],
    streets: &[Street],
    window: Bounds,
    report: &mut Report,
) -> Vec<Block> {
    let plans = overlay::union(&Vec::from_iter(plans.iter().flat_map(|it| sound(it, window))));
    let untangled: Vec<_> = footprints.par_iter().map(|it| untangle(&it.shape, window)).collect();
    let rank = |index: usize| {
        let size = area_m2(&untangled[index].parts).abs().to_bits();
        (1 + u8::from(footprints[index].is_open_below), Reverse(size), index)
    };
    let mut solids: Vec<_> = plans.iter().map(|it| ((0, Reverse(0), 0), filled(it))).collect();
    for (index, outcome) in untangled.iter().enumerate() {
        solids.extend(outcome.parts.iter().map(|part| (rank(index), part.clone())));
    }
    let ranks: Vec<_> = (0..footprints.len()).map(rank).collect();
    let boxes = Boxes::new(solids.iter().map(|solid| solid.1.bounds()));
    let lines = middle_lines(streets);
    let finish = |(index, mut outcome): (usize, Outcome)| {
        let near = outcome.parts.iter().flat_map(|part| boxes.meeting(part.bounds()));
        let stronger = near.map(|other| &solids[other]).filter(|other| other.0 < ranks[index]);
        let stronger: Vec<_> = stronger.map(|other| other.1.clone()).collect();
        outcome.cut(&stronger, "buildings that overlapped others", "buildings inside others");
        let passages = passages(&outcome.parts, &footprints[index], streets, &lines);
        outcome.cut(&passages, "buildings that a street passes through", "roofs over streets");
        let parts = outcome.parts.iter().flat_map(without_slivers).collect();
        outcome.change(parts, "buildings with slivers", "buildings too small or thin to enter");
        outcome
    };
    let outcomes: Vec<_> = untangled.into_par_iter().enumerate().map(finish).collect();

    let mut blocks: Vec<_> = plans.into_iter().map(plan_block).collect();
    for (footprint, Outcome { parts, repairs, loss }) in footprints.iter().zip(outcomes) {
        match loss {
            Some(loss) => report.drop(loss, &footprint.name),
            None => repairs.into_iter().for_each(|it| report.repair(it, &footprint.name)),
        }
        blocks.extend(parts.into_iter().enumerate().map(|(index, part)| {
            let mut block = building_block(footprint, part);
            block.area.facility = footprint.facility.filter(|_| index == 0);
            block
        }));
    }
    blocks
}

fn untangle(shape: &Polygon, window: Bounds) -> Outcome {
    let rings = shape.rings.iter().map(|ring| clipped_ring(ring, window));
    let clipped = Polygon { rings: rings.collect() };
    if clipped.rings.first().is_none_or(Vec::is_empty) {
        return Outcome { loss: Some("buildings outside the box"), ..Outcome::default() };
    }
    // A round tower needs one wall that is long enough for a door.
    let has_wall = |it: &Polygon| it.edges().any(|wall| wall.length() > PASSAGE_M + 0.3);
    let mut tries = FLATNESSES_M.into_iter().map(|flatness_m| thinned(&clipped, flatness_m));
    let shape = tries.find(has_wall).unwrap_or(clipped);
    let parts = sound(&shape, window);
    let is_tangled = (area_m2(&parts) - shape.area_m2()).abs() > SLIGHT_M2;
    let repairs = Vec::from_iter(is_tangled.then_some("buildings that crossed themselves"));
    let loss = (area_m2(&parts) < SMALLEST_M2).then_some("buildings too small or thin to enter");
    Outcome { parts, repairs, loss }
}

fn filled(plan: &Polygon) -> Polygon {
    let is_yard = |ring: &&Vec<DVec2>| Polygon { rings: vec![ring.to_vec()] }.area_m2() > YARD_M2;
    let rings = plan.rings[..1].iter().chain(plan.rings[1..].iter().filter(is_yard));
    Polygon { rings: rings.cloned().collect() }
}

/// The stretches of street that go through it, beyond grazing a corner or ending at a wall.
fn passages(
    parts: &[Polygon],
    footprint: &Footprint,
    streets: &[Street],
    lines: &Lines<usize>,
) -> Vec<Polygon> {
    let mut passages = Vec::new();
    for part in parts {
        for (line, index) in lines.near(part.bounds()) {
            let street = &streets[index];
            let may_pass = street.level == 0 && (street.has_passages || footprint.is_open_below);
            if may_pass && length_inside_m(line, part) > (line.length() / 2.0).min(PASSAGE_M) {
                passages.extend(overlay::stroke(&[line.from, line.to], street.width_m));
            }
        }
    }
    passages
}

fn length_inside_m(line: Segment, shape: &Polygon) -> f64 {
    let mut shares = vec![0.0, 1.0];
    shares.extend(shape.edges().filter_map(|wall| line.crossing(&wall)));
    shares.sort_by(f64::total_cmp);
    let is_inside = |&&[a, b]: &&[f64; 2]| shape.contains(line.from.lerp(line.to, a.midpoint(b)));
    shares.array_windows().filter(is_inside).map(|[a, b]| b - a).sum::<f64>() * line.length()
}

/// Wings that hang together by a neck too narrow to pass become parts. The largest comes first.
fn without_slivers(shape: &Polygon) -> Vec<Polygon> {
    let mut parts = Vec::new();
    for core in overlay::offset(from_ref(shape), -THINNEST_M / 2.0) {
        let thick = overlay::offset(&[core], THINNEST_M / 2.0 + 0.001);
        let own = Vec::from_iter(thick.iter().flat_map(|it| overlay::intersection(shape, it)));
        let own = if parts.is_empty() { own } else { overlay::difference(&own, &parts) };
        parts.extend(own.iter().flat_map(|part| overlay::union(&[thinned(part, 0.003)])));
    }
    parts.retain(|part| part.area_m2() >= SMALLEST_M2);
    parts.sort_by(|a, b| b.area_m2().total_cmp(&a.area_m2()));
    parts
}

fn plan_block(shape: Polygon) -> Block {
    let area = Area::new(AreaId(0), AreaKind::Ground, shape);
    Block { name: "a floor plan".into(), area, entrances: Vec::new(), shelter: Shelter::Unfit }
}

fn building_block(footprint: &Footprint, shape: Polygon) -> Block {
    let tallest_m = f64::from(MAX_FLOORS) * 2.0 * Area::STOREY_HEIGHT;
    let height_m = footprint.height_m.filter(|&it| it > 0.0).map(|it| it.clamp(2.0, tallest_m));
    let by_height = height_m.map(|height_m| (height_m / Area::STOREY_HEIGHT).round() as u32);
    let floors =
        footprint.floors.or(by_height).unwrap_or(footprint.usual_floors).clamp(1, MAX_FLOORS);
    let area = Area {
        floors,
        height: height_m.unwrap_or(f64::from(floors) * Area::STOREY_HEIGHT),
        material: footprint.material.unwrap_or(Material::Concrete),
        ..Area::new(AreaId(0), AreaKind::Building, shape)
    };
    let (name, entrances) = (footprint.name.clone(), footprint.entrances.clone());
    Block { name, area, entrances, shelter: footprint.shelter }
}
