//! What fire brigades and ambulances do for the casualties.

use crate::minutes::MINUTE_S;
use crate::register::Register;
use crate::scene::{Body, REACH_M, Scene};
use crate::wards::Wards;
use rescuesim_sim_sdk::proto::{Command, CommandSpec, Outcome};
use rescuesim_sim_sdk::world::Id;
use rescuesim_sim_sdk::world::standard::*;
use rescuesim_sim_sdk::{Output, Step};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What many short cycles of digging may leave by rounding, in minutes.
const SLACK_MIN: f64 = 1e-6;

#[derive(Default, Serialize, Deserialize)]
pub struct Crews {
    /// By ambulance.
    passengers: BTreeMap<Id, Id>,
    carried: BTreeSet<Id>,
    /// Those who were put down alive in a refuge or an exit.
    delivered: BTreeSet<Id>,
    /// For the crowd: each body, and its new carrier.
    #[serde(skip)]
    handovers: Vec<(Id, Option<Id>)>,
}

impl Crews {
    pub fn command_specs() -> Vec<CommandSpec> {
        vec![rescue_spec(REACH_M), load_spec(REACH_M), unload_spec()]
    }

    pub fn carries(&self, body: Id) -> bool {
        self.carried.contains(&body)
    }

    /// Commands are judged by the world that the agents saw, so that no id has an advantage but in
    /// loading the same civilian.
    pub fn obey(
        &mut self,
        step: &Step,
        scene: &Scene,
        register: &mut Register,
        wards: &mut Wards,
        out: &mut Output,
    ) {
        // Each gives the body that it dug for, whose depth is known once all have dug.
        let obey = |command: &Command| {
            let agent = scene.body(Id(command.agent)).filter(|agent| agent.status == PRESENT);
            let agent = agent.ok_or("the agent is not on foot")?;
            match command.name.as_str() {
                RESCUE => dig(&target(command, &agent, scene)?, step.cycle_s, register).map(Some),
                LOAD => self.load(&agent, &target(command, &agent, scene)?, wards).map(|()| None),
                _ if self.put_down(&agent, scene, register, wards) => Ok(None),
                _ => Err("the ambulance carries nobody".into()),
            }
        };
        for result in step.commands.iter().map(obey).collect::<Vec<_>>() {
            let left = result.map(|dug| dug.and_then(|id| Some(register.get(id)?.buriedness)));
            out.answer(match left {
                Ok(Some(minutes)) if minutes > 0.0 => {
                    Outcome::partial(format!("{minutes:.2} minutes of digging are left"))
                }
                Ok(_) => Outcome::done(),
                Err(reason) => Outcome::refused(reason),
            });
        }
    }

    fn load(&mut self, ambulance: &Body, body: &Body, wards: &mut Wards) -> Result<(), String> {
        let id = body.id;
        if let Some(passenger) = self.passengers.get(&ambulance.id) {
            return Err(format!("the ambulance already carries body {passenger}"));
        } else if body.kind != CIVILIAN {
            return Err(format!("body {id} is not a civilian"));
        } else if body.buriedness > 0.0 {
            return Err(format!("body {id} is still buried"));
        } else if body.status == CARRIED || self.carries(id) {
            return Err(format!("body {id} is carried by another"));
        }
        wards.discharge(id);
        self.passengers.insert(ambulance.id, id);
        self.carried.insert(id);
        self.handovers.push((id, Some(ambulance.id)));
        Ok(())
    }

    /// Returns whether it carried anybody.
    pub fn put_down(
        &mut self,
        carrier: &Body,
        scene: &Scene,
        register: &Register,
        wards: &mut Wards,
    ) -> bool {
        let Some(id) = self.passengers.remove(&carrier.id) else { return false };
        self.carried.remove(&id);
        self.handovers.push((id, None));
        let is_alive = register.get(id).is_none_or(|casualty| casualty.is_alive());
        if is_alive && (scene.is_in_refuge(carrier) || scene.is_in_exit(carrier)) {
            self.delivered.insert(id);
        }
        if register.is_wounded(id) {
            wards.admit(id, carrier.area);
        }
        true
    }

    pub fn publish(&mut self, out: &mut Output) {
        out.carry(&std::mem::take(&mut self.handovers));
        out.report("delivered", self.delivered.len() as f64);
    }
}

/// The refusal tells nothing about a body that is elsewhere, not even that it exists.
fn target(command: &Command, agent: &Body, scene: &Scene) -> Result<Body, String> {
    let id = Id(command.id("body").ok_or("`body` is not an id")?);
    scene.body(id).filter(|body| scene.can_reach(agent, body)).ok_or_else(|| {
        format!("body {id} is out of reach: be in its area, and on open ground within {REACH_M} m")
    })
}

fn dig(body: &Body, cycle_s: f64, register: &mut Register) -> Result<Id, String> {
    if body.buriedness == 0.0 {
        return Err(format!("body {} is not buried", body.id));
    }
    let casualty = register.edit(body);
    let left = casualty.buriedness - cycle_s / MINUTE_S;
    casualty.buriedness = if left > SLACK_MIN { left } else { 0.0 };
    Ok(body.id)
}
