//! Trajectory bias rate: how far a path strays from a reference. Equation 19 of the crowd paper.

use super::{Request, check_option, mean, quantile};
use crate::output::{keep_off, rounded, to_csv};
use crate::sampler::Sampler;
use crate::{BadInput, Replay, Selection, Window};
use anyhow::{Result, bail};
use glam::DVec3;
use rescuesim_world::standard::BODIES;
use std::path::Path;

pub const USUAL_NODES: usize = 20;
/// Of all the paths of one run together, which then take 1.2 GB.
const MAX_NODES: usize = 50_000_000;

/// A path as nodes at equal distances along it. It is fed point by point, so its length comes first.
struct Track {
    length_m: f64,
    count: usize,
    nodes: Vec<DVec3>,
    walked_m: f64,
}

struct Bias {
    id: u32,
    lengths_m: [f64; 2],
    rate: f64,
}

/// The reference is the same body's path in the run `against`, or else the line from start to end.
pub fn bias(request: Request, against: Option<&Path>, nodes: usize) -> Result<String> {
    check_option("--nodes", nodes as f64, 2.0..=1000.0)?;
    let Request { replay, selection, csv } = request;
    let mut other = against.map(Replay::open).transpose()?;
    if let (Some(other), Some(csv)) = (&other, csv) {
        keep_off(other.path(), csv)?;
    }
    let (biases, left_out) = compare(replay, other.as_mut(), selection, nodes)?;
    let rows = biases.iter().map(|Bias { id, lengths_m, rate }| {
        (id, lengths_m.map(rounded), rounded(*rate), rounded(rate / nodes as f64))
    });
    to_csv(replay, csv, &["id", "length_m", "reference_m", "bias_rate", "per_node"], rows)?;
    let reference = against.map_or("straight lines".into(), |run| run.display().to_string());
    Ok(format!(
        "trajectory bias rate of {} paths against {reference}, at {nodes} nodes{}",
        biases.len(),
        summary(&biases, nodes, left_out)
    ))
}

/// Ascending: each path's mean gap from that in the run `against`, as a share of their length.
pub fn bias_rates_per_node(
    replay: &mut Replay,
    selection: &Selection,
    against: &Path,
) -> Result<Vec<f64>> {
    let (biases, _) = compare(replay, Some(&mut Replay::open(against)?), selection, USUAL_NODES)?;
    let mut rates = Vec::from_iter(biases.iter().map(|bias| bias.rate / USUAL_NODES as f64));
    rates.sort_by(f64::total_cmp);
    Ok(rates)
}

/// Also returns how many paths have no rate.
fn compare(
    replay: &mut Replay,
    other: Option<&mut Replay>,
    selection: &Selection,
    nodes: usize,
) -> Result<(Vec<Bias>, usize)> {
    let paths = tracks(replay, selection, nodes)?;
    let references = other.map(|other| tracks(other, selection, nodes)).transpose()?;
    let compare = |(id, path): &(u32, Track)| match &references {
        None => Bias::between(*id, path, &path.straightened()),
        Some(all) => Bias::between(*id, path, &all[all.binary_search_by_key(id, |t| t.0).ok()?].1),
    };
    let biases: Vec<Bias> = paths.iter().filter_map(compare).collect();
    let left_out = paths.len() - biases.len();
    Ok((biases, left_out))
}

fn summary(biases: &[Bias], nodes: usize, left_out: usize) -> String {
    let mut rates: Vec<f64> = biases.iter().map(|bias| bias.rate).collect();
    rates.sort_by(f64::total_cmp);
    let mut lines = String::new();
    if let Some(&most) = rates.last() {
        let (median, high) = (quantile(&rates, 0.5), quantile(&rates, 0.9));
        let figures = [("mean", mean(&rates)), ("median", median), ("90 %", high), ("most", most)];
        for (name, rate) in figures {
            lines += &format!("\n  {name:<7}{rate:.4}, or {:.4} a node", rate / nodes as f64);
        }
    }
    if left_out > 0 {
        lines += &format!("\n  {left_out} left out, who never move or have no reference");
    }
    lines
}

