//! Behaviour entropy: how disordered the velocities are. Equations 16 to 18 of the crowd paper.

use super::{Request, check_option};
use crate::output::{rounded, to_csv};
use crate::sampler::{Sample, Sampler, Snapshot, Spot};
use crate::{Replay, Selection, Window};
use anyhow::Result;
use glam::DVec3;
use rayon::prelude::*;
use rescuesim_geometry::Area;
use rescuesim_world::standard::VELOCITY;
use std::f64::consts::{E, LOG2_E};

pub const USUAL_RADIUS_M: f64 = 2.0;
/// Of one body, where the velocities round it cancel: equation 16 at P = 1/e.
const MOST_BITS: f64 = LOG2_E / E;
/// Anybody slower stands, and equation 18 leaves those out.
const LEAST_SPEED: f64 = 0.001;

#[derive(Clone, Copy)]
struct Mover {
    spot: Spot,
    velocity: DVec3,
}

struct Cycle {
    time_s: f64,
    movers: usize,
    bits: f64,
}

pub fn entropy(request: Request, window: Window, radius_m: f64) -> Result<String> {
    check_option("--radius", radius_m, 0.1..=20.0)?;
    let Request { replay, selection, csv } = request;
    let cycles = cycles(replay, selection, window, radius_m)?;
    let rows = cycles.iter().map(|cycle| {
        let mean = cycle.mean_bits();
        let shares = (mean.map(rounded), mean.map(|bits| rounded(bits / MOST_BITS)));
        (cycle.time_s, cycle.movers, rounded(cycle.bits), shares)
    });
    to_csv(replay, csv, &["time_s", "moving", "total_bits", "mean_bits", "normalised"], rows)?;
    Ok(summary(&cycles, radius_m))
}

/// In bits, over all bodies and cycles; `None` if nobody moves.
pub fn mean_entropy(replay: &mut Replay, selection: &Selection) -> Result<Option<f64>> {
    Ok(mean_bits(&cycles(replay, selection, Window::default(), USUAL_RADIUS_M)?))
}

fn cycles(
    replay: &mut Replay,
    selection: &Selection,
    window: Window,
    radius_m: f64,
) -> Result<Vec<Cycle>> {
    let (sampler, cycle_s) = (Sampler::of_people(replay, selection)?, replay.cycle_s());
    let mut cycles = Vec::new();
    sampler.play(replay, window, |snapshot| {
        let mut movers = movers(&sampler, snapshot, cycle_s);
        let bits = total_bits(&mut movers, radius_m);
        cycles.push(Cycle { time_s: snapshot.time_s, movers: movers.len(), bits });
        Ok(())
    })?;
    Ok(cycles)
}

fn mean_bits(cycles: &[Cycle]) -> Option<f64> {
    let movers: usize = cycles.iter().map(|cycle| cycle.movers).sum();
    (movers > 0).then(|| cycles.iter().map(|cycle| cycle.bits).sum::<f64>() / movers as f64)
}

impl Cycle {
    fn mean_bits(&self) -> Option<f64> {
        (self.movers > 0).then(|| self.bits / self.movers as f64)
    }
}

fn summary(cycles: &[Cycle], radius_m: f64) -> String {
    let means = cycles.iter().filter_map(|cycle| Some((cycle.mean_bits()?, cycle.time_s)));
    let peak = means.max_by(|a, b| a.0.total_cmp(&b.0));
    let (Some(mean), Some((peak, peak_s))) = (mean_bits(cycles), peak) else {
        return "nobody moves, so there is no behaviour entropy".into();
    };
    format!(
        "behaviour entropy within {radius_m} m, for each body that moves\n  \
         mean  {mean:.4} bits, {:.3} of the most possible\n  \
         peak  {peak:.4} bits, {:.3} of it, at {peak_s} s",
        mean / MOST_BITS,
        peak / MOST_BITS
    )
}

fn movers(sampler: &Sampler, snapshot: &Snapshot, cycle_s: f64) -> Vec<Mover> {
    let velocities = snapshot.world.column(VELOCITY).unwrap_or_default();
    let mover = |&Sample { row, spot, before, .. }: &Sample| {
        let rise = before.map_or(0.0, |before| (spot.at.z - before.at.z) / cycle_s);
        let velocity = velocities.get(row)?.as_dvec2().extend(rise);
        (velocity.length() >= LEAST_SPEED).then_some(Mover { spot, velocity })
    };
    let present = snapshot.samples.iter().filter(|s| !s.is_out && sampler.covers(s.spot));
    present.filter_map(mover).collect()
}

