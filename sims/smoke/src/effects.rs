//! What smoke does to a person.

use rescuesim_sim_sdk::settings::{CARBON_MONOXIDE, SOOT};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::{Breathers, Cloud, DEADLY_STAY_MIN, Look, Warning};

/// The dose at which a person collapses, by Purser's definition.
const COLLAPSE_DOSE: f64 = 1.0;
/// Our own guess.
pub const LETHAL_DOSE: f64 = 2.0;
/// The soot that, with the irritants that come with it, makes a person collapse, mg min/m3. Our own
/// guess.
const COLLAPSE_SOOT: f64 = 3000.0;
/// Our own guesses: the soot that people turn back from, in which they see 10 m, mg/m3; and from how
/// far they see smoke.
const SHUNNED_SOOT: f64 = 35.0;
const SEEN_M: f32 = 200.0;

/// What counts towards the dose.
pub enum Toxicant {
    Soot,
    CarbonMonoxide { mg_m3_per_ppm: f64 },
}

impl Toxicant {
    pub fn layer(&self) -> &'static str {
        match self {
            Self::Soot => SOOT,
            Self::CarbonMonoxide { .. } => CARBON_MONOXIDE,
        }
    }

    pub fn dose_per_minute(&self, mg_m3: f64) -> f64 {
        match self {
            Self::Soot => mg_m3 / COLLAPSE_SOOT,
            // Purser's fractional effective dose, as in Korhonen's FDS+Evac guide (VTT 2021).
            Self::CarbonMonoxide { mg_m3_per_ppm } => {
                2.764e-5 * libm::pow(mg_m3 / mg_m3_per_ppm, 1.036)
            }
        }
    }
}

/// The share of walking speed that poor sight takes away (Korhonen 2021). Extinction is 1/m.
pub fn groping(extinction: f64) -> f64 {
    (0.057 / 0.706 * extinction).min(0.9)
}

/// The share of walking speed that a dose leaves. Our own guess: little is lost until near collapse.
pub fn vigour(dose: f64) -> f64 {
    let spent = (dose / COLLAPSE_DOSE).min(1.0);
    1.0 - spent * spent
}

/// From where sight fails to where a stay would kill.
pub fn warnings(world: &World, look: &Look, breathers: &Breathers) -> Vec<Warning> {
    let deadly = LETHAL_DOSE * COLLAPSE_SOOT / DEADLY_STAY_MIN;
    Cloud { smelt: None, harmful: SHUNNED_SOOT, deadly, noticed_m: SEEN_M }
        .warnings(world, SOOT, look, breathers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_and_dose_are_those_of_the_fds_evac_tests() {
        assert!((1.5 * (1.0 - groping(4.35)) - 0.9732).abs() < 1e-4);
        let gas = Toxicant::CarbonMonoxide { mg_m3_per_ppm: 1.2 };
        assert!((gas.dose_per_minute(1200.0) - 0.035_444).abs() < 1e-6);
    }
}
