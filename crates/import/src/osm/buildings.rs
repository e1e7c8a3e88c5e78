//! Buildings, with what their parts, their entrances and the sites round them say of them.

use super::outlines::{Atlas, Outline};
use super::tags::Tags;
use crate::Report;
use crate::features::{Footprint, Shelter};
use crate::layout::shapes::{area_m2, around, sound};
use glam::DVec2;
use rescuesim_geometry::{Boxes, Facility, Material, Polygon, overlay};

/// An entrance is a node of its building's outline.
const ON_WALL_M: f64 = 0.5;
/// A fuel station is often mapped as a node at its pumps.
const FORECOURT_M: f64 = 20.0;
/// A building of at least this size is taken to be as high as those within this distance.
const HOUSE_M2: f64 = 100.0;
const QUARTER_M: f64 = 150.0;
const SCRAP_M: f64 = 1.0;
const SHEDS: &str = "roof carport canopy garage garages shed hut cabin kiosk toilets greenhouse \
    service shelter container ruins construction transformer_tower storage_tank";

pub fn read(atlas: &Atlas, outlines: &[Outline], report: &mut Report) -> Vec<Footprint> {
    let mut buildings = Vec::new();
    for outline in outlines.iter().filter(|outline| outline.tags.has("building")) {
        let (name, shapes) = (&outline.name, outline.shapes());
        if is_buried(outline.tags) {
            report.drop("buildings under the ground", name);
        } else if outline.has_gaps && shapes.iter().all(is_scrap) {
            report.drop("buildings of which the file holds too little", name);
        } else if outline.meets_window() {
            outline.has_gaps.then(|| report.repair("buildings whose outline had gaps", name));
            buildings.extend(shapes.into_iter().map(|shape| footprint(outline, shape)));
        }
    }
    add_parts(&mut buildings, outlines);
    let boxes = Boxes::new(buildings.iter().map(|building| building.shape.bounds()));
    guess_floors(&mut buildings, &boxes);
    for (point, tags) in atlas.spots() {
        add_spot(&mut buildings, &boxes, point, tags);
    }
    for site in outlines.iter().filter(|it| !it.tags.has("building") && is_institution(it.tags)) {
        site.shapes().iter().for_each(|shape| add_site(&mut buildings, &boxes, shape, site.tags));
    }
    buildings
}

/// Such as the one wall of a building that reaches into the extract.
fn is_scrap(shape: &Polygon) -> bool {
    overlay::offset(&sound(shape, shape.bounds()), -SCRAP_M / 2.0).is_empty()
}

/// A layer below 0 alone may only say that a road passes over it.
fn is_buried(tags: &Tags) -> bool {
    let has_storeys = tags.number("building:levels").map(|levels| levels > 0.0);
    let is_sunk = tags.layer() < 0 && (tags.has("tunnel") || tags.is("parking", "underground"));
    tags.is("location", "underground")
        || tags.is("building", "underground")
        || (has_storeys != Some(true) && (is_sunk || tags.is_underground()))
        || (has_storeys == Some(false) && tags.layer() < 0)
}

fn footprint(outline: &Outline, shape: Polygon) -> Footprint {
    let tags = outline.tags;
    let levels = tags.number("building:levels").filter(|&levels| levels > 0.0);
    let attics = tags.number("roof:levels").unwrap_or(0.0).max(0.0);
    let is_raised = tags.length_m("min_height").is_some_and(|height_m| height_m > 2.0)
        || tags.number("building:min_level").is_some_and(|level| level >= 1.0);
    let plain = Footprint::new(outline.name.clone(), shape);
    Footprint {
        height_m: tags.length_m("height"),
        floors: levels.map(|levels| (levels + attics).round() as u32),
        usual_floors: usual_floors(tags).unwrap_or(plain.usual_floors),
        material: material(tags),
        shelter: if is_raised { Shelter::Unfit } else { shelter(tags) },
        facility: facility(tags),
        is_open_below: is_raised || tags.is("building", "roof canopy carport bridge"),
        ..plain
    }
}

fn usual_floors(tags: &Tags) -> Option<u32> {
    let blocks = "apartments dormitory office hotel hospital university";
    let is_low = tags.is("building", SHEDS) || tags.is("building", "bungalow supermarket");
    is_low.then_some(1).or(tags.is("building", blocks).then_some(4))
}

/// Few buildings have a height. The median of three or more neighbours beats a guess by kind.
fn guess_floors(buildings: &mut [Footprint], boxes: &Boxes) {
    let is_house = |it: &Footprint| it.shelter != Shelter::Unfit && it.shape.area_m2() >= HOUSE_M2;
    let known: Vec<_> = buildings.iter().map(|it| it.floors.filter(|_| is_house(it))).collect();
    for building in buildings.iter_mut().filter(|it| is_house(it) && it.usual_floors > 1) {
        let near = boxes.meeting_unsorted(building.shape.bounds().grown(QUARTER_M));
        let mut floors: Vec<_> = near.filter_map(|index| known[index]).collect();
        floors.sort_unstable();
        if floors.len() >= 3 {
            building.usual_floors = floors[floors.len() / 2];
        }
    }
}

