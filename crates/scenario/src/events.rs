//! Whether doors, falling objects and spaces that cave in are on the map. Simulators read no files,
//! so shapes and random places are settled here.

use crate::document::Document;
use crate::region::{self, Region};
use crate::shapes;
use crate::site::Site;
use crate::source::Result;
use glam::DVec2;
use rand::RngExt;
use rescuesim_geometry::{Bounds, Polygon};
use rescuesim_settings::*;
use rescuesim_world::random::stream;

/// From under a ceiling. Our own guess.
const DEFAULT_DROP_M: f64 = 2.7;
const MAX_SPACE_CORNERS: usize = 10_000;
/// How far beyond the map a space may reach, and its front set off.
const MARGIN_M: f64 = 1000.0;

pub(crate) fn place(document: &Document, settings: &mut Settings, site: &Site) -> Result<()> {
    if settings.rules == Rules::League {
        // The league's quakes shake nobody, unless a scenario asks for it.
        let plain = settings.quakes.iter_mut().filter(|quake| quake.duration.is_none());
        plain.for_each(|quake| _ = quake.acceleration.get_or_insert(0.0));
    }
    for (index, door) in settings.doors.iter().enumerate() {
        let keys = ["from", "level"].map(|name| format!("door.{index}.{name}"));
        check_on_ground(document, site, keys, "door", &door.leaf(site.map.origin), door.level)?;
    }
    let mut objects = Vec::new();
    for (index, entry) in settings.falling.iter().enumerate() {
        objects.extend(draw_objects(document, site, index, entry, settings.seed)?);
    }
    settings.falling = objects;
    for (index, extrusion) in settings.extrusions.iter_mut().enumerate() {
        extrusion.area = read_space(document, site, index, extrusion)?;
    }
    Ok(())
}

fn check_on_ground(
    document: &Document,
    site: &Site,
    [place_key, level_key]: [String; 2],
    thing: &str,
    shape: &Polygon,
    level: i32,
) -> Result<()> {
    site.check_level(document, &level_key, level)?;
    if site.mesh.cells_touching(shape, level).is_empty() {
        let problem = format!("this {thing} is {}", site.outside(level));
        let remedy = format!("move it onto ground that people walk on; {}", site.extent());
        return Err(document.refuse(&place_key, problem, remedy));
    }
    Ok(())
}

/// One entry for each object, with its own place and time.
fn draw_objects(
    document: &Document,
    site: &Site,
    index: usize,
    entry: &FallingObject,
    seed: u64,
) -> Result<Vec<FallingObject>> {
    let key = |name| format!("falling.{index}.{name}");
    let mut ground = Region::default();
    if let Some(area) = &entry.area {
        let level = entry.level.unwrap_or(0);
        site.check_level(document, &key("level"), level)?;
        ground = region::read(document, site, &key("area"), area, level)?.into_iter().collect();
    } else if let Some(at) = entry.at {
        let point = at.local(site.map.origin);
        let cells = site.mesh.cells_near(Bounds::around([point.truncate()]));
        let areas = cells.map(|cell| site.area_of(cell));
        floor_under(point, areas).ok_or_else(|| {
            let spot = site.shown(point.truncate());
            let problem = format!("there is no floor at {spot} below a height of {} m", point.z);
            let remedy = format!("put it above ground that people walk on; {}", site.extent());
            document.refuse(&key("at"), problem, remedy)
        })?;
    }
    let [mut places, mut times] =
        ["falling.places", "falling.times"].map(|purpose| stream(seed, purpose, index as u64));
    let mut random_place = || {
        let (cell, spot) = ground.random_point(&mut places);
        let floor_z = site.area_of(cell).floor_at(spot);
        let z = floor_z + entry.drop.unwrap_or(DEFAULT_DROP_M);
        MapPoint3((spot + site.map.origin).extend(z).into())
    };
    let span_s = entry.until.map_or(0.0, |until| until.0 - entry.start.0);
    let object = |_| FallingObject {
        at: Some(entry.at.unwrap_or_else(&mut random_place)),
        start: Seconds(entry.start.0 + span_s * times.random::<f64>()),
        size: entry.size.clone(),
        harm: entry.harm,
        ..FallingObject::default()
    };
    Ok((0..entry.count).map(object).collect())
}

/// Its outline, as WKT.
fn read_space(
    document: &Document,
    site: &Site,
    index: usize,
    extrusion: &Extrusion,
) -> Result<Shape> {
    let key = |name| format!("extrusion.{index}.{name}");
    let refuse =
        |name, problem: &str, remedy: &str| Err(document.refuse(&key(name), problem, remedy));
    let drawn = shapes::read_one(document, &key("area"), &extrusion.area)?;
    let space = shapes::to_local(drawn.clone(), site.map.origin);
    let (outline, from) = (&space.rings[0], extrusion.from.local(site.map.origin));
    let (near, heading) = (site.map.bounds().grown(MARGIN_M), extrusion.heading());
    let holds_ground = |hole: &Vec<DVec2>| {
        !site
            .mesh
            .cells_touching(&Polygon { rings: vec![hole.clone()] }, extrusion.level)
            .is_empty()
    };
    if outline.len() > MAX_SPACE_CORNERS {
        let problem = format!("this space has over {MAX_SPACE_CORNERS} corners");
        return refuse("area", &problem, "simplify it: it may well cover walls");
    } else if !outline.iter().all(|&corner| near.contains(corner)) {
        let remedy = format!("draw it smaller; {}", site.extent());
        return refuse("area", "this space reaches far beyond the map", &remedy);
    } else if !near.contains(from) {
        let remedy = format!("put `from` in or beside the space; {}", site.extent());
        return refuse("from", "the front sets off far beyond the map", &remedy);
    }
    check_on_ground(document, site, ["area", "level"].map(key), "space", &space, extrusion.level)?;
    if space.rings[1..].iter().any(holds_ground) {
        let remedy = "fill the hole, or split the space among several [[extrusion]]";
        return refuse("area", "this space has a hole with walkable ground in it", remedy);
    } else if heading != DVec2::ZERO && outline.iter().all(|&c| (c - from).dot(heading) <= 0.0) {
        let remedy = "turn `direction` round, or move `from` to the other side";
        return refuse("direction", "the front moves away from its space", remedy);
    }
    Ok(Shape::of(&[Polygon { rings: drawn.rings[..1].into() }]))
}
