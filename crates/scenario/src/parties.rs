//! Who is to be placed: each group of agents, people or things.

use crate::bodies::Role;
use crate::build::Build;
use crate::document::Document;
use crate::goals::{Aim, Goals};
use crate::placement::Spot;
use crate::reach;
use crate::realms::{Medium, Realms};
use crate::region::Region;
use crate::source::Result;
use crate::starts::{OpenGround, Starter};
use rescuesim_geometry::AreaId;
use rescuesim_proto::BodyKind;
use rescuesim_settings::*;
use rescuesim_world::standard::{ANIMAL, CIVILIAN, OBJECT, PRESENT, VEHICLE};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(crate) struct Party {
    /// Where it stands in the scenario: `group.0`.
    pub key: String,
    pub role: Role,
    pub build: Build,
    pub start: Start,
}

/// Its cells are those of the party's realm.
pub(crate) enum Start {
    Given(Vec<(Role, Spot)>),
    /// Each in the middle of an area.
    Middles(Vec<(Role, AreaId)>),
    Scattered {
        count: usize,
        region: Rc<Region>,
    },
}

impl Party {
    pub fn size(&self) -> usize {
        match &self.start {
            Start::Given(bodies) => bodies.len(),
            Start::Middles(residents) => residents.len(),
            Start::Scattered { count, .. } => *count,
        }
    }

    /// Its values of the column `goal`.
    pub fn goals(&self) -> BTreeSet<u32> {
        match &self.start {
            Start::Given(bodies) => bodies.iter().map(|(role, _)| role.goal).collect(),
            _ => (self.size() > 0).then_some(self.role.goal).into_iter().collect(),
        }
    }
}

struct Gatherer<'a> {
    document: &'a Document<'a>,
    settings: &'a Settings,
    realms: &'a Realms<'a>,
    notes: &'a mut Vec<String>,
    goals: &'a BTreeMap<Medium, Goals<'a>>,
    teams: Vec<String>,
    open_ground: OpenGround,
}

/// The parties in the order of their ids, and the names of the teams.
pub(crate) fn gather(
    document: &Document,
    settings: &Settings,
    realms: &Realms,
    notes: &mut Vec<String>,
) -> Result<(Vec<Party>, Vec<String>)> {
    let (goals, teams, open_ground) = (&realms.each(Goals::new), Vec::new(), BTreeMap::new());
    let mut gatherer = Gatherer { document, settings, realms, notes, goals, teams, open_ground };
    let mut parties = vec![gatherer.residents(false)?];
    for (index, agents) in settings.agents.iter().enumerate() {
        parties.push(gatherer.agents(index, agents)?);
    }
    let first_people = parties.len();
    parties.push(gatherer.residents(true)?);
    let mut total = parties[first_people].size();
    for (index, group) in settings.groups.iter().enumerate() {
        let party = gatherer.group(index, group)?;
        total += party.size();
        if total > MAX_PEOPLE {
            let remedy = format!("give at most {MAX_PEOPLE} in all");
            return Err(document.refuse(&party.key, format!("this makes {total} people"), remedy));
        }
        parties.push(party);
    }
    reach::check(
        document,
        settings,
        realms.whole,
        goals,
        &parties[first_people..],
        gatherer.notes,
    )?;
    Ok((parties, gatherer.teams))
}

