//! Relief, as shading and contour lines over what has been drawn.

use crate::page::round_down;
use crate::text::blend;
use crate::{Canvas, Colour, Entry, Mark};
use glam::{DVec2, Vec3, dvec2, vec2};

const SHADOW: Colour = Colour::hex(0x2f3a4d);
const CONTOUR: Colour = Colour::hex(0x8a5a2b);
/// From the north-west, as on printed maps.
const LIGHT: Vec3 = Vec3::new(-0.5, 0.5, std::f32::consts::FRAC_1_SQRT_2);
const LEAST_CONTOURS: f64 = 12.0;
const LEAST_INTERVAL_M: f64 = 1.0;

impl Canvas {
    /// `height_at` is NaN where the ground is unknown. Its detail is `cell_m`.
    pub fn shade(&mut self, height_at: impl Fn(DVec2) -> f32, cell_m: f64) -> Option<Entry> {
        let (columns, rows) = (self.pixels.width() as usize, self.pixels.height() as usize);
        let middle = |index: usize| dvec2((index % columns) as f64, (index / columns) as f64) + 0.5;
        let heights =
            Vec::from_iter((0..columns * rows).map(|i| height_at(self.point_of(middle(i)))));
        let low = heights.iter().copied().fold(f32::NAN, f32::min);
        let high = heights.iter().copied().fold(f32::NAN, f32::max);
        let interval_m =
            round_down((f64::from(high - low) / LEAST_CONTOURS).max(LEAST_INTERVAL_M)) as f32;
        let (reach, px_per_m) =
            ((cell_m * self.px_per_m() / 2.0).max(1.0) as usize, self.px_per_m() as f32);
        for (index, pixel) in self.pixels.pixels_mut().iter_mut().enumerate() {
            let (x, y, here) = (index % columns, index / columns, heights[index]);
            if here.is_nan() {
                continue;
            }
            let at = |x: usize, y: usize| {
                let known = heights[y.min(rows - 1) * columns + x.min(columns - 1)];
                if known.is_nan() { here } else { known }
            };
            let east = at(x + reach, y) - at(x.saturating_sub(reach), y);
            let north = at(x, y.saturating_sub(reach)) - at(x, y + reach);
            let rise_per_px = vec2(east, north) / (2 * reach) as f32;
            let light = (-rise_per_px * px_per_m).extend(1.0).normalize().dot(LIGHT) - LIGHT.z;
            blend(
                pixel,
                if light > 0.0 { Colour::WHITE } else { SHADOW },
                light.abs().min(1.0) * 0.85,
            );
            let away_px =
                (here - (here / interval_m).round() * interval_m).abs() / rise_per_px.length();
            if away_px < 1.0 {
                blend(pixel, CONTOUR, 0.45 * (1.0 - away_px));
            }
        }
        let words = format!("Contours every {interval_m} m\nHeights {low:.0} to {high:.0} m");
        (low < high).then(|| Entry::new(Mark::Line, CONTOUR.with_opacity(0.7), words))
    }
}
