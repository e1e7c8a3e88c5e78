//! The velocities of bodies that do not walk: swimmers, and things that lie on the floor.

use crate::forces::Felt;
use crate::gait::SHOVED_SPEED;
use crate::stride::Strider;
use crate::walker::Walker;
use glam::{Vec2, vec2};
use std::f64::consts::TAU;

/// How long a swimmer takes to reach the velocity that it wants. The constants are our own guesses.
const SWIMMING_S: f32 = 0.4;
/// It closes the gap to the bed or the surface no faster than in this time.
const APPROACH_S: f32 = 0.3;
/// How long something that has no grip takes to come to rest.
const COASTING_S: f32 = 1.0;
/// The ground's cycles a second along x and along y. Each thing rocks up to this share faster.
const SHAKING_HZ: [f64; 2] = [0.7, 0.9];
const ROCKING_SHARE: f64 = 0.3;

impl Strider<'_> {
    /// Moves it up or down, and returns the rest of its velocity.
    pub fn swim(&self, walker: &mut Walker, felt: &Felt, time_s: f64) -> Vec2 {
        self.keep_heading(walker, time_s, false);
        let (step_s, before) = (self.model.substep_s, walker.velocity.extend(walker.rise));
        let wish = (walker.heading * walker.pace).extend(walker.wished_rise);
        let change = (wish - before) * (step_s / SWIMMING_S).min(1.0) + felt.acceleration * step_s;
        let velocity = (before + change).clamp_length_max(wish.length().max(walker.speed));

        let floor = self.navigator.ground.floor(walker.cell);
        let (bed_m, depth_m) = (floor.z_at(walker.position), floor.height_m);
        let margin_m = (self.model.breed(walker).kind.size[2] as f32).min(depth_m) / 2.0;
        let [down, up] = [bed_m + margin_m, bed_m + depth_m - margin_m]
            .map(|limit_m| (limit_m - walker.z_m) / APPROACH_S.max(step_s));
        walker.rise = velocity.z.max(down).min(up);
        walker.z_m += walker.rise * step_s;
        walker.facing = velocity.truncate().normalize_or_zero();
        velocity.truncate()
    }

    /// Coulomb's friction holds it against pushes and against the shaking of the ground.
    pub fn slide(&self, walker: &Walker, felt: &Felt, time_s: f64) -> Vec2 {
        let (step_s, grip) = (self.model.substep_s, self.model.breed(walker).grip);
        let mut pushes = felt.acceleration.truncate();
        if self.shaking > 0.0 {
            let own_s = time_s * (1.0 + ROCKING_SHARE * f64::from(walker.quirk()));
            let [x, y] = SHAKING_HZ.map(|hertz| libm::sin(TAU * hertz * own_s) as f32);
            pushes += vec2(x, y) * self.shaking;
        }
        let free = walker.velocity * (1.0 - (step_s / COASTING_S).min(1.0)) + pushes * step_s;
        free.move_towards(Vec2::ZERO, grip * step_s).clamp_length_max(SHOVED_SPEED)
    }
}
