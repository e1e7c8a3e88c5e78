//! A scenario's `release`, cut into one emission for each cycle.

use rescuesim_sim_sdk::settings::Release;
use rescuesim_sim_sdk::{Emission, Setup};
use std::{f64::consts::PI, ops::Range};

/// The speed at which pure gas drifts off a leak, m/s. Our own guess.
const SOURCE_SPEED: f64 = 1.0;
/// Of the air that released soot is mixed with, kg/m3.
const SMOKE_DENSITY: f64 = 1.2;

pub struct Leak {
    /// Empty for a sudden puff.
    times_s: Range<f64>,
    /// kg/s, or kg for a sudden puff.
    amount: f64,
    source: Emission,
}

impl Leak {
    pub fn new(release: &Release, setup: &Setup) -> Self {
        let (settings, start_s) = (&setup.settings, release.start.0);
        let gas = settings.gas(&release.substance);
        let density = gas.map_or(SMOKE_DENSITY, |gas| settings.weather.gas_density(gas.molar_mass));
        // The source is as wide as it must be for its centre to be no more than pure gas.
        let (amount, duration_s, radius_m) = match release.mass {
            Some(mass) => (mass, 0.0, libm::cbrt(mass / density)),
            None => {
                let rate = release.rate.unwrap_or(0.0);
                let radius_m = 2.0 * (rate / (density * PI * SOURCE_SPEED)).sqrt();
                (rate, release.duration.map_or(f64::INFINITY, |time| time.0), radius_m)
            }
        };
        let position = release.at.local(setup.map.origin).as_vec3();
        let source = Emission { position, radius_m: radius_m as f32, ..Emission::default() };
        Self { times_s: start_s..start_s + duration_s, amount, source }
    }

    pub fn start_s(&self) -> f64 {
        self.times_s.start
    }

    pub fn end_s(&self) -> f64 {
        self.times_s.end
    }

    pub fn emission(&self, cycle_s: Range<f64>) -> Option<Emission> {
        let from_s = self.start_s().max(cycle_s.start);
        let duration_s = self.end_s().min(cycle_s.end) - from_s;
        let mass_kg = match self.times_s.is_empty() {
            true => cycle_s.contains(&self.start_s()).then_some(self.amount)?,
            false => (duration_s > 0.0).then_some(self.amount * duration_s)?,
        };
        Some(Emission {
            mass_kg: mass_kg as f32,
            start_s: (from_s - cycle_s.start) as f32,
            duration_s: duration_s as f32,
            ..self.source
        })
    }
}
