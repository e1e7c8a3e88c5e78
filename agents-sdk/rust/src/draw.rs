//! Dots, lines and notes for [`Perception::draw`](crate::Perception::draw).

use glam::DVec2;
pub use rescuesim_proto::Drawing;
use rescuesim_proto::DrawingShape;

/// For [`Drawing::coloured`]: Okabe and Ito's colours, which colour-blind people can tell apart.
pub const ORANGE: u32 = 0xe6_9f_00;
pub const SKY_BLUE: u32 = 0x56_b4_e9;
pub const GREEN: u32 = 0x00_9e_73;
pub const YELLOW: u32 = 0xf0_e4_42;
pub const RED: u32 = 0xd5_5e_00;
pub const PURPLE: u32 = 0xcc_79_a7;

pub fn dot(at: DVec2) -> Drawing {
    shape(DrawingShape::Dot, [at])
}

/// Through two or more points.
pub fn line(points: impl IntoIterator<Item = DVec2>) -> Drawing {
    shape(DrawingShape::Line, points)
}

/// A long text is cut to [`Drawing::MAX_TEXT_BYTES`].
pub fn note(at: DVec2, text: impl Into<String>) -> Drawing {
    let mut text = text.into();
    text.truncate(text.floor_char_boundary(Drawing::MAX_TEXT_BYTES));
    Drawing { text, ..shape(DrawingShape::Note, [at]) }
}

fn shape(shape: DrawingShape, points: impl IntoIterator<Item = DVec2>) -> Drawing {
    let points = points.into_iter().flat_map(|point| point.as_vec2().to_array()).collect();
    Drawing { shape: shape.into(), points, ..Drawing::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_note_is_cut_between_letters() {
        assert_eq!(note(DVec2::ZERO, "火".repeat(100)).text, "火".repeat(66));
    }
}
