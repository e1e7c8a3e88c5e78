//! The opened files, each in its own coordinates.

use crate::files::Kind;
use crate::osm::Extract;
use crate::plan::Plan;
use crate::survey::Scan;
use crate::terrain::Tile;
use crate::{Coverage, Frame, ImportError, Projection, Report, Request, Result};
use rayon::prelude::*;
use rescuesim_scenario::read_text;
use std::path::{Path, PathBuf};

pub(crate) const OUTSIDE: &str = "files that --clip leaves nothing of";

#[derive(Default)]
pub(crate) struct Inputs {
    pub tiles: Vec<Tile>,
    pub scans: Vec<Scan>,
    pub plans: Vec<Plan>,
    pub extracts: Vec<Extract>,
}

/// How a file bears on the extent of the map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It lies under the others, and sets the extent only where there are none.
    Terrain,
    /// Its edge is a wall, which no cut should touch.
    Plan,
    Place,
}

impl Inputs {
    pub fn open(files: &[PathBuf], request: &Request) -> Result<Self> {
        let (mut inputs, mut surveyed) = (Self::default(), Vec::new());
        let opened = in_batches(files, |path| Self::open_one(path, request))?;
        for (path, Self { tiles, plans, extracts, .. }) in files.iter().zip(opened) {
            inputs.tiles.extend(tiles);
            inputs.plans.extend(plans);
            inputs.extracts.extend(extracts);
            if let Some(Kind::Survey(format)) = Kind::of(path) {
                surveyed.push((path.as_path(), format));
            }
        }
        inputs.scans = Scan::open_all(&surveyed, &request.survey)?;
        for Scan { coverage, .. } in &mut inputs.scans {
            if coverage.projection.is_none() {
                coverage.projection = named_for(&coverage.path, request)?;
            }
        }
        Ok(inputs)
    }

    /// Unless it is of a survey, whose files are opened together.
    fn open_one(path: &Path, request: &Request) -> Result<Self> {
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            return Err(ImportError::in_file(path, "it is empty"));
        }
        let named = || named_for(path, request);
        let mut one = Self::default();
        match Kind::of(path).expect("only such files are listed") {
            Kind::Osm(format) => one.extracts.push(Extract::open(path, format)?),
            Kind::Survey(_) => {}
            Kind::GeoTiff => one.tiles.push(Tile::open_geotiff(path, named)?),
            Kind::AsciiGrid => one.tiles.push(Tile::open_ascii(path, named()?)?),
            Kind::Wkt => one.plans.push(Plan::open_wkt(path, named()?)?),
            Kind::GeoJson => one.plans.push(Plan::open_geojson(path, named()?)?),
        }
        Ok(one)
    }

    /// Drops the plans and the extracts that the window misses, so that the map is made without them.
    pub fn keep_within(&mut self, frame: &Frame, report: &mut Report) {
        let mut is_kept = |files: &[&Coverage]| {
            let is_kept = files.iter().any(|file| frame.meets(file));
            for file in files.iter().filter(|_| !is_kept) {
                report.drop(OUTSIDE, file.path.display());
            }
            is_kept
        };
        self.plans.retain(|plan| is_kept(&[&plan.coverage]));
        // One may have the nodes of another's ways.
        if !is_kept(&Vec::from_iter(self.extracts.iter().map(|extract| &extract.coverage))) {
            self.extracts.clear();
        }
    }

    /// Those that suffer most from being reprojected come first.
    pub fn coverages(&self) -> Vec<(&Coverage, Role)> {
        let tiles = self.tiles.iter().map(|tile| (&tile.coverage, Role::Terrain));
        let scans = self.scans.iter().map(|scan| (&scan.coverage, Role::Place));
        let plans = self.plans.iter().map(|plan| (&plan.coverage, Role::Plan));
        let extracts = self.extracts.iter().map(|extract| (&extract.coverage, Role::Place));
        tiles.chain(scans).chain(plans).chain(extracts).collect()
    }
}

pub(crate) fn text_of(path: &Path) -> Result<String> {
    read_text(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::InvalidData => ImportError::in_file(path, "it is no text in UTF-8"),
        _ => ImportError::in_file(path, error),
    })
}

/// Side by side, but so that a bad file is soon reported.
pub(crate) fn in_batches<File: Sync, Opened: Send>(
    files: &[File],
    open: impl Fn(&File) -> Result<Opened> + Sync,
) -> Result<Vec<Opened>> {
    files.chunks(32).flat_map(|batch| Vec::from_par_iter(batch.par_iter().map(&open))).collect()
}

/// That of a `.prj` file with the same name, or else the one that the user gave.
fn named_for(path: &Path, request: &Request) -> Result<Option<Projection>> {
    let file =
        ["prj", "PRJ"].map(|end| path.with_extension(end)).into_iter().find(|it| it.is_file());
    let read = |file: PathBuf| {
        Projection::stated(&text_of(&file)?).map_err(|cause| ImportError::in_file(&file, cause))
    };
    Ok(file.map_or(Ok(None), read)?.or_else(|| request.projection.clone()))
}
