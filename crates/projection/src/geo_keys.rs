//! The keys by which GeoTIFF and LAS files state their projection.

use crate::{Projection, codes};

const MODEL: u16 = 1024;
const RASTER: u16 = 1025;
const GEOGRAPHIC: u16 = 2048;
const PROJECTED: u16 = 3072;
const CONVERSION: u16 = 3074;
const METHOD: u16 = 3075;
const UNIT: u16 = 3076;
const VERTICAL: u16 = 4096;
const HEIGHT_UNIT: u16 = 4099;
const USER_DEFINED: u16 = 32767;
const IN_DOUBLES: u16 = 34736;
const PIXEL_IS_POINT: u16 = 2;
const MODEL_PROJECTED: u16 = 1;

const METHODS: [(u16, &str); 7] =
    [(1, "tmerc"), (8, "lcc"), (9, "lcc"), (10, "laea"), (11, "aea"), (16, "sterea"), (18, "cass")];
/// PROJ's names, each with the keys that may hold its value.
const PARAMETERS: [(&str, &[u16]); 7] = [
    ("lat_1", &[3078, 3081]),
    ("lat_2", &[3079]),
    ("lon_0", &[3080, 3084, 3088]),
    ("lat_0", &[3081, 3085, 3089]),
    ("x_0", &[3082, 3086]),
    ("y_0", &[3083, 3087]),
    ("k", &[3092, 3093]),
];

/// The contents of the three tags.
#[derive(Clone, Copy, Default)]
pub struct GeoKeys<'a> {
    pub directory: &'a [u16],
    pub doubles: &'a [f64],
    pub text: &'a str,
}

impl GeoKeys<'_> {
    /// For a map with this code.
    pub fn directory_of(code: u16) -> [u16; 12] {
        [1, 1, 0, 2, MODEL, 0, 1, MODEL_PROJECTED, PROJECTED, 0, 1, code]
    }

    /// Whether a raster is tied by the middle of a cell, and not by its corner.
    pub fn ties_middles(&self) -> bool {
        self.code(RASTER) == Some(PIXEL_IS_POINT)
    }

    /// `None` if they name none.
    pub fn projection(&self) -> Result<Option<Projection>, String> {
        let has_map = self.code(MODEL) == Some(MODEL_PROJECTED) && self.code(GEOGRAPHIC).is_some();
        let found = match (self.code(PROJECTED), self.code(GEOGRAPHIC)) {
            (Some(USER_DEFINED), _) => self.spelled_out()?,
            (None, _) if has_map => self.spelled_out()?,
            (None, Some(USER_DEFINED)) => Projection::parse(&self.geographic()?)?,
            (Some(code), _) | (None, Some(code)) => Projection::from_epsg(code.into())?,
            (None, None) => return Ok(None),
        };
        let system = self.code(VERTICAL).filter(|&code| code != USER_DEFINED);
        let by_system = system.map(|code| codes::height_unit_m(code.into()));
        let height_unit_m = self.unit_m(HEIGHT_UNIT).or(by_system).unwrap_or(found.height_unit_m);
        Ok(Some(Projection { height_unit_m, ..found }))
    }

    fn spelled_out(&self) -> Result<Projection, String> {
        if let Some((_, text)) = self.text.split_once("ESRI PE String = ") {
            return Projection::parse(text.split('|').next().unwrap_or_default());
        }
        let unit_m = self.unit_m(UNIT).unwrap_or(1.0);
        let method = METHODS.iter().find(|(code, _)| self.code(METHOD) == Some(*code));
        let drawing = match (self.code(CONVERSION), method) {
            (Some(code @ 16001..=16060), _) => format!("+proj=utm +zone={}", code - 16000),
            (Some(code @ 16101..=16160), _) => format!("+proj=utm +zone={} +south", code - 16100),
            (_, Some((_, name))) => {
                let terms = PARAMETERS.iter().filter_map(|&(name, keys)| {
                    let scale = if name.starts_with(['x', 'y']) { unit_m } else { 1.0 };
                    let value = keys.iter().find_map(|&key| self.number(key))?;
                    Some(format!(" +{name}={}", value * scale))
                });
                format!("+proj={name}{}", String::from_iter(terms))
            }
            _ => {
                return Err(
                    "its projection is unknown: it has no code, and an unusual method".into()
                );
            }
        };
        Projection::parse(
            &self.geographic()?.replace("+proj=longlat", &format!("{drawing} +to_meter={unit_m}")),
        )
    }

    /// The PROJ string of the longitudes and latitudes that the map is drawn from.
    fn geographic(&self) -> Result<String, String> {
        const AXIS: u16 = 2057;
        const INVERSE_FLATTENING: u16 = 2059;
        match (self.code(GEOGRAPHIC), self.number(AXIS), self.number(INVERSE_FLATTENING)) {
            (Some(code @ ..USER_DEFINED), ..) => Ok(Projection::from_epsg(code.into())?.definition),
            (_, Some(axis), Some(rf)) => Ok(format!("+proj=longlat +a={axis} +rf={rf}")),
            _ => Err("its projection is unknown: it names no datum".into()),
        }
    }

    fn unit_m(&self, key: u16) -> Option<f64> {
        [1.0, 0.3048, 1200.0 / 3937.0].get(usize::from(self.code(key)?.checked_sub(9001)?)).copied()
    }

    /// An entry is a key, the tag that holds its value or 0, a count, and the value or its index.
    fn entry(&self, key: u16, tag: u16) -> Option<u16> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..2] == [key, tag]).map(|entry| entry[3])
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).filter(|&code| code != 0)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.doubles.get(usize::from(self.entry(key, IN_DOUBLES)?)).copied()
    }
}
