//! What stands round a map: title, legend, scale, north and credit.

use crate::canvas::{fill, png_of, trace};
use crate::text::Style;
use crate::words::distance;
use crate::{Canvas, Colour, Mark};
use glam::{Vec2, vec2};
use tiny_skia::{PathBuilder, Pixmap, PixmapPaint, Rect, Transform};

const MARGIN: f32 = 24.0;
const HEAD: f32 = 84.0;
const PANEL: f32 = 250.0;
const LINE: f32 = 26.0;
/// Under the legend, for north and the scale.
const FOOT: f32 = 130.0;

/// Of a legend. Its words may have several lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub mark: Mark,
    pub colour: Colour,
    pub words: String,
}

impl Entry {
    pub fn new(mark: Mark, colour: Colour, words: impl Into<String>) -> Self {
        Self { mark, colour, words: words.into() }
    }

    pub fn heading(words: &str) -> Self {
        Self::new(Mark::Heading, Colour::INK, words)
    }

    /// Its mark alone, for a legend that is not drawn here.
    pub fn png(&self) -> Vec<u8> {
        let mut pixels = Pixmap::new(48, 48).expect("it is small");
        let radius = 2.0 * self.mark.radius_in_legend();
        self.mark.draw(&mut pixels, Vec2::splat(24.0), radius, self.colour);
        png_of(&pixels)
    }

    /// With how far in its words begin.
    fn style(&self) -> (Style, f32) {
        match self.mark {
            Mark::Heading => (Style::bold(16.0, Colour::INK), 0.0),
            _ => (Style::plain(16.0, Colour::INK), 34.0),
        }
    }

    fn width(&self) -> f32 {
        let (style, indent) = self.style();
        indent + self.words.lines().map(|line| style.width(line)).fold(0.0, f32::max)
    }
}

#[derive(Default)]
pub struct Page<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub legend: &'a [Entry],
    pub credit: &'a str,
}

impl Page<'_> {
    pub fn png(&self, canvas: &Canvas) -> Vec<u8> {
        let (title, subtitle) = (Style::bold(26.0, Colour::INK), Style::plain(16.0, Colour::GREY));
        let map = vec2(canvas.pixels.width() as f32, canvas.pixels.height() as f32);
        let lines = self.legend.iter().flat_map(|entry| entry.words.lines()).count();
        let bottom = HEAD + map.y.max(lines as f32 * LINE + FOOT);
        let panel = self.legend.iter().map(Entry::width).fold(PANEL, f32::max).min(4.0 * PANEL);
        let width = (map.x + MARGIN + panel).max(subtitle.width(self.subtitle)) + 2.0 * MARGIN;
        let pixels = Pixmap::new(width as u32, (bottom + 1.5 * MARGIN) as u32);
        let pixels = &mut pixels.expect("a canvas is bounded");
        pixels.fill(Colour::WHITE.skia());
        let (paint, still) = (PixmapPaint::default(), Transform::identity());
        pixels.draw_pixmap(MARGIN as i32, HEAD as i32, canvas.pixels.as_ref(), &paint, still, None);
        title.write(pixels, vec2(MARGIN, 42.0), self.title);
        subtitle.write(pixels, vec2(MARGIN, 68.0), self.subtitle);
        Style::plain(14.0, Colour::GREY).write(pixels, vec2(MARGIN, bottom + 22.0), self.credit);
        let left = map.x + 2.0 * MARGIN;
        self.draw_legend(pixels, vec2(left, HEAD + 12.0));
        draw_north(pixels, vec2(left + 12.0, bottom - 72.0));
        draw_scale(pixels, vec2(left, bottom - 8.0), canvas.px_per_m());
        png_of(pixels)
    }

    fn draw_legend(&self, pixels: &mut Pixmap, mut at: Vec2) {
        for entry @ Entry { mark, colour, words } in self.legend {
            let (style, indent) = entry.style();
            mark.draw(pixels, at + vec2(12.0, 0.0), mark.radius_in_legend(), *colour);
            for line in words.lines() {
                style.write(pixels, at + vec2(indent, 5.0), line);
                at.y += LINE;
            }
        }
    }
}

fn draw_north(pixels: &mut Pixmap, at: Vec2) {
    let mut needle = PathBuilder::new();
    trace(
        &mut needle,
        [vec2(0.0, -18.0), vec2(10.0, 12.0), vec2(0.0, 5.0), vec2(-10.0, 12.0)].map(|it| at + it),
    );
    fill(pixels, needle, Colour::INK);
    Style::bold(16.0, Colour::INK).write(pixels, at + vec2(22.0, 5.0), "N");
}

fn draw_scale(pixels: &mut Pixmap, at: Vec2, px_per_m: f64) {
    const STRIPES: u8 = 4;
    let length_m = round_down(f64::from(PANEL - 2.0 * MARGIN) / px_per_m);
    let stripe = (length_m * px_per_m) as f32 / f32::from(STRIPES);
    for index in 0..STRIPES {
        let colour = Colour::INK.with_opacity(if index % 2 == 0 { 1.0 } else { 0.3 });
        if let Some(bar) = Rect::from_xywh(at.x + f32::from(index) * stripe, at.y, stripe, 8.0) {
            pixels.fill_rect(bar, &colour.paint(), Transform::identity(), None);
        }
    }
    Style::plain(16.0, Colour::INK).write(pixels, at - vec2(0.0, 8.0), &distance(length_m));
}

/// To 1, 2 or 5 times a power of ten.
pub fn round_down(value: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(value).floor());
    [5.0, 2.0].into_iter().find(|step| step * power <= value).unwrap_or(1.0) * power
}
