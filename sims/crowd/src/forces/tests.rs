use super::*;
use crate::throng::Throng;
use crate::walker::Walker;
use glam::{DVec2, dvec2};
use rand::RngExt;
use rescuesim_sim_sdk::{geometry::CellId, settings::CrowdSettings, world::random};
use rescuesim_sph::{CHUNK, SimdLevel};
use std::f32::consts::PI;

fn away(own: &Walker, other: &Walker) -> Vec2 {
    (own.felt_position() - other.felt_position()).as_vec2()
}

fn density(own: &Walker, all: &[Walker]) -> f32 {
    let others = all.iter().filter(|other| other.level == own.level);
    let within = others.map(|other| (1.0 - away(own, other).length_squared()).max(0.0));
    within.map(|within| 4.0 / PI * within * within * within).sum()
}

/// The model as `docs/crowd.md` gives it, one pair at a time, for kernels of 1 m.
fn all_pairs(own: &Walker, all: &[Walker], densities: &[f32], model: &Model) -> Felt {
    let (mut felt, own_density) = (Felt::NOBODY, density(own, all));
    let pressure = |density: f32| model.stiffness * (density - model.rest_density).max(0.0);
    for (other, &density) in all.iter().zip(densities) {
        let (away, opposition) = (away(own, other), 1.0 - own.facing.dot(other.facing));
        if other.row == own.row || other.level != own.level || away.length() >= REACH_M {
            continue;
        }
        let (within, areas) = ((1.0 - away.length()).max(0.0), 1.0 / (own_density * density));
        let pressed =
            (pressure(own_density) + pressure(density)) / 2.0 * 30.0 / PI * within * within;
        let overlap = (CONTACT_M - SHOULDER_TURN_M * opposition - away.length()).max(0.0);
        let drag = model.viscosity * 360.0 / (29.0 * PI) * within;
        felt.acceleration += away.normalize()
            * (areas * pressed + model.contact_stiffness * overlap)
            + (other.velocity - own.velocity) * areas * drag;

        let (ahead, right) = (-own.facing.dot(away), own.facing.perp_dot(away));
        if ahead > 0.0 {
            let headway = ahead + libm::powf(right / LANE_M, 4.0) + PASSING_ROOM_M * opposition;
            felt.headway_m = felt.headway_m.min(headway);
            let slower_by = (own.pace - other.velocity.dot(own.facing)).max(0.0);
            felt.swerve += (SWERVE_TO_PASS * opposition + SWERVE_TO_OVERTAKE * slower_by)
                * (1.0 - right.abs() / SWERVE_LANE_M).max(0.0)
                * (1.0 - away.length_squared() / (REACH_M * REACH_M))
                * (right - KEEP_RIGHT_M * (opposition - 1.0).max(0.0)).signum();
        }
    }
    felt
}

#[test]
fn the_vector_path_equals_all_pairs() {
    let mut rng = random::stream(1, "forces", 0);
    let random_walker = |row: u32| {
        let size_m = if row.is_multiple_of(3) { 60.0 } else { 9.0 };
        let position = dvec2(rng.random(), rng.random()) * size_m + DVec2::splat(15_000.0);
        let facing = Vec2::from_angle(rng.random_range(-PI..PI));
        let (velocity, level) = (facing * rng.random::<f32>(), rng.random_range(0..2));
        let standing = Walker::new(row, (CellId(0), position), level, 1.3);
        Walker { velocity, facing, heading: facing, pace: 1.3, ..standing }
    };
    let unsorted: Vec<Walker> = (0..1101).map(random_walker).collect();
    let model = Model::new(&CrowdSettings { viscosity: 2.0, ..CrowdSettings::default() }, 0.1);
    for level in SimdLevel::available().into_iter().chain([SimdLevel::SIXTEEN_LANES]) {
        let (mut throng, mut walkers) = (Throng::new(level), unsorted.clone());
        throng.sort(&mut walkers);
        throng.find_pressures(&mut walkers, &model);
        let mut felt = vec![Felt::NOBODY; walkers.len()];
        for (chunk, first) in felt.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
            throng.feel(&model, first, chunk);
        }
        let densities: Vec<f32> = walkers.iter().map(|own| density(own, &walkers)).collect();
        for (own, found) in walkers.iter().zip(felt) {
            let wanted = all_pairs(own, &walkers, &densities, &model);
            let agrees = found.acceleration.distance(wanted.acceleration) < 2e-3
                && (found.headway_m.min(9.0) - wanted.headway_m.min(9.0)).abs() < 1e-3
                && (found.swerve - wanted.swerve).abs() < 1e-3;
            assert!(agrees, "{level}: {found:?} is not {wanted:?}");
        }
    }
}
