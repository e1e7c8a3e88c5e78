//! The settings in the form that a step uses.

use rescuesim_sim_sdk::settings::CrowdSettings;

/// Of the smoothing kernels (van Toll et al. 2021).
pub const SMOOTHING_M: f32 = 1.0;
/// People further apart take no notice of each other.
pub const REACH_M: f32 = 2.0;
/// The push for each metre by which two bodies overlap, 1/s2. Our own guess.
const CONTACT_STIFFNESS: f32 = 25.0;

#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub substep_s: f32,
    pub time_gap_s: f32,
    pub rest_density: f32,
    pub stiffness: f32,
    pub contact_stiffness: f32,
    pub viscosity: f32,
}

impl Model {
    /// Forces that would overshoot within one sub-step are softened until they do not.
    pub fn new(settings: &CrowdSettings, substep_s: f32) -> Self {
        let per_step_squared = 1.0 / (substep_s * substep_s);
        Self {
            substep_s,
            time_gap_s: settings.time_gap.0 as f32,
            rest_density: settings.rest_density as f32,
            stiffness: (settings.stiffness as f32).min(0.1 * per_step_squared),
            contact_stiffness: CONTACT_STIFFNESS.min(0.3 * per_step_squared),
            viscosity: (settings.viscosity as f32).min(0.3 / substep_s),
        }
    }
}
