use super::{outlook::*, pushes::*, *};
use crate::model::REACH_M;
use crate::throng::Throng;
use crate::walker::{ADULT_RADIUS_M, Build, THINNEST_M};
use glam::{DVec2, dvec2};
use rand::RngExt;
use rescuesim_sim_sdk::settings::{Group, Settings};
use rescuesim_sim_sdk::{geometry::CellId, world::random};
use rescuesim_sph::{SAME_FLOOR_M, SimdLevel};
use std::f32::consts::PI;

/// The model as `docs/crowd.md` gives it, one pair at a time, for kernels of 1 m.
struct AllPairs<'a> {
    model: &'a Model,
    all: &'a [Walker],
    is_in_space: bool,
}

fn course(walker: &Walker) -> Vec2 {
    walker.facing.lerp(walker.heading, INTENT_SHARE)
}

impl AllPairs<'_> {
    /// Each body within reach, and the vector from it.
    fn near(&self, own: &Walker) -> impl Iterator<Item = (&Walker, Vec3)> {
        let (here, z_m) = (own.felt_position(), own.z_m);
        self.all.iter().filter_map(move |other| {
            let (level, rise) = ((here - other.felt_position()).as_vec2(), z_m - other.z_m);
            let away = level.extend(if self.is_in_space { rise } else { 0.0 });
            (away.length() < REACH_M && rise.abs() < SAME_FLOOR_M).then_some((other, away))
        })
    }

    fn density(&self, own: &Walker) -> f32 {
        let scale = if self.is_in_space { 315.0 / (64.0 * PI) } else { 4.0 / PI };
        let weight = |away: Vec3| scale * libm::powf((1.0 - away.length_squared()).max(0.0), 3.0);
        self.near(own).map(|(other, away)| self.model.breed(other).mass * weight(away)).sum()
    }

    fn pressure(&self, own: &Walker) -> f32 {
        let breed = self.model.breed(own);
        breed.stiffness * (self.density(own) - breed.rest_density).max(0.0)
    }

    fn felt(&self, own: &Walker) -> Felt {
        let (mut felt, mut met, breed) = (Felt::NOBODY, 0.0, self.model.breed(own));
        felt.is_at_solid = own.build.is_solid;
        let [slope, laplacian] = if self.is_in_space { [45.0; 2] } else { [30.0, 360.0 / 29.0] };
        for (other, away) in self.near(own).filter(|(other, _)| other.row != own.row) {
            let (mass, within) = (self.model.breed(other).mass, (1.0 - away.length()).max(0.0));
            let opposition = 1.0 - course(own).dot(course(other));
            let mut overlap = own.build.radius_m + other.build.radius_m - away.length();
            if other.build.is_solid {
                felt.is_at_solid |= overlap > -ARMS_LENGTH_M;
                let give_m = SOLID_GIVE_M.min(own.build.radius_m - THINNEST_M)
                    - own.velocity.length() * self.model.substep_s / 2.0;
                felt.wedged += away.normalize().truncate() * (overlap - give_m).max(0.0);
            } else if !own.build.is_solid {
                overlap -= SHOULDER_TURN_M * opposition;
            }
            if within > 0.0 {
                let shared = mass / (own.density * other.density);
                let pressed =
                    shared * (own.pressure + other.pressure) / 2.0 * slope / PI * within * within;
                let hardness =
                    if own.build.is_solid || other.build.is_solid { HARDNESS } else { 1.0 };
                let spring =
                    hardness * self.model.contact_stiffness * 2.0 * mass / (mass + breed.mass);
                let push = away.normalize() * (pressed + spring * overlap.max(0.0));
                let faster = (other.velocity - own.velocity).extend(other.rise - own.rise);
                felt.acceleration +=
                    push + faster * shared * breed.viscosity * laplacian / PI * within;
                met += (opposition - 1.0).max(0.0) * push.truncate().dot(course(own));
            }
            if !self.is_in_space {
                look_at(own, (other, away.truncate(), opposition), &mut felt);
            }
        }
        felt.acceleration -= course(own).extend(0.0) * SLIP * f32::min(met, 0.0);
        felt
    }
}

