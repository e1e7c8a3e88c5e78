//! Who is there at the start.

use crate::*;
use crate::{check_count, check_given, check_name, check_time};
use serde::{Deserialize, Serialize};
use std::fmt::Display;

pub const MAX_PEOPLE: usize = 10_000_000;
pub const MAX_AGENTS: usize = 100_000;
pub const MAX_TEAMS: usize = 64;
pub const DEFAULT_TEAM: &str = "rescue";
const MAX_GROUPS: usize = 10_000;
const MAX_ROUTE_POINTS: usize = 10_000;
const MAX_NAME_LENGTH: usize = 64;
/// Of those who walk or swim, m/s.
pub const FASTEST_PARTICLE: f64 = 10.0;
const FASTEST_VEHICLE: f64 = 40.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    /// By which another group calls it its `opponent`.
    pub name: Option<String>,
    /// Default: adult.
    pub kind: Option<String>,
    /// The storey that `area`, `at`, `from` and `route` are on.
    pub level: i32,
    /// Of swimmers: from and to how far under the surface they start, m. Default: anywhere.
    pub depth: Option<Vec<f64>>,
    pub count: Option<u32>,
    pub area: Option<Shape>,
    /// The id of the building that a `count` starts in.
    pub building: Option<u32>,
    /// A `count` starts in all buildings but refuges, evenly over their ground floors.
    pub indoors: bool,
    pub at: Vec<MapPoint>,
    /// A CSV file with a person on each row.
    pub from: Option<String>,
    /// Default: the nearest exit or refuge on foot.
    pub exit: Option<String>,
    /// Joined at its nearest leg and followed without stopping. Unless it repeats, the exit is next.
    pub route: Vec<MapPoint>,
    pub repeat: bool,
    /// How long its people stand before they set off.
    pub delay: Seconds,
    /// Everybody's unhindered walking speed, m/s. Default: drawn for each person by the crowd.
    pub speed: Option<f64>,
    /// With these, each draws a value evenly from `delay` or `speed` up to here.
    pub delay_up_to: Option<Seconds>,
    pub speed_up_to: Option<f64>,
    /// Default: `crowd.path`.
    pub path: Option<PathMethod>,
    pub dodge: Dodge,
    /// Default: its kind's.
    pub response: Option<Response>,
    pub strategy: Option<Strategy>,
    /// Where foragers go.
    pub food: Option<MapPoint3>,
    /// The name of the group that it hunts or flees.
    pub opponent: Option<String>,
    /// How near an opponent may come before it flees, m.
    pub alarm: Option<f64>,
    /// How far the neighbourhood extremum looks, m, and what for.
    pub neighbourhood: Option<f64>,
    pub targets: Option<Targets>,
}

