//! Whether each landslide lies on open terrain.

use crate::document::Document;
use crate::shapes;
use crate::site::Site;
use crate::source::Result;
use rescuesim_geometry::{Bounds, Polygon, Solids, overlay};
use rescuesim_settings::{Settings, Shape};
use std::cell::LazyCell;

const MAX_CORNERS: usize = 10_000;
const MAX_OUTLINE_M: f64 = 1e6;
const LEAST_AREA_M2: f64 = 4.0;

/// Replaces each `area` with the part of it that is on the terrain.
pub(crate) fn place(document: &Document, settings: &mut Settings, site: &Site) -> Result<()> {
    let solids = LazyCell::new(|| Solids::of(&site.map));
    for (index, slide) in settings.landslides.iter_mut().enumerate() {
        slide.area =
            read_area(document, (site, &solids), &format!("landslide.{index}.area"), &slide.area)?;
    }
    Ok(())
}

fn read_area(
    document: &Document,
    (site, solids): (&Site, &Solids),
    key: &str,
    shape: &Shape,
) -> Result<Shape> {
    let Some(relief) = &site.map.relief else {
        let remedy = "give the ground's heights, as in map.terrain = \"hill.asc\"";
        return Err(document.refuse(key, "this landslide has no slope to run down", remedy));
    };
    let (origin, terrain) = (site.map.origin, relief.bounds());
    let drawn = shapes::all_to_local(shapes::read(document, key, shape)?, origin);
    let sides_m = Vec::from_iter(drawn.iter().flat_map(Polygon::edges).map(|side| side.length()));
    if sides_m.len() > MAX_CORNERS || sides_m.iter().sum::<f64>() > MAX_OUTLINE_M {
        let problem = format!("this outline has over {MAX_CORNERS} corners or {MAX_OUTLINE_M} m");
        return Err(document.refuse(key, problem, "simplify it"));
    }
    let (whole, grid) = (overlay::union(&drawn), Polygon::rectangle(terrain.min, terrain.max));
    let parts = Vec::from_iter(whole.iter().flat_map(|part| overlay::intersection(part, &grid)));
    if parts.is_empty() || !drawn.iter().all(shapes::is_within_reach) {
        let (from, to) = (site.shown(terrain.min), site.shown(terrain.max));
        let remedy = format!("move it onto the terrain, which reaches from {from} to {to}");
        return Err(document.refuse(key, "this landslide is off the terrain", remedy));
    }
    let area_m2: f64 = parts.iter().map(Polygon::area_m2).sum();
    if area_m2 < LEAST_AREA_M2 {
        let problem = format!("this landslide covers {area_m2:.2} m2 of the terrain");
        let remedy = format!("draw at least {LEAST_AREA_M2} m2, in metres and not in degrees");
        return Err(document.refuse(key, problem, remedy));
    }
    let near = solids.near(Bounds::around(parts.iter().flat_map(|part| part.rings[0].clone())));
    let open = overlay::difference(&parts, &Vec::from_iter(near.map(|solid| solid.shape.clone())));
    if open.iter().map(Polygon::area_m2).sum::<f64>() < LEAST_AREA_M2 {
        let problem = "this landslide lies under a building or a wall, where the ground stays";
        let remedy = format!("let it cover at least {LEAST_AREA_M2} m2 of open ground");
        return Err(document.refuse(key, problem, remedy));
    }
    Ok(Shape::of(&shapes::all_to_local(parts, -origin)))
}
