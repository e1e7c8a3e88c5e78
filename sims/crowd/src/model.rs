//! The settings in the form that a step uses.

use crate::traffic::part_counts;
use crate::walker::Walker;
use rescuesim_sim_sdk::settings::{
    Dodge, Group, Kind, Moves, PathMethod, Phase, Profile, Response, Settings,
};
use rescuesim_sim_sdk::world::standard::GRAVITY;

/// Of the smoothing kernels (van Toll et al. 2021).
pub const SMOOTHING_M: f32 = 1.0;
/// People further apart take no notice of each other.
pub const REACH_M: f32 = 2.0;
/// The push for each metre by which two bodies overlap, 1/s2. Our own guess.
const CONTACT_STIFFNESS: f32 = 20.0;
/// How much longer the time gap of the cautious is.
const CAUTION: f32 = 3.3;

#[derive(Clone, Debug)]
pub struct Model {
    pub substep_s: f32,
    pub time_gap_s: f32,
    pub contact_stiffness: f32,
    /// Whether any body is solid, or has another mass than an adult.
    pub is_mixed: bool,
    /// By the column `group`.
    pub breeds: Vec<Breed>,
}

/// What the bodies of one group have in common.
#[derive(Clone, Copy, Debug)]
pub struct Breed {
    pub kind: Kind,
    /// Of each of its particles.
    pub mass: f32,
    pub rest_density: f32,
    pub stiffness: f32,
    pub viscosity: f32,
    /// The strongest push that it withstands while it lies on the floor, m/s2.
    pub grip: f32,
    pub path: PathMethod,
    pub dodge: Dodge,
    pub response: Response,
    pub reaction_s: f32,
    /// Whether it never makes for an exit.
    pub stays: bool,
}

impl Breed {
    /// Whether jams and warnings count in its choice of a way.
    pub fn heeds_hindrances(&self) -> bool {
        self.path == PathMethod::VariableRotation
    }
}

impl Model {
    /// Forces that would overshoot within one sub-step are softened until they do not.
    pub fn new(settings: &Settings, substep_s: f32) -> Self {
        let (crowd, per_step_squared) = (&settings.crowd, 1.0 / (substep_s * substep_s));
        let breed = |group: &Group| {
            let kind = settings.kind_of(group);
            let parts = if kind.moves == Moves::Drives {
                part_counts(&kind).element_product()
            } else {
                1.0
            };
            let mass = (kind.units / parts) as f32;
            Breed {
                kind,
                mass,
                rest_density: kind.rest_density as f32,
                stiffness: (kind.stiffness as f32).min(0.1 * per_step_squared),
                // The paper's is dynamic, and would stiffen light bodies.
                viscosity: (kind.viscosity as f32).min(0.3 / substep_s) * mass,
                grip: if kind.phase == Phase::Solid {
                    (kind.friction * GRAVITY) as f32
                } else {
                    0.0
                },
                path: group.path.unwrap_or(crowd.path),
                dodge: group.dodge,
                response: settings.response_of(group),
                reaction_s: crowd.reaction_time.0 as f32,
                stays: group.stays(),
            }
        };
        let caution = if crowd.profile == Profile::Cautious { CAUTION } else { 1.0 };
        let breeds =
            Vec::from_iter([&Group::default()].into_iter().chain(&settings.groups).map(breed));
        Self {
            is_mixed: breeds
                .iter()
                .any(|breed| breed.kind.phase == Phase::Solid || breed.mass != breeds[0].mass),
            substep_s,
            time_gap_s: crowd.time_gap.0 as f32 * caution,
            contact_stiffness: CONTACT_STIFFNESS.min(0.3 * per_step_squared),
            breeds,
        }
    }

    pub fn has_furniture(&self) -> bool {
        self.breeds.iter().any(|breed| breed.kind.moves == Moves::Never)
    }

    #[inline]
    pub fn breed(&self, walker: &Walker) -> &Breed {
        &self.breeds[usize::from(walker.group)]
    }
}

/// The share of its speed on the level that a body makes over the ground, where the floor rises by
/// `gradient` for each metre. Our own curve, through the kind's share at 30 degrees.
pub fn slope_share(kind: &Kind, gradient: f64) -> f64 {
    let at_30_degrees = if gradient > 0.0 { kind.climb } else { kind.descent };
    let effort = 3.0 * (1.0 / (at_30_degrees * at_30_degrees) - 1.0);
    1.0 / ((1.0 + effort * gradient * gradient) * (1.0 + gradient * gradient)).sqrt()
}
