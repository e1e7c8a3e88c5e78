//! Adds floors, stairs, water and zones to a map.
//!
//! Every surface is first a whole sheet. Sheets are cut to make room for each other, zones divide
//! what is left, and the parts are joined along their edges.

mod headroom;
mod seams;
mod sheet;
mod stairs;
mod zones;

use crate::document::Document;
use crate::site::{self, Site};
use crate::source::Result;
use crate::{overlay, shapes};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Boxes, NavMesh, Polygon};
use rescuesim_settings::{Fault, FloorSettings, Settings};
use sheet::{Cut, Part, Sheet, Source};

/// The shapes of the scenario's tables, in the map's own coordinates.
pub(crate) struct Plan {
    floors: Vec<(FloorSettings, Vec<Polygon>)>,
    waters: Vec<Vec<Polygon>>,
    stairs: Vec<Polygon>,
}

impl Plan {
    pub fn read(document: &Document, settings: &Settings) -> Result<Self> {
        let stairs = settings.stairs.iter().map(stairs::footprint).collect();
        let mut plan = Self { floors: Vec::new(), waters: Vec::new(), stairs };
        for (index, floor) in settings.floors.iter().enumerate() {
            let shapes = shapes::read(document, &Source::Floor(index).key(), &floor.walkable)?;
            plan.floors.push((floor.clone(), shapes));
        }
        for (index, water) in settings.waters.iter().enumerate() {
            plan.waters.push(shapes::read(document, &Source::Water(index).key(), &water.area)?);
        }
        Ok(plan)
    }

    pub fn shapes(&self) -> impl Iterator<Item = &Polygon> + Clone {
        let floors = self.floors.iter().flat_map(|(_, shapes)| shapes);
        floors.chain(self.waters.iter().flatten()).chain(&self.stairs)
    }

    /// The floors that only add to `map.walkable`.
    pub fn ground(&self) -> impl Iterator<Item = &Polygon> {
        self.floors.iter().filter(|(floor, _)| floor.is_ground()).flat_map(|(_, shapes)| shapes)
    }

    pub fn build_on(self, site: &mut Site, document: &Document, settings: &Settings) -> Result<()> {
        if self.shapes().next().is_none() && settings.zones.is_empty() {
            return Ok(());
        }
        if let Some(key) = settings.map.ready_made() {
            let added = shapes::all_to_local(self.shapes().cloned().collect(), site.map.origin);
            let own = site.map.areas.iter().map(|area| &area.shape);
            site::origin_of(own.chain(&added), &document.at(key))?;
        }
        let zones = zones::read(document, settings, site)?;
        self.lay_out(site, settings, &zones).map_err(|fault| document.report(fault))
    }

    fn lay_out(
        self,
        site: &mut Site,
        settings: &Settings,
        zones: &[zones::Zone],
    ) -> Result<(), Fault> {
        let (origin, areas) = (site.map.origin, std::mem::take(&mut site.map.areas));
        let mut sheets = Vec::from_iter(areas.into_iter().map(|a| Sheet::new(a, Source::Map)));
        let mut cuts = self.add_floors(&mut sheets, origin);
        cuts.extend(stairs::add(&mut sheets, &settings.stairs, origin)?);
        cuts.extend(self.add_water(&mut sheets, settings, origin));
        let parts = sheet::cut(&sheets, &cuts, settings.map.league.is_some())?;
        headroom::check(&sheets, &parts, origin)?;
        let mut parts = zones::divide(parts, zones)?;
        number(&sheets, &mut parts);
        seams::join(&sheets, &mut parts);
        stairs::check_ends(&sheets, &parts)?;
        let sources: Vec<_>;
        (site.map.areas, sources) = parts.into_iter().map(|p| (p.area, &sheets[p.sheet])).unzip();
        site.mesh = NavMesh::new(&site.map).map_err(|error| {
            let sheet = sources[site.map.areas.partition_point(|area| area.id < error.area)];
            let problem = format!("what is left of {} {}", sheet.name(), error.problem);
            Fault::new(sheet.source.key(), problem, "keep edges that do not meet 1 cm apart")
        })?;
        Ok(())
    }

    /// Those of one level and height are one. Each takes the place of earlier ones on its level.
    fn add_floors(&self, sheets: &mut Vec<Sheet>, origin: DVec2) -> Vec<Cut> {
        let mut cuts = Vec::new();
        let place = |floor: &FloorSettings| (floor.level, floor.height_m());
        for (index, (floor, _)) in self.floors.iter().enumerate() {
            let is_alike = |other: &&(FloorSettings, _)| place(&other.0) == place(floor);
            if floor.is_ground() || self.floors[..index].iter().any(|other| is_alike(&other)) {
                continue;
            }
            let alike = self.floors[index..].iter().filter(is_alike);
            let shapes = alike.flat_map(|(_, shapes)| shapes.clone()).collect();
            let (level, floor_z) = place(floor);
            let kind = if level == 0 { AreaKind::Ground } else { AreaKind::Room };
            for shape in overlay::union(&shapes::all_to_local(shapes, origin)) {
                let area = Area { level, floor_z, ..Area::new(AreaId(0), kind, shape) };
                cuts.push(Cut::by_next(sheets, area.shape.clone(), level));
                Sheet::new(area, Source::Floor(index)).add_to(sheets);
            }
        }
        cuts
    }

    fn add_water(&self, sheets: &mut Vec<Sheet>, settings: &Settings, origin: DVec2) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (index, (shapes, water)) in self.waters.iter().zip(&settings.waters).enumerate() {
            for shape in overlay::union(&shapes::all_to_local(shapes.clone(), origin)) {
                cuts.push(Cut::by_next(sheets, shape.clone(), 0));
                let area = Area::new(AreaId(0), AreaKind::Water, shape);
                let area = Area { floor_z: -water.depth, height: water.depth, ..area };
                Sheet::new(area, Source::Water(index)).add_to(sheets);
            }
        }
        cuts
    }
}

/// The largest part of a sheet keeps its id, by which a league map's residents find it.
fn number(sheets: &[Sheet], parts: &mut [Part]) {
    let mut last = sheets.last().map_or(0, |sheet| sheet.area.id.0);
    for kin in parts.chunk_by_mut(|a, b| a.sheet == b.sheet) {
        // The bits of a size sort as it does.
        kin.sort_by_cached_key(|part| !part.area.shape.area_m2().to_bits());
        for part in &mut kin[1..] {
            last += 1;
            part.area.id = AreaId(last);
        }
    }
    parts.sort_by_key(|part| part.area.id);
}

fn boxes_of<'a>(areas: impl Iterator<Item = &'a Area>) -> Boxes {
    Boxes::new(areas.map(|area| area.shape.bounds()))
}
