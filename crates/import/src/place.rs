//! All that the files say together: the map, its ground and its looks.

use crate::features::Footprint;
use crate::inputs::{Inputs, OUTSIDE};
use crate::reach::Reach;
use crate::{Features, Frame, ImportError, Report, Result, exits, layout, osm, survey, terrain};
use rescuesim_geometry::{AreaKind, Boxes, Map, Polygon, Travel, overlay};
use rescuesim_raster::Raster;

const OSM_CREDIT: &str =
    "Map data © OpenStreetMap contributors, under the ODbL 1.0: openstreetmap.org/copyright";
/// A surveyed building is a mapped one if this share of it is.
const SAME_BUILDING: f64 = 0.3;

/// What people walk on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Streets,
    /// Only a drawn floor.
    Plan,
    /// The files give no ways, so all of the terrain is one.
    Land,
}

pub(crate) struct Place {
    /// The names of its files, in a line.
    pub title: String,
    pub credit: Option<&'static str>,
    pub frame: Frame,
    /// Without relief.
    pub map: Map,
    pub reach: Reach,
    pub setting: Setting,
    /// In local metres.
    pub ground: Option<Raster>,
    pub scenery: Option<Vec<u8>>,
}

impl Place {
    pub fn build(mut inputs: Inputs, frame: Frame, report: &mut Report) -> Result<Self> {
        let title = title(&inputs);
        inputs.keep_within(&frame, report);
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
        if !scans.is_empty()
            && let Some(found) = survey::reconstruct(&scans, &frame, report)?
        {
            add_surveyed(&mut features, found.features, report);
            (surveyed, scenery) = (Some(found.ground), Some(found.scenery));
        } else {
            scans.iter().for_each(|scan| report.drop(OUTSIDE, scan.coverage.path.display()));
        }
        let ground = terrain::mosaic(&tiles, surveyed, &frame, report)?;
        let setting = match features.streets.is_empty() && features.grounds.is_empty() {
            false => Setting::Streets,
            true if features.plans.is_empty() => Setting::Land,
            true => Setting::Plan,
        };
        if setting == Setting::Land && ground.is_none() && features.buildings.is_empty() {
            return Err(ImportError(format!(
                "{title}: there is no ground to walk on in the part that is kept"
            )));
        }
        let mut map = match setting {
            Setting::Land => lay_out_land(features, ground.as_ref(), &frame, report)?,
            _ => layout::lay_out(features, &frame, report)?,
        };
        map.origin = frame.origin;
        let mut reach =
            Reach::new(&map).map_err(|cause| ImportError(format!("{title}: {cause}")))?;
        let scene = exits::Scene {
            map: &map,
            reach: &reach,
            setting,
            ground: ground.as_ref(),
            window: frame.window,
        };
        map.exits = scene.choose(marked_exits, report);
        reach.add_exits(&map);
        Ok(Self { title, credit, frame, map, reach, setting, ground, scenery })
    }
}

fn lay_out_land(
    mut features: Features,
    ground: Option<&Raster>,
    frame: &Frame,
    report: &mut Report,
) -> Result<Map> {
    let land = ground.map(|ground| terrain::outline(ground, frame.origin, report));
    if !features.buildings.is_empty() {
        // This ground becomes pieces of road, in which the mesh would look for no cliffs.
        let relief = ground.map(|ground| ground.clone().into_relief(glam::DVec2::ZERO));
        let cliffs = relief.map(|relief| relief.cliffs(frame.window, Travel::OnFoot));
        let land = land.unwrap_or(vec![Polygon::rectangle(frame.window.min, frame.window.max)]);
        features.grounds = overlay::difference(&land, &cliffs.unwrap_or_default());
        return layout::lay_out(features, frame, report);
    }
    // As a plan it stays whole, and is not cut into a million pieces. But its edge is no wall.
    features.plans = overlay::difference(&land.unwrap_or_default(), &features.waters);
    let mut map = layout::lay_out(features, frame, report)?;
    map.areas
        .iter_mut()
        .filter(|area| area.kind == AreaKind::Ground)
        .for_each(|area| area.kind = AreaKind::Road);
    Ok(map)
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