fn look_at(own: &Walker, (other, away, opposition): (&Walker, Vec2, f32), felt: &mut Felt) {
    let (ahead, right) = (-own.facing.dot(away), own.facing.perp_dot(away));
    if ahead > 0.0 {
        let bulk_m = own.build.radius_m + other.build.radius_m - 2.0 * ADULT_RADIUS_M;
        let headway = ahead + libm::powf(right / LANE_M, 4.0) + PASSING_ROOM_M * opposition;
        felt.headway_m = felt.headway_m.min(headway - bulk_m);
        felt.density_ahead += (1.0 - away.length_squared() / (REACH_M * REACH_M)) / PI;
        let slower_by = (own.pace - other.velocity.dot(own.facing)).max(0.0);
        felt.swerve += (SWERVE_TO_PASS * opposition + eagerness(own) * slower_by)
            * (1.0 - right.abs() / SWERVE_LANE_M).max(0.0)
            * (1.0 - away.length_squared() / (REACH_M * REACH_M))
            * (right - KEEP_RIGHT_M * (opposition - 1.0).max(0.0)).signum();
    }
}

fn assert_equals_all_pairs<const D: usize>(model: &Model, unsorted: &[Walker]) {
    for level in SimdLevel::available().into_iter().chain([SimdLevel::SIXTEEN_LANES]) {
        let (mut throng, mut all) = (Throng::<D>::new(level), unsorted.to_vec());
        throng.sort(&mut all, model);
        throng.find_pressures(&mut all, model);
        let chunks = all.chunks(CHUNK).zip((0..).step_by(CHUNK));
        let felt = chunks.flat_map(|(chunk, first)| throng.feel(model, first, chunk));
        let pairs = AllPairs { model, all: &all, is_in_space: D == 3 };
        for (own, found) in all.iter().zip(felt) {
            let wanted = pairs.felt(own);
            let agrees = (own.density - pairs.density(own)).abs() < 1e-4
                && (own.pressure - pairs.pressure(own)).abs() < 1e-3
                && found.acceleration.distance(wanted.acceleration) < 5e-3
                && found.is_at_solid == wanted.is_at_solid
                && found.wedged.distance(wanted.wedged) < 1e-3
                && (found.headway_m.min(9.0) - wanted.headway_m.min(9.0)).abs() < 1e-3
                && (found.density_ahead - wanted.density_ahead).abs() < 1e-3
                && (found.swerve - wanted.swerve).abs() < 1e-3;
            assert!(agrees, "{level} in {D} dimensions: {found:?} is not {wanted:?}");
        }
    }
}

#[test]
fn the_vector_path_equals_all_pairs() {
    let group = |kind: &str| Group { kind: Some(kind.into()), ..Group::default() };
    let mut settings =
        Settings { groups: ["child", "furniture"].map(group).into(), ..Settings::default() };
    settings.crowd.viscosity = 2.0;
    let (model, mut rng) = (Model::new(&settings, 0.1), random::stream(1, "forces", 0));
    let random_walker = |row: u32| {
        let (size_m, group) =
            (if row.is_multiple_of(3) { 60.0 } else { 9.0 }, rng.random_range(0..3));
        let position = dvec2(rng.random(), rng.random()) * size_m + DVec2::splat(15_000.0);
        let [facing, heading] = [(); 2].map(|()| Vec2::from_angle(rng.random_range(-PI..PI)));
        let (velocity, z_m) = (facing * rng.random::<f32>(), rng.random_range(0.0..4.0));
        let build =
            Build { radius_m: rng.random_range(0.15..0.3), is_solid: group == 2, ..Build::ADULT };
        let standing = Walker::new(row, (CellId(0), position), build, 1.3);
        Walker { velocity, facing, heading, pace: 1.3, z_m, group, ..standing }
    };
    let mut walkers: Vec<Walker> = (0..1101).map(random_walker).collect();
    assert_equals_all_pairs::<2>(&model, &walkers);
    walkers.iter_mut().for_each(|walker| walker.rise = walker.facing.x);
    assert_equals_all_pairs::<3>(&model, &walkers);
}