fn total_bits(movers: &mut [Mover], radius_m: f64) -> f64 {
    let cell_of = |mover: &Mover| {
        let cell = (mover.spot.at / radius_m).floor();
        (cell.y as i64, cell.x as i64)
    };
    movers.par_sort_by_cached_key(cell_of);
    let cells: Vec<_> = movers.iter().map(cell_of).collect();
    let bits_round = |(mover, &(y, x)): (&Mover, &(i64, i64))| {
        let near = (y - 1..=y + 1).flat_map(|y| {
            let [start, end] = [x - 1, x + 2].map(|x| cells.partition_point(|&cell| cell < (y, x)));
            &movers[start..end]
        });
        bits(near.filter(|other| are_near(mover.spot, other.spot, radius_m)).map(|m| m.velocity))
    };
    let each: Vec<f64> = movers.par_iter().zip(&cells).map(bits_round).collect();
    each.iter().sum()
}

/// The head of a stair is near its landing, but nobody is near through a ceiling.
fn are_near(a: Spot, b: Spot, radius_m: f64) -> bool {
    a.at.distance_squared(b.at) <= radius_m * radius_m
        && (a.level == b.level || (a.at.z - b.at.z).abs() < Area::STOREY_HEIGHT / 2.0)
}

/// Of a body, from the velocities in its neighbourhood, its own among them.
fn bits(velocities: impl Iterator<Item = DVec3>) -> f64 {
    let (sum, speeds) =
        velocities.fold((DVec3::ZERO, 0.0), |(sum, speeds), v| (sum + v, speeds + v.length()));
    let order = sum.length() / speeds;
    let odds = (1.0 / E + order * (1.0 - 1.0 / E)).min(1.0);
    odds * libm::log2(1.0 / odds)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walker(x: f64, level: i32, velocity: [f64; 2]) -> Mover {
        let spot = Spot { at: DVec3::new(x, 0.0, 3.0 * f64::from(level)), level };
        Mover { spot, velocity: glam::DVec2::from(velocity).extend(0.0) }
    }

    #[test]
    fn worked_cases() {
        let east = walker(-0.5, 0, [1.0, 0.0]);
        let cases = [
            ("abreast", walker(0.5, 0, [2.0, 0.0]), 0.0),
            // Order 0, P = 0.36788.
            ("head on", walker(0.5, 0, [-1.0, 0.0]), 0.530_738),
            // Order 1/2, P = 0.68394.
            ("against a runner", walker(0.5, 0, [-3.0, 0.0]), 0.374_839),
            // Order 0.70711, P = 0.81486.
            ("at right angles", walker(0.5, 0, [0.0, 1.0]), 0.240_695),
            ("out of reach", walker(3.6, 0, [-1.0, 0.0]), 0.0),
            ("upstairs", walker(0.5, 1, [-1.0, 0.0]), 0.0),
        ];
        for (name, other, each) in cases {
            let found = total_bits(&mut [east, other], 4.0) / 2.0;
            assert!((found - each).abs() < 1e-5, "{name}: {found}");
        }
    }

    #[test]
    fn the_grid_finds_what_looking_at_every_pair_finds() {
        let scattered = |n: u32| {
            let [x, y, u, v] = [37, 59, 13, 7].map(|step| f64::from(n * step % 101) / 10.0 - 5.0);
            let spot = Spot { at: DVec3::new(x, y, 0.0), level: 0 };
            Mover { spot, velocity: DVec3::new(u, v, 0.0) }
        };
        let mut movers = Vec::from_iter((0..100).map(scattered));
        let round = |a: &Mover| {
            bits(movers.iter().filter(|b| are_near(a.spot, b.spot, 1.7)).map(|b| b.velocity))
        };
        let expected: f64 = movers.iter().map(round).sum();
        assert!(expected > 10.0 && (total_bits(&mut movers, 1.7) - expected).abs() < 1e-9);
    }
}
