//! The spots that bodies have taken, in a hash grid for each size of body.

use crate::build::Build;
use glam::{DVec3, IVec2, IVec3, Vec2, Vec3};

/// More than any two bodies keep apart.
pub(crate) const LEVEL_GAP_M: f32 = 100.0;
const CURVE_SQUARE_M: f64 = 0.8;
const NONE: u32 = u32::MAX;

/// A spot's third coordinate is a swimmer's height, or else [`LEVEL_GAP_M`] for each level.
pub(crate) struct Spacing {
    grids: Vec<Grid>,
}

impl Spacing {
    /// With room for so many of each build.
    pub fn for_bodies(counts: impl Iterator<Item = (Build, usize)>) -> Self {
        let mut totals = Vec::<(Build, usize)>::new();
        for (build, count) in counts {
            match totals.iter_mut().find(|(other, _)| is_alike(other, &build)) {
                Some((_, total)) => *total += count,
                None => totals.push((build, count)),
            }
        }
        let grid = |(build, count): (Build, usize)| Grid {
            build,
            latest: vec![NONE; (2 * count).next_power_of_two()],
            spots: Vec::new(),
        };
        Self { grids: totals.into_iter().map(grid).collect() }
    }

    /// Whether it would overlap nobody by more than `slack_m`.
    pub fn is_free(&self, spot: Vec3, build: &Build, slack_m: f64) -> bool {
        let mut grids = self.grids.iter().filter(|grid| grid.build.swims() == build.swims());
        grids.all(|grid| grid.is_free(spot, grid.build.radius_m + build.radius_m - slack_m))
    }

    pub fn of(&mut self, build: &Build) -> &mut Grid {
        let grid = self.grids.iter_mut().find(|grid| is_alike(&grid.build, build));
        grid.expect("every build has been counted")
    }
}

fn is_alike(one: &Build, other: &Build) -> bool {
    one.radius_m == other.radius_m && one.swims() == other.swims()
}

pub(crate) struct Grid {
    build: Build,
    /// For each bucket, the index of its latest spot.
    latest: Vec<u32>,
    /// Each with the index of the one before it in its bucket.
    spots: Vec<(Vec3, u32)>,
}

impl Grid {
    pub fn len(&self) -> usize {
        self.spots.len()
    }

    pub fn take(&mut self, spot: Vec3) {
        let bucket = self.bucket(self.cube(spot.as_dvec3()));
        let before = std::mem::replace(&mut self.latest[bucket], self.spots.len() as u32);
        self.spots.push((spot, before));
    }

    /// Frees all but the first `count` spots.
    pub fn truncate(&mut self, count: usize) {
        for (spot, before) in self.spots.split_off(count).into_iter().rev() {
            let bucket = self.bucket(self.cube(spot.as_dvec3()));
            self.latest[bucket] = before;
        }
    }

    fn is_free(&self, spot: Vec3, gap_m: f64) -> bool {
        let point = spot.as_dvec3();
        let reach = DVec3::new(gap_m, gap_m, if self.build.swims() { gap_m } else { 0.0 });
        let (first, last) = (self.cube(point - reach), self.cube(point + reach));
        let is_free = |cube: IVec3| {
            let mut index = self.latest[self.bucket(cube)];
            while let Some(&(other, before)) = self.spots.get(index as usize) {
                if other.as_dvec3().distance_squared(point) < gap_m * gap_m {
                    return false;
                }
                index = before;
            }
            true
        };
        let row = |y, z| (first.x..last.x + 1).all(|x| is_free(IVec3::new(x, y, z)));
        self.spots.is_empty()
            || (first.z..last.z + 1).all(|z| (first.y..last.y + 1).all(|y| row(y, z)))
    }

    /// One of its own build that is too near is in one of the two nearest along each axis.
    fn cube(&self, point: DVec3) -> IVec3 {
        (point / (4.0 * self.build.radius_m)).floor().as_ivec3()
    }

    /// Cubes in a row get buckets in a row, which saves trips to memory.
    fn bucket(&self, cube: IVec3) -> usize {
        let row = (cube.y as u64).wrapping_add((cube.z as u64).wrapping_mul(1_000_003));
        let row_start = row.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        row_start.wrapping_add(cube.x as u64) as usize & (self.latest.len() - 1)
    }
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
    let IVec2 { x, y } = (spot.as_dvec2() / CURVE_SQUARE_M).floor().as_ivec2();
    spread(x) | spread(y) << 1
}
