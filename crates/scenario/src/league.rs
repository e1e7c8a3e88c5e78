//! A map from a league folder, with its refuges, fires, civilians and agents.

use crate::document::Document;
use crate::site::{self, Site};
use crate::source::{Result, ScenarioError, Source};
use rescuesim_geometry::{AreaId, Map, NavMesh};
use rescuesim_league::{Entry, EntryKind, LeagueError, parse_map, parse_scenario};
use rescuesim_proto::BodyKind;
use rescuesim_settings::{Fire, MAX_AGENTS, MAX_FLOORS};
use std::collections::BTreeSet;
use std::path::Path;

pub(crate) const MAP_FILE: &str = "map/map.gml";
const SCENARIO_FILE: &str = "map/scenario.xml";
pub(crate) const DEFAULTS_NOTE: &str = "a league folder's config/ is not read: it runs under \
    rescuesim's physical defaults, with no quake, and not under league rules";

pub(crate) fn read_site(
    document: &Document,
    folder: &str,
    fires: &mut Vec<Fire>,
    notes: &mut Vec<String>,
) -> Result<Site> {
    let read = |file: &str| document.read("map.league", Path::new(folder).join(file));
    let (gml, xml) = (read(MAP_FILE)?, read(SCENARIO_FILE)?);
    let shapes = parse_map(&gml.text).map_err(|error| report(&gml, error))?;
    let entries = parse_scenario(&xml.text, &shapes).map_err(|error| report(&xml, error))?;
    let outlines = shapes.iter().map(|shape| &shape.area.shape);
    // The league's coordinates start at zero, so only the limits matter here.
    site::origin_of(outlines, &document.at("map.league"))?;
    if let Some(tower) = shapes.iter().find(|shape| shape.area.floors > MAX_FLOORS) {
        let problem = format!("this building has {} floors", tower.area.floors);
        return Err(gml
            .at(tower.span.clone())
            .refuse(problem, format!("give at most {MAX_FLOORS}")));
    }

    let (areas, spans): (Vec<_>, Vec<_>) = shapes.into_iter().map(|s| (s.area, s.span)).unzip();
    let map = Map { areas, ..Map::default() };
    let mesh = NavMesh::new(&map).map_err(|error| {
        let span = spans[map.areas.partition_point(|area| area.id < error.area)].clone();
        gml.at(span).refuse(error, "list its edges in order, each starting where the last ends")
    })?;
    let mut site = Site { map, mesh, residents: Vec::new() };
    furnish(&mut site, entries, fires, notes);
    if site.residents.len() > MAX_AGENTS {
        let problem = format!("this file has {} civilians and agents", site.residents.len());
        let remedy = format!("give at most {MAX_AGENTS}; a [[group]] adds larger crowds");
        return Err(xml.whole().refuse(problem, remedy));
    }
    Ok(site)
}

fn report(file: &Source, error: LeagueError) -> ScenarioError {
    file.at(error.span).refuse(error.problem, error.remedy)
}

fn furnish(site: &mut Site, entries: Vec<Entry>, fires: &mut Vec<Fire>, notes: &mut Vec<String>) {
    // A [[fire]] of the scenario takes the place of the folder's in the same building.
    let mut burning: BTreeSet<_> = fires.iter().map(|fire| AreaId(fire.building)).collect();
    let (mut refuges, mut left_out) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries {
        match entry {
            Entry::Other(name) => left_out.extend([name]),
            Entry::Located { kind, location } => match kind {
                EntryKind::Refuge => refuges.extend([location]),
                EntryKind::Fire => {
                    fires.extend(burning.insert(location).then(|| Fire::new(location.0)));
                }
                EntryKind::Civilian => site.residents.push((BodyKind::Civilian, location)),
                EntryKind::FireBrigade => site.residents.push((BodyKind::FireBrigade, location)),
                EntryKind::AmbulanceTeam => site.residents.push((BodyKind::Ambulance, location)),
                EntryKind::PoliceForce => site.residents.push((BodyKind::Police, location)),
            },
        }
    }
    site.map.areas.iter_mut().for_each(|area| area.refuge = refuges.contains(&area.id));
    if !left_out.is_empty() {
        let names = Vec::from_iter(left_out).join("`, `");
        notes.push(format!("nothing simulates `{names}` of {SCENARIO_FILE}, so they are left out"));
    }
}
