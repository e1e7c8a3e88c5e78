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
use glam::FloatExt;
use rescuesim_sim_sdk::anyhow::ensure;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step, Warner, smoke_part_count};
use rescuesim_sim_sdk::{decode_state, encode_state, exposed, exposure_columns};
use spread::{Amounts, Spread};
use std::{mem, ops::Range};

/// The heat released on each m2 of floor that kills whoever is inside meanwhile, J: one minute of a
/// wooden building's fire at its peak. Our own guess.
const LETHAL_J_M2: f64 = 15e6;

pub struct Fire {
    spread: Spread,
    brigades: Brigades,
    cycle_s: f64,
    parts: usize,
    /// In each part of this cycle, from its first stage to its second, J.
    released_j: Vec<Amounts>,
    warner: Warner,
}

impl Fire {
    pub fn new(Setup { map, settings }: Setup) -> Result<Self> {
        let (cycle_s, parts) = (settings.cycle.0, smoke_part_count(&settings));
        let brigades = Brigades::new(&map, settings.brigade.clone(), cycle_s);
        let spread = Spread::new(District::new(map.areas), settings)?;
        Ok(Self {
            spread,
            brigades,
            cycle_s,
            parts,
            released_j: Vec::new(),
            warner: Warner::default(),
        })
    }

    fn times_s(&self, cycle: u32) -> Range<f64> {
        f64::from(cycle - 1) * self.cycle_s..f64::from(cycle) * self.cycle_s
    }

    fn parts_of(&self, times_s: Range<f64>) -> Vec<Range<f64>> {
        let end_s = |part| times_s.start.lerp(times_s.end, part as f64 / self.parts as f64);
        (0..self.parts).map(|part| end_s(part)..end_s(part + 1)).collect()
    }

    fn burn(&mut self, step: &Step, out: &mut Output) {
        let hoses = self.brigades.extinguish(step, &self.spread.district, out);
        let (times_s, coming_s) = (self.times_s(step.cycle), self.times_s(step.cycle + 1));
        let broken = step.world.column(BROKENNESS).unwrap_or_default();
        for part_s in self.parts_of(times_s.clone()) {
            self.released_j.push(self.spread.advance(part_s.clone(), &hoses, broken));
            if clock::has_tick(part_s.clone()) {
                let find = || warnings::of(&self.spread.fires());
                self.warner.warn_from(part_s.end, "fire", out, find);
            }
        }
        if clock::has_tick(times_s.start..coming_s.end) {
            self.publish(coming_s, out);
        }
    }

    /// The buildings as they are, and their heat in the coming cycle.
    fn publish(&self, coming_s: Range<f64>, out: &mut Output) {
        let rows = self.spread.district.buildings.len();
        let [mut heat_w, mut burnt, mut rise_k] = [(); 3].map(|()| vec![0.0; rows]);
        let (mut fieryness, mut counts, mut released_j) = (vec![0; rows], [0; 9], 0.0);
        for (row, heat_j) in self.spread.forecast_j(coming_s.clone()) {
            heat_w[row] = (heat_j / self.cycle_s) as f32;
        }
        for (row, hearth) in self.spread.hearths() {
            (burnt[row], rise_k[row]) = (hearth.blaze.burnt() as f32, hearth.rise_k.round() as f32);
            fieryness[row] = hearth.fieryness();
            counts[usize::from(fieryness[row])] += 1;
            released_j += hearth.blaze.released_j();
        }
        out.write(HEAT_RELEASE, &heat_w);
        if self.parts > 1 {
            out.write(HEAT_PARTS, &self.forecast_parts_w(coming_s));
        }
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

    /// By row, and then by part.
    fn forecast_parts_w(&self, coming_s: Range<f64>) -> Vec<f32> {
        let mut heats_w = vec![0.0; self.spread.district.buildings.len() * self.parts];
        let mut before_j = Amounts::new();
        for (part, part_s) in self.parts_of(coming_s.clone()).into_iter().enumerate() {
            let so_far_j = self.spread.forecast_j(coming_s.start..part_s.end);
            for (row, heat_j) in &so_far_j {
                let added_j = heat_j - before_j.get(row).unwrap_or(&0.0);
                heats_w[row * self.parts + part] = (added_j / (part_s.end - part_s.start)) as f32;
            }
            before_j = so_far_j;
        }
        heats_w
    }

    fn burn_those_inside(&mut self, world: &World, out: &mut Output) -> Result<()> {
        let (released_j, district) = (mem::take(&mut self.released_j), &self.spread.district);
        if released_j.iter().all(Amounts::is_empty) {
            return Ok(());
        }
        let mut harms = Vec::new();
        for body in exposed(world)? {
            let samples = body.parts.max(self.parts);
            let heats = (0..samples).filter_map(|sample| {
                let row = district.around(body.nose(body.point_in(sample, samples)?))?;
                let heat_j = released_j[sample * self.parts / samples].get(&row)?;
                Some(heat_j / district.buildings[row].floor_m2())
            });
            let share = heats.sum::<f64>() * self.parts as f64 / samples as f64 / LETHAL_J_M2;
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
        let in_parts = (self.parts > 1).then(|| HEAT_PARTS.spec_repeated(self.parts));
        let commands = vec![self.brigades.command_spec()];
        let reads = [exposure_columns(), vec![BROKENNESS.full_name()]].concat();
        Registration {
            schema: Some(Schema {
                columns: columns.into_iter().chain(in_parts).collect(),
                commands,
                ..Schema::default()
            }),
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
