//! The crowd paper's spatial extrusion: a front squeezes the crowd ahead of it. The constants are
//! our own guesses.

use crate::events::cover;
use crate::flight::Alarm;
use crate::ground::Ground;
use crate::walker::{Helm, Task, Walker};
use glam::{DVec2, Vec3};
use rescuesim_sim_sdk::settings::Moves;
use rescuesim_sim_sdk::world::standard::Front;

/// People this near to a front wait no longer, and feel its push grow to the second value, m/s2.
const FELT_M: f64 = 2.0;
const PUSH: f64 = 3.0;
/// One that it touches gets clear in this time, if nothing is in the way.
const CLEARING_S: f64 = 0.3;
/// A crowd of this density, 1/m2, gives way no more.
const PACKED_DENSITY: f32 = 9.0;
/// One that is this far behind it is lost.
const OVERTAKEN_M: f64 = 0.3;

/// Places that cover what it can reach in a round.
pub fn stirred(front: &Front, end_s: f64, spacing_m: f64) -> impl Iterator<Item = DVec2> {
    let band = -front.speed - spacing_m..FELT_M + spacing_m;
    let spots = cover(front.space.bounds(), spacing_m).take_while(move |_| front.from_s <= end_s);
    spots.filter(move |&spot| band.contains(&front.lead(spot, end_s).0))
}

/// Over one sub-step.
pub fn squeeze(walker: &mut Walker, front: &Front, ground: &Ground, time_s: f64, step_s: f64) {
    let (lead_m, way) = front.lead(walker.position, time_s);
    if lead_m > FELT_M
        || walker.build.moves == Moves::Drives
        || ground.mesh.level_of(walker.cell) != front.level
        || !front.space.contains(walker.position)
    {
        return;
    }
    if lead_m < -OVERTAKEN_M {
        return walker.steer(Helm::Dodge(front.until_s as f32), Vec3::ZERO);
    }
    walker.sets_off_s = walker.sets_off_s.min(time_s as f32);
    if matches!(walker.task, Task::Trapped(_)) || walker.alarm == Alarm::Waiting {
        walker
            .steer(Helm::Dodge((time_s + 1.0) as f32), (way.as_vec2() * walker.speed).extend(0.0));
    }
    let overlap_m = f64::from(walker.build.radius_m) - lead_m;
    let lacking = front.speed + overlap_m / CLEARING_S - walker.velocity.as_dvec2().dot(way);
    let pushed = PUSH * (1.0 - lead_m / FELT_M) * step_s;
    let gain = if walker.density < PACKED_DENSITY { pushed.max(lacking) } else { pushed };
    walker.velocity += (way * gain).as_vec2();
}
