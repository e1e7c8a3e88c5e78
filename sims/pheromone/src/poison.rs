//! The harm that toxic pheromones do. It is linear in the level, as in the air paper's formula 4.

use crate::fading::Fading;
use rescuesim_sim_sdk::proto::Subscription;
use rescuesim_sim_sdk::settings::Pheromone;
use rescuesim_sim_sdk::{Breathers, Inhaled, Output, Result, Setup, Step, inhaled_layers};

pub struct Poison {
    /// The toxic ones.
    kinds: Vec<Pheromone>,
    breathers: Breathers,
    cycle_s: f64,
}

impl Poison {
    /// `None` if no kind is toxic.
    pub fn new(Setup { map, settings }: &Setup) -> Option<Self> {
        let kinds =
            Vec::from_iter(settings.pheromones.iter().filter(|kind| kind.toxicity > 0.0).cloned());
        let cycle_s = settings.cycle.0;
        (!kinds.is_empty()).then(|| Self { kinds, breathers: Breathers::new(map), cycle_s })
    }

    pub fn reads(&self) -> Subscription {
        let substances = self.kinds.iter().filter_map(Pheromone::air_layer);
        let layers =
            substances.flat_map(|name| Vec::from_iter(inhaled_layers(&name, self.cycle_s)));
        Subscription {
            columns: self.breathers.columns(self.kinds.iter().filter_map(Pheromone::air_layer)),
            layers: layers.collect(),
            ..Subscription::default()
        }
    }

    pub fn harm(&self, step: &Step, out: &mut Output) -> Result<()> {
        for kind in &self.kinds {
            // The air's layers hold a mean over the cycle, but the ground's what is left at its end.
            let faded = Fading::of(kind).mean_over_end(step.cycle_s);
            let layers = [(kind.ground_layer().map(String::from), faded), (kind.air_layer(), 1.0)];
            for (name, weight) in layers {
                let Some(layer) = name
                    .and_then(|name| Inhaled::of(step.world, &self.breathers, &name, step.cycle_s))
                else {
                    continue;
                };
                let per_level = kind.toxicity * weight * step.cycle_s / 60.0;
                let harms = self.breathers.all_in(step.world)?.filter_map(|body| {
                    let hit_points = (per_level * layer.mean(&body, |level| level)) as f32;
                    (hit_points > 0.0).then_some((body.id, hit_points.min(f32::MAX)))
                });
                out.harm(&kind.name, &Vec::from_iter(harms));
            }
        }
        Ok(())
    }
}
