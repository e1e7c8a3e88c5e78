//! One kind of pheromone: what lies on the ground, what goes to the air, and the books of both.

use crate::deposits::Droplet;
use crate::fading::Fading;
use crate::marks::Marks;
use crate::vents::Vents;
use rescuesim_sim_sdk::anyhow::Context;
use rescuesim_sim_sdk::geometry::Solids;
use rescuesim_sim_sdk::proto::{LayerSpec, Stage};
use rescuesim_sim_sdk::settings::Pheromone;
use rescuesim_sim_sdk::world::Layer;
use rescuesim_sim_sdk::{Output, Result, Step};
use serde::{Deserialize, Serialize};

pub struct Kind {
    pub settings: Pheromone,
    /// On the ground. A gas has none.
    pub layer: Option<LayerSpec>,
    pub stock: Stock,
    fading: Fading,
}

/// The first mass is the sum of the other three.
#[derive(Default, Serialize, Deserialize)]
pub struct Stock {
    deposited_kg: f64,
    on_ground_kg: f64,
    decayed_kg: f64,
    to_air_kg: f64,
    vents: Vents,
}

impl Kind {
    pub fn new(settings: &Pheromone, heights_m: &[f64]) -> Self {
        let layer = settings.ground_layer().map(|name| LayerSpec {
            name: name.into(),
            unit: "mg/m2".into(),
            cell_m: settings.cell,
            heights_m: heights_m.into(),
            smell_threshold: settings.least_smelt_on_ground(),
            harmful_above: settings.harmful_level().unwrap_or(0.0),
            team: settings.team_number,
            ..LayerSpec::default()
        });
        Self {
            settings: settings.clone(),
            layer,
            stock: Stock::default(),
            fading: Fading::of(settings),
        }
    }

    /// Lays the drops. In the cycle's first stage the older marks fade too.
    pub fn advance(
        &mut self,
        drops: Vec<Droplet>,
        step: &Step,
        solids: Option<&Solids>,
        out: &mut Output,
    ) -> Result<()> {
        let is_fading = step.stage == Stage::Sources && self.stock.on_ground_kg > 0.0;
        let share_left = if is_fading { self.fading.share_left(step, 0.0) as f32 } else { 1.0 };
        if drops.is_empty() && share_left == 1.0 {
            return Ok(());
        }
        self.stock.deposited_kg += mass_of(&drops);
        let airborne = match self.settings.ground_layer() {
            Some(name) => {
                let layer = step.world.layer(name).context("a pheromone's layer is missing")?;
                self.mark(layer, share_left, drops, step, out)
            }
            None => drops,
        };
        if let (Some(substance), Some(solids)) = (self.settings.air_layer(), solids) {
            self.stock.to_air_kg += mass_of(&airborne);
            out.emit(&substance, &self.stock.vents.gather(airborne, &self.settings, solids));
        }
        self.report(out);
        Ok(())
    }

    /// Returns what evaporates.
    fn mark(
        &mut self,
        layer: &Layer,
        share_left: f32,
        drops: Vec<Droplet>,
        step: &Step,
        out: &mut Output,
    ) -> Vec<Droplet> {
        let (stock, fading) = (&mut self.stock, self.fading);
        let (mut marks, mut vapour) = (Marks::on(layer), Vec::new());
        let times_s = fading.times_s(step);
        let mut lose = |place, lost_kg: f64| {
            let mass_kg = lost_kg * fading.volatile_share;
            stock.decayed_kg += lost_kg - mass_kg;
            if mass_kg > 0.0 {
                vapour.push(Droplet { place, mass_kg, times_s: times_s.clone() });
            }
        };
        if share_left < 1.0 {
            stock.on_ground_kg = marks.fade(share_left, &mut lose);
        }
        for Droplet { place, mass_kg, times_s } in drops {
            let kept_kg = mass_kg * fading.share_left(step, times_s.start.midpoint(times_s.end));
            marks.deposit(place, kept_kg);
            stock.on_ground_kg += kept_kg;
            lose(place, mass_kg - kept_kg);
        }
        marks.publish(out);
        vapour
    }

    pub fn next_fade_s(&self, step: &Step) -> Option<f64> {
        (self.stock.on_ground_kg > 0.0).then(|| self.fading.next_s(step))
    }

    pub fn report(&self, out: &mut Output) {
        let Stock { deposited_kg, on_ground_kg, decayed_kg, to_air_kg, .. } = self.stock;
        let figures = [
            ("deposited", deposited_kg),
            ("on_ground", on_ground_kg),
            ("decayed", decayed_kg),
            ("to_air", to_air_kg),
        ];
        for (name, mass_kg) in figures {
            out.report(format!("{}.{name}_kg", self.settings.name), mass_kg);
        }
    }
}

fn mass_of(drops: &[Droplet]) -> f64 {
    drops.iter().map(|drop| drop.mass_kg).sum()
}
