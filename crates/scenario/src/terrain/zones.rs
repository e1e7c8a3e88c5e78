//! Divides the ground into areas with a weight, a direction or a road's kind.

use super::sheet::{Holed, Part};
use crate::document::Document;
use crate::site::{Site, on_level};
use crate::source::Result;
use crate::{overlay, shapes};
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, Boxes, Polygon};
use rescuesim_settings::{Fault, Settings, ZoneSettings};

pub(super) struct Zone<'a> {
    given: &'a ZoneSettings,
    /// Local, and clear of each other. With an `id`, that area's.
    shapes: Vec<Polygon>,
}

pub(super) fn read<'a>(
    document: &Document,
    settings: &'a Settings,
    site: &Site,
) -> Result<Vec<Zone<'a>>> {
    let read = |(index, given): (usize, &'a ZoneSettings)| {
        let refuse = |name: &str, problem: &str, remedy: &str| {
            Err(document.refuse(&format!("zone.{index}.{name}"), problem, remedy))
        };
        let shapes = if let Some(area) = &given.area {
            let shapes = shapes::read(document, &format!("zone.{index}.area"), area)?;
            let shapes = shapes::all_to_local(shapes, site.map.origin);
            if !shapes.iter().all(shapes::is_within_reach) {
                return refuse("area", "this zone reaches far beyond the map", "draw it smaller");
            }
            overlay::union(&shapes)
        } else {
            let id = given.id.expect("a zone has an area or an id");
            match site.map.area(AreaId(id)) {
                Some(area) if given.road && area.kind == AreaKind::Building => {
                    return refuse("road", "a building cannot be a road", "remove `road`");
                }
                Some(area) => vec![area.shape.clone()],
                None => {
                    let problem = format!("the map has no area {id}");
                    return refuse("id", &problem, "give the id of a road or a building");
                }
            }
        };
        Ok(Zone { given, shapes })
    };
    settings.zones.iter().enumerate().map(read).collect()
}

impl Zone<'_> {
    fn may_cover(&self, area: &Area) -> bool {
        let is_ground = !matches!(area.kind, AreaKind::Building | AreaKind::Water);
        self.given.id.map_or(is_ground && area.level == self.given.level, |id| id == area.id.0)
    }

    fn mark(&self, mut part: Part) -> Part {
        let ZoneSettings { weight, one_way, road, .. } = *self.given;
        part.area.weight = weight.unwrap_or(1.0);
        part.area.one_way = one_way.map(|way| DVec2::from(way.0).normalize());
        part.area.kind = if road { AreaKind::Road } else { part.area.kind };
        part
    }
}

/// Keeps the order of the sheets.
pub(super) fn divide(parts: Vec<Part>, zones: &[Zone]) -> Result<Vec<Part>, Fault> {
    let numbered = zones.iter().enumerate();
    let patches: Vec<_> =
        numbered.flat_map(|(index, zone)| zone.shapes.iter().map(move |s| (index, s))).collect();
    let boxes = Boxes::new(patches.iter().map(|(_, shape)| shape.bounds()));
    let (mut divided, mut is_used) = (Vec::new(), vec![false; zones.len()]);
    for part in parts {
        // Those after `first` that may cover some of the part within `bounds`.
        let over = |bounds: Bounds, first: usize| {
            let near = boxes.meeting(bounds).into_iter().map(|patch| patches[patch]);
            Vec::from_iter(near.filter(|&(z, _)| z >= first && zones[z].may_cover(&part.area)))
        };
        let near = over(part.area.shape.bounds(), 0);
        let base = near.iter().rposition(|&(zone, _)| zones[zone].given.id.is_some());
        let (base, near) = base.map_or((None, &near[..]), |at| (Some(near[at].0), &near[at + 1..]));
        let without = |whole: &[Polygon], patches: &[(usize, &Polygon)]| {
            let holes = Vec::from_iter(patches.iter().map(|&(_, shape)| shape.clone()));
            Part::several(&part.area, part.sheet, overlay::difference(whole, &holes))
        };
        let (holed, mut pieces) = (Holed::new(&part.area.shape), Vec::new());
        for &(zone, shape) in near {
            let own = without(&holed.intersection(shape), &over(shape.bounds(), zone + 1));
            pieces.extend(own.map(|piece| (Some(zone), piece)));
        }
        if pieces.is_empty() {
            pieces.push((base, part));
        } else {
            let rest = without(std::slice::from_ref(&part.area.shape), near);
            pieces.extend(rest.map(|piece| (base, piece)));
        }
        for (zone, piece) in pieces {
            let Some(zone) = zone else {
                divided.push(piece);
                continue;
            };
            is_used[zone] = true;
            divided.push(zones[zone].mark(piece));
        }
    }
    let Some(index) = is_used.iter().position(|&is_used| !is_used) else { return Ok(divided) };
    let problem = format!("this zone covers no ground{}", on_level(zones[index].given.level));
    let remedy = "draw it over ground outside buildings, which later zones do not take from it";
    Err(Fault::new(format!("zone.{index}"), problem, remedy))
}
