//! The map of a scenario, and whether everything that has a place is on it.

use crate::document::Document;
use crate::realms::Medium;
use crate::region::Piece;
use crate::relief::Heights;
use crate::source::{Excerpt, Result};
use crate::terrain::Plan;
use crate::validity::shown;
use crate::{buildings, events, league, map_file, refuges, relief, shapes};
use glam::DVec2;
use rescuesim_geometry::*;
use rescuesim_proto::BodyKind;
use rescuesim_settings::Settings;
use std::collections::BTreeSet;
use std::f64::consts::TAU;

/// 20 km and a margin. With `NEAR_ZERO_M` it keeps an `f32` position good to a millimetre.
pub const MAX_EXTENT_M: f64 = 25_000.0;
const MIN_EXTENT_M: f64 = 1.0;
pub(crate) const NEAR_ZERO_M: f64 = 5000.0;
const WALKABLE: &str = "map.walkable";

pub(crate) struct Site {
    pub map: Map,
    pub mesh: NavMesh,
    /// The people and agents that come with a league map, and where each starts.
    pub residents: Vec<(BodyKind, AreaId)>,
    /// What its messages call its areas.
    pub medium: Medium,
    pub credit: String,
}

impl Site {
    pub fn new(map: Map, mesh: NavMesh) -> Self {
        Self { map, mesh, residents: Vec::new(), medium: Medium::Ground, credit: String::new() }
    }

    /// Adds the map's own fires to `settings`.
    pub fn read(
        document: &Document,
        settings: &mut Settings,
        league: Option<&league::Folder>,
    ) -> Result<Self> {
        let plan = Plan::read(document, settings)?;
        map_file::check_scenery(document, &settings.map)?;
        let from_file = map_file::read(document, &mut settings.map)?;
        let heights = Heights::read(document, &mut settings.map)?;
        let draw =
            |key, ground| buildings::read_site(document, (key, ground), &plan, &settings.buildings);
        let mut site = match (league, &settings.map.walkable, &heights) {
            (Some(folder), ..) => folder.read_site(document, settings)?,
            _ if let Some(site) = from_file => site,
            (_, Some(shape), _) => draw(WALKABLE, shapes::read(document, WALKABLE, shape)?)?,
            (.., Some(heights)) => draw(relief::KEY, vec![heights.outline()])?,
            _ if settings.floors.is_empty() && settings.waters.is_empty() => {
                let remedy = "add [map] with walkable = \"POLYGON ((...))\" or league = \"FOLDER\"";
                return Err(document.refuse("map", "this scenario has no map", remedy));
            }
            _ => draw(WALKABLE, Vec::new())?,
        };
        plan.build_on(&mut site, document, settings)?;
        heights.map_or(Ok(()), |heights| heights.lay_under(&mut site, document))?;
        crate::earthworks::shape(&mut site, document, settings)?;
        if site.map.relief.is_some() {
            site.mesh = NavMesh::new(&site.map).expect("only the cliffs are new");
        }
        refuges::choose(&mut site, document, &settings.map)?;
        site.add_exits(document, settings)?;
        site.add_hydrants(document, settings)?;
        site.house_centres(document, settings)?;
        site.check_hazards(document, settings)?;
        events::place(document, settings, &site)?;
        Ok(site)
    }

    fn add_exits(&mut self, document: &Document, settings: &Settings) -> Result<()> {
        for (index, exit) in settings.exits.iter().enumerate() {
            let key = format!("exit.{index}.area");
            let shape = shapes::read_one(document, &key, &exit.area)?;
            let shape = shapes::to_local(shape, self.map.origin);
            self.check_level(document, &format!("exit.{index}.level"), exit.level)?;
            if self.mesh.cells_touching(&shape, exit.level).is_empty() {
                let problem = format!("the exit `{}` is {}", exit.name, self.outside(exit.level));
                let remedy = format!("let it cover ground that people walk on; {}", self.extent());
                return Err(document.refuse(&key, problem, remedy));
            }
            self.map.exits.push(Exit { name: exit.name.clone(), shape, level: exit.level });
        }
        Ok(())
    }

