//! What a league folder makes of the bare areas of its map.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rescuesim_geometry::{Area, AreaId, AreaKind, Facility, Hydrant, Map};
use rescuesim_league::{Cast, Entry, EntryKind, Stock};
use rescuesim_proto::BodyKind;
use rescuesim_settings::Fire;
use rescuesim_world::random::stream;
use std::collections::{BTreeMap, BTreeSet};

const GAS_STATION_IMPORTANCE: u32 = 5;

/// Gives each building its floors and its material.
pub(super) fn build(areas: &mut [Area], stock: &Stock, seed: u64) {
    let draws = |weights: &Option<Vec<u32>>, purpose| {
        let odds = weights.as_ref().map(|all| WeightedIndex::new(all).expect("some are above 0"));
        let mut rng = stream(seed, purpose, 0);
        move || odds.as_ref().map(|odds| rng.sample(odds))
    };
    let mut draw_floors = draws(&stock.floor_weights, "floors");
    let mut draw_material = draws(&stock.material_weights, "materials");
    for area in areas.iter_mut().filter(|area| area.kind == AreaKind::Building) {
        area.floors = draw_floors().map_or(area.floors, |n| n as u32 + 1).min(stock.max_floors);
        area.height = f64::from(area.floors) * Area::STOREY_HEIGHT;
        let stated = stock.materials.iter().position(|&material| material == area.material);
        let code = draw_material().or(stated).unwrap_or(stock.materials.len() - 1);
        area.material = stock.materials[code];
    }
}

/// Returns the people and agents, each with its area.
pub(super) fn apply(
    cast: &Cast,
    stock: &Stock,
    map: &mut Map,
    fires: &mut Vec<Fire>,
) -> Vec<(BodyKind, AreaId)> {
    use EntryKind::*;
    // A [[fire]] of the scenario takes the place of the folder's in the same building.
    let mut burning: BTreeSet<_> = fires.iter().map(|fire| AreaId(fire.building)).collect();
    let (mut residents, mut conversions) = (Vec::new(), BTreeMap::new());
    for entry @ &Entry { kind, location, .. } in &cast.entries {
        match kind {
            Fire => fires.extend(burning.insert(location).then(|| self::Fire::new(location.0))),
            Civilian => residents.push((BodyKind::Civilian, location)),
            FireBrigade => residents.push((BodyKind::FireBrigade, location)),
            AmbulanceTeam => residents.push((BodyKind::Ambulance, location)),
            PoliceForce => residents.push((BodyKind::Police, location)),
            // An area is one thing at a time, and the last conversion wins.
            _ => _ = conversions.insert(location, entry),
        }
    }
    for area in &mut map.areas {
        let Some(entry) = conversions.get(&area.id) else { continue };
        let mut house = |kind| {
            residents.push((kind, area.id));
            Some(Facility::Centre)
        };
        match entry.kind {
            Refuge => (area.refuge, area.beds) = (true, entry.beds.unwrap_or(stock.beds)),
            GasStation => {
                area.facility = Some(Facility::GasStation);
                area.importance = GAS_STATION_IMPORTANCE;
            }
            FireStation => area.facility = house(BodyKind::FireStation),
            PoliceOffice => area.facility = house(BodyKind::PoliceOffice),
            AmbulanceCentre => area.facility = house(BodyKind::AmbulanceCentre),
            Hydrant => {
                map.hydrants.push(self::Hydrant { shape: area.shape.clone(), area: area.id })
            }
            Fire | Civilian | FireBrigade | AmbulanceTeam | PoliceForce => {}
        }
    }
    residents
}
