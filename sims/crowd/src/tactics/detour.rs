//! Gets a walker round solids that it cannot push aside, which the mesh knows nothing of. It tries
//! each hand in turn, and further each time. The constants are our own guesses.

use crate::forces::Felt;
use crate::gait::RELAXATION_S;
use crate::walker::{Helm, Walker};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Below this share of its pace it is not getting on.
const STALLED_SHARE: f32 = 0.08;
/// It pushes for the first time before each try, and forgets its tries after getting on for the second.
const PUSHING_S: f32 = 1.5;
const FORGETTING_S: f32 = 6.0;
/// How far each try leads, m. After the last it starts again.
const TRIES_M: [f32; 8] = [1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 1.5, 0.7];
/// The tangent of the angle by which it backs off, by turns.
const BACKING_OFF: [f32; 3] = [0.3, 0.6, 1.5];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Detours {
    /// How long it has stalled, or if negative, how long it has got on since the last try.
    stalled_s: f32,
    tries: u8,
}

impl Detours {
    /// Whether it stands at a place that it has tried to get round twice on each hand.
    pub fn is_baffled(&self) -> bool {
        self.tries >= 4 && self.stalled_s > 0.0
    }
}

#[inline]
pub fn consider(walker: &mut Walker, felt: &Felt, time_s: f64, step_s: f32) {
    let is_dodging = matches!(walker.helm, Helm::Dodge(_));
    if (!felt.is_at_solid && walker.detours.tries == 0)
        || is_dodging
        || walker.heading == Vec2::ZERO
    {
        return;
    }
    let is_stalled =
        felt.is_at_solid && walker.velocity.dot(walker.heading) < STALLED_SHARE * walker.pace;
    let Detours { stalled_s, tries } = walker.detours;
    let stalled_s = if is_stalled { stalled_s.max(0.0) + step_s } else { stalled_s - step_s };
    walker.detours =
        Detours { stalled_s, tries: if stalled_s < -FORGETTING_S { 0 } else { tries } };
    if stalled_s > PUSHING_S {
        let hand = if (walker.quirk() < 0.5) == tries.is_multiple_of(2) { 1.0 } else { -1.0 };
        let way = (walker.heading.perp() * hand
            - walker.heading * BACKING_OFF[usize::from(tries) % BACKING_OFF.len()])
        .normalize();
        let until_s = time_s as f32
            + RELAXATION_S
            + TRIES_M[usize::from(tries) % TRIES_M.len()] / walker.speed;
        walker.steer(Helm::Dodge(until_s), (way * walker.speed).extend(0.0));
        walker.detours = Detours { stalled_s: 0.0, tries: tries.wrapping_add(1) };
    }
}
