//! One building's heat and water.

use crate::blaze::Blaze;
use crate::clock::TICK_S;
use crate::district::Building;
use serde::{Deserialize, Serialize};

const STEFAN_BOLTZMANN: f64 = 5.670e-8;
/// That takes water from the tap to steam, J/kg.
const EVAPORATION: f64 = 2.6e6;
const BOILING_K: f64 = 373.15;

// Our own guesses.
/// Of a wall's skin, which is like 2 cm of timber, J/(m2 K).
const HEAT_CAPACITY: f64 = 15e3;
/// From a wall to the air, W/(m2 K).
const CONVECTION: f64 = 15.0;
const EMISSIVITY: f64 = 0.9;
/// Of a building that burns at its peak, and the least of one that burns at all, K above the air.
const BURNING_RISE_K: [f64; 2] = [900.0, 300.0];
/// The share of the water on a building that runs off in a second: half in a quarter of an hour.
const RUN_OFF: f64 = 7.7e-4;
/// kg/(m2 s).
const DRYING: f64 = 1e-4;
/// The water on which a firebrand dies, kg/m2.
const WET: f64 = 1.0;
/// A rise that no longer matters.
const COLD_K: f64 = 0.5;

/// What acts on a building for one tick.
pub struct Surroundings {
    pub air_k: f64,
    /// From other fires, and the least that would ignite it, W/m2.
    pub flux: f64,
    pub critical_flux: f64,
    /// The water that puts out a m2 of floor, kg.
    pub quenching: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hearth {
    pub blaze: Blaze,
    /// Of its most exposed side, above the air.
    pub rise_k: f64,
    water_kg: f64,
    was_wetted: bool,
    pub was_lit: bool,
}

impl Hearth {
    pub fn new(blaze: Blaze) -> Self {
        Self { blaze, rise_k: 0.0, water_kg: 0.0, was_wetted: false, was_lit: false }
    }

    pub fn wet(&mut self, water_kg: f64) {
        self.water_kg += water_kg;
        self.was_wetted = true;
    }

    pub fn is_wet(&self, building: &Building) -> bool {
        self.water_kg >= WET * building.exposed_m2()
    }

    /// Whether ticks would leave it as it is, unless something heats it.
    pub fn is_at_rest(&self) -> bool {
        !self.blaze.burns() && self.rise_k == 0.0 && self.water_kg == 0.0
    }

    /// The league's code, which `standard.proto` explains.
    pub fn fieryness(&self) -> u8 {
        let thirds = (3.0 * self.blaze.burnt()) as u8;
        match (self.blaze.burns(), self.was_lit) {
            (true, _) => 1 + thirds.min(2),
            (false, true) => 5 + thirds,
            (false, false) => 4 * u8::from(self.was_wetted),
        }
    }

    /// Returns whether it has become hot enough to catch fire.
    pub fn tick(&mut self, building: &Building, around: &Surroundings) -> bool {
        if self.blaze.burns() {
            self.burn(around.quenching * building.floor_m2(), around.air_k);
            return false;
        }
        let loss = |rise_k: f64| {
            let fourth_power = |kelvin: f64| (kelvin * kelvin) * (kelvin * kelvin);
            let radiated = fourth_power(around.air_k + rise_k) - fourth_power(around.air_k);
            CONVECTION * rise_k + EMISSIVITY * STEFAN_BOLTZMANN * radiated
        };
        self.rise_k += (around.flux - loss(self.rise_k)) * TICK_S / HEAT_CAPACITY;
        self.rise_k = self.rise_k.clamp(0.0, BURNING_RISE_K[0]);
        self.lose_water(building.exposed_m2(), around.air_k);
        if self.rise_k < COLD_K && around.flux == 0.0 {
            self.rise_k = 0.0;
        }
        // At the critical flux a wall settles just at the temperature that ignites it.
        loss(self.rise_k) >= around.critical_flux
    }

    /// `quenching_kg` would put out the whole building.
    fn burn(&mut self, quenching_kg: f64, air_k: f64) {
        let [hottest_k, least_k] = BURNING_RISE_K;
        self.rise_k = least_k + (hottest_k - least_k) * self.blaze.intensity().sqrt();
        self.blaze.tick();
        if self.blaze.burns() && self.water_kg > 0.0 {
            self.water_kg = self.blaze.quench(self.water_kg / quenching_kg) * quenching_kg;
            if !self.blaze.burns() {
                self.rise_k = BOILING_K - air_k;
            }
        }
    }

    /// What boils away keeps the wall from getting hotter than that.
    fn lose_water(&mut self, exposed_m2: f64, air_k: f64) {
        let kg_per_k = HEAT_CAPACITY * exposed_m2 / EVAPORATION;
        let boiled_kg = ((air_k + self.rise_k - BOILING_K) * kg_per_k).clamp(0.0, self.water_kg);
        self.rise_k -= boiled_kg / kg_per_k;
        let lost_kg = (RUN_OFF * self.water_kg + DRYING * exposed_m2) * TICK_S;
        self.water_kg = (self.water_kg - boiled_kg - lost_kg).max(0.0);
    }
}
