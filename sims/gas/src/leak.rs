//! A scenario's `release`, cut into one emission for each cycle.

use rescuesim_sim_sdk::settings::Release;
use rescuesim_sim_sdk::{Emission, Setup};
use std::{f64::consts::PI, ops::Range};

pub struct Leak {
    /// Empty for a sudden puff.
    times_s: Range<f64>,
    /// kg/s, or kg for a sudden puff.
    amount: f64,
    source: Emission,
}

impl Leak {
    pub fn new(release: &Release, setup: &Setup) -> Self {
        let start_s = release.start.0;
        let lasts_s = release.duration.map_or(f64::INFINITY, |time| time.0);
        let leak = (release.rate.unwrap_or(0.0), lasts_s);
        let (amount, duration_s) = release.mass.map_or(leak, |mass| (mass, 0.0));
        let source = Emission {
            position: release.at.local(setup.map.origin).as_vec3(),
            radius_m: (release.source_area.unwrap_or(0.0) / PI).sqrt() as f32,
            temperature_k: release.temperature.unwrap_or(0.0) as f32,
            liquid_fraction: release.liquid_fraction as f32,
            ..Emission::default()
        };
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
