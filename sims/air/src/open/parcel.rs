//! One piece of a cloud, followed from its source: how it moves, spreads, rises and sinks.

use super::buoyancy::weightiness;
use super::puff::{DEPTH_PER_SIGMA, Shape};
use super::slump::Slump;
use crate::Transport;
use crate::weather::{AIR_HEAT_CAPACITY, Sky};
use glam::DVec2;
use libm::{cbrt, hypot};
use rescuesim_sim_sdk::Emission;
use rescuesim_sim_sdk::world::standard::GRAVITY;
use std::f64::consts::PI;

const LEAST_SIGMA_M: f64 = 0.1;
/// An even cloud with the concentration of a puff's middle is this many sigmas wide.
pub const WIDTH_PER_SIGMA: f64 = 2.507;
/// And on the ground it is this many times as high as the puff is on average.
const HEIGHT_PER_DEPTH: f64 = 1.37;
/// The least depth of a heavy cloud from a source on the ground, and from a high one, whose jet and
/// fall mix it. Our own guesses.
const THINNEST_M: [f64; 2] = [0.4, 1.5];

pub struct Parcel<'a> {
    pub(super) air: Transport<'a>,
    /// kg/s, or kg if it is sudden.
    pub(super) amount: f64,
    pub(super) is_sudden: bool,
    pub shape: Shape,
    /// How much its own weight counts, from 0 to 1.
    pub weightiness: f64,
    /// The buoyancy flux of its heat, m4/s3.
    pub(super) lift: f64,
    /// The heat that would bring a kg of it to the air's temperature, J/kg.
    pub(super) chill: f64,
    pub(super) source_m: f64,
    /// The sigma and the depth that it has until it has grown to them.
    least_m: [f64; 2],
    /// Where a whole building let it out.
    pub vent: Option<DVec2>,
    pub(super) start: DVec2,
    pub point: DVec2,
    pub height_m: f64,
    /// What spreads it: the path that it would have come if the wind never fell below a calm's.
    pub travel_m: f64,
    /// The share of the measured wind that it moves with.
    pub wind_share: f64,
    /// The sigma that the air's own eddies have given it.
    eddies_m: f64,
    /// Its mean distance from its own middle height.
    pub(super) depth_m: f64,
    pub(super) risen_m: f64,
    pub(super) slump: Slump,
}

impl<'a> Parcel<'a> {
    pub fn new(emission: &Emission, air: Transport<'a>, sky: &Sky) -> Self {
        let (weather, is_sudden) = (&air.atmosphere.weather, emission.duration_s == 0.0);
        let (density, chill) = air.matter.at_source(emission, weather);
        let (amount, source_m) = (amount_of(emission), f64::from(emission.position.z));
        let shape = if sky.has_obukhov && !is_sudden { Shape::Surface } else { Shape::Gaussian };
        let wind_share = sky.wind_share(source_m.max(shape.lowest_wind_m()));
        let point = emission.position.truncate().as_dvec2();
        let walls_m = f64::from(emission.vented * emission.radius_m) / 2.0;
        let pool_m = f64::from(emission.radius_m) * PI.sqrt();
        let across_m = if walls_m > 0.0 { WIDTH_PER_SIGMA * walls_m } else { pool_m };
        // As wide and as high as it must be for its middle to be no more than pure gas.
        let (width_m, height_m) = if is_sudden {
            let width_m = across_m.max(cbrt(amount / density));
            (width_m, amount / density / (width_m * width_m))
        } else {
            let section = amount / density / (wind_share * sky.speed);
            let width_m = across_m.max(section.sqrt());
            (width_m, section / width_m)
        };
        let least_m = [
            (width_m / WIDTH_PER_SIGMA).max(LEAST_SIGMA_M),
            (height_m / HEIGHT_PER_DEPTH).max(DEPTH_PER_SIGMA * walls_m.max(LEAST_SIGMA_M)),
        ];
        let weightiness = weightiness(emission, air);
        // A heavy cloud starts at the source's size, and may grow thinner, but is never a mere sheet.
        let thinnest_m = (THINNEST_M[0] + 0.8 * source_m).min(THINNEST_M[1]);
        let heat_per_m3 = AIR_HEAT_CAPACITY * air.atmosphere.density() * weather.temperature;
        Self {
            air,
            amount,
            is_sudden,
            shape,
            weightiness,
            lift: GRAVITY * f64::from(emission.heat_w) / (PI * heat_per_m3),
            chill,
            source_m,
            least_m: [least_m[0], least_m[1] + weightiness * (thinnest_m - least_m[1])],
            vent: (emission.vented > 0.0).then_some(point),
            start: point,
            point,
            height_m: source_m,
            travel_m: 0.0,
            wind_share,
            eddies_m: 0.0,
            depth_m: weightiness * least_m[1].max(thinnest_m),
            risen_m: 0.0,
            slump: Slump::new(weightiness * least_m[0]),
        }
    }

