//! Single lines of text.

use crate::Colour;
use ab_glyph::{Font, FontRef, ScaleFont};
use glam::{Vec2, vec2};
use tiny_skia::Pixmap;

#[derive(Clone)]
pub(crate) struct Style {
    font: FontRef<'static>,
    size_px: f32,
    colour: Colour,
}

impl Style {
    pub fn plain(size_px: f32, colour: Colour) -> Self {
        Self::new(dejavu::sans::regular(), size_px, colour)
    }

    pub fn bold(size_px: f32, colour: Colour) -> Self {
        Self::new(dejavu::sans::bold(), size_px, colour)
    }

    fn new(font: &'static [u8], size_px: f32, colour: Colour) -> Self {
        Self { font: FontRef::try_from_slice(font).expect("it is built in"), size_px, colour }
    }

    pub fn width(&self, words: &str) -> f32 {
        let font = self.font.as_scaled(self.size_px);
        words.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// From the left end of its baseline, onto opaque pixels.
    pub fn write(&self, pixels: &mut Pixmap, mut at: Vec2, words: &str) {
        let (font, columns) = (self.font.as_scaled(self.size_px), pixels.width() as usize);
        for id in words.chars().map(|letter| font.glyph_id(letter)) {
            let glyph = id.with_scale_and_position(self.size_px, (at.x, at.y.round()));
            at.x += font.h_advance(id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let (x, y) = (corner.x + x as f32, corner.y + y as f32);
                if (0.0..columns as f32).contains(&x)
                    && y >= 0.0
                    && let Some(pixel) =
                        pixels.pixels_mut().get_mut(y as usize * columns + x as usize)
                {
                    self.colour.tint(pixel, cover.min(1.0));
                }
            });
        }
    }

    /// With white round it, to be read on any ground.
    pub fn write_with_halo(&self, pixels: &mut Pixmap, at: Vec2, words: &str) {
        let halo = Self { colour: Colour::WHITE, ..self.clone() };
        for (x, y) in
            (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x, y))).filter(|(x, y)| x * x + y * y < 6)
        {
            halo.write(pixels, at + vec2(x as f32, y as f32), words);
        }
        self.write(pixels, at, words);
    }
}
