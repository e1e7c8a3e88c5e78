//! Head counts in square cells, over their area.

use super::{Request, check_option};
use crate::output::{Raster, rounded, to_csv, to_file};
use crate::sampler::Sampler;
use crate::{BadInput, Window};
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
    // Only the cells that somebody has been in, since a map may have a billion.
    let (mut heads, mut snapshots) = (BTreeMap::<[i32; 2], u64>::new(), 0.0);
    sampler.play(replay, window, |snapshot| {
        let present = snapshot.samples.iter().filter(|s| !s.is_out && sampler.covers(s.spot));
        let mut cells: Vec<_> =
            present.map(|sample| raster.cell_of(sample.spot.at.truncate()).to_array()).collect();
        cells.sort_unstable();
        for together in cells.chunk_by(PartialEq::eq) {
            let (kept, count) = (heads.entry(together[0]).or_default(), together.len() as u64);
            *kept = if is_peak { count.max(*kept) } else { count + *kept };
        }
        snapshots += 1.0;
        Ok(())
    })?;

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
