//! Whether a parcel's weight counts, and how it rises or sinks.

use super::parcel::{Parcel, WIDTH_PER_SIGMA, amount_of};
use crate::Transport;
use crate::weather::Sky;
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::world::standard::GRAVITY;
use std::f64::consts::PI;

/// Weight begins to count and counts in full at these buoyancy fluxes, m4/s3. A smaller leak makes
/// a layer so thin that its own jet and the grass mix it. Our own choice.
const WEIGHTY_FLUXES: [f64; 2] = [0.5, 2.0];
/// For that purpose a burst counts as a leak that lasts this long.
const BURST_S: f64 = 10.0;
/// A light cloud leaves the ground at this Richardson number. Our own choice, after Briggs.
const LIFT_OFF: f64 = 20.0;
/// Every plume has stopped rising by then.
const FAR_M: f64 = 1e5;

pub fn weightiness(emission: &Emission, air: Transport) -> f64 {
    let weather = &air.atmosphere.weather;
    let excess = air.matter.dilute_excess(air.matter.at_source(emission, weather).1, weather);
    let rate = amount_of(emission) / if emission.duration_s == 0.0 { BURST_S } else { 1.0 };
    let flux = GRAVITY * excess.abs() * rate / air.atmosphere.density();
    let [least, full] = WEIGHTY_FLUXES;
    ((flux - least) / (full - least)).clamp(0.0, 1.0)
}

impl Parcel<'_> {
    /// What a kg of it adds to the mass of the air, once it is mixed as it would be in a street.
    pub fn excess(&self, sky: &Sky) -> f64 {
        const IN_A_STREET: f64 = 0.02;
        let (concentration, atmosphere) =
            (self.concentration(sky).min(IN_A_STREET), self.air.atmosphere);
        let mixture = self.air.matter.mixed(concentration, self.chill, &atmosphere.weather);
        (self.weightiness * (mixture.density - atmosphere.density()) / concentration).max(0.0)
    }

    /// Whether its buoyancy takes it out of the wake of a building of this height.
    pub fn can_clear(&self, roof_m: f64, sky: &Sky) -> bool {
        let flux = self.buoyancy_flux(self.reduced_gravity(sky).0, sky);
        flux > 0.0 && self.source_m + sky.rise_m(flux, FAR_M, self.rising_speed(sky)) > 2.0 * roof_m
    }

    /// Downwards, m/s2; and its temperature.
    pub(super) fn reduced_gravity(&self, sky: &Sky) -> (f64, f64) {
        if self.weightiness == 0.0 {
            return (0.0, sky.temperature_k);
        }
        let atmosphere = self.air.atmosphere;
        let mixture =
            self.air.matter.mixed(self.concentration(sky), self.chill, &atmosphere.weather);
        let excess = mixture.density / atmosphere.density() - 1.0;
        (self.weightiness * GRAVITY * excess, mixture.temperature_k)
    }

    /// Upwards, m4/s3. Turbulence keeps a cloud that is only a little light on the ground.
    fn buoyancy_flux(&self, gravity: f64, sky: &Sky) -> f64 {
        let (thickness_m, friction) = (self.thickness_m(), sky.friction());
        let is_held = gravity < 0.0
            && self.risen_m == 0.0
            && self.is_on_the_ground()
            && -gravity * thickness_m < LIFT_OFF * friction * friction;
        let flow = self.wind_share * sky.speed * WIDTH_PER_SIGMA * self.size_m()[0] * thickness_m;
        self.lift - if is_held { 0.0 } else { gravity * flow / PI }
    }

    fn rising_speed(&self, sky: &Sky) -> f64 {
        sky.speed * sky.wind_share(self.source_m.max(1.0))
    }

    /// A heavy cloud sinks as a light one rises.
    pub(super) fn rise(&mut self, sky: &Sky, gravity: f64, step_m: f64) {
        let flux = self.buoyancy_flux(gravity, sky);
        if flux == 0.0 {
            return;
        }
        let after = |travel_m| sky.rise_m(flux.abs(), travel_m, self.rising_speed(sky));
        let rise_m = (after(self.travel_m + step_m) - after(self.travel_m)).copysign(flux);
        let height_m = (self.height_m + rise_m).clamp(0.0, sky.lid_m.max(self.height_m));
        self.risen_m += (height_m - self.height_m).max(0.0);
        self.height_m = height_m;
    }
}
