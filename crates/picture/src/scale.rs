//! Which values get which colour. A value of 0 never gets one.

use crate::words::{amount, decimal, unit};
use crate::{Colour, Entry, Mark, round_down};
use rescuesim_world::Layer;

const OPACITY: f32 = 0.8;
const DECADES: i32 = 5;
/// Of the highest value to the middle one, from which equal steps would show only the source.
const WIDE_SPREAD: f32 = 30.0;
const THREATS: [Colour; 3] = [Colour::YELLOW, Colour::ORANGE, Colour::hex(0xb5179e)];
const TEAL: Colour = Colour::hex(0x006d77);
/// Sight ends where the extinction along a line adds up to this.
const BLINDING_DEPTH: f64 = 3.0;

/// Each class with its lowest value, ascending.
#[derive(Clone, Default)]
pub struct Scale(Vec<(f32, Entry)>);

impl Scale {
    /// For the values that a layer has: equal steps, or powers of ten.
    pub fn fitting(layer: &Layer) -> Self {
        let cells = layer.tiles().values().flat_map(|tile| tile.as_flattened());
        let mut values = Vec::from_iter(cells.copied().filter(|&value| value != 0.0));
        if values.is_empty() {
            return Self::default();
        }
        let [low, high] =
            [f32::min, f32::max].map(|pick| values.iter().copied().fold(f32::NAN, pick));
        let half = values.len() / 2;
        let middle = *values.select_nth_unstable_by(half, f32::total_cmp).1;
        let (harmful, unit) = (layer.spec.harmful_above, &unit(&layer.spec.unit));
        match low > 0.0 && (harmful > 0.0 || high > WIDE_SPREAD * middle) {
            true => Self::in_decades(high.into(), harmful, unit),
            false => Self::in_steps(low.into(), high.into(), unit),
        }
    }

    /// From each class's lowest value and its words, ascending.
    pub fn of_classes(classes: Vec<(f64, String)>) -> Self {
        let last = (classes.len() as f32 - 1.0).max(1.0);
        let colours = (0..).map(|index| Colour::ramp(index as f32 / last).with_opacity(OPACITY));
        Self::coloured(colours.zip(classes))
    }

    /// From each AEGL's number, its meaning and its value in mg/m3.
    pub fn of_threats<'a>(threats: impl Iterator<Item = (u8, &'a str, f64)>) -> Self {
        Self::coloured(threats.map(|(level, meaning, mg_m3)| {
            let colour = THREATS[usize::from(level.clamp(1, 3)) - 1].with_opacity(0.7);
            (colour, (mg_m3, format!("AEGL-{level}: {meaning}\nfrom {} mg/m³", amount(mg_m3))))
        }))
    }

    /// By how far one sees. A value times `extinction` is the extinction coefficient.
    pub fn of_haze(extinction: f64) -> Self {
        let classes = [(300.0, 0.15), (100.0, 0.3), (30.0, 0.5), (10.0, 0.7)];
        Self::coloured(classes.into_iter().map(|(sight_m, opacity)| {
            let least = BLINDING_DEPTH / sight_m / extinction;
            (Colour::INK.with_opacity(opacity), (least, format!("Sight under {sight_m} m")))
        }))
    }

    /// In shades of one colour that no other scale has, to share a map with those.
    pub fn in_teal(mut self) -> Self {
        let count = self.0.len() as f32;
        for (rank, (_, entry)) in (1_u8..).zip(&mut self.0) {
            entry.colour = TEAL.with_opacity(OPACITY * f32::from(rank) / count);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn shows(&self, value: f32) -> bool {
        self.colour_of(value).is_some()
    }

    pub(crate) fn colour_of(&self, value: f32) -> Option<Colour> {
        let class = self.0.iter().rfind(|(least, _)| value >= *least && value != 0.0);
        class.map(|(_, entry)| entry.colour)
    }

    /// The highest first.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.0.iter().rev().map(|(_, entry)| entry.clone())
    }

    fn coloured(classes: impl Iterator<Item = (Colour, (f64, String))>) -> Self {
        let class =
            |(colour, (least, words))| (least as f32, Entry::new(Mark::Square, colour, words));
        Self(classes.map(class).collect())
    }

    /// One class begins at the harmful level, if there is one.
    fn in_decades(high: f64, harmful: f64, unit: &str) -> Self {
        let base = if harmful > 0.0 { harmful } else { 1.0 };
        let reached = libm::log10(high / base).floor() as i32;
        let top = if harmful > 0.0 { reached.min(DECADES - 3) } else { reached };
        let class = |power: i32| {
            let least = base * libm::pow(10.0, power.into());
            let most = if power == top { high } else { 10.0 * least };
            let warning = if harmful > 0.0 && power >= 0 { ", harmful" } else { "" };
            (least, format!("{} to {}{unit}{warning}", amount(least), amount(most)))
        };
        Self::of_classes((top + 1 - DECADES..=top).map(class).collect())
    }

    fn in_steps(low: f64, high: f64, unit: &str) -> Self {
        if low == high {
            // Halfway to the empty cells round it, where its edge is.
            return Self::of_classes(vec![(low - low.abs() / 2.0, amount(low) + unit)]);
        }
        let step = round_down((high - low) / 2.5);
        let decimals = (-libm::log10(step).floor()).max(0.0) as usize;
        let shown = |value| match (1e-6..1e9).contains(&step) {
            true => decimal(value, decimals),
            false => amount(value),
        };
        let class = |index: i64| {
            let least = index as f64 * step;
            (least, format!("{} to {}{unit}", shown(least), shown(least + step)))
        };
        let indices = (low / step).floor() as i64..(high / step).ceil() as i64;
        Self::of_classes(indices.map(class).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_world::TileKey;

    fn legend(values: &[f32], harmful_above: f64) -> Vec<String> {
        let mut tile = Box::new([[0.0; 16]; 16]);
        tile[0][..values.len()].copy_from_slice(values);
        let mut layer =
            Layer::new(Default::default(), [(TileKey { x: 0, y: 0, z: 0 }, tile)].into());
        (layer.spec.unit, layer.spec.harmful_above) = ("K".into(), harmful_above);
        let scale = Scale::fitting(&layer);
        assert!(!scale.shows(0.0) && values.last().is_none_or(|&last| scale.shows(last)));
        scale.entries().map(|entry| entry.words.replace('\u{a0}', " ")).collect()
    }

    #[test]
    fn a_scale_fits_narrow_wide_negative_level_and_empty_layers() {
        let narrow = ["290.2 to 290.3 K", "290.1 to 290.2 K", "290 to 290.1 K"];
        assert_eq!(legend(&[290.28, 290.01], 0.0), narrow);
        assert_eq!(legend(&[1.5, -1.5], 0.0), ["1 to 2 K", "0 to 1 K", "−1 to 0 K", "−2 to −1 K"]);
        assert_eq!(legend(&[1.0, 2.0, 500.0], 0.0)[..2], ["100 to 500 K", "10 to 100 K"]);
        assert_eq!(legend(&[1.0, 50.0], 6.0)[..2], ["6 to 50 K, harmful", "0.6 to 6 K"]);
        assert_eq!(legend(&[3.0, 3.0], 0.0), ["3 K"]);
        assert!(legend(&[], 0.0).is_empty());
    }
}
