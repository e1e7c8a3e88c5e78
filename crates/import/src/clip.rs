//! The box of `--clip`.

use glam::dvec2;
use rescuesim_geometry::Bounds;
use std::str::FromStr;

/// In the map's own coordinates, or in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip(pub Bounds);

impl FromStr for Clip {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let numbers = words.map(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
        match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[west, south, east, north]) if west < east && south < north => {
                Ok(Self(Bounds { min: dvec2(west, south), max: dvec2(east, north) }))
            }
            Some([_, _, _, _]) => Err("west must be less than east, and south than north".into()),
            _ => Err("give four numbers: WEST,SOUTH,EAST,NORTH".into()),
        }
    }
}

/// Whether these could be longitudes and latitudes.
pub(crate) fn fits_degrees(bounds: Bounds) -> bool {
    bounds.min.abs().max(bounds.max.abs()).cmple(dvec2(180.5, 90.5)).all()
}
