//! All that the files say together: the map, its ground and its looks.

use crate::features::Footprint;
use crate::inputs::Inputs;
use crate::reach::Reach;
use crate::{Features, Frame, ImportError, Report, Result, exits, layout, osm, survey, terrain};
use rescuesim_geometry::{Boxes, Map, Polygon, overlay};
use rescuesim_raster::Raster;

const OSM_CREDIT: &str =
    "Map data © OpenStreetMap contributors, under the ODbL 1.0: openstreetmap.org/copyright";
/// A surveyed building is a mapped one if this share of it is.
const SAME_BUILDING: f64 = 0.3;

pub(crate) struct Place {
    /// The names of its files, in a line.
    pub title: String,
    pub credit: Option<&'static str>,
    pub frame: Frame,
    /// Without relief.
    pub map: Map,
    pub reach: Reach,
    /// Whether it is only a drawn floor.
    pub is_plan: bool,
    /// In local metres.
    pub ground: Option<Raster>,
    pub scenery: Option<Vec<u8>>,
}

impl Place {
    pub fn build(inputs: Inputs, frame: Frame, report: &mut Report) -> Result<Self> {
        let title = title(&inputs);
        let Inputs { tiles, scans, plans, extracts } = inputs;
        let credit = (!extracts.is_empty()).then_some(OSM_CREDIT);
        let mut features = match extracts.is_empty() {
            true => Features::default(),
            false => osm::features(extracts, &frame, report)?,
        };
        let mut marked_exits = Vec::new();
        for plan in plans {
            marked_exits.extend(plan.add_to(&mut features, &frame, report)?);
        }
        let (mut surveyed, mut scenery) = (None, None);
        if !scans.is_empty() {
            let found = survey::reconstruct(scans, &frame, report)?;
            add_surveyed(&mut features, found.features, report);
            (surveyed, scenery) = (Some(found.ground), Some(found.scenery));
        }
        let ground = terrain::mosaic(&tiles, surveyed, &frame, report)?;
        let has_ways = !features.streets.is_empty() || !features.grounds.is_empty();
        let is_plan = !has_ways && !features.plans.is_empty();
        if !has_ways && !is_plan {
            features.grounds = match &ground {
                Some(ground) => terrain::outline(ground, report),
                None if features.buildings.is_empty() => Vec::new(),
                None => vec![Polygon::rectangle(frame.window.min, frame.window.max)],
            };
        }
        let mut map = layout::lay_out(features, &frame, report)?;
        map.origin = frame.origin;
        let mut reach =
            Reach::new(&map).map_err(|cause| ImportError(format!("{title}: {cause}")))?;
        map.exits = exits::choose(&map, &reach, marked_exits, is_plan, report);
        reach.add_exits(&map);
        Ok(Self { title, credit, frame, map, reach, is_plan, ground, scenery })
    }
}

fn title(inputs: &Inputs) -> String {
    const MOST_NAMED: usize = 3;
    let files = inputs.coverages();
    let names =
        files.iter().map(|(file, _)| file.path.file_name().unwrap_or_default().to_string_lossy());
    let names = Vec::from_iter(names.take(MOST_NAMED)).join(", ").replace(char::is_control, " ");
    match files.len().saturating_sub(MOST_NAMED) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}

/// A mapped building keeps its outline, and takes its height from the survey if it has none.
fn add_surveyed(features: &mut Features, mut surveyed: Features, report: &mut Report) {
    let boxes = Boxes::new(features.buildings.iter().map(|building| building.shape.bounds()));
    for found in std::mem::take(&mut surveyed.buildings) {
        let mut mapped_m2 = 0.0;
        for index in boxes.meeting(found.shape.bounds()) {
            let Footprint { shape, height_m, floors, name, .. } = &mut features.buildings[index];
            let shared_m2: f64 =
                overlay::intersection(shape, &found.shape).iter().map(Polygon::area_m2).sum();
            mapped_m2 += shared_m2;
            if shared_m2 > 0.5 * shape.area_m2() && height_m.is_none() && floors.is_none() {
                *height_m = found.height_m;
                report.repair("buildings that took their height from the survey", name);
            }
        }
        match mapped_m2 > SAME_BUILDING * found.shape.area_m2() {
            true => report.drop("surveyed buildings that were mapped already", found.name),
            false => features.buildings.push(found),
        }
    }
    features.append(surveyed);
}
