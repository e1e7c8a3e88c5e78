//! One column of earth: how it gains speed, and how it follows the ground.

use crate::bed::Bed;
use glam::{DVec2, Vec2, Vec3};
use rescuesim_sim_sdk::geometry::Segment;
use rescuesim_sim_sdk::settings::Landslide;
use rescuesim_sim_sdk::world::standard;
use serde::{Deserialize, Serialize};

pub const GRAVITY: f32 = standard::GRAVITY as f32;
/// Earth is loose once it has come this far. Our own guess.
const LOOSENING_M: f32 = 1.0;

/// Voellmy's law: the bed resists by mu times the weight on it, plus g u2 / (xi h).
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Friction {
    mu: f32,
    /// g / xi, which is 0 for Coulomb's law.
    drag: f32,
    feels_curvature: bool,
}

impl Friction {
    pub fn of(slide: &Landslide) -> Self {
        let drag = slide.turbulence.map_or(0.0, |xi| GRAVITY / xi as f32);
        Self { mu: slide.friction as f32, drag, feels_curvature: slide.feels_curvature() }
    }

    /// The friction velocity of the turbulent term, at a speed of the flow.
    pub fn velocity(&self, speed: f32) -> f32 {
        self.drag.sqrt() * speed
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Particle {
    pub position: DVec2,
    /// Along the ground.
    pub velocity: Vec3,
    /// Of the ground.
    pub normal: Vec3,
    pub volume_m3: f32,
    /// Of the earth here, along the normal.
    pub thickness_m: f32,
    /// What the ground's bend adds to the weight on it, m/s2.
    pub bending: f32,
    /// No wall is nearer than this.
    pub clearance_m: f32,
    pub travelled_m: f32,
}

impl Particle {
    /// Earth that lies where it always did is ground like any other.
    pub fn is_loose(&self) -> bool {
        self.travelled_m >= LOOSENING_M
    }

    /// What it adds to the thickness, summed over the map's plane, m3.
    pub fn mass(&self) -> f32 {
        self.volume_m3 * self.normal.z
    }

    /// `thinning` is the fall of the thickness for each metre, and `nudge` what viscosity changes.
    #[inline]
    pub fn accelerate(&mut self, thinning: Vec2, nudge: Vec3, friction: Friction, time_s: f32) {
        let weight = GRAVITY * self.normal.z;
        let gain = (thinning * (weight * time_s)).extend(-GRAVITY * time_s) + nudge;
        let free = self.velocity + gain.reject_from_normalized(self.normal);
        let load = if friction.feels_curvature { (weight + self.bending).max(0.0) } else { weight };
        let (way, free_speed) = free.normalize_and_length();
        // Friction can stop it, but never turns it round. The drag is that of the new speed.
        let left = (free_speed - friction.mu * load * time_s).max(0.0);
        let drag = friction.drag * time_s / self.thickness_m;
        self.velocity = way * (2.0 * left / (1.0 + (1.0 + 4.0 * drag * left).sqrt()));
    }

    /// Walls count as near within `margin_m` of where it gets to.
    #[inline]
    pub fn travel(&mut self, bed: &Bed, margin_m: f32, time_s: f32) {
        if self.velocity == Vec3::ZERO {
            self.bending = 0.0;
            return;
        }
        let shift = self.velocity.truncate() * time_s;
        let (from, length_m) = (self.position, shift.length());
        self.position += shift.as_dvec2();
        self.travelled_m += length_m;
        if self.clearance_m < length_m + margin_m {
            self.clearance_m = bed.clearance_m(from);
        }
        self.clearance_m -= length_m;
        if self.clearance_m <= 0.0 {
            self.meet_walls(bed, Segment { from, to: self.position });
        }
        self.normal = bed.normal(self.position);
        // The ground turns it, and does no work.
        let rise = self.velocity.dot(self.normal);
        let way = (self.velocity - rise * self.normal).normalize_or_zero();
        (self.velocity, self.bending) = (way * self.velocity.length(), -rise / time_s);
    }

    /// It loses the speed that it has into the wall.
    fn meet_walls(&mut self, bed: &Bed, step: Segment) {
        let outwards;
        (self.position, outwards) =
            bed.walls(step.from, step.length() + 0.1, self.thickness_m).deflect(step);
        if let Some(outwards) = outwards {
            let along = outwards.as_vec2().extend(0.0).cross(self.normal);
            self.velocity = self.velocity.project_onto(along);
        }
    }
}
