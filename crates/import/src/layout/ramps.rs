//! Ramps between the streets of different levels.

use super::PASSAGE_M;
use super::blocks::Block;
use super::levels::{self, NARROWEST_STREET_M, Node, place};
use super::lines::Lines;
use super::shapes::{Strip, length_m, stretch};
use crate::features::Street;
use crate::{Frame, Report};
use glam::DVec2;
use rescuesim_geometry::overlay::on_grid;
use rescuesim_geometry::{Area, AreaId, AreaKind, Bounds, Boxes, Segment};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};
use std::collections::BTreeMap;

/// Its length for each metre of rise, from the best to the last resort.
const RUNS: [f64; 4] = [5.0, 3.0, 1.5, 0.7];
/// From the junction to its start.
const SETBACKS_M: [f64; 4] = [1.5, 4.0, 8.0, 0.0];
/// How far a ramp may run on from a stub of a bridge or tunnel, into its next street.
const OVERRUN_M: f64 = 12.0;
const LANE_M: f64 = 3.5;
/// Kept free before each end.
const LANDING_M: f64 = PASSAGE_M + 0.2;

/// A sloping rectangle that is cut out of the levels that it passes, and open at both ends.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub strip: Strip,
    /// At its start and at its end.
    pub levels: [i32; 2],
}

impl Ramp {
    /// Each with its level, and with the ramp to its left.
    pub fn ends(&self) -> [(i32, Segment); 2] {
        let [a, b, c, d] = self.strip.corners();
        [(self.levels[0], Segment { from: a, to: b }), (self.levels[1], Segment { from: c, to: d })]
    }

    pub fn area(&self, id: AreaId) -> Area {
        let [start_z, end_z] = self.levels.map(|level| f64::from(level) * Area::STOREY_HEIGHT);
        Area {
            level: self.levels[0].min(self.levels[1]),
            floor_z: start_z,
            slope: self.strip.direction() * (end_z - start_z) / self.strip.axis.length(),
            ..Area::new(id, AreaKind::Road, self.strip.shape())
        }
    }

    /// Whether it takes up room on this level.
    pub fn passes(&self, level: i32) -> bool {
        let [start, end] = self.levels;
        (start.min(end)..=start.max(end)).contains(&level)
    }

    fn with_landings(&self) -> Strip {
        self.strip.between(-LANDING_M, self.strip.axis.length() + LANDING_M)
    }
}

/// A street as it leaves a junction.
#[derive(Clone, Copy)]
struct Arm {
    street: usize,
    is_reversed: bool,
}

/// A ramp that has room along an arm.
struct Fit {
    /// Lower is better.
    rank: usize,
    ramp: Ramp,
    arm: Arm,
    /// Along the arm.
    span_m: [f64; 2],
}

struct Site<'a> {
    streets: &'a [Street],
    middle_lines: Lines<usize>,
    arms: BTreeMap<Node, Vec<Arm>>,
    blocks: &'a [Block],
    block_boxes: Boxes,
    window: Bounds,
    ramps: RTree<GeomWithData<Rectangle<[f64; 2]>, Ramp>>,
}

/// Returns the streets without the stretches that ramps have replaced, and the ramps.
pub fn plan(
    streets: Vec<Street>,
    blocks: &[Block],
    frame: &Frame,
    report: &mut Report,
) -> (Vec<Street>, Vec<Ramp>) {
    let mut site = Site::new(&streets, blocks, frame.window);
    let (mut ramps, mut trims_m, mut stubs) = (vec![], vec![[0.0; 2]; streets.len()], vec![]);
    let mut junctions: Vec<_> = site.arms.values().cloned().collect();
    let widest = |arms: &[Arm]| arms.iter().map(|it| streets[it.street].width_m.to_bits()).max();
    junctions.sort_by_key(|arms| std::cmp::Reverse(widest(arms)));
    for choice in junctions.iter().flat_map(|arms| choices(arms, &streets)) {
        let fits = choice.iter().filter_map(|&(arm, level)| site.fit(arm, level));
        let Some(Fit { ramp, arm, span_m, .. }) = fits.min_by_key(|fit| fit.rank) else {
            let junction = site.line(choice[0].0)[0] + frame.origin;
            report.drop("ends of bridges and tunnels with no room for a ramp", place(junction));
            continue;
        };
        let line = stretch(&site.line(arm), 0.0, span_m[0]);
        stubs.push(Street { line, level: ramp.levels[0], ..streets[arm.street] });
        trims_m[arm.street][usize::from(arm.is_reversed)] = span_m[1];
        site.ramps.insert(GeomWithData::new(boxed(ramp.with_landings()), ramp));
        ramps.push(ramp);
    }
    let trimmed = streets.iter().zip(trims_m).map(|(street, [start_m, end_m])| Street {
        line: stretch(&street.line, start_m, length_m(&street.line) - end_m),
        ..*street
    });
    (trimmed.chain(stubs).filter(|street| street.line.len() > 1).collect(), ramps)
}

