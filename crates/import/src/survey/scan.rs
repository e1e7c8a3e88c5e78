//! A first reading of a file, which checks it and keeps only where it lies and how much it holds.

use super::mesh::{Class, Mesh};
use super::read::{self, Facts, HIGHEST_M, Signs};
use super::table::Counts;
use super::{Format, Options, Up};
use crate::inputs::in_batches;
use crate::{Coverage, ImportError, Projection, Result};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use rescuesim_geometry::Bounds;
use std::collections::BTreeMap;
use std::path::Path;

/// So many points are enough to tell where the bulk of a cloud lies.
const SAMPLE: usize = 20_000;
/// One point in so many, at each side, may be a stray.
const STRAYS: usize = 1000;
/// A cloud is classified if one point in so many is ground.
const FEWEST_GROUND: u64 = 100;

/// One file, which may be one tile of many.
pub struct Scan {
    pub coverage: Coverage,
    pub(super) counts: Counts,
    pub(super) is_classified: bool,
    pub(super) facts: Facts,
    format: Format,
    options: Options,
    /// The axis that was taken for up, if shape had to tell.
    guessed: Option<Up>,
}

impl Scan {
    /// The files of one format stand the same way, which their shapes tell together: a tile alone may
    /// be all cliff or facade.
    pub fn open_all(files: &[(&Path, Format)], options: &Options) -> Result<Vec<Self>> {
        let alone = in_batches(files, |&(path, format)| {
            let mut own = None;
            let scan = Self::open(path, format, options, &mut |it, usual| {
                own.insert(Signs::of(it, usual)).up()
            });
            // It may be sound when it stands the other way.
            if own.is_some() { Ok((own, scan)) } else { Ok((own, Ok(scan?))) }
        })?;
        let mut together = BTreeMap::new();
        for ((_, format), own) in
            files.iter().zip(&alone).filter_map(|(it, (own, _))| Some((it, (*own)?)))
        {
            together
                .entry(format)
                .and_modify(|all: &mut Signs| *all = all.with(own))
                .or_insert(own);
        }
        let agreed = files.par_iter().zip(alone).map(|(&(path, format), (own, scan))| {
            match own.map(|own| (own.up(), together[&format].up())) {
                Some((own, up)) if own != up => Self::open(path, format, options, &mut |_, _| up),
                _ => scan,
            }
        });
        Vec::from_par_iter(agreed).into_iter().collect()
    }

    fn open(path: &Path, format: Format, options: &Options, guess: read::Guess) -> Result<Self> {
        let (mut tally, mut guessed) = (Tally::new(), None);
        let guess = &mut |mesh: &Mesh, usual| *guessed.insert(guess(mesh, usual));
        let facts = read::file(path, format, options, guess, &mut |part| tally.add(&part))?;
        let Tally { counts, ground, .. } = tally;
        let bounds = tally.bounds(&facts).map_err(|cause| ImportError::in_file(path, cause))?;
        let coverage = Coverage { path: path.into(), projection: facts.projection.clone(), bounds };
        let is_classified = ground * FEWEST_GROUND >= counts.points;
        Ok(Self {
            coverage,
            counts,
            is_classified,
            facts,
            format,
            options: options.clone(),
            guessed,
        })
    }

    /// A mesh comes whole, and a point cloud may come in parts.
    pub(super) fn read(&self, take: &mut dyn FnMut(Mesh)) -> Result<()> {
        let guess = &mut |_: &Mesh, usual| self.guessed.unwrap_or(usual);
        read::file(&self.coverage.path, self.format, &self.options, guess, take).map(drop)
    }
}

/// For a message about all of them.
pub fn names(scans: &[Scan]) -> String {
    let first = scans.first().map(|scan| scan.coverage.path.display().to_string());
    match (first.unwrap_or_default(), scans.len()) {
        (first, ..=1) => first,
        (first, count) => format!("{first} and {} more", count - 1),
    }
}

struct Tally {
    counts: Counts,
    ground: u64,
    all: Bounds,
    /// One point in every `stride`.
    sample: Vec<DVec3>,
    stride: u64,
}

impl Tally {
    fn new() -> Self {
        let all = Bounds::around([]);
        Self { counts: Counts::default(), ground: 0, all, sample: Vec::new(), stride: 1 }
    }

    fn add(&mut self, part: &Mesh) {
        for (nth, point) in (self.counts.points..).zip(&part.points) {
            self.ground += u64::from(point.class == Class::Ground);
            self.all = Bounds::around([
                self.all.min.min(point.at.truncate()),
                self.all.max.max(point.at.truncate()),
            ]);
            if nth % self.stride == 0 {
                self.sample.push(point.at);
            }
            if self.sample.len() == 2 * SAMPLE {
                self.sample = self.sample.iter().step_by(2).copied().collect();
                self.stride *= 2;
            }
        }
        self.counts += part.counts();
    }

    /// Without a cloud's far strays, which would make the cells coarse.
    fn bounds(&self, facts: &Facts) -> Result<Bounds, String> {
        let sorted = |axis: usize| {
            let mut values = Vec::from_iter(self.sample.iter().map(|at| at[axis]));
            values.sort_by(f64::total_cmp);
            values
        };
        let Some(&height) = sorted(2).get(self.sample.len() / 2) else {
            return Err("it holds no points".into());
        };
        if height.abs() * facts.projection.as_ref().map_or(1.0, Projection::height_unit_m)
            > HIGHEST_M
        {
            return Err(read::too_high(height));
        }
        if self.counts.triangles > 0 {
            return Ok(self.all);
        }
        let [x, y] = [0, 1].map(|axis| bulk(&sorted(axis), self.all.min[axis], self.all.max[axis]));
        Ok(Bounds { min: DVec2::new(x[0], y[0]), max: DVec2::new(x[1], y[1]) })
    }
}

/// The two ends, or where the sample ends if they lie further from its bulk than that is wide.
fn bulk(sample: &[f64], least: f64, most: f64) -> [f64; 2] {
    let strays = sample.len() / STRAYS;
    let (low, high) = (sample[strays], sample[sample.len() - 1 - strays]);
    let fence = 2.0 * low - high..=2.0 * high - low;
    let mut near = sample.iter().filter(|value| fence.contains(value));
    let margin = (high - low) / 100.0;
    let first = near.clone().next().map_or(least, |value| least.max(value - margin));
    let last = near.next_back().map_or(most, |value| most.min(value + margin));
    [(least, first), (most, last)].map(|(end, near)| if fence.contains(&end) { end } else { near })
}
