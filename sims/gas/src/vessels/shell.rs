//! A tank or a pipe, and the state of what is in it.

use super::{TICK_S, root_between};
use rescuesim_sim_sdk::settings::{Fluid, GAS_CONSTANT, Substance, Vessel, Weather};
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_4, PI};

/// That of a sharp hole (Yellow Book).
const DISCHARGE_COEFFICIENT: f64 = 0.62;
/// Our own guesses, m: a tank's hole, and a pipe's length.
const HOLE_M: f64 = 0.025;
const PIPE_M: f64 = 100.0;
/// Our own guesses: Darcy's friction factor, and the share of a pipe that liquid fills once it is shut.
const PIPE_FRICTION: f64 = 0.015;
const PIPE_FILL: f64 = 0.95;
/// From the wall to contents that have cooled, W/(m2 K). Our own guess.
const WALL_WARMING: f64 = 10.0;
const NITROGEN_GAS_CONSTANT: f64 = GAS_CONSTANT / 0.028_01;

pub struct Shell {
    pub fluid: Fluid,
    pub air_pa: f64,
    pub hole_height_m: f64,
    pub volume_m3: f64,
    pub height_m: f64,
    /// The hole's area times its discharge coefficient.
    pub opening_m2: f64,
    stored_k: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Contents {
    pub mass_kg: f64,
    /// While a pipe has this, nothing in it changes.
    pub supply_pa: Option<f64>,
    pub temperature_k: f64,
    pub nitrogen_kg: f64,
    /// Whether the level has fallen to the hole. What condenses later is mist, and does not cover it.
    pub is_drained: bool,
}

impl Shell {
    pub fn filled(vessel: &Vessel, gas: &Substance, weather: &Weather) -> (Self, Contents) {
        let (stored_k, length_m) = (vessel.temperature_k(weather), vessel.length.unwrap_or(PIPE_M));
        let hole_m2 = disc_m2(vessel.hole.or(vessel.diameter).unwrap_or(HOLE_M));
        let orifice_m2 = vessel.discharge_coefficient.unwrap_or(DISCHARGE_COEFFICIENT) * hole_m2;
        // The losses in the hole and along a pipe add up. For a gas that is only nearly so.
        let friction =
            |bore_m| PIPE_FRICTION * length_m / bore_m / (disc_m2(bore_m) * disc_m2(bore_m));
        let losses = 1.0 / (orifice_m2 * orifice_m2) + vessel.diameter.map_or(0.0, friction);
        let shell = Self {
            fluid: gas.fluid(stored_k),
            air_pa: weather.pressure,
            hole_height_m: vessel.hole_height.unwrap_or(0.0),
            volume_m3: vessel.volume.unwrap_or(disc_m2(vessel.diameter.unwrap_or(0.0)) * length_m),
            height_m: vessel.height_m(),
            opening_m2: 1.0 / losses.sqrt(),
            stored_k,
        };
        let contents = shell.first_contents(vessel);
        (shell, contents)
    }

    fn first_contents(&self, vessel: &Vessel) -> Contents {
        let (pressure_pa, temperature_k) = (vessel.pressure.unwrap_or(0.0), self.stored_k);
        let liquid =
            self.fluid.liquid.filter(|it| it.vapour_pressure_pa(temperature_k) < pressure_pa);
        let as_gas = self.fluid.gas_density(pressure_pa, temperature_k);
        let density = liquid.map_or(as_gas, |liquid| PIPE_FILL * liquid.density);
        let mut contents = Contents {
            mass_kg: vessel.mass.unwrap_or(density * self.volume_m3),
            supply_pa: None,
            temperature_k,
            nitrogen_kg: 0.0,
            is_drained: false,
        };
        if vessel.diameter.is_some() {
            contents.supply_pa = Some(pressure_pa);
        } else if vessel.mass.is_some() {
            let lack_pa = (pressure_pa - self.pressure_pa(&contents)).max(0.0);
            contents.nitrogen_kg =
                lack_pa * self.gas_space_m3(&contents) / (NITROGEN_GAS_CONSTANT * temperature_k);
        }
        contents
    }

    pub fn warm(&self, contents: &mut Contents) {
        let floor_m2 = self.volume_m3 / self.height_m;
        let wall_m2 = 2.0 * floor_m2 + 2.0 * (PI * floor_m2).sqrt() * self.height_m;
        let heat_j = WALL_WARMING * wall_m2 * (self.stored_k - contents.temperature_k) * TICK_S;
        if heat_j > 0.0 {
            *contents = self.settled(contents, 0.0, 0.0, heat_j);
        }
    }

    /// After losing liquid and gas and gaining energy. Liquid boils to fill the room, and so cools.
    pub fn settled(&self, before: &Contents, liquid_kg: f64, gas_kg: f64, gain_j: f64) -> Contents {
        let (fluid, mass_kg) = (&self.fluid, before.mass_kg - liquid_kg - gas_kg);
        let kept_kg = self.liquid_kg(before) - liquid_kg;
        let (of_liquid, latent_heat) =
            fluid.liquid.map_or((0.0, 0.0), |it| (it.heat_capacity, it.latent_heat));
        let capacity = kept_kg * of_liquid + (mass_kg - kept_kg) * fluid.gas_heat_capacity;
        // In a rigid vessel, boiling pushes nothing aside.
        let boiling = (latent_heat - fluid.gas_constant * before.temperature_k).max(0.0);
        let excess_j = |temperature_k: f64| {
            let boiled_kg = kept_kg - fluid.liquid_kg(mass_kg, self.volume_m3, temperature_k);
            capacity * (temperature_k - before.temperature_k) + boiling * boiled_kg - gain_j
        };
        let temperature_k = root_between(before.temperature_k / 2.0, self.stored_k, excess_j);
        Contents { mass_kg, temperature_k, ..*before }
    }

    pub fn liquid_density(&self) -> f64 {
        self.fluid.liquid.map_or(f64::INFINITY, |liquid| liquid.density)
    }

    pub fn liquid_kg(&self, contents: &Contents) -> f64 {
        self.fluid.liquid_kg(contents.mass_kg, self.volume_m3, contents.temperature_k)
    }

    pub fn gas_space_m3(&self, contents: &Contents) -> f64 {
        self.volume_m3 - self.liquid_kg(contents) / self.liquid_density()
    }

    pub fn head_m(&self, contents: &Contents) -> f64 {
        self.height_m * (1.0 - self.gas_space_m3(contents) / self.volume_m3) - self.hole_height_m
    }

    pub fn own_pressure_pa(&self, contents: &Contents) -> f64 {
        self.fluid.pressure_pa(contents.mass_kg, self.volume_m3, contents.temperature_k)
    }

    pub fn pressure_pa(&self, contents: &Contents) -> f64 {
        let nitrogen_j = contents.nitrogen_kg * NITROGEN_GAS_CONSTANT * contents.temperature_k;
        let inside = || self.own_pressure_pa(contents) + nitrogen_j / self.gas_space_m3(contents);
        contents.supply_pa.unwrap_or_else(inside)
    }
}

fn disc_m2(diameter_m: f64) -> f64 {
    FRAC_PI_4 * diameter_m * diameter_m
}
