//! Chooses refuges.

use super::assembly::{Assembly, Parts};
use crate::features::Shelter;
use glam::DVec2;
use rescuesim_geometry::{Area, AreaKind};
use std::cmp::Reverse;

/// Even a minor part gets refuges if it has this many buildings, or this share of them.
const HAMLET: usize = 10;
const LEAST_SHARE: f64 = 0.2;
/// A smaller building is a last resort.
const ROOMY_M2: f64 = 100.0;
const FLOOR_PER_BED_M2: f64 = 50.0;

/// How far a new refuge must be from those before it.
fn spacing_m(shelter: Shelter) -> f64 {
    match shelter {
        Shelter::Hospital => 200.0,
        Shelter::School | Shelter::Public => 400.0,
        Shelter::Private => 1000.0,
        Shelter::Unfit => f64::INFINITY,
    }
}

pub fn choose(assembly: &mut Assembly) {
    let Parts { part_of, sizes_m2, major_m2 } = assembly.parts();
    let count = sizes_m2.len();
    let Assembly { areas, shelters, .. } = assembly;
    let is_building = |area: &Area| area.kind == AreaKind::Building && !area.shape.rings.is_empty();
    let buildings: Vec<_> =
        (0..shelters.len()).filter(|&index| is_building(&areas[index])).collect();
    let mut sizes = vec![0; count];
    buildings.iter().for_each(|&index| sizes[part_of[index]] += 1);
    let least = HAMLET.min((LEAST_SHARE * buildings.len() as f64).ceil() as usize);

    let is_candidate = |&index: &usize| {
        let mut beyond = areas[index].neighbours.iter().flatten();
        (sizes[part_of[index]] >= least || sizes_m2[part_of[index]] >= major_m2)
            && beyond.any(|it| areas[it.0 as usize].kind == AreaKind::Road)
    };
    let mut candidates: Vec<_> = buildings.iter().copied().filter(is_candidate).collect();
    let fitness = |index: usize, area: &Area| {
        let is_fit = area.shape.area_m2() >= ROOMY_M2 && area.facility.is_none();
        if is_fit { shelters[index] } else { Shelter::Unfit }
    };
    candidates
        .sort_by_cached_key(|&it| Reverse((fitness(it, &areas[it]), floor_m2(&areas[it]) as u64)));
    let mut chosen: Vec<Vec<DVec2>> = vec![Vec::new(); count];
    for index in candidates {
        let (area, others) = (&mut areas[index], &mut chosen[part_of[index]]);
        let (middle, spacing_m) = (area.shape.centroid(), spacing_m(fitness(index, area)));
        if others.iter().all(|other| other.distance(middle) > spacing_m) {
            others.push(middle);
            (area.refuge, area.facility) = (true, None);
            area.beds = ((floor_m2(area) / FLOOR_PER_BED_M2) as u32).clamp(10, 500);
        }
    }
}

fn floor_m2(area: &Area) -> f64 {
    area.shape.area_m2() * f64::from(area.floors)
}
