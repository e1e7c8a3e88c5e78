//! Symbols of a fixed size. They differ in shape, so that none depends on its colour alone.

use crate::canvas::{fill, stroke, trace};
use crate::{Colour, Pen};
use glam::{Vec2, vec2};
use tiny_skia::{PathBuilder, Pixmap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Dot,
    /// A patch of an area's colour.
    Square,
    Line,
    /// A white cross on a disc.
    Cross,
    /// A white arrow on a disc. It points along this unit vector, with y to the north.
    Arrow(Vec2),
}

impl Mark {
    pub(crate) fn draw(self, pixels: &mut Pixmap, at: Vec2, radius: f32, colour: Colour) {
        let shape = |corners: &[[f32; 2]], way: Vec2| {
            let mut path = PathBuilder::new();
            let place = |&corner| at + way.rotate(Vec2::from(corner)) * vec2(radius, -radius);
            trace(&mut path, corners.iter().map(place));
            path
        };
        let bar = |x: f32, y: f32| shape(&[[-x, -y], [x, -y], [x, y], [-x, y]], Vec2::X);
        let disc = |radius: f32| {
            let mut path = PathBuilder::new();
            path.push_circle(at.x, at.y, radius);
            path
        };
        let signs = match self {
            Self::Dot => return fill(pixels, disc(radius), colour),
            Self::Line => return fill(pixels, bar(1.0, 0.15), colour),
            Self::Square => {
                fill(pixels, bar(1.0, 0.8), colour);
                return stroke(pixels, bar(1.0, 0.8), Pen { colour: Colour::GREY, width_px: 0.6 });
            }
            Self::Cross => [bar(0.62, 0.2), bar(0.2, 0.62)],
            Self::Arrow(way) => [
                shape(&[[0.72, 0.0], [0.05, 0.55], [0.05, -0.55]], way),
                shape(&[[0.1, 0.18], [-0.62, 0.18], [-0.62, -0.18], [0.1, -0.18]], way),
            ],
        };
        fill(pixels, disc(radius + 1.5), Colour::WHITE);
        fill(pixels, disc(radius), colour);
        signs.into_iter().for_each(|sign| fill(pixels, sign, Colour::WHITE));
    }
}
