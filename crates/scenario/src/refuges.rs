//! `map.refuges`, which take the place of those that a map brings.

use crate::document::Document;
use crate::site::Site;
use crate::source::Result;
use rescuesim_settings::{AMPLE_BEDS, MapSource};

pub(crate) fn choose(site: &mut Site, document: &Document, source: &MapSource) -> Result<()> {
    let Some(refuges) = &source.refuges else { return Ok(()) };
    site.map.areas.iter_mut().for_each(|area| (area.refuge, area.beds) = (false, 0));
    for (index, refuge) in refuges.iter().enumerate() {
        let (key, id) = (format!("map.refuges.{index}.building"), refuge.building);
        let place = site.find_building(document, &key, id)?;
        let building = &mut site.map.areas[place];
        let flaw = if building.refuge || building.facility.is_some() {
            "is already a refuge, gas station or centre"
        } else if building.neighbours.iter().all(Option::is_none) {
            "has no door"
        } else {
            (building.refuge, building.beds) = (true, refuge.beds.unwrap_or(AMPLE_BEDS));
            continue;
        };
        return Err(document.refuse(&key, format!("building {id} {flaw}"), "choose another"));
    }
    Ok(())
}
