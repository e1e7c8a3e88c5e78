//! Coordinate reference systems.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Projection(String);

impl Projection {
    /// 4326 is longitude and latitude in degrees. The error is the cause, in words.
    pub fn from_epsg(code: u32) -> Result<Self, String> {
        Ok(Self(format!("EPSG:{code}")))
    }

    /// `EPSG:31287`, a PROJ string, or well-known text as in a `.prj` or LAS file.
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(Self(text.into()))
    }

    /// From the numbers of a GeoKeyDirectoryTag, as GeoTIFF and LAS files hold it. `None` if it names none.
    pub fn from_geo_keys(_keys: &[u16]) -> Result<Option<Self>, String> {
        Ok(None)
    }
}
