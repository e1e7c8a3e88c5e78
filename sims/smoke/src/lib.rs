//! Turns fires into smoke and keeps each person's smoke dose.

mod effects;
mod plume;

use effects::{LETHAL_DOSE, Toxicant, groping, vigour, warnings};
use plume::{Outlets, YIELDS};
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::AreaKind;
use rescuesim_sim_sdk::proto::{Registration, Schema, Stage, Subscription};
use rescuesim_sim_sdk::settings::{CARBON_MONOXIDE, SOOT};
use rescuesim_sim_sdk::world::standard::{
    BODIES, BUILDINGS, FIRE_BRIGADE, HEAT_PARTS, HEAT_RELEASE, KIND,
};
use rescuesim_sim_sdk::world::{Column, Id, World};
use rescuesim_sim_sdk::{Breathers, Warner, decode_state, encode_state, exposed, required};
use rescuesim_sim_sdk::{Casualties, Emission, Inhaled, Output, Result, Setup, Simulator, Step};
use rescuesim_sim_sdk::{Glimpses, inhaled_layers};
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

    /// With what burning buildings hold of their own smoke, which the air gets only outside them.
    fn inhaled<'a>(&'a self, substance: &str, step: &Step<'a>) -> Option<Inhaled<'a>> {
        let mut inhaled = Inhaled::of(step.world, &self.breathers, substance, step.cycle_s)?;
        let (_, kg_per_kg) = YIELDS.into_iter().find(|(name, _)| *name == substance)?;
        let inside = |(row, heats_w): &(usize, Vec<f32>)| {
            let level = |&heat_w: &f32| kg_per_kg * self.outlets[*row].burnt_inside(heat_w.into());
            (*row, heats_w.iter().map(level).collect())
        };
        inhaled.add_indoors(self.fires.iter().map(inside));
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

    fn warn(&mut self, step: &Step, out: &mut Output) {
        self.warner.warn_of_cloud(CAUSE, &self.glimpses, step, out, |glimpse| {
            warnings(step.world, glimpse, &self.breathers)
        });
    }

    fn expose(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let injuries = self.add_doses(step, out)?;
        self.casualties.hurt(CAUSE, &injuries, out);
        let hindrances = self.hindrances(step, &injuries)?;
        self.fires.clear();
        let sight = |id| 1.0 - hindrances.get(&id).unwrap_or(&0.0);
        self.casualties.slow(CAUSE, |id, injury| sight(id) * vigour(injury * LETHAL_DOSE), out);
        out.report("smoke.exposed_people", self.casualties.count() as f64);
        self.warn(step, out);
        if self.warner.is_all_clear() && self.is_over(step) {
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
                doses[body.row] += dose as f32;
                injuries.push((body.id, dose / LETHAL_DOSE));
            }
        }
        out.write(SMOKE_DOSE, &doses);
        Ok(injuries)
    }

    /// The share of their speed that those in the smoke lose to poor sight.
    fn hindrances(&self, step: &Step, in_smoke: &[(Id, f64)]) -> Result<BTreeMap<Id, f64>> {
        let Some(soot) = self.inhaled(SOOT, step) else {
            return Ok(BTreeMap::new());
        };
        let extinction = step.world.layer(SOOT).map_or(0.0, |layer| layer.spec.extinction);
        let mut ids = in_smoke.iter().map(|&(id, _)| id).peekable();
        let bodies = exposed(step.world)?.filter(|body| ids.next_if_eq(&body.id).is_some());
        Ok(bodies
            .map(|body| (body.id, soot.mean(&body, |mg_m3| groping(mg_m3 * extinction))))
            .collect())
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
        encode_state(&(&self.casualties, &self.warner))
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        (self.casualties, self.warner) = decode_state(state)?;
        Ok(())
    }
}
