//! One tank or pipe through time. From the moment it breaks it moves in ticks of its own, so that
//! the cycle's length changes nothing.

use super::TICK_S;
use super::flow::{Efflux, Vapour};
use super::pool::{Pool, Surroundings};
use super::shell::{Contents, Shell};
use super::stream::{Stream, emission};
use super::threats::{FIRE_RESISTANCE, Neighbours, breaking_time_s};
use glam::DVec3;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::Solids;
use rescuesim_sim_sdk::proto::VesselState;
use rescuesim_sim_sdk::settings::{self, VesselKind, floor_under};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::{Emission, Result, Setup};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Our own guess.
const SHUTTING_S: f64 = 30.0;
/// A leak of less has ended, kg/s.
const LEAST_RATE: f64 = 1e-7;
/// What falls on the border of two ticks counts for the later one, however the times are rounded.
const SLACK_S: f64 = 1e-6;
/// A floor this little above a vessel's bottom is the one that it stands on.
const STEP_M: f64 = 0.5;

pub struct Vessel {
    pub name: String,
    pub substance: String,
    pub kind: VesselKind,
    pub at: DVec3,
    pub valve: DVec3,
    /// The id of the area that it stands in, or 0.
    pub area: u32,
    pub is_indoors: bool,
    pub state: State,
    floor_z: f64,
    shell: Shell,
    neighbours: Neighbours,
    bursts: bool,
    bund_m2: f64,
}

/// Times are infinite while nothing is due.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub contents: Contents,
    pub pool: Pool,
    pub leaked_kg: f64,
    /// In the last tick.
    pub outflow_kg_s: f64,
    pub broke_s: Option<f64>,
    pub shut_s: f64,
    /// The work that it still takes to shut it.
    pub shutting_s: f64,
    next_tick_s: f64,
    is_spent: bool,
    /// The radiant heat that it still stands, J/m2, and when that ran out.
    fire_resistance: f64,
    overheated_s: f64,
    /// From the hole and from the pool, in the last tick.
    vapours: [Vapour; 2],
}

impl Vessel {
    pub fn new(
        (kind, index, keys): (VesselKind, usize, &settings::Vessel),
        Setup { map, settings }: &Setup,
        solids: &Solids,
    ) -> Result<Self> {
        let (name, at) = (keys.name(kind, index), keys.at.local(map.origin));
        let gas =
            settings.gas(&keys.substance).with_context(|| format!("`{name}` holds no gas"))?;
        let (shell, contents) = Shell::filled(keys, &gas, &settings.weather);
        let floor = floor_under(at + STEP_M * DVec3::Z, map.areas.iter());
        let state = State {
            contents,
            pool: Pool::default(),
            leaked_kg: 0.0,
            outflow_kg_s: 0.0,
            broke_s: None,
            shut_s: f64::INFINITY,
            shutting_s: keys.shutting.map_or(SHUTTING_S, |time| time.0),
            next_tick_s: breaking_time_s(keys, &name, settings),
            is_spent: false,
            fire_resistance: keys.fire_resistance.unwrap_or(FIRE_RESISTANCE),
            overheated_s: f64::INFINITY,
            vapours: Default::default(),
        };
        Ok(Self {
            name,
            substance: gas.name,
            kind,
            at,
            valve: keys.valve().local(map.origin),
            area: floor.map_or(0, |area| area.id.0),
            is_indoors: solids.building_at(at).is_some(),
            state,
            floor_z: floor.map_or(0.0, |area| area.floor_at(at.truncate()).max(0.0)),
            shell,
            neighbours: Neighbours::of(at.truncate(), solids),
            bursts: keys.bursts,
            bund_m2: keys.bund.unwrap_or(f64::INFINITY),
        })
    }

    pub fn condition(&self) -> VesselState {
        match &self.state {
            State { is_spent: true, .. } => VesselState::Spent,
            State { shut_s, .. } if shut_s.is_finite() => VesselState::Shut,
            State { broke_s: Some(_), .. } => VesselState::Leaking,
            _ => VesselState::Unspecified,
        }
    }

    pub fn fears_fire(&self) -> bool {
        !self.neighbours.are_none() && self.state.overheated_s.is_infinite()
    }

    /// When it next has something to let out, from this time on.
    pub fn next_work_s(&self, now_s: f64) -> f64 {
        let State { broke_s, next_tick_s, .. } = self.state;
        match broke_s {
            Some(_) if self.is_idle() && next_tick_s < now_s => f64::INFINITY,
            Some(_) => 0.0,
            None => next_tick_s,
        }
    }

