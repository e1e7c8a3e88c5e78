//! The spots that bodies have taken, in a hash grid whose size follows their number.

use glam::{DVec2, IVec2, Vec2};

/// Between the centres of any two bodies.
pub(crate) const SPACING_M: f64 = 0.4;
/// Whoever is too near a point is then in one of the four squares around it.
const SQUARE_M: f64 = 2.0 * SPACING_M;
const NONE: u32 = u32::MAX;

pub(crate) struct Spacing {
    /// For each bucket, the index of its latest spot.
    latest: Vec<u32>,
    /// Each with the index of the one before it in its bucket.
    spots: Vec<(Vec2, u32)>,
}

impl Spacing {
    pub fn for_bodies(count: usize) -> Self {
        Self { latest: vec![NONE; (2 * count).next_power_of_two()], spots: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.spots.len()
    }

    /// Whether nobody is within `gap_m`, which is at most [`SPACING_M`].
    pub fn is_free(&self, spot: Vec2, gap_m: f64) -> bool {
        let point = spot.as_dvec2();
        let first = square(point - SPACING_M);
        let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        around.map(|step| self.latest[self.bucket(first + step)]).into_iter().all(|mut index| {
            while let Some(&(other, before)) = self.spots.get(index as usize) {
                if other.as_dvec2().distance_squared(point) < gap_m * gap_m {
                    return false;
                }
                index = before;
            }
            true
        })
    }

    pub fn take(&mut self, spot: Vec2) {
        let bucket = self.bucket(square(spot.as_dvec2()));
        let before = std::mem::replace(&mut self.latest[bucket], self.spots.len() as u32);
        self.spots.push((spot, before));
    }

    /// Frees all but the first `count` spots.
    pub fn truncate(&mut self, count: usize) {
        for (spot, before) in self.spots.split_off(count).into_iter().rev() {
            let bucket = self.bucket(square(spot.as_dvec2()));
            self.latest[bucket] = before;
        }
    }

    /// Squares in a row get buckets in a row, which saves trips to memory.
    fn bucket(&self, square: IVec2) -> usize {
        let row_start = (square.y as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        row_start.wrapping_add(square.x as u64) as usize & (self.latest.len() - 1)
    }
}

fn square(point: DVec2) -> IVec2 {
    (point / SQUARE_M).floor().as_ivec2()
}

/// The place along a Z-shaped curve through the squares, which keeps most neighbours together.
pub(crate) fn curve_index(spot: Vec2) -> u64 {
    let spread = |coordinate: i32| {
        let steps = [
            (16, 0x0000_FFFF_0000_FFFF),
            (8, 0x00FF_00FF_00FF_00FF),
            (4, 0x0F0F_0F0F_0F0F_0F0F),
            (2, 0x3333_3333_3333_3333),
            (1, 0x5555_5555_5555_5555),
        ];
        let bits = u64::from(coordinate.abs_diff(i32::MIN));
        steps.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let IVec2 { x, y } = square(spot.as_dvec2());
    spread(x) | spread(y) << 1
}
