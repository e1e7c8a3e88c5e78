//! Tanks: what brigades pour out of them, and where they fill them.

use crate::district::{District, Index, holds};
use crate::spread::Amounts;
use glam::DVec3;
use rescuesim_sim_sdk::geometry::{Area, Map};
use rescuesim_sim_sdk::proto::{Command, CommandSpec, Outcome};
use rescuesim_sim_sdk::settings::BrigadeSettings;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, Step, required};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An agent that asks for all that it sees in its tank, as an `f32`, may ask this share too much.
const SLACK: f64 = 1e-6;

#[derive(Default, Serialize, Deserialize)]
pub struct Tanks {
    /// What each tank that is not full lacks.
    missing_kg: BTreeMap<Id, f64>,
    /// The brigade that is coupled to each hydrant in use.
    coupled: BTreeMap<usize, Id>,
    pub used_kg: f64,
    pub refilled_kg: f64,
}

pub struct Brigades {
    pub tanks: Tanks,
    pub settings: BrigadeSettings,
    cycle_s: f64,
    /// The refuges, and then the hydrants.
    taps: Vec<Area>,
    index: Index,
}

impl Brigades {
    pub fn new(map: &Map, settings: BrigadeSettings, cycle_s: f64) -> Self {
        let refuges = map.areas.iter().filter(|area| area.refuge).cloned();
        let hydrants = map.hydrants.iter().filter_map(|hydrant| {
            let &Area { id, kind, floor_z, .. } = map.area(hydrant.area)?;
            Some(Area { floor_z, ..Area::new(id, kind, hydrant.shape.clone()) })
        });
        let taps: Vec<_> = refuges.chain(hydrants).collect();
        let index = Index::new(taps.iter().map(|tap| &tap.shape));
        Self { tanks: Tanks::default(), settings, cycle_s, taps, index }
    }

    pub fn command_spec(&self) -> CommandSpec {
        extinguish_spec(WaterLimits {
            reach_m: self.settings.reach,
            water_kg: self.settings.flow * self.cycle_s,
            tank_kg: self.settings.tank,
            refuge_refill_kg: self.settings.refuge_refill * self.cycle_s,
            hydrant_refill_kg: self.settings.hydrant_refill * self.cycle_s,
        })
    }

    pub fn are_full(&self) -> bool {
        self.tanks.missing_kg.is_empty()
    }

    /// Answers the commands, and returns the flow onto each building, kg/s.
    pub fn extinguish(&mut self, step: &Step, district: &District, out: &mut Output) -> Amounts {
        let mut hoses = Amounts::new();
        for command in step.commands {
            let aimed = self.aim(command, step.world, district);
            let poured = aimed.and_then(|row| {
                let (water_kg, outcome) = self.pour(command)?;
                if water_kg > 0.0 {
                    *hoses.entry(row).or_default() += water_kg / self.cycle_s;
                    *self.tanks.missing_kg.entry(Id(command.agent)).or_default() += water_kg;
                    self.tanks.used_kg += water_kg;
                }
                Ok(outcome)
            });
            out.answer(poured.unwrap_or_else(Outcome::refused));
        }
        hoses
    }

    /// The building's row, or the reason for refusing. That never depends on whether it burns, which
    /// the agent may be unable to see.
    fn aim(&self, command: &Command, world: &World, district: &District) -> Result<usize, String> {
        let row = command.id("building").and_then(|id| district.row_of(id));
        let row = row.ok_or("`building` is not the id of a building")?;
        let building = &district.buildings[row];
        let id = building.area.id.0;
        if !building.can_burn() {
            return Err(format!("building {id} is a refuge or a centre, and cannot burn"));
        }
        let is_present = |&row: &usize| world.column(STATUS).is_some_and(|all| all[row] == PRESENT);
        let body = world.row_of(BODIES, Id(command.agent)).filter(is_present);
        let (body, positions) =
            body.zip(world.column(POSITION)).ok_or("the agent is not on foot")?;
        let (away_m, reach_m) =
            (positions[body].as_dvec2().distance(building.centroid), self.settings.reach);
        if away_m > reach_m {
            return Err(format!(
                "the centroid of building {id} is {away_m:.1} m away, and a hose reaches {reach_m} m"
            ));
        }
        Ok(row)
    }

