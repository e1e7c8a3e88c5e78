//! Who is to be placed where: each group of agents or people, checked against the map.

use crate::bodies::{Body, Role, Spot};
use crate::document::Document;
use crate::goals::{CONNECT, Components, Goals};
use crate::region::{self, Piece, Region};
use crate::roster;
use crate::site::Site;
use crate::source::Result;
use rescuesim_geometry::AreaId;
use rescuesim_proto::BodyKind;
use rescuesim_settings::*;
use rescuesim_world::standard::CIVILIAN;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(crate) struct Party {
    /// Where it stands in the scenario: `group.0`.
    pub key: String,
    pub role: Role,
    pub start: Start,
}

pub(crate) enum Start {
    Given(Vec<Body>),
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
            Start::Given(bodies) => bodies.iter().map(|body| body.role.goal).collect(),
            _ => (self.size() > 0).then_some(self.role.goal).into_iter().collect(),
        }
    }
}

/// The name of the key that says where a `count` starts, and that ground.
type Within = (&'static str, Vec<Piece>);

struct Gatherer<'a> {
    document: &'a Document<'a>,
    settings: &'a Settings,
    site: &'a Site,
    notes: &'a mut Vec<String>,
    goals: Goals<'a>,
    teams: Vec<String>,
    /// The open ground, for agents or else for people with this goal and route.
    open_ground: BTreeMap<(bool, u32, Option<u32>), Rc<Region>>,
}

