//! The opened files, each in its own coordinates.

use crate::files::Kind;
use crate::osm::Extract;
use crate::plan::Plan;
use crate::survey::Scan;
use crate::terrain::Tile;
use crate::{Coverage, ImportError, Projection, Request, Result};
use rayon::prelude::*;
use rescuesim_scenario::read_text;
use std::path::{Path, PathBuf};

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
        let mut inputs = Self::default();
        // In batches, so that a bad file is soon reported.
        for batch in files.chunks(32) {
            let opened =
                Vec::from_par_iter(batch.par_iter().map(|path| Self::open_one(path, request)));
            for one in opened {
                let Self { tiles, scans, plans, extracts } = one?;
                inputs.tiles.extend(tiles);
                inputs.scans.extend(scans);
                inputs.plans.extend(plans);
                inputs.extracts.extend(extracts);
            }
        }
        Ok(inputs)
    }

    fn open_one(path: &Path, request: &Request) -> Result<Self> {
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            return Err(ImportError::in_file(path, "it is empty"));
        }
        let named = || Ok(beside(path)?.or_else(|| request.projection.clone()));
        let mut one = Self::default();
        match Kind::of(path).expect("only such files are listed") {
            Kind::Osm(format) => one.extracts.push(Extract::open(path, format)?),
            Kind::Survey(format) => {
                let mut scan = Scan::open(path, format, &request.survey)?;
                if scan.coverage.projection.is_none() {
                    scan.coverage.projection = named()?;
                }
                one.scans.push(scan);
            }
            Kind::GeoTiff => one.tiles.push(Tile::open_geotiff(path, named)?),
            Kind::AsciiGrid => one.tiles.push(Tile::open_ascii(path, named()?)?),
            Kind::Wkt => one.plans.push(Plan::open_wkt(path, named()?)?),
            Kind::GeoJson => one.plans.push(Plan::open_geojson(path, named()?)?),
        }
        Ok(one)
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

/// That of a `.prj` file with the same name.
fn beside(path: &Path) -> Result<Option<Projection>> {
    let file =
        ["prj", "PRJ"].map(|end| path.with_extension(end)).into_iter().find(|it| it.is_file());
    let read = |file: PathBuf| {
        Projection::parse(&text_of(&file)?).map_err(|cause| ImportError::in_file(&file, cause))
    };
    file.map(read).transpose()
}
