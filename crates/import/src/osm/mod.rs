//! OpenStreetMap, as XML or PBF.

mod buildings;
mod extent;
mod objects;
mod outlines;
mod pbf;
mod streets;
mod tags;
mod waters;
mod xml;

use crate::{Coverage, Features, Frame, ImportError, Projection, Report, Result};
use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use objects::Objects;
use outlines::Atlas;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

const LONGITUDE_AND_LATITUDE: u32 = 4326;
const MAX_BUILDINGS: usize = 200_000;

pub enum Format {
    /// Plain, or packed with gzip or bzip2.
    Xml,
    Pbf,
}

pub struct Extract {
    pub coverage: Coverage,
    objects: Objects,
}

impl Extract {
    pub fn open(path: &Path, format: Format) -> Result<Self> {
        Self::read(path, format).map_err(|cause| ImportError::in_file(path, cause))
    }

    fn read(path: &Path, format: Format) -> Result<Self, String> {
        let mut file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
        let mut objects = match format {
            // Not by its ending, which a browser keeps when it unpacks a download.
            Format::Xml => match file.fill_buf().map_err(|error| error.to_string())? {
                [0x1f, 0x8b, ..] => xml::read(&mut BufReader::new(MultiGzDecoder::new(file)))?,
                [b'B', b'Z', b'h', ..] => {
                    xml::read(&mut BufReader::new(MultiBzDecoder::new(file)))?
                }
                _ => xml::read(&mut file)?,
            },
            Format::Pbf => pbf::read(file)?,
        };
        objects.settle();
        let bounds = extent::of(&objects).ok_or("it holds no way together with its nodes")?;
        let projection = Some(Projection::from_epsg(LONGITUDE_AND_LATITUDE)?);
        Ok(Self { coverage: Coverage { path: path.into(), projection, bounds }, objects })
    }
}

/// Extracts may overlap and repeat each other's objects.
pub fn features(extracts: Vec<Extract>, frame: &Frame, report: &mut Report) -> Result<Features> {
    let Some(first) = extracts.first().map(|extract| extract.coverage.clone()) else {
        return Ok(Features::default());
    };
    let objects = Objects::merged(extracts.into_iter().map(|extract| extract.objects));
    let atlas = Atlas::new(&objects, &frame.placer(&first)?, frame.window);
    let outlines = atlas.outlines();
    let buildings = buildings::read(&atlas, &outlines, report);
    if buildings.len() > MAX_BUILDINGS {
        let count = buildings.len();
        let cause = format!("{count} buildings are more than {MAX_BUILDINGS}: clip it to a box");
        return Err(ImportError::in_file(&first.path, cause));
    }
    let hydrants = atlas.spots().filter(|(_, tags)| tags.is("emergency", "fire_hydrant"));
    Ok(Features {
        streets: streets::read(&atlas, report),
        grounds: streets::grounds(&outlines),
        waters: waters::read(&atlas, &outlines, &buildings, report),
        hydrants: hydrants.map(|(point, _)| point).collect(),
        buildings,
        ..Features::default()
    })
}