    fn add_hydrants(&mut self, document: &Document, settings: &Settings) -> Result<()> {
        const CORNERS: u32 = 16;
        for (index, hydrant) in settings.hydrants.iter().enumerate() {
            let middle = hydrant.at.local(self.map.origin);
            let cell = self.locate(middle).map_err(|(problem, remedy)| {
                document.refuse(&format!("hydrant.{index}.at"), problem, remedy)
            })?;
            let way = |corner| DVec2::from_angle(TAU * f64::from(corner) / f64::from(CORNERS));
            let ring = (0..CORNERS).map(|corner| middle + way(corner) * hydrant.reach).collect();
            let shape = Polygon { rings: vec![ring] };
            self.map.hydrants.push(Hydrant { shape, area: self.mesh.area_of(cell) });
        }
        Ok(())
    }

    fn house_centres(&mut self, document: &Document, settings: &Settings) -> Result<()> {
        for (index, agent) in settings.agents.iter().enumerate() {
            let Some(id) = agent.building.filter(|_| agent.kind.is_centre()) else { continue };
            let key = format!("agent.{index}.building");
            let place = self.find_building(document, &key, id)?;
            let building = &mut self.map.areas[place];
            if building.refuge || building.facility.replace(Facility::Centre).is_some() {
                let problem = format!("building {id} is already a refuge, gas station or centre");
                return Err(document.refuse(
                    &key,
                    problem,
                    "give the centre a building of its own",
                ));
            }
        }
        Ok(())
    }

    fn check_hazards(&self, document: &Document, settings: &Settings) -> Result<()> {
        let bounds = self.map.bounds();
        let releases = (0..).zip(&settings.releases).map(|(i, it)| ("release", i, "at", it.at));
        let sensors = (0..).zip(&settings.sensors).map(|(i, it)| ("sensor", i, "at", it.at));
        let vessels = settings.vessels().flat_map(|(kind, i, vessel)| {
            [(kind.list(), i, "at", vessel.at), (kind.list(), i, "valve", vessel.valve())]
        });
        for (list, index, key, at) in releases.chain(vessels).chain(sensors) {
            let point = at.local(self.map.origin).truncate();
            if point.clamp(bounds.min, bounds.max).distance(point) > 0.001 {
                let thing = if key == "at" { list } else { key };
                let problem = format!("the {thing} at {} is off the map", self.shown(point));
                let remedy = format!("move it, or draw a larger map; {}", self.extent());
                return Err(document.refuse(&format!("{list}.{index}.{key}"), problem, remedy));
            }
        }
        for (index, fire) in settings.fires.iter().enumerate() {
            self.find_building(document, &format!("fire.{index}.building"), fire.building)?;
        }
        settings.air.cell_m(bounds.size()).map(drop).map_err(|fault| document.report(fault))
    }

    /// Its index among the map's areas. `key` is where the id stands.
    pub fn find_building(&self, document: &Document, key: &str, id: u32) -> Result<usize> {
        let index = self.map.areas.binary_search_by_key(&AreaId(id), |area| area.id).ok();
        index.filter(|&index| self.map.areas[index].kind == AreaKind::Building).ok_or_else(|| {
            let remedy = match self.buildings().min_by_key(|other| other.abs_diff(id)) {
                Some(nearest) => format!("give a building's id; the nearest is {nearest}"),
                None => "add a [[building]] with that `id`".into(),
            };
            document.refuse(key, format!("there is no building {id}"), remedy)
        })
    }

    /// `key` is where the level stands.
    pub fn check_level(&self, document: &Document, key: &str, level: i32) -> Result<()> {
        if self.map.areas.iter().any(|area| area.level == level) {
            return Ok(());
        }
        let (name, table) = (self.medium.name(), self.medium.table());
        let remedy = match self.map.areas.iter().map(|a| a.level).min_by_key(|l| l.abs_diff(level))
        {
            Some(nearest) => format!("give another `level`, such as {nearest}, or add {table}"),
            None => format!("add {table}"),
        };
        Err(document.refuse(key, format!("there is no {name} on level {level}"), remedy))
    }

    /// At street level.
    pub fn locate(&self, point: DVec2) -> Result<CellId, (String, String)> {
        self.locate_on(point, 0)
    }

