//! Polygons from WKT, inline or in a file.

use crate::document::Document;
use crate::overlay::REACH_M;
use crate::source::{Excerpt, Result, Source};
use crate::validity::{self, shown};
use glam::DVec2;
use rescuesim_geometry::Polygon;
use rescuesim_settings::Shape;
use std::ops::Range;
use std::path::Path;
use wkt::Wkt;

pub const MAX_CORNERS: usize = 2_000_000;
const MAX_COORDINATE_M: f64 = 1e8;
const MAX_BRACKET_DEPTH: usize = 8;
const EXAMPLE: &str = "write it like POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0)), or name a .wkt file";

/// The shape that stands at `key`: one or more sound polygons, in the map's own coordinates.
pub(crate) fn read(document: &Document, key: &str, Shape(text): &Shape) -> Result<Vec<Polygon>> {
    if text.trim().to_lowercase().ends_with(".wkt") {
        let file = document.read(key, text.trim())?;
        parse(&file.text, &file.whole())
    } else {
        parse(text, &document.at(key))
    }
}

pub(crate) fn read_one(document: &Document, key: &str, shape: &Shape) -> Result<Polygon> {
    let [polygon] = read(document, key, shape)?.try_into().map_err(|parts: Vec<_>| {
        let problem = format!("`{key}` has {} separate parts", parts.len());
        document.refuse(key, problem, "give each POLYGON an entry of its own")
    })?;
    Ok(polygon)
}

pub(crate) fn to_local(mut polygon: Polygon, origin: DVec2) -> Polygon {
    polygon.rings.iter_mut().flatten().for_each(|corner| *corner -= origin);
    polygon
}

pub(crate) fn all_to_local(polygons: Vec<Polygon>, origin: DVec2) -> Vec<Polygon> {
    polygons.into_iter().map(|polygon| to_local(polygon, origin)).collect()
}

/// Whether a local shape can be overlaid with others.
pub(crate) fn is_within_reach(polygon: &Polygon) -> bool {
    polygon.rings.iter().flatten().all(|corner| corner.abs().max_element() < REACH_M)
}

/// The polygons of a WKT file as they are drawn. They may cross themselves.
pub fn parse_polygons(path: &Path, text: String) -> Result<Vec<Polygon>> {
    let file = Source { path: Some(path.display().to_string()), text };
    as_drawn(&file.text, &file.whole())
}

/// `written` is `text` as it stands in its source, perhaps in quotes.
fn parse(text: &str, written: &Excerpt) -> Result<Vec<Polygon>> {
    let polygons = as_drawn(text, written)?;
    match polygons.iter().find_map(validity::flaw) {
        Some(flaw) => Err(at_corner(written, flaw.corner).refuse(flaw.problem, flaw.remedy)),
        None => Ok(polygons),
    }
}

fn at_corner<'a>(written: &Excerpt<'a>, point: DVec2) -> Excerpt<'a> {
    piece_where(written, |piece| corner(piece) == Some(point))
}

fn as_drawn(text: &str, written: &Excerpt) -> Result<Vec<Polygon>> {
    check_size_and_brackets(text, written)?;
    let wkt = text.parse::<Wkt>().map_err(|error| {
        let is_garbled = |piece: &str| piece.contains(char::is_numeric) && corner(piece).is_none();
        match text.contains('(') {
            true => piece_where(written, is_garbled).refuse(format!("bad WKT: {error}"), EXAMPLE),
            false => written.refuse("this is neither WKT nor the name of a .wkt file", EXAMPLE),
        }
    })?;
    let mut polygons = Vec::new();
    if !gather(&wkt, &mut polygons) || polygons.is_empty() {
        return Err(written.refuse("a shape must be one or more polygons", EXAMPLE));
    }
    for polygon in &polygons {
        let is_near = |point: &&DVec2| point.abs().cmple(DVec2::splat(MAX_COORDINATE_M)).all();
        if let Some(&point) = polygon.rings.iter().flatten().find(|point| !is_near(point)) {
            let remedy = format!("give metres, within {MAX_COORDINATE_M} of (0, 0)");
            return Err(at_corner(written, point).refuse("this corner is too far away", remedy));
        }
        if let Some(ring) = polygon.rings.iter().find(|ring| ring.len() < 3) {
            let start = ring.first().copied().unwrap_or_default();
            let problem = format!("the ring at {} has fewer than 3 corners", shown(start));
            return Err(at_corner(written, start).refuse(problem, EXAMPLE));
        }
    }
    Ok(polygons)
}

/// The parser would recurse without end, and would drop whatever follows the first shape.
fn check_size_and_brackets(text: &str, written: &Excerpt) -> Result<()> {
    if text.matches(',').count() > MAX_CORNERS {
        let problem = format!("this shape has over {MAX_CORNERS} corners");
        return Err(written.refuse(problem, "simplify it, or cut out the part that matters"));
    }
    let mut depth = 0;
    for (index, bracket) in text.match_indices(['(', ')']) {
        depth = if bracket == "(" { depth + 1 } else { usize::saturating_sub(depth, 1) };
        if depth > MAX_BRACKET_DEPTH {
            return Err(written.refuse("the brackets of this shape nest too deep", EXAMPLE));
        }
        if depth == 0 {
            let rest = text[index + 1..].trim();
            if rest.is_empty() {
                return Ok(());
            }
            let start = written.text().rfind(rest).unwrap_or_default();
            let remedy = "remove it, or join the shapes in one MULTIPOLYGON or GEOMETRYCOLLECTION";
            let excerpt = written.part(start..written.span.len());
            return Err(excerpt.refuse("more text follows the end of the shape", remedy));
        }
    }
    Ok(())
}

/// False if there is anything but polygons.
fn gather(wkt: &Wkt, polygons: &mut Vec<Polygon>) -> bool {
    let parts = match wkt {
        Wkt::Polygon(polygon) => std::slice::from_ref(polygon),
        Wkt::MultiPolygon(several) => several.polygons(),
        Wkt::GeometryCollection(all) => {
            return all.geometries().iter().all(|part| gather(part, polygons));
        }
        _ => return false,
    };
    let parts = parts.iter().filter(|part| !part.rings().is_empty());
    polygons.extend(parts.map(|part| Polygon { rings: part.rings().iter().map(ring).collect() }));
    true
}

fn ring(line: &wkt::types::LineString) -> Vec<DVec2> {
    ring_of(line.coords().iter().map(|c| DVec2::new(c.x, c.y)))
}

/// Without the corners that files repeat.
pub fn ring_of(corners: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
    let mut corners: Vec<_> = corners.collect();
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    corners
}

fn corner(piece: &str) -> Option<DVec2> {
    let mut numbers = piece.split_whitespace().map(str::parse::<f64>);
    Some(DVec2::new(numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// The first text between brackets and commas that passes `test`, or else the whole.
fn piece_where<'a>(written: &Excerpt<'a>, test: impl Fn(&str) -> bool) -> Excerpt<'a> {
    let mut end = 0;
    let pieces = written.text().split(['(', ',', ')']).map(|piece| -> (&str, Range<usize>) {
        let start = end + piece.len() - piece.trim_start().len();
        end += piece.len() + 1;
        (piece.trim(), start..start + piece.trim().len())
    });
    let found = pieces.skip(1).find(|(piece, _)| test(piece));
    found.map_or(written.clone(), |(_, span)| written.part(span))
}
