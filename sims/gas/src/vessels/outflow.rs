//! How a vessel's contents get out: through a hole, or all at once.

use super::TICK_S;
use super::flow::{Efflux, gas_flux, gas_speed, liquid_flux};
use super::shell::{Contents, Shell};

/// A tank that a fire bursts holds liquid that boils at this pressure or more. Our own guess.
const BURSTING_PA: f64 = 1e6;
/// The most that one step lets out, of the substance and of the nitrogen.
const STEP_SHARES: [f64; 2] = [0.002, 0.02];
/// A smaller share counts for nothing.
const TRACE: f64 = 1e-4;

impl Shell {
    /// One tick of leaking.
    pub fn drain(&self, contents: &mut Contents) -> Efflux {
        self.warm(contents);
        let mut efflux = Efflux { temperature_k: contents.temperature_k, ..Efflux::default() };
        let mut rest_s = TICK_S;
        while rest_s > 0.0 {
            contents.is_drained |= self.head_m(contents) <= TRACE * self.height_m;
            let (step_s, mass_kg, speed) = match contents.is_drained {
                true => self.blow(contents, rest_s),
                false => self.pour(contents, rest_s),
            };
            *(if contents.is_drained { &mut efflux.gas_kg } else { &mut efflux.liquid_kg }) +=
                mass_kg;
            efflux.length_m = efflux.length_m.max(speed * TICK_S);
            rest_s -= step_s;
        }
        efflux
    }

    /// Everything at once.
    pub fn burst(&self, contents: &mut Contents, is_heated: bool) -> Efflux {
        let (liquid_kg, k) = (self.liquid_kg(contents), self.fluid.heat_capacity_ratio());
        let mut temperature_k = contents.temperature_k;
        match self.fluid.liquid.filter(|_| liquid_kg > 0.0) {
            Some(liquid) if is_heated => {
                temperature_k = temperature_k.max(liquid.boiling_point_k(BURSTING_PA));
            }
            Some(_) => {}
            // It cools by the work of pushing the air aside.
            None => {
                let fall = (1.0 - self.air_pa / self.pressure_pa(contents)).max(0.0);
                temperature_k *= 1.0 - (k - 1.0) / k * fall;
            }
        }
        let gas_kg = std::mem::take(&mut contents.mass_kg) - liquid_kg;
        Efflux { liquid_kg, gas_kg, temperature_k, length_m: f64::INFINITY }
    }

    /// A step of liquid of at most this length. Returns its length, its kg and their speed.
    fn pour(&self, contents: &mut Contents, most_s: f64) -> (f64, f64, f64) {
        let (density, head_m) = (self.liquid_density(), self.head_m(contents));
        // Air bubbles in rather than let the pressure fall below its own.
        let overpressure_pa = (self.pressure_pa(contents) - self.air_pa).max(0.0);
        let flux = liquid_flux(density, overpressure_pa, head_m);
        let rate = flux * self.opening_m2;
        if contents.supply_pa.is_some() {
            return (most_s, rate * most_s, flux / density);
        }
        let step_s = most_s.min(STEP_SHARES[0] * contents.mass_kg / rate);
        let mass_kg = (rate * step_s).min(density * head_m * self.volume_m3 / self.height_m);
        let work_j = self.own_pressure_pa(contents) * mass_kg / density;
        *contents = self.settled(contents, mass_kg, 0.0, -work_j);
        (step_s, mass_kg, flux / density)
    }

    /// The same for gas, which comes mixed with any nitrogen.
    fn blow(&self, contents: &mut Contents, most_s: f64) -> (f64, f64, f64) {
        let (pressure_pa, k) = (self.pressure_pa(contents), self.fluid.heat_capacity_ratio());
        if pressure_pa <= self.air_pa {
            return (most_s, 0.0, 0.0);
        }
        let own = self.fluid.gas_density(self.own_pressure_pa(contents), contents.temperature_k);
        let nitrogen = contents.nitrogen_kg / self.gas_space_m3(contents);
        let density = own + nitrogen;
        let flow_m3_s = self.opening_m2 * gas_flux(density, pressure_pa, self.air_pa, k) / density;
        let speed = gas_speed(density, pressure_pa, self.air_pa, k);
        if contents.supply_pa.is_some() {
            return (most_s, own * flow_m3_s * most_s, speed);
        }
        let mut most_m3 = STEP_SHARES[0] * contents.mass_kg / own;
        if nitrogen > TRACE * density {
            most_m3 = most_m3.min(STEP_SHARES[1] * self.gas_space_m3(contents));
        }
        let step_s = most_s.min(most_m3 / flow_m3_s);
        let after = |volume_m3: f64| {
            let work_j = self.own_pressure_pa(contents) * volume_m3;
            let nitrogen_kg = (contents.nitrogen_kg - nitrogen * volume_m3).max(0.0);
            Contents { nitrogen_kg, ..self.settled(contents, 0.0, own * volume_m3, -work_j) }
        };
        let fall_pa = pressure_pa - self.pressure_pa(&after(flow_m3_s * step_s));
        // The flow ends within the step if the pressure falls to the air's.
        let share = ((pressure_pa - self.air_pa) / fall_pa.max(f64::MIN_POSITIVE)).min(1.0);
        let volume_m3 = share * flow_m3_s * step_s;
        *contents = after(volume_m3);
        (if share < 1.0 { most_s } else { step_s }, own * volume_m3, speed)
    }
}
