//! Adds harm up into hit points.

use rescuesim_sim_sdk::proto::{Contribution, Registration, Schema, Stage};
use rescuesim_sim_sdk::world::standard::{BODIES, HIT_POINTS, harm_spec};
use rescuesim_sim_sdk::world::{Id, World};
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step};
use rescuesim_sim_sdk::{decode_state, encode_state, required, targeted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
struct Toll {
    lost_hit_points: f64,
    /// A death counts for the cause that took the last hit point.
    deaths: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Health {
    /// Of those who have been harmed. The column's `f32` would lose the tiny harms of short cycles.
    exact_hit_points: BTreeMap<Id, f64>,
    /// By cause.
    tolls: BTreeMap<String, Toll>,
}

impl Health {
    pub fn new(_setup: Setup) -> Result<Self> {
        Ok(Self::default())
    }

    /// Returns those who die of it.
    fn take(&mut self, harms: &Contribution, world: &World, hit_points: &mut [f32]) -> Vec<Id> {
        let (toll, mut dead) = (self.tolls.entry(harms.subject.clone()).or_default(), Vec::new());
        for (id, harm) in targeted(harms, "hit_points") {
            let living = world.row_of(BODIES, id).filter(|&row| hit_points[row] > 0.0);
            let Some(row) = living else { continue };
            let left = self.exact_hit_points.entry(id).or_insert(hit_points[row].into());
            let lost = left.min(harm.into());
            *left -= lost;
            toll.lost_hit_points += lost;
            hit_points[row] = *left as f32;
            if hit_points[row] == 0.0 {
                toll.deaths += 1;
                dead.push(id);
            }
        }
        dead
    }
}

impl Simulator for Health {
    fn register(&self) -> Registration {
        let (columns, contributions) = (vec![HIT_POINTS.spec()], vec![harm_spec()]);
        let schema = Schema { columns, contributions, ..Schema::default() };
        Registration {
            schema: Some(schema),
            stages: vec![Stage::Health.into()],
            subscription: None,
        }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let mut hit_points = required(step.world, HIT_POINTS)?.to_vec();
        let harms = step.contributions.iter();
        let dead = harms.flat_map(|harms| self.take(harms, step.world, &mut hit_points));
        out.slow("death", &dead.map(|id| (id, 0.0)).collect::<Vec<_>>());
        out.write(HIT_POINTS, &hit_points);
        for (cause, toll) in &self.tolls {
            out.report(format!("{cause}.deaths"), toll.deaths.into());
            out.report(format!("{cause}.lost_hit_points"), toll.lost_hit_points);
        }
        out.sleep_until(f64::INFINITY);
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(self)
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        *self = decode_state(state)?;
        Ok(())
    }
}