/// By id. It reads the recording twice, so as not to hold it.
fn tracks(replay: &mut Replay, selection: &Selection, nodes: usize) -> Result<Vec<(u32, Track)>> {
    let sampler = Sampler::of_people(replay, selection)?.by_start(replay.world());
    let count = sampler.rows.len();
    if count * nodes > MAX_NODES {
        bail!(BadInput(format!(
            "{count} paths of {nodes} nodes are more than {MAX_NODES} in all: give fewer --nodes, or a --group"
        )));
    }
    let mut lengths_m = vec![0.0; count];
    each_step(&sampler, &mut Replay::open(replay.path())?, |index, from, to| {
        lengths_m[index] += from.distance(to);
    })?;
    let mut tracks = Vec::from_iter(lengths_m.iter().map(|&length_m| Track::new(length_m, nodes)));
    each_step(&sampler, replay, |index, from, to| tracks[index].follow(from, to))?;
    let ids = sampler.rows.iter().map(|&row| replay.world().ids(BODIES)[row].0);
    Ok(ids.zip(tracks).filter(|(_, track)| !track.nodes.is_empty()).collect())
}

fn each_step(
    sampler: &Sampler,
    replay: &mut Replay,
    mut visit: impl FnMut(usize, DVec3, DVec3),
) -> Result<()> {
    sampler.play(replay, Window::default(), |snapshot| {
        for sample in snapshot.samples {
            visit(sample.index, sample.before.unwrap_or(sample.spot).at, sample.spot.at);
        }
        Ok(())
    })
}

impl Track {
    fn new(length_m: f64, count: usize) -> Self {
        Self { length_m, count, nodes: Vec::with_capacity(count), walked_m: 0.0 }
    }

    fn follow(&mut self, from: DVec3, to: DVec3) {
        let step_m = from.distance(to);
        while self.nodes.len() < self.count {
            let due_m = self.length_m * (self.nodes.len() as f64 / (self.count - 1) as f64);
            if due_m > self.walked_m + step_m {
                break;
            }
            self.nodes.push(from.move_towards(to, due_m - self.walked_m));
        }
        self.walked_m += step_m;
    }

    fn straightened(&self) -> Self {
        let (start, end) = (self.nodes[0], self.nodes[self.nodes.len() - 1]);
        let mut line = Self::new(start.distance(end), self.count);
        line.follow(start, end);
        line
    }
}

impl Bias {
    fn between(id: u32, path: &Track, reference: &Track) -> Option<Self> {
        let lengths_m = [path.length_m, reference.length_m];
        let apart_m: f64 =
            path.nodes.iter().zip(&reference.nodes).map(|(a, b)| a.distance(*b)).sum();
        (mean(&lengths_m) > 0.0).then(|| Self { id, lengths_m, rate: apart_m / mean(&lengths_m) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn track(points: &[[f64; 2]], nodes: usize) -> Track {
        let points = Vec::from_iter(points.iter().map(|&[x, y]| DVec3::new(x, y, 0.0)));
        let length_m = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let mut track = Track::new(length_m, nodes);
        points.windows(2).for_each(|leg| track.follow(leg[0], leg[1]));
        assert_eq!(track.nodes.len(), nodes);
        track
    }

    #[track_caller]
    fn assert_rate(path: &Track, reference: &Track, expected: f64) {
        let rate = Bias::between(1, path, reference).unwrap().rate;
        assert!((rate - expected).abs() < 1e-9, "{rate}");
    }

    #[test]
    fn a_detour_against_its_straight_line() {
        // The nodes are 0, 1.5, 3, 1.5 and 0 m apart, and the lengths are 10 and 8 m.
        let detour = track(&[[0.0, 0.0], [4.0, 3.0], [8.0, 0.0]], 5);
        assert_rate(&detour, &detour.straightened(), 6.0 / 9.0);
    }

    #[test]
    fn pauses_and_pace_do_not_count_but_an_offset_does() {
        let halting = track(&[[0.0, 0.0], [0.0, 0.0], [0.7, 0.0], [0.7, 0.0], [10.0, 0.0]], 4);
        assert_rate(&halting, &halting.straightened(), 0.0);
        assert_rate(&halting, &track(&[[0.0, 0.5], [10.0, 0.5]], 4), 4.0 * 0.5 / 10.0);
    }

    #[test]
    fn two_who_stand_have_no_rate() {
        let standing = track(&[[1.0, 1.0], [1.0, 1.0]], 3);
        assert!(Bias::between(1, &standing, &standing.straightened()).is_none());
    }
}
