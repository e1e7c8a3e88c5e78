//! Symbols of a fixed size. They differ in shape, so that none depends on its colour alone.

use crate::canvas::{fill, stroke, trace};
use crate::{Colour, Pen};
use glam::{Vec2, vec2};
use tiny_skia::{PathBuilder, Pixmap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// None: its entry is a heading in a legend.
    Heading,
    Dot,
    /// These four have a dark edge, and so show on any ground.
    Disc,
    Triangle,
    Diamond,
    Block,
    /// A slanted cross.
    Saltire,
    /// A star of four points.
    Star,
    /// A patch of an area's colour.
    Square,
    Line,
    /// A white cross on a disc.
    Cross,
    /// A white arrow on a disc. It points along this unit vector, with y to the north.
    Arrow(Vec2),
}

impl Mark {
    pub(crate) fn radius_in_legend(self) -> f32 {
        match self {
            Self::Dot => 3.5,
            Self::Disc | Self::Triangle | Self::Diamond | Self::Block | Self::Saltire => 6.0,
            Self::Star => 7.0,
            _ => 10.0,
        }
    }

    pub(crate) fn draw(self, pixels: &mut Pixmap, at: Vec2, radius: f32, colour: Colour) {
        let shape = |corners: &[[f32; 2]], way: Vec2| {
            let mut path = PathBuilder::new();
            let place = |&corner| at + way.rotate(Vec2::from(corner)) * vec2(radius, -radius);
            trace(&mut path, corners.iter().map(place));
            path
        };
        let corners = |x: f32, y: f32| [[-x, -y], [x, -y], [x, y], [-x, y]];
        let bar = |x: f32, y: f32| shape(&corners(x, y), Vec2::X);
        let disc = |radius: f32| {
            let mut path = PathBuilder::new();
            path.push_circle(at.x, at.y, radius);
            path
        };
        let mut edged = |path: PathBuilder| {
            fill(pixels, path.clone(), colour);
            stroke(pixels, path, Pen { colour: Colour::INK, width_px: (radius / 4.0).min(1.0) });
        };
        let slant = Vec2::ONE.normalize();
        let signs = match self {
            Self::Heading => return,
            Self::Disc => return edged(disc(radius)),
            Self::Triangle => {
                return edged(shape(&[[1.3, 0.0], [-0.8, 1.2], [-0.8, -1.2]], Vec2::Y));
            }
            Self::Diamond => return edged(shape(&corners(1.0, 1.0), slant)),
            Self::Block => return edged(bar(0.9, 0.9)),
            Self::Star => {
                let (far, near) = (1.5, 0.4);
                let half = [[far, 0.0], [near, near], [0.0, far], [-near, near]];
                return edged(shape(&[half, half.map(|[x, y]| [-x, -y])].concat(), Vec2::X));
            }
            Self::Saltire => {
                for (colour, rim) in [(Colour::WHITE, 0.25), (colour, 0.0)] {
                    let arm = corners(1.3 + rim, 0.3 + rim);
                    for way in [slant, slant.perp()] {
                        fill(pixels, shape(&arm, way), colour);
                    }
                }
                return;
            }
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