    /// The kg that the command gets, or the reason for refusing it.
    fn pour(&self, command: &Command) -> Result<(f64, Outcome), String> {
        let (tank_kg, hose_kg) =
            (self.water_kg(Id(command.agent)), self.settings.flow * self.cycle_s);
        let most_kg = tank_kg.min(hose_kg);
        let asked_kg = command.numbers("water").first().copied().unwrap_or(most_kg);
        if asked_kg < 0.0 {
            return Err(format!("`water` is {asked_kg:?} kg: give 0 or more"));
        }
        if tank_kg <= SLACK * self.settings.tank {
            return Err("the tank is empty: fill it in a refuge or at a hydrant".into());
        }
        let outcome = match (asked_kg > most_kg * (1.0 + SLACK), tank_kg < hose_kg) {
            (false, _) => Outcome::done(),
            (true, true) => Outcome::partial(format!("the tank held only {tank_kg:.1} kg")),
            (true, false) => Outcome::partial(format!("a hose gives {hose_kg:.1} kg in a cycle")),
        };
        Ok((asked_kg.min(most_kg), outcome))
    }

    /// Fills tanks for as long as their brigades were at a tap during the cycle.
    pub fn refill(&mut self, world: &World) -> Result<()> {
        let (status, feet_z) = (required(world, STATUS)?, required(world, Z)?);
        let tracks = world.column(TRACK).unwrap_or(required(world, POSITION)?);
        let parts = tracks.len() / status.len().max(1);
        for part in 0..parts {
            let at_tap = self.tanks.missing_kg.iter().filter_map(|(&id, &missing_kg)| {
                let row = world.row_of(BODIES, id)?;
                (status[row] == PRESENT && hit_points(world)(row) > 0.0).then_some(())?;
                let head_z = f64::from(feet_z[row]) + HEAD_HEIGHT_M;
                let tap = self.tap_at(tracks[row * parts + part].as_dvec2().extend(head_z))?;
                Some((tap, id, missing_kg))
            });
            self.serve(at_tap.collect(), self.cycle_s / parts as f64);
        }
        Ok(())
    }

    /// Each has its tap, its id and what its tank lacks. A hydrant serves one until that is full or
    /// leaves, and then the emptiest.
    fn serve(&mut self, mut waiting: Vec<(usize, Id, f64)>, length_s: f64) {
        let Tanks { missing_kg, coupled, refilled_kg, .. } = &mut self.tanks;
        let was_coupled = std::mem::take(coupled);
        let is_new = |&(tap, id, _): &(usize, Id, f64)| was_coupled.get(&tap) != Some(&id);
        waiting.sort_by(|a, b| (a.0, is_new(a)).cmp(&(b.0, is_new(b))).then(b.2.total_cmp(&a.2)));
        for queue in waiting.chunk_by(|a, b| a.0 == b.0) {
            let mut hydrant_kg = self.settings.hydrant_refill * length_s;
            for &(tap, id, lack_kg) in queue {
                let is_refuge = self.taps[tap].refuge;
                let offered_kg =
                    if is_refuge { self.settings.refuge_refill * length_s } else { hydrant_kg };
                *refilled_kg += offered_kg.min(lack_kg);
                if offered_kg >= lack_kg {
                    missing_kg.remove(&id);
                    hydrant_kg -= lack_kg;
                    continue;
                }
                missing_kg.insert(id, lack_kg - offered_kg);
                if !is_refuge {
                    coupled.insert(tap, id);
                    break;
                }
            }
        }
    }

    fn tap_at(&self, head: DVec3) -> Option<usize> {
        let near = self.index.touching(head.truncate(), head.truncate());
        near.filter(|&tap| holds(&self.taps[tap], head)).min()
    }

    fn water_kg(&self, brigade: Id) -> f64 {
        (self.settings.tank - self.tanks.missing_kg.get(&brigade).unwrap_or(&0.0)).max(0.0)
    }

    pub fn publish(&self, world: &World, out: &mut Output) {
        if let Some(kinds) = world.column(KIND) {
            let water =
                |(&id, &kind)| if kind == FIRE_BRIGADE { self.water_kg(id) as f32 } else { 0.0 };
            out.write(WATER, &world.ids(BODIES).iter().zip(kinds).map(water).collect::<Vec<_>>());
        }
        out.report("fire.water_used_kg", self.tanks.used_kg);
        out.report("fire.water_refilled_kg", self.tanks.refilled_kg);
    }
}
