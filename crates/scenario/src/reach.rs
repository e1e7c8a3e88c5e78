//! Whether the exits, the people and the end of the run suit each other.

use crate::document::Document;
use crate::goals::Goals;
use crate::parties::{Party, Start};
use crate::realms::Medium;
use crate::site::Site;
use crate::source::Result;
use rescuesim_geometry::{CellId, Field};
use rescuesim_settings::{Group, Settings, Until};
use rescuesim_world::standard::{CIVILIAN, OBJECT};
use std::collections::{BTreeMap, BTreeSet};

/// `parties` are all but the agents.
pub(crate) fn check(
    document: &Document,
    settings: &Settings,
    whole: &Site,
    goals: &BTreeMap<Medium, Goals>,
    parties: &[Party],
    notes: &mut Vec<String>,
) -> Result<()> {
    check_number(whole, document, &settings.groups, parties)?;
    let stays = |group: u32| group > 0 && settings.groups[group as usize - 1].stays();
    let (mut reached, mut leaving) = (BTreeSet::new(), BTreeSet::new());
    for party in parties.iter().filter(|party| party.size() > 0 && party.role.kind != OBJECT) {
        let goals = &goals[&party.build.medium];
        let cells = start_cells(party, goals.site);
        let shut_in = cells.iter().filter(|&&cell| !goals.has_way(cell, 0)).count();
        if shut_in > 0 && matches!(party.start, Start::Middles(_)) {
            notes.push(format!("{shut_in} of the map's civilians cannot reach an exit or refuge"));
        }
        reached.extend(goals.exits_from(&cells));
        if party.role.kind == CIVILIAN && !stays(party.role.group) {
            leaving.insert(party.build.medium);
        }
    }
    let wait_for = |problem: &str, wanted: &str| {
        Err(document.refuse("until", problem, format!("add {wanted}, or remove `until`")))
    };
    let is_closed = |medium: &Medium| !goals[medium].exists(0);
    if settings.until == Until::Evacuated {
        if leaving.contains(&Medium::Water) && is_closed(&Medium::Water) {
            return wait_for("swimmers have nowhere to go", "an [[exit]] over the water");
        } else if goals.keys().all(is_closed) || leaving.iter().any(is_closed) {
            return wait_for("people have nowhere to go", "an [[exit]] or a refuge");
        } else if leaving.is_empty() {
            return wait_for("there is nobody to evacuate", "a [[group]]");
        }
    }
    match (0..whole.map.exits.len()).find(|index| !reached.contains(index)) {
        Some(index) if !leaving.is_empty() => {
            let problem = format!("nobody can reach the exit `{}`", whole.map.exits[index].name);
            let remedy = "open a way to it from where people start, move it, or remove it";
            Err(document.refuse(&format!("exit.{index}.area"), problem, remedy))
        }
        _ => Ok(()),
    }
}

fn start_cells(party: &Party, site: &Site) -> Vec<CellId> {
    match &party.start {
        Start::Given(bodies) => bodies.iter().map(|(_, spot)| spot.cell).collect(),
        Start::Scattered { region, .. } => region.cells().collect(),
        Start::Middles(all) => all.iter().filter_map(|&(_, id)| site.cells_of(id).next()).collect(),
    }
}

/// The crowd keeps a field for each goal in use and for each point of a route.
fn check_number(
    site: &Site,
    document: &Document,
    groups: &[Group],
    people: &[Party],
) -> Result<()> {
    let most = Field::most(&site.mesh);
    let refuse = |key: &str| {
        let problem = format!("this map has room for {most} different exits and route points");
        let remedy = "use fewer, let groups share them, or simplify the map";
        Err(document.refuse(key, problem + ", and this is one too many", remedy))
    };
    let (mut goals, mut points) = (BTreeSet::new(), BTreeSet::new());
    for party in people {
        goals.extend(party.goals());
        if goals.len() > most {
            return refuse(&party.key);
        }
    }
    for (number, group) in groups.iter().enumerate() {
        for (index, point) in group.route.iter().enumerate() {
            points.insert(point.local(site.map.origin).to_array().map(f64::to_bits));
            if goals.len() + points.len() > most {
                return refuse(&format!("group.{number}.route.{index}"));
            }
        }
    }
    Ok(())
}
