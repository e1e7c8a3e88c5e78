//! How a group finds its way, and what it does about those near it.

use crate::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PathMethod {
    /// The only one that heeds jams and warnings.
    VariableRotation,
    MinimalRotation,
    Midpoint,
    #[serde(alias = "inflection-point")]
    Funnel,
}

/// What somebody does about falling objects and vehicles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dodge {
    None,
    /// Strategy One: only the first to hit counts.
    One,
    /// Strategy Two: all that are near it count as one.
    #[default]
    Many,
}

/// What somebody does on noticing gas, smoke or fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Response {
    /// Flees or shelters, whichever harms less.
    Either,
    Flee,
    Shelter,
    None,
}

/// Strategies Three to Six.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    Roam,
    Migrate,
    Forage,
    Hunt,
    Defend,
    Nearest,
    Farthest,
    #[serde(alias = "center")]
    Centre,
}

impl Strategy {
    /// Whether it is a form of the neighbourhood extremum.
    pub fn is_extremum(self) -> bool {
        matches!(self, Self::Nearest | Self::Farthest | Self::Centre)
    }
}

/// What the neighbourhood extremum chooses among.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Targets {
    #[default]
    Group,
    Shelters,
    Roads,
}

pub(crate) fn check(key: &str, group: &Group, settings: &Settings) -> Result<(), Fault> {
    let (key, strategy) = (|name: &str| format!("{key}.{name}"), group.strategy);
    let is_extremum = strategy.is_some_and(Strategy::is_extremum);
    let flees = is_extremum || strategy == Some(Strategy::Defend);
    let (forages, hunts) = (strategy == Some(Strategy::Forage), strategy == Some(Strategy::Hunt));
    const EXTREMA: &str = "`nearest`, `farthest` or `centre`";
    let fleeing = format!("`defend`, {EXTREMA}");
    let uses = [
        ("food", group.food.is_some(), forages, "`forage`"),
        ("opponent", group.opponent.is_some(), hunts || flees, &format!("`hunt`, {fleeing}")),
        ("alarm", group.alarm.is_some(), flees, &fleeing),
        ("neighbourhood", group.neighbourhood.is_some(), is_extremum, EXTREMA),
        ("targets", group.targets.is_some(), is_extremum, EXTREMA),
    ];
    if let Some((name, .., users)) =
        uses.iter().find(|(_, is_given, is_used, _)| *is_given && !is_used)
    {
        let remedy = format!("remove it, or set `strategy` to {users}");
        return Err(Fault::new(key(name), format!("`{name}` has no effect here"), remedy));
    }
    let needs = [
        ("food", forages && group.food.is_none()),
        ("opponent", (hunts || strategy == Some(Strategy::Defend)) && group.opponent.is_none()),
        ("route", strategy == Some(Strategy::Migrate) && group.route.is_empty()),
    ];
    if let Some((name, _)) = needs.iter().find(|(_, is_missing)| *is_missing) {
        let problem = format!("this strategy needs `{name}`");
        return Err(Fault::new(key("strategy"), problem, "add it to the group"));
    }
    check_given(key("alarm"), group.alarm, 0.1..=200.0, "m")?;
    check_given(key("neighbourhood"), group.neighbourhood, 0.1..=200.0, "m")?;
    check_each(key("food"), group.food.as_ref().map_or(&[], |food| &food.0), -1e9..=1e9, "m")?;
    check_fit(key, group, settings)
}

/// Whether the strategy suits the kind, the opponent and the end of the run.
fn check_fit(
    key: impl Fn(&str) -> String,
    group: &Group,
    settings: &Settings,
) -> Result<(), Fault> {
    let kind = settings.kind_of(group);
    if let Some(name) = &group.opponent {
        let names = settings.groups.iter().filter_map(|other| other.name.as_deref());
        if group.name == group.opponent {
            return Err(Fault::new(
                key("opponent"),
                "the group is its own opponent",
                "name another",
            ));
        } else if settings.group_named(name).is_none() {
            let remedy = format!("{} (a [[group]] with a `name`)", suggest(name, names));
            return Err(Fault::new(key("opponent"), format!("there is no group `{name}`"), remedy));
        }
    }
    let (name, problem) = match kind.moves {
        Moves::Never | Moves::Drives if group.strategy.is_some() => {
            ("strategy", "only those who walk or swim have a strategy")
        }
        Moves::Swims if group.targets.is_some_and(|targets| targets != Targets::Group) => {
            ("targets", "swimmers cannot reach shelters and roads")
        }
        _ if !kind.can_respond() && group.response.is_some_and(|it| it != Response::None) => {
            ("response", "only people who walk flee or shelter")
        }
        _ if group.stays() && group.exit.is_some() => {
            ("exit", "this strategy never makes for an exit")
        }
        _ if group.stays() && !group.route.is_empty() => {
            ("route", "this strategy follows no route")
        }
        _ if group.stays() && kind.person && settings.until == Until::Evacuated => {
            ("strategy", "with this strategy people never leave, and the run waits for that")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(key(name), problem, format!("remove `{name}`")))
}
