//! `scenario.xml`, from what a map has and whom the caller adds.

use super::parts::Part;
use super::{WriteError, Xml, note, number, unfit};
use crate::EntryKind::{self, *};
use crate::scenario::{SCENARIO, kind_in_words};
use rescuesim_geometry::{AreaId, Facility, Map};
use std::collections::BTreeMap;
use std::io;

/// With a refuge's beds.
type Entry = (EntryKind, AreaId, Option<u32>);

/// In the order in which the league applies them.
pub fn entries(
    map: &Map,
    cast: &[(EntryKind, AreaId)],
    parts: &[Part],
    notes: &mut Vec<String>,
) -> Result<Vec<Entry>, WriteError> {
    let suits = |kind: EntryKind, id| {
        let found = parts.binary_search_by_key(&id, |part| part.whole);
        found.is_ok_and(|index| kind.needs().is_none_or(|needed| needed == parts[index].area.kind))
    };
    let mut entries = Vec::new();
    for &(kind, id) in cast {
        if !suits(kind, id) {
            let needed = kind.needs().map_or("road or building", kind_in_words);
            return Err(unfit(id, format!("is no {needed}, which `{}` needs", kind.element())));
        }
        entries.push((kind, id, None));
    }

    let refuges = map.areas.iter().filter(|area| area.refuge);
    let stations = map.areas.iter().filter(|area| area.facility == Some(Facility::GasStation));
    let fittings = refuges
        .map(|area| (Refuge, area.id, Some(area.beds)))
        .chain(stations.map(|area| (GasStation, area.id, None)))
        .chain(map.hydrants.iter().map(|hydrant| (Hydrant, hydrant.area, None)));
    let (fitting, misplaced): (Vec<_>, _) = fittings.partition(|&(kind, id, _)| suits(kind, id));
    note(
        notes,
        "refuges and gas stations in the open, and hydrants indoors, left out",
        misplaced.len(),
    );
    entries.extend(fitting);

    // Of a refuge that is named twice, the entry with the map's beds stays.
    entries.sort_by_key(|&(kind, id, beds)| (kind, id, std::cmp::Reverse(beds)));
    entries
        .dedup_by(|a, b| (a.0, a.1) == (b.0, b.1) && matches!(a.0, Refuge | GasStation | Hydrant));
    let mut roles = BTreeMap::new();
    for &(kind, id, _) in
        entries.iter().filter(|entry| entry.0.needs().is_some() && entry.0 != Fire)
    {
        if let Some(other) = roles.insert(id, kind) {
            let [first, second] = [other, kind].map(EntryKind::element);
            return Err(unfit(id, format!("cannot be both `{first}` and `{second}`")));
        }
    }
    Ok(entries)
}

pub fn write(xml: &mut Xml, entries: &[Entry]) -> io::Result<()> {
    let root = xml.create_element("scenario:scenario").with_attribute(("xmlns:scenario", SCENARIO));
    root.write_inner_content(|xml| {
        entries.iter().try_for_each(|&(kind, location, beds)| {
            xml.create_element(format!("scenario:{}", kind.element()))
                .with_attribute(number(("scenario:location", location.0)))
                .with_attributes(beds.map(|beds| number(("scenario:bedCapacity", beds))))
                .write_empty()
                .map(drop)
        })
    })
    .map(drop)
}
