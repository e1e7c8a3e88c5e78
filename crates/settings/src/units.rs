//! Times, points and shapes as scenarios write them.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, iter, str::FromStr};

/// Written with a unit, as in "0.16s" or "10min", and always passed on in seconds: "600s".
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Seconds(pub f64);

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let unit = text.trim()[number.len()..].to_lowercase();
        match (number.trim().parse::<f64>(), unit.as_str()) {
            (Ok(count), "ms") => Ok(Self(count / 1000.0)),
            (Ok(count), "s" | "sec" | "second" | "seconds") => Ok(Self(count)),
            (Ok(count), "min" | "minute" | "minutes") => Ok(Self(count * 60.0)),
            (Ok(count), "h" | "hour" | "hours") => Ok(Self(count * 3600.0)),
            _ => Err(format!("\"{text}\" is not a time: give a number and ms, s, min or h")),
        }
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}s", self.0))
    }
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Time;
        impl de::Visitor<'_> for Time {
            type Value = Seconds;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a time in quotes with a unit, such as \"30s\" or \"10min\"")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Seconds, E> {
                text.parse().map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Time)
    }
}

/// x and y in the map's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapPoint(#[serde(deserialize_with = "coordinates")] pub [f64; 2]);

impl MapPoint {
    pub fn local(self, origin: DVec2) -> DVec2 {
        DVec2::from(self.0) - origin
    }
}

/// x and y in the map's own coordinates, and the height above the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapPoint3(#[serde(deserialize_with = "coordinates")] pub [f64; 3]);

impl MapPoint3 {
    pub fn local(self, origin: DVec2) -> DVec3 {
        DVec3::from(self.0) - origin.extend(0.0)
    }
}

/// A plain array would drop a number too many without a word.
fn coordinates<'de, D: Deserializer<'de>, const N: usize>(from: D) -> Result<[f64; N], D::Error> {
    struct Point<const N: usize>;
    impl<'de, const N: usize> de::Visitor<'de> for Point<N> {
        type Value = [f64; N];

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            write!(f, "each point as [{}]", ["x", "y", "height"][..N].join(", "))
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<[f64; N], A::Error> {
            let numbers = iter::from_fn(|| list.next_element().transpose());
            let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
            numbers[..].try_into().map_err(|_| de::Error::invalid_length(numbers.len(), &self))
        }
    }
    from.deserialize_tuple(N, Point)
}

/// WKT, or the path of a `.wkt` file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape(pub String);
