//! Colours. The signal colours are Okabe and Ito's, which colour-blind people tell apart.

use tiny_skia::{Color, ColorU8, Paint, PremultipliedColorU8};

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const INK: Self = Self::hex(0x22252a);
    pub const GREY: Self = Self::hex(0x6d7178);
    pub const BLUE: Self = Self::hex(0x0072b2);
    pub const GREEN: Self = Self::hex(0x009e73);
    pub const ORANGE: Self = Self::hex(0xe69f00);
    pub const VERMILION: Self = Self::hex(0xd55e00);
    pub const YELLOW: Self = Self::hex(0xf0e442);
    pub const PINK: Self = Self::hex(0xcc79a7);
    pub const SKY: Self = Self::hex(0x56b4e9);

    /// Viridis, from light at 0 to dark at 1, so that it also reads in grey.
    pub fn ramp(share: f32) -> Self {
        const STOPS: [u32; 5] = [0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154];
        let place = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
        let below = (place as usize).min(STOPS.len() - 2);
        Self::hex(STOPS[below]).towards(Self::hex(STOPS[below + 1]), place - below as f32)
    }

    /// As in `0xrrggbb`.
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    pub const fn with_opacity(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }

    /// This share of the way to another.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| f32::from(from) + (f32::from(to) - f32::from(from)) * share;
        Self(std::array::from_fn(|part| (mix(self.0[part], other.0[part]) + 0.5) as u8))
    }

    /// Moves an opaque pixel this share of the way to itself.
    pub(crate) fn tint(self, pixel: &mut PremultipliedColorU8, share: f32) {
        let own = Self([pixel.red(), pixel.green(), pixel.blue(), u8::MAX]);
        let [red, green, blue, _] = own.towards(self, share).0;
        *pixel = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
    }

    /// Lays itself over an opaque pixel.
    pub(crate) fn cover(self, pixel: &mut PremultipliedColorU8) {
        self.tint(pixel, f32::from(self.0[3]) / 255.0);
    }

    pub(crate) fn skia(self) -> Color {
        let [red, green, blue, opacity] = self.0;
        Color::from_rgba8(red, green, blue, opacity)
    }

    pub(crate) fn paint(self) -> Paint<'static> {
        let mut paint = Paint::default();
        paint.set_color(self.skia());
        paint
    }
}
