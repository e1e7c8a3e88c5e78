//! A heavy cloud on the ground: it spreads under its own weight, runs downhill, lags behind the
//! wind, takes in air slowly, and is warmed from below.

use super::parcel::{Parcel, WIDTH_PER_SIGMA};
use crate::weather::{AIR_HEAT_CAPACITY, Sky};
use libm::{cbrt, pow};
use std::f64::consts::PI;

/// The speed of the front over that of a wave in the cloud, and the air that the front of a burst
/// takes in for each m3 that it sweeps (DEGADIS).
const FRONT_SPEED: f64 = 1.15;
const FRONT_INTAKE: f64 = 0.59;
/// Free convection from the ground, W/(m2 K^(4/3)) (McAdams).
const FREE_CONVECTION: f64 = 1.52;
/// Of a cloud that runs downhill. Our own guess.
const SLOPE_DRAG: f64 = 0.1;
/// In a hollow a parcel takes this many times the room of the pure gas that has followed it. The
/// parcels of all ages then add up to less than pure gas for a day.
const POOL_ROOM: f64 = 12.0;

// These six are fitted together to the nine field trials of docs/air-trials.md.
/// How much each unit of the Richardson number slows mixing through the top.
pub const STRATIFICATION: f64 = 0.4;
/// Of the sideways flow in a plume.
const SPREADING_DRAG: f64 = 0.55;
/// How much more slowly than the wind a layered cloud moves, and how much that difference stirs it.
const LAG: f64 = 0.5;
const SLIP_STIRRING: f64 = 0.3;
/// The shares of the air's own stability, and of its sideways gusts, that the cloud shuts out.
const STABILITY_SHUT_OUT: f64 = 0.7;
const GUSTS_SHUT_OUT: f64 = 0.9;

#[derive(Clone, Copy)]
pub struct Slump {
    /// The source's sigma, and all that its weight has added.
    pub sigma_m: f64,
    gained_m: f64,
    /// Of its edge, m/s.
    front_speed: f64,
    /// From 0 if it mixes freely to 1 if it does not mix at all.
    layering: f64,
    /// Its speed over that of the wind round it.
    pace: f64,
}

impl Slump {
    pub fn new(sigma_m: f64) -> Self {
        Self { sigma_m, gained_m: 0.0, front_speed: 0.0, layering: 0.0, pace: 1.0 }
    }

    pub fn has_spread(&self) -> bool {
        self.gained_m > 0.0
    }

    /// How much it is still a creature of its weight. It forgets that over a hundred times the
    /// width that it gained.
    fn grip(&self, travel_m: f64) -> f64 {
        const LEAST_GAIN_M: f64 = 2.0;
        let [gained, least, forgotten] =
            [self.gained_m, LEAST_GAIN_M, travel_m / 100.0].map(|m| m * m);
        gained / (gained + least + forgotten)
    }
}

