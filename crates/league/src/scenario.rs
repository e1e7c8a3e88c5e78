//! `scenario.xml`: what stands where at the start, and the aftershocks.

use crate::{LeagueError, Shape, xml};
use rescuesim_geometry::{AreaId, AreaKind};
use roxmltree::Node;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub const SCENARIO: &str = "urn:roborescue:map:scenario";

/// In the order in which the league applies them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    Refuge,
    GasStation,
    Hydrant,
    Fire,
    FireBrigade,
    PoliceForce,
    AmbulanceTeam,
    FireStation,
    PoliceOffice,
    AmbulanceCentre,
    Civilian,
}

const BUILDING: Option<AreaKind> = Some(AreaKind::Building);
/// Each with the kind of area that it needs.
const ELEMENTS: [(&str, EntryKind, Option<AreaKind>); 11] = [
    ("refuge", EntryKind::Refuge, BUILDING),
    ("gasstation", EntryKind::GasStation, BUILDING),
    ("hydrant", EntryKind::Hydrant, Some(AreaKind::Road)),
    ("fire", EntryKind::Fire, BUILDING),
    ("firebrigade", EntryKind::FireBrigade, None),
    ("policeforce", EntryKind::PoliceForce, None),
    ("ambulanceteam", EntryKind::AmbulanceTeam, None),
    ("firestation", EntryKind::FireStation, BUILDING),
    ("policeoffice", EntryKind::PoliceOffice, BUILDING),
    ("ambulancecentre", EntryKind::AmbulanceCentre, BUILDING),
    ("civilian", EntryKind::Civilian, None),
];

impl EntryKind {
    pub(crate) fn element(self) -> &'static str {
        ELEMENTS[self as usize].0
    }

    /// `None` if any area will do.
    pub(crate) fn needs(self) -> Option<AreaKind> {
        ELEMENTS[self as usize].2
    }
}

pub fn kind_in_words(kind: AreaKind) -> &'static str {
    if kind == AreaKind::Road { "road" } else { "building" }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub kind: EntryKind,
    pub location: AreaId,
    /// Of a refuge, if it states them.
    pub beds: Option<u32>,
    /// Of the location.
    span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Aftershock {
    pub intensity: f64,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast {
    /// By kind, and then in the file's order.
    pub entries: Vec<Entry>,
    /// By cycle, from 2.
    pub aftershocks: BTreeMap<u32, Aftershock>,
    /// The names of the elements that the league passes over.
    pub unknown: BTreeSet<String>,
}

pub fn parse_scenario(text: &str) -> Result<Cast, LeagueError> {
    let document = xml::parse(text, (SCENARIO, "scenario"))?;
    let mut cast = Cast::default();
    for element in document.root_element().children().filter(Node::is_element) {
        let name = element.tag_name().name();
        if let Some(&(_, kind, _)) = ELEMENTS.iter().find(|known| known.0 == name) {
            let (id, attribute) = xml::integer(element, (SCENARIO, "location"))?;
            let beds = xml::optional_count(element, (SCENARIO, "bedCapacity"))?;
            let (location, span) = (AreaId(id as u32), attribute.range());
            cast.entries.push(Entry { kind, location, beds, span });
        } else if name == "aftershock" {
            let (cycle, _) = xml::integer(element, (SCENARIO, "time"))?;
            let intensity = xml::decimal(element, (SCENARIO, "intensity"))?;
            let aftershock = Aftershock { intensity, span: element.range() };
            cast.aftershocks.extend((cycle > 1).then_some((cycle as u32, aftershock)));
        } else {
            cast.unknown.insert(name.into());
        }
    }
    cast.entries.sort_by_key(|entry| entry.kind);
    Ok(cast)
}

impl Cast {
    /// `map` is what [`crate::parse_map`] gave.
    pub fn check_locations(&self, map: &[Shape]) -> Result<(), LeagueError> {
        for Entry { kind, location, span, .. } in &self.entries {
            let (id, span) = (location.0 as i32, span.clone());
            let Ok(index) = map.binary_search_by_key(location, |shape| shape.area.id) else {
                let problem = format!("the map has no building or road {id}");
                return Err(LeagueError::new(span, problem, "give the id of one in map.gml"));
            };
            let (name, found) = (kind.element(), map[index].area.kind);
            if let Some(needed) = kind.needs().filter(|&needed| needed != found) {
                let [needed, found] = [needed, found].map(kind_in_words);
                let problem = format!("`{name}` needs a {needed}, and {id} is a {found}");
                let remedy = format!("give the id of a {needed} in map.gml");
                return Err(LeagueError::new(span, problem, remedy));
            }
        }
        Ok(())
    }
}
