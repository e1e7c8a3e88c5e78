//! The room that a kind of body needs to start in.

use crate::realms::Medium;
use glam::DVec2;
use rescuesim_geometry::Area;
use rescuesim_settings::{Group, Kind};
use std::ops::RangeInclusive;

/// Smaller bodies start as if they were this large, which bounds the work of packing them.
const LEAST_RADIUS_M: f64 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Build {
    pub medium: Medium,
    /// Two bodies start the sum of theirs apart.
    pub radius_m: f64,
    pub wall_gap_m: f64,
    /// Of a swimmer: its own, and between which depths its middle is wanted.
    pub height_m: f64,
    depths_m: [f64; 2],
}

impl Build {
    /// Of agents and of a league map's civilians.
    pub const ADULT: Self = Self {
        medium: Medium::Ground,
        radius_m: 0.2,
        wall_gap_m: 0.2,
        height_m: 0.0,
        depths_m: [0.0; 2],
    };

    pub fn of(group: &Group, kind: &Kind) -> Self {
        let (medium, [width_m, length_m, height_m]) = (Medium::of(kind.moves), kind.size);
        // A vehicle may turn out to point any way, but does so along its road.
        let (radius_m, wall_gap_m) = match medium {
            Medium::Road => (DVec2::new(width_m, length_m).length() / 2.0, width_m / 2.0),
            _ => (kind.radius_m(), kind.radius_m()),
        };
        let depths_m = group.depth.as_ref().map_or([0.0, f64::INFINITY], |all| [all[0], all[1]]);
        Self { medium, radius_m: radius_m.max(LEAST_RADIUS_M), wall_gap_m, height_m, depths_m }
    }

    pub fn swims(&self) -> bool {
        self.medium == Medium::Water
    }

    /// Where a swimmer's middle may start. Empty if the water is too shallow.
    pub fn depths_in(&self, water: &Area) -> RangeInclusive<f64> {
        let (half_m, [least_m, most_m]) = (self.height_m / 2.0, self.depths_m);
        least_m.max(half_m)..=most_m.min(water.height - half_m)
    }

    pub fn fits(&self, area: &Area) -> bool {
        !self.swims() || !self.depths_in(area).is_empty()
    }
}
