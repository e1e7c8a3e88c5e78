//! A picture of a part of the plane, with north up.

use crate::{Colour, Mark, text::Style};
use glam::{DVec2, Vec2, dvec2};
use rescuesim_geometry::{Bounds, Polygon, Segment, overlay::winds_left};
use tiny_skia::{FillRule, LineCap, PathBuilder, Pixmap, Stroke, Transform};

/// The least and the most pixels along a side.
const SIDE_PX: [f64; 2] = [360.0, 8192.0];

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width_px: f32,
}

#[derive(Clone)]
pub struct Canvas {
    pub(crate) pixels: Pixmap,
    /// Where its top left corner lies.
    north_west: DVec2,
    px_per_m: f64,
}

impl Canvas {
    /// It shows at least `bounds`, which take about `longest_px` along their longer side.
    pub fn new(bounds: Bounds, longest_px: u32, background: Colour) -> Self {
        let [least, most] = SIDE_PX;
        let px_per_m =
            f64::from(longest_px).clamp(least, most) / bounds.size().max_element().max(1.0);
        let size = (bounds.size() * px_per_m).round().max(DVec2::splat(least));
        let mut pixels = Pixmap::new(size.x as u32, size.y as u32).expect("its size is bounded");
        pixels.fill(background.skia());
        let north_west = bounds.min.midpoint(bounds.max) + size * dvec2(-0.5, 0.5) / px_per_m;
        Self { pixels, north_west, px_per_m }
    }

    pub fn px_per_m(&self) -> f64 {
        self.px_per_m
    }

    pub fn size_px(&self) -> [u32; 2] {
        [self.pixels.width(), self.pixels.height()]
    }

    /// With nothing round it.
    pub fn png(&self) -> Vec<u8> {
        png_of(&self.pixels)
    }

    pub(crate) fn pixel_of(&self, point: DVec2) -> Vec2 {
        ((point - self.north_west) * dvec2(1.0, -1.0) * self.px_per_m).as_vec2()
    }

    pub(crate) fn point_of(&self, pixel: DVec2) -> DVec2 {
        self.north_west + pixel * dvec2(1.0, -1.0) / self.px_per_m
    }

    /// As one shape, so that no seam shows between neighbours.
    pub fn fill<'a>(&mut self, shapes: impl IntoIterator<Item = &'a Polygon>, colour: Colour) {
        let mut path = PathBuilder::new();
        for (index, ring) in shapes.into_iter().flat_map(|shape| shape.rings.iter().enumerate()) {
            let mut corners = Vec::from_iter(ring.iter().map(|&corner| self.pixel_of(corner)));
            if winds_left(ring) != (index == 0) {
                corners.reverse();
            }
            trace(&mut path, corners);
        }
        fill(&mut self.pixels, path, colour);
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = Segment>, pen: Pen) {
        let mut path = PathBuilder::new();
        for Segment { from, to } in lines {
            let (from, to) = (self.pixel_of(from), self.pixel_of(to));
            if path.last_point() != Some((from.x, from.y).into()) {
                path.move_to(from.x, from.y);
            }
            path.line_to(to.x, to.y);
        }
        stroke(&mut self.pixels, path, pen);
    }

    pub fn mark(&mut self, at: DVec2, mark: Mark, radius_px: f32, colour: Colour) {
        let at = self.pixel_of(at);
        mark.draw(&mut self.pixels, at, radius_px, colour);
    }

    /// Above the point, or below it at the top of the picture.
    pub fn label(&mut self, at: DVec2, words: &str, colour: Colour) {
        let (style, at) = (Style::bold(15.0, colour), self.pixel_of(at));
        let (width, room) = (style.width(words), self.pixels.width() as f32);
        let left = (at.x - width / 2.0).min(room - width - 4.0).max(4.0);
        let base = if at.y < 36.0 { at.y + 28.0 } else { at.y - 17.0 };
        style.write_with_halo(&mut self.pixels, Vec2::new(left, base), words);
    }
}

pub(crate) fn png_of(pixels: &Pixmap) -> Vec<u8> {
    pixels.encode_png().expect("it is written to memory")
}

pub(crate) fn trace(path: &mut PathBuilder, ring: impl IntoIterator<Item = Vec2>) {
    let mut corners = ring.into_iter();
    corners.next().inspect(|first| path.move_to(first.x, first.y));
    corners.for_each(|corner| path.line_to(corner.x, corner.y));
    path.close();
}

pub(crate) fn fill(pixels: &mut Pixmap, path: PathBuilder, colour: Colour) {
    if let Some(path) = path.finish() {
        pixels.fill_path(&path, &colour.paint(), FillRule::Winding, Transform::identity(), None);
    }
}

pub(crate) fn stroke(pixels: &mut Pixmap, path: PathBuilder, pen: Pen) {
    // A hairline with caps would be drawn twice where two lines meet.
    let line_cap = if pen.width_px > 1.0 { LineCap::Round } else { LineCap::Butt };
    let stroke = Stroke { width: pen.width_px, line_cap, ..Stroke::default() };
    if let Some(path) = path.finish() {
        pixels.stroke_path(&path, &pen.colour.paint(), &stroke, Transform::identity(), None);
    }
}
