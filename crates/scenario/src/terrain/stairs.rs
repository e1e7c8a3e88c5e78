//! Straight flights and ramps between floors.

use super::boxes_of;
use super::seams::lies_on;
use super::sheet::{Cut, Part, Sheet, Source};
use crate::overlay::snapped;
use crate::validity::shown;
use glam::DVec2;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, LEAST_GAP_M, Polygon, Segment};
use rescuesim_settings::{Fault, StairSettings};
use std::collections::BTreeMap;

/// 60 degrees. Anything steeper is a ladder.
const STEEPEST: f64 = 1.74;
/// The floor of an end is looked for this far beyond it.
const STEP_OFF_M: f64 = 0.01;
const ENDS: [&str; 2] = ["foot", "head"];

/// In the map's own coordinates.
pub(super) fn footprint(stair: &StairSettings) -> Polygon {
    stretch(stair, DVec2::ZERO, [0.0, 1.0])
}

/// Between two shares of the way from foot to head. Edges 0 and 2 are its ends.
fn stretch(stair: &StairSettings, origin: DVec2, shares: [f64; 2]) -> Polygon {
    let (foot, head) = (stair.foot.local(origin), stair.head.local(origin));
    let left = (head - foot).normalize().perp() * stair.width / 2.0;
    let [near, far] = shares.map(|share| foot.lerp(head, share));
    Polygon { rings: vec![[near + left, near - left, far - left, far + left].map(snapped).into()] }
}

/// Adds the flights to the floors in `sheets`.
pub(super) fn add(
    sheets: &mut Vec<Sheet>,
    stairs: &[StairSettings],
    origin: DVec2,
) -> Result<Vec<Cut>, Fault> {
    let (floors, mut cuts) = (boxes_of(sheets.iter().map(|sheet| &sheet.area)), Vec::new());
    for (index, stair) in stairs.iter().enumerate() {
        let (points, levels) = ([stair.foot, stair.head].map(|p| p.local(origin)), stair.levels());
        let height_of = |end: usize| {
            let beyond = points[end].move_towards(2.0 * points[end] - points[1 - end], STEP_OFF_M);
            let near = floors.meeting(Bounds::around([beyond])).into_iter().rev();
            let mut near = near.map(|floor| &sheets[floor].area);
            let floor = near.find(|area| area.level == levels[end] && area.shape.contains(beyond));
            floor.map(|area| area.floor_z).ok_or_else(|| {
                let (name, at, level) = (ENDS[end], shown(points[end] + origin), levels[end]);
                let problem = format!("level {level} has no floor beyond this {name} at {at}");
                let remedy = "put it inside a floor or on its edge, or set `from` and `to`";
                Fault::new(format!("stair.{index}.{name}"), problem, remedy)
            })
        };
        let heights = [height_of(0)?, height_of(1)?];
        check_slope(index, heights[1] - heights[0], points[0].distance(points[1]), levels)?;
        let whole = stretch(stair, origin, [0.0, 1.0]);
        let top = usize::from(levels[1] > levels[0]);
        let mut well = Cut::by_next(sheets, whole.clone(), levels[top]);
        well.z = Some(heights[top]);
        cuts.extend([well, Cut::by_next(sheets, whole, levels[1 - top])]);
        for flight in flights(stair, Source::Stair(index), origin, heights) {
            if flight.area.level != levels[1 - top] {
                cuts.push(Cut::by_next(sheets, flight.area.shape.clone(), flight.area.level));
            }
            flight.add_to(sheets);
        }
    }
    Ok(cuts)
}

fn check_slope(index: usize, rise_m: f64, run_m: f64, levels: [i32; 2]) -> Result<(), Fault> {
    let (problem, remedy) = if rise_m.abs() > STEEPEST * run_m {
        let problem = format!("this stair rises {:.2} m in {run_m:.2} m", rise_m.abs());
        (problem + ", which is over 60 degrees", "lengthen it, or check the floors' `z`")
    } else if rise_m == 0.0 && levels[0] == levels[1] {
        ("both ends of this stair are on one floor".into(), "end it on a [[floor]] of another `z`")
    } else {
        return Ok(());
    };
    Err(Fault::new(format!("stair.{index}.head"), problem, remedy))
}

/// One for each level that is passed, as bodies feel each other across no more than one.
fn flights(
    stair: &StairSettings,
    source: Source,
    origin: DVec2,
    [foot_z, head_z]: [f64; 2],
) -> impl Iterator<Item = Sheet> {
    let ([from, to], foot) = (stair.levels(), stair.foot.local(origin));
    let (along, count) = (stair.head.local(origin) - foot, (to - from).abs().max(1));
    let slope = along * (head_z - foot_z) / along.length_squared();
    (0..count).map(move |step| {
        let steps = [step, step + 1];
        let shape = stretch(stair, origin, steps.map(|step| f64::from(step) / f64::from(count)));
        let levels = steps.map(|step| from + step * (to - from).signum());
        let ends = shape.edges().step_by(2).zip(levels).collect();
        let area = Area {
            level: levels[0].min(levels[1]),
            floor_z: foot_z + slope.dot(shape.rings[0][0] - foot),
            slope,
            height: Area::STOREY_HEIGHT + (head_z - foot_z).abs(),
            ..Area::new(AreaId(0), AreaKind::Stair, shape)
        };
        Sheet { area, source, ends }
    })
}

/// Other stairs, floors or water may have taken the ground from before an end.
pub(super) fn check_ends(sheets: &[Sheet], parts: &[Part]) -> Result<(), Fault> {
    let mut open_m = BTreeMap::new();
    for part in parts {
        for (end, (line, _)) in sheets[part.sheet].ends.iter().enumerate() {
            let open = part.area.edges().filter(|edge| edge.neighbour.is_some());
            let own = open.map(|edge| edge.segment).filter(|edge| lies_on(edge, line));
            let own_m: f64 = own.map(|edge: Segment| edge.length()).sum();
            *open_m.entry((part.sheet, end)).or_insert(0.0) += own_m;
        }
    }
    let Some((&(sheet, end), _)) = open_m.iter().find(|(_, open_m)| **open_m < LEAST_GAP_M) else {
        return Ok(());
    };
    let (name, key) = (ENDS[end], sheets[sheet].source.key());
    let remedy = "move it a little into its floor, and clear of other stairs and of water";
    Err(Fault::new(format!("{key}.{name}"), format!("this stair's {name} joins nothing"), remedy))
}
