//! The scenario's weather over time.

use super::classes::{CLASSES, Class};
use super::sky::{Profile, Sky};
use super::wind::{CALM_M_S, Wind};
use rescuesim_sim_sdk::Setup;
use rescuesim_sim_sdk::geometry::AreaKind;
use rescuesim_sim_sdk::settings::{Stability, Terrain, Weather};
use std::ops::Range;

/// It goes evenly from one to the next.
#[derive(Clone, Copy, PartialEq)]
struct Layering {
    inverse_obukhov: f64,
    lid_m: f64,
    has_obukhov: bool,
}

pub struct Atmosphere {
    pub wind: Wind,
    pub weather: Weather,
    /// At the start and at each change.
    layerings: Vec<(f64, Layering)>,
    /// When anything changes, in order.
    changes_s: Vec<Range<f64>>,
    /// The typical inverse Obukhov length of each class.
    typical: [f64; 6],
    roughness_m: f64,
    is_urban: bool,
    turbulence: f64,
}

impl Atmosphere {
    pub fn new(setup: &Setup) -> Self {
        let (weather, is_urban) = (&setup.settings.weather, is_urban(setup));
        let roughness_m = weather.roughness.unwrap_or(if is_urban { 1.0 } else { 0.03 });
        let typical = CLASSES.each_ref().map(|class| class.inverse_obukhov(roughness_m));
        let layerings = layerings(weather, &typical);
        let profile = Profile { roughness_m, inverse_obukhov: layerings[0].1.inverse_obukhov };
        let implied = weather.wind_speed.max(CALM_M_S) / profile.at(weather.wind_height);
        let turbulence = weather.friction_velocity.map_or(1.0, |given| given / implied);
        let winds = weather.wind_course();
        let differs = |&at: &usize| {
            winds[at - 1][1..] != winds[at][1..] || layerings[at - 1].1 != layerings[at].1
        };
        let changes_s = (1..winds.len()).filter(differs).map(|at| winds[at - 1][0]..winds[at][0]);
        Self {
            wind: Wind::new(weather),
            weather: weather.clone(),
            changes_s: changes_s.collect(),
            layerings,
            typical,
            roughness_m,
            is_urban,
            turbulence: turbulence.clamp(0.2, 5.0),
        }
    }

    pub fn sky(&self, time_s: f64) -> Sky {
        let next = self.layerings.partition_point(|knot| knot.0 <= time_s).max(1);
        let (from_s, mut now) = self.layerings[next - 1];
        if let Some((to_s, then)) = self.layerings.get(next) {
            let share = (time_s - from_s) / (to_s - from_s);
            now.inverse_obukhov += share * (then.inverse_obukhov - now.inverse_obukhov);
            now.lid_m += share * (then.lid_m - now.lid_m);
        }
        let profile =
            Profile { roughness_m: self.roughness_m, inverse_obukhov: now.inverse_obukhov };
        Sky {
            class: nearest_class(&self.typical, now.inverse_obukhov),
            profile,
            measured: profile.at(self.weather.wind_height),
            speed: self.wind.speed(time_s),
            turbulence: self.turbulence,
            lid_m: now.lid_m,
            has_obukhov: now.has_obukhov,
            is_urban: self.is_urban,
            temperature_k: self.weather.temperature,
        }
    }

    /// Until when the weather stays as it is at this time, which may be for ever.
    pub fn steady_until_s(&self, time_s: f64) -> f64 {
        let next = self.changes_s.partition_point(|change| change.end <= time_s);
        self.changes_s.get(next).map_or(f64::INFINITY, |change| change.start.max(time_s))
    }

    /// kg/m3.
    pub fn density(&self) -> f64 {
        self.weather.gas_density(super::AIR_MOLAR_MASS)
    }
}

fn layerings(weather: &Weather, typical: &[f64; 6]) -> Vec<(f64, Layering)> {
    let first = (0.0, weather.stability, weather.obukhov_length, weather.mixing_height);
    let later = weather.changes.iter().map(|change| {
        (change.time.0, change.stability, change.obukhov_length, change.mixing_height)
    });
    let (mut stability, mut given_lid_m) = ((typical[Stability::D as usize], false), None);
    let layering = |(time_s, class, length, lid_m): (f64, Option<Stability>, Option<f64>, _)| {
        let by_class = class.map(|class| (typical[class as usize], false));
        stability = length.map(|length| (length.recip(), true)).or(by_class).unwrap_or(stability);
        given_lid_m = Option::or(lid_m, given_lid_m);
        let (inverse_obukhov, has_obukhov) = stability;
        let lid_m = given_lid_m.unwrap_or(nearest_class(typical, inverse_obukhov).mixing_height_m);
        (time_s, Layering { inverse_obukhov, lid_m, has_obukhov })
    };
    [first].into_iter().chain(later).map(layering).collect()
}

/// `typical` ascends.
fn nearest_class(typical: &[f64; 6], inverse_obukhov: f64) -> &'static Class {
    let passed = typical.windows(2).filter(|pair| pair[0].midpoint(pair[1]) < inverse_obukhov);
    &CLASSES[passed.count()]
}

fn is_urban(setup: &Setup) -> bool {
    /// Our own choice: about that of low, scattered houses.
    const LEAST_URBAN_ROUGHNESS_M: f64 = 0.4;
    match (setup.settings.weather.terrain, setup.settings.weather.roughness) {
        (Some(terrain), _) => terrain == Terrain::Urban,
        (None, Some(roughness_m)) => roughness_m >= LEAST_URBAN_ROUGHNESS_M,
        (None, None) => setup.map.areas.iter().any(|area| area.kind == AreaKind::Building),
    }
}
