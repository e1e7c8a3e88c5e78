//! The tags that the import reads, and numbers as mappers write them.

use crate::quantity;

/// In alphabetical order. All others are dropped as a file is read.
const KEYS: [&str; 35] = [
    "access",
    "amenity",
    "area",
    "bridge",
    "building",
    "building:levels",
    "building:material",
    "building:min_level",
    "building:part",
    "covered",
    "emergency",
    "entrance",
    "foot",
    "height",
    "highway",
    "indoor",
    "intermittent",
    "landuse",
    "lanes",
    "layer",
    "leisure",
    "level",
    "location",
    "man_made",
    "min_height",
    "natural",
    "oneway",
    "parking",
    "place",
    "roof:levels",
    "sidewalk",
    "tunnel",
    "type",
    "waterway",
    "width",
];
/// No value that means anything to us is longer.
const LONGEST_VALUE: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Tags(Vec<(&'static str, Box<str>)>);

impl Tags {
    pub fn new<'a>(all: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut tags = Self::default();
        all.for_each(|(key, value)| tags.insert(key, value));
        tags
    }

    /// Of several values, the first counts.
    pub fn insert(&mut self, key: &str, value: &str) {
        if let Ok(index) = KEYS.binary_search(&key)
            && self.get(key).is_none()
        {
            let value = value.split(';').next().unwrap_or_default().trim();
            let value = &value[..value.floor_char_boundary(LONGEST_VALUE)];
            self.0.push((KEYS[index], value.to_lowercase().into()));
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        debug_assert!(KEYS.contains(&key), "{key} is not kept");
        self.0.iter().find(|tag| tag.0 == key).map(|tag| &*tag.1)
    }

    /// Whether it has one of the values, which are separated by spaces.
    pub fn is(&self, key: &str, values: &str) -> bool {
        self.get(key).is_some_and(|own| values.split(' ').any(|value| value == own))
    }

    /// Whether it has the key with any value but `no`.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value != "no")
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        quantity::number(self.get(key)?)
    }

    pub fn length_m(&self, key: &str) -> Option<f64> {
        quantity::length_m(self.get(key)?)
    }

    pub fn layer(&self) -> i32 {
        self.number("layer").map_or(0, |layer| layer.clamp(-5.0, 5.0) as i32)
    }

    pub fn is_underground(&self) -> bool {
        let is_below = |key| self.number(key).is_some_and(|number| number < 0.0);
        let is_roofed = self.has("covered") || self.has("indoor");
        self.is("location", "underground underwater")
            || ((is_below("level") || is_below("layer")) && is_roofed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_mappers_write_them() {
        assert!(KEYS.is_sorted());
        let read = |text| Tags::new([("height", text)].into_iter()).length_m("height");
        let texts = ["12", " 12,5 m", "12.5M", "~8", "10 ft", "10'6\"", "250 cm", "9;12", "6-8"];
        let millimetres = texts.map(|text| (read(text).unwrap() * 1000.0).round() as u32);
        assert_eq!(millimetres, [12000, 12500, 12500, 8000, 3048, 3200, 2500, 9000, 6000]);
        assert_eq!(["tall", "", "-3", "0", "NaN", "inf", "1.2.3"].map(read), [None; 7]);
    }
}