    /// The cell under a point, or else the problem and its remedy.
    pub fn locate_on(&self, point: DVec2, level: i32) -> Result<CellId, (String, String)> {
        self.mesh.locate(point, level).ok_or_else(|| {
            let holds = |area: &Area| area.level == level && area.shape.contains(point);
            if self.medium == Medium::Road && self.map.areas.iter().any(holds) {
                return self.too_steep(&self.shown(point));
            }
            let problem = format!("{} is {}", self.shown(point), self.outside(level));
            (problem, format!("move it onto {}; {}", self.medium.ground(), self.extent()))
        })
    }

    /// The problem and its remedy.
    pub fn too_steep(&self, what: &str) -> (String, String) {
        let remedy = "move it to gentler ground, or lay a road there as a [[zone]] under 30 m wide";
        (format!("{what} is on ground that is too steep"), remedy.into())
    }

    /// On the nearest level that has the point.
    pub fn locate_near(&self, point: DVec2, level: i32) -> Result<CellId, (String, String)> {
        let levels = self.mesh.cells_at(point).map(|cell| self.mesh.level_of(cell));
        self.locate_on(point, levels.min_by_key(|&l| (l.abs_diff(level), l)).unwrap_or(level))
    }

    pub fn outside(&self, level: i32) -> String {
        format!("outside the {}{}", self.medium.name(), on_level(level))
    }

    pub fn area_of(&self, cell: CellId) -> &Area {
        self.map.area(self.mesh.area_of(cell)).expect("the mesh is of this map")
    }

    /// Their ids, ascending.
    pub fn buildings(&self) -> impl Iterator<Item = u32> {
        self.map.areas.iter().filter(|area| area.kind == AreaKind::Building).map(|area| area.id.0)
    }

    pub fn cells_of(&self, id: AreaId) -> impl Iterator<Item = CellId> {
        let area = self.map.area(id).into_iter();
        let near = area.flat_map(|area| self.mesh.cells_near(area.shape.bounds()));
        near.filter(|&cell| self.mesh.area_of(cell) == id).collect::<BTreeSet<_>>().into_iter()
    }

    pub fn pieces_of(&self, id: AreaId) -> impl Iterator<Item = Piece> {
        self.cells_of(id).map(|cell| (cell, self.mesh.corners(cell)))
    }

    /// A local point as the scenario writes it.
    pub fn shown(&self, point: DVec2) -> String {
        shown(point + self.map.origin)
    }

    pub fn extent(&self) -> String {
        let Bounds { min, max } = self.map.bounds();
        format!("the map reaches from {} to {}", self.shown(min), self.shown(max))
    }
}

/// Reads on from a place's name, and is empty for the street.
pub(crate) fn on_level(level: i32) -> String {
    if level == 0 { String::new() } else { format!(" on level {level}") }
}

/// The local origin for a map of these shapes, unless the map is past a limit.
pub(crate) fn origin_of<'a>(
    shapes: impl Iterator<Item = &'a Polygon> + Clone,
    place: &Excerpt,
) -> Result<DVec2> {
    let corners = shapes.flat_map(|shape| shape.rings.iter().flatten().copied());
    if corners.clone().count() > shapes::MAX_CORNERS {
        let problem = format!("this map has over {} corners", shapes::MAX_CORNERS);
        return Err(place.refuse(problem, "simplify it, or cut out the part that matters"));
    }
    let Bounds { min, max } = Bounds::around(corners);
    if !(MIN_EXTENT_M..=MAX_EXTENT_M).contains(&(max - min).max_element()) {
        let problem = format!("this map reaches from {} to {}", shown(min), shown(max));
        let remedy = format!(
            "give metres, not degrees or millimetres: a map is {MIN_EXTENT_M} to {MAX_EXTENT_M} m \
             across"
        );
        return Err(place.refuse(problem, remedy));
    }
    Ok(local_origin(Bounds { min, max }))
}

/// What a map within these bounds is simulated from.
pub fn local_origin(bounds: Bounds) -> DVec2 {
    let is_near_zero = bounds.grown(NEAR_ZERO_M).contains(DVec2::ZERO);
    if is_near_zero { DVec2::ZERO } else { (bounds.min / 1000.0).floor() * 1000.0 }
}
