//! Relief, as shading and contour lines over what has been drawn.

use crate::page::round_down;
use crate::{Canvas, Colour, Entry, Mark};
use glam::{DVec2, Vec3, dvec2, vec2};

const SHADOW: Colour = Colour::hex(0x2f3a4d);
const CONTOUR: Colour = Colour::hex(0x8a5a2b);
/// From the north-west, as on printed maps.
const LIGHT: Vec3 = Vec3::new(-0.5, 0.5, std::f32::consts::FRAC_1_SQRT_2);
/// Level ground gets a little less, so that slopes towards the light show too.
const FULL_LIGHT: f32 = 0.92;
const LEAST_CONTOURS: f64 = 12.0;
const LEAST_INTERVAL_M: f64 = 1.0;
/// From the lowest ground to the highest, which is no less than `LEAST_RANGE_M` above it.
const TINTS: [Colour; 2] = [Colour::hex(0x8fbf8a), Colour::hex(0xd9b27c)];
const LEAST_RANGE_M: f32 = 100.0;

impl Canvas {
    /// `height_at` is NaN where the ground is unknown. Its detail is `cell_m`.
    pub fn shade(&mut self, height_at: impl Fn(DVec2) -> f32, cell_m: f64) -> Option<Entry> {
        let (columns, rows) = (self.pixels.width() as usize, self.pixels.height() as usize);
        let middle = |index: usize| dvec2((index % columns) as f64, (index / columns) as f64) + 0.5;
        let heights = (0..columns * rows).map(|index| height_at(self.point_of(middle(index))));
        let heights = Vec::from_iter(heights);
        let [low, high] =
            [f32::min, f32::max].map(|pick| heights.iter().copied().fold(f32::NAN, pick));
        let interval_m = round_down((f64::from(high - low) / LEAST_CONTOURS).max(LEAST_INTERVAL_M));
        let (interval_m, px_per_m) = (interval_m as f32, self.px_per_m() as f32);
        let reach = (cell_m as f32 * px_per_m * 0.75).max(1.0) as usize;
        // Flat places keep their own colours.
        let hilliness = ((high - low) / LEAST_RANGE_M).min(1.0);
        let known = self.pixels.pixels_mut().iter_mut().zip(&heights).enumerate();
        for (index, (pixel, &here)) in known.filter(|(_, (_, height))| !height.is_nan()) {
            let (x, y) = (index % columns, index / columns);
            let at = |x: usize, y: usize| {
                let known = heights[y.min(rows - 1) * columns + x.min(columns - 1)];
                if known.is_nan() { here } else { known }
            };
            let east = at(x + reach, y) - at(x.saturating_sub(reach), y);
            let north = at(x, y.saturating_sub(reach)) - at(x, y + reach);
            let rise_per_px = vec2(east, north) / (2 * reach) as f32;

            let tint = TINTS[0].towards(TINTS[1], (here - low) / (high - low).max(LEAST_RANGE_M));
            tint.tint(pixel, 0.45 * hilliness);
            let light = (-rise_per_px * px_per_m).extend(1.0).normalize().dot(LIGHT);
            SHADOW.tint(pixel, (0.7 * (FULL_LIGHT - light)).clamp(0.0, 0.6) * hilliness.max(0.4));
            let off_contour_m = (here - (here / interval_m).round() * interval_m).abs();
            CONTOUR.tint(pixel, 0.45 * (1.0 - off_contour_m / rise_per_px.length()).max(0.0));
        }
        let [lowest, highest] = [low, high].map(|height| height.round() as i32);
        let words = format!("Contours every {interval_m} m\nHeights {lowest} to {highest} m");
        (low < high).then(|| Entry::new(Mark::Line, CONTOUR.with_opacity(0.7), words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rescuesim_geometry::Bounds;

    #[test]
    fn ground_just_below_the_sea_is_at_0_m() {
        let mut canvas = Canvas::new(Bounds { min: DVec2::ZERO, max: DVec2::ONE }, 0, SHADOW);
        let entry = canvas.shade(|at| 2.0 * at.x as f32 - 0.2, 1.0).unwrap();
        assert!(entry.words.ends_with("Heights 0 to 2 m"), "{}", entry.words);
    }
}
