//! Who crosses a line, when, and which way.

use super::Request;
use crate::output::{rounded, to_csv};
use crate::sampler::Sampler;
use crate::{BadInput, Window};
use anyhow::{Result, bail};
use glam::DVec2;
use rescuesim_geometry::{Bounds, Map, Segment};
use rescuesim_world::standard::BODIES;

/// Who comes back before getting this far from the line has only swayed over it.
const CLEAR_M: f64 = 0.5;

/// As seen from the line's first point towards its second.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Crossing {
    time_s: f64,
    index: usize,
    to: Side,
}

struct Counter {
    line: Segment,
    crossings: Vec<Crossing>,
    /// For each body that is not yet clear of the line: its first crossing, and the side it is on.
    unsettled: Vec<Option<(Crossing, Side)>>,
}

/// The line's ends are in the map's own coordinates.
pub fn flow(request: Request, window: Window, [from, to]: [[f64; 2]; 2]) -> Result<String> {
    let Request { replay, selection, csv } = request;
    let (sampler, cycle_s) = (Sampler::of_people(replay, selection)?, replay.cycle_s());
    let line = Segment { from: from.into(), to: to.into() };
    check_line(line, &sampler.map)?;
    let mut counter = Counter::new(line, sampler.rows.len());
    sampler.play(replay, window, |snapshot| {
        for sample in snapshot.samples {
            let Some(before) = sample.before else { continue };
            if sampler.covers(before) || sampler.covers(sample.spot) {
                let step = Segment { from: before.at.truncate(), to: sample.spot.at.truncate() };
                counter.step(sample.index, step, snapshot.time_s - cycle_s, cycle_s);
            }
        }
        Ok(())
    })?;
    let mut crossings = counter.finish();
    crossings.retain(|crossing| crossing.time_s >= window.since_s.unwrap_or(0.0));

    let (ids, mut counts) = (replay.world().ids(BODIES), [0_u64; 2]);
    let rows = crossings.iter().map(|&Crossing { time_s, index, to }| {
        counts[to as usize] += 1;
        (rounded(time_s), ids[sampler.rows[index]].0, ["left", "right"][to as usize], counts)
    });
    to_csv(replay, csv, &["time_s", "id", "to", "to_left", "to_right"], rows)?;
    Ok(summary(line, &crossings))
}

fn check_line(line: Segment, map: &Map) -> Result<()> {
    if !(line.length() > 0.0 && line.length().is_finite()) {
        bail!(BadInput("the line needs two different points, each a finite x and y".into()));
    }
    let Bounds { min, max } = map.bounds();
    let (min, max) = (min + map.origin, max + map.origin);
    if !Bounds::around([line.from, line.to]).meets(&Bounds { min, max }) {
        bail!(BadInput(format!("the line is off the map, which reaches from {min} to {max}")));
    }
    Ok(())
}

fn summary(line: Segment, crossings: &[Crossing]) -> String {
    let (from, to, width_m) = (line.from, line.to, line.length());
    let mut lines = format!("flow through the {width_m:.2} m from {from} to {to}");
    let ways = [
        ("both ways", None),
        ("to its left", Some(Side::Left)),
        ("to its right", Some(Side::Right)),
    ];
    for (name, side) in ways {
        let counted = crossings.iter().filter(|each| side.is_none_or(|side| side == each.to));
        let times_s: Vec<f64> = counted.map(|crossing| crossing.time_s).collect();
        lines += &format!("\n  {name:<13}{} crossings", times_s.len());
        if let Some((flow, [first_s, last_s])) = steady_flow(&times_s) {
            let per_metre = flow / width_m;
            lines += &format!(
                ", {flow:.3} /s or {per_metre:.3} /(m s) from {first_s:.2} to {last_s:.2} s"
            );
        }
    }
    lines
}

/// Between the crossings at 10 % and 90 %, with their times.
fn steady_flow(times_s: &[f64]) -> Option<(f64, [f64; 2])> {
    let [first, last] = [1, 9].map(|tenths| times_s.len() * tenths / 10);
    let (first_s, last_s) = (*times_s.get(first)?, times_s[last]);
    (last_s > first_s).then(|| ((last - first) as f64 / (last_s - first_s), [first_s, last_s]))
}

impl Counter {
    fn new(line: Segment, bodies: usize) -> Self {
        Self { line, crossings: Vec::new(), unsettled: vec![None; bodies] }
    }

    /// A point on the line is to its right, so that stopping there makes one crossing and not two.
    fn side_of(&self, point: DVec2) -> Side {
        let is_left = (self.line.to - self.line.from).perp_dot(point - self.line.from) > 0.0;
        if is_left { Side::Left } else { Side::Right }
    }

    fn step(&mut self, index: usize, step: Segment, start_s: f64, duration_s: f64) {
        let to = self.side_of(step.to);
        if let Some(share) = step.crossing(&self.line).filter(|_| self.side_of(step.from) != to) {
            let crossing = Crossing { time_s: start_s + share * duration_s, index, to };
            self.unsettled[index].get_or_insert((crossing, to)).1 = to;
        }
        if self.unsettled[index].is_some() && self.line.distance_to(step.to) > CLEAR_M {
            self.settle(index);
        }
    }

    fn settle(&mut self, index: usize) {
        let kept = self.unsettled[index].take().filter(|(crossing, side)| crossing.to == *side);
        self.crossings.extend(kept.map(|(crossing, _)| crossing));
    }

    /// In order of time.
    fn finish(mut self) -> Vec<Crossing> {
        (0..self.unsettled.len()).for_each(|index| self.settle(index));
        self.crossings.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        self.crossings
    }
}

#[cfg(test)]
mod tests {
    use super::{Side::*, *};

    /// Of somebody at these `ys`, a second apart, by a line along x from 0 to 2.
    fn crossings(x: f64, ys: &[f64]) -> Vec<(f64, Side)> {
        let mut counter = Counter::new(Segment { from: DVec2::ZERO, to: 2.0 * DVec2::X }, 1);
        for (second, leg) in ys.windows(2).enumerate() {
            let step = Segment { from: DVec2::new(x, leg[0]), to: DVec2::new(x, leg[1]) };
            counter.step(0, step, second as f64, 1.0);
        }
        counter.finish().iter().map(|crossing| (crossing.time_s, crossing.to)).collect()
    }

    #[test]
    fn each_passage_counts_once_at_its_own_time() {
        assert_eq!(crossings(1.0, &[-1.0, 3.0, -1.0]), [(0.25, Left), (1.75, Right)]);
        assert_eq!(crossings(1.0, &[1.0, 0.0, 0.0, -1.0]), [(1.0, Right)]);
        assert_eq!(crossings(1.0, &[-0.1, 0.1, -0.1, 0.1]), [(0.5, Left)]);
    }

    #[test]
    fn swaying_over_the_line_or_passing_its_end_does_not_count() {
        assert_eq!(crossings(1.0, &[-1.0, 0.2, -1.0]), []);
        assert_eq!(crossings(2.1, &[-1.0, 1.0]), []);
    }

    #[test]
    fn stragglers_do_not_lower_the_flow() {
        let times_s = Vec::from_iter((0..19).map(|n| f64::from(n) / 2.0).chain([100.0]));
        assert_eq!(steady_flow(&times_s), Some((2.0, [1.0, 9.0])));
        assert_eq!((steady_flow(&[]), steady_flow(&[1.0])), (None, None));
    }
}
