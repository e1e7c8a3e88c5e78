//! Tanks and pipes. `docs/gas.md` has the model.

mod flow;
mod outflow;
mod pool;
mod shell;
mod shutting;
mod stream;
mod threats;
mod vessel;

use pool::Surroundings;
use rescuesim_sim_sdk::geometry::Solids;
use rescuesim_sim_sdk::proto::{Schema, TableSpec};
use rescuesim_sim_sdk::settings::Weather;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Column, Id, Value};
use rescuesim_sim_sdk::{Output, Result, Setup, Step, Wind};
use std::ops::Range;
use vessel::{State, Vessel};

const TICK_S: f64 = 1.0;
/// Of the power law that gives the wind at 10 m: that of a neutral day in the open (Irwin 1979).
const WIND_EXPONENT: f64 = 0.15;

pub struct Vessels {
    all: Vec<Vessel>,
    reach_m: f64,
    has_fires: bool,
    solids: Solids,
    weather: Weather,
    wind: Wind,
}

impl Vessels {
    /// `None` if the scenario has none.
    pub fn new(setup: &Setup) -> Result<Option<Self>> {
        let settings = &setup.settings;
        if settings.vessels().next().is_none() {
            return Ok(None);
        }
        let solids = Solids::of(&setup.map);
        let all = settings.vessels().map(|keys| Vessel::new(keys, setup, &solids));
        Ok(Some(Self {
            all: all.collect::<Result<_>>()?,
            reach_m: settings.gas.reach,
            has_fires: !settings.fires.is_empty(),
            solids,
            weather: settings.weather.clone(),
            wind: Wind::new(&settings.weather),
        }))
    }

    pub fn schema(&self) -> Schema {
        Schema {
            tables: vec![TableSpec::new(VESSELS)],
            columns: vessel_columns(),
            commands: vec![shut_spec(self.reach_m)],
            ..Schema::default()
        }
    }

    pub fn start(&self, out: &mut Output) {
        let ids: Vec<Id> = (1..).map(Id).take(self.all.len()).collect();
        out.change_rows(VESSELS, &[], &ids);
        let substances = self.all.iter().map(|vessel| vessel.substance.as_bytes());
        out.write_lists(VESSEL_SUBSTANCE, ids.into_iter().zip(substances));
        self.write(VESSEL_POSITION, |vessel| vessel.at.truncate().as_vec2(), out);
        self.write(VESSEL_AREA, |vessel| vessel.area, out);
        self.write(VALVE, |vessel| vessel.valve.truncate().as_vec2(), out);
        self.publish(out);
    }

    pub fn release(&mut self, step: &Step, cycle_s: &Range<f64>, out: &mut Output) {
        self.shut(step, out);
        let Weather { temperature, pressure, wind_height, .. } = self.weather;
        let to_10_m = libm::pow(10.0 / wind_height, WIND_EXPONENT);
        for vessel in &mut self.all {
            let share = if vessel.is_indoors { 0.0 } else { to_10_m };
            let air_at = |time_s| Surroundings {
                temperature_k: temperature,
                pressure_pa: pressure,
                wind_speed: share * self.wind.velocity(time_s).length(),
            };
            vessel.heat(step.world, cycle_s);
            let emissions = vessel.emit(cycle_s, air_at);
            out.emit(&vessel.substance, &emissions);
        }
        self.publish(out);
    }

    pub fn next_work_s(&self, now_s: f64) -> f64 {
        let watches = |vessel: &Vessel| self.has_fires && vessel.fears_fire();
        let next_s = |vessel| if watches(vessel) { 0.0 } else { vessel.next_work_s(now_s) };
        crate::earliest(self.all.iter().map(next_s))
    }

    pub fn has_any_broken(&self) -> bool {
        self.all.iter().any(|vessel| vessel.state.broke_s.is_some())
    }

    pub fn states(&self) -> impl Iterator<Item = &State> {
        self.all.iter().map(|vessel| &vessel.state)
    }

    pub fn restore(&mut self, states: Vec<State>) {
        self.all.iter_mut().zip(states).for_each(|(vessel, state)| vessel.state = state);
    }

    fn publish(&self, out: &mut Output) {
        self.write(VESSEL_STATE, |vessel| vessel.condition() as u8, out);
        self.write(CONTENT, |vessel| vessel.state.contents.mass_kg as f32, out);
        self.write(OUTFLOW, |vessel| vessel.state.outflow_kg_s as f32, out);
        for Vessel { name, state, .. } in &self.all {
            let figures = [
                ("left_kg", Some(state.contents.mass_kg)),
                ("leaked_kg", Some(state.leaked_kg)),
                ("pool_kg", Some(state.pool.mass_kg)),
                ("broke_s", state.broke_s),
                ("shut_s", Some(state.shut_s).filter(|time_s| time_s.is_finite())),
            ];
            for (figure, value) in figures {
                value.inspect(|&value| out.report(format!("{name}.{figure}"), value));
            }
        }
    }

    fn write<T: Value>(&self, column: Column<T>, value: fn(&Vessel) -> T, out: &mut Output) {
        out.write(column, &self.all.iter().map(value).collect::<Vec<_>>());
    }
}

/// Where a rising function is 0, by bisection; the nearer end if it is nowhere between them.
fn root_between(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    if function(high) <= 0.0 {
        return high;
    }
    for _ in 0..48 {
        let middle = low.midpoint(high);
        *(if function(middle) > 0.0 { &mut high } else { &mut low }) = middle;
    }
    low
}
