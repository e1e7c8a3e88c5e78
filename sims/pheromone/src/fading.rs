//! The clock by which marks fade.
//!
//! They fade in steps at fixed times of the run, whatever the cycle's length, so that in most cycles
//! only the tiles under agents change.

use rescuesim_sim_sdk::Step;
use rescuesim_sim_sdk::settings::{Form, Pheromone};
use std::f64::consts::LN_2;
use std::ops::Range;

/// A step then takes 4 %.
const STEPS_PER_HALF_LIFE: f64 = 16.0;
/// A liquid's vapour starts with the first step after the deposit.
const LONGEST_LIQUID_STEP_S: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Fading {
    /// Of decay and evaporation together.
    half_life_s: f64,
    step_s: f64,
    /// Of what goes, the share that evaporates. The rest decays.
    pub volatile_share: f64,
}

impl Fading {
    pub fn of(kind: &Pheromone) -> Self {
        let decay_s = kind.half_life.0;
        if kind.form != Form::Liquid {
            return Self {
                half_life_s: decay_s,
                step_s: decay_s / STEPS_PER_HALF_LIFE,
                volatile_share: 0.0,
            };
        }
        // The rates of two first-order losses add.
        let evaporation_s = kind.evaporation.unwrap_or(kind.half_life).0;
        let half_life_s = decay_s * evaporation_s / (decay_s + evaporation_s);
        let step_s = (half_life_s / STEPS_PER_HALF_LIFE).min(LONGEST_LIQUID_STEP_S);
        Self { half_life_s, step_s, volatile_share: half_life_s / evaporation_s }
    }

    /// At the end of the cycle, of what lay there `from_s` after its start.
    pub fn share_left(&self, step: &Step, from_s: f64) -> f64 {
        let steps = self.steps_by_end(step) - self.steps_by(step.cycle - 1, step, from_s);
        libm::exp2(-steps * self.step_s / self.half_life_s)
    }

    /// From this cycle's first step to the first one after the cycle, counted from its start.
    pub fn times_s(&self, step: &Step) -> Range<f64> {
        let first_s = (self.steps_by(step.cycle - 1, step, 0.0) + 1.0) * self.step_s;
        first_s - step.time_s..self.next_s(step) - step.time_s
    }

    /// The time of the first step after this cycle.
    pub fn next_s(&self, step: &Step) -> f64 {
        (self.steps_by_end(step) + 1.0) * self.step_s
    }

    /// A mark's mean level over a cycle, as a multiple of its level at the end.
    pub fn mean_over_end(&self, cycle_s: f64) -> f64 {
        let exponent = LN_2 * cycle_s / self.half_life_s;
        (libm::expm1(exponent) / exponent).min(f32::MAX.into())
    }

    fn steps_by_end(&self, step: &Step) -> f64 {
        self.steps_by(step.cycle, step, 0.0)
    }

    fn steps_by(&self, cycles: u32, step: &Step, more_s: f64) -> f64 {
        ((f64::from(cycles) * step.cycle_s + more_s) / self.step_s).floor()
    }
}
