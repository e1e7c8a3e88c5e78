//! The map of a scenario, and whether everything that has a place is on it.

use crate::document::Document;
use crate::source::{Excerpt, Result};
use crate::validity::shown;
use crate::{buildings, league, shapes};
use glam::DVec2;
use rescuesim_geometry::{AreaId, AreaKind, Bounds, CellId, Exit, Map, NavMesh, Polygon};
use rescuesim_proto::BodyKind;
use rescuesim_settings::Settings;
use std::collections::BTreeSet;

/// 20 km and a margin. With `NEAR_ZERO_M` it keeps an `f32` position good to a millimetre.
const MAX_EXTENT_M: f64 = 25_000.0;
const MIN_EXTENT_M: f64 = 1.0;
const NEAR_ZERO_M: f64 = 5000.0;

pub(crate) struct Site {
    pub map: Map,
    pub mesh: NavMesh,
    /// The people and agents that come with a league map, and where each starts.
    pub residents: Vec<(BodyKind, AreaId)>,
}

impl Site {
    /// Adds the map's own fires to `settings`.
    pub fn read(
        document: &Document,
        settings: &mut Settings,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let mut site = match (&settings.map.walkable, &settings.map.league) {
            (Some(walkable), _) => buildings::read_site(document, walkable, &settings.buildings)?,
            (_, Some(folder)) => league::read_site(document, folder, &mut settings.fires, notes)?,
            (None, None) => {
                let remedy = "add [map] with walkable = \"POLYGON ((...))\" or league = \"FOLDER\"";
                return Err(document.refuse("map", "this scenario has no map", remedy));
            }
        };
        site.add_exits(document, settings)?;
        site.check_hazards(document, settings)?;
        Ok(site)
    }

    fn add_exits(&mut self, document: &Document, settings: &Settings) -> Result<()> {
        for (index, exit) in settings.exits.iter().enumerate() {
            let key = format!("exit.{index}.area");
            let shape = shapes::read_one(document, &key, &exit.area)?;
            let shape = shapes::to_local(shape, self.map.origin);
            if self.mesh.cells_touching(&shape, 0).is_empty() {
                let problem = format!("the exit `{}` is outside the walkable area", exit.name);
                let remedy = format!("let it cover ground that people walk on; {}", self.extent());
                return Err(document.refuse(&key, problem, remedy));
            }
            self.map.exits.push(Exit { name: exit.name.clone(), shape, level: 0 });
        }
        Ok(())
    }

    fn check_hazards(&self, document: &Document, settings: &Settings) -> Result<()> {
        let bounds = self.map.bounds();
        let releases = settings.releases.iter().enumerate().map(|(i, r)| ("release", i, r.at));
        let sensors = settings.sensors.iter().enumerate().map(|(i, s)| ("sensor", i, s.at));
        for (list, index, at) in releases.chain(sensors) {
            let point = at.local(self.map.origin).truncate();
            if point.clamp(bounds.min, bounds.max).distance(point) > 0.001 {
                let problem = format!("the {list} at {} is off the map", self.shown(point));
                let remedy = format!("move it, or draw a larger map; {}", self.extent());
                return Err(document.refuse(&format!("{list}.{index}.at"), problem, remedy));
            }
        }
        for (index, fire) in settings.fires.iter().enumerate() {
            let area = self.map.area(AreaId(fire.building));
            if area.is_none_or(|area| area.kind != AreaKind::Building) {
                let remedy = match self.buildings().min_by_key(|id| id.abs_diff(fire.building)) {
                    Some(nearest) => format!("give a building's id; the nearest is {nearest}"),
                    None => "add a [[building]] with that `id`".into(),
                };
                let problem = format!("there is no building {}", fire.building);
                return Err(document.refuse(&format!("fire.{index}.building"), problem, remedy));
            }
        }
        settings.air.cell_m(bounds.size()).map(drop).map_err(|fault| document.report(fault))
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

    /// A local point as the scenario writes it.
    pub fn shown(&self, point: DVec2) -> String {
        shown(point + self.map.origin)
    }

    pub fn extent(&self) -> String {
        let Bounds { min, max } = self.map.bounds();
        format!("the map reaches from {} to {}", self.shown(min), self.shown(max))
    }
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
    let is_near_zero = DVec2::ZERO.clamp(min, max).abs().max_element() <= NEAR_ZERO_M;
    Ok(if is_near_zero { DVec2::ZERO } else { (min / 1000.0).floor() * 1000.0 })
}
