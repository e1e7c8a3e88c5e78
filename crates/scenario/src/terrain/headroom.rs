//! Whether surfaces that lie over one another leave room between them.

use super::boxes_of;
use super::sheet::{Holed, Part, Sheet, Source};
use crate::buildings::SLIVER_M2;
use crate::validity::shown;
use glam::DVec2;
use rescuesim_geometry::{Area, AreaKind, Polygon};
use rescuesim_settings::Fault;

const HEADROOM_M: f64 = 2.0;
const ROUNDING_M: f64 = 0.001;

/// `parts` are in the order of their sheets, and the later of two is at fault.
pub(super) fn check(sheets: &[Sheet], parts: &[Part], origin: DVec2) -> Result<(), Fault> {
    let first = parts.partition_point(|part| sheets[part.sheet].source == Source::Map);
    let boxes = boxes_of(parts[first..].iter().map(|part| &part.area));
    let spans: Vec<_> = parts.iter().map(|part| span(&part.area)).collect();
    for (index, part) in parts.iter().enumerate() {
        let near = boxes.meeting(part.area.shape.bounds()).into_iter().map(|later| first + later);
        let mut holed = None;
        for later in near.filter(|&later| parts[later].sheet > part.sheet) {
            let (own, other) = (&part.area, &parts[later].area);
            let is_far = spans[index][1] <= spans[later][0] || spans[later][1] <= spans[index][0];
            if is_far && own.level != other.level {
                continue;
            }
            let shared = holed.get_or_insert_with(|| Holed::new(&own.shape));
            let shared = shared.intersection(&other.shape).into_iter();
            let mut shared = shared.filter(|shape| shape.area_m2() > SLIVER_M2);
            if let Some((problem, remedy, at)) = shared.find_map(|s| clash(own, other, &s)) {
                let [earlier, later] = [part, &parts[later]].map(|part| &sheets[part.sheet]);
                let (one, other, at) = (later.name(), earlier.name(), shown(at + origin));
                let problem = format!("{one} overlaps {other} at {at} {problem}");
                return Err(Fault::new(later.source.key(), problem, remedy));
            }
        }
    }
    Ok(())
}

/// Above its floor or bed.
fn room_m(area: &Area) -> f64 {
    if area.kind == AreaKind::Water { area.height } else { HEADROOM_M }
}

/// The least and the greatest height that it takes up.
fn span(area: &Area) -> [f64; 2] {
    let heights = area.shape.rings[0].iter().map(|&corner| area.floor_at(corner));
    let lowest = heights.clone().fold(f64::INFINITY, f64::min);
    [lowest, heights.fold(lowest, f64::max) + room_m(area)]
}

/// The problem, its remedy and its place. Floors are plane, so the corners of `shared` decide.
fn clash(one: &Area, other: &Area, shared: &Polygon) -> Option<(String, &'static str, DVec2)> {
    let corners = &shared.rings[0];
    if one.level == other.level {
        return Some((format!("on level {}", one.level), "move them apart", corners[0]));
    }
    let is_higher = one.floor_at(corners[0]) > other.floor_at(corners[0]);
    let (upper, lower) = if is_higher { (one, other) } else { (other, one) };
    let gaps = corners.iter().map(|&at| (upper.floor_at(at) - lower.floor_at(at), at));
    let (gap_m, at) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (problem, remedy) = match lower.kind {
        _ if gap_m > room_m(lower) - ROUNDING_M => return None,
        AreaKind::Water => ("under its surface".into(), "move it above the water or under its bed"),
        _ => (
            format!("with {:.2} m of headroom, not {HEADROOM_M}", gap_m.max(0.0)),
            "change a `z`, or leave a hole in one; a floor makes its own in others on its `level`",
        ),
    };
    Some((problem, remedy, at))
}
