//! Strategies Three to Six, as the velocity that each member of a group wants. The constants are our
//! own guesses, but for the roaming law.

use crate::balls::{Ball, Balls};
use crate::walker::Walker;
use glam::{DVec3, Vec3};
use rand::RngExt;
use rescuesim_sim_sdk::settings::{Moves, Strategy};
use rescuesim_sim_sdk::world::random::Stream;
use rescuesim_sph::{Grid, Index};
use std::f32::consts::PI;

/// The crowd paper's speed of those who roam: V = 1.26 - 0.28 rho, but never quite a stand.
const ROAMING_SPEED: f32 = 1.26;
const ROAMING_LOSS: f32 = 0.28;
const SLOWEST_ROAMING: f32 = 0.05;
/// Beside its own course, a roamer follows the group's and chance by these shares, and the centre
/// by up to the third.
const ALIGNMENT: f32 = 0.3;
const WANDER: f32 = 0.3;
const COHESION: f32 = 0.8;
/// Those who flee are drawn to safety by this share of what drives them off. The paper has them
/// equal, which cancels for all on the far side of their group.
const HUDDLING: f32 = 0.6;
/// Strategy Five's share of chance.
const SCATTER: f32 = 0.4;
/// Foragers and hunters slow down as if to stop in this time.
const ARRIVING_S: f32 = 0.5;
/// A shoal feeds within this share of the radius that it takes up at ease.
const FEEDING_SHARE: f32 = 0.4;

/// The members of one group.
pub struct Herd<'a> {
    members: &'a [Walker],
    centre: DVec3,
    course: Vec3,
    /// The radius that it takes up when at ease.
    spread_m: f32,
    chance: Stream,
}

/// The unit vector from a body to a point, on the level unless it swims.
pub fn towards(walker: &Walker, point: DVec3) -> Vec3 {
    flatten(walker, (point - walker.point()).as_vec3()).normalize_or_zero()
}

fn flatten(walker: &Walker, vector: Vec3) -> Vec3 {
    if walker.build.moves == Moves::Swims { vector } else { vector.with_z(0.0) }
}

/// Strategy Four.
pub fn pursue(walker: &Walker, target: DVec3) -> Vec3 {
    let away_m = flatten(walker, (target - walker.point()).as_vec3()).length();
    towards(walker, target) * walker.speed.min(away_m / ARRIVING_S)
}

/// For somebody of average speed among so many people to the m2.
pub fn roaming_speed(density: f32) -> f32 {
    (ROAMING_SPEED - ROAMING_LOSS * density).max(SLOWEST_ROAMING)
}

impl<'a> Herd<'a> {
    /// It has at least one member.
    pub fn new(members: &'a [Walker], chance: Stream) -> Self {
        let (count, size_m) = (members.len() as f32, 5.0 * members[0].build.radius_m);
        let spread_m = match members[0].build.moves {
            Moves::Swims => size_m * (1.0 + libm::cbrtf(count * 0.75 / PI)),
            _ => size_m * (1.0 + (count / PI).sqrt()),
        };
        let course = members.iter().map(|member| member.velocity.extend(member.rise)).sum::<Vec3>();
        let centre = members.iter().map(Walker::point).sum::<DVec3>() / f64::from(count);
        Self { members, centre, course: course.normalize_or_zero(), spread_m, chance }
    }

    fn whim(&mut self, walker: &Walker) -> Vec3 {
        let [x, y, z] = self.chance.random::<[f32; 3]>().map(|share| 2.0 * share - 1.0);
        flatten(walker, Vec3::new(x, y, z / 2.0))
    }

    /// Draws those at the rim, and beyond, to the centre.
    fn cohesion(&self, walker: &Walker) -> Vec3 {
        let out = self.centre.distance(walker.point()) as f32 / self.spread_m;
        towards(walker, self.centre) * COHESION * (out - 0.5).clamp(0.0, 1.0)
    }

    /// Strategy Four. Swimmers would all press into one point, so food is a ball to them.
    pub fn feed(&self, walker: &Walker, food: DVec3) -> Vec3 {
        let swims = walker.build.moves == Moves::Swims;
        let radius_m = if swims { FEEDING_SHARE * self.spread_m } else { 0.0 };
        pursue(walker, food.move_towards(walker.point(), radius_m.into()))
    }

