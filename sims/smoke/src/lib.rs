//! Turns fires into smoke and keeps each person's smoke dose.

mod effects;
mod haze;
mod plume;

use effects::{LETHAL_DOSE, Toxicant, vigour, warnings};
use plume::{Outlets, YIELDS};
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::AreaKind;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::{CARBON_MONOXIDE, SOOT};
use rescuesim_sim_sdk::world::standard::{
    BODIES, BUILDINGS, FIRE_BRIGADE, HEAT_PARTS, HEAT_RELEASE, KIND,
};
use rescuesim_sim_sdk::world::{Column, Id, World};
use rescuesim_sim_sdk::{Breathers, Warner, decode_state, encode_state, required};
use rescuesim_sim_sdk::{Casualties, Emission, Inhaled, Output, Result, Setup, Simulator, Step};
use rescuesim_sim_sdk::{Glimpses, Hindrance, IndoorLevels, Look, inhaled_layers};
use std::collections::BTreeMap;

const SMOKE_DOSE: Column<f32> = Column::new(BODIES, "smoke_dose", "").felt();
const CAUSE: &str = "smoke";

pub struct Smoke {
    /// By row of `buildings`.
    outlets: Vec<Outlets>,
    /// Those of this cycle, from its first stage to its last.
    fires: Vec<(usize, Vec<f32>)>,
    toxicants: Vec<Toxicant>,
    /// Whether smoke may come while nothing burns: from a leak, or back on a wind that turns.
    comes_unannounced: bool,
    /// The share of a dose that gets through a fire brigade's gear.
    brigade_exposure: f64,
    cycle_s: f64,
    breathers: Breathers,
    casualties: Casualties,
    glimpses: Glimpses,
    warner: Warner,
    /// As the crowd was last told.
    haze: Vec<Hindrance>,
}

impl Smoke {
    pub fn new(setup: Setup) -> Result<Self> {
        let settings = &setup.settings;
        let buildings = setup.map.areas.iter().filter(|area| area.kind == AreaKind::Building);
        let gas = settings.gas(CARBON_MONOXIDE).context("carbon monoxide is unknown")?;
        let mut toxicants = vec![Toxicant::Soot];
        // Where carbon monoxide also leaks, all of it counts towards a toxic load instead.
        if !settings.is_poison(CARBON_MONOXIDE) {
            let mg_m3_per_ppm = settings.weather.gas_density(gas.molar_mass);
            toxicants.push(Toxicant::CarbonMonoxide { mg_m3_per_ppm });
        }
        Ok(Self {
            outlets: buildings.map(Outlets::of).collect(),
            fires: Vec::new(),
            toxicants,
            comes_unannounced: settings.is_released(SOOT) || !settings.weather.changes.is_empty(),
            brigade_exposure: settings.brigade.exposure,
            cycle_s: settings.cycle.0,
            breathers: Breathers::new(&setup.map),
            casualties: Casualties::default(),
            glimpses: Glimpses::new(SOOT, settings.cycle.0),
            warner: Warner::default(),
            haze: Vec::new(),
        })
    }

    fn emit(&mut self, step: &Step, out: &mut Output) {
        self.fires = fires(step.world).collect();
        let parts = self.fires.first().map_or(0, |(_, heats_w)| heats_w.len());
        let part_s = step.cycle_s / parts as f64;
        let in_part = |part: usize| {
            let all =
                self.fires.iter().map(|(row, heats_w)| (&self.outlets[*row], heats_w[part].into()));
            let burning = Vec::from_iter(all.filter(|&(_, heat_w)| heat_w > 0.0));
            let start_s = (part as f64 * part_s) as f32;
            plume::burnt(&burning, part_s).into_iter().map(move |fuel| Emission { start_s, ..fuel })
        };
        let burnt: Vec<_> = (0..parts).flat_map(in_part).collect();
        for (substance, kg_per_kg) in YIELDS {
            let made = |fuel: &Emission| Emission { mass_kg: fuel.mass_kg * kg_per_kg, ..*fuel };
            out.emit(substance, &burnt.iter().map(made).collect::<Vec<_>>());
        }
    }

    /// What burning buildings hold of their own smoke, which the air gets only outside them: by row,
    /// mg/m3 in each part of the cycle.
    fn held_inside(&self, substance: &str) -> BTreeMap<usize, Vec<f32>> {
        let of_it = YIELDS.into_iter().find(|(name, _)| *name == substance);
        let kg_per_kg = of_it.map_or(0.0, |(_, share)| share);
        let inside = |(row, heats_w): &(usize, Vec<f32>)| {
            let level = |&heat_w: &f32| kg_per_kg * self.outlets[*row].burnt_inside(heat_w.into());
            (*row, heats_w.iter().map(level).collect())
        };
        self.fires.iter().map(inside).collect()
    }

    fn inhaled<'a>(&'a self, substance: &str, step: &Step<'a>) -> Option<Inhaled<'a>> {
        let mut inhaled = Inhaled::of(step.world, &self.breathers, substance, step.cycle_s)?;
        inhaled.add_indoors(self.held_inside(substance).into_iter());
        Some(inhaled)
    }

