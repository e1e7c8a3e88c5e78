//! Turns injuries into harm and slowing.

use crate::Output;
use rescuesim_world::{Id, standard::FULL_HIT_POINTS};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The least change of a slow factor that is worth sending.
const NOTICEABLE_SLOWING: f32 = 0.02;

/// How badly one simulator has hurt each body, and how much it has slowed it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Casualties(BTreeMap<Id, Casualty>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Casualty {
    /// From 0 to 1, which is death.
    injury: f64,
    sent_factor: f32,
}

impl Casualties {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Adds injuries, each a share of what kills, and takes the same share of full hit points.
    pub fn hurt(&mut self, cause: &str, injuries: &[(Id, f64)], out: &mut Output) {
        let harm = |&(id, injury): &(Id, f64)| {
            let casualty = self.0.entry(id).or_insert(Casualty { injury: 0.0, sent_factor: 1.0 });
            casualty.injury = (casualty.injury + injury).min(1.0);
            // The last blow takes all, so that rounding never leaves anybody a sliver.
            let share = if casualty.injury == 1.0 { 1.0 } else { injury as f32 };
            (id, share * FULL_HIT_POINTS)
        };
        out.harm(cause, &injuries.iter().map(harm).collect::<Vec<_>>());
    }

    /// Sends those factors that have changed noticeably. `factor` takes an injury.
    pub fn slow(&mut self, cause: &str, factor: impl Fn(f64) -> f64, out: &mut Output) {
        let mut changed = Vec::new();
        for (&id, casualty) in &mut self.0 {
            let factor = factor(casualty.injury) as f32;
            let change = (factor - casualty.sent_factor).abs();
            if change >= NOTICEABLE_SLOWING || (change > 0.0 && (factor == 0.0 || factor == 1.0)) {
                casualty.sent_factor = factor;
                changed.push((id, factor));
            }
        }
        out.slow(cause, &changed);
    }
}