    /// Strategy Three without a path: a direction.
    pub fn roam(&mut self, walker: &Walker) -> Vec3 {
        let own = walker.velocity.extend(walker.rise / 2.0).normalize_or_zero();
        let whim = self.whim(walker) * WANDER;
        (own + self.course * ALIGNMENT + whim + self.cohesion(walker)).normalize_or_zero()
    }

    /// Strategy Three with a path, which gives the walker's heading: a share of the roaming speed.
    /// Those in front wait for the rest.
    pub fn migrate(&self, walker: &Walker) -> Vec3 {
        (walker.heading.extend(0.0) + self.cohesion(walker) / 2.0).clamp_length_max(1.0)
    }

    /// Strategy Five: once an opponent is near any member, all of them flee. Gives each one's velocity.
    pub fn defend(&mut self, opponents: &Balls, alarm_m: f64) -> Vec<Option<Vec3>> {
        let members = self.members;
        let nearest =
            Vec::from_iter(members.iter().filter_map(|m| Some((m, opponents.nearest(m.point())?))));
        if nearest.iter().all(|(member, opponent)| opponent.distance_m(member.point()) > alarm_m) {
            return vec![None; members.len()];
        }
        let flee = |(member, opponent): (&Walker, &Ball)| {
            let way = towards(member, self.centre) * HUDDLING - towards(member, opponent.middle);
            Some((way + self.whim(member) * SCATTER).normalize_or_zero() * member.speed)
        };
        nearest.into_iter().map(flee).collect()
    }

    /// Strategy Six: only those near an opponent flee, by a point of their own neighbourhood.
    pub fn flee_locally(
        &self,
        form: Strategy,
        opponents: &Balls,
        alarm_m: f64,
        radius_m: f64,
    ) -> Vec<Option<Vec3>> {
        let (grid, mut index) = (Grid::new(radius_m), Index::default());
        let key = |point: DVec3| grid.key(point.truncate(), point.z as f32);
        let points = Vec::from_iter(self.members.iter().map(Walker::point));
        index.sort(&Vec::from_iter(points.iter().copied().map(key)));
        let around = |middle: DVec3, reach_m: f64| {
            let boxed = index.within(key(middle - reach_m), key(middle + reach_m));
            let (members, points) = (boxed.map(|slot| index.order()[slot] as usize), &points);
            members
                .filter(move |&member| points[member].distance_squared(middle) <= reach_m * reach_m)
        };
        let mut nearest: Vec<Option<&Ball>> = vec![None; points.len()];
        for opponent in opponents.iter() {
            for member in around(opponent.middle, opponent.radius_m + alarm_m) {
                let away_m = |ball: &Ball| ball.distance_m(points[member]);
                nearest[member] = nearest[member]
                    .filter(|&known| away_m(known) <= away_m(opponent))
                    .or(Some(opponent));
            }
        }
        let flee = |(member, opponent): (&Walker, Option<&Ball>)| {
            let (opponent, here) = (opponent?.middle, member.point());
            let neighbours =
                around(here, radius_m).map(|other| points[other]).filter(|&point| point != here);
            let point = extremum(form, neighbours, here, opponent).unwrap_or(here);
            let way = towards(member, point) * HUDDLING - towards(member, opponent);
            Some(way.normalize_or_zero() * member.speed)
        };
        self.members.iter().zip(nearest).map(flee).collect()
    }
}

/// The point nearest to `here`, the one farthest from the opponent, or their centre.
pub fn extremum(
    form: Strategy,
    points: impl Iterator<Item = DVec3>,
    here: DVec3,
    opponent: DVec3,
) -> Option<DVec3> {
    // The bits of a distance sort as it does.
    match form {
        Strategy::Nearest => points.min_by_key(|point| point.distance_squared(here).to_bits()),
        Strategy::Farthest => points.max_by_key(|point| point.distance_squared(opponent).to_bits()),
        _ => {
            let (sum, count) =
                points.fold((DVec3::ZERO, 0.0), |(sum, count), p| (sum + p, count + 1.0));
            (count > 0.0).then(|| sum / count)
        }
    }
}
