//! Strategies One and Two: the smallest escape angle past what is about to hit. The constants are
//! our own guesses.

use crate::events::Drop;
use crate::gait::RELAXATION_S;
use crate::ground::Ground;
use crate::walker::{Helm, Walker};
use glam::{DVec2, dvec2};
use rescuesim_sim_sdk::geometry::Bounds;
use rescuesim_sim_sdk::settings::Dodge;

/// How long people take to see that something has come loose.
pub const REACTION_S: f64 = 0.2;
/// They dodge what would come nearer than the first gap, and aim to leave the second.
const ALARMING_GAP_M: f64 = 0.1;
const SAFE_GAP_M: f64 = 0.35;
/// They run at up to this many times their walking speed.
const HURRY: f64 = 2.2;
/// They stay aside for this long after the hit.
const AFTERMATH_S: f64 = 0.5;
/// Things that hit within this time of the first are incoming with it.
const TOGETHER_S: f64 = 1.5;
/// Nobody further from a threat can walk into it in time.
pub const CONCERNED_M: f64 = 5.0;

/// The rectangle on a floor that something is about to hit.
#[derive(Clone, Copy, Debug)]
pub struct Threat {
    pub middle: DVec2,
    /// A unit vector, and half of its size along and across that.
    pub axis: DVec2,
    pub half: DVec2,
    pub z_m: f32,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, Debug)]
pub enum Arrival {
    /// From above, at this time.
    Falls(f64),
    /// Along the axis from its rear end, at this speed.
    Rolls(f64),
}

impl Threat {
    pub fn of(drop: &Drop) -> Self {
        let (middle, half) = (drop.fall.position, drop.fall.size / 2.0);
        Self {
            middle,
            axis: DVec2::X,
            half,
            z_m: drop.floor_z_m,
            arrival: Arrival::Falls(drop.hits_s),
        }
    }

    pub fn corners(&self) -> [DVec2; 4] {
        let signs = [dvec2(1.0, 1.0), dvec2(1.0, -1.0), dvec2(-1.0, -1.0), dvec2(-1.0, 1.0)];
        signs.map(|signs| self.to_map(self.half * signs))
    }

    fn to_map(self, local: DVec2) -> DVec2 {
        self.middle + self.axis.rotate(local)
    }

    fn to_local(self, point: DVec2) -> DVec2 {
        dvec2(self.axis.x, -self.axis.y).rotate(point - self.middle)
    }

    /// How long until it gets to the walker, if it ever does.
    fn time_left_s(&self, walker: &Walker, time_s: f64) -> Option<f64> {
        let left_s = match self.arrival {
            Arrival::Falls(hits_s) => hits_s - time_s,
            Arrival::Rolls(speed) => {
                let closing = speed - course(walker).dot(self.axis);
                (self.to_local(walker.position).x + self.half.x) / closing.max(speed / 2.0)
            }
        };
        (left_s > 0.0).then_some(left_s)
    }
}

fn course(walker: &Walker) -> DVec2 {
    (walker.heading * walker.pace).as_dvec2()
}

/// Where its present velocity carries it in a time, and for how long of that a new one acts.
fn coast(walker: &Walker, time_s: f64) -> (DVec2, f64) {
    let lag_s = f64::from(RELAXATION_S) * (1.0 - libm::exp(-time_s / f64::from(RELAXATION_S)));
    (walker.position + walker.velocity.as_dvec2() * lag_s, (time_s - lag_s).max(1e-3))
}

/// Steers the walker aside if its course leads into any of the threats.
pub fn dodge(walker: &mut Walker, how: Dodge, threats: &[Threat], ground: &Ground, time_s: f64) {
    let radius_m = f64::from(walker.build.radius_m);
    let incoming =
        Vec::from_iter(threats.iter().filter_map(|t| Some((t.time_left_s(walker, time_s)?, t))));
    let hits = |(left_s, threat): &&(f64, &Threat)| {
        let (coasted, acting_s) = coast(walker, *left_s);
        let then = threat.to_local(coasted + course(walker) * acting_s);
        then.abs().cmplt(threat.half + radius_m + ALARMING_GAP_M).all()
    };
    let Some(&(left_s, first)) = incoming.iter().filter(hits).min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return;
    };
    let with_first =
        incoming.iter().filter(|other| how == Dodge::Many && other.0 < left_s + TOGETHER_S);
    let outline = enclose(first, with_first.map(|other| other.1), radius_m + SAFE_GAP_M);

    // The angle from the line of the approach grows with the distance from where it would be hit.
    let (coasted, acting_s) = coast(walker, left_s);
    let hit = first.to_local(coasted + course(walker) * acting_s);
    let top_speed = HURRY * f64::from(walker.speed);
    let escape = |local: DVec2| {
        let point = first.to_map(local);
        let velocity = (point - coasted) / acting_s;
        let is_free = ground.mesh.walk(walker.cell, walker.position, point).wall.is_none();
        let rank = ((velocity.length() - top_speed).max(0.0), local.distance(hit));
        is_free.then_some((rank, velocity.clamp_length_max(top_speed)))
    };
    let escapes = boundary_points(outline, hit, first.arrival).filter_map(escape);
    if let Some((_, velocity)) = escapes.min_by(|a, b| a.0.partial_cmp(&b.0).expect("it is finite"))
    {
        walker.steer(
            Helm::Dodge((time_s + left_s + AFTERMATH_S) as f32),
            velocity.as_vec2().extend(0.0),
        );
    }
}

/// In the first one's frame: the box round it and all that leave no room to stand beside it.
fn enclose<'a>(first: &Threat, others: impl Iterator<Item = &'a Threat>, margin_m: f64) -> Bounds {
    let local =
        |threat: &Threat| Bounds::around(threat.corners().map(|corner| first.to_local(corner)));
    let mut apart = Vec::from_iter(others.map(|other| local(other).grown(margin_m)));
    let mut outline = local(first).grown(margin_m);
    while let Some(index) = apart.iter().position(|other| other.meets(&outline)) {
        let other = apart.swap_remove(index);
        outline = Bounds::around([outline.min, outline.max, other.min, other.max]);
    }
    outline
}

/// The eight directions: the corners, and the point of each side that is nearest to `hit`. What
/// rolls can only be passed at its sides.
fn boundary_points(
    Bounds { min, max }: Bounds,
    hit: DVec2,
    arrival: Arrival,
) -> impl Iterator<Item = DVec2> {
    let level_with = [hit.x, min.x, max.x].into_iter();
    let xs = level_with.take(if matches!(arrival, Arrival::Falls(_)) { 3 } else { 1 });
    let grid = xs.flat_map(move |x| [hit.y, min.y, max.y].map(|y| dvec2(x, y)));
    grid.skip(1)
}
