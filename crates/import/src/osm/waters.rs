//! Lakes, rivers and the sea.

use super::outlines::{Atlas, Line, Outline, chained};
use super::tags::Tags;
use crate::Report;
use crate::features::Footprint;
use crate::layout::shapes::{area_m2, clipped_line, clipped_ring, middle, segments};
use glam::DVec2;
use rescuesim_geometry::{Bounds, Polygon, overlay};

/// Of this many buildings, a completed shore may put this share under water.
const SAMPLES: usize = 200;
const MOST_FLOODED: f64 = 0.1;
const WIDEST_RIVER_M: f64 = 1000.0;

pub fn read(
    atlas: &Atlas,
    outlines: &[Outline],
    buildings: &[Footprint],
    report: &mut Report,
) -> Vec<Polygon> {
    let samples = buildings.iter().step_by(buildings.len() / SAMPLES + 1);
    let land =
        Land { window: atlas.window, spots: samples.map(|it| it.shape.centroid()).collect() };
    let mut waters = land.checked(sea(atlas), "the coastline", report);
    for lake in outlines.iter().filter(|outline| is_water(outline.tags)) {
        let rings = || lake.outers.iter().chain(&lake.inners);
        if rings().all(|ring| ring.first() == ring.last()) {
            waters.extend(lake.shapes());
        } else if lake.meets_window() {
            let [one, other] = sides(rings(), land.window);
            let badness = |side: &[Polygon]| (land.flooded(side), area_m2(side) as u64);
            let side = if badness(&one) <= badness(&other) { one } else { other };
            report.repair("waters whose shore had gaps", &lake.name);
            waters.extend(land.checked(side, &lake.name, report));
        }
    }
    for way in &atlas.objects.ways {
        if let Some(width_m) = stream_width_m(&way.tags) {
            let near = |run: &Line| clipped_line(run, land.window.grown(width_m));
            let runs: Vec<_> = atlas.runs(way).iter().flat_map(near).collect();
            waters.extend(runs.iter().flat_map(|run| overlay::stroke(run, width_m)));
        }
    }
    waters
}

fn is_in_the_open(tags: &Tags) -> bool {
    let is_hidden =
        ["tunnel", "covered", "indoor", "building", "intermittent"].map(|it| tags.has(it));
    !is_hidden.contains(&true)
        && !tags.is_underground()
        && !tags.is("location", "indoor roof rooftop")
}

fn is_water(tags: &Tags) -> bool {
    let is_water = tags.is("natural", "water")
        || tags.is("waterway", "riverbank dock")
        || tags.is("landuse", "reservoir basin")
        || tags.is("leisure", "swimming_pool");
    is_water && is_in_the_open(tags)
}

/// People step over a ditch.
fn stream_width_m(tags: &Tags) -> Option<f64> {
    let usual_m =
        match tags.get("waterway").filter(|_| is_in_the_open(tags) && !tags.has("bridge"))? {
            "river" => 12.0,
            "canal" => 6.0,
            "stream" => 2.0,
            _ => return None,
        };
    Some(tags.length_m("width").filter(|&width_m| width_m < WIDEST_RIVER_M).unwrap_or(usual_m))
}

/// It lies to the right of the coastline.
fn sea(atlas: &Atlas) -> Vec<Polygon> {
    let coasts = atlas.objects.ways.iter().filter(|way| way.tags.is("natural", "coastline"));
    let lines: Vec<_> = coasts.map(|way| atlas.line(way)).collect();
    let edges =
        lines.iter().flat_map(|line| segments(line)).filter_map(|it| it.within(&atlas.window));
    let Some(edge) = edges.max_by_key(|edge| edge.length().to_bits()) else { return Vec::new() };
    let offshore = middle(edge) - (edge.to - edge.from).normalize_or_zero().perp() * 0.05;
    let [one, other] = sides(chained(lines).iter(), atlas.window);
    if one.iter().any(|shape| shape.contains(offshore)) { one } else { other }
}

/// The window as shores divide it: all on one side of them, and all on the other.
fn sides<'a>(shores: impl Iterator<Item = &'a Line>, window: Bounds) -> [Vec<Polygon>; 2] {
    let window = window.grown(1.0);
    let rings = shores.map(|shore| clipped_ring(&closed_outside(shore, window), window));
    let one = overlay::even_odd(&rings.collect::<Vec<_>>());
    let other = overlay::difference(&[Polygon::rectangle(window.min, window.max)], &one);
    [one, other]
}

/// Leads each loose end out of the window by the shortest way, and joins them far outside.
fn closed_outside(shore: &Line, window: Bounds) -> Line {
    let (first, last, centre) = (shore[0], shore[shore.len() - 1], window.min.midpoint(window.max));
    if first == last {
        return shore.clone();
    }
    let rim = Polygon::rectangle(window.min, window.max);
    let out = |end: DVec2| if window.contains(end) { rim.nearest_on_edge(end) } else { end };
    let [leaving, arriving] = [last, first].map(|end| (out(end) - centre).normalize_or(DVec2::X));
    let halfway = (leaving + arriving).normalize_or(leaving.perp());
    let far = [leaving, halfway, arriving].map(|way| centre + way * window.size().length());
    shore.iter().copied().chain([out(last)]).chain(far).chain([out(first)]).collect()
}

struct Land {
    window: Bounds,
    /// Where some of the buildings stand.
    spots: Vec<DVec2>,
}

impl Land {
    fn flooded(&self, water: &[Polygon]) -> usize {
        self.spots.iter().filter(|&&spot| water.iter().any(|shape| shape.contains(spot))).count()
    }

    fn checked(&self, water: Vec<Polygon>, name: &str, report: &mut Report) -> Vec<Polygon> {
        if self.flooded(&water) as f64 <= (MOST_FLOODED * self.spots.len() as f64).ceil() {
            return water;
        }
        report.drop("waters whose broken shore would flood the town", name);
        Vec::new()
    }
}
