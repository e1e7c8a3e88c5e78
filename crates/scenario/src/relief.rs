//! The heights of the ground, from `map.terrain`.

use crate::document::Document;
use crate::map_file;
use crate::site::Site;
use crate::source::Result;
use crate::validity::shown;
use rescuesim_geometry::{Bounds, Polygon};
use rescuesim_projection::Projection;
use rescuesim_raster::{GeoTiff, MAX_CELLS, Raster, parse_ascii};
use rescuesim_settings::MapSource;
use std::path::Path;

pub(crate) const KEY: &str = "map.terrain";

pub(crate) struct Heights {
    path: String,
    raster: Raster,
}

impl Heights {
    /// A GeoTIFF's projection becomes the map's.
    pub fn read(document: &Document, source: &mut MapSource) -> Result<Option<Self>> {
        let Some(path) = source.terrain.clone() else { return Ok(None) };
        let raster = if [".tif", ".tiff"].iter().any(|end| path.to_lowercase().ends_with(end)) {
            let (raster, projection) = read_geotiff(&document.path(&path)).map_err(|cause| {
                let remedy =
                    "give a sound grid in metres; `rescuesim import` converts and clips others";
                document.refuse(KEY, format!("cannot read {path}: {cause}"), remedy)
            })?;
            map_file::adopt_projection(document, source, (KEY, projection))?;
            raster
        } else {
            let file = document.read(KEY, &path)?;
            parse_ascii(&file.text)
                .map_err(|error| file.at(error.span).refuse(error.problem, error.remedy))?
        };
        Ok(Some(Self { path, raster }))
    }

    /// In the map's own coordinates.
    pub fn outline(&self) -> Polygon {
        let Bounds { min, max } = self.raster.bounds();
        Polygon::rectangle(min, max)
    }

    pub fn lay_under(self, site: &mut Site, document: &Document) -> Result<()> {
        let (Bounds { min, max }, origin) = (self.raster.bounds(), site.map.origin);
        let map = site.map.bounds();
        if (min - origin).max(map.min).cmpge((max - origin).min(map.max)).any() {
            let (path, from, to) = (self.path, shown(min), shown(max));
            let problem = format!("{path} reaches from {from} to {to}, which is off the map");
            let remedy = format!("give both in the same coordinates; {}", site.extent());
            return Err(document.refuse(KEY, problem, remedy));
        }
        site.map.relief = Some(self.raster.into_relief(origin));
        Ok(())
    }
}

fn read_geotiff(path: &Path) -> Result<(Raster, Option<Projection>), String> {
    let mut file = GeoTiff::open(path).map_err(|error| error.to_string())?;
    // A scenario converts nothing, so it can do without a projection that we do not know.
    let (bounds, projection) = (file.bounds(), file.projection.clone().unwrap_or_default());
    if file.cell_count() > MAX_CELLS as u64 {
        return Err(format!("it has {} cells, over the limit of {MAX_CELLS}", file.cell_count()));
    }
    if let Some(own) = projection.as_ref().filter(|own| !own.is_metric_at(bounds.min)) {
        return Err(format!("its projection, {own}, is not in true metres"));
    }
    let raster = file.read(bounds, projection.as_ref()).map_err(|error| error.to_string())?;
    match raster.heights.iter().all(|height| height.is_nan()) {
        true => Err("none of its cells has a height".into()),
        false => Ok((raster, projection)),
    }
}
