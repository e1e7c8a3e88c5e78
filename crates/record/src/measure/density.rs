//! Head counts in square cells, over their area.

use super::{Request, check_option};
use crate::output::{Raster, rounded, to_csv, to_file};
use crate::sampler::Sampler;
use crate::{BadInput, HeadCounts, Window};
use anyhow::{Result, bail};
use glam::IVec2;
use std::collections::BTreeMap;
use std::path::Path;

pub struct DensityMap<'a> {
    pub cell_m: f64,
    /// Each cell's maximum over the window, in place of its mean.
    pub is_peak: bool,
    pub file: Option<&'a Path>,
}

pub fn density(request: Request, window: Window, map: DensityMap) -> Result<String> {
    let (Request { replay, selection, csv }, DensityMap { cell_m, is_peak, file }) = (request, map);
    check_option("--cell", cell_m, 0.1..=1000.0)?;
    let sampler = Sampler::of_people(replay, selection)?;
    if selection.level.is_none() && sampler.levels().len() > 1 {
        let levels = sampler.levels();
        bail!(BadInput(format!("the map has the levels {levels:?}: choose one with --level")));
    }
    let raster = Raster::over(&sampler.map, cell_m)?;
    let mut counts = HeadCounts::default();
    sampler.play(replay, window, |snapshot| {
        let present = snapshot.samples.iter().filter(|s| !s.is_out && sampler.covers(s.spot));
        counts.add_frame(present.map(|it| raster.cell_of(it.spot.at.truncate()).to_array()));
        Ok(())
    })?;
    let snapshots = f64::from(counts.frames);
    let heads = counts.in_order().into_iter();
    let heads = heads.map(|(cell, it)| (cell, if is_peak { it.peak.into() } else { it.sum }));
    let heads: BTreeMap<_, u64> = heads.collect();

    let divisor = cell_m * cell_m * if is_peak { 1.0 } else { snapshots };
    let per_m2 = |&count: &u64| (count as f64 / divisor) as f32;
    if let Some(path) = file {
        let value = |cell: IVec2| heads.get(&cell.to_array()).map_or(0.0, per_m2);
        to_file(replay.path(), path, |file| raster.write(file, value))?;
    }
    let middle = |&cell: &[i32; 2]| raster.middle_of(cell.into()).to_array().map(rounded);
    let rows = heads.iter().map(|(cell, count)| (middle(cell), per_m2(count)));
    to_csv(replay, csv, &["x", "y", "per_m2"], rows)?;

    let what = if is_peak { "peak" } else { "mean" };
    let highest = heads.iter().max_by_key(|(_, count)| **count);
    let finding = highest.map_or("nobody is there".into(), |(cell, count)| {
        format!(
            "highest {:.3} /m2 at {:?}; {} cells in use",
            per_m2(count),
            middle(cell),
            heads.len()
        )
    });
    Ok(format!("{what} density over {snapshots} frames, in cells of {cell_m} m\n  {finding}"))
}
