//! The place as a league map folder, with a cast of a league match's size.

use crate::place::Place;
use crate::reach::is_open;
use crate::{ImportError, Report, Result};
use rescuesim_geometry::{Area, AreaId, Facility};
use rescuesim_league::EntryKind::{self, *};
use std::path::Path;

const CIVILIANS: [usize; 2] = [20, 400];
const AGENTS_OF_A_KIND: [usize; 2] = [3, 30];
const BUILDINGS_PER_AGENT: usize = 15;

pub(crate) fn write(folder: &Path, place: &Place, report: &mut Report) -> Result<()> {
    let refuse = |cause: String| ImportError(format!("{}: --league: {cause}", place.title));
    let cast = cast(place)
        .ok_or_else(|| refuse("a league map needs a refuge and other buildings".into()))?;
    let notes = rescuesim_league::write(folder, &place.map, &cast)
        .map_err(|error| refuse(error.to_string()))?;
    // The folder is passed on without the rest of the import.
    if let Some(credit) = place.credit {
        std::fs::write(folder.join("NOTICE.txt"), format!("{credit}\n"))
            .map_err(|error| refuse(error.to_string()))?;
    }
    notes.iter().for_each(|note| report.find(format!("League folder: {note}")));
    Ok(())
}

/// Everybody has a way to a refuge.
fn cast(place: &Place) -> Option<Vec<(EntryKind, AreaId)>> {
    let is_usable = |area: &&Area| !area.refuge && place.reach.has_way_to_refuge(area);
    let homes = Vec::from_iter(place.buildings().filter(is_usable));
    let streets =
        Vec::from_iter(place.map.areas.iter().filter(|area| is_open(area)).filter(is_usable));
    if homes.is_empty() || streets.is_empty() {
        return None;
    }
    let civilians = homes.len().clamp(CIVILIANS[0], CIVILIANS[1]);
    let agents =
        (homes.len() / BUILDINGS_PER_AGENT).clamp(AGENTS_OF_A_KIND[0], AGENTS_OF_A_KIND[1]);
    let mut cast = Vec::from_iter(spread(&homes, civilians).map(|id| (Civilian, id)));
    let kinds = [FireBrigade, PoliceForce, AmbulanceTeam].into_iter().cycle();
    cast.extend(kinds.zip(spread(&streets, 3 * agents)));

    let mut seats = homes;
    seats.retain(|area| area.facility != Some(Facility::GasStation));
    // Mapped stations come first, and then the largest. The bits of a size sort as it does.
    seats.sort_by_cached_key(|area| (area.facility.is_none(), !area.shape.area_m2().to_bits()));
    let centres = [FireStation, PoliceOffice, AmbulanceCentre].into_iter();
    cast.extend(centres.zip(seats.iter().map(|area| area.id)));
    Some(cast)
}

/// Evenly by area, with repeats where there are few.
fn spread(areas: &[&Area], count: usize) -> impl Iterator<Item = AreaId> {
    let sums_m2 = Vec::from_iter(areas.iter().scan(0.0, |sum_m2, area| {
        *sum_m2 += area.shape.area_m2();
        Some(*sum_m2)
    }));
    (0..count).map(move |index| {
        let wanted_m2 = sums_m2[areas.len() - 1] * (index as f64 + 0.5) / count as f64;
        areas[sums_m2.partition_point(|&sum_m2| sum_m2 < wanted_m2)].id
    })
}
