//! Where one party starts: its spots or its ground, checked against its realm and its aim.

use crate::bodies::Role;
use crate::build::Build;
use crate::document::Document;
use crate::goals::{Aim, CONNECT, Goals};
use crate::parties::Start;
use crate::placement::Spot;
use crate::realms::Medium;
use crate::region::{self, Piece, Region};
use crate::roster;
use crate::site::{Site, on_level};
use crate::source::Result;
use rescuesim_geometry::{Area, AreaId, AreaKind, CellId, Exit, Polygon};
use rescuesim_settings::{MapPoint, Settings, Shape};
use rescuesim_world::standard::OBJECT;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The open ground of each realm and level with a way to an aim, which parties share.
pub(crate) type OpenGround = BTreeMap<(Medium, i32, Aim), Rc<Region>>;

pub(crate) struct Starter<'a> {
    pub document: &'a Document<'a>,
    pub goals: &'a Goals<'a>,
    pub key: &'a str,
    pub role: Role,
    pub build: Build,
    pub level: i32,
    pub aim: Aim,
}

impl Starter<'_> {
    pub fn listed(&self, at: &[MapPoint]) -> Result<Start> {
        let bodies = at.iter().enumerate().map(|(index, &point)| {
            self.body_at(point, self.role).map_err(|(problem, remedy)| {
                self.document.refuse(&format!("{}.at.{index}", self.key), problem, remedy)
            })
        });
        Ok(Start::Given(bodies.collect::<Result<_>>()?))
    }

    pub fn rostered(&self, path: &str, settings: &Settings) -> Result<Start> {
        let (key, role, mut bodies) = (self.key, self.role, Vec::new());
        let file = self.document.read(&format!("{key}.from"), path)?;
        for row in roster::read(&file)? {
            if row.exit.is_some() && role.kind == OBJECT {
                return Err(row.line.refuse("`exit` has no effect on this kind", "remove it"));
            }
            let goal = row.exit.map_or(Ok(role.goal), |name| settings.exit_number(key, &name));
            let goal = goal.map_err(|fault| row.line.refuse(fault.problem, fault.remedy))?;
            let body = self.body_at(row.at, Role { goal, appear_s: row.time_s as f32, ..role });
            bodies.push(body.map_err(|(problem, remedy)| row.line.refuse(problem, remedy))?);
        }
        Ok(Start::Given(bodies))
    }

    /// Or else the problem and its remedy.
    fn body_at(&self, at: MapPoint, role: Role) -> Result<(Role, Spot), (String, String)> {
        let site = self.goals.site;
        let point = at.local(site.map.origin);
        let cell = site.locate_on(point, self.level)?;
        // A row of a file may name an exit of its own.
        let mut aim = self.aim;
        aim.goal = Some(role.goal).filter(|&goal| goal > 0).or(aim.goal);
        let holds = |exit: &&Exit| exit.level == self.level && exit.shape.contains(point);
        if !self.goals.reaches(cell, aim) {
            let (from, to) = (site.shown(point), self.goals.describe(aim, Some(cell)));
            Err((format!("there is no way from {from} to {to}"), CONNECT.into()))
        } else if site.mesh.is_cliff(cell) {
            Err(site.too_steep(&site.shown(point)))
        } else if !self.build.fits(site.area_of(cell)) {
            Err(self.too_shallow())
        } else if role.kind == OBJECT
            && let Some(exit) = site.map.exits.iter().find(holds)
        {
            let problem = format!("this object stands in the exit `{}`", exit.name);
            Err((problem, "move it in front of the exit".into()))
        } else {
            Ok((role, Spot::new(point.as_vec2(), cell)))
        }
    }

    pub fn in_area(&self, area: &Shape, notes: &mut Vec<String>) -> Result<Rc<Region>> {
        let (site, key) = (self.goals.site, format!("{}.area", self.key));
        self.among("area", region::read(self.document, site, &key, area, self.level)?, notes)
    }

    /// On another level than the street's: over or under it.
    pub fn in_building(&self, id: u32, notes: &mut Vec<String>) -> Result<Rc<Region>> {
        let (site, key) = (self.goals.site, format!("{}.building", self.key));
        if site.medium != Medium::Ground {
            let problem = format!("this kind keeps to the {}", site.medium.name());
            return Err(self.document.refuse(&key, problem, "give an `area` instead"));
        }
        let building = &site.map.areas[site.find_building(self.document, &key, id)?];
        let outline = [Polygon { rings: building.shape.rings[..1].into() }];
        let pieces = match self.level {
            0 => site.pieces_of(AreaId(id)).collect(),
            level => region::under(self.document, site, &key, &outline, level)?,
        };
        self.among("building", pieces, notes)
    }

    pub fn indoors(&self) -> Result<Rc<Region>> {
        let (site, key) = (self.goals.site, format!("{}.indoors", self.key));
        let is_home = |area: &Area| area.kind == AreaKind::Building && !area.refuge;
        let cells = site.mesh.cells().filter(|&cell| is_home(site.area_of(cell)));
        let pieces = Vec::from_iter(cells.map(|cell| (cell, site.mesh.corners(cell))));
        if pieces.is_empty() {
            let problem = "there is no building for this group to start in";
            return Err(self.document.refuse(&key, problem, "remove `indoors`"));
        }
        Ok(self.usable(pieces, &key, "any building")?.0)
    }

    pub fn in_the_open(&self, known: &mut OpenGround) -> Result<Rc<Region>> {
        let site @ Site { mesh, medium, .. } = self.goals.site;
        let is_open = |&cell: &CellId| {
            mesh.level_of(cell) == self.level
                && !matches!(site.area_of(cell).kind, AreaKind::Building | AreaKind::Stair)
        };
        let place = (*medium, self.level, self.aim);
        // Which water is deep enough depends on the party.
        if let Some(region) = known.get(&place).filter(|_| !self.build.swims()) {
            return Ok(region.clone());
        }
        let pieces = mesh.cells().filter(is_open).map(|cell| (cell, mesh.corners(cell)));
        let from = format!("open ground{}", on_level(self.level));
        let (region, _) = self.usable(pieces.collect(), &format!("{}.area", self.key), &from)?;
        known.insert(place, region.clone());
        Ok(region)
    }

    /// `name` is that of the key which gives the pieces.
    fn among(&self, name: &str, pieces: Vec<Piece>, notes: &mut Vec<String>) -> Result<Rc<Region>> {
        let key = format!("{}.{name}", self.key);
        let (region, cut_off_m2) = self.usable(pieces, &key, &format!("this {name}"))?;
        if cut_off_m2 >= 0.5 {
            let part = format!("{cut_off_m2:.0} m2 of `{key}`");
            let goal = self.goals.describe(self.aim, None);
            notes.push(format!("{part} stay empty, as they have no way to {goal}"));
        }
        Ok(region)
    }

    /// With the area of those that have no way.
    fn usable(&self, mut pieces: Vec<Piece>, key: &str, from: &str) -> Result<(Rc<Region>, f64)> {
        let site = self.goals.site;
        if pieces.extract_if(.., |piece| site.mesh.is_cliff(piece.0)).count() > 0
            && pieces.is_empty()
        {
            let (problem, remedy) = site.too_steep(&format!("all of {from}"));
            return Err(self.document.refuse(key, problem, remedy));
        }
        let (mut kept, mut cut_off): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|piece| self.goals.reaches(piece.0, self.aim));
        // Nobody starts behind a cliff, unless the party has no other ground.
        let is_gentle = |piece: &Piece| self.goals.has_gentle_way(piece.0, self.aim);
        if kept.iter().any(is_gentle) {
            cut_off.extend(kept.extract_if(.., |piece| !is_gentle(piece)));
        }
        let has_way = !kept.is_empty();
        let fits = |piece: &Piece| self.build.fits(site.area_of(piece.0));
        let region: Region = kept.into_iter().filter(fits).collect();
        if region.area_m2() > 0.0 {
            Ok((Rc::new(region), Region::from_iter(cut_off).area_m2()))
        } else if has_way && self.build.swims() {
            let (problem, remedy) = self.too_shallow();
            Err(self.document.refuse(&format!("{}.depth", self.key), problem, remedy))
        } else {
            let to = self.goals.describe(self.aim, None);
            Err(self.document.refuse(key, format!("there is no way from {from} to {to}"), CONNECT))
        }
    }

    fn too_shallow(&self) -> (String, String) {
        let half_m = self.build.height_m / 2.0;
        let problem = "there is no depth at which this swimmer has room".into();
        let remedy = "widen `depth`, or deepen the water: its middle starts";
        (problem, format!("{remedy} {half_m:.2} m or more from the surface and from the bed"))
    }
}