fn material(tags: &Tags) -> Option<Material> {
    Some(match tags.get("building:material")? {
        "wood" | "timber" | "timber_framing" | "bamboo" | "log" => Material::Wood,
        "steel" | "metal" | "metal_plates" | "glass" | "tin" | "aluminium" => Material::Steel,
        _ => Material::Concrete,
    })
}

fn shelter(tags: &Tags) -> Shelter {
    let is = |kinds| tags.is("amenity", kinds) || tags.is("building", kinds);
    let public = "townhall community_centre library place_of_worship church cathedral mosque \
        synagogue temple civic public government sports_hall sports_centre stadium clinic";
    match () {
        _ if tags.is("building", SHEDS) => Shelter::Unfit,
        _ if is("hospital") => Shelter::Hospital,
        _ if is("school college university") => Shelter::School,
        _ if is(public) || tags.is("leisure", "sports_centre sports_hall") => Shelter::Public,
        _ => Shelter::Private,
    }
}

fn facility(tags: &Tags) -> Option<Facility> {
    let is_centre = tags.is("amenity", "fire_station police")
        || tags.is("building", "fire_station")
        || tags.is("emergency", "ambulance_station");
    tags.is("amenity", "fuel")
        .then_some(Facility::GasStation)
        .or(is_centre.then_some(Facility::Centre))
}

fn is_institution(tags: &Tags) -> bool {
    shelter(tags) > Shelter::Private || facility(tags).is_some()
}

/// A building with no height of its own is as high as its highest part. A part of nothing is a building.
fn add_parts(buildings: &mut Vec<Footprint>, outlines: &[Outline]) {
    let boxes = Boxes::new(buildings.iter().map(|building| building.shape.bounds()));
    let is_bare = |it: &Footprint| it.height_m.is_none() && it.floors.is_none();
    let is_bare: Vec<_> = buildings.iter().map(is_bare).collect();
    let parts =
        outlines.iter().filter(|it| it.tags.has("building:part") && !it.tags.has("building"));
    for outline in parts.filter(|part| part.meets_window() && !is_buried(part.tags)) {
        for part in outline.shapes().into_iter().map(|shape| footprint(outline, shape)) {
            let own = &part.shape;
            let shared_m2 = |&index: &usize| {
                let shared = overlay::intersection(own, &buildings[index].shape);
                area_m2(&shared)
            };
            let mut near = boxes.meeting(own.bounds()).into_iter();
            match near.find(|index| shared_m2(index) > own.area_m2() / 2.0) {
                Some(index) if is_bare[index] => {
                    let whole = &mut buildings[index];
                    whole.height_m =
                        whole.height_m.into_iter().chain(part.height_m).reduce(f64::max);
                    whole.floors = whole.floors.max(part.floors);
                }
                None if !part.is_open_below => buildings.push(part),
                _ => {}
            }
        }
    }
}

fn add_spot(buildings: &mut [Footprint], boxes: &Boxes, point: DVec2, tags: &Tags) {
    if tags.has("entrance") || tags.is("building", "entrance") {
        for index in boxes.meeting(around(point, ON_WALL_M)) {
            let building = &mut buildings[index];
            let is_on_wall = building.shape.nearest_on_edge(point).distance(point) < ON_WALL_M;
            building.entrances.extend(is_on_wall.then_some(point));
        }
    } else if is_institution(tags) {
        let reach_m = if tags.is("amenity", "fuel") { FORECOURT_M } else { ON_WALL_M };
        let near = boxes.meeting(around(point, reach_m)).into_iter();
        let near = near.map(|index| (buildings[index].shape.distance_to(point), index));
        if let Some((_, index)) =
            near.filter(|it| it.0 < reach_m).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            house(&mut buildings[index], tags);
        }
    }
}

/// The largest building on the grounds of a hospital, a school or a station is the thing itself.
fn add_site(buildings: &mut [Footprint], boxes: &Boxes, site: &Polygon, tags: &Tags) {
    let near = boxes.meeting(site.bounds()).into_iter();
    let inside = near.filter(|&index| site.contains(buildings[index].shape.centroid()));
    if let Some(index) = inside.max_by_key(|&index| buildings[index].shape.area_m2() as u64) {
        house(&mut buildings[index], tags);
    }
}

fn house(building: &mut Footprint, tags: &Tags) {
    building.facility = building.facility.or(facility(tags));
    if building.shelter != Shelter::Unfit {
        building.shelter = building.shelter.max(shelter(tags));
    }
}