impl Group {
    /// Whether its strategy keeps it on the map for good.
    pub fn stays(&self) -> bool {
        matches!(self.strategy, Some(Strategy::Roam | Strategy::Forage | Strategy::Hunt))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AgentKind {
    FireBrigade,
    Ambulance,
    Police,
    Drone,
    FireStation,
    AmbulanceCentre,
    PoliceOffice,
}

impl AgentKind {
    pub fn is_centre(self) -> bool {
        matches!(self, Self::FireStation | Self::AmbulanceCentre | Self::PoliceOffice)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentGroup {
    pub kind: AgentKind,
    pub count: Option<u32>,
    pub area: Option<Shape>,
    /// The id of the building that a `count` starts in, or that houses a centre.
    pub building: Option<u32>,
    #[serde(default)]
    pub at: Vec<MapPoint>,
    /// The storey that `area` and `at` are on.
    #[serde(default)]
    pub level: i32,
    #[serde(default = "default_team")]
    pub team: String,
}

fn default_team() -> String {
    DEFAULT_TEAM.into()
}

pub(crate) fn check(settings: &Settings) -> Result<(), Fault> {
    check_count("group", settings.groups.len(), MAX_GROUPS)?;
    for (index, group) in settings.groups.iter().enumerate() {
        check_group(&format!("group.{index}"), group, settings)?;
    }
    check_count("agent", settings.agents.len(), MAX_GROUPS)?;
    for (index, agents) in settings.agents.iter().enumerate() {
        check_agents(&format!("agent.{index}"), agents)?;
    }
    let people = settings.groups.iter().map(|group| (group.count, group.at.len()));
    check_total("group", people, MAX_PEOPLE, "people")?;
    let agents = settings.agents.iter().map(|agents| (agents.count, agents.at.len().max(1)));
    check_total("agent", agents, MAX_AGENTS, "agents")
}

fn check_group(key: &str, group: &Group, settings: &Settings) -> Result<(), Fault> {
    let ways = [
        ("count", group.count.is_some()),
        ("at", !group.at.is_empty()),
        ("from", group.from.is_some()),
    ];
    check_start(key, &ways, group.area.is_some(), group.building.is_some())?;
    let has_place = group.area.is_some() || group.building.is_some() || group.level != 0;
    if group.indoors && (has_place || group.count.is_none()) {
        let (problem, key) =
            ("`indoors` spreads a count over all buildings", format!("{key}.indoors"));
        return Err(Fault::new(key, problem, "give `count`, and no `area`, `building` or `level`"));
    }
    if let Some(name) = &group.name {
        check_name(&format!("{key}.name"), name, "a group", MAX_NAME_LENGTH)?;
        if settings.group_named(name).is_some_and(|first| format!("group.{first}") != key) {
            let problem = format!("there is already a group `{name}`");
            return Err(Fault::new(format!("{key}.name"), problem, "give each a name of its own"));
        }
    }
    if let Some(name) = &group.kind {
        kinds::check_known(format!("{key}.kind"), name, &settings.kinds)?;
    }
    let kind = settings.kind_of(group);
    if let Some(name) = &group.exit {
        settings.exit_number(format!("{key}.exit"), name)?;
    }
    check_count(&format!("{key}.route"), group.route.len(), MAX_ROUTE_POINTS)?;
    if group.repeat && group.route.iter().all(|point| *point == group.route[0]) {
        let remedy = "give a `route` of two or more different points, or remove `repeat`";
        return Err(Fault::new(format!("{key}.repeat"), "there is no route to repeat", remedy));
    }
    if group.repeat && group.exit.is_some() {
        let problem = "people who repeat their route never make for an exit";
        return Err(Fault::new(format!("{key}.exit"), problem, "remove `exit` or `repeat`"));
    }
    if group.repeat && kind.person && settings.until == Until::Evacuated {
        let problem = "people who repeat their route never leave, and the run waits for that";
        let remedy = "remove `repeat`, or until = \"evacuated\"";
        return Err(Fault::new(format!("{key}.repeat"), problem, remedy));
    }
    check_pace(key, group, &kind)?;
    check_suits(key, group, &kind)?;
    strategy::check(key, group, settings)
}

fn check_pace(key: &str, group: &Group, kind: &Kind) -> Result<(), Fault> {
    let fastest = if kind.moves == Moves::Drives { FASTEST_VEHICLE } else { FASTEST_PARTICLE };
    check_time(format!("{key}.delay"), Some(group.delay), 0.0)?;
    check_time(format!("{key}.delay_up_to"), group.delay_up_to, group.delay.0)?;
    check_given(format!("{key}.speed"), group.speed, 0.05..=fastest, "m/s")?;
    let key = format!("{key}.speed_up_to");
    match group.speed {
        Some(least) => check_given(key, group.speed_up_to, least..=fastest, "m/s"),
        None if group.speed_up_to.is_none() => Ok(()),
        None => Err(Fault::new(key, "there is no lowest speed", "give `speed` as well")),
    }
}

/// Whether the keys have an effect on the kind.
fn check_suits(key: &str, group: &Group, kind: &Kind) -> Result<(), Fault> {
    let (lies, swims) = (kind.moves == Moves::Never, kind.moves == Moves::Swims);
    let idle = [
        ("depth", group.depth.is_some() && !swims),
        ("path", group.path.is_some() && (lies || swims)),
        ("exit", group.exit.is_some() && lies),
        ("route", !group.route.is_empty() && lies),
        ("speed", group.speed.is_some() && lies),
        ("delay", group.delay.0 > 0.0 && lies),
        ("delay_up_to", group.delay_up_to.is_some() && lies),
    ];
    if let Some((name, _)) = idle.iter().find(|(_, is_idle)| *is_idle) {
        let problem = format!("`{name}` has no effect on this kind");
        return Err(Fault::new(format!("{key}.{name}"), problem, "remove it"));
    }
    match group.depth.as_deref() {
        None => Ok(()),
        Some(&[top, bottom]) if (0.0..=bottom).contains(&top) && bottom.is_finite() => Ok(()),
        Some(_) => {
            let remedy = "give [least, most] in metres under the surface, such as [1, 4]";
            Err(Fault::new(format!("{key}.depth"), "this is no range of depths", remedy))
        }
    }
}

fn check_agents(key: &str, agents: &AgentGroup) -> Result<(), Fault> {
    let ways = [("count", agents.count.is_some()), ("at", !agents.at.is_empty())];
    match agents.kind.is_centre() {
        true => check_centre(key, agents)?,
        false => check_start(key, &ways, agents.area.is_some(), agents.building.is_some())?,
    }
    check_name(&format!("{key}.team"), &agents.team, "a team", MAX_NAME_LENGTH)
}

fn check_centre(key: &str, centre: &AgentGroup) -> Result<(), Fault> {
    let has_others = centre.count.is_some_and(|count| count != 1);
    let spare =
        [("count", has_others), ("area", centre.area.is_some()), ("at", !centre.at.is_empty())];
    let key = match spare.iter().find(|(_, is_given)| *is_given) {
        Some((name, _)) => format!("{key}.{name}"),
        None if centre.building.is_none() => key.into(),
        None => return Ok(()),
    };
    let remedy = "give its `building`, and no `count`, `area` or `at`";
    Err(Fault::new(key, "a centre is one agent in one building", remedy))
}

/// `ways` are the keys that say where a group starts, each with whether it is given.
fn check_start(
    key: &str,
    ways: &[(&str, bool)],
    has_area: bool,
    has_building: bool,
) -> Result<(), Fault> {
    let names: Vec<_> = ways.iter().map(|way| way.0).collect();
    let remedy = format!("give just one of `{}`", names.join("`, `"));
    let given: Vec<_> = ways.iter().filter(|way| way.1).map(|way| way.0).collect();
    match given[..] {
        [] => Err(Fault::new(key, format!("`{key}` has nobody in it"), remedy)),
        [first, second, ..] => {
            let problem = format!("`{key}` has both `{first}` and `{second}`");
            Err(Fault::new(format!("{key}.{second}"), problem, remedy))
        }
        [_] if has_area && has_building => {
            let problem = format!("`{key}` has both `area` and `building`");
            Err(Fault::new(format!("{key}.building"), problem, "keep one of them"))
        }
        [way] if (has_area || has_building) && way != "count" => {
            let name = if has_area { "area" } else { "building" };
            let problem = format!("`{name}` has no effect beside `{way}`");
            Err(Fault::new(
                format!("{key}.{name}"),
                problem,
                "remove it, or give a `count` instead",
            ))
        }
        [_] => Ok(()),
    }
}

fn check_total(
    list: &str,
    sizes: impl Iterator<Item = (Option<u32>, usize)>,
    most: usize,
    who: &str,
) -> Result<(), Fault> {
    let mut total = 0;
    for (index, (count, points)) in sizes.enumerate() {
        let (name, size) = count.map_or(("at", points), |count| ("count", count as usize));
        total += size;
        if total > most {
            let problem = format!("this makes {total} {who}");
            let remedy = format!("give at most {most} in all");
            return Err(Fault::new(format!("{list}.{index}.{name}"), problem, remedy));
        }
    }
    Ok(())
}

impl Settings {
    /// Its index.
    pub fn group_named(&self, name: &str) -> Option<usize> {
        self.groups.iter().position(|group| group.name.as_deref() == Some(name))
    }

    /// From 1, as in the column `goal`. `key` is where the name stands.
    pub fn exit_number(&self, key: impl Display, name: &str) -> Result<u32, Fault> {
        let names = self.exits.iter().map(|exit| exit.name.as_str());
        let index = names.clone().position(|known| known == name).ok_or_else(|| {
            let remedy = format!("{} (an [[exit]] defines one)", suggest(name, names));
            Fault::new(key, format!("there is no exit `{name}`"), remedy)
        })?;
        Ok(index as u32 + 1)
    }
}