    /// Takes the heat of this cycle's fires.
    pub fn heat(&mut self, world: &World, cycle_s: &Range<f64>) {
        let flux = if self.fears_fire() { self.neighbours.heat_flux(world) } else { return };
        let fails_s = cycle_s.start + self.state.fire_resistance / flux;
        self.state.fire_resistance -= flux * (cycle_s.end - cycle_s.start);
        if self.state.fire_resistance < 0.0 {
            if self.state.broke_s.is_none() {
                self.state.next_tick_s = self.state.next_tick_s.min(fails_s);
            } else if self.is_idle() && self.state.next_tick_s < cycle_s.start {
                // Its ticks have rested, and take up their beat again.
                self.state.next_tick_s += (cycle_s.start - self.state.next_tick_s).floor();
                self.state.vapours = Default::default();
            }
            self.state.overheated_s = fails_s;
        }
    }

    /// What it lets out in a cycle. `air_at` takes a time.
    pub fn emit(
        &mut self,
        cycle_s: &Range<f64>,
        air_at: impl Fn(f64) -> Surroundings,
    ) -> Vec<Emission> {
        let hole = self.at + self.shell.hole_height_m * DVec3::Z;
        let mut streams = [hole, self.at.with_z(self.floor_z)].map(|at| Stream::new(at, cycle_s));
        let mut emissions = Vec::new();
        loop {
            let now_s = self.state.next_tick_s;
            for (stream, vapour) in streams.iter_mut().zip(self.state.vapours) {
                stream.add(now_s - TICK_S..now_s, vapour);
            }
            if now_s >= cycle_s.end || self.is_idle() {
                break;
            }
            let puff = self.tick(now_s, &air_at(now_s));
            emissions.extend(puff.map(|puff| emission(self.at, puff, now_s - cycle_s.start, 0.0)));
        }
        emissions.extend(streams.into_iter().flat_map(Stream::emissions));
        emissions
    }

    /// Returns the puff of a burst.
    fn tick(&mut self, now_s: f64, air: &Surroundings) -> Option<Vapour> {
        self.state.broke_s.get_or_insert(now_s);
        let is_heated = self.is_doomed() && now_s + SLACK_S >= self.state.overheated_s;
        let bursts = is_heated || (self.bursts && self.state.contents.mass_kg > 0.0);
        let efflux = match bursts {
            true => self.shell.burst(&mut self.state.contents, is_heated),
            false => self.leak(now_s),
        };
        let (State { pool, vapours, .. }, fluid) = (&mut self.state, &self.shell.fluid);
        let (vapour, spilt_kg) = efflux.expand(fluid, air.pressure_pa);
        pool.add(spilt_kg, vapour.temperature_k, fluid, self.bund_m2);
        let jet = if bursts { Vapour::default() } else { vapour };
        *vapours = [jet.steadied(vapours[0]), pool.evaporate(fluid, air).steadied(vapours[1])];
        self.state.leaked_kg += efflux.liquid_kg + efflux.gas_kg;
        self.state.outflow_kg_s = (efflux.liquid_kg + efflux.gas_kg) / TICK_S;
        self.state.is_spent |= bursts;
        self.state.next_tick_s += TICK_S;
        bursts.then_some(vapour)
    }

    fn leak(&mut self, now_s: f64) -> Efflux {
        let is_shut = now_s + SLACK_S >= self.state.shut_s;
        if self.state.is_spent || (is_shut && self.kind == VesselKind::Tank) {
            return Efflux::default();
        } else if is_shut {
            self.state.contents.supply_pa = None;
        }
        let efflux = self.shell.drain(&mut self.state.contents);
        self.state.is_spent = efflux.liquid_kg + efflux.gas_kg < LEAST_RATE * TICK_S;
        efflux
    }

    /// Whether it is a tank that a fire is about to burst. A pipe only breaks.
    fn is_doomed(&self) -> bool {
        let State { overheated_s, contents, .. } = &self.state;
        self.kind == VesselKind::Tank && overheated_s.is_finite() && contents.mass_kg > 0.0
    }

    /// Whether it has broken, and further ticks would change nothing.
    fn is_idle(&self) -> bool {
        let State { broke_s, outflow_kg_s, pool, .. } = &self.state;
        broke_s.is_some() && *outflow_kg_s == 0.0 && pool.mass_kg == 0.0 && !self.is_doomed()
    }
}