/// For each ramp that a junction needs, the arms that it may lie on, each with the level that it
/// then starts from.
fn choices(arms: &[Arm], streets: &[Street]) -> Vec<Vec<(Arm, i32)>> {
    let level = |arm: &Arm| streets[arm.street].level;
    let mut arms = arms.to_vec();
    arms.sort_by_key(|arm| (level(arm).abs(), level(arm)));
    let mut groups = arms.chunk_by(|a, b| level(a) == level(b));
    let (base, mut choices) = (groups.next().unwrap_or_default(), Vec::new());
    for span in groups {
        let from_span = |&arm: &Arm| (arm, level(&span[0]));
        match (span, base) {
            (&[own], [other]) => choices.push(vec![(own, level(other)), from_span(other)]),
            (&[own], _) => choices.push(vec![(own, level(&base[0]))]),
            _ => choices.extend(base.iter().map(|arm| vec![from_span(arm)])),
        }
    }
    choices
}

fn boxed(strip: Strip) -> Rectangle<[f64; 2]> {
    Rectangle::from_corners(strip.bounds().min.into(), strip.bounds().max.into())
}

impl<'a> Site<'a> {
    fn new(streets: &'a [Street], blocks: &'a [Block], window: Bounds) -> Self {
        let junctions = levels::junctions(streets).into_keys();
        let mut arms: BTreeMap<_, _> = junctions.map(|node| (node, Vec::new())).collect();
        for (street, Street { line, .. }) in streets.iter().enumerate() {
            for (end, is_reversed) in [(line[0], false), (line[line.len() - 1], true)] {
                arms.entry(on_grid(end)).and_modify(|arms| arms.push(Arm { street, is_reversed }));
            }
        }
        let block_boxes = Boxes::new(blocks.iter().map(|block| block.area.shape.bounds()));
        let middle_lines = levels::middle_lines(streets);
        Self { streets, middle_lines, arms, blocks, block_boxes, window, ramps: RTree::new() }
    }

    fn line(&self, arm: Arm) -> Vec<DVec2> {
        let line = self.streets[arm.street].line.iter().copied();
        if arm.is_reversed { line.rev().collect() } else { line.collect() }
    }

    /// Only as a last resort does a ramp cut another street, or run on beyond its own.
    fn fit(&self, arm: Arm, start_level: i32) -> Option<Fit> {
        let (street, mut line) = (&self.streets[arm.street], self.line(arm));
        let is_shared = self.arms.contains_key(&on_grid(line[line.len() - 1]));
        let room_m = if is_shared { (length_m(&line) - LANDING_M) / 2.0 } else { length_m(&line) };
        let overrun_m = if is_shared || street.level == 0 { 0.0 } else { OVERRUN_M };
        let [.., before, end] = line[..] else { return None };
        line.push(end + (end - before).normalize_or_zero() * overrun_m);
        let rise_m = f64::from(street.level.abs_diff(start_level)) * Area::STOREY_HEIGHT;
        let spans = RUNS.map(|run| SETBACKS_M.map(|start_m| [start_m, start_m + run * rise_m]));
        let widths = [street.width_m, LANE_M.min(street.width_m), NARROWEST_STREET_M];
        let sizes = widths.map(|width_m| spans.as_flattened().iter().map(move |&it| (width_m, it)));
        let sizes = sizes.into_iter().flatten();
        let tries = [false, true].map(|may_cut| sizes.clone().map(move |size| (may_cut, size)));
        tries.into_iter().flatten().enumerate().find_map(|(rank, (may_cut, (width_m, span_m)))| {
            let path = stretch(&line, span_m[0], span_m[1]);
            let axis = Segment { from: *path.first()?, to: *path.last()? };
            let ramp = Ramp { strip: Strip { axis, width_m }, levels: [start_level, street.level] };
            let is_straight = axis.length() > 0.95 * (span_m[1] - span_m[0]);
            let room_m = if may_cut { room_m + overrun_m } else { room_m };
            let fits = span_m[1] <= room_m && is_straight && self.is_free(&ramp);
            let fits = fits && (may_cut || !self.cuts_street(&ramp, arm));
            fits.then_some(Fit { rank, ramp, arm, span_m })
        })
    }

    fn is_free(&self, ramp: &Ramp) -> bool {
        let whole = ramp.with_landings();
        let mut others = self.ramps.locate_in_envelope_intersecting(boxed(whole).envelope());
        let collides = |other: &Ramp| {
            (other.levels.iter().any(|&it| ramp.passes(it)) || other.passes(ramp.levels[0]))
                && (whole.overlaps(&other.strip.shape())
                    || other.with_landings().overlaps(&ramp.strip.shape()))
        };
        let mut blocks = self.block_boxes.meeting_unsorted(whole.bounds());
        let hits_block = |index: usize| whole.overlaps(&self.blocks[index].area.shape);
        whole.corners().iter().all(|&corner| self.window.contains(corner))
            && !others.any(|other| collides(&other.data))
            && !(ramp.passes(0) && blocks.any(hits_block))
    }

    fn cuts_street(&self, ramp: &Ramp, arm: Arm) -> bool {
        let margin_m = PASSAGE_M / 2.0;
        let strip = ramp.strip.between(-margin_m, ramp.strip.axis.length() + margin_m);
        let mut met =
            self.middle_lines.meeting(Strip { width_m: strip.width_m + PASSAGE_M, ..strip });
        met.any(|(_, other)| other != arm.street && ramp.passes(self.streets[other].level))
    }
}
