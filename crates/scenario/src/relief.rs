//! The heights of the ground, from `map.terrain`.

use crate::document::Document;
use crate::site::Site;
use crate::source::Result;
use crate::validity::shown;
use rescuesim_geometry::{Bounds, Polygon};
use rescuesim_raster::{Raster, parse_ascii};

pub(crate) const KEY: &str = "map.terrain";

pub(crate) struct Heights {
    path: String,
    raster: Raster,
}

impl Heights {
    pub fn read(document: &Document, path: &str) -> Result<Self> {
        if [".tif", ".tiff"].iter().any(|ending| path.to_lowercase().ends_with(ending)) {
            let problem = format!("{path} is a GeoTIFF, and not an ESRI ASCII grid");
            return Err(document.refuse(KEY, problem, "convert it: `gdal_translate -of AAIGrid`"));
        }
        let file = document.read(KEY, path)?;
        let raster = parse_ascii(&file.text)
            .map_err(|error| file.at(error.span).refuse(error.problem, error.remedy))?;
        Ok(Self { path: path.into(), raster })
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
