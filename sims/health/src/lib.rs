//! Harm, wounds and burial, and the digging, carrying and care that answer them.
//! `docs/rescue.md` has the rules.

mod casualty;
mod crews;
mod minutes;
mod register;
mod scene;
mod wards;

use crews::Crews;
use minutes::Minutes;
use register::Register;
use rescuesim_sim_sdk::proto::{
    Contribution, Registration, Schema, Stage, Subscription, TableSpec,
};
use rescuesim_sim_sdk::settings::{HealthSettings, Settings};
use rescuesim_sim_sdk::world::World;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Output, Result, Setup, Simulator, Step};
use rescuesim_sim_sdk::{decode_state, encode_state, targeted};
use scene::{Places, Scene};
use serde::{Deserialize, Serialize};
use wards::Wards;

pub struct Health {
    settings: HealthSettings,
    seed: u64,
    may_have_agents: bool,
    places: Places,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    register: Register,
    wards: Wards,
    crews: Crews,
    minutes: Minutes,
}

impl Health {
    pub fn new(Setup { map, settings }: Setup) -> Result<Self> {
        let state = State { wards: Wards::new(&map), ..State::default() };
        let may_have_agents = !settings.agents.is_empty() || settings.map.league.is_some();
        let Settings { health: settings, seed, .. } = settings;
        Ok(Self { settings, seed, may_have_agents, places: Places::new(map), state })
    }

    /// Wounds wait for the next whole minute. A wounded agent may pass through a refuge sooner.
    fn next_work_s(&self) -> f64 {
        let State { register, minutes, .. } = &self.state;
        if minutes.has_callers() || (register.has_wounded_agents() && self.places.has_refuges()) {
            0.0
        } else if register.ailing().is_empty() {
            f64::INFINITY
        } else {
            minutes.next_s()
        }
    }
}

impl State {
    fn suffer(&mut self, batch: &Contribution, scene: &Scene) {
        let bodies = |field| {
            let rows = targeted(batch, field).filter(|&(_, amount)| amount > 0.0);
            let bodies = rows.filter_map(|(id, amount)| Some((scene.body(id)?, f64::from(amount))));
            bodies.filter(|(body, _)| !THINGS.contains(&body.kind))
        };
        let (register, cause) = (&mut self.register, batch.subject.as_str());
        match (batch.name.as_str(), WOUND_CAUSES.iter().position(|&known| known == cause)) {
            (HARM, _) => bodies("hit_points").for_each(|(b, lost)| register.harm(&b, cause, lost)),
            (BURY, _) => bodies("buriedness").for_each(|(b, depth)| register.bury(&b, depth)),
            (WOUND, Some(cause)) => {
                bodies("damage").for_each(|(b, damage)| register.edit(&b).wound(cause, damage));
            }
            _ => {}
        }
    }

    /// The dead leave their beds and queues, and put down whom they carry.
    fn let_go_of_the_dead(&mut self, scene: &Scene) {
        for body in self.register.just_dead().into_iter().filter_map(|id| scene.body(id)) {
            self.wards.discharge(body.id);
            self.crews.put_down(&body, scene, &self.register, &mut self.wards);
        }
    }

    fn publish(&mut self, scene: &Scene, settings: &HealthSettings, out: &mut Output) {
        self.register.publish(scene, settings, out);
        self.wards.publish(scene.world, out);
        self.crews.publish(out);
    }
}

impl Simulator for Health {
    fn register(&self) -> Registration {
        let schema = Schema {
            tables: vec![TableSpec::new(REFUGES)],
            columns: vec![
                HIT_POINTS.seen(self.settings.hit_point_rounding).spec(),
                DAMAGE.seen(self.settings.damage_rounding).spec(),
                BURIEDNESS.spec(),
                CALL.spec(),
                OCCUPIED_BEDS.spec(),
                QUEUE.spec(),
            ],
            commands: Crews::command_specs(),
            contributions: vec![harm_spec(), wound_spec(), bury_spec()],
            ..Schema::default()
        };
        let mut reads = vec![KIND.full_name(), STATUS.full_name(), AREA.full_name()];
        // Only commands need positions, which for a large crowd are megabytes in every cycle.
        reads.extend(self.may_have_agents.then(|| POSITION.full_name()));
        Registration {
            schema: Some(schema),
            // What it asks of the crowd in the first stage is done in the same cycle.
            stages: vec![Stage::Sources.into(), Stage::Health.into()],
            subscription: Some(Subscription { columns: reads, ..Subscription::default() }),
        }
    }

    fn start(&mut self, world: &World, out: &mut Output) -> Result<()> {
        out.change_rows(REFUGES, &[], &self.state.wards.ids());
        self.state.publish(&Scene::new(world, &self.places)?, &self.settings, out);
        out.sleep_until(f64::INFINITY);
        Ok(())
    }

    fn step(&mut self, step: &Step, out: &mut Output) -> Result<()> {
        let (scene, state) = (Scene::new(step.world, &self.places)?, &mut self.state);
        state.minutes.skip_to(step.time_s);
        state.crews.obey(step, &scene, &mut state.register, &mut state.wards, out);
        step.contributions.iter().for_each(|batch| state.suffer(batch, &scene));
        state.let_go_of_the_dead(&scene);
        if step.stage == Stage::Health {
            state.register.heal_agents_in_refuges(&scene);
            state.pass_minutes(step.time_s + step.cycle_s, &scene, &self.settings, self.seed, out);
        }
        state.publish(&scene, &self.settings, out);
        out.sleep_until(self.next_work_s());
        Ok(())
    }

    fn save(&self) -> Result<Vec<u8>> {
        encode_state(&self.state)
    }

    fn restore(&mut self, _: &World, state: &[u8]) -> Result<()> {
        self.state = decode_state(state)?;
        Ok(())
    }
}