    /// Sigma and depth. A rising plume stirs itself (Pasquill 1976).
    pub fn size_m(&self) -> [f64; 2] {
        let stirred_m = self.risen_m / 3.5;
        [
            hypot(hypot(self.slump.sigma_m, self.eddies_m).max(self.least_m[0]), stirred_m),
            hypot(self.depth_m.max(self.least_m[1]), DEPTH_PER_SIGMA * stirred_m),
        ]
    }

    /// Of an even cloud with the concentration of its middle.
    pub(super) fn thickness_m(&self) -> f64 {
        let upper_m = HEIGHT_PER_DEPTH * self.size_m()[1];
        upper_m + self.height_m.min(upper_m)
    }

    /// The air that it is mixed with for each unit of its amount: m3/s, or m3 if it is sudden.
    fn volume(&self, sky: &Sky) -> f64 {
        let width_m = WIDTH_PER_SIGMA * self.size_m()[0];
        let length = if self.is_sudden { width_m } else { self.wind_share * sky.speed };
        length * width_m * self.thickness_m()
    }

    /// In its middle, kg/m3.
    pub(super) fn concentration(&self, sky: &Sky) -> f64 {
        self.amount / self.volume(sky)
    }

    /// `drift` is how far the measured wind moves in the step.
    pub fn advance(&mut self, sky: &Sky, age_s: f64, step_s: f64, drift: DVec2) {
        let from = self.point;
        let (gravity, temperature_k) = self.reduced_gravity(sky);
        let step_m = self.wind_share * sky.speed * step_s;
        let bent =
            self.air.terrain.hills.as_ref().map_or(drift, |hills| hills.bend(self.point) * drift);
        self.point += self.wind_share * bent;
        let mut growth = self.growth_m(sky, step_m).map(|growth| growth * self.air.matter.spread);
        self.rise(sky, gravity, step_m);
        if self.weightiness > 0.0 && self.is_on_the_ground() {
            growth = self.slump(sky, gravity.max(0.0), temperature_k, step_s, growth);
        }
        self.eddies_m += growth[0];
        self.depth_m += growth[1];
        self.travel_m += step_m;
        self.keep_pace(sky);
        if self.slump.has_spread() {
            let pool_m = self.pool_m(age_s, self.point.distance(from) / step_s) / HEIGHT_PER_DEPTH;
            self.depth_m = self.depth_m.max(self.least_m[1]).max(pool_m);
        }
    }

    pub(super) fn is_on_the_ground(&self) -> bool {
        self.height_m <= 1.0 + self.size_m()[1] * HEIGHT_PER_DEPTH / 2.0
    }

    /// The height whose wind carries it.
    pub(super) fn steering_m(&self, depth_m: f64) -> f64 {
        let by_depth = self.shape == Shape::Surface || self.slump.has_spread();
        let mean_m = if by_depth { 0.6 * depth_m } else { 0.0 };
        self.height_m.max(mean_m).max(self.shape.lowest_wind_m())
    }

    /// What the air's own eddies add to its sigma and its depth on a stretch of its way.
    fn growth_m(&self, sky: &Sky, step_m: f64) -> [f64; 2] {
        if self.shape == Shape::Surface {
            let step_s = step_m / (self.wind_share * sky.speed);
            let deepening_m = sky.deepening(self.height_m, self.depth_m, 1.0) * step_s;
            let width_m = |travel_m: f64, depth_m| {
                let speed = sky.speed * sky.wind_share(self.steering_m(depth_m));
                sky.plume_width_m(travel_m / speed, self.source_m)
            };
            let before_m = width_m(self.travel_m, self.depth_m);
            let after_m = width_m(self.travel_m + step_m, self.depth_m + deepening_m);
            return [(after_m - before_m).max(0.0), deepening_m];
        }
        let [before, after] =
            [self.travel_m, self.travel_m + step_m].map(|travel_m| match self.is_sudden {
                true => sky.class.puff_sigmas(travel_m),
                false => sky.class.plume_sigmas(travel_m, sky.is_urban),
            });
        [after[0] - before[0], DEPTH_PER_SIGMA * (after[1] - before[1])].map(|m| m * sky.turbulence)
    }
}

/// kg/s, or kg if it is sudden.
pub fn amount_of(emission: &Emission) -> f64 {
    let mass_kg = f64::from(emission.mass_kg);
    if emission.duration_s == 0.0 { mass_kg } else { mass_kg / f64::from(emission.duration_s) }
}
