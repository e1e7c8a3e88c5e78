//! Streets, paths and the open ground that people walk on.

use super::outlines::{Atlas, Outline};
use super::tags::Tags;
use crate::Report;
use crate::features::Street;
use rescuesim_geometry::{Bounds, Polygon};

const LANE_M: f64 = 3.25;
const PAVEMENT_M: f64 = 2.0;
/// A wider street is a slip of the pen.
const WIDEST_M: f64 = 60.0;
/// From this width on, a class is a public road for cars.
const ROAD_M: f64 = 7.0;

pub fn read(atlas: &Atlas, report: &mut Report) -> Vec<Street> {
    let mut streets = Vec::new();
    for way in &atlas.objects.ways {
        let tags = &way.tags;
        let Some(usual_m) = usual_width_m(tags) else { continue };
        let runs = atlas.runs(way);
        if !Bounds::around(runs.iter().flatten().copied()).meets(&atlas.window) {
            continue;
        }
        let (name, level) = (format_args!("way {}", way.id), level(tags));
        if tags.is("access", "no")
            && !tags.has("foot")
            && !tags.has("emergency")
            && usual_m < LANE_M
        {
            report.drop("paths that are closed to everybody", name);
            continue;
        } else if tags.has("indoor") && level == 0 && !tags.has("tunnel") {
            report.drop("paths inside buildings", name);
            continue;
        } else if runs.iter().map(Vec::len).sum::<usize>() < way.body.len() {
            report.repair("streets that end where the file lacks their nodes", name);
        }
        let has_passages = usual_m >= ROAD_M || tags.has("tunnel") || tags.has("covered");
        let width_m = width_m(tags, usual_m);
        streets.extend(runs.into_iter().map(|line| Street { line, width_m, level, has_passages }));
    }
    streets
}

/// With its pavements. `None` for what is no street.
fn usual_width_m(tags: &Tags) -> Option<f64> {
    let class = tags.get("highway").or(tags.is("man_made", "pier").then_some("footway"))?;
    Some(match class {
        _ if tags.has("area") && is_on_the_ground(tags) => 2.0,
        "motorway" | "trunk" | "primary" => 12.0,
        "secondary" => 10.0,
        "tertiary" => 9.0,
        "residential" | "unclassified" | "road" | "busway" => ROAD_M,
        _ if class.ends_with("_link") => ROAD_M,
        "living_street" | "pedestrian" => 6.0,
        "service" => 4.0,
        "track" => 3.5,
        "footway" | "cycleway" | "platform" => 2.5,
        "path" | "steps" | "bridleway" => 2.0,
        _ => return None,
    })
}

/// A tagged width, like a count of lanes, is that of the carriageway.
fn width_m(tags: &Tags, usual_m: f64) -> f64 {
    let is_road = usual_m >= ROAD_M;
    let lanes = tags.number("lanes").filter(|&lanes| is_road && lanes >= 1.0);
    let mut given_m = tags.length_m("width").into_iter().chain(lanes.map(|lanes| lanes * LANE_M));
    let is_one_way = tags.has("oneway");
    let pavements = match tags.get("sidewalk") {
        Some("both" | "yes") => 2.0,
        Some("left" | "right") => 1.0,
        None if is_road && !tags.is("highway", "motorway trunk") => 1.0,
        _ => 0.0,
    };
    match given_m.find(|&width_m| width_m <= WIDEST_M) {
        Some(width_m) => width_m + pavements * PAVEMENT_M,
        None if is_one_way => usual_m.min(ROAD_M),
        None => usual_m,
    }
}

/// A layer alone only says which of two ways is drawn on top.
fn level(tags: &Tags) -> i32 {
    let is_passage = tags.is("tunnel", "building_passage passage avalanche_protector")
        || (tags.is("layer", "0") && tags.has("tunnel"));
    match () {
        _ if tags.has("bridge") => tags.layer().max(1),
        _ if tags.has("tunnel") && !is_passage => tags.layer().min(-1),
        _ if tags.is_underground() && !is_passage => tags.layer().min(-1),
        _ => 0,
    }
}

fn is_on_the_ground(tags: &Tags) -> bool {
    let is_upstairs = tags.number("level").is_some_and(|level| level > 0.0);
    level(tags) == 0 && !is_upstairs && !tags.has("indoor") && !tags.is("location", "roof rooftop")
}

pub fn grounds(outlines: &[Outline]) -> Vec<Polygon> {
    let is_ground = |Outline { tags, is_relation, .. }: &&Outline| {
        let is_paved = usual_width_m(tags).is_some() && (*is_relation || tags.has("area"));
        let is_car_park = tags.is("amenity", "parking")
            && !tags.is("parking", "underground multi-storey rooftop");
        let is_open = tags.is("place", "square")
            || tags.is("amenity", "marketplace")
            || tags.is("leisure", "park pitch playground common dog_park")
            || tags.is("landuse", "grass village_green recreation_ground")
            || tags.is("natural", "beach");
        (is_paved || is_car_park || is_open) && is_on_the_ground(tags) && !tags.has("building")
    };
    outlines.iter().filter(is_ground).flat_map(Outline::shapes).collect()
}
