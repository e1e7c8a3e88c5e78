//! `scenario.xml`: what stands where at the start.

use crate::{LeagueError, Shape, xml};
use rescuesim_geometry::{AreaId, AreaKind};
use roxmltree::Node;

const SCENARIO: &str = "urn:roborescue:map:scenario";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Refuge,
    Fire,
    Civilian,
    FireBrigade,
    AmbulanceTeam,
    PoliceForce,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Located {
        kind: EntryKind,
        location: AreaId,
    },
    /// The name of any other element, such as a centre, a hydrant or an aftershock.
    Other(String),
}

/// In the file's order. `map` is what [`crate::parse_map`] gave.
pub fn parse_scenario(text: &str, map: &[Shape]) -> Result<Vec<Entry>, LeagueError> {
    let document = xml::parse(text, (SCENARIO, "scenario"))?;
    let elements = document.root_element().children().filter(Node::is_element);
    elements.map(|element| read_entry(element, map)).collect()
}

fn read_entry(element: Node, map: &[Shape]) -> Result<Entry, LeagueError> {
    let name = element.tag_name().name();
    let kind = match name {
        "refuge" => EntryKind::Refuge,
        "fire" => EntryKind::Fire,
        "civilian" => EntryKind::Civilian,
        "firebrigade" => EntryKind::FireBrigade,
        "ambulanceteam" => EntryKind::AmbulanceTeam,
        "policeforce" => EntryKind::PoliceForce,
        _ => return Ok(Entry::Other(name.into())),
    };
    let (id, attribute) = xml::integer(element, (SCENARIO, "location"))?;
    let (location, span) = (AreaId(id as u32), attribute.range());
    let Ok(index) = map.binary_search_by_key(&location, |shape| shape.area.id) else {
        let problem = format!("the map has no building or road {id}");
        return Err(LeagueError::new(span, problem, "give the id of one in map.gml"));
    };
    let needs_building = matches!(kind, EntryKind::Refuge | EntryKind::Fire);
    if needs_building && map[index].area.kind != AreaKind::Building {
        let problem = format!("a {name} needs a building, and {id} is a road");
        return Err(LeagueError::new(span, problem, "give the id of a building in map.gml"));
    }
    Ok(Entry::Located { kind, location })
}
