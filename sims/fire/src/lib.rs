//! Spreads fire between buildings, and lets brigades put it out. `docs/fire.md` has the model.

mod blaze;
mod brigades;
mod clock;
mod district;
mod flame;
mod hearth;
mod sparks;
mod spread;
mod view;
mod warnings;

use brigades::Brigades;
use district::District;
use rescuesim_sim_sdk::anyhow::ensure;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, Warner};
use rescuesim_sim_sdk::{decode_state, encode_state, exposed, exposure_columns, required};
use spread::{Amounts, Spread};
use std::{mem, ops::Range};

/// The heat released on each m2 of floor that kills whoever is inside meanwhile, J: one minute of a
/// wooden building's fire at its peak. Our own guess.
const LETHAL_J_M2: f64 = 15e6;

pub struct Fire {
    spread: Spread,
    brigades: Brigades,
    cycle_s: f64,
    /// In this cycle, from its first stage to its second, J.
    released_j: Amounts,
    warner: Warner,
}

impl Fire {
    pub fn new(Setup { map, settings }: Setup) -> Result<Self> {
        let cycle_s = settings.cycle.0;
        let brigades = Brigades::new(&map, settings.brigade.clone(), cycle_s);
        let spread = Spread::new(District::new(map.areas), settings)?;
        Ok(Self {
            spread,
            brigades,
            cycle_s,
            released_j: Amounts::new(),
            warner: Warner::default(),
        })
    }

    fn times_s(&self, cycle: u32) -> Range<f64> {
        f64::from(cycle - 1) * self.cycle_s..f64::from(cycle) * self.cycle_s
    }

    fn burn(&mut self, step: &Step, out: &mut Output) {
        let hoses = self.brigades.extinguish(step, &self.spread.district, out);
        let (times_s, coming_s) = (self.times_s(step.cycle), self.times_s(step.cycle + 1));
        let broken = step.world.column(BROKENNESS).unwrap_or_default();
        self.released_j = self.spread.advance(times_s.clone(), &hoses, broken);
        if clock::has_tick(times_s.start..coming_s.end) {
            self.publish(coming_s, out);
        }
    }

    /// The buildings as they are, and their heat in the coming cycle.
    fn publish(&self, coming_s: Range<f64>, out: &mut Output) {
        let rows = self.spread.district.buildings.len();
        let [mut heat_w, mut burnt, mut rise_k] = [(); 3].map(|()| vec![0.0; rows]);
        let (mut fieryness, mut counts, mut released_j) = (vec![0; rows], [0; 9], 0.0);
        for (row, heat_j) in self.spread.forecast_j(coming_s) {
            heat_w[row] = (heat_j / self.cycle_s) as f32;
        }
        for (row, hearth) in self.spread.hearths() {
            (burnt[row], rise_k[row]) = (hearth.blaze.burnt() as f32, hearth.rise_k.round() as f32);
            fieryness[row] = hearth.fieryness();
            counts[usize::from(fieryness[row])] += 1;
            released_j += hearth.blaze.released_j();
        }
        out.write(HEAT_RELEASE, &heat_w);
        out.write(BURNT, &burnt);
        out.write(TEMPERATURE, &rise_k);
        out.write(FIERYNESS, &fieryness);
        let [burning, put_out, burnt_out] =
            [1..4, 5..8, 8..9].map(|codes| f64::from(counts[codes].iter().sum::<u32>()));
        out.report("fire.ignited_buildings", burning + put_out + burnt_out);
        out.report("fire.burning_buildings", burning);
        out.report("fire.put_out_buildings", put_out);
        out.report("fire.burnt_out_buildings", burnt_out);
        out.report("fire.explosions", self.spread.state.explosions.into());
        out.report("fire.heat_released_j", released_j);
    }

    fn warn(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let all = self.spread.district.buildings.iter().zip(required(step.world, HEAT_RELEASE)?);
        let fires =
            all.filter(|(_, heat_w)| **heat_w > 0.0).map(|(it, &heat_w)| (it, heat_w.into()));
        self.warner.warn("fire", step, out, || warnings::of(&Vec::from_iter(fires)));
        Ok(())
    }

    fn burn_those_inside(&mut self, world: &World, out: &mut Output) -> Result<()> {
        let (released_j, district) = (mem::take(&mut self.released_j), &self.spread.district);
        if released_j.is_empty() {
            return Ok(());
        }
        let mut harms = Vec::new();
        for body in exposed(world)? {
            let rows = body.breathing_points().filter_map(|nose| district.around(nose));
            let heats = rows
                .filter_map(|row| Some(released_j.get(&row)? / district.buildings[row].floor_m2()));
            let share = heats.sum::<f64>() / body.parts as f64 / LETHAL_J_M2;
            let is_brigade = world.column(KIND).is_some_and(|all| all[body.row] == FIRE_BRIGADE);
            let share = share * if is_brigade { self.brigades.settings.exposure } else { 1.0 };
            if share > 0.0 {
                harms.push((body.id, share as f32 * FULL_HIT_POINTS));
            }
        }
        out.harm("fire", &harms);
        Ok(())
    }
}

impl Simulator for Fire {
    fn register(&self) -> Registration {
        let columns =
            [HEAT_RELEASE.spec(), BURNT.spec(), FIERYNESS.spec(), TEMPERATURE.spec(), WATER.spec()];
        let commands = vec![self.brigades.command_spec()];
        let reads = [exposure_columns(), vec![BROKENNESS.full_name()]].concat();
        Registration {
            schema: Some(Schema { columns: columns.into(), commands, ..Schema::default() }),
            stages: vec![Stage::Sources.into(), Stage::Exposure.into()],
            subscription: Some(Subscription { columns: reads, ..Subscription::default() }),
        }
    }

    fn start(&mut self, world: &World, out: &mut Output) -> Result<()> {
        let of_map = self.spread.district.buildings.iter().map(|building| building.area.id.0);
        let of_table = world.ids(BUILDINGS).iter().map(|id| id.0);
        ensure!(of_map.eq(of_table), "the table `buildings` does not match the map");
        self.publish(self.times_s(1), out);
        self.brigades.publish(world, out);
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        if step.stage == Stage::Sources {
            self.burn(step, out);
            return Ok(());
        }
        self.warn(step, out)?;
        if !self.brigades.are_full() {
            self.brigades.refill(step.world)?;
            self.brigades.publish(step.world, out);
        } else if self.warner.is_all_clear() {
            // A fire's heat is published a cycle ahead, so it needs a step before it starts.
            out.sleep_until((self.spread.next_change_s() - 2.0 * self.cycle_s).max(0.0));
        }
        self.burn_those_inside(step.world, out)
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&(&self.spread.state, &self.brigades.tanks, &self.warner))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        (self.spread.state, self.brigades.tanks, self.warner) = decode_state(state)?;
        Ok(())
    }
}