impl Gatherer<'_> {
    fn team(&mut self, key: &str, name: &str) -> Result<u8> {
        // Teams' names end up in file names, where case may not count.
        let index = self.teams.iter().position(|team| team.eq_ignore_ascii_case(name));
        let index = index.unwrap_or_else(|| {
            self.teams.push(name.into());
            self.teams.len() - 1
        });
        if self.teams[index] != name {
            let problem = format!("`{name}` differs from the team `{}` in case", self.teams[index]);
            return Err(self.document.refuse(key, problem, "spell them alike, or rename one"));
        }
        if index == MAX_TEAMS {
            let remedy = format!("give at most {MAX_TEAMS}");
            return Err(self.document.refuse(key, "there are too many teams", remedy));
        }
        Ok(index as u8 + 1)
    }

    /// The civilians that come with the map, or else its agents.
    fn residents(&mut self, civilians: bool) -> Result<Party> {
        let (key, mut residents) = ("map.league", Vec::new());
        for &(kind, area) in &self.realms.whole.residents {
            if (kind == BodyKind::Civilian) == civilians {
                let team = if civilians { 0 } else { self.team(key, DEFAULT_TEAM)? };
                residents.push((Role { kind: kind as u8, team, ..Role::default() }, area));
            }
        }
        let (role, start) = (Role { kind: CIVILIAN, ..Role::default() }, Start::Middles(residents));
        Ok(Party { key: key.into(), role, build: Build::ADULT, start })
    }

    fn agents(&mut self, index: usize, agents: &AgentGroup) -> Result<Party> {
        let key = format!("agent.{index}");
        let kind = match agents.kind {
            AgentKind::FireBrigade => BodyKind::FireBrigade,
            AgentKind::Ambulance => BodyKind::Ambulance,
            AgentKind::Police => BodyKind::Police,
            AgentKind::Drone => BodyKind::Drone,
            AgentKind::FireStation => BodyKind::FireStation,
            AgentKind::AmbulanceCentre => BodyKind::AmbulanceCentre,
            AgentKind::PoliceOffice => BodyKind::PoliceOffice,
        };
        let team = match agents.count {
            Some(0) => 0,
            _ => self.team(&format!("{key}.team"), &agents.team)?,
        };
        let role = Role { kind: kind as u8, team, ..Role::default() };
        if agents.level != 0 && role.status() != PRESENT {
            let problem = "`level` has no effect on a drone or a centre";
            return Err(self.document.refuse(&format!("{key}.level"), problem, "remove it"));
        }
        let (document, goals, build) = (self.document, &self.goals[&Medium::Ground], Build::ADULT);
        let (level, aim) = (agents.level, Aim::default());
        goals.site.check_level(document, &format!("{key}.level"), level)?;
        let starter = Starter { document, goals, key: &key, role, build, level, aim };
        let start = match (agents.count, agents.building) {
            (_, Some(id)) if agents.kind.is_centre() => Start::Middles(vec![(role, AreaId(id))]),
            (Some(count), building) => self.count(&starter, count, &agents.area, building)?,
            _ => starter.listed(&agents.at)?,
        };
        Ok(Party { key, role, build, start })
    }

    fn group(&mut self, index: usize, group: &Group) -> Result<Party> {
        let (key, document) = (format!("group.{index}"), self.document);
        let goal = group.exit.as_ref().map(|name| self.settings.exit_number(&key, name));
        let goal = goal.unwrap_or(Ok(0)).map_err(|fault| document.report(fault))?;
        let own = self.settings.kind_of(group);
        let kind = match own.moves {
            _ if own.person => CIVILIAN,
            Moves::Never => OBJECT,
            Moves::Drives => VEHICLE,
            Moves::Walks | Moves::Swims => ANIMAL,
        };
        let role = Role { kind, group: index as u32 + 1, goal, ..Role::default() };
        let (build, level) = (Build::of(group, &own), group.level);
        let goals = &self.goals[&build.medium];
        goals.site.check_level(document, &format!("{key}.level"), level)?;
        let aim = goals.aim(document, &key, group, role)?;
        let starter = Starter { document, goals, key: &key, role, build, level, aim };
        let start = match (group.count, &group.from) {
            (Some(count), _) if group.indoors => {
                Start::Scattered { count: count as usize, region: starter.indoors()? }
            }
            (Some(count), _) => self.count(&starter, count, &group.area, group.building)?,
            (_, Some(path)) => starter.rostered(path, self.settings)?,
            _ => starter.listed(&group.at)?,
        };
        Ok(Party { key, role, build, start })
    }

    fn count(
        &mut self,
        starter: &Starter,
        count: u32,
        area: &Option<Shape>,
        building: Option<u32>,
    ) -> Result<Start> {
        let region = match (area, building) {
            (_, Some(id)) => starter.in_building(id, self.notes)?,
            (Some(area), _) => starter.in_area(area, self.notes)?,
            _ => starter.in_the_open(&mut self.open_ground)?,
        };
        Ok(Start::Scattered { count: count as usize, region })
    }
}