/// The parties in the order of their ids, and the names of the teams.
pub(crate) fn gather(
    document: &Document,
    settings: &Settings,
    site: &Site,
    notes: &mut Vec<String>,
) -> Result<(Vec<Party>, Vec<String>)> {
    let (goals, teams, open_ground) = (Goals::new(site), Vec::new(), BTreeMap::new());
    let mut gatherer = Gatherer { document, settings, site, notes, goals, teams, open_ground };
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
    gatherer.check_goals(&parties[first_people..])?;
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
        for &(kind, area) in &self.site.residents {
            if (kind == BodyKind::Civilian) == civilians {
                let team = if civilians { 0 } else { self.team(key, DEFAULT_TEAM)? };
                residents.push((Role { kind: kind as u8, team, ..Role::default() }, area));
            }
        }
        Ok(Party { key: key.into(), role: Role::default(), start: Start::Middles(residents) })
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
        let start = match (agents.count, agents.building) {
            (_, Some(id)) if agents.kind.is_centre() => Start::Middles(vec![(role, AreaId(id))]),
            (Some(count), building) => {
                let within = self.within(&key, agents.area.as_ref(), building)?;
                self.scattered(&key, count, within, role, None)?
            }
            _ => self.listed(&key, &agents.at, role, None)?,
        };
        Ok(Party { key, role, start })
    }

    fn group(&mut self, index: usize, group: &Group) -> Result<Party> {
        let key = format!("group.{index}");
        let goal = group.exit.as_ref().map(|name| self.settings.exit_number(&key, name));
        let goal = goal.unwrap_or(Ok(0)).map_err(|fault| self.document.report(fault))?;
        let role = Role { kind: CIVILIAN, group: index as u32 + 1, goal, ..Role::default() };
        let route = self.goals.route(self.document, &key, group)?;
        if route.is_some_and(|route| !group.repeat && !self.goals.has_way(route, goal, None)) {
            let goal = self.goals.describe(goal, None);
            let problem = format!("there is no way from this route to {goal}");
            return Err(self.document.refuse(&format!("{key}.route"), problem, CONNECT));
        }
        let start = match (group.count, &group.from) {
            (Some(count), _) => {
                let within = self.within(&key, group.area.as_ref(), group.building)?;
                self.scattered(&key, count, within, role, route)?
            }
            (_, Some(path)) => self.rostered(&key, path, role, route)?,
            _ => self.listed(&key, &group.at, role, route)?,
        };
        Ok(Party { key, role, start })
    }

    fn listed(&self, key: &str, at: &[MapPoint], role: Role, route: Option<u32>) -> Result<Start> {
        let bodies = at.iter().enumerate().map(|(index, &point)| {
            self.body_at(point, role, route).map_err(|(problem, remedy)| {
                self.document.refuse(&format!("{key}.at.{index}"), problem, remedy)
            })
        });
        Ok(Start::Given(bodies.collect::<Result<_>>()?))
    }

    fn rostered(&self, key: &str, path: &str, role: Role, route: Option<u32>) -> Result<Start> {
        let file = self.document.read(&format!("{key}.from"), path)?;
        let bodies = roster::read(&file)?.into_iter().map(|row| {
            let goal = row.exit.map_or(Ok(role.goal), |name| self.settings.exit_number(key, &name));
            let goal = goal.map_err(|fault| row.line.refuse(fault.problem, fault.remedy))?;
            let role = Role { goal, appear_s: row.time_s as f32, ..role };
            let body = self.body_at(row.at, role, route);
            body.map_err(|(problem, remedy)| row.line.refuse(problem, remedy))
        });
        Ok(Start::Given(bodies.collect::<Result<_>>()?))
    }

    /// Or else the problem and its remedy.
    fn body_at(
        &self,
        at: MapPoint,
        role: Role,
        route: Option<u32>,
    ) -> Result<Body, (String, String)> {
        let point = at.local(self.site.map.origin);
        let cell = self.site.locate(point)?;
        let component = self.site.mesh.component(cell);
        // A row of a file may name an exit of its own, which its group's route must lead to.
        for route in [route, route.filter(|_| role.goal == 0)] {
            if role.kind == CIVILIAN && !self.goals.has_way(component, role.goal, route) {
                let (from, to) = (self.site.shown(point), self.goals.describe(role.goal, route));
                return Err((format!("there is no way from {from} to {to}"), CONNECT.into()));
            }
        }
        let spot = Spot { position: point.as_vec2(), cell };
        Ok(Body { role, spot, is_waiting: role.appear_s > 0.0 })
    }

    /// `None` for all open ground.
    fn within(
        &self,
        key: &str,
        area: Option<&Shape>,
        building: Option<u32>,
    ) -> Result<Option<Within>> {
        if let Some(id) = building {
            self.site.find_building(self.document, &format!("{key}.building"), id)?;
            return Ok(Some(("building", self.site.pieces_of(AreaId(id)).collect())));
        }
        let read = |area| region::read(self.document, self.site, &format!("{key}.area"), area);
        Ok(area.map(read).transpose()?.map(|pieces| ("area", pieces)))
    }

    fn scattered(
        &mut self,
        key: &str,
        count: u32,
        within: Option<Within>,
        role: Role,
        route: Option<u32>,
    ) -> Result<Start> {
        let Site { map, mesh, .. } = self.site;
        let (is_agent, goal) = (role.kind != CIVILIAN, self.goals.describe(role.goal, route));
        let has_way = |cell| is_agent || self.goals.has_way(mesh.component(cell), role.goal, route);
        let name = within.as_ref().map(|(name, _)| *name);
        let key = format!("{key}.{}", name.unwrap_or("area"));
        let region = if let Some((_, pieces)) = within {
            let (kept, cut_off): (Vec<_>, Vec<_>) =
                pieces.into_iter().partition(|piece| has_way(piece.0));
            let cut_off_m2 = Region::from_iter(cut_off).area_m2();
            if cut_off_m2 >= 0.5 {
                let part = format!("{cut_off_m2:.0} m2 of `{key}`");
                self.notes.push(format!("{part} stay empty, as they have no way to {goal}"));
            }
            Rc::new(Region::from_iter(kept))
        } else {
            let is_open =
                |cell| map.area(mesh.area_of(cell)).is_some_and(|a| a.kind.is_open_ground());
            let cells = mesh.cells().filter(|&cell| is_open(cell) && has_way(cell));
            let open = || Rc::new(cells.map(|cell| (cell, mesh.corners(cell))).collect());
            self.open_ground.entry((is_agent, role.goal, route)).or_insert_with(open).clone()
        };
        if region.area_m2() == 0.0 {
            let from = name.map_or("open ground".into(), |name| format!("this {name}"));
            let problem = format!("there is no way from {from} to {goal}");
            return Err(self.document.refuse(&key, problem, CONNECT));
        }
        Ok(Start::Scattered { count: count as usize, region })
    }

    fn check_goals(&mut self, people: &[Party]) -> Result<()> {
        let (mesh, mut peopled) = (&self.site.mesh, Components::new());
        for party in people.iter().filter(|party| party.size() > 0) {
            let cells: Vec<_> = match &party.start {
                Start::Given(bodies) => bodies.iter().map(|body| body.spot.cell).collect(),
                Start::Scattered { region, .. } => region.cells().collect(),
                Start::Middles(residents) => {
                    let first = |&(_, area): &(Role, AreaId)| self.site.cells_of(area).next();
                    residents.iter().filter_map(first).collect()
                }
            };
            let components = cells.into_iter().map(|cell| mesh.component(cell));
            let shut_in = components.clone().filter(|&c| !self.goals.has_way(c, 0, None)).count();
            if shut_in > 0 && matches!(party.start, Start::Middles(_)) {
                let note =
                    format!("{shut_in} of the map's civilians cannot reach an exit or refuge");
                self.notes.push(note);
            }
            peopled.extend(components);
        }
        self.goals.check_number(self.document, &self.settings.groups, people)?;
        self.goals.check_use(self.document, self.settings, &peopled)
    }
}