    /// Whether nothing burns and the air is clean, for good unless a building catches fire.
    fn is_over(&self, step: &Step) -> bool {
        let is_clean = |name| {
            step.world.layer(name).is_none_or(|layer| layer.tiles().is_empty())
                && self.inhaled(name, step).is_none()
        };
        !self.comes_unannounced
            && fires(step.world).next().is_none()
            && self.toxicants.iter().map(Toxicant::layer).all(is_clean)
    }

    /// Tells the crowd where not to go, and where it is slow to go.
    fn warn(&mut self, step: &Step, out: &mut Output) {
        for look in self.glimpses.looks(step) {
            let find = || warnings(step.world, &look, &self.breathers);
            self.warner.warn_from(look.time_s, CAUSE, out, find);
            let haze = self.haze_in(step.world, &look).unwrap_or_default();
            if haze != self.haze {
                out.hinder(look.time_s as f32, CAUSE, &haze);
                self.haze = haze;
            }
        }
    }

    fn haze_in(&self, world: &World, look: &Look) -> Option<Vec<Hindrance>> {
        let (seeped, own) = (IndoorLevels::of(world, SOOT), self.held_inside(SOOT));
        let indoors = (0..self.outlets.len()).map(|row| {
            let own = own.get(&row).and_then(|parts| parts.get(look.part.unwrap_or(0)));
            seeped.at(row, look.part) + own.unwrap_or(&0.0)
        });
        let extinction = world.layer(SOOT)?.spec.extinction;
        Some(haze::hindrances(world.layer(look.layer)?, extinction, indoors))
    }

    fn expose(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let injuries = self.add_doses(step, out)?;
        self.casualties.hurt(CAUSE, &injuries, out);
        self.casualties.slow(CAUSE, |injury| vigour(injury * LETHAL_DOSE), out);
        out.report("smoke.exposed_people", self.casualties.count() as f64);
        self.warn(step, out);
        self.fires.clear();
        if self.warner.is_all_clear() && self.haze.is_empty() && self.is_over(step) {
            out.sleep_until(f64::INFINITY);
        }
        Ok(())
    }

    /// Adds this cycle's doses, and returns each as a share of the dose that kills.
    fn add_doses(&self, step: &Step, out: &mut Output) -> Result<Vec<(Id, f64)>> {
        let in_the_air = self
            .toxicants
            .iter()
            .filter_map(|toxicant| Some((toxicant, self.inhaled(toxicant.layer(), step)?)));
        let (in_the_air, mut injuries): (Vec<_>, _) = (in_the_air.collect(), Vec::new());
        let mut doses = required(step.world, SMOKE_DOSE)?.to_vec();
        let kinds = step.world.column(KIND).unwrap_or_default();
        for body in self.breathers.all_in(step.world)? {
            let rates = in_the_air.iter().map(|(toxicant, inhaled)| {
                inhaled.mean(&body, |mg_m3| toxicant.dose_per_minute(mg_m3))
            });
            let is_brigade = kinds.get(body.row) == Some(&FIRE_BRIGADE);
            let share = if is_brigade { self.brigade_exposure } else { 1.0 };
            let dose = share * rates.sum::<f64>() * step.cycle_s / 60.0;
            if dose > 0.0 {
                doses[body.row] += dose.min(LETHAL_DOSE * body.vitality) as f32;
                injuries.push((body.id, dose / LETHAL_DOSE));
            }
        }
        out.write(SMOKE_DOSE, &doses);
        Ok(injuries)
    }
}

/// The row of each building that burns in the coming cycle, and its heat release in each part of it.
fn fires(world: &World) -> impl Iterator<Item = (usize, Vec<f32>)> {
    let means_w = world.column(HEAT_RELEASE).unwrap_or_default();
    let heats_w = world.column(HEAT_PARTS).unwrap_or(means_w);
    let parts = heats_w.len() / means_w.len().max(1);
    let rows = (0..means_w.len()).filter(|&row| means_w[row] > 0.0);
    rows.map(move |row| (row, heats_w[row * parts..][..parts].into()))
}

impl Simulator for Smoke {
    fn register(&self) -> Registration {
        let mut columns = self.breathers.columns(self.toxicants.iter().map(Toxicant::layer));
        columns.extend([HEAT_RELEASE.full_name(), HEAT_PARTS.full_name()]);
        let layers = self
            .toxicants
            .iter()
            .flat_map(|kind| inhaled_layers(kind.layer(), self.cycle_s))
            .chain(self.glimpses.layers.clone())
            .collect();
        let stages =
            [Stage::Sources].into_iter().chain(self.glimpses.stage()).chain([Stage::Exposure]);
        let waking_tables = vec![BUILDINGS.into()];
        let reads = Subscription { columns, layers, waking_tables, ..Subscription::default() };
        Registration {
            schema: Some(Schema { columns: vec![SMOKE_DOSE.spec()], ..Schema::default() }),
            stages: stages.map(Into::into).collect(),
            subscription: Some(reads),
        }
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        match step.stage {
            Stage::Sources => self.emit(step, out),
            Stage::Notice => self.warn(step, out),
            _ => self.expose(step, out)?,
        }
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&(&self.casualties, &self.warner, &self.haze))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        (self.casualties, self.warner, self.haze) = decode_state(state)?;
        Ok(())
    }
}
