//! What GDAL notes of a file's bands, as XML in a tag of its own.

use super::{GeoTiffError, Result};
use tiff::tags::Tag;

pub const TAG: Tag = Tag::Unknown(42112);

pub struct Metadata(pub String);

impl Metadata {
    pub fn of_band(name: &str, unit: &str) -> Self {
        let item = |role: &str, text: &str| {
            // GDAL takes the escapes out twice.
            let (name, text) = (role.to_uppercase(), escaped(&escaped(text)));
            format!(r#"<Item name="{name}" sample="0" role="{role}">{text}</Item>"#)
        };
        let items = item("description", name) + &item("unittype", unit);
        Self(format!("<GDALMetadata>{items}</GDALMetadata>"))
    }

    /// Bands count from 0.
    pub fn item(&self, band: u16, role: &str) -> Option<String> {
        let (document, band) = (roxmltree::Document::parse(&self.0).ok()?, band.to_string());
        let mut items = document.descendants().filter(|it| it.attribute("role") == Some(role));
        let item = items.find(|it| it.attribute("sample") == Some(&band))?;
        Some(item.text()?.trim().into())
    }

    /// Of the first band.
    pub fn number(&self, role: &str) -> Option<f32> {
        self.item(0, role)?.parse().ok()
    }

    /// Of the first band. It is free text, such as `m a.s.l.`, `US survey foot` or `Foot_US`.
    pub fn unit_m(&self) -> Result<Option<f64>> {
        let name = self.item(0, "unittype").unwrap_or_default();
        let lower = name.to_lowercase().replace("meter", "metre");
        let words = Vec::from_iter(lower.split(|it: char| !it.is_alphabetic()));
        let unit_m = |word: &&str| match *word {
            "m" | "metre" | "metres" | "masl" => Some(1.0),
            "dm" | "decimetre" | "decimetres" => Some(0.1),
            "cm" | "centimetre" | "centimetres" => Some(0.01),
            "mm" | "millimetre" | "millimetres" => Some(0.001),
            "km" | "kilometre" | "kilometres" => Some(1000.0),
            "ftus" | "usft" => Some(1200.0 / 3937.0),
            "ft" | "foot" | "feet" if words.contains(&"us") => Some(1200.0 / 3937.0),
            "ft" | "foot" | "feet" => Some(0.3048),
            _ => None,
        };
        match words.iter().find_map(unit_m) {
            None if !["", "1", "none", "unknown", "unspecified"].contains(&&*lower) => {
                Err(GeoTiffError::Other(format!(
                    "its heights are in {name:?}, which is no known unit of length; name theirs, as \
                     with `gdal_edit -units m`"
                )))
            }
            found => Ok(found),
        }
    }
}

/// For XML in a tag, which holds only ASCII.
fn escaped(text: &str) -> String {
    let letters = text.chars().filter(|letter| !letter.is_control()).map(|letter| match letter {
        '&' | '<' | '>' | '"' | '\u{80}'.. => format!("&#{};", u32::from(letter)),
        _ => letter.into(),
    });
    letters.collect()
}