impl Parcel<'_> {
    /// Takes what the air's eddies would add to the sigma and the depth of a neutral cloud, and
    /// returns what is left of that.
    pub(super) fn slump(
        &mut self,
        sky: &Sky,
        gravity: f64,
        temperature_k: f64,
        step_s: f64,
        growth_m: [f64; 2],
    ) -> [f64; 2] {
        let (thickness_m, concentration) = (self.thickness_m(), self.concentration(sky));
        let wind = sky.speed * sky.wind_share(self.steering_m(self.depth_m));
        let (friction, slip) = (sky.friction(), SLIP_STIRRING * wind * (1.0 - self.slump.pace));
        let stirring = friction * friction + slip * slip;
        let damping = 1.0 + STRATIFICATION * gravity * thickness_m / stirring;
        let grip = self.slump.grip(self.travel_m);
        let own = sky.deepening(self.height_m, self.depth_m, 1.0 - STABILITY_SHUT_OUT * grip);
        let deepening_m = (growth_m[1] * (1.0 - grip) + own * step_s * grip)
            * (stirring.sqrt() / friction / damping).min(1.0);

        self.warm(sky, temperature_k, wind, step_s / (concentration * thickness_m));
        self.run_downhill(gravity * thickness_m, step_s);
        self.spread(gravity, step_s, deepening_m);
        self.slump.layering = 1.0 - damping.recip();
        // The gas itself starts at rest.
        let burden = 1.0 + self.weightiness * concentration / self.air.atmosphere.density();
        self.slump.pace = (burden * (1.0 + LAG * self.slump.layering * grip)).recip();
        let gusts = if self.is_sudden { 1.0 } else { 1.0 - GUSTS_SHUT_OUT * grip };
        [growth_m[0] * gusts, deepening_m]
    }

    /// Takes the speed of the wind at its height. A layered plume that speeds up grows thinner.
    pub(super) fn keep_pace(&mut self, sky: &Sky) {
        let wind_share = sky.wind_share(self.steering_m(self.depth_m)) * self.slump.pace;
        if self.slump.layering > 0.0 && !self.is_sudden {
            self.depth_m *= pow(self.wind_share / wind_share, self.slump.layering);
        }
        (self.wind_share, self.slump.layering) = (wind_share, 0.0);
        if !self.is_on_the_ground() {
            self.slump.pace = 1.0;
        }
    }

    /// `exposure` is the time on the ground, in m2 s for each kg.
    fn warm(&mut self, sky: &Sky, temperature_k: f64, wind: f64, exposure: f64) {
        let coolness = (sky.temperature_k - temperature_k).max(0.0);
        let heat_per_m3 = self.air.atmosphere.density() * AIR_HEAT_CAPACITY;
        let forced = heat_per_m3 * sky.friction() * sky.friction() / wind;
        let flux = coolness * forced.max(FREE_CONVECTION * cbrt(coolness));
        self.chill -= (flux * exposure).min(self.chill.max(0.0));
    }

    /// `load` is the reduced gravity times the thickness, m2/s2.
    fn run_downhill(&mut self, load: f64, step_s: f64) {
        let Some(hills) = &self.air.terrain.hills else { return };
        let sigma_m = self.size_m()[0];
        let slope = hills.relief.slope(self.point, sigma_m);
        let run_m = (load * slope.length() / SLOPE_DRAG).sqrt() * step_s;
        // No farther than the slope is known, lest it swing across a hollow.
        self.point -= slope.normalize_or_zero() * run_m.min(sigma_m);
    }

    /// How high the sides of a valley or a hollow stand round it, which hold it in.
    fn banks_m(&self) -> f64 {
        self.air.terrain.hills.as_ref().map_or(0.0, |hills| {
            let around =
                hills.relief.around(self.point, self.size_m()[0]).iter().sum::<f64>() / 4.0;
            (around - hills.relief.height_at(self.point)).max(0.0)
        })
    }

    /// The height that it has in a hollow, where all that has followed it lies in the same place
    /// unless its speed draws that out.
    pub(super) fn pool_m(&self, age_s: f64, speed: f64) -> f64 {
        if self.is_sudden || self.banks_m() == 0.0 {
            return 0.0;
        }
        let pure_m3 = self.amount * age_s / self.air.matter.density(&self.air.atmosphere.weather);
        let width_m = WIDTH_PER_SIGMA * self.size_m()[0];
        let stretch_m = (speed * age_s).min(self.point.distance(self.start));
        POOL_ROOM * pure_m3 / (width_m * (width_m + stretch_m))
    }

    fn spread(&mut self, gravity: f64, step_s: f64, deepening_m: f64) {
        let (sigma_m, thickness_m) = (self.size_m()[0], self.thickness_m());
        let load = gravity * (thickness_m - self.banks_m()).max(0.0);
        let fastest = FRONT_SPEED * load.sqrt();
        let speed = self.slump.front_speed;
        let pushed = speed + 2.0 * load / sigma_m * step_s;
        // The air that it takes in has no sideways speed.
        let braking =
            deepening_m / self.size_m()[1] + SPREADING_DRAG * speed / thickness_m * step_s;
        let (speed, width_per_front, thinning) = match self.is_sudden {
            true => (fastest, PI.sqrt(), 2.0 * (1.0 - FRONT_INTAKE)),
            false => (fastest.min(pushed / (1.0 + braking)), 2.0, 1.0),
        };
        let gain_m = width_per_front * speed * step_s / WIDTH_PER_SIGMA;
        self.slump.front_speed = speed;
        self.slump.sigma_m += gain_m;
        self.slump.gained_m += gain_m;
        self.depth_m *= pow(sigma_m / self.size_m()[0], thinning);
    }
}
