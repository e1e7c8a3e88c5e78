//! Wounds move on, and civilians cry out, at whole minutes, whatever the cycle's length.

use crate::State;
use crate::scene::{Body, Scene};
use rescuesim_sim_sdk::Output;
use rescuesim_sim_sdk::proto::Call;
use rescuesim_sim_sdk::settings::HealthSettings;
use rescuesim_sim_sdk::world::Id;
use rescuesim_sim_sdk::world::random::{Stream, stream};
use rescuesim_sim_sdk::world::standard::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const MINUTE_S: f64 = 60.0;
/// Times that are meant to be equal differ by less than this.
const SLACK_S: f64 = 1e-6;

#[derive(Default, Serialize, Deserialize)]
pub struct Minutes {
    passed: u32,
    /// Whose call is in the column, to be wiped in the next cycle.
    callers: Vec<Id>,
}

impl Minutes {
    /// Those that passed while nobody ailed need no work.
    pub fn skip_to(&mut self, time_s: f64) {
        self.passed = self.passed.max(((time_s + SLACK_S) / MINUTE_S) as u32);
    }

    pub fn next_s(&self) -> f64 {
        f64::from(self.passed + 1) * MINUTE_S - SLACK_S
    }

    pub fn has_callers(&self) -> bool {
        !self.callers.is_empty()
    }
}

impl State {
    pub(crate) fn pass_minutes(
        &mut self,
        end_s: f64,
        scene: &Scene,
        settings: &HealthSettings,
        seed: u64,
        out: &mut Output,
    ) {
        let mut calls: BTreeMap<_, _> =
            self.minutes.callers.iter().map(|&id| (id, Call::Unspecified)).collect();
        while self.minutes.next_s() < end_s {
            self.minutes.passed += 1;
            let bodies = self.register.to_be_seen().into_iter().filter_map(|id| scene.body(id));
            let bodies: Vec<_> = bodies.collect();
            bodies.iter().for_each(|body| self.receive(body, scene));
            let minute = u64::from(self.minutes.passed) << 32;
            for body in &bodies {
                let mut rng = stream(seed, "health.minutes", minute | u64::from(body.id.0));
                self.progress(body, settings, &mut rng);
                let is_heard = body.kind == CIVILIAN && body.status == PRESENT;
                let caller = self.register.get(body.id).filter(|_| is_heard);
                calls.extend(caller.and_then(|c| Some((body.id, c.call(settings, &mut rng)?))));
            }
            let healed = bodies.iter().filter(|body| !self.register.is_wounded(body.id));
            healed.for_each(|body| self.wards.discharge(body.id));
            self.let_go_of_the_dead(scene);
        }
        out.write_rows(CALL, calls.iter().map(|(&id, &call)| (id, call as u8)));
        calls.retain(|_, call| *call != Call::Unspecified);
        self.minutes.callers = calls.into_keys().collect();
    }

    /// The wounded who have walked into a refuge queue there. Beyond an exit they are cared for.
    fn receive(&mut self, body: &Body, scene: &Scene) {
        let has_arrived = body.status == EVACUATED && !self.crews.carries(body.id);
        if has_arrived && self.register.is_wounded(body.id) {
            match scene.is_in_refuge(body) {
                true => self.wards.admit(body.id, body.area),
                false => self.register.edit(body).heal(),
            }
        }
    }

    fn progress(&mut self, body: &Body, settings: &HealthSettings, rng: &mut Stream) {
        if self.register.is_wounded(body.id) {
            let (casualty, is_in_bed) = (self.register.edit(body), self.wards.is_in_bed(body.id));
            casualty.progress(is_in_bed, settings, rng);
            let (cause, damage) = (casualty.worst_wound(), casualty.damage());
            if !is_in_bed {
                self.register.harm(body, cause, damage);
            }
        }
    }
}
